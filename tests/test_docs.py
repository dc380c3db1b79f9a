"""The manual's examples run as written."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from rankcli.api.config import read_config
from rankcli.cli.commands import EXAMPLES
from rankcli.commands import entries
from rankcli.model.games import Decided
from rankcli.read.audit.guesses import TOPICS

from . import stub
from .reference import PATH, reference
from .support import RANK, ROOT, SAMPLE, as_csv, league, program, read, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def shell(script, path=f"{Path(RANK).parent}:{os.environ['PATH']}"):
    environment = {**os.environ, "HOME": str(Path.cwd()), "PATH": path}
    ran = subprocess.run(
        [program("bash"), "-euo", "pipefail", "-c", script], capture_output=True, text=True, env=environment
    )
    assert ran.returncode == 0, ran.stderr
    return ran


def test_the_reference_is_up_to_date():
    assert PATH.read_text(encoding="utf-8") == reference(), "run: make docs"
    assert stub.PATH.read_text(encoding="utf-8") == stub.stub(), "run: make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        assert not anchor or re.search(rf"^#+ {anchor.replace('-', '.')}$", linked.read_text(), re.I | re.M)


def test_the_readme_and_the_python_page():
    shutil.copytree(ROOT / "data", "data")
    readme, python = (ROOT / "README.md").read_text(), (ROOT / "docs" / "python.md").read_text()
    assert "Ashford" in shell(blocks(readme, "sh")[0]).stdout
    example, plug_in = blocks(python, "python")
    exec(blocks(readme, "python")[0] + example, {})
    assert Path("ranking.svg").exists()
    assert plug_in == (ROOT / "docs" / "hits" / "rank_hits.py").read_text()


def test_the_settings_example_is_valid():
    example = blocks((ROOT / "docs" / "output.md").read_text(), "toml")[0]
    assert read_config(write("example.toml", example)).tables["keener"] == {"stat": "yards", "skew": False}


def test_the_examples_in_help(run):
    shutil.copy(SAMPLE, "games.csv")
    write("ratings.csv", "user,item,rating\nAna,Up,5\nAna,Cars,2\nBen,Up,4\nBen,Cars,3\n")
    write("bracket.csv", "round,match,team1,team2\nFinal,1,1st,2nd\n")
    examples = [*EXAMPLES, *(example for entry in entries().values() for example in entry.load().examples)]
    for example in examples:
        assert run(*shlex.split(example.format(method="colley"))[1:]).code == 0, example


def recipe(title):
    text = (ROOT / "docs" / "recipes.md").read_text()
    return text.partition(f"## {title}\n")[2].partition("\n## ")[0]


def follow(title):
    return shell("".join(blocks(recipe(title), "sh"))).stdout


@pytest.fixture(params=["simulated", "real"])
def downloads(request):
    if request.param == "real":
        real = request.getfixturevalue("real")
        shutil.copy(real / "sports-reference-cfb-2019.csv", "season.csv")
        shutil.copy(real / "arena-battles.json", "votes.json")
        return
    games = league(0, teams=60, rounds=16)
    write("season.csv", "Date,Home,Away,HS,AS\n" + as_csv(games))
    votes = (
        {"question_id": at % 50, "model_a": a, "model_b": b, "winner": a if x > y else b}
        for at, (_, a, b, x, y) in enumerate(games)
    )
    write("votes.json", "\n".join(map(json.dumps, votes)))


def test_the_poll_voter(downloads):
    follow("A college top 25")
    assert "▲" in Path("post.md").read_text() and Path("race.png").exists()
    assert any(row["change"] for row in json.loads(Path("poll.json").read_text())["rows"])


def test_the_volunteer():
    assert "The Swan: rank 5" in follow("Why are we fifth?")
    assert "Anchor" in Path("table.html").read_text()


@pytest.mark.parametrize(
    ("title", "files", "teams", "contender"),
    [
        ("Super Bowl odds in mid-season", "games=nflverse-games teams=nfl-teams", 32, "KC"),
        (
            "An NCAA tournament",
            "WRegularSeasonCompactResults=kaggle-ncaaw-games WTeams=kaggle-ncaaw-teams "
            "WNCAATourneySlots=kaggle-ncaaw-slots WNCAATourneySeeds=kaggle-ncaaw-seeds",
            68,
            "South Carolina",
        ),
        (
            "A World Cup",
            "results=internationals groups=world-cup-2022-groups bracket=world-cup-2022-bracket",
            32,
            "Argentina",
        ),
    ],
)
def test_the_odds_of_a_title(title, files, teams, contender, real, real_leagues):
    for name, source in (each.split("=") for each in files.split()):
        shutil.copy(
            next(path for folder in (real, real_leagues) for path in folder.glob(f"{source}.csv")),
            f"{name}.csv",
        )
    follow(title)
    rows = list(csv.DictReader(Path("odds.csv").read_text().splitlines()))
    assert len(rows) == teams and sum(float(row["p_title"]) for row in rows) == pytest.approx(1)
    assert contender in [row["team"] for row in rows[:5]]


def test_the_examples_of_rules_and_of_a_bracket(answer):
    rules = write("rules.toml", blocks((ROOT / "docs" / "leagues.md").read_text(), "toml")[0])
    games = "home,away,home_score,away_score,home_tries,away_tries\nA,B,30,10,4,1\n"
    assert answer("standings", "--rules", rules, stdin=games)["rows"][0]["points"] == 5
    bracket = write("bracket.csv", blocks((ROOT / "docs" / "simulation.md").read_text(), "csv")[0])
    games = "group,home,away,home_score,away_score\nA,Ash,Elm,1,0\nB,Fir,Oak,2,0\n"
    assert len(answer("simulate", "elo", "--bracket", bracket, "--runs", 20, stdin=games)["rows"]) == 4


def test_the_engineer(downloads):
    follow("Models from votes")
    best = next(csv.DictReader(Path("leaderboard.csv").read_text().splitlines()))
    assert 1500 < float(best["rating"]) < float(best["high"]) and Path("leaderboard.png").exists()


def test_the_race_series():
    shutil.copytree(ROOT / "data", "data")
    assert "podium" in follow("A race series").lower() and Path("drivers.html").exists()


def test_the_doubles_club():
    shutil.copytree(ROOT / "data", "data")
    assert "partner" in follow("A doubles club").lower()
    assert len(list(csv.DictReader(Path("ladder.csv").read_text().splitlines()))) == 12


def test_the_pipeline(downloads):
    program("jq")
    assert re.fullmatch(r"1\. .+\n2\. .+\n3\. .+\n", follow("A pipeline"))


def test_the_cron_job(downloads):
    follow("A cron job")
    Path(".local/bin").mkdir(parents=True)
    Path(".local/bin/rank").symlink_to(RANK)
    ran = shell(blocks(recipe("A cron job"), "cron")[0].split(maxsplit=5)[5], path="/usr/bin:/bin")
    assert (ran.stdout, ran.stderr) == ("", "") and "Rated by colley" in Path(
        "league/ranking.html"
    ).read_text()


def test_the_site_from_cron_and_from_ci(downloads):
    follow("A site from cron")
    Path(".local/bin").mkdir(parents=True)
    Path(".local/bin/rank").symlink_to(RANK)
    shell(blocks(recipe("A site from cron"), "cron")[0].split(maxsplit=5)[5], path="/usr/bin:/bin")
    shell(re.search("run: (rank .*)", blocks(recipe("A site from CI"), "yaml")[0])[1])
    front = Path("site/index.html").read_text()
    assert "Saturday Ratings" in front and front == Path("public_html/ratings/index.html").read_text()


def test_the_example_of_a_site():
    shutil.copytree(ROOT / "data", "data")
    shell(blocks((ROOT / "docs" / "site.md").read_text(), "sh")[0])
    assert "Sample League" in Path("site/odds.html").read_text()


def test_the_worked_example(answer):
    text = (ROOT / "docs" / "methods.md").read_text().partition("## A worked example")[2]
    games = write("five.csv", blocks(text, "csv")[0])
    for method, table in zip(("colley", "keener"), re.findall(r"(?:^\|.*\n)+", text, re.M), strict=True):
        header, _, *rows = [line.strip("| ").split(" | ") for line in table.splitlines()]
        found = answer("matrix", method, games)
        assert header == [*found["rows"][0], "rating"]
        for (team, *figures), row in zip(rows, found["rows"], strict=True):
            true = [*list(row.values())[1:], found["ratings"][team]]
            assert team == row["team"] and list(map(float, figures)) == [round(each, 4) for each in true]
    assert f"times {found['fitted']['eigenvalue']:.4f}, the eigenvalue" in text


def table_rows(page, heading):
    section = (ROOT / "docs" / page).read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| `")]


@pytest.mark.parametrize("row", table_rows("results.md", "Results"), ids=lambda row: row[0])
def test_each_result_is_read_as_the_manual_says(row):
    cell, winner, decided, _ = row
    games = read(f'home,away,score\nAsh,Birch,"{cell.strip("`")}"\n')
    assert games.result[0] == {"first": 1, "draw": 0.5, "second": 0}[winner]
    assert games.decided[0] == Decided[decided.upper()]


def test_every_topic_of_assume_is_in_the_manual():
    rows = table_rows("results.md", "Guesses")
    assert {topic.strip("`"): re.findall("`(.*?)`", readings) for topic, readings, _ in rows} == {
        topic: list(readings) for topic, readings in TOPICS.items()
    }


@pytest.mark.parametrize("page", ["input.md", "contests.md"])
def test_every_role_in_the_manual_can_be_named(run, page):
    for roles, _ in table_rows(page, "Naming columns"):
        for role in re.findall("`(.*?)`", roles):
            assert run("check", SAMPLE, "--column", f"{role}=1").code != 2, role

"""`rank site`: which pages it has, and that they say what the commands do."""

import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

import rankcli
from rankcli.pages.addresses import addresses
from rankcli.rating.rater import Rater

from .support import DATED, METHODS, ROOT, SAMPLE, TEAMS, as_csv, league, wins, write

DOUBLES, RACES = ROOT / "data" / "doubles.csv", ROOT / "data" / "races.csv"
VOTES = (
    "model_a,model_b,winner\n" + "big,small,model_a\nsmall,mid,model_b\nmid,big,tie\nsmall,big,model_a\n" * 30
)


class Read(HTMLParser):
    """A page's text and links, and the cells of each row."""

    def __init__(self, path):
        super().__init__()
        self.text, self.links, self.rows, self.in_cell = "", [], [], False
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.rows += [[]] * (tag == "tr")
        if tag == "td":
            self.rows[-1], self.in_cell = [*self.rows[-1], ""], True

    def handle_endtag(self, tag):
        self.in_cell &= tag != "td"

    def handle_data(self, data):
        self.text += data
        if self.in_cell:
            self.rows[-1][-1] += data.replace("\xa0", " ").replace("\u2060", "")


@pytest.fixture
def site(run):
    """Builds one, checks that every link leads to a file of its own, and names its main pages."""

    def site(*arguments, stdin=""):
        ran = run("site", *arguments, "-o", "site", stdin=stdin)
        assert (ran.code, ran.out) == (0, ""), ran.err
        for page in Path("site").rglob("*.html"):
            for link in set(Read(page).links) - {"#content", "data:,"}:
                assert (page.parent / link).resolve().is_relative_to(Path("site").resolve())
                assert (page.parent / link).is_file(), (page, link)
        return {page.stem for page in Path("site").glob("*.html")} - {"index", "about"}

    return site


def saved(name):
    return json.loads(Path("site", name).read_text(encoding="utf-8"))["rows"]


@pytest.mark.parametrize(
    ("games", "flags", "pages"),
    [
        (SAMPLE, "", "standings results coming odds"),
        (SAMPLE, "--top 3 --bubble 4", "standings results coming odds resumes everyone"),
        (SAMPLE, "--pages results", "results"),
        (SAMPLE, "--pages none", ""),
        (DATED + as_csv(league(1)), "", "standings results"),
        (DATED + as_csv(league(1, rounds=3)), "--round-robin 2", "standings results odds"),
        (DATED + as_csv(league(1)) + "2024-01-14,Team 0,Team 1,,\n", "", "standings results"),
        (DATED + as_csv(league(1, teams=50, rounds=4)), "", "standings results resumes"),
        (DOUBLES, "", "results"),
        (RACES, "", "results coming"),
        (VOTES, "--intervals", "results"),
        (wins("A>B"), "", "standings results"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_pages_appear_where_the_games_allow(games, flags, pages, site):
    source = write("games.csv", games) if isinstance(games, str) else games
    assert site("bt", source, *flags.split()) == set(pages.split())


@pytest.mark.parametrize("method", METHODS)
def test_every_method_explains_itself(method, site):
    site(method, SAMPLE, "--runs", 50)
    assert len(Read("site/about.html").text.split()) > 120


def test_the_downloads_are_the_commands_own_rows(site, answer):
    league = [SAMPLE, "--teams", TEAMS]
    site("massey", *league, "--qualify", 2, "--bubble", 5)
    for name, command in {
        "ranking": ["massey", "--movement"],
        "standings": ["standings", "--qualify", 2],
        "coming": ["predict", "massey"],
        "odds": ["simulate", "massey", "--qualify", 2],
        "resumes": ["resume", "massey", "--bubble", 5],
    }.items():
        rows = answer(*command, *league)["rows"]
        assert saved(f"{name}.json") == rows
        assert len(list(csv.DictReader(Path(f"site/{name}.csv").read_text().splitlines()))) == len(rows)
    weeks = [row for row in answer("history", "massey", *league)["rows"] if row.pop("team") == "Oxbow"]
    assert saved("teams/oxbow.ratings.json") == weeks


def test_a_teams_page_has_its_own_side_of_each_game(site, answer):
    games = (
        DATED
        + "2024-03-02,Ash,Elm,3,1\n2024-03-09,Fir,Ash,2,0\n2024-03-16,Elm,Fir,1,1\n2024-03-23,Elm,Ash,,\n"
    )
    site("colley", stdin=games)
    forecast, rows = answer("predict", "colley", stdin=games)["rows"][0], Read("site/teams/ash.html").rows
    assert ["9 Mar", "Fir", "1", "away", "L 0-2"] in rows and ["2 Mar", "Elm", "3", "home", "W 3-1"] in rows
    (coming,) = saved("teams/ash.coming.json")
    assert (coming["p_win"], coming["margin"]) == (forecast["p_away"], -forecast["margin"])
    assert Read("site/results.html").rows[1] == ["16 Mar", "Elm", "1–1", "Fir"]


def test_votes_are_summed_by_opponent_and_called_votes(site):
    site("bt", stdin=VOTES)
    assert "3 models, rated from 120 votes" in Read("site/index.html").text
    records = {
        row["opponent"]: (row["wins"], row["losses"], row["ties"])
        for row in saved("teams/big.opponents.json")
    }
    assert records == {"small": (30, 30, 0), "mid": (0, 0, 30)}


def test_partners_are_linked_one_by_one(site):
    site("elo", DOUBLES)
    assert len({link for link in Read("site/results.html").links if link.startswith("teams/")}) == 12


def test_a_long_list_is_cut_with_its_total(site):
    site("colley", stdin=wins(*["A>B", "B>C", "C>A"] * 700))
    assert (
        "first 2,000 of 2,100 rows" in Read("site/results.html").text and len(saved("results.json")) == 2100
    )


def test_readers_see_no_flag_or_path(site, tmp_path):
    games = [
        *league(2),
        ("2024-04-06", "Team 0", "Guest", 50, 3),
        ("2024-04-06", "Team 1", "Team 2", "W", "forfeit"),
    ]
    site("colley", write("games.csv", DATED + as_csv(games)))
    for file in Path("site").rglob("*.*"):
        assert str(tmp_path) not in file.read_text(encoding="utf-8")
        assert file.suffix != ".html" or " --" not in Read(file).text
    assert "Not ranked" in (front := Read("site/index.html").text) and "leave out forfeits" in front


def test_a_page_that_cannot_be_made_is_a_note_unless_it_was_asked_for(run, refusal):
    games = DATED + "01/02/2024,A,B,1,0\n01/03/2024,B,C,2,0\n01/04/2024,C,A,,\n"
    ran = run("site", "colley", "-o", "site", stdin=games)
    assert ran.code == 0 and "The site has no coming page" in ran.err and "--date-format" in ran.err
    assert "--date-format" in refusal("site", "colley", "-o", "other", "--pages", "coming", stdin=games)
    assert "two teams" in refusal("site", "bt", RACES, "-o", "other", "--rules", "football")
    assert "'odds'" in refusal("site", "bt", RACES, "-o", "other", "--pages", "odd", code=2)
    assert "-o FOLDER" in refusal("site", "bt", RACES, code=2) and not Path("other").exists()


def test_the_whole_file_is_fitted_once_to_rank_and_once_to_forecast(monkeypatch):
    fit, whole = Rater.fit, []

    def counted(rater, credits=None, *rest):
        whole.extend([rater.method.name] * (credits is None or len(credits) == len(rater.credits)))
        return fit(rater, credits, *rest)

    monkeypatch.setattr(Rater, "fit", counted)
    result = rankcli.site(SAMPLE, "kalman", output="site", top=3, bubble=3, runs=10)
    assert whole.count("kalman") == 2 and result.rows[0]["page"] == "index.html"


def test_an_address_depends_on_the_name_alone():
    names = [
        "A M",
        "A-M",
        "A&M",
        "a.m",
        "Á M",
        "index",
        "CON",
        "..",
        "東京",
        "大阪",
        "x" * 300,
        "x" * 301,
        "a m--0",
    ]
    together = addresses(names)
    assert together == {name: addresses([name])[name] for name in names}
    assert len(set(together.values())) == len(names) and max(map(len, together.values())) < 90
    assert together["A M"] == "teams/a-m" == addresses(["a  m"])["a  m"]
    # Links to this one are out in the world, so it must never change.
    assert addresses(["Texas A&M"]) == {"Texas A&M": "teams/texas-a-m--0f78c99eac"}


def test_real_seasons(site, real):
    pages = site(
        "kalman", real / "cfbd-2021.csv", "--until", "2021-10-30", "--by", "conference", "--runs", 100
    )
    assert pages == {"standings", "results", "coming", "odds", "resumes"}
    assert Read("site/index.html").rows[1][2] == "Georgia"


def test_with_only_a_team_has_one_rank_on_every_page(site):
    site("colley", SAMPLE, "--teams", TEAMS, "--only", "conference=Coast", "--runs", 20)
    for row in saved("ranking.json"):
        assert saved(f"teams/{row['team'].lower().replace(' ', '-')}.ratings.json")[-1]["rank"] == row["rank"]


DIVISIONS = "date,division,home,away,score\n" + "".join(
    f"2024-03-{day},{division},{home},{away},{score}\n"
    for division, (a, b, c) in {"Premier": ("Ash", "Elm", "Fir"), "Second": ("Oak", "Yew", "Box")}.items()
    for day, home, away, score in (("02", a, b, "2-0"), ("09", b, c, "1-1"), ("16", c, a, "0-0"))
)


def test_divisions_that_never_meet_are_ranked_apart_with_no_note(site):
    site("colley", "--strict", stdin=DIVISIONS)
    assert [(row["division"], row["rank"]) for row in saved("ranking.json")] == [
        (division, rank) for division in ("Premier", "Second") for rank in (1, 2, 3)
    ]
    assert saved("teams/box.ratings.json")[-1]["rank"] == 2


def test_a_record_is_in_the_order_of_the_leagues_table(site):
    site("colley", "--rules", "football", stdin=DIVISIONS)
    for page in ("index", "teams/ash"):
        assert "W-D-L" in (text := Read(f"site/{page}.html").text) and "1-1-0" in text


def test_a_page_follows_its_commands_settings(site, answer):
    write("rank.toml", '[standings]\npoints = "2,1,0"\ntop = 1\n')
    site("colley", stdin=DIVISIONS)
    assert [row["points"] for row in saved("standings.json")] == [3, 2, 1] * 2
    site("colley", "--points", "3,1,0", stdin=DIVISIONS)
    assert saved("standings.json")[0]["points"] == 4


def test_a_tournament_has_odds_before_it_has_a_table(site, real, real_leagues):
    flags = ["--since", 2018, "--until", "2022-11-19", "--rules", "world-cup", "--runs", 50]
    flags += ["--teams", real_leagues / "world-cup-2022-groups.csv"]
    flags += ["--bracket", real_leagues / "world-cup-2022-bracket.csv"]
    assert "odds" in site("elo", real / "internationals.csv", *flags)
    assert "never met" not in Read("site/odds.html").text

"""Movement, intervals, priors, explanations, comparisons and saved settings."""

import csv
import io
import json
import random
from pathlib import Path

import numpy as np
import pytest

from .support import (
    DATED,
    HEADER,
    SAMPLE,
    as_csv,
    by_team,
    league,
    order,
    rank_text,
    round_robin,
    wins,
    write,
)


@pytest.mark.parametrize("name", ["poll.csv", "poll.json"])
def test_previous_may_be_the_output(name, run, answer):
    first = run("colley", SAMPLE, "--until-week", "6", "--top", "5", "--previous", name, "-o", name)
    assert first.code == 0 and "first run" in first.err
    before = by_team(answer("colley", SAMPLE, "--until-week", "6", "--top", "5"), "rank")
    now = answer("colley", SAMPLE, "--top", "5", "--previous", name)
    rank = by_team(now, "rank")
    assert by_team(now, "change") == {
        team: before[team] - rank[team] if team in before else None for team in rank
    }
    assert (set(now["new"]), set(now["dropped"])) == (
        set(rank) - set(before),
        set(before) - set(rank),
    ) and now["dropped"]
    table = run("colley", SAMPLE, "--top", "5", "--previous", name).out
    assert "Dropped out: " + now["dropped"][0] in table and " new " in table
    assert (
        run("colley", SAMPLE, "--previous", name, "-o", name).code == 0 and "change" in Path(name).read_text()
    )


@pytest.mark.parametrize("first_column", [0, 1], ids=["weeks", "dates"])
def test_movement_compares_with_a_week_earlier(first_column, answer):
    rows = list(csv.reader(io.StringIO(SAMPLE.read_text())))
    text = as_csv([row[:1] + row[2:] if first_column else row for row in rows])
    before, now = (
        by_team(answer("massey", SAMPLE, "--until-week", "13"), "rank"),
        answer("massey", "--movement", stdin=text),
    )
    assert by_team(now, "change") == {
        team: before[team] - rank for team, rank in by_team(now, "rank").items()
    }


@pytest.mark.parametrize("flag", ["--previous", "--prior"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (SAMPLE.read_text(), "is not a ranking"),
        ("rank,team\n1,Nobody\n", "shares no team"),
        ("", "is empty"),
        ("rank,team\n1,Oxbow\n2,Oxbow\n", "again"),
        ('{"rows": []}', "is not a ranking"),
    ],
    ids=["games", "strangers", "empty", "history", "no rows"],
)
def test_a_file_that_is_not_this_leagues_ranking(flag, text, words, refusal):
    assert words in refusal("massey", SAMPLE, flag, write("other", text))


@pytest.mark.parametrize("method", ["massey", "bt", "colley", "keener"])
def test_intervals_cover_about_95_percent(method):
    def season(seed):
        dice, strength = np.random.default_rng(seed), np.linspace(-4, 4, 6)
        games = [
            (a, b, round(dice.normal(40 + strength[a], 8)), round(dice.normal(40 + strength[b], 8)))
            for _ in range(6)
            for a in range(6)
            for b in range(a)
        ]
        return rank_text(HEADER + as_csv(games), method, intervals=True, resamples=80).rows

    seasons = [season(seed) for seed in range(25)]
    rows = [row for rows in seasons for row in rows]
    truth = {team: np.mean([row["rating"] for row in rows if row["team"] == team]) for team in "012345"}
    assert 0.87 <= np.mean([row["low"] <= truth[row["team"]] <= row["high"] for row in rows]) < 1


def test_clusters_widen_intervals_when_votes_repeat(answer):
    votes = [
        (prompt, home, away, "model_a" if ours > theirs else "model_b")
        for prompt, (_, home, away, ours, theirs) in enumerate(league(0, teams=4, rounds=30))
    ]
    text = "prompt,model_a,model_b,winner\n" + as_csv(votes * 9)
    plain, clustered = (
        answer("bt", "--intervals", *more, stdin=text) for more in ([], ["--cluster", "prompt"])
    )
    assert (plain["intervals"], clustered["intervals"]) == ("analytic", "bootstrap")
    assert (
        2
        < (clustered["rows"][1]["high"] - clustered["rows"][1]["low"])
        / (plain["rows"][1]["high"] - plain["rows"][1]["low"])
        < 4.5
    )


@pytest.mark.parametrize("method", ["colley", "bt", "massey", "elo", "kalman"])
def test_a_prior_starts_the_ranking_and_fades(method, run, answer):
    last_season = round_robin("ABCD", lambda a, b: (30, 10)) + "A,B,30,10\n" * 2
    run(method, "-o", "prior.json", stdin=last_season)
    run(method, "-o", "prior.csv", stdin=last_season)
    level = round_robin("ABCD", lambda a, b: (15, 15)) + "A,B,30,10\nB,A,30,10\n"
    level = level.replace(HEADER, "t1,t2,s1,s2\n")
    early, late = (
        answer(method, "--prior", "prior.json", stdin=level + level.partition("\n")[2] * times)
        for times in (0, 12)
    )
    assert order(early)[0] == "A" and order(early)[-1] == "D"
    assert np.ptp(list(by_team(late).values())) < 0.6 * np.ptp(list(by_team(early).values()))
    assert answer(method, "--prior", "prior.csv", stdin=level)["rows"] == early["rows"]


def test_a_prior_is_worth_its_weight_in_games(answer):
    prior = write("prior.csv", "team,rating\nA,5\nB,-5\n")
    result = answer("massey", "--prior", prior, "--prior-weight", "2", stdin=HEADER + "A,B,10,20\n")
    assert by_team(result) == pytest.approx({"A": 0, "B": 0})


def test_a_poll_or_another_methods_ratings_give_only_an_order(run, answer):
    poll = write("poll.csv", "Rank,School\n1,Larkspur\n2,Juniper\n")
    assert order(answer("massey", SAMPLE, "--prior", poll, "--prior-weight", "500"))[:2] == [
        "Larkspur",
        "Juniper",
    ]
    run("elo", SAMPLE, "-o", "elo.csv")
    result = answer("massey", SAMPLE, "--prior", "elo.csv")
    assert "only their order" in result["notes"][0] and max(by_team(result).values()) < 15


def test_explain(answer):
    text = DATED + (
        "2024-01-06,A,B,20,10\n2024-01-13,C,A,14,7\n2024-01-20,A,D,30,0\n2024-01-27,B,C,21,20\n"
        "2024-02-03,C,D,9,3\n2024-02-10,B,D,3,0\n"
    )
    result = answer("explain", "massey", "--team", "A", stdin=text)
    rating, ranking = result["rating"], answer("massey", stdin=text)
    without = by_team(answer("massey", stdin=text.replace("2024-01-13,C,A,14,7\n", "")))["A"]
    row = result["rows"][1]
    assert (row["opponent"], row["opponent_rank"], row["venue"], row["result"], row["scored"]) == (
        "C",
        by_team(ranking, "rank")["C"],
        "away",
        "L",
        7,
    )
    assert row["impact"] == pytest.approx(rating - without) and row["surprise"] == -row["expected"]
    assert (result["best_win"]["opponent"], result["worst_loss"]["opponent"]) == ("B", "C")
    assert result["opponents_record"] == {"wins": 4, "losses": 5, "ties": 0}
    moves = answer("explain", "elo", "--team", "A", stdin=text)
    assert sum(row["impact"] for row in moves["rows"]) == pytest.approx(moves["rating"] - 1500)


def test_compare(answer):
    text = HEADER + "A,B,1,0\nA,C,1,0\nB,C,50,0\n"
    poll = write("ap.csv", "rank,team\n1,C\n2,B\n3,A\n4,Elsewhere\n")
    result = answer(
        "compare", "-m", "colley", "-m", "massey:points", "-m", "bt", "--against", poll, stdin=text
    )
    assert result["rows"][0] == {
        "team": "A",
        "colley": 1,
        "massey:points": 2,
        "bt": 1,
        "ap": 3,
        "consensus": 1,
    }
    assert result["correlations"]["colley"] == pytest.approx(
        {"colley": 1, "massey:points": 0.5, "bt": 1, "ap": -1, "consensus": 1}
    )
    assert result["backwards"] == pytest.approx(
        {"colley": 0, "massey:points": 1 / 3, "bt": 0, "ap": 1, "consensus": 0}
    )
    assert "Elsewhere" in result["notes"][-1]


def test_history_by_calendar_week_and_with_a_game_put_off(answer):
    text = DATED + "2024-01-06,A,B,1,0\n2024-01-07,C,D,1,0\n2024-01-13,B,C,1,0\n"
    assert {row["period"] for row in answer("history", "elo", stdin=text)["rows"]} == {
        "2024-01-07",
        "2024-01-13",
    }
    text = (
        "week,"
        + DATED
        + "1,2024-01-06,A,B,1,0\n2,2024-01-13,B,C,1,0\n1,2024-01-17,C,D,1,0\n3,2024-01-20,D,A,1,0\n"
    )
    rows = answer("history", "elo", stdin=text)["rows"]
    for week in (1, 2):
        assert {row["team"]: row["rating"] for row in rows if row["period"] == week} == pytest.approx(
            by_team(answer("elo", "--until-week", week, stdin=text))
        )


def test_settings_are_shared_or_per_method_and_flags_win(run, answer):
    write(
        "rank.toml",
        'top = 3\nk = 50\nhome-edge = true\n[keener]\nstat = "yards"\nno-skew = true\ntop = 4\n[simulate]\n'
        "runs = 7\n",
    )
    keener = answer("keener", SAMPLE)
    assert (keener["stat"], keener["options"]["skew"], len(keener["rows"])) == ("yards", False, 4)
    elo = answer("elo", SAMPLE, "--top", "2", "--no-home-edge")
    assert (elo["options"]["k"], elo["options"]["home_edge"], len(elo["rows"])) == (50, False, 2)
    assert answer("simulate", "elo", SAMPLE)["runs"] == 7
    assert "settings from rank.toml" in " ".join(run("colley", SAMPLE).out.split())
    assert len(answer("colley", SAMPLE, "--no-config")["rows"]) == 16


def test_paths_in_settings_are_beside_the_file_and_other_commands_keep_off_the_ranking(run):
    Path("league").mkdir()
    write("league/teams.csv", "team,alias\nAsh,A\n")
    settings = write(
        "league/weekly.toml",
        'teams = "teams.csv"\noutput = "table.json"\n[column]\nwinner = "x"\nloser = "y"\n',
    )
    assert run("elo", "--config", settings, stdin="x,y\nA,B\n").code == 0
    assert run("standings", "--config", settings, stdin="x,y\nA,B\n").out
    saved = json.loads(Path("league/table.json").read_text())
    assert (saved["method"], order(saved)) == ("elo", ["Ash", "B"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("tpo = 3", "Did you mean 'top'?"),
        ("[kener]\ntop = 3", "Did you mean 'keener'?"),
        ("[colley]\nk = 3", "[colley] in rank.toml has an unknown key 'k'"),
        ('top = "many"', "In rank.toml, top must be"),
        ("stat = yards", "not valid TOML"),
    ],
)
def test_bad_settings(text, words, refusal):
    write("rank.toml", text)
    assert words in refusal("colley", stdin=wins("A>B"), code=2)


def test_a_format_flag_does_not_overwrite_a_configured_page(run):
    write("rank.toml", 'output = "ranking.html"')
    page = write("ranking.html", "published")
    assert run("colley", SAMPLE, "--format", "csv").out.startswith("rank,team")
    assert page.read_text() == "published"


def test_names_in_an_outside_previous_ranking_that_do_not_match_are_noted(answer):
    assert (
        "LSU"
        in answer("colley", SAMPLE, "--previous", write("ap.csv", "rank,team\n1,LSU\n2,Oxbow\n"))["notes"][0]
    )


def test_one_game_leaves_both_ranks_open():
    rows = rank_text(HEADER + "A,B,40,10\n", "colley", intervals=True).rows
    assert [(row["rank_best"], row["rank_worst"]) for row in rows] == [(1, 2), (1, 2)]


def test_ties_narrow_bts_own_intervals_as_they_do_the_bootstraps(answer):
    dice = random.Random(0)
    votes = "model_a,model_b,winner,voter\n" + "".join(
        f"{','.join(dice.sample('PQRS', 2))},{dice.choice(['model_a', 'model_b', 'tie', 'tie'])},{voter}\n"
        for voter in range(4000)
    )
    own, resampled = (
        sum(row["high"] - row["low"] for row in answer("bt", "--intervals", *flags, stdin=votes)["rows"])
        for flags in ([], ["--cluster", "voter"])
    )
    assert own == pytest.approx(resampled, rel=0.1)


@pytest.mark.parametrize("command", ["history", "matrix", "resume", "explain --team A"])
def test_every_view_of_a_ranking_says_that_groups_never_meet(command, answer):
    name, *flags = command.split()
    games = DATED + "2024-03-02,A,B,1,0\n2024-03-09,C,D,2,0\n"
    assert any("never meet" in note for note in answer(name, "colley", *flags, stdin=games)["notes"])

"""`rank check` puts every guess on the record, and agrees with the other commands."""

import shlex

import pytest

from .support import DATED, HEADER, SAMPLE, as_csv, league, write

TRAILING_ZEROS = DATED + as_csv(
    league(0) + [("2024-06-01", f"Team {n}", f"Team {n + 1}", 0, 0) for n in (0, 2)]
)


def test_a_guess_has_its_evidence_and_flags_that_work(answer, run):
    checked = answer("check", stdin=TRAILING_ZEROS)
    (guess,) = checked["files"][0]["guesses"]
    assert "line 50" in guess["evidence"]
    assert f"To overrule: {guess['overrule']}" in run("check", stdin=TRAILING_ZEROS).out
    for flags, fixtures in ((guess["confirm"], 2), (guess["overrule"], 0)):
        settled = answer("check", *shlex.split(flags), stdin=TRAILING_ZEROS)
        assert (settled["rows"][0]["fixtures"], settled["files"][0]["guesses"]) == (fixtures, [])


def test_a_guess_that_changes_counts_stops_a_strict_run_until_it_is_confirmed(run, refusal):
    assert "--assume zeros=fixtures" in refusal("colley", "--strict", stdin=TRAILING_ZEROS)
    write("rank.toml", 'assume = ["zeros=fixtures"]')
    assert run("colley", "--strict", stdin=TRAILING_ZEROS).code == 0


def test_endings_stages_and_unused_columns_are_counted(answer):
    checked = answer(
        "check",
        stdin="home,away,score,game_type,crowd\nAsh,Birch,2-1,PRE,90\nBirch,Cedar,3-2 aet,REG,75\n"
        "Cedar,Ash,3-0 forfeit,REG,0\nAsh,Birch,1-1 (4-3 pens),POST,210\n",
    )
    assert checked["decided"] == {
        "regulation": 1, "overtime": 1, "shootout": 1, "named": 0, "retired": 0, "forfeit": 1,
    }  # fmt: skip
    assert checked["stages"] == {"league": 2, "friendly": 1, "playoff": 1, "cup": 0, "knockout": 0}
    assert checked["files"][0]["unused"] == ["crowd"]


def test_a_long_list_of_repeats_gives_its_total(answer):
    games = league(1, teams=40, rounds=60)
    notes = answer("check", stdin=DATED + as_csv(games + games[:250]))["notes"]
    assert any("250 rows in all" in note for note in notes)
    notes = answer("check", "--assume", "repeats=each", stdin=DATED + as_csv(games + games[:250]))["notes"]
    assert any("of 250 in all" in note for note in notes)


def test_a_page_says_how_many_weeks_it_leaves_out(run):
    page = run("history", "elo", "--format", "html", stdin=DATED + as_csv(league(1, rounds=70))).out
    assert "the last 60 of 70" in page


def test_a_bad_cell_of_a_statistic_stops_only_a_run_that_asks_for_it(answer, refusal):
    text = SAMPLE.read_text().replace(",391,", ",39l,", 1)
    assert any("--stat yards cannot be used" in note for note in answer("check", stdin=text)["notes"])
    result = answer("kalman", stdin=text)
    assert result["rows"] == answer("kalman", "--also", "none", stdin=text)["rows"]
    assert "'39l'" in result["notes"][0]
    assert "'39l'" in refusal("kalman", "--also", "yards", stdin=text)


@pytest.mark.parametrize(
    "body",
    ["Ash,Birch,,\n", "Ash,Birch,3,0 (forfeit)\n", "Ash,Birch,3,\n", "Ash,Ash,1,0\n", "Ash,Birch,1,0\n"],
)
def test_check_and_a_ranking_agree(run, body):
    assert run("check", stdin=HEADER + body).code == run("colley", stdin=HEADER + body).code

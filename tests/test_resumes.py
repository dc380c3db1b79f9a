"""`rank resume`, against plain arithmetic."""

from itertools import product

import numpy as np
import pytest

import rankcli
from rankcli.rating.resumes import MOST_EXACT_GAMES, strength_of_record
from rankcli.write.table import Screen, render_table

from .support import DATED, ROOT, SAMPLE, as_csv, by_team, league, order, wins, write

GAMES = league(5, teams=8, rounds=6, mean=2.0)
SEASON = DATED + as_csv(GAMES)


def own_games(team):
    """(opponent, at home, share of the win)"""
    return [
        (away if home == team else home, home == team, (1 + np.sign(x - y) * (1 if home == team else -1)) / 2)
        for _, home, away, x, y in GAMES
        if team in (home, away)
    ]


def test_records_are_measured_by_the_benchmarks_own_forecasts(answer):
    games = write("games.csv", SEASON)
    found = answer("resume", "massey", games, "--bubble", 3)
    ranks, benchmark = by_team(answer("massey", games), "rank"), found["benchmark"]
    assert by_team(found, "rank") == ranks and ranks[benchmark] == 3
    rows = [row for row in found["rows"] if benchmark not in [each[0] for each in own_games(row["team"])]]
    assert len(rows) > 1
    for row in rows:
        played = own_games(row["team"])
        asked = [("--game", *(benchmark, other)[:: 1 if home else -1]) for other, home, _ in played]
        forecasts = answer("predict", "massey", games, "--half-life", 0, *np.ravel(asked))["rows"]
        chances = [
            [each["p_away"], each["p_draw"], each["p_home"]][:: 1 if home else -1]
            for each, (_, home, _) in zip(forecasts, played, strict=True)
        ]
        halves = 2 * sum(share for *_, share in played)
        ways = (way for way in product(range(3), repeat=len(played)) if sum(way) >= halves)
        assert row["sor"] == pytest.approx(sum(np.choose(way, np.transpose(chances)).prod() for way in ways))
        assert row["wab"] == pytest.approx((halves - np.sum(np.dot(chances, [0, 1, 2]))) / 2)


def test_the_rpi_and_the_record_against_the_top(answer):
    def percentage(team, without=None):
        return np.mean([share for other, _, share in own_games(team) if other != without])

    def opponents(team):
        return np.mean([percentage(other, team) for other, *_ in own_games(team)])

    found = answer("resume", "colley", stdin=SEASON)
    ranks = by_team(found, "rank")
    assert found["bubble"] == 4
    for row in found["rows"]:
        team, played = row["team"], own_games(row["team"])
        third = np.mean([opponents(other) for other, *_ in played])
        assert row["rpi"] == pytest.approx(percentage(team) / 4 + opponents(team) / 2 + third / 4)
        beaten, lost_to = ([other for other, _, share in played if share == each] for each in (1, 0))
        assert [row["top_wins"], row["top_losses"]] == [
            sum(ranks[other] <= 4 for other in each) for each in (beaten, lost_to)
        ]
        assert row["best_win"] == min(beaten, key=ranks.get, default=None)
        assert row["worst_loss"] == max(lost_to, key=ranks.get, default=None)


def test_the_remaining_schedule_is_the_mean_rating_of_those_to_come(answer):
    games = SEASON + "2024-03-01,Team 0,Team 1,,\n2024-03-08,Team 2,Team 0,,\n2024-03-09,Team 0,New,,\n"
    ratings, left = by_team(answer("bt", stdin=games)), answer("resume", "bt", stdin=games)
    left = by_team(left, "remaining_sos")
    assert left["Team 0"] == pytest.approx((ratings["Team 1"] + ratings["Team 2"]) / 2)
    assert left["Team 3"] is None and "New" not in left


def test_listing_fewer_teams_changes_no_figure(answer):
    everyone = answer("resume", "kalman", SAMPLE)["rows"]
    assert answer("resume", "kalman", SAMPLE, "--only", "team=" + everyone[5]["team"])["rows"] == [
        everyone[5]
    ]
    by_strength = answer("resume", "kalman", SAMPLE, "--sort", "sor")
    assert order(by_strength) == [row["team"] for row in sorted(everyone, key=lambda row: row["sor"])]


@pytest.mark.parametrize("draw", [0, 0.2])
def test_past_the_exact_limit_the_approximation_is_close(draw):
    chances = np.array([[0.5, draw, 0.5 - draw]] * 2)
    weight = np.array([MOST_EXACT_GAMES, MOST_EXACT_GAMES + 1e-9])
    sor, rough = strength_of_record(np.arange(2), chances, weight, np.full(2, 520 + 500 * draw))
    assert (
        rough.tolist() == [False, True] and sor[1] == pytest.approx(sor[0], abs=0.002) and 0.05 < sor[0] < 0.2
    )


def test_what_has_no_resume_is_refused(refusal):
    assert "smaller --bubble" in refusal("resume", "colley", "--bubble", 3, stdin=wins("A>B"))
    assert "rank predict" in refusal("resume", "bt", ROOT / "data" / "races.csv")


def test_the_benchmark_is_about_level_with_itself_over_many_seasons(answer, real):
    found = answer("resume", "colley", real / "nflverse-games.csv")
    assert abs(by_team(found, "wab")[found["benchmark"]]) < 5


def test_a_college_season(answer, real):
    found = answer("resume", "colley", real / "sports-reference-cfb-2019.csv", "--sort", "sor")
    first = found["rows"][0]
    assert (found["bubble"], first["team"], first["wins"], first["worst_loss"]) == (
        25,
        "Louisiana State",
        15,
        None,
    )


def test_a_narrow_terminal_leaves_out_the_last_columns_and_says_so():
    text = render_table(rankcli.resume(SAMPLE, "elo"), Screen(70))
    assert max(map(len, text.splitlines())) <= 70 and "also shows worst_loss and to_come" in text

"""`--with`, on simulated games whose true terms are known."""

import io
from datetime import date, timedelta

import numpy as np
import pytest

import rankcli

from .support import SAMPLE, as_csv, by_team, order, rank_text, write

METHODS = ["bt", "massey", "kalman"]


def simulated(games, describe):
    """`describe` gives a game's further cells and the lead that they give. A higher team is better."""
    dice, rows = np.random.default_rng(0), []
    for number in range(games):
        first, second = dice.choice(6, 2, replace=False)
        cells, lead = describe(dice, first, second)
        won = 0.3 * (first - second) + lead + dice.logistic() > 0
        rows.append(
            (date(2024, 1, 1) + timedelta(number // 40), f"T{first}", f"T{second}", "ba"[int(won)], *cells)
        )
    return as_csv(rows)


def lengths(dice, first, second):
    """The worst models write the most."""
    ours, theirs = (round(dice.normal(900 - 120 * team, 150)) for team in (first, second))
    return (ours, theirs), 0.004 * (ours - theirs)


def surfaces(dice, first, second):
    clay = dice.random() < 0.5
    return ["clay" if clay else "grass"], (1.0 * (first == 0) - (second == 0)) * (1.5 if clay else -1.5)


def engines(dice, first, second):
    ours, theirs = dice.choice(3, 2)
    return (f"E{ours}", f"E{theirs}"), 0.8 * (ours - theirs)


VOTES = "date,model_a,model_b,winner,length_a,length_b\n" + simulated(6000, lengths)
TENNIS = "date,player_a,player_b,winner,surface\n" + simulated(3000, surfaces)
CARS = "date,team_a,team_b,winner,engine_a,engine_b\n" + simulated(3000, engines)
TRUE_ORDER = [f"T{team}" for team in range(5, -1, -1)]


def test_bt_recovers_the_order_and_the_coefficient():
    assert order(rank_text(VOTES, "bt")) == TRUE_ORDER[::-1]
    result = rank_text(VOTES, "bt", with_="length")
    assert order(result) == TRUE_ORDER
    assert result.fitted["with"] == {"length": pytest.approx(0.004, rel=0.06)}
    assert result.options["with"] == ("length",)


@pytest.mark.parametrize("method", METHODS)
def test_each_form_of_term_is_found(method):
    assert order(rank_text(VOTES, method, with_="length"))[::5] == ["T5", "T0"]
    offsets = rank_text(TENNIS, method, with_="surface").fitted["with"]["surface"]
    assert next(iter(offsets["clay"])) == "T0" == list(offsets["grass"])[-1]
    assert list(rank_text(CARS, method, with_="engine").fitted["with"]["engine"]) == ["E2", "E1", "E0"]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "column"),
    [(VOTES, "length"), (TENNIS, "surface"), (CARS, "engine")],
    ids=["numbers", "a label", "names"],
)
def test_a_true_term_improves_the_backtest(method, text, column):
    plain, better, _ = rankcli.backtest(
        io.StringIO(text), [method, f"{method}:with={column}"], quiet=True
    ).rows
    assert better["log_loss"] < plain["log_loss"] - 0.01


@pytest.mark.parametrize("method", METHODS)
def test_a_forecast_uses_the_fixtures_value_or_else_the_latest(method, answer):
    last = "2024-03-20,T2,T3,a,E2,E0\n"
    fixtures = "".join(f"2024-03-21,T2,T3,,{engines}\n" for engines in ("E2,E0", ",", "E0,E2", "New,E1"))
    given, blank, swapped, unknown = (
        row["p_home"]
        for row in answer("predict", method, "--with", "engine", stdin=CARS + last + fixtures)["rows"]
    )
    assert given == blank > unknown > swapped
    asked = answer("predict", method, "--with", "engine", "--game", "T2", "T3", stdin=CARS + last)
    assert asked["rows"][0]["p_home"] == pytest.approx(given, abs=0.02)


def test_a_blank_counts_without_the_term_and_says_so():
    result = rank_text(VOTES + "2024-06-01,T0,T1,a,,300\n", "bt", with_="length")
    assert result.games == 6001 and "length is blank in 1 game" in result.notes[0]


def test_a_settings_file_and_a_list(answer):
    write("rank.toml", '[massey]\nwith = ["yards", "turnovers"]\n')
    assert by_team(answer("massey", SAMPLE)) == by_team(answer("massey", SAMPLE, "--with", "yards,turnovers"))


def test_mistakes(refusal):
    assert "Did you mean 'length'" in refusal("bt", "--with", "lenght", stdin=VOTES)
    assert "--with" in refusal("elo", "--with", "length", code=2, stdin=VOTES)
    assert "none of these methods" in refusal("compare", "-m", "elo", "--with", "length", code=2, stdin=VOTES)
    assert "not a number" in refusal("bt", "--with", "length", stdin=VOTES + "2024-06-01,T0,T1,a,long,3\n")

"""predict and backtest."""

import csv
import io
import math
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest

import rankcli
from rankcli.forecast.link import fit_link
from rankcli.forecast.scoring import score
from rankcli.methods import kalman
from rankcli.numerics.curves import three_way

from .support import DATED, HEADER, SAMPLE, as_csv, by_team, league, order, rank_text, wins, write


def test_fixtures_are_forecast_in_order(answer):
    rows = answer("predict", "poisson", SAMPLE)["rows"]
    assert list(rows[0]) == [
        "date",
        "home",
        "away",
        "p_home",
        "p_draw",
        "p_away",
        "margin",
        "home_score",
        "away_score",
        "total",
    ]
    assert (len(rows), rows[0]["date"], rows[0]["home"]) == (32, "2026-12-12", "Oxbow")
    assert all(row["margin"] == pytest.approx(row["home_score"] - row["away_score"]) for row in rows)


def test_games_after_until_are_fixtures_that_nothing_has_seen(answer):
    lines = SAMPLE.read_text().splitlines()
    blanked = "\n".join(lines[:81] + [",".join(line.split(",")[:5]) for line in lines[81:]])
    for bound in (["--until-week", "10"], ["--until", "2026-11-08"]):
        assert answer("predict", "kalman", SAMPLE, *bound) == answer("predict", "kalman", stdin=blanked)


def test_uncalibrated_is_the_textbook_formula(answer):
    for method, chance in (
        ("bt", lambda gap: 1 / (1 + math.exp(-gap))),
        ("elo", lambda gap: 1 / (1 + 10 ** (-gap / 400))),
    ):
        rating = by_team(answer(method, SAMPLE))
        row = answer("predict", method, SAMPLE, "--uncalibrated", "--game", "Oxbow", "Kestrel")["rows"][0]
        assert (row["p_home"], row["p_draw"]) == pytest.approx(
            (chance(rating["Oxbow"] - rating["Kestrel"]), 0)
        )


def test_poissons_own_chances_add_up_the_scores():
    text = DATED + as_csv(league(0, rounds=40, mean=1.3))
    result = rankcli.predict(io.StringIO(text), "poisson", game=("Team 0", "Team 1"), uncalibrated=True)
    row, rho = result.rows[0], result.fitted["rho"]
    home, away = row["home_score"], row["away_score"]
    grid = np.outer(
        *(
            [rate**goals * math.exp(-rate) / math.factorial(goals) for goals in range(30)]
            for rate in (home, away)
        )
    )
    grid[:2, :2] *= [[1 - home * away * rho, 1 + home * rho], [1 + away * rho, 1 - rho]]
    assert (row["p_home"], row["p_draw"]) == pytest.approx((np.tril(grid, -1).sum(), np.trace(grid)))


def test_ods_margin_is_a_regression_on_offense_and_defense(answer):
    ranking = answer("od", SAMPLE)
    offense, defense = by_team(ranking, "offense"), by_team(ranking, "defense")
    rows = answer("predict", "od", SAMPLE, "--half-life", "0")["rows"][:16]
    terms = [
        [1, offense[row["home"]] - offense[row["away"]], defense[row["home"]] - defense[row["away"]]]
        for row in rows
    ]
    (edge, alpha, beta), miss, *_ = np.linalg.lstsq(terms, [row["margin"] for row in rows], rcond=None)
    assert miss < 1e-12 and edge > 0 and alpha > 0 > beta


def test_the_link_recovers_an_ordered_logit():
    dice = np.random.default_rng(0)
    features = np.column_stack([dice.normal(size=20_000), np.zeros((20_000, 2)), dice.random(20_000) < 0.7])
    chances = three_way(features @ [0.6, 0, 0, 0.4], 0.5)
    result = 1 - (dice.random((20_000, 1)) > np.cumsum(chances, axis=1)).sum(axis=1) / 2
    link = fit_link(features, result, np.ones(20_000), draw_rate=None)
    assert (link.slopes[0], link.slopes[3], link.draw_width) == pytest.approx((0.6, 0.4, 0.5), abs=0.04)


@pytest.mark.parametrize("method", ["massey", "bt", "kalman"])
def test_coin_tosses_are_not_forecast_with_confidence(method):
    dice = np.random.default_rng(1)
    games = [(*game[:3], *dice.permutation([1, 0])) for game in league(0, teams=30, rounds=40)]
    fixtures = [(games[-1][0] + timedelta(7), f"Team {n}", f"Team {n + 1}", "", "") for n in range(29)]
    rows = rankcli.predict(io.StringIO(DATED + as_csv(games + fixtures)), method).rows
    assert all(0.33 < row["p_home"] < 0.67 and row["p_draw"] == 0 for row in rows)


def test_half_life_weights_games_by_age():
    text = DATED + "2024-01-01,A,B,10,0\n2024-01-31,B,A,10,0\n"
    assert by_team(rank_text(text, "massey", half_life=30)) == pytest.approx({"B": 5 / 3, "A": -5 / 3})


def test_scores():
    found = score(np.array([[0.5, 0.3, 0.2], [0.4, 0.2, 0.4]]), np.array([0.5, 1]), np.ones(2))
    assert found == pytest.approx(
        {
            "accuracy": 0.25,
            "brier": (0.15**2 + 0.25) / 2,
            "log_loss": -math.log(0.12) / 2,
            "rps": (0.25 + 0.04 + 0.36 + 0.16) / 4,
        }
    )


def with_odds(prices):
    return (
        "date,home,away,home_score,away_score,"
        + prices[0]
        + "\n"
        + as_csv((*game, *prices[1]) for game in league(6, rounds=20))
    )


@pytest.mark.parametrize(
    "prices", [("B365H,B365D,B365A", (1.5, 1000, 3.0)), ("home_moneyline,away_moneyline", (-200, 200))]
)
def test_the_market_is_scored_and_never_an_input(prices, answer):
    result = answer("backtest", "-m", "kalman", "--predictions", "p.csv", stdin=with_odds(prices))
    assert [row["method"] for row in result["rows"]] == ["kalman", "base-rate", "market"]
    assert (
        result["rows"][:2]
        == answer("backtest", "-m", "kalman", stdin=DATED + as_csv(league(6, rounds=20)))["rows"]
    )
    scored = league(6, rounds=20)[-result["rows"][0]["games"] :]
    assert result["rows"][2]["brier"] == pytest.approx(
        np.mean([(2 / 3 - (np.sign(x - y) + 1) / 2) ** 2 for *_, x, y in scored]), abs=1e-3
    )
    assert len(list(csv.DictReader(io.StringIO(Path("p.csv").read_text())))) == len(scored)


def test_specs_and_since(answer):
    specs = ["massey", "massey:yards", "elo:k=40:no-home-edge", "markov:points:3,yards:1:damping=0.9"]
    rows = answer("backtest", SAMPLE, "--since", "2026-11-28", *(f"--method={spec}" for spec in specs))[
        "rows"
    ]
    assert [(row["method"], row["games"]) for row in rows] == [(spec, 16) for spec in [*specs, "base-rate"]]
    assert len({row["brier"] for row in rows}) == 5


def test_listing_the_winner_first_earns_nothing():
    rows = [
        (day, *((home, away) if ours >= theirs else (away, home)))
        for day, home, away, ours, theirs in league(7, rounds=30)
    ]
    result = rankcli.backtest(io.StringIO("date,winner,loser\n" + as_csv(rows)), ["bt", "kalman"])
    assert result.rows[-1]["accuracy"] == 0.5 and all(row["brier"] > 0.12 for row in result.rows)


def test_a_backtest_walks_by_week_when_there_are_no_dates(answer):
    undated = "\n".join(line.partition(",")[2] for line in SAMPLE.read_text().splitlines())
    assert answer("backtest", "-m", "colley", stdin=undated)["rows"][0]["games"] == 80


@pytest.mark.parametrize(
    ("arguments", "text", "words"),
    [
        ("predict elo", wins("A>B"), "no fixtures"),
        ("predict elo --game Arsenl Leeds", wins("Arsenal>Leeds"), "Did you mean 'Arsenal'?"),
        ("predict elo --game A a", wins("A>B"), "cannot play itself"),
        ("simulate elo", wins("A>B"), "--round-robin"),
        ("backtest", wins("A>B", "B>C"), "needs a time order"),
        ("backtest", DATED + "2024-01-01,A,B,1,0\n2024-01-08,A,B,1,0\n", "too few games"),
        ("history elo", wins("A>B"), "needs a time order"),
    ],
)
def test_what_cannot_be_forecast_is_said(arguments, text, words, refusal):
    assert words in refusal(*arguments.split(), stdin=text)


def test_kalman_without_time_is_a_ridge_regression():
    games = [game[1:] for game in league(8, teams=6, rounds=8)]
    rating = by_team(rank_text("t1,t2,s1,s2\n" + as_csv(games), "kalman"))
    design = np.array([[(team == home) - (team == away) for team in rating] for home, away, *_ in games])
    margin = np.array([ours - theirs for *_, ours, theirs in games])
    unit = math.exp(0.7) * np.sqrt(np.mean(margin**2))
    expected = np.linalg.solve(
        design.T @ design + np.eye(6) * math.exp(1.6), design.T @ (unit * np.arcsinh(margin / unit))
    )
    assert list(rating.values()) == pytest.approx(expected)


def test_kalmans_approximation_for_large_leagues_stays_close(monkeypatch):
    text = DATED + as_csv(league(9, teams=40, rounds=30))
    exact = by_team(rank_text(text, "kalman"))
    monkeypatch.setattr(kalman, "FULL_TEAMS", 10)
    approximate = by_team(rank_text(text, "kalman"))
    assert (
        approximate != exact
        and np.corrcoef([[exact[team], approximate[team]] for team in exact], rowvar=False)[0, 1] > 0.99
    )


@pytest.mark.parametrize("newcomer", [False, True])
@pytest.mark.parametrize("pause", [0, 100])
@pytest.mark.parametrize("header", [DATED, "date,team1,team2,score1,score2\n"])
def test_kalman_leaves_untried_only_the_settings_that_cannot_matter(header, pause, newcomer, monkeypatch):
    games = league(3, teams=10, rounds=24)
    for at, (day, home, *rest) in enumerate(games[90:], 90):
        games[at] = day + timedelta(pause), "New" if newcomer and home == "Team 0" else home, *rest
    text = header + as_csv(games)
    spared = by_team(rank_text(text, "kalman"))
    monkeypatch.setattr(kalman.tuning, "_felt", lambda keys, *_: np.ones(len(keys), bool))
    assert spared == pytest.approx(by_team(rank_text(text, "kalman")), abs=1e-7)


def test_kalman_learns_that_promoted_teams_are_weak():
    dice, games = np.random.default_rng(0), []
    for year in range(12):
        names = {f"Team {n}": f"Promoted {year}-{n}" if n < 2 else f"Team {n}" for n in range(8)}
        for day, home, away, *_ in league(year, rounds=20):
            scores = [dice.poisson(12 if "Promoted" in names[side] else 20) for side in (home, away)]
            games.append((day.replace(year=2010 + year), names[home], names[away], *scores))
    result = rank_text(DATED + as_csv(games), "kalman")
    assert result.fitted["newcomer"] < -4 and order(result)[0].startswith("Team")


def test_kalman_uses_further_statistics_only_as_told(answer):
    assert answer("kalman", SAMPLE)["fitted"]["also"] == ["yards"]
    scores_only = HEADER.replace("home,", "date,week,home,", 1).replace("away,", "away,neutral,", 1) + as_csv(
        line.split(",")[:7] for line in SAMPLE.read_text().splitlines()[1:]
    )
    assert answer("kalman", SAMPLE, "--also", "none")["rows"] == answer("kalman", stdin=scores_only)["rows"]


@pytest.mark.parametrize("method", ["colley", "bt", "massey", "elo", "kalman"])
def test_a_prior_forecasts_teams_that_have_not_played(method, answer):
    poll = write("poll.csv", "team,rank\nC,1\nA,2\nB,3\nD,4\n")
    text = "date,t1,t2,s1,s2\n2024-01-06,A,B,2,1\n2024-01-13,B,A,1,1\n2024-01-20,D,C,,\n"
    result = answer("predict", method, "--prior", poll, stdin=text)
    assert result["rows"][0]["p_away"] > 1.5 * result["rows"][0]["p_home"]
    assert not any("newcomer" in note for note in result["notes"])


@pytest.mark.parametrize("method", ["massey", "od", "poisson", "kalman"])
def test_a_row_has_one_favourite(method, answer):
    rows = answer("predict", method, SAMPLE, "--until-week", "3")["rows"]
    assert all((row["margin"] > 0) == (row["p_home"] > row["p_away"]) for row in rows)


def test_poisson_gives_each_side_its_own_figure_where_fewer_is_better(answer):
    text = "home,away,hg,ag,home_fouls,away_fouls\n" + "Clean,Dirty,1,1,2,20\nDirty,Clean,1,1,20,2\n" * 2
    row = answer("predict", "poisson", "--stat", "fouls", "--game", "Clean", "Dirty", stdin=text)["rows"][0]
    assert row["home_score"] < 6 and row["away_score"] > 16

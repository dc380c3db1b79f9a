"""Schedules on which iteration is slow, and huge counts, against plain dense answers."""

import io

import numpy as np
import pytest

import rankcli

from .benchmarks import leagues
from .support import DATED, HEADER, METHODS, as_csv, by_team, league, rank_text
from .test_solvers import dense_massey, keener_matrix, matrices

SHAPES = {"ladder": 1500, "chain": 450, "knockout": 450, "regions": 9000, "groups": 678}


def schedule(shape):
    dice, teams = np.random.default_rng(1), {"regions": 500, "groups": 452}.get(shape, 451)
    home, away = getattr(leagues, shape)(dice, teams, SHAPES[shape])
    return np.column_stack([home, away, 1 + dice.poisson([22, 20], (len(home), 2))]).tolist()


def ratings(games, method, field="rating", **options):
    found = by_team(rank_text(HEADER + as_csv(games), method, **options), field)
    return np.array([found[str(team)] for team in range(len(found))])


def dense_stationary(moves):
    """State reduction on a dense matrix whose rows hold the chances of leaving."""
    moves = moves.copy()
    for last in range(len(moves) - 1, 0, -1):
        moves[:last, last] /= moves[last, :last].sum()
        moves[:last, :last] += np.outer(moves[:last, last], moves[last, :last])
    visits = np.ones(len(moves))
    for state in range(1, len(moves)):
        visits[state] = visits[:state] @ moves[:state, state]
    return visits


@pytest.fixture(scope="module", params=SHAPES)
def games(request):
    return schedule(request.param)


def test_massey_and_colley(games):
    scores, met = matrices(games)
    assert ratings(games, "massey") == pytest.approx(dense_massey(scores, met), abs=1e-7)
    lead = matrices([(a, b, np.sign(x - y), np.sign(y - x)) for a, b, x, y in games])[0].sum(axis=1)
    assert ratings(games, "colley") == pytest.approx(
        np.linalg.solve(np.diag(2 + met.sum(axis=1)) - met, 1 + lead / 2), abs=1e-11
    )


def test_a_home_edge_that_a_tree_cannot_show_is_zero():
    result = rank_text(HEADER + as_csv(schedule("knockout")), "massey", home_edge=True)
    assert result.fitted["home_edge"] == pytest.approx(0, abs=1e-4)


def test_bt(games):
    scores, met = matrices(games)
    found = ratings(games, "bt", stat="points", prior_games=0.5 * (len(games) == SHAPES["groups"]) or None)
    values, prior = np.zeros(len(met)), 0.5 * (len(games) == SHAPES["groups"])
    for _ in range(9):
        chance, average = 1 / (1 + np.exp(values - values[:, None])), 1 / (1 + np.exp(-values))
        bend = (scores + scores.T) * chance * chance.T
        slope = (scores - (scores + scores.T) * chance).sum(axis=1) + prior * (0.5 - average)
        curvature = np.diag(bend.sum(axis=1) + prior * average * (1 - average)) - bend
        values += np.linalg.solve(curvature + (not prior), slope)
    assert found == pytest.approx(values - values.mean(), abs=1e-8)


def test_markov_is_right_in_every_entry(games):
    scores, met = matrices(games)
    damping = rank_text(HEADER + as_csv(games), "markov").fitted["damping"]
    visits = dense_stationary(damping * (scores / scores.sum(axis=0)).T + (1 - damping) / len(met))
    assert ratings(games, "markov", raw=True) == pytest.approx(visits / visits.sum(), rel=1e-9, abs=0)


def test_keener_is_right_in_every_entry(games):
    scores, met = matrices(games)
    sparse = keener_matrix(scores) * (met > 0) / (met > 0).sum(axis=1, keepdims=True)
    if len(games) == SHAPES["groups"]:
        sparse += 0.01 * sparse.sum() / len(met) ** 2
    for matrix, unplayed in ((keener_matrix(scores), "half"), (sparse, "zero")):
        found = ratings(games, "keener", unplayed=unplayed)
        assert matrix @ found / found == pytest.approx(np.linalg.eigvals(matrix).real.max(), rel=1e-10)


def test_od_balances_every_row_and_column(games):
    scores, met = matrices(games)
    offense, defense = (ratings(games, "od", field) for field in ("offense", "defense"))
    scaled, opponents = scores.T / np.maximum(met, 1) / np.outer(defense, offense), (met > 0).sum(axis=1)
    for axis in (0, 1):
        assert scaled.sum(axis=axis) == pytest.approx(opponents / opponents.mean(), rel=1e-10)


def rungs(leads):
    return [(rung, rung + 1, 20 + lead, 20 - lead) for rung, lead in enumerate(leads)]


def test_two_peaks_with_a_deep_valley_between():
    games = rungs([5] * 150 + [-5] * 151)
    visits = dense_stationary((matrices(games)[0] / matrices(games)[0].sum(axis=0)).T)
    assert visits.min() < 1e-30 * visits.max()
    assert ratings(games, "markov", raw=True) == pytest.approx(visits / visits.sum(), rel=1e-11, abs=0)
    for solver in ("power", "eig"):
        with pytest.raises(rankcli.ConvergenceError, match="another --solver"):
            ratings(games, "markov", solver=solver, max_iterations=20_000)


@pytest.mark.parametrize(
    ("method", "options"), [("markov", {}), ("od", {}), ("keener", {"unplayed": "zero"})]
)
def test_ratings_too_small_to_hold_get_a_fill_and_a_note(method, options):
    result = rank_text(HEADER + as_csv(rungs([18] * 900)), method, **options)
    assert "powers of ten" in result.notes[0]
    assert 0 < by_team(result)["900"] < by_team(result)["450"] < by_team(result)["0"] < np.inf


def counted(counts):
    games = league(7, teams=6, rounds=14)
    return "count," + DATED + as_csv((counts[row % len(counts)], *game) for row, game in enumerate(games))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("counts", [[10**9], [1, 10**9, 1, 40, 10**6]])
@pytest.mark.parametrize("dated", [True, False])
def test_forecasts_with_huge_counts(method, counts, dated):
    options = {} if dated else {"column": "ignore=date"}
    row = rankcli.predict(
        io.StringIO(counted(counts)), method, game=("Team 0", "Team 1"), quiet=True, **options
    ).rows[0]
    assert 0 < row["p_home"] < 1 and row["p_home"] + row["p_draw"] + row["p_away"] == pytest.approx(1)


def test_bt_with_a_billion_to_one():
    rating = by_team(rank_text("winner,loser,count\nA,B,1000000000\nB,A,1\nB,C,1\nC,B,3\n", "bt"))
    assert (rating["A"] - rating["B"], rating["C"] - rating["B"]) == pytest.approx(
        np.log([1e9, 3]), rel=1e-10
    )


@pytest.mark.parametrize("k", [0.05, 20])
@pytest.mark.parametrize("score", [(1, 0), (0, 1), (7, 3), (3, 7)])
def test_elo_follows_a_long_series_closely(k, score):
    gap, share = 0.0, score[0] if 0 in score else (score[0] + 1) / 12
    for _ in range(50_000):
        gap += 2 * k * (share - 1 / (1 + 10 ** (-gap / 400)))
    text = "count," + HEADER + as_csv([(50_000, "A", "B", *score)])
    rating = by_team(rank_text(text, "elo", k=k, stat="wins" if 0 in score else "points"))
    assert rating["A"] - rating["B"] == pytest.approx(gap, rel=1e-7)

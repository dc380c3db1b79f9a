"""Each sparse solver against the plain dense form of its definition."""

from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from rankcli import ConvergenceError
from rankcli.methods import od
from rankcli.numerics import linear
from rankcli.numerics.graph import Graph, strong_groups

from .support import DATED, HEADER, as_csv, by_team, league, rank_text, round_robin, wins


@st.composite
def leagues(draw, least_score=0):
    """A connected schedule: a chain through every team, then any other games."""
    size = draw(st.integers(3, 9))
    team, score = st.integers(0, size - 1), st.integers(least_score, 30)
    pairs = [(a, a + 1) for a in range(size - 1)] + [(0, 2)]
    pairs += draw(st.lists(st.tuples(team, team).filter(lambda pair: pair[0] != pair[1]), max_size=30))
    return [(a, b, draw(score), draw(score)) for a, b in pairs]


def matrices(games):
    size = 1 + max(max(game[:2]) for game in games)
    scores, met = np.zeros((2, size, size))
    for a, b, ours, theirs in games:
        scores[[a, b], [b, a]] += ours, theirs
        met[[a, b], [b, a]] += 1
    return scores, met


@contextmanager
def no_dense_matrices():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(linear, "DENSE_SIZE", 0)
        yield


def check(expected, games, method, tolerance=1e-8, **options):
    text = HEADER + as_csv(games)
    with no_dense_matrices():
        sparse = rank_text(text, method, **options)
    for result in (sparse, rank_text(text, method, **options)):
        rating = by_team(result)
        assert [rating[str(team)] for team in range(len(expected))] == pytest.approx(
            expected, rel=tolerance, abs=tolerance / 10
        )
    return sparse


def perron(matrix):
    values, vectors = np.linalg.eig(matrix)
    vector = np.abs(vectors[:, np.argmax(values.real)])
    return vector / vector.sum()


def keener_matrix(scores, skew=True, smoothing=1):
    total = scores + scores.T + 2 * smoothing
    share = np.divide(scores + smoothing, total, out=np.full(scores.shape, 0.5), where=total > 0)
    return 0.5 + np.sign(share - 0.5) * np.sqrt(np.abs(2 * share - 1)) / 2 if skew else share


def dense_markov(scores, met, damping, raw):
    exposure = np.ones(len(met)) if raw else met.sum(axis=1)
    votes = np.where(scores.T.sum(axis=1, keepdims=True) > 0, scores.T, exposure)
    chain = damping * votes / votes.sum(axis=1, keepdims=True) + (1 - damping) * exposure / exposure.sum()
    values = perron(chain.T) / exposure
    return values / values.sum()


def dense_od(scores, met, added=0.0, rounds=20_000):
    allowed, opponents = scores.T / np.maximum(met, 1) + added, (met > 0).sum(axis=1)
    share, defense = opponents.mean() / opponents, np.ones(len(met))
    for _ in range(rounds):
        offense = share * (allowed.T @ (1 / defense))
        previous, defense = defense, share * (allowed @ (1 / offense))
        if np.abs(defense / previous - 1).max() < 1e-14:
            return offense / defense
    return None


def dense_massey(scores, met):
    return np.linalg.pinv(np.diag(met.sum(axis=1)) - met) @ (scores - scores.T).sum(axis=1)


@given(
    leagues(), st.booleans(), st.sampled_from(["auto", "power", "eig"]), st.sampled_from(["laplace", "share"])
)
def test_keener(games, skew, solver, normalize):
    matrix = keener_matrix(matrices(games)[0], skew, normalize == "laplace")
    assume(connected_components(matrix > 0, connection="strong")[0] == 1)
    check(perron(matrix), games, "keener", skew=skew, solver=solver, normalize=normalize)


@given(leagues(least_score=1))
def test_keener_variants(games):
    scores, met = matrices(games)
    check(
        perron(keener_matrix(scores) * (met > 0) / (met > 0).sum(axis=1, keepdims=True)),
        games,
        "keener",
        unplayed="zero",
    )
    check(perron(scores), games, "keener", normalize="none")
    inverse = 1 / np.abs(np.linalg.svd(keener_matrix(scores))[2][0])
    check(inverse / inverse.sum(), games, "keener", solver="svd")
    won = matrices([(a, b, np.sign(x - y) / 2 + 0.5, np.sign(y - x) / 2 + 0.5) for a, b, x, y in games])[0]
    check(
        perron(0.75 * keener_matrix(scores) + 0.25 * keener_matrix(won)),
        games,
        "keener",
        stat="points:3,wins:1",
    )


@given(leagues(), st.booleans(), st.sampled_from(["auto", "power", "eig"]))
def test_markov(games, raw, solver):
    scores, met = matrices(games)
    reaches = (scores.T > 0) | (scores.T.sum(axis=1, keepdims=True) == 0)
    damping = 1.0 if connected_components(reaches, connection="strong")[0] == 1 else 0.85
    assume(
        solver != "power"
        or np.sort(np.abs(np.linalg.eigvals(scores.T / np.maximum(scores.T.sum(axis=1, keepdims=True), 1))))[
            -2
        ]
        < 0.999
    )
    result = check(dense_markov(scores, met, damping, raw), games, "markov", raw=raw, solver=solver)
    assert result.fitted["damping"] == damping


def test_a_periodic_chain_converges_and_a_walk_comes_close():
    games = [(0, 1, 1, 0), (1, 2, 1, 0), (2, 3, 1, 0), (3, 0, 1, 0), (4, 0, 1, 0), (2, 4, 1, 0)]
    expected = dense_markov(*matrices(games), 1, raw=True)
    for solver in ("auto", "power", "eig"):
        check(expected, games, "markov", raw=True, solver=solver)
    check(
        dense_markov(*matrices(games), 0.9, raw=False),
        games,
        "markov",
        tolerance=0.03,
        solver="sample",
        damping=0.9,
        steps=200_000,
    )


@given(leagues())
def test_colley_and_massey(games):
    scores, met = matrices(games)
    lead = matrices([(a, b, np.sign(x - y), np.sign(y - x)) for a, b, x, y in games])[0].sum(axis=1)
    check(np.linalg.solve(np.diag(2 + met.sum(axis=1)) - met, 1 + lead / 2), games, "colley")
    check(dense_massey(scores, met), games, "massey")


@given(leagues())
def test_massey_home_edge(games):
    design = np.zeros((len(games), len(matrices(games)[0]) + 1))
    for row, (a, b, *_) in zip(design, games, strict=True):
        row[[a, b, -1]] = 1, -1, 1
    assume(np.linalg.matrix_rank(design) == design.shape[1] - 1)
    solution = np.linalg.lstsq(design, [ours - theirs for *_, ours, theirs in games], rcond=None)[0]
    result = check(solution[:-1] - solution[:-1].mean(), games, "massey", tolerance=1e-5, home_edge=True)
    assert result.fitted["home_edge"] == pytest.approx(solution[-1], abs=1e-6)


@given(leagues(least_score=1), st.sampled_from([0, 2]))
def test_bt_agrees_with_hunters_iteration(games, prior):
    scores, _ = matrices(games)
    strength = np.ones(len(scores))
    for _ in range(100_000):
        exposure = ((scores + scores.T) / np.add.outer(strength, strength)).sum(axis=1) + prior / (
            strength + 1
        )
        previous, strength = strength, (scores.sum(axis=1) + prior / 2) / exposure
        if np.abs(strength / previous - 1).max() < 1e-11:
            break
    check(
        np.log(strength) - np.log(strength).mean(),
        games,
        "bt",
        tolerance=1e-5,
        stat="points",
        prior_games=prior,
    )


@given(leagues())
def test_od(games):
    scores, met = matrices(games)
    epsilon = rank_text(HEADER + as_csv(games), "od").fitted["epsilon"]
    expected = dense_od(scores, met, epsilon * (met > 0))
    assume(expected is not None)
    check(expected, games, "od", tolerance=1e-5)
    if epsilon and scores.sum(axis=0).all() and scores.sum(axis=1).all():
        with np.errstate(all="ignore"):
            assert dense_od(scores, met, rounds=3000) is None


@given(leagues(), st.sampled_from(["all", "off-diagonal"]))
def test_od_perturbed_as_in_the_book(games, perturb):
    scores, met = matrices(games)
    check(
        dense_od(scores, met, 0.5 - 0.5 * np.eye(len(met)) * (perturb != "all")),
        games,
        "od",
        epsilon=0.5,
        perturb=perturb,
    )


@given(leagues())
def test_elo(games):
    rating = np.full(len(matrices(games)[0]), 1000.0)
    for a, b, ours, theirs in games:
        change = 32 * ((ours + 1) / (ours + theirs + 2) - 1 / (1 + 10 ** ((rating[b] - rating[a]) / 250)))
        rating[[a, b]] += change, -change
    check(rating, games, "elo", stat="points", k=32, divisor=250, start=1000)


@given(leagues())
def test_poisson_maximises_its_penalised_likelihood(games):
    with no_dense_matrices():
        result = rank_text(HEADER + as_csv(games), "poisson")
    attack, defense, fitted = by_team(result, "attack"), by_team(result, "defense"), result.fitted
    ridge = 2 * (sum(ours + theirs for *_, ours, theirs in games) or 0.5) / (2 * len(games))
    surplus = dict.fromkeys(attack, 0.0)
    for a, b, ours, theirs in games:
        for team, other, goals, side in ((str(a), str(b), ours, 1), (str(b), str(a), theirs, -1)):
            surplus[team] += goals - np.exp(
                fitted["base"] + attack[team] - defense[other] + side * fitted["home_edge"] / 2
            )
    assert surplus == pytest.approx({team: ridge * value for team, value in attack.items()}, abs=1e-5)


@pytest.fixture(scope="module")
def regional():
    """Thirty divisions in a line, with one game between neighbours."""
    dice = np.random.default_rng(0)
    pairs = [(16 * region + a, 16 * region + b) for region in range(30) for a in range(16) for b in range(a)]
    pairs += [(16 * region, 16 * region + 17) for region in range(29)]
    return [(a, b, *(1 + dice.poisson(20, 2))) for a, b in pairs]


def test_a_badly_mixed_schedule_converges_fully(regional, monkeypatch):
    scores, met = matrices(regional)
    check(dense_massey(scores, met), regional, "massey", tolerance=1e-7)
    check(dense_markov(scores, met, 1, raw=False), regional, "markov", tolerance=1e-7)
    rating = by_team(rank_text(HEADER + as_csv(regional), "bt", stat="points"))
    strength = np.exp([rating[str(team)] for team in range(len(met))])
    assert ((scores + scores.T) * strength[:, None] / np.add.outer(strength, strength)).sum(
        axis=1
    ) == pytest.approx(scores.sum(axis=1), rel=1e-10)


def test_newton_finishes_od_where_alternation_would(regional, monkeypatch):
    games = [game for game in regional if max(game[:2]) < 64]
    monkeypatch.setattr(od, "_MOST_ROUNDS", 0)
    check(dense_od(*matrices(games)), games, "od", tolerance=1e-4)


@given(
    st.integers(2, 12).flatmap(
        lambda n: st.tuples(
            st.just(n),
            st.lists(st.tuples(st.integers(0, n - 1), st.integers(0, n - 1)), min_size=1, max_size=500),
        )
    )
)
def test_connectivity(case):
    size, edges = case
    first, second = np.array(edges).T
    graph, adjacent = Graph(size, first, second), np.zeros((size, size))
    adjacent[first, second] = 1
    assert graph.groups.tolist() == connected_components(adjacent, directed=False)[1].tolist()
    reached = np.linalg.matrix_power(adjacent + np.eye(size), size) > 0
    groups = strong_groups(graph.matrix(np.ones(len(edges)), np.zeros(len(edges))))
    assert (np.equal.outer(groups, groups) == (reached & reached.T)).all()


@pytest.mark.parametrize("method", ["keener", "markov", "od", "bt", "poisson"])
def test_stopping_short_is_an_error_that_says_what_to_try(method, refusal):
    solver = ["--solver", "power"] * (method in ("keener", "markov"))
    message = refusal(
        method,
        *solver,
        "--max-iterations",
        "1",
        stdin=round_robin("ABCDE", lambda a, b: (ord(b) * 7 % 11 + 1, ord(a) * 5 % 7 + 1))
        + "A,B,1,9\nB,A,4,1\n",
    )
    assert "did not converge" in message and "--max-iterations" in message


def test_bt_on_two_teams_and_on_a_chain():
    rating = by_team(rank_text(wins(*["A>B"] * 7, *["B>A"] * 3), "bt"))
    assert rating["A"] - rating["B"] == pytest.approx(0.8473, abs=1e-4)
    chain = rank_text(wins("A>B", "B>C", "C>D"), "bt", scale="elo")
    assert by_team(chain, "rank") == {"A": 1, "B": 2, "C": 3, "D": 4}
    assert "prior of 1 drawn game" in chain.notes[0]
    assert np.mean(list(by_team(chain).values())) == pytest.approx(1500)


@pytest.mark.parametrize(
    ("method", "flag"), [("bt", "--prior-games=0"), ("od", "--epsilon=0"), ("markov", "--damping=1")]
)
def test_forbidding_the_rescue_is_an_error(method, flag, refusal):
    assert flag.partition("=")[0] in refusal(method, flag, stdin=wins("A>B", "B>A", "A>C", "C>D"))


@pytest.mark.parametrize("method", ["bt", "massey", "elo"])
def test_home_edge(method, refusal):
    homers = [(a, b, 3, 1) for a in "ABC" for b in "ABC" if a != b] * 3 + [("A", "B", 0, 1), ("B", "A", 0, 1)]
    assert rank_text(HEADER + as_csv(homers), method, home_edge=True).fitted["home_edge"] > 1
    assert np.isfinite(rank_text(HEADER + as_csv(homers[:6]), method, home_edge=True).fitted["home_edge"])
    assert "who was at home" in refusal(method, "--home-edge", stdin=wins("A>B"))


@pytest.mark.parametrize(
    ("method", "cap"),
    [
        ("kalman", "methods.kalman.tuning._MOST_STEPS"),
        ("elo", "model.rounds._MOST_DOUBLINGS"),
        ("glicko", "methods.glicko._MOST_STEPS"),
    ],
)
def test_no_inner_loop_stops_short_in_silence(method, cap, monkeypatch):
    text = DATED + as_csv(league(1, teams=12, rounds=60, mean=1.3))
    options = {"home_edge": True} if method == "elo" else {}
    assert rank_text(text, method, **options).rows
    monkeypatch.setattr(f"rankcli.{cap}", 0)
    with pytest.raises(ConvergenceError, match="did not converge in 0 steps"):
        rank_text(text, method, **options)

"""What the solvers report, and `rank matrix`: each matrix must give back the ranking's own ratings."""

import numpy as np
import pytest

import rankcli
from rankcli.commands.matrix import MOST_TEAMS
from rankcli.write.table import Screen, render_table

from .support import DATED, ROOT, SAMPLE, as_csv, by_team, league, order, wins, write

UNEVEN = DATED + as_csv(league(3, teams=9, rounds=7, mean=3.0))
SOURCES = {
    "even": SAMPLE,
    "uneven": UNEVEN,
    "doubles": ROOT / "data" / "doubles.csv",
    "races": ROOT / "data" / "races.csv",
}


@pytest.fixture(params=SOURCES)
def games(request):
    source = SOURCES[request.param]
    return write("games.csv", source) if isinstance(source, str) else source


@pytest.fixture
def solved(answer):
    """The matrix, its right-hand side, and the ranking that the same flags give, in the matrix's order."""

    def solved(*arguments):
        shown, ranking = answer("matrix", *arguments), answer(*arguments)
        assert order(shown) == order(ranking) and shown["ratings"] == by_team(ranking)
        cells = np.array([[row[team] for team in order(shown)] for row in shown["rows"]])
        columns = {name: np.array([row[name] for row in ranking["rows"]]) for name in ranking["rows"][0]}
        return cells, np.array([row.get("b") for row in shown["rows"]]), columns | ranking["fitted"]

    return solved


@pytest.mark.parametrize("method", ["keener", "markov", "colley", "massey", "od", "bt", "poisson"])
def test_a_ranking_says_how_well_it_was_solved(method, answer):
    fitted = answer(method, SAMPLE)["fitted"]
    assert 0 <= fitted["residual"] < 1e-9 and 1 <= fitted["iterations"] < 200


def test_a_random_walk_reports_its_own_steps_and_error(answer):
    fitted = answer("markov", SAMPLE, "--solver", "sample", "--steps", 5000)["fitted"]
    assert fitted["iterations"] == 5000 and 1e-5 < fitted["residual"] < 0.05


@pytest.mark.parametrize("flags", ["", "--unplayed zero", "--normalize none", "--stat points,wins"])
def test_keeners_ratings_are_its_matrixs_eigenvector(flags, games, solved):
    flags = "" if "points" in flags and games.name == "races.csv" else flags
    cells, _, found = solved("keener", games, *flags.split())
    assert cells @ found["rating"] == pytest.approx(found["eigenvalue"] * found["rating"], rel=1e-9)
    assert found["eigenvalue"] == pytest.approx(np.linalg.eigvals(cells).real.max())


@pytest.mark.parametrize("flags", ["", "--damping 0.8", "--raw", "--stat wins"])
def test_markovs_ratings_come_from_its_stationary_distribution(flags, games, solved):
    cells, _, found = solved("markov", games, *flags.split())
    visits = found["rating"] * (1 if "raw" in flags else found["games"])
    assert cells.sum(axis=1) == pytest.approx(1) and visits @ cells == pytest.approx(visits, rel=1e-8)


@pytest.mark.parametrize("method", ["colley", "massey"])
@pytest.mark.parametrize("flags", ["", "--half-life 30", "--prior prior.csv"])
def test_a_linear_system_holds_for_the_ratings(method, flags, games, solved, run):
    run(method, games, "--top", 4, "-o", "prior.csv")
    cells, side, found = solved(method, games, *flags.split())
    assert cells @ found["rating"] == pytest.approx(side, abs=1e-7)


@pytest.mark.parametrize(
    "arguments",
    [(SAMPLE, "--home-edge"), (SAMPLE, "--prior-games", 2), (SOURCES["races"], "--with", "kart")],
    ids=lambda arguments: arguments[1],
)
def test_masseys_further_terms_move_to_the_right_hand_side(arguments, solved):
    cells, side, found = solved("massey", *arguments)
    assert cells @ found["rating"] == pytest.approx(side, abs=1e-7)


@pytest.mark.parametrize("flags", ["", "--perturb off-diagonal", "--epsilon 2"])
def test_offense_and_defense_scale_their_matrix(flags, solved):
    cells, _, found = solved("od", SAMPLE, *flags.split())
    assert cells.T @ (1 / found["defense"]) == pytest.approx(found["offense"], rel=1e-8)
    assert cells @ (1 / found["offense"]) == pytest.approx(found["defense"], rel=1e-8)


@pytest.mark.parametrize(("method", "unit"), [("bt", 1), ("elo", 400 / np.log(10))])
def test_the_chances_follow_from_the_ratings(method, unit, games, solved):
    cells, _, found = solved(method, games)
    assert cells == pytest.approx(1 / (1 + np.exp(-np.subtract.outer(*[found["rating"]] * 2) / unit)))


@pytest.mark.parametrize("method", ["glicko", "poisson", "kalman"])
def test_chances_either_way_make_one(method, solved):
    cells, _, _ = solved(method, SAMPLE)
    assert cells + cells.T == pytest.approx(1) and cells[0, -1] > 0.6


@pytest.mark.parametrize("method", ["bt", "kalman"])
def test_further_terms_are_level_in_the_chances(method, solved):
    cells, _, _ = solved(method, SOURCES["races"], "--with", "kart")
    assert cells + cells.T == pytest.approx(1) and (np.diff(cells[0]) > -0.02).all()


def test_teams_called_as_the_fields_are_keep_their_own(answer):
    rows = answer("matrix", "colley", stdin="home,away,hs,as\nb,team,2,0\nteam,b_,1,0\n")["rows"]
    assert rows[0] == {"team": "b", "b__": 3, "team_": -1, "b_": 0, "b": 1.5}


def test_a_large_matrix_needs_a_choice_of_teams(answer, refusal):
    chain = wins(*(f"T{number}>T{number + 1}" for number in range(MOST_TEAMS)))
    assert "--top or --only" in refusal("matrix", "colley", stdin=chain)
    assert len(answer("matrix", "colley", "--top", 3, stdin=chain)["rows"]) == 3


def test_a_wide_matrix_goes_on_below_at_a_terminal():
    result = rankcli.matrix(SAMPLE, "bt")
    text = render_table(result, Screen(60))
    assert max(map(len, text.splitlines())) <= 60 and text.count("%") == len(result) ** 2

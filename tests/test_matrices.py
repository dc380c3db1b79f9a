"""What the solvers report, and `rank matrix`: each matrix must give back the ranking's own ratings."""

import pytest

from .support import SAMPLE


@pytest.mark.parametrize("method", ["keener", "markov", "colley", "massey", "od", "bt", "poisson"])
def test_a_ranking_says_how_well_it_was_solved(method, answer):
    fitted = answer(method, SAMPLE)["fitted"]
    assert 0 <= fitted["residual"] < 1e-9 and 1 <= fitted["iterations"] < 200


def test_a_random_walk_reports_its_own_steps_and_error(answer):
    fitted = answer("markov", SAMPLE, "--solver", "sample", "--steps", 5000)["fitted"]
    assert fitted["iterations"] == 5000 and 1e-5 < fitted["residual"] < 0.05

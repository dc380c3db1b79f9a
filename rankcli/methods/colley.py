"""Colley, "Colley's Bias Free College Football Ranking Method" (2002)."""

from __future__ import annotations

from rankcli.lazy import np
from rankcli.model.credits import Credits, weigh
from rankcli.model.method import method
from rankcli.model.ratings import Ratings, TeamMatrix
from rankcli.numerics.linear import NormalEquations
from rankcli.numerics.steps import counting

_MEANING = (
    "The ratings r solve Cr = b. C has each team's games plus 2 on its diagonal, and elsewhere minus the "
    "number of meetings. b is 1 plus half of wins less losses. A prior or a half-life weights all three."
)


def _scale(credits: Credits) -> tuple[float, float]:
    return 0.5, 0.17


@method(
    summary="Winning percentage, adjusted for the schedule.",
    use_when="Only wins and losses may count, and the ranking must be easy to defend.",
    explanation=(
        "Everyone starts at 0.500. A rating is a winning percentage, raised for strong opponents and "
        "lowered for weak ones, with all the ratings worked out together. Only who came out ahead matters, "
        "and not by how much."
    ),
    stat="wins",
    extras=["laplace"],
    on_rating_scale=["laplace"],
    signed=True,
    prior_scale=_scale,
)
def colley(credits: Credits) -> Ratings:
    lead = credits.home_credit - credits.away_credit
    design = credits.comparisons().design()
    half_lead = design.transposed @ weigh(np.sign(lead, out=lead), credits.weight) / 2
    # Colley's two imagined games against an average team, and the prior's games beside them.
    ridge, side = 2.0, half_lead
    if credits.prior:
        opinion = credits.prior.on_scale(*_scale(credits))
        ridge, side = ridge + credits.prior.weight, side + credits.prior.weight * (opinion - opinion.mean())
    equations = NormalEquations(design).weigh(credits.weight, ridge)
    with counting() as steps:
        above_half = equations.solve(side[None])[0]
    return Ratings(
        0.5 + above_half,
        extras={"laplace": 0.5 + half_lead / (credits.games + 2)},
        fitted={"residual": lambda: equations.residual(above_half, side), "iterations": steps.taken},
        matrix=lambda: TeamMatrix.of(equations.matrix(), _MEANING, side + ridge / 2),
    )

"""Massey, "Statistical Models Applied to the Rating of Sports Teams" (1997): least squares on margins."""

from __future__ import annotations

from rankcli.lazy import Floats, np
from rankcli.model.contests import Contests
from rankcli.model.credits import weigh
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings, TeamMatrix
from rankcli.numerics.graph import centred
from rankcli.numerics.newton import GapModel
from rankcli.numerics.steps import counting
from rankcli.settings.options import HOME_EDGE, Option

# With fewer spare games than this, the residuals say too little about the noise for a normal interval.
_FEWEST_SPARE_GAMES = 20
_MEANING = (
    "The ratings r solve Mr = b and average 0. M has each team's games on its diagonal, and elsewhere minus "
    "the number of meetings. b is the team's total margin, less any fitted home edge and terms."
)


def _scale(contests: Contests, **options: object) -> tuple[float, float]:
    if not len(contests):
        return 0.0, np.nan
    met = contests.comparisons()
    return 0.0, 0.4 * float(np.sqrt(np.mean((met.first_credit - met.second_credit) ** 2))) or 1.0


@method(
    summary="Least squares on the margins.",
    use_when="You want ratings in points, whose difference is a point spread.",
    explanation=(
        "The gap between two ratings is the margin to expect when they meet on neutral ground. The ratings "
        "are those that come closest to all the real margins at once, and 0 is average."
    ),
    options=[
        HOME_EDGE,
        Option("prior_games", float, "Drawn games against an average team, for each team.", 0.0, at_least=0),
    ],
    members=True,
    terms=True,
    signed=True,
    prior_scale=_scale,
    forecast_defaults={"home_edge": True, "prior_games": 0.4},
    levels=True,
)
def massey(contests: Contests, *, home_edge: bool, prior_games: float) -> Ratings:
    met, prior, size = contests.comparisons(), contests.prior, contests.size
    # Unless ratings are pulled toward a level, each outsider has its own.
    outside = contests.outside_sides() if prior_games else []
    design, margin, weight = met.design(home_edge, outside), met.first_credit - met.second_credit, met.weight
    ridge, anchor = np.zeros((2, design.size))
    if prior:
        ridge[:size], anchor[:size] = prior.weight, prior.on_scale(*_scale(contests))
    elif prior_games:
        ridge[:size] = prior_games
    if unknowns := met.unknowns:
        ridge += unknowns.shrinkage(1.0)
    model = GapModel(design, lambda gaps: (weigh(gaps - margin, weight), weight), ridge, anchor)
    with counting() as steps:
        found, effects = model.solve_quadratic()
    own = found[:size] + (effects[-1 - home_edge] * contests.outside if outside else 0)
    # A prior can compare groups that never meet; the games alone cannot.
    values = own - own.mean() if prior or prior_games else centred(own, design.groups[:size])

    def covariance() -> Floats | None:
        spare = weight.sum() - (size - design.groups[:size].max() - 1) - len(effects)
        if spare < _FEWEST_SPARE_GAMES or (inverse := model.covariance(found, effects)) is None:
            return None
        misses = margin - design.gaps(np.concatenate([found, effects]))
        return inverse[:size, :size] * (weight @ misses**2) / spare

    def outlook(games: Matchups) -> Outlook:
        return Outlook(lead=unknowns.leads(games, found, effects) if unknowns else None)

    def matrix() -> TeamMatrix:
        """Whatever else was fitted moves to the right-hand side."""
        others = design.gaps(np.concatenate([found * (np.arange(design.size) >= size), effects]))
        side = design.transposed @ weigh(margin - others, weight) + ridge * (anchor - own.mean())
        return TeamMatrix.of(design.normal(weight, ridge), _MEANING, side[:size])

    fitted: dict[str, object] = {"home_edge": float(effects[-1])} if home_edge else {}
    fitted |= unknowns.describe(found, effects) if unknowns else {}
    fitted |= {"residual": lambda: model.residual(found, effects), "iterations": steps.taken}
    return Ratings(values, fitted=fitted, covariance=covariance, outlook=outlook, matrix=matrix)

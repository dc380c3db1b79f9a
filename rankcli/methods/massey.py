"""Massey, "Statistical Models Applied to the Rating of Sports Teams" (1997): least squares on margins."""

from __future__ import annotations

from rankcli.lazy import Floats, np
from rankcli.model.contests import Contests
from rankcli.model.credits import weigh
from rankcli.model.method import method
from rankcli.model.ratings import Ratings
from rankcli.numerics.graph import centred
from rankcli.numerics.newton import GapModel
from rankcli.settings.options import HOME_EDGE

# With fewer spare games than this, the residuals say too little about the noise for a normal interval.
_FEWEST_SPARE_GAMES = 20


def _scale(contests: Contests, **options: object) -> tuple[float, float]:
    met = contests.comparisons()
    return 0.0, 0.4 * float(np.sqrt(np.mean((met.first_credit - met.second_credit) ** 2))) or 1.0


@method(
    summary="Least squares on the margins.",
    use_when="You want ratings in points, whose difference is a point spread.",
    options=[HOME_EDGE],
    members=True,
    signed=True,
    prior_scale=_scale,
    forecast_defaults={"home_edge": True},
)
def massey(contests: Contests, *, home_edge: bool) -> Ratings:
    met, prior = contests.comparisons(), contests.prior
    design, margin, weight = met.design(home_edge), met.first_credit - met.second_credit, met.weight
    model = GapModel(
        design,
        lambda gaps: (weigh(gaps - margin, weight), weight),
        ridge=prior.weight if prior else 0.0,
        anchor=prior.on_scale(*_scale(contests)) if prior else 0.0,
    )
    values, effects = model.solve_quadratic()
    # A prior can compare groups that never meet; the games alone cannot.
    values = values - values.mean() if prior else centred(values, design.groups)

    def covariance() -> Floats | None:
        spare = weight.sum() - (design.size - design.groups.max() - 1) - len(effects)
        if spare < _FEWEST_SPARE_GAMES or (inverse := model.covariance(values, effects)) is None:
            return None
        misses = margin - design.gaps(np.concatenate([values, effects]))
        return inverse * (weight @ misses**2) / spare

    return Ratings(
        values, fitted={"home_edge": float(effects[0])} if home_edge else {}, covariance=covariance
    )

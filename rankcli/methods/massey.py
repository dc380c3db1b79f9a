"""Massey, "Statistical Models Applied to the Rating of Sports Teams" (1997): least squares on margins."""

from __future__ import annotations

from rankcli.lazy import Floats, np
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Ratings
from rankcli.numerics.newton import GapModel
from rankcli.settings.options import HOME_EDGE

# With fewer spare games than this, the residuals say too little about the noise for a normal interval.
_FEWEST_SPARE_GAMES = 20


def _scale(credits: Credits, **options: object) -> tuple[float, float]:
    return 0.0, 0.4 * float(np.sqrt(np.mean((credits.home_credit - credits.away_credit) ** 2))) or 1.0


@method(
    summary="Least squares on the margins.",
    use_when="You want ratings in points, whose difference is a point spread.",
    options=[HOME_EDGE],
    signed=True,
    prior_scale=_scale,
    forecast_defaults={"home_edge": True},
)
def massey(credits: Credits, *, home_edge: bool) -> Ratings:
    margin, weight, prior = credits.home_credit - credits.away_credit, credits.weight, credits.prior
    model = GapModel(
        credits.graph,
        lambda gaps, games: (weight[games] * (gaps - margin[games]), weight[games]),
        covariates=credits.hosted[:, None] * 1.0 if home_edge else None,
        ridge=prior.weight if prior else 0.0,
        anchor=prior.on_scale(*_scale(credits)) if prior else 0.0,
    )
    values, effects = model.solve_quadratic()
    # A prior can compare groups that never meet; the games alone cannot.
    values = values - values.mean() if prior else credits.graph.centred(values)

    def covariance() -> Floats | None:
        spare = weight.sum() - (credits.size - credits.graph.groups.max() - 1) - len(effects)
        if spare < _FEWEST_SPARE_GAMES or (inverse := model.covariance(values, effects)) is None:
            return None
        misses = margin - values[credits.home] + values[credits.away] - effects.sum() * credits.hosted
        return inverse * (weight @ misses**2) / spare

    return Ratings(
        values, fitted={"home_edge": float(effects[0])} if home_edge else {}, covariance=covariance
    )

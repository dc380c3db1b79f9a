"""A calibrated forecast of games that have not been played."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from rankcli.forecast.forecaster import Forecaster, forecast_columns
from rankcli.forecast.races import sharpness
from rankcli.lazy import Floats, Ints, np
from rankcli.model.games import Games
from rankcli.model.ratings import Matchups
from rankcli.rating.rater import Fit, Rater
from rankcli.rating.standing import describe
from rankcli.read.audit import findings
from rankcli.text import count, listing

_ENOUGH_TO_CALIBRATE = 30


@dataclass(frozen=True, eq=False)
class Forecast:
    """`numbers` gives each of the file's teams its number in `fit`, or -1. `sharpness` is for races."""

    columns: dict[str, Floats]
    fit: Fit
    numbers: Ints
    notes: list[str]
    about: dict[str, Any]
    sharpness: float = 1.0


def forecast(games: Games, rater: Rater, coming: Games | Matchups, uncalibrated: bool) -> Forecast:
    """With a row for every two sides of the `coming` contests."""
    forecaster, link, used, sharp = Forecaster(rater, games), None, 0, 1.0
    if isinstance(coming, Matchups):
        matchups = replace(
            coming, terms=[each.for_forecast(rater.games, coming.entries) for each in rater.terms]
        )
    else:
        matchups = forecaster.matchups(coming.duels(), coming=True)
    if not uncalibrated:
        link, view, seen = forecaster.calibrate()
        used = len(np.unique(seen.rows)) if games.racing and seen.rows is not None else len(seen)
        sharp = sharpness(link.chances(view.features), seen) if games.racing and used else 1.0
    fit = forecaster.latest()
    notes, about = [*rater.games.notes, *findings.warnings(games), *fit.ratings.notes], describe(rater, fit)
    if link:
        about["fitted"] |= {
            "link_slopes": link.slopes.tolist(),
            "draw_width": link.draw_width,
            "calibration_games": used,
            **({"sharpness": sharp} if games.racing else {}),
        }
        if used < _ENOUGH_TO_CALIBRATE:
            notes.append(
                f"Too few games to calibrate on ({used}), so these probabilities lean on cautious defaults."
            )
    numbers = forecaster.numbers(fit)
    teams = np.unique(matchups.entries.team)
    if newcomers := [games.teams[team] for team in teams[numbers[teams] < 0]]:
        notes.append(
            f"A newcomer's rating was used for {count(len(newcomers), 'team')} with no recent games: "
            f"{listing(newcomers)}."
        )
    home, away = (
        np.append(fit.credits.graph.groups, -1)[numbers[side]] for side in (matchups.home, matchups.away)
    )
    if not fit.credits.prior and ((home != away) & (np.minimum(home, away) >= 0)).any():
        notes += findings.describe_groups(fit.credits.graph, fit.credits.teams)[1]
    return Forecast(forecast_columns(forecaster.view(fit, matchups), link), fit, numbers, notes, about, sharp)

"""A calibrated forecast of games that have not been played."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rankcli.forecast.forecaster import Forecaster, View, forecast_columns
from rankcli.forecast.link import Link
from rankcli.forecast.opening import opening_view
from rankcli.forecast.races import sharpness
from rankcli.lazy import Floats, Ints, np
from rankcli.model.games import Games
from rankcli.model.ratings import Matchups
from rankcli.rating.rater import Fit, Rater, make_rater
from rankcli.rating.setup import Setup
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
    matchups: Matchups
    view: View
    sharpness: float = 1.0


@dataclass(frozen=True, eq=False)
class _Calibration:
    link: Link | None
    sharpness: float
    fitted: dict[str, Any]
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Predictor:
    """A method that is ready to forecast. It is calibrated and fitted once, when it is first asked."""

    games: Games
    setup: Setup
    uncalibrated: bool = False

    @cached_property
    def rater(self) -> Rater:
        return make_rater(self.setup, self.games, forecasting=not self.uncalibrated)

    def forecast(self, coming: Games | Matchups) -> Forecast:
        """With a row for every two sides of the `coming` contests."""
        rater = self.rater
        if not len(rater.games):
            return _opening(rater, coming)
        forecaster = self._forecaster
        if isinstance(coming, Matchups):
            terms = [each.for_forecast(rater.games, coming.entries) for each in rater.terms]
            matchups = forecaster.with_outsiders(replace(coming, terms=terms))
        else:
            matchups = forecaster.matchups(coming.duels(), coming=True)
        calibration, fit = self._calibration, self._fit
        numbers, view, about = forecaster.numbers(fit), forecaster.view(fit, matchups), describe(rater, fit)
        about["fitted"] |= calibration.fitted
        notes = [*rater.games.notes, *findings.warnings(self.games), *fit.ratings.notes, *calibration.notes]
        notes += _doubts(rater, fit, numbers, matchups)
        columns = forecast_columns(view, calibration.link)
        return Forecast(columns, fit, numbers, notes, about, matchups, view, calibration.sharpness)

    @cached_property
    def _forecaster(self) -> Forecaster:
        return Forecaster(self.rater, self.games)

    @cached_property
    def _fit(self) -> Fit:
        return self._forecaster.latest()

    @cached_property
    def _calibration(self) -> _Calibration:
        if self.uncalibrated:
            return _Calibration(None, 1.0, {}, [])
        (link, view, seen), racing = self._forecaster.calibrate(), self.games.racing
        used = len(np.unique(seen.rows)) if racing and seen.rows is not None else len(seen)
        sharp = sharpness(link.chances(view.features), seen) if racing and used else 1.0
        fitted = {
            "link_slopes": link.slopes.tolist(),
            "draw_width": link.draw_width,
            "calibration_games": used,
            **({"sharpness": sharp} if racing else {}),
        }
        note = f"Too few games to calibrate on ({used}), so these probabilities lean on cautious defaults."
        return _Calibration(link, sharp, fitted, [note] * (used < _ENOUGH_TO_CALIBRATE))


def _doubts(rater: Rater, fit: Fit, numbers: Ints, matchups: Matchups) -> list[str]:
    """Notes on sides that the fit does not know, or cannot compare."""
    names, notes = rater.games.teams, []
    teams = np.unique(matchups.entries.team)
    # An outsider is expected to be new, and has a level.
    unknown = (numbers < 0) & ~(
        rater.outsiders.flags[-1] if rater.outsiders else np.zeros(len(numbers), bool)
    )
    if newcomers := [names[team] for team in teams[unknown[teams]]]:
        notes.append(
            f"A newcomer's rating was used for {count(len(newcomers), 'team')} with no recent games: "
            f"{listing(newcomers)}."
        )
    home, away = (
        np.append(fit.credits.graph.groups, -1)[numbers[side]] for side in (matchups.home, matchups.away)
    )
    if not fit.credits.prior and ((home != away) & (np.minimum(home, away) >= 0)).any():
        notes += findings.describe_groups(fit.credits.graph, fit.credits.teams)[1]
    return notes


def _opening(rater: Rater, coming: Games | Matchups) -> Forecast:
    """Before any game is played."""
    if isinstance(coming, Games):
        duels = coming.duels()
        coming = Matchups(duels.home, duels.away, duels.hosted, duels.time, duels.lineups)
    fit, view, link = opening_view(rater, coming)
    note = "No game has been played, so these forecasts rest on --prior and on cautious defaults."
    if rater.credits.prior and rater.credits.prior.draw_rate is None:
        note += " Draws are taken to be rare; a ranking saved as JSON says how common they are."
    return Forecast(
        forecast_columns(view, link),
        fit,
        fit.teams,
        [*rater.games.notes, note],
        describe(rater, fit),
        coming,
        view,
    )

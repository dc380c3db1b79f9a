"""Forecasts for games that have not been played."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rankcli.analysis import findings
from rankcli.analysis.choose import find_team
from rankcli.analysis.forecaster import Forecaster, forecast_columns
from rankcli.analysis.ranking import describe
from rankcli.analysis.rater import Fit, Rater
from rankcli.analysis.records import summary
from rankcli.errors import DataError
from rankcli.lazy import Floats, Ints, np
from rankcli.model import Games, Matchups
from rankcli.report import Report, plain
from rankcli.settings import Settings
from rankcli.text import count, listing, quoted

_ENOUGH_TO_CALIBRATE = 30


@dataclass(frozen=True, eq=False)
class Forecast:
    """`numbers` gives each of the file's teams its number in `fit`, or -1."""

    columns: dict[str, Floats]
    fit: Fit
    numbers: Ints
    notes: list[str]
    about: dict[str, Any]


def forecast(games: Games, rater: Rater, matchups: Games | Matchups, uncalibrated: bool) -> Forecast:
    forecaster = Forecaster(rater, games)
    fit = forecaster.fit()
    notes = [*rater.games.notes, *findings.warnings(games), *fit.ratings.notes]
    link, about = None, describe(rater, fit)
    if not uncalibrated:
        link, used = forecaster.calibrate(fit)
        about["fitted"] |= {
            "link_slopes": link.slopes.tolist(),
            "draw_width": link.draw_width,
            "calibration_games": used,
        }
        if used < _ENOUGH_TO_CALIBRATE:
            notes.append(
                f"Too few games to calibrate on ({used}), so these probabilities lean on cautious defaults."
            )
    numbers = forecaster.numbers(fit)
    teams = np.unique(np.concatenate([matchups.home, matchups.away]))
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
    return Forecast(forecast_columns(forecaster.view(fit, matchups), link), fit, numbers, notes, about)


def predict(games: Games, rater: Rater, settings: Settings) -> Report:
    matchups: Games | Matchups
    if settings["game"]:
        matchups = _asked(games, settings)
        dates: list[str | None] = [None] * len(matchups.home)
    else:
        matchups = fixtures = games.take(~games.played)
        if not len(fixtures):
            raise DataError(
                f"{games.source.name} has no fixtures to forecast. Add rows with blank scores, name a game "
                "with --game HOME AWAY, or hold some back with --until or --until-week."
            )
        dates = fixtures.dates()
    made = forecast(games, rater, matchups, settings.get("uncalibrated", False))
    return Report(
        "forecast",
        f"{rater.method.name} forecast on {rater.credits.stat}",
        forecast_table(games, matchups, dates, made.columns),
        "from " + summary(rater.games),
        _venue_remarks(games, matchups) + _unit_remarks(rater.credits.stat, made.columns),
        made.notes,
        made.about,
    )


def forecast_table(
    games: Games, matchups: Games | Matchups, dates: list[str | None], columns: dict[str, Floats]
) -> dict[str, list[Any]]:
    scored = not np.isnan(columns["home_score"]).all()
    return {
        "date": dates,
        "home": [games.teams[team] for team in matchups.home.tolist()],
        "away": [games.teams[team] for team in matchups.away.tolist()],
        **{name: plain(values) for name, values in columns.items() if scored or not name.endswith("_score")},
    }


def _asked(games: Games, settings: Settings) -> Matchups:
    home, away = np.array([[find_team(games, name) for name in pair] for pair in settings["game"]]).T
    if (home == away).any():
        raise DataError(
            f"{quoted(games.teams[home[home == away][0]])} cannot play itself. Give --game two teams."
        )
    return Matchups(home, away, np.full(len(home), games.venues_known and not settings["neutral"]))


def _venue_remarks(games: Games, matchups: Games | Matchups) -> list[str]:
    if not games.venues_known:
        return ["The file does not say who was at home, so there is no home edge."]
    neutral = int((~matchups.hosted).sum())
    return [f"On neutral ground, with no home edge: {count(neutral, 'game')}."] * bool(neutral)


def _unit_remarks(stat: str, columns: dict[str, Floats]) -> list[str]:
    if stat == "points" or np.isnan(columns["home_score"]).all():
        return []
    return [f"The score is in {stat}, and any margin is in points."]

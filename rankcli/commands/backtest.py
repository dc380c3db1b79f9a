"""Forecasts / backtest: Score methods on games that they had not seen."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from rankcli.choose.games import on_or_after
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.forecast import table
from rankcli.forecast.forecaster import CALIBRATION_GAMES, Forecaster, forecast_columns
from rankcli.forecast.market import Market
from rankcli.forecast.scoring import base_rates, calibration, margin_error, score
from rankcli.lazy import Floats, np
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.drawings import Calibration, Curve
from rankcli.model.games import Games
from rankcli.model.records import games_used, summary
from rankcli.model.report import Report
from rankcli.numerics.keys import run_starts
from rankcli.rating.rater import Rater
from rankcli.read.audit import findings
from rankcli.settings.options import Option
from rankcli.settings.shared import FOR_EVERY_SPEC, PLOT, SINCE, SPECS, UNCALIBRATED

COLUMNS = declare(
    Column("method", Kind.NAME),
    Column("games", Kind.COUNT),
    Column("accuracy", Kind.CHANCE),
    Column("brier", decimals=4),
    Column("log_loss", decimals=4),
    Column("rps", decimals=4),
    Column("margin_error", decimals=2),
)
BASE_RATE, MARKET = "base-rate", "market"
_CHANCES = ("p_home", "p_draw", "p_away")
# Without --since, scoring starts once the teams seen so far average this many games.
_WARM_UP_GAMES = 4
# The link is fitted again once the new games are this share of those that it was fitted to.
_RECALIBRATE_SHARE = 0.02


@command(
    "rank backtest games.csv",
    "rank backtest games.csv -m kalman -m massey:yards -m elo:k=40",
    options={
        "Methods": (SPECS, *FOR_EVERY_SPEC, UNCALIBRATED),
        "Choosing games": [
            replace(SINCE, help="Score from this date (YYYY-MM-DD) or year on; earlier games still train.")
        ],
        "Writing": (PLOT, Option("predictions", Path, "Also write every forecast to this file.")),
    },
    forecasts=True,
)
def backtest(games: Games, raters: Mapping[str, Rater], *, since: str | None, uncalibrated: bool) -> Report:
    """Every game is forecast from earlier days alone, and then scored. `predictions` has the forecasts."""
    games.clock("A backtest")
    forecasters = {label: Forecaster(rater, games) for label, rater in raters.items()}
    first = next(iter(forecasters.values()))
    history = first.history
    if any(len(each.history) != len(history) for each in forecasters.values()):
        raise DataError(
            "The methods would be scored on different games. Give --forfeits once, for all of them."
        )
    earliest = max(each.first_forecastable() for each in forecasters.values())
    start, contests = _first_scored(first.contests, since, history, earliest)
    forecasts = {label: _walk(each, start, uncalibrated) for label, each in forecasters.items()}
    scored = history.take(np.arange(start, len(history)))
    chances = {
        label: np.column_stack([columns[name] for name in _CHANCES]) for label, columns in forecasts.items()
    }
    chances[BASE_RATE] = base_rates(history)[start:]
    notes = [note for rater in raters.values() for note in rater.games.notes] + findings.warnings(games)
    market = Market.of(scored, history)
    rows = np.ones(len(scored), bool) if market.priced is None else market.priced
    margins = {label: columns["margin"] for label, columns in forecasts.items()} | {MARKET: market.margin}
    if market.priced is not None:
        chances[MARKET] = market.chances
    lined = rows if market.lined is None else rows & market.lined
    errors = {label: margin_error(each[lined], scored.take(lined)) for label, each in margins.items()}
    errors[MARKET] = None if market.lined is None else errors[MARKET]
    scored = scored.take(rows)
    if games.racing:
        scored = replace(scored, weight=_pair_weights(contests)[rows])
    else:
        contests = scored
    chances = {label: values[rows] for label, values in chances.items()}
    scores = {label: score(values, scored.result, scored.weight) for label, values in chances.items()}
    labels = list(dict.fromkeys([*chances, *[MARKET] * (errors[MARKET] is not None)]))
    values: dict[str, Any] = {
        "method": labels,
        "games": [games_used(contests)] * len(labels),
        **{name: [scores.get(label, {}).get(name) for label in labels] for name in scores[BASE_RATE]},
        "margin_error": list(map(errors.get, labels)),
    }
    curves = [
        Curve(label, *calibration(each, scored), label == MARKET)
        for label, each in chances.items()
        if label != BASE_RATE
    ]
    forecasts = {
        label: {name: each[rows] for name, each in made.items()} for label, made in forecasts.items()
    }
    return Report(
        "Accuracy of past forecasts",
        fill(COLUMNS, values),
        summary(contests),
        ["Higher accuracy is better; for the others, lower is."]
        + [f"Scored over the {len(scored):,} pairs of entrants that met."] * games.racing,
        list(dict.fromkeys([*notes, *market.notes])),
        drawing=Calibration(curves),
        attachments={
            "predictions": _predictions(scored, forecasts, market.chances[rows], market.margin[rows])
        },
    )


def _pair_weights(contests: Games) -> Floats:
    """Every pair counts alike in the score, however large its race."""
    sizes = contests.entries.sizes
    return np.repeat(contests.weight, sizes * (sizes - 1) // 2)


def _first_scored(history: Games, since: str | None, duels: Games, earliest: int) -> tuple[int, Games]:
    """The first of the `duels` to score, which is not before the `earliest`; and the contests from there."""
    time, duel_time = history.clock("A backtest"), duels.clock("A backtest")
    days = run_starts(time)
    if since is not None:
        ready = on_or_after(history, since)[days]
    else:
        team, game = history.appearances()
        debuts = np.sort(game[np.unique(team, return_index=True)[1]])
        ready = np.searchsorted(game, days) >= _WARM_UP_GAMES * np.searchsorted(debuts, days)
    starts = np.searchsorted(duel_time, time[days])
    if not (ready := ready & (starts >= earliest)).any():
        name = history.source.name
        if since:
            raise DataError(f"{name} has no games from {since} on that follow others. Try another --since.")
        raise DataError(
            f"{name} has too few games to train and calibrate on: scoring starts once teams average "
            f"{_WARM_UP_GAMES} games. Add earlier games, or start sooner with --since."
        )
    return int(starts[np.argmax(ready)]), history.take(np.arange(days[np.argmax(ready)], len(history)))


def _walk(forecaster: Forecaster, start: int, uncalibrated: bool) -> dict[str, Floats]:
    if uncalibrated:
        forecaster.require_textbook_chances()
        return forecast_columns(forecaster.walk(start), None)
    history, origin = forecaster.history, forecaster.window_start(start)
    time = history.clock("A backtest")
    view = forecaster.walk(origin)
    cuts, worth = [start], forecaster.worth
    for day in run_starts(time).tolist():
        fitted_to = min(worth[cuts[-1]] - worth[origin], CALIBRATION_GAMES)
        if worth[day] - worth[cuts[-1]] > _RECALIBRATE_SHARE * fitted_to:
            cuts.append(day)
    pieces = []
    for first, end in pairwise([*cuts, len(time)]):
        window = np.arange(forecaster.window_start(first), first)
        link = forecaster.link(view.take(window - origin), history.take(window), known=first)
        pieces.append(forecast_columns(view.take(slice(first - origin, end - origin)), link))
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


def _predictions(
    games: Games, forecasts: Mapping[str, dict[str, Floats]], odds: Floats, spreads: Floats
) -> Report:
    """Every forecast behind the scores, method by method, with what happened and what the market said."""
    method, game = np.divmod(np.arange(len(forecasts) * len(games)), len(games))
    figures = {
        name: np.concatenate([each[name] for each in forecasts.values()])
        for name in next(iter(forecasts.values()))
    }
    known = {"result": games.result}
    if "points" in games.source.stats:
        known |= zip(("actual_home_score", "actual_away_score"), games.stat("points"), strict=True)
    known |= zip(
        ("market_p_home", "market_p_draw", "market_p_away", "market_margin"), [*odds.T, spreads], strict=True
    )
    figures |= {name: values[game] for name, values in known.items() if not np.isnan(values).all()}
    fields = {"method": table.COLUMNS["method"].of(list(forecasts), method)}
    fields |= table.forecast_fields(
        games.teams, games.take(game).entries, games.dates() * len(forecasts), figures
    )
    if games.source.title:
        fields = {
            "method": fields["method"],
            "contest": Column("contest", Kind.TEXT).of(games.titles(), game),
        } | fields
    return Report("Past forecasts", fields, tables=[table.forecast_table(fields)])

"""Ratings and ranks after each week."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from rankcli.lazy import np
from rankcli.model.games import Games
from rankcli.model.periods import Periods, weekly_periods
from rankcli.model.records import summary
from rankcli.model.report import Report, plain
from rankcli.progress import track
from rankcli.rating.places import arrange
from rankcli.rating.rater import Rater, by_first_appearance
from rankcli.rating.standing import Standing, describe, stand, standing_of, title
from rankcli.rating.trajectory import trajectory
from rankcli.rating.values import Settings
from rankcli.read.audit import findings


def history(games: Games, rater: Rater, settings: Settings) -> Report:
    periods = weekly_periods(rater.games, "A history")
    final = standing_of(rater, settings)
    shown = np.zeros(len(games.teams), bool)
    shown[arrange(final.order(games.teams), final.rank, {}, settings, ())] = True
    columns: dict[str, list[Any]] = {"period": [], "team": [], "rank": [], "rating": []}
    rescued = 0
    weeks = chain(_earlier_weeks(rater, periods, final, settings["min_games"]), [final])
    for name, standing in zip(track(periods.names, "Rating each week"), weeks, strict=True):
        rescued += bool(set(standing.fit.ratings.notes) - set(final.fit.ratings.notes))
        rows = standing.order(games.teams, shown)
        columns["period"] += [name] * len(rows)
        columns["team"] += [games.teams[row] for row in rows.tolist()]
        columns["rank"] += plain(standing.rank[rows], whole=True)
        columns["rating"] += plain(standing.rating[rows])
    return Report(
        "history",
        f"{title(rater)}, week by week",
        columns,
        summary(rater.games, len(final.fit.teams)),
        [
            f"{rescued:,} of the earlier weeks had too few games for the plain method; rank one with "
            "--until-week to see its note."
        ]
        * bool(rescued),
        [*rater.games.notes, *findings.warnings(games), *final.fit.ratings.notes],
        describe(rater, final.fit),
    )


def _earlier_weeks(
    rater: Rater, periods: Periods, final: Standing, min_games: int | None
) -> Iterator[Standing]:
    contests, teams = by_first_appearance(rater)
    ends = np.cumsum(np.bincount(periods.index))[:-1]
    # A game that was put off leaves a hole in the order, which a running state cannot have.
    whole = np.maximum.accumulate(periods.index)[ends - 1] == np.arange(len(ends))
    fits, counts = trajectory(rater, contests, ends[whole]), rater.credits.prefixes(ends[whole])
    for period in range(len(ends)):
        if whole[period]:
            fit, so_far = next(fits), next(counts)
        else:
            fit = rater.fit(contests.take(periods.index <= period), final.fit.ratings.settled)
            so_far = rater.credits.take(periods.index <= period)
        yield stand(replace(fit, teams=teams[fit.teams]), so_far.games, final.listed, min_games)

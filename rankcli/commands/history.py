"""history METHOD: Show ratings and ranks after each week."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from rankcli.commands import command
from rankcli.lazy import np
from rankcli.model.columns import RANK, TEAM, Column, Kind, declare, fill
from rankcli.model.drawings import Bumps
from rankcli.model.games import Games
from rankcli.model.periods import Periods, weekly_periods
from rankcli.model.records import summary
from rankcli.model.report import Report, Table
from rankcli.progress import track
from rankcli.rating.places import arrange
from rankcli.rating.rater import Rater, by_first_appearance
from rankcli.rating.standing import Standing, basis, describe, stand, standing_of
from rankcli.rating.trajectory import trajectory
from rankcli.read.audit import findings
from rankcli.settings.shared import MIN_GAMES, ONLY, PLOT, TOP

COLUMNS = declare(Column("period", Kind.TEXT), TEAM, RANK, Column("rating"))
_MOST_WEEKS_SHOWN = 60


@command(
    "rank history {method} games.csv --top 5",
    options={
        "Listing": (replace(TOP, help="List only the teams that finish in the first N."), MIN_GAMES, ONLY),
        "Writing": [PLOT],
    },
)
def history(
    games: Games, rater: Rater, *, top: int | None, min_games: int | None, only: Sequence[str]
) -> Report:
    periods = weekly_periods(rater.games, "A history")
    final = standing_of(rater, only, min_games)
    listed = arrange(final.order(games.teams), final.rank, {}, COLUMNS, None, top)
    shown = np.isin(np.arange(len(games.teams)), listed)
    weeks = chain(_earlier_weeks(rater, periods, final, min_games), [final])
    orders, ranks, ratings, rescued = [], [], [], 0
    for _, standing in zip(track(periods.names, "Rating each week"), weeks, strict=True):
        rescued += bool(set(standing.fit.ratings.notes) - set(final.fit.ratings.notes))
        orders.append(order := standing.order(games.teams, shown))
        ranks.append(standing.rank[order])
        ratings.append(standing.rating[order])
    period, team = np.repeat(np.arange(len(orders)), list(map(len, orders))), np.concatenate(orders)
    fields = {"period": COLUMNS["period"].of(periods.names, period), "team": TEAM.of(games.teams, team)}
    fields |= fill(COLUMNS, {"rank": np.concatenate(ranks), "rating": np.concatenate(ratings)})
    by_week = np.full((len(games.teams), len(orders)), np.nan)
    by_week[team, period] = np.concatenate(ranks)

    names, omitted = TEAM.of(games.teams, listed), max(0, len(orders) - _MOST_WEEKS_SHOWN)
    weekly = [
        replace(RANK, name=_short(periods.names[at])).of(by_week[listed, at])
        for at in range(omitted, len(orders))
    ]
    columns = [names, *weekly, COLUMNS["rating"].of(final.rating, listed)]
    table = Table(columns, series=len(weekly), omitted=omitted, caption="Ranks after each week.")
    ranked = int((~np.isnan(final.rank[listed])).sum())
    remark = (
        f"{rescued:,} of the earlier weeks had too few games for the plain method; rank one with "
        "--until-week to see its note."
    )
    return Report(
        "Ranks week by week",
        fields,
        summary(rater.games, len(final.fit.teams)),
        [remark] * bool(rescued),
        [*rater.games.notes, *findings.warnings(games), *final.fit.ratings.notes],
        describe(rater, final.fit),
        [table],
        drawing=Bumps(names.values[:ranked], periods.names, by_week[listed[:ranked]]),
        basis=basis(rater),
    )


def _short(period: int | str) -> str:
    """A date without its year, or a week without its season."""
    text = str(period)
    return text[5:] if text[4:5] == "-" and " " not in text else text.rpartition(" ")[2]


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
        yield stand(rater, replace(fit, teams=teams[fit.teams]), so_far, final.listed, min_games)

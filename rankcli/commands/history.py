"""Looking closer / history METHOD: Show ratings and ranks after each week."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rankcli.commands import command
from rankcli.lazy import np
from rankcli.model.columns import RANK, TEAM, Column, Kind, declare, fill
from rankcli.model.drawings import Bumps
from rankcli.model.games import Games
from rankcli.model.periods import weekly_periods
from rankcli.model.records import summary
from rankcli.model.report import Report, Table
from rankcli.rating.places import arrange
from rankcli.rating.rater import Rater
from rankcli.rating.standing import basis, describe, notes_on, standing_of
from rankcli.rating.weeks import weekly_standings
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
    orders, ranks, ratings, rescued = [], [], [], 0
    for standing in weekly_standings(rater, periods, final, min_games):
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
        notes_on(rater, games, final),
        describe(rater, final.fit),
        [table],
        drawing=Bumps(names.values[:ranked], periods.names, by_week[listed[:ranked]]),
        basis=basis(rater),
    )


def _short(period: int | str) -> str:
    """A date without its year, or a week without its season."""
    text = str(period)
    return text[5:] if text[4:5] == "-" and " " not in text else text.rpartition(" ")[2]

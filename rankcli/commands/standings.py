"""standings: Show the official table, with tiebreakers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rankcli.choose.teams import listed_teams, require_some
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.lazy import np
from rankcli.league.rules import (
    TABLE_RULES,
    contenders,
    current_season,
    playoff_notes,
    read_rules,
    require_teams,
    table_scores,
)
from rankcli.league.tiebreak import table_places
from rankcli.model.columns import RANK, RECORD, TEAM, Column, Kind, declare, fill
from rankcli.model.games import Games
from rankcli.model.records import games_used, records, summary
from rankcli.model.report import Report
from rankcli.rating.places import arrange, listing_order, provisional_remark
from rankcli.read.audit import findings
from rankcli.settings.shared import LISTING
from rankcli.text import count, listing

COLUMNS = declare(
    RANK,
    TEAM,
    *RECORD,
    Column("points", Kind.COUNT),
    Column("scored", Kind.COUNT, "for"),
    Column("allowed", Kind.COUNT, "against", lower_is_better=True),
    Column("difference", Kind.COUNT, "diff", signed=True),
    Column("pct", decimals=3),
)


@command(
    "rank standings games.csv",
    "rank standings games.csv --points 2,1,0 --tiebreak head-to-head,difference",
    options={"Table": TABLE_RULES, "Listing": LISTING},
)
def standings(
    games: Games,
    *,
    season: str | None,
    since: str | None,
    points: str | None,
    tiebreak: str | None,
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
) -> Report:
    require_teams(games, "A league table")
    # A table is of one season, unless the user has chosen the games.
    games = current_season(games) if season is None and since is None else games
    played = games.take(games.played)
    if not len(played):
        raise DataError(
            f"{games.source.name} has no played games in this season. Choose another with --season."
        )
    rules, scores = read_rules(games, points, tiebreak), table_scores(played)
    listed = listed_teams(games, only) & games.taking_part()
    require_some(listed)
    table = rules.season(played, played.result[None], [side[None] for side in scores])
    ranked = listed & contenders(games, min_games)
    places = table_places(table, rules.tiebreaks, 1 * ~ranked)[0]
    rank = np.where(ranked, 1.0 + places, np.nan)
    nothing = np.full(len(games.teams), np.nan)
    columns: dict[str, Any] = {
        "rank": rank,
        "team": games.teams,
        **records(played),
        "points": table.points[0],
        "scored": nothing if table.scored is None else table.total(table.scored)[0],
        "allowed": nothing if table.allowed is None else table.total(table.allowed)[0],
    }
    columns["difference"] = columns["scored"] - columns["allowed"]
    if games.low_wins:
        columns["scored"], columns["allowed"] = columns["allowed"], columns["scored"]
    if rules.by_percentage:
        columns["pct"] = table.record[0]
    rows = arrange(listing_order(games.teams, listed, places), rank, columns, COLUMNS, sort, top)
    docked = [
        f"{games.teams[team]} {count(rules.deductions[team], 'point')}"
        for team in rows
        if rules.deductions[team]
    ]
    return Report(
        "Standings",
        fill(COLUMNS, columns, rows),
        summary(played, int(games.taking_part().sum())),
        [
            f"Ordered by {rules}.",
            *[f"Deducted: {listing(docked, most=12)}."] * bool(docked),
            *provisional_remark(int((~ranked[rows]).sum())),
        ],
        [*games.notes, *playoff_notes(games), *findings.warnings(games)],
        {"options": rules.describe(), "games": games_used(played)},
    )

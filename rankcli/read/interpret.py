"""From a sheet to a table: by `--column` and known headers, or else by its shape and its values."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from rankcli.errors import DataError
from rankcli.lazy import Ints, regex
from rankcli.read import vocabulary
from rankcli.read.columns.measures import entrant_columns
from rankcli.read.columns.member_headers import MARKS
from rankcli.read.columns.merged_headers import spanned_sides
from rankcli.read.columns.named_sides import sides_named_by_winners
from rankcli.read.columns.pool import find_pool
from rankcli.read.columns.pool_sides import two_sides
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import has_given_teams
from rankcli.read.hints import Hints
from rankcli.read.mends import mended
from rankcli.read.players import with_players
from rankcli.read.shapes.dittos import with_dittos_filled
from rankcli.read.shapes.opposed_rows import opposed_rows
from rankcli.read.shapes.unsplit_rows import with_rows_split
from rankcli.read.table import Table, by_headers_or_grid
from rankcli.read.tables.sheet import Sheet
from rankcli.text import squash

if TYPE_CHECKING:
    from rankcli.read.shapes.race_table import RaceTable

_FIGURE = regex(r"\d+([:.,]\d+)+")


def interpret(sheet: Sheet, hints: Hints) -> Table | RaceTable:
    if sheet.headers and sheet.headers[0].startswith("<?xml"):
        raise DataError(f"{sheet.name} is XML, which rank does not read. Export the results as CSV or JSON.")
    if sheet.headers and re.match(r"<(!doctype|html)", sheet.headers[0], re.IGNORECASE):
        raise DataError(f"{sheet.name} is a web page, not a table of games. Check the download.")
    if not sheet.length:
        raise DataError(f"{sheet.name} has a header but no games.")
    sheet = with_rows_split(sheet)
    try:
        table = _interpret(with_dittos_filled(sheet), hints)
    except DataError:
        if other := _unpacked(sheet, hints) or _sideways(sheet, hints):
            return other
        raise
    return table if isinstance(table, Table) or table.results else _unpacked(sheet, hints) or table


def _unpacked(sheet: Sheet, hints: Hints) -> Table | RaceTable | None:
    from rankcli.read.tables.nested_cells import with_a_row_per_entrant

    unpacked = with_a_row_per_entrant(sheet)
    return _interpret(unpacked, hints) if unpacked else None


def _sideways(sheet: Sheet, hints: Hints) -> Table | RaceTable | None:
    from rankcli.read.shapes.sideways import turned

    with suppress(DataError):  # the refusal of the sheet as it stands says more
        table = _interpret(other, hints) if (other := turned(sheet)) else None
        if table and (isinstance(table, Table) or table.results):
            claim = "each column is a contest, with the headers down the first"
            table.guesses.record(claim, "the rows cannot be read as contests", "a row for each contest")
            return table
    return None


def _interpret(sheet: Sheet, hints: Hints) -> Table | RaceTable:
    probe = mended(sheet, hints)
    table = _table(probe, hints)
    if not isinstance(table, Table):
        return table
    table = with_players(table, probe)
    if not table.sheet.members:
        return table
    from rankcli.read.columns.leaders import sides_with_leaders
    from rankcli.read.shapes.lone_winners import from_lone_winners

    table = _by_spans(probe, hints, sides_with_leaders(probe, table.sheet, table.layout)) or table
    return from_lone_winners(table, probe) or table


def _by_spans(
    probe: Probe, hints: Hints, spans: Mapping[str, tuple[int, ...]], sure: bool = False
) -> Table | None:
    if not spans:
        return None
    from rankcli.read.by_shape import by_spanned_sides

    return by_spanned_sides(probe.sheet, hints, spans, sure)


def _table(probe: Probe, hints: Hints) -> Table | RaceTable:
    named = any(role.lower() in ("entrant", "place", "side") and header for role, header in hints.choices)
    if table := _by_spans(probe, hints, spanned_sides(probe)):
        return table
    if table := _by_spans(probe, hints, sides_named_by_winners(probe), sure=True):
        return table
    games: Table | DataError | None
    try:
        games = None if named else by_headers_or_grid(probe.sheet, hints)
    except DataError as refusal:
        games = refusal
    if isinstance(games, Table) and (_are_splits(probe, games) or _are_scores(probe, games)):
        games = None
    if not (named or has_given_teams(probe)) and (sides := _two_rows_to_a_game(probe, games)):
        from rankcli.read.by_shape import by_opposed_rows

        return by_opposed_rows(probe.sheet, hints, *sides)
    if isinstance(games, Table) and not (games.sheet.pairing or probe.columns.named("game")):
        return games
    # Most files never need the other shapes, which take a while to import.
    from rankcli.read.by_shape import by_named_entrants, by_shape

    return by_named_entrants(probe, hints) if named else by_shape(probe, hints, games)


def _two_rows_to_a_game(probe: Probe, games: Table | DataError | None) -> tuple[list[int], Ints] | None:
    """Player 1 and Player 2 may be partners. Home and away, or the winner and the loser, may not."""
    if not isinstance(games, Table):
        return opposed_rows(probe, None)
    if games.sheet.pairing:
        # Labels such as A and B, or Red and Blue, are no teams where the rows name their players.
        first = games.layout.teams[0]
        return opposed_rows(probe, None) if _is_a_sides_label(probe, first) else None
    if games.sheet.members or games.layout.family not in ("numbered", "lettered"):
        return None
    return opposed_rows(probe, games.layout.teams)


def _is_a_sides_label(probe: Probe, column: int) -> bool:
    return column < len(probe.columns.keys) and probe.mostly(column, lambda cell: squash(cell) in MARKS)


def _are_scores(probe: Probe, games: Table) -> bool:
    """Beside a column for each of their players, the figures under Red and Blue are no teams."""
    if not all(at < len(probe.columns.keys) and not probe.forced(at) for at in games.layout.teams):
        return False
    if any("id" in probe.columns.keys[at] or not probe.numeric(at) for at in games.layout.teams):
        return False
    return len(pool := find_pool(probe)) > 3 and (sides := two_sides(probe, pool)) is not None and sides.sure


def _are_splits(probe: Probe, games: Table) -> bool:
    """Beside a name and a place, figures under T1 and T2 are a race's transitions, and no teams."""
    keys, teams = probe.columns.keys, games.layout.teams
    if vocabulary.PLACES.isdisjoint(keys) or not entrant_columns(keys):
        return False
    return all(
        at < len(keys) and not probe.forced(at) and probe.mostly(at, _FIGURE.fullmatch) for at in teams
    )

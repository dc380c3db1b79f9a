"""A row for each team, paired by a game id."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from rankcli.lazy import np
from rankcli.model import Labels
from rankcli.numerics.keys import identify
from rankcli.read.columns.headers import SINGLES
from rankcli.read.columns.probe import Columns
from rankcli.read.tables.sheet import Sheet
from rankcli.text import fold


def with_opponents(sheet: Sheet, columns: Columns, game: int) -> tuple[Sheet, Columns]:
    """Beside each row, the other row that has its game id, so that it reads as team and opponent."""
    # Ids may start again each season or week.
    scopes = [at for at, key in enumerate(columns.keys) if key in (SINGLES["season"][0], SINGLES["week"][0])]
    ids = identify(*(Labels.join([sheet.column(at)]).codes for at in (game, *scopes)))
    header = fold(sheet.headers[game])
    paired = (np.bincount(ids)[ids] == 2) & sheet.column(game).where(
        lambda cell: fold(cell) not in ("", header)
    )
    rows = np.flatnonzero(paired)[np.argsort(ids[paired], kind="stable")]
    partner = np.arange(sheet.length)
    partner[rows[::2]], partner[rows[1::2]] = rows[1::2], rows[::2]
    alone = ~paired & sheet.column(game).where(lambda cell: fold(cell) != header)
    width = len(sheet.headers)

    @cache
    def column(index: int) -> Labels:
        own = sheet.column(index % width)
        if index < width:
            return own
        return Labels(np.where(alone, len(own.values), own.codes[partner]), [*own.values, ""])

    headers = [*sheet.headers, *(f"opponent {header}" for header in sheet.headers)]
    return (
        replace(sheet, headers=headers, column=column, head=None),
        replace(
            columns,
            keys=(*columns.keys, *(key and f"opponent{key}" for key in columns.keys)),
            forced=columns.forced | {at + width for at in columns.forced},
            ignored=columns.ignored | {at + width for at in columns.ignored},
        ),
    )

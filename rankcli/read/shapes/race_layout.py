"""The columns of a race that say when it was."""

from __future__ import annotations

import re
from dataclasses import replace

from rankcli.numerics.keys import dissenters
from rankcli.read import vocabulary
from rankcli.read.columns.layout import RACE, Layout
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.singles import find_singles
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.tables.sheet import PEEK_ROWS
from rankcli.text import squash

_WHEN = (
    "date",
    "time",
    "month",
    "year",
    "day_number",
    "week",
    "season",
    "phase",
    "competition",
    "number",
    "void",
)
MOST_ROUNDS = 45


def race_layout(table: RaceTable) -> Layout:
    """With the columns that say when a contest was. One that differs between its entrants does not."""
    sheet, columns, first = table.sheet, table.columns, table.names.columns[0]
    # The columns that tell contests apart may also be their date or round.
    keys = [
        squash(sheet.headers[at]) if key == "game" and at in columns.forced else key
        for at, key in enumerate(columns.keys)
    ]
    columns = replace(columns, keys=tuple(keys), forced=columns.forced - set(columns.given("game")))
    taken = {at for role, at in table.roles if role != "game"}
    singles = find_singles(Probe(sheet, columns), RACE, (first, first), taken, scored=True)
    # A round of golf may go on the next day, but a column that only looks like dates must be the contest's.
    dated = {*columns.named("date"), *(at for at, key in enumerate(keys) if "date" in key)}
    dated = {at for at in dated if keys[at] not in ("time", "start")}
    singles = {
        role: at
        for role, at in singles.items()
        if role in _WHEN and ((role == "date" and at in dated) or is_shared(table, at))
    }
    numbered = [at for at in table.keys if re.fullmatch(vocabulary.NUMBERED_CONTEST, keys[at])]
    if numbered and not singles.keys() & {"date", "week"} and "week" not in columns.off:
        rounds = [
            int(cell) for cell in sheet.column(numbered[0]).values if cell.isdecimal() and len(cell) < 9
        ]
        if rounds and (
            max(rounds) <= MOST_ROUNDS or ("season" not in singles and max(rounds) <= 2 * len(rounds))
        ):
            singles["week"] = numbered[0]
    return Layout(
        family=RACE,
        teams=(first, first),
        stats={},
        facts={},
        singles=singles,
        win_counts=None,
        remarks=(),
        odds=None,
        pinned=columns.forced,
        ignored=columns.ignored,
        further_roles=[(role, at) for role, at in table.roles if at not in singles.values()],
    )


def is_shared(table: RaceTable, column: int) -> bool:
    if table.width > 1 or column in table.keys:
        return True
    cells = table.sheet.column(column)
    given = cells.where(bool) & table.names.labels.where(bool)
    return not any(
        dissenters(table.contest[rows], cells.codes[rows], given[rows]).any()
        for rows in (slice(PEEK_ROWS), slice(None))
    )

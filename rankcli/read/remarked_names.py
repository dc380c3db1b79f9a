"""Names that are written with the character, club or position that each had in a contest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rankcli.read.table import Table
from rankcli.read.tables.sheet import PEEK_ROWS
from rankcli.read.values.tags import names_and_remarks, without_remark
from rankcli.text import quoted

if TYPE_CHECKING:
    from rankcli.read.shapes.race_table import RaceTable

_MOST_SQUADS = 3


def remarked_cells(tables: Sequence[Table | RaceTable]) -> frozenset[str]:
    """The names in each file that shows its brackets to be no part of them."""
    names = set[str]()
    for table in filter(_have_changing_remarks, tables):
        columns = table.sides if isinstance(table, Table) else [table.names.labels]
        cells = {cell for column in columns for cell in column.values}
        names.update(name for cell in cells for name in table.sheet.members.get(cell, (cell,)))
    return frozenset(names)


def _have_changing_remarks(table: Table | RaceTable) -> bool:
    """Whether `Ana (Luigi)` and `Ana (Peach)` are one player."""
    columns = table.layout.teams if isinstance(table, Table) else table.names.columns
    if not any(cell.endswith((")", "]")) for at in columns for cell in table.sheet.peek(at)):
        return False
    fields = _opening_fields(table)
    if not (found := names_and_remarks(fields)):
        return False
    remarks = [
        {entry.removeprefix(without_remark(entry)).strip() for entry in field if entry} for field in fields
    ]
    # Ash (Men) plays only other men, and is not Ash (Women).
    if 2 * sum(len(each) == 1 for each in remarks) > len(fields):
        return False
    example = quoted(min(found))
    if max(map(len, fields)) == 2 and len(set[str]().union(*remarks)) <= _MOST_SQUADS:
        reading = "as-written", f"{example} may be one of a club's teams"
    else:
        reading = "bare", f"that of {example} changes from one contest to another"
    return table.guesses.choose("names", *reading) == "bare"


def _opening_fields(table: Table | RaceTable) -> Sequence[Sequence[str]]:
    """The names in each of the first contests."""
    if isinstance(table, Table):
        sides = [each for at in table.layout.teams for each in enumerate(table.sheet.peek(at))]
    else:
        contests = table.contest[:PEEK_ROWS].repeat(table.width).tolist()
        sides = [(contest, table.names.labels[at]) for at, contest in enumerate(contests)]
    fields = defaultdict[int, list[str]](list)
    for contest, side in sides:
        fields[contest] += table.sheet.members.get(side, (side,))
    return list(fields.values())

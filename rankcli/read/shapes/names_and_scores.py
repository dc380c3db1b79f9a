"""Names that share a cell with their score, as in `Ash 3`, or that take two cells."""

from __future__ import annotations

from dataclasses import replace

from rankcli.model.labels import Labels
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.columns.sides import Pair
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.kinds import Kind
from rankcli.read.values.names import split_score

# Na and Null are surnames.
_NO_NAME = frozenset({"", "NULL", "NA", "nan", "None"})


def hold_their_scores(probe: Probe, teams: Pair) -> bool:
    """Whether both sides end in a number that changes from game to game. Team 1 and Team 2 do not."""
    halves = [list(map(split_score, filter(None, probe.cells(column)))) for column in teams]
    rows = [(first, second) for first, second in zip(*halves, strict=False) if first and second]
    names = {name for row in rows for name, _ in row}
    varied = len({half for row in rows for half in row}) > len(names)
    varied = varied and 5 * sum(first[1] != second[1] for first, second in rows) > len(rows)
    return (
        len(rows) >= 0.7 * len(halves[0]) and varied and all(first[0] != second[0] for first, second in rows)
    )


def split_scores(sheet: Sheet, columns: Columns) -> tuple[Sheet, Columns]:
    """A column that `--column` names as both a side and its score becomes two."""
    for column, role in columns.second_roles:
        cells = sheet.column(column)
        halves = [split_score(cell) or (cell, "") for cell in cells.values]
        name, score = (Labels(cells.codes, [half[part] for half in halves]) for part in (0, 1))
        width = len(sheet.headers)
        sheet = sheet.with_columns({column: name, width: score}, [sheet.headers[column]])
        columns = replace(columns, keys=(*columns.keys, role), forced=columns.forced | {width})
    return sheet, columns


def _whole_names(sheet: Sheet, columns: Pair) -> Labels:
    parts = list(map(sheet.column, columns))
    return sheet.combined(
        columns, lambda row: " ".join(part[row] for part in parts if part[row] not in _NO_NAME)
    )


def join_names(sheet: Sheet, columns: Columns) -> tuple[Sheet, Columns]:
    """Each side's first and last names as one. Either alone would make one player of many."""
    keys = list(columns.keys)
    for first, key in enumerate(columns.keys):
        others = [key.replace("firstname", word) for word in ("lastname", "surname")]
        last = next((keys.index(other) for other in others if other != key and other in keys), None)
        if last is None or key.replace("firstname", "name") in keys or key == "firstname":
            continue
        sheet = sheet.with_columns({last: _whole_names(sheet, (first, last))})
        keys[first], keys[last] = "", key.replace("firstname", "name")
        columns = replace(columns, keys=tuple(keys), ignored=columns.ignored | {first})
    return sheet, columns


def with_members_names_joined(probe: Probe) -> Sheet:
    """The same for three entrants or more to a row. The first names' columns are left empty."""
    sheet, keys = probe.sheet, probe.columns.keys
    pairs = [
        (first, keys.index(other))
        for first, key in enumerate(keys)
        if "first" in key and (other := key.replace("first", "last")) in keys
    ]
    if len(pairs) < 3 or any(probe.kind(at) not in (Kind.TEXT, Kind.BLANK) for pair in pairs for at in pair):
        return sheet
    joined = {last: _whole_names(sheet, (first, last)) for first, last in pairs}
    blank = Labels.blank(sheet.length)
    return sheet.with_columns(joined | {first: blank for first, _ in pairs})

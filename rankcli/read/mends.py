"""The ways in which a sheet is tidied before its columns are given their roles."""

from __future__ import annotations

from rankcli.read.columns.flags import positions
from rankcli.read.columns.header_row import apply_choices
from rankcli.read.columns.probe import Probe
from rankcli.read.hints import Hints
from rankcli.read.shapes.labelled_scores import with_scores_by_side
from rankcli.read.shapes.names_and_scores import with_members_names_joined
from rankcli.read.shapes.singles_apart import with_singles_moved
from rankcli.read.shapes.standings_beside import without_standings
from rankcli.read.shapes.tables_below import without_tables_below
from rankcli.read.tables.sheet import Sheet

_MOST_TYPED_ROWS = 20_000


def mended(sheet: Sheet, hints: Hints) -> Probe:
    sheet = _with_groups_stacked(_with_whole_header(sheet), hints)
    probe = Probe(sheet, apply_choices(sheet, hints.choices))
    for mend in (
        without_tables_below,
        without_standings,
        with_members_names_joined,
        with_scores_by_side,
        with_singles_moved,
    ):
        if (tidier := mend(probe)) is not probe.sheet:
            probe = Probe(tidier, apply_choices(tidier, hints.choices))
    return probe


def _with_whole_header(sheet: Sheet) -> Sheet:
    if sheet.unit == "record" or sheet.length < 3 or not any(sheet.headers) or sheet.peek(0)[0]:
        return sheet
    from rankcli.read.shapes.second_header import with_second_header

    return with_second_header(sheet)


def _with_groups_stacked(sheet: Sheet, hints: Hints) -> Sheet:
    """Unless the user names a column that only the sheet as it stands has."""
    columns = apply_choices(sheet, [])
    keys = list(filter(None, columns.keys))
    plain = len(set(keys)) == len(keys) > len(columns.keys) / 2 and "game2" not in keys
    if plain or sheet.length > _MOST_TYPED_ROWS:
        return sheet
    from rankcli.read.shapes.side_by_side import with_groups_stacked

    stacked, wanted = with_groups_stacked(Probe(sheet, columns)), [each for _, each in hints.choices if each]
    known = all(positions(stacked.headers, each) and not each[0].isdecimal() for each in wanted)
    return stacked if known else sheet

"""From a sheet to a table."""

from __future__ import annotations

from rankcli.errors import DataError
from rankcli.read.columns.advice import unknown_result, unknown_teams
from rankcli.read.columns.header_row import apply_choices, is_data
from rankcli.read.columns.layout import find_layout
from rankcli.read.guesses import Guesses
from rankcli.read.hints import Hints
from rankcli.read.table import Table, by_headers
from rankcli.read.tables.sheet import Sheet
from rankcli.read.tables.workbooks import refuse_unsaved_formulas


def interpret(sheet: Sheet, hints: Hints) -> Table:
    if not sheet.length:
        raise DataError(f"{sheet.name} has a header but no games.")
    if table := by_headers(sheet, hints.choices, Guesses(sheet.name, hints.assumed)):
        return table
    refuse_unsaved_formulas(sheet, sheet.unsaved)
    layout = find_layout(sheet, apply_choices(sheet, hints.choices))
    raise (
        unknown_result(sheet, layout)
        if layout and not is_data(sheet.headers, set())
        else unknown_teams(sheet)
    )

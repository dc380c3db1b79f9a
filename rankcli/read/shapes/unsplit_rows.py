"""Rows that are whole in their first cell: typed with another delimiter, or quoted whole by a spreadsheet."""

from __future__ import annotations

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from rankcli.lazy import Bools, np
from rankcli.model.labels import Labels
from rankcli.read.audit.rows import Audit
from rankcli.read.tables import limits
from rankcli.read.tables.sheet import Sheet, clean
from rankcli.read.values.kinds import Kind, kind_of
from rankcli.text import count

_DELIMITERS = ",;\t|"
_FEWEST_HEADERS, _EXAMPLES = 3, 50


def with_rows_split(sheet: Sheet) -> Sheet:
    """Such a row would otherwise pass for a heading, and its game would be lost."""
    if sheet.unit == "record" or not sheet.headers:
        return sheet
    if len(sheet.headers) == 1:
        return _all_split(sheet)
    opening = sheet.column(0)
    if not (marks := list(filter("".join(opening.values).__contains__, _DELIMITERS))):
        return sheet
    alone = opening.where(lambda cell: cell[:1] != "#" and any(map(cell.__contains__, marks)))
    for at in range(1, len(sheet.headers)):
        if not (alone := alone & ~sheet.column(at).where(bool)).any():
            return sheet
    fits = _likeness(sheet, np.any([sheet.column(at).where(bool) for at in range(1, len(sheet.headers))], 0))
    found = {
        text: cells
        for text in opening.take(alone).in_use().values
        for mark in marks
        if mark in text and fits(cells := _cells(text, mark), mark, mark + " " in text)
    }
    if not len(rows := np.flatnonzero(alone := alone & opening.where(found.__contains__))):
        return sheet
    note = (
        f"Split {count(len(rows), 'row')} of {sheet.name} into columns, since the first cell held them all: "
        f"{Audit(sheet).lines(rows)}."
    )
    return replace(_with_cells(sheet, alone, found), notes=[*sheet.notes, note])


def _all_split(sheet: Sheet) -> Sheet:
    mark = max(_DELIMITERS, key=sheet.headers[0].count)
    if len(headers := _cells(sheet.headers[0], mark)) < _FEWEST_HEADERS:
        return sheet
    limits.check_shape(sheet.name, sheet.length, len(headers))
    opening, blank = sheet.column(0), Labels.blank(sheet.length)
    found = {text: _cells(text, mark) for text in opening.values}
    overflow = np.flatnonzero(opening.where(lambda text: any(found[text][len(headers) :]))).tolist()
    wider = replace(sheet, headers=headers, column=lambda at: blank if at else opening, overflow=overflow)
    return _with_cells(wider, np.ones(sheet.length, bool), found)


def _cells(text: str, mark: str) -> list[str]:
    return [clean(cell) for row in csv.reader(text.splitlines(), delimiter=mark) for cell in row]


def _likeness(sheet: Sheet, whole: Bools) -> Callable[[Sequence[str], str, bool], bool]:
    """A test of whether some cells, which a mark parts, are like those of the `whole` rows."""
    columns = [sheet.column(at).take(whole).in_use().values for at in range(len(sheet.headers))]
    known, own_marks = list(map(set, columns)), set("".join(columns[0]))
    kinds = [set(map(kind_of, values[:_EXAMPLES])) - {Kind.BLANK} for values in columns]

    def fits(cells: Sequence[str], mark: str, spaced: bool) -> bool:
        if mark in own_marks or not len(columns) / 2 < len(cells) <= len(columns):
            return False
        alike = [at for at, cell in enumerate(cells) if kind_of(cell) in kinds[at]]
        words = [at for at in alike if kind_of(cells[at]) is Kind.TEXT]
        # A heading has commas too, but with spaces after them, and it names nobody.
        named, figures = any(cells[at] in known[at] for at in words), len(alike) > len(words)
        mostly = 3 * len(alike) >= 2 * sum(kind_of(cell) is not Kind.BLANK for cell in cells)
        return mostly and ((named or not spaced) if figures else named and len(cells) == len(columns))

    return fits


def _with_cells(sheet: Sheet, rows: Bools, found: Mapping[str, Sequence[str]]) -> Sheet:
    """These `rows` get the cells that were `found` in their first."""
    opening = sheet.column(0)

    def column(at: int) -> Labels:
        split = opening.rewritten(lambda text: "".join(found.get(text, ())[at : at + 1]))
        both = Labels.join([sheet.column(at), split])
        return both.take(np.arange(sheet.length) + sheet.length * rows).in_use()

    if sheet.unended and rows[-1]:
        width = len(found[opening[-1]])
        sheet = replace(sheet, unended=width, short=width < len(sheet.headers))
    return replace(sheet, column=cache(column), head=None)

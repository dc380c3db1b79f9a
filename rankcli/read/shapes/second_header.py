"""A header that goes on in a second row, as merged cells leave it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from rankcli.read import vocabulary
from rankcli.read.columns.member_headers import MARKS
from rankcli.read.columns.unknown_header import grouped
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure, read_finishes
from rankcli.read.values.kinds import Kind, column_kind, kind_of
from rankcli.text import squash

_FEWEST_CELLS, _ROWS_SEEN = 2, 50


def with_second_header(sheet: Sheet) -> Sheet:
    """The first row is one if it opens with a blank, and has only words above the figures."""
    below = [sheet.peek(at)[0] for at in range(len(sheet.headers))]
    kinds = [
        column_kind(sheet.peek(at)[1:_ROWS_SEEN]) if cell else Kind.BLANK for at, cell in enumerate(below)
    ]
    labels = [cell for cell, kind in zip(below, kinds, strict=True) if kind in (Kind.NUMBER, Kind.CLOCK)]
    if len(labels) < _FEWEST_CELLS or not all(map(_is_a_label, labels)):
        return sheet
    # A merged title is in its first column, and the others have only the cell below it.
    untitled = [bool(cell) and not header for header, cell in zip(sheet.headers, below, strict=True)]
    spanned = [bool(cell) and any(untitled[at : at + 2]) for at, cell in enumerate(below)]
    # A game with no date may have words for its scores, but it has two names too.
    if sum(kind is Kind.TEXT and not spans for kind, spans in zip(kinds, spanned, strict=True)) > 1:
        return sheet
    titles = [title.strip() for title in grouped(list(sheet.headers), [""] * len(below))]
    # Beside an overall place, the places and points below a title are those of a part.
    placed = not vocabulary.PLACES.isdisjoint(map(squash, sheet.headers))
    headers = [
        (f"{title} {cell}" if placed or squash(title) in MARKS else cell) if spans else own
        for own, title, cell, spans in zip(sheet.headers, titles, below, spanned, strict=True)
    ]
    return replace(
        sheet,
        headers=headers,
        length=sheet.length - 1,
        column=cache(lambda at: sheet.column(at).take(slice(1, None)).in_use()),
        line=lambda row: sheet.line(row + 1),
        head=None,
        above=[*sheet.above, below],
        overflow=[row - 1 for row in sheet.overflow if row],
        unsaved={at: max(row - 1, 0) for at, row in sheet.unsaved.items()},
    )


def _is_a_label(cell: str) -> bool:
    """And no result, such as DNF or W."""
    result = (
        marks.is_blank(cell) or marks.is_won_or_lost(cell) or None not in read_finishes([cell], Measure.PLACE)
    )
    return kind_of(cell) is Kind.DATE or (
        any(map(str.isalpha, cell)) and not cell[0].isdecimal() and not result
    )

"""A sheet with its headers down the first column, and a column for each contest."""

from __future__ import annotations

import re

from rankcli.read import vocabulary
from rankcli.read.columns.measures import measures_named
from rankcli.read.columns.member_headers import MARKS, header_words
from rankcli.read.tables.sheet import Sheet, from_rows
from rankcli.text import squash

_MOST_ROWS, _FEWEST_KNOWN = 100, 2


def turned(sheet: Sheet) -> Sheet | None:
    """None unless words that rank knows stand in the first column."""
    if sheet.length > _MOST_ROWS or sheet.unit == "record" or len(sheet.headers) < 3 or sheet.overflow:
        return None
    top = [[header] * any(sheet.headers) for header in sheet.headers]
    headers, *rows = ([*own, *sheet.peek(at)] for at, own in enumerate(top))
    if sum(map(_is_known, headers, rows[0])) < _FEWEST_KNOWN or not all(
        map(str.isalpha, (each[:1] for each in headers if each))
    ):
        return None
    return from_rows(sheet.name, headers, rows, range(2, len(rows) + 2), unit="column", notes=sheet.notes)


def _is_known(header: str, cell: str) -> bool:
    """Team A, beside a figure, is a team in a table."""
    key, words = squash(header), header_words(header)
    sided = len(words) > 1 and not MARKS.isdisjoint(words) and cell[:1].isalpha()
    return bool(sided or measures_named(key) or re.fullmatch(vocabulary.CONTEST_HEADER, key))

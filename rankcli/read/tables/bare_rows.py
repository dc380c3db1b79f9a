"""JSON that holds rows as lists, with no key for each cell."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, takewhile
from typing import Any

_TABLE_KEYS = ("columns", "headers", "header"), ("data", "rows", "values", "rowSet")


def own_table(document: Any) -> Any:
    """Google Sheets gives its rows as values, and pandas and databases apart from their headers."""
    if not isinstance(document, dict):
        return document
    headers, rows = (next(filter(None, map(document.get, keys)), None) for keys in _TABLE_KEYS)
    return [headers, *rows] if is_row(headers) and isinstance(rows, list) else document.get("values")


def stacked_rows(document: Any) -> list[list[Any]]:
    """The rows of a document that holds only tables of one width, each with the number of its table."""

    def tables(value: Any) -> Iterator[Any]:
        members = list(value.values()) if isinstance(value, dict) else value
        if not isinstance(members, list) or (
            members and isinstance(value, list) and all(map(is_row, members))
        ):
            yield members
        else:
            yield from chain.from_iterable(map(tables, members))

    found: list[Any] = list(takewhile(lambda each: isinstance(each, list), chain(tables(document), [[]])))
    if len(found) < 3 or found[-1] or len({len(row) for table in found for row in table}) != 1:
        return []
    return [[f"Race {number}", *row] for number, table in enumerate(found, 1) for row in table]


def is_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, dict | list) for cell in value[:1])

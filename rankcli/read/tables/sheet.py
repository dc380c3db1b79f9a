"""A table of text cells, whatever it was stored in."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from rankcli.lazy import np
from rankcli.model import Labels
from rankcli.read.tables import limits
from rankcli.text import quoted

HEAD_ROWS = 100

Rows = list[list[str]]
# Given a file's first rows: the headers and the index of the first row of data, or None if it sees none.
HeaderFinder = Callable[[Rows], tuple[list[str], int] | None]


@dataclass(frozen=True, eq=False)
class Sheet:
    """`column` loads on first use. `above` holds the rows before the data, `overflow` lists the rows with
    cells past the last header, and `about` is the JSON object that held the rows.
    """

    name: str
    headers: Sequence[str]
    length: int
    column: Callable[[int], Labels]
    line: Callable[[int], int]
    unit: str = "line"
    above: Rows = field(default_factory=list)
    overflow: Sequence[int] = ()
    notes: Sequence[str] = ()
    about: Mapping[str, Any] = field(default_factory=dict)

    def place(self, row: int) -> str:
        return f"{self.name} {self.unit} {self.line(row)}"

    def title(self, column: int) -> str:
        header = self.headers[column]
        return (
            quoted(header)
            if header and self.headers.count(header) == 1
            else f"{column + 1} ({quoted(header)})"
        )

    def cell(self, row: int, column: int) -> str:
        """The opening of a message about one cell."""
        return f"{self.place(row)}, column {self.title(column)}: {quoted(self.column(column)[row])}"


def clean(cell: str) -> str:
    """A cell without its padding. Quotes that follow a space are not seen as quotes by the CSV parser."""
    bare = cell.strip().strip("\x00\x1a\ufeff")
    if cell[:1] == " " and len(bare) > 1 and bare[0] == bare[-1] == '"':
        return bare[1:-1].replace('""', '"').strip()
    return bare


def as_text(value: Any) -> str:
    """A typed value from a spreadsheet, JSON, Parquet or a DataFrame, as a CSV would hold it."""
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds() // 60:.0f}:{value.total_seconds() % 60:02.0f}"
    if isinstance(value, list) and len(value) == 2 and all(isinstance(side, int) for side in value):
        return f"{value[0]}-{value[1]}"
    return clean(str(value))


def fullest_row(rows: Rows) -> tuple[list[str], int]:
    """The best guess at a header when no row is recognised, so that an error can show it."""
    filled = [sum(map(bool, row)) for row in rows]
    index = next((i for i, cells in enumerate(filled) if cells >= 0.6 * max(filled) and cells > 1), 0)
    return (rows[index] if rows else []), index + 1


def from_rows(
    name: str, headers: Sequence[str], rows: Sequence[Sequence[str]], lines: Sequence[int], **details: Any
) -> Sheet:
    """A sheet from rows of any length."""
    limits.check_shape(name, len(rows), len(headers))

    @cache
    def column(index: int) -> Labels:
        raw = Labels.of([row[index] if index < len(row) else "" for row in rows])
        return Labels(raw.codes, [clean(value) for value in raw.values])

    for row, line in zip(rows, lines, strict=True):
        if max(map(len, row), default=0) > limits.CELL:
            raise limits.long_cell(f"{name} {details.get('unit', 'line')} {line}")
    width = len(headers)
    overflow = [i for i, row in enumerate(rows) if len(row) > width and any(map(clean, row[width:]))]
    return Sheet(name, headers, len(rows), column, lines.__getitem__, overflow=overflow, **details)


def from_arrow(column: Any, text: Callable[[Any], str]) -> Labels:
    """A dictionary-encoded Arrow column with no nulls. Arrow's own `to_numpy` would import pandas."""
    chunks = column.unify_dictionaries().chunks
    if not chunks:
        return Labels.of([])
    values = list(map(text, chunks[0].dictionary.to_pylist()))
    narrowest = np.int16 if len(values) < 2**14 else np.int32
    codes: Any = np.concatenate([np.from_dlpack(chunk.indices) for chunk in chunks], dtype=narrowest)
    return Labels(codes, values)

"""A table of text cells, whatever it was stored in."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from functools import cache
from typing import Any

from rankcli.lazy import Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify
from rankcli.read.tables import limits
from rankcli.text import quoted

HEAD_ROWS = 100
PEEK_ROWS = 1000

Rows = list[list[str]]
# Given a file's first rows: the headers and the index of the first row of data, or None if it sees none.
HeaderFinder = Callable[[Rows], tuple[list[str], int] | None]
# A spreadsheet shows 28:25 as a time on the second day of its calendar.
_SPREADSHEET_DAY_0 = datetime(1899, 12, 31)


@dataclass(frozen=True, eq=False)
class Pairing:
    """A game's two rows share an id, and each one's `width` columns are followed by the other's."""

    width: int
    ids: Ints


@dataclass(frozen=True, eq=False)
class Sheet:
    """`column` loads on first use, and `head` gives a column's first cells without loading it.

    `above` holds the rows before the data, and `about` the JSON object that held the rows. `members` has the
    names in each cell that stands for several columns. The rest is what the container saw wrong:
    the rows that `overflow` the header; how many cells the last row has if it is
    `unended`, and whether that is `short` of the others; and each column's first `unsaved` formula.
    """

    name: str
    headers: Sequence[str]
    length: int
    column: Callable[[int], Labels]
    line: Callable[[int], int]
    unit: str = "line"
    head: Callable[[int], Sequence[str] | None] | None = None
    above: Rows = field(default_factory=list)
    about: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    overflow: Sequence[int] = ()
    unended: int | None = None
    short: bool = False
    unsaved: Mapping[int, int] = field(default_factory=dict)
    pairing: Pairing | None = None
    members: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def own_headers(self) -> Sequence[str]:
        """Without those of the columns that come from a game's other row."""
        return self.headers[: self.pairing.width] if self.pairing else self.headers

    def own_column(self, column: int) -> int:
        """The column that this one is in the file."""
        borrowed = self.pairing and self.pairing.width <= column < 2 * self.pairing.width
        return column - len(self.own_headers) if borrowed else column

    def peek(self, column: int) -> Sequence[str]:
        """The cells of the first rows."""
        if self.head and (cells := self.head(column)) is not None:
            return cells
        labels = self.column(column)
        return [labels.values[code] for code in labels.codes[:PEEK_ROWS].tolist()]

    def with_columns(self, columns: Mapping[int, Labels], more_headers: Sequence[str] = ()) -> Sheet:
        """The same sheet with some columns replaced or added."""
        return replace(
            self,
            headers=[*self.headers, *more_headers],
            column=lambda at: columns[at] if at in columns else self.column(at),
            head=lambda at: None if at in columns else self.peek(at),
        )

    def combined(self, columns: Sequence[int], text: Callable[[int], str]) -> Labels:
        """Several columns as one. `text` is given one row for each distinct combination of their cells."""
        codes = identify(*(self.column(at).codes for at in columns))
        return Labels(codes, [text(row) for row in np.unique(codes, return_index=True)[1].tolist()])

    def repeated_rows(self, among: Ints) -> Ints:
        """Those of these rows that are the row above again, in every cell."""
        among = among[among > 0]
        for at in range(len(self.headers)):
            if len(among):
                codes = self.column(at).codes
                among = among[codes[among] == codes[among - 1]]
        return among

    def first_rows(self, length: int) -> Sheet:
        if self.length <= length:
            return self
        column = cache(lambda at: self.column(at).take(slice(length)).in_use())
        pairing = self.pairing and replace(self.pairing, ids=self.pairing.ids[:length])
        return replace(self, pairing=pairing, length=length, column=column, overflow=(), unended=None)

    def reshaped(self, headers: Sequence[str], rows: Ints, column: Callable[[int], Labels]) -> Sheet:
        """Other cells, whose rows are reported at the lines of these `rows`."""
        return Sheet(
            self.name,
            headers,
            len(rows),
            cache(column),
            lambda row: self.line(int(rows[row])),
            self.unit,
            above=self.above,
            notes=self.notes,
        )

    def place(self, row: int) -> str:
        return f"{self.name} {self.unit} {self.line(row)}"

    def title(self, column: int) -> str:
        header = self.headers[column]
        if not header:
            return str(column + 1)
        return quoted(header) if self.headers.count(header) == 1 else f"{column + 1} ({quoted(header)})"

    def cell(self, row: int, column: int) -> str:
        """The opening of a message about one cell."""
        return f"{self.place(row)}, column {self.title(column)}: {quoted(self.column(column)[row])}"


def clean(cell: str) -> str:
    """A cell without its padding. Quotes that follow a space are not seen as quotes by the CSV parser."""
    bare = cell.strip().strip("\x00\x1a\ufeff")
    if bare.endswith(("---", "--:", ":-:", "===")) and not bare.strip("-=:+ "):
        return ""  # a rule, as below a header
    if cell[:1] == " " and len(bare) > 1 and bare[0] == bare[-1] == '"':
        return bare[1:-1].replace('""', '"').strip()
    return bare


def as_text(value: Any) -> str:
    """A typed value from a spreadsheet, JSON, Parquet or a DataFrame, as a CSV would hold it."""
    if isinstance(value, str):
        return clean(value)
    if value is None:
        return ""
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, bytes):
        return clean(value.decode(errors="backslashreplace"))
    if isinstance(value, datetime | time | timedelta):
        return _moment_as_text(value)
    if hasattr(value, "tolist"):
        return as_text(value.tolist())
    if isinstance(value, list) and len(value) == 2 and all(isinstance(side, int) for side in value):
        return f"{value[0]}-{value[1]}"
    return "" if value == [] else clean(str(value))


def _moment_as_text(value: datetime | time | timedelta) -> str:
    if isinstance(value, time):
        value = datetime.combine(_SPREADSHEET_DAY_0, value, None)
    if isinstance(value, datetime):
        if value.tzinfo or not timedelta() <= value - _SPREADSHEET_DAY_0 < timedelta(days=10):
            return value.isoformat(" ").removesuffix(" 00:00:00")
        value -= _SPREADSHEET_DAY_0
    minutes, seconds = divmod(round(value.total_seconds()), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def fullest_row(rows: Rows) -> tuple[list[str], int]:
    """The first row that is about as full as any: the best guess at a header that is not recognised."""
    filled = [sum(map(bool, row)) for row in rows]
    index = next((i for i, cells in enumerate(filled) if cells >= 0.6 * max(filled) and cells > 1), 0)
    return (rows[index] if rows else []), index + 1


def first_with_header(
    candidates: Sequence[Rows], finders: Sequence[HeaderFinder]
) -> tuple[int, list[str], int] | None:
    """Of several ways to see a file, the first in which the surest finder sees a header; and that header."""
    for find_header in finders:
        for index, rows in enumerate(candidates):
            if found := find_header(rows[:HEAD_ROWS]):
                headers, start = found
                # A header that is repeated starts the table where it first stands.
                plain = start and rows[start - 1] == headers
                return index, headers, rows.index(headers) + 1 if plain else start
    return None


def best_header(rows: Rows, finders: Sequence[HeaderFinder]) -> tuple[list[str], int]:
    found = first_with_header([rows], finders)
    return found[1:] if found else fullest_row(rows[:HEAD_ROWS])


def from_rows(
    name: str, headers: Sequence[str], rows: Sequence[Sequence[str]], lines: Sequence[int], **details: Any
) -> Sheet:
    """A sheet from rows of any length."""
    limits.check_shape(name, len(rows), len(headers))

    @cache
    def column(index: int) -> Labels:
        return Labels.of([row[index] if index < len(row) else "" for row in rows])

    for row, line in zip(rows, lines, strict=True):
        if max(map(len, row), default=0) > limits.CELL:
            raise limits.long_cell(f"{name} {details.get('unit', 'line')} {line}")
    width = len(headers)
    overflow = [i for i, row in enumerate(rows) if len(row) > width and any(row[width:])]
    return Sheet(name, headers, len(rows), column, lines.__getitem__, overflow=overflow, **details)

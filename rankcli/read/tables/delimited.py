"""CSV and its relatives."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from rankcli.errors import DataError
from rankcli.model import Labels
from rankcli.read.tables import limits
from rankcli.read.tables.sheet import (
    HEAD_ROWS,
    HeaderFinder,
    Rows,
    Sheet,
    clean,
    from_arrow,
    from_rows,
    fullest_row,
)

DELIMITERS = ",;\t|"
_LINE_END = re.compile(rb"\r\n|\r|\n")
_HEAD_BYTES = 1 << 22


def read_delimited(name: str, data: bytes, delimiter: str | None, find_header: HeaderFinder) -> Sheet:
    """`data` is UTF-8. The delimiter is the one that gives a header."""
    csv.field_size_limit(limits.CELL)
    heads = []
    for candidate in delimiter or DELIMITERS:
        head = list(islice(_rows(name, data[:_HEAD_BYTES], candidate), HEAD_ROWS))
        rows = [[clean(cell) for cell in cells] for _, _, cells in head]
        limits.check_shape(name, 0, max(map(len, rows), default=0))
        heads.append((candidate, head, rows))
        if found := find_header(rows):
            break
    else:
        candidate, head, rows = max(heads, key=lambda tried: sum(map(len, tried[2])))
        found = fullest_row(rows)
    headers, start = found
    skipped_lines = head[start - 1][1] if start else 0
    above = rows[:start]
    return _read_regular(name, data, candidate, headers, skipped_lines, above) or _read_ragged(
        name, data, candidate, headers, above
    )


def _rows(name: str, data: bytes, delimiter: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each row with its first and last line."""
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace", newline="")
    reader, first = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            yield first, reader.line_num, cells
            first = reader.line_num + 1
    except csv.Error:
        raise limits.long_cell(f"{name} line {first}") from None


def _read_regular(
    name: str, data: bytes, delimiter: str, headers: list[str], skipped_lines: int, above: Rows
) -> Sheet | None:
    """Arrow's parser, on every core. None unless each line is one row as wide as the header."""
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    ends = [0, *(end.end() for end in islice(_LINE_END.finditer(data), skipped_lines))]
    if len(ends) <= skipped_lines or delimiter == " " or not delimiter.isascii():
        return None
    names = [str(index) for index in range(len(headers))]
    # Each block builds a dictionary of its own, so a few large blocks leave the least to merge.
    block_size = min(max(len(data) // 8 + 1, limits.CELL), 32 << 20)
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[ends[-1] :]),
            arrow_csv.ReadOptions(column_names=names, block_size=block_size),
            arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string())), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if b'"' in data and table.num_rows != _count_lines(data) - skipped_lines:
        return None
    if _may_have_long_cell(data):
        return None
    limits.check_shape(name, table.num_rows, len(headers))
    unread = dict(enumerate(table.columns))

    @cache
    def column(index: int) -> Labels:
        return from_arrow(unread.pop(index), clean)

    return Sheet(name, headers, table.num_rows, column, lambda row: skipped_lines + row + 1, above=above)


def _count_lines(data: bytes) -> int:
    lone_returns = data.count(b"\r") - data.count(b"\r\n") if b"\r" in data else 0
    return data.count(b"\n") + lone_returns + (data[-1:] not in b"\r\n")


def _may_have_long_cell(data: bytes) -> bool:
    half = limits.CELL // 2
    return any(not _LINE_END.search(data, at, at + half) for at in range(0, len(data) - half, half))


def _read_ragged(name: str, data: bytes, delimiter: str, headers: list[str], above: Rows) -> Sheet:
    """Python's parser, for rows of uneven width and cells that span lines."""
    rows, lines = [], []
    for first, last, cells in islice(_rows(name, data, delimiter), len(above), None):
        if last > first and _swallowed_rows(cells, delimiter, len(headers)):
            raise DataError(
                f"{name} line {first} opens a quote that runs on to line {last}, over rows that look like "
                "games. Close the quote, or remove it."
            )
        rows.append(cells)
        lines.append(first)
    return from_rows(name, headers, rows, lines, above=above)


def _swallowed_rows(cells: list[str], delimiter: str, width: int) -> bool:
    """Whether the later lines of a cell are shaped like rows of the file."""
    for index, cell in enumerate(cells):
        later = [line.count(delimiter) for line in cell.splitlines()[1:] if line.strip()]
        # The last of them may be cut short by a second stray quote in the same column.
        whole = sum(found == width - 1 for found in later) + (later[-1:] == [index] and 0 < index < width - 1)
        if later and whole >= 0.75 * len(later):
            return True
    return False

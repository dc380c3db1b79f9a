"""CSV and its relatives: which delimiter a file has, and where its header is."""

from __future__ import annotations

import csv
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from rankcli.lazy import np
from rankcli.read.tables import aligned, limits
from rankcli.read.tables.arrow import ArrowColumns
from rankcli.read.tables.blocks import Block, Text
from rankcli.read.tables.sheet import (
    HEAD_ROWS,
    HeaderFinder,
    Rows,
    Sheet,
    clean,
    first_with_header,
    fullest_row,
)
from rankcli.read.tables.typed_lists import read_typed_lists

DELIMITERS = ",;\t|: "
# Names and times hold these too, so they part the cells only where they part every row alike.
_DOUBTFUL = ": "
_HEAD_BYTES = 1 << 22


class _Head(NamedTuple):
    """The first rows under one delimiter, and the line on which each ends."""

    delimiter: str
    rows: Rows
    last_lines: list[int]

    @property
    def evenness(self) -> int:
        """How many rows split into the same number of cells."""
        return max(Counter(len(row) for row in self.rows if len(row) > 1).values(), default=0)


def read_delimited(name: str, data: bytes, delimiter: str | None, finders: Sequence[HeaderFinder]) -> Sheet:
    """`data` is UTF-8. The delimiter is the one that gives a header."""
    csv.field_size_limit(limits.CELL)
    limits.check_lines(name, data)
    if not delimiter and (typed := read_typed_lists(name, data)):
        return typed
    if not delimiter and aligned.is_ruled(data):
        data, delimiter = aligned.with_tabs(data), "\t"
    heads = [_head(Text(name, data[:_HEAD_BYTES], each), not delimiter) for each in delimiter or DELIMITERS]
    heads.sort(key=lambda head: (head.delimiter in _DOUBTFUL, -head.evenness))
    if (best := heads[0]).evenness == len(best.rows) > 2:
        # Decimal commas part some rows too, into cells that may pass for anything.
        heads = [head for head in heads if head.evenness == best.evenness]
    found = first_with_header([head.rows for head in heads], finders)
    if not (found or delimiter) and b"  " in data[:_HEAD_BYTES]:
        spaced = _head(Text(name, aligned.with_tabs(data[:_HEAD_BYTES]), "\t"), False)
        if found := first_with_header([spaced.rows], finders):
            data, heads = aligned.with_tabs(data), [spaced]
    choice, headers, start = found or (0, *fullest_row(heads[0].rows))
    text, (_, rows, last_lines) = Text(name, data, heads[choice].delimiter), heads[choice]
    widths = Counter(map(len, filter(None, rows[start:]))).most_common(1)
    usual = widths[0][0] if widths else len(headers)
    blocks = text.blocks(last_lines[start - 1] if start else 0, usual, len(headers), rows[start:])
    starts = [0, *accumulate(block.table.num_rows for block in blocks)]
    limits.check_shape(name, starts[-1], len(headers))
    lines = [block.lines for block in blocks]

    def line(row: int) -> int:
        block = bisect_right(starts, row) - 1
        return int(lines[block][row - starts[block]])

    columns = ArrowColumns([_joined(blocks, at) for at in range(len(headers))], clean)
    last = blocks[-1].last_width if blocks and data[-1:] not in b"\r\n" else None
    return Sheet(
        name,
        headers,
        starts[-1],
        columns.load,
        line,
        head=columns.head,
        above=rows[:start],
        overflow=[
            first + row for first, block in zip(starts, blocks, strict=False) for row in block.overflow
        ],
        unended=last,
        short=last is not None and last < min(usual, len(headers)),
    )


def _head(text: Text, guessing: bool) -> _Head:
    head = list(islice(text.rows(0, 1), HEAD_ROWS))
    rows = [[clean(cell) for cell in cells] for _, _, cells in head]
    widths = {sum(map(bool, row)) if text.delimiter == " " else len(row) for row in rows if any(row)}
    # Four words in a row of results are two names of two words.
    if text.delimiter == " " and rows and sum(cell[:1].isalpha() for cell in rows[len(rows) // 2]) > 3:
        widths = set()
    if (
        guessing
        and text.delimiter in _DOUBTFUL
        and (len(widths) > 1 or not 2 <= max(widths, default=0) <= limits.COLUMNS)
    ):
        return _Head(text.delimiter, [], [])
    limits.check_shape(text.name, 0, max(map(len, rows), default=0))
    return _Head(text.delimiter, rows, [last for _, last, _ in head])


def _joined(blocks: Sequence[Block], column: int) -> Any:
    """One column of every block. A block whose rows all stop before it has blanks there."""
    import pyarrow as pa

    def blanks(length: int) -> Any:
        codes = pa.Array.from_buffers(pa.int32(), length, [None, pa.py_buffer(np.zeros(length, np.int32))])
        nothing = pa.Array.from_buffers(pa.string(), 1, [None, pa.py_buffer(bytes(8)), pa.py_buffer(b"")])
        return pa.DictionaryArray.from_arrays(codes, nothing)

    chunks = [
        chunk
        for table in (block.table for block in blocks)
        for chunk in (table.column(column).chunks if column < table.num_columns else [blanks(table.num_rows)])
    ]
    return pa.chunked_array(chunks, pa.dictionary(pa.int32(), pa.string()))

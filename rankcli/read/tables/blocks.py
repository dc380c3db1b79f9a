"""Delimited text as Arrow tables, a block at a time, so that an odd row slows only the lines around it."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

from rankcli.errors import DataError
from rankcli.lazy import np, regex
from rankcli.read.tables import limits
from rankcli.read.tables.arrow import arrow_reader
from rankcli.read.tables.sheet import Rows, clean

_LINE_END = regex(rb"\r\n|\r|\n")
# Each block builds a dictionary of its own, so a few large blocks leave the least to merge.
_PARTS, _LARGEST_BLOCK, _SMALLEST_BLOCK = 8, 32 << 20, 1 << 18


@dataclass(frozen=True, eq=False)
class Block:
    """`lines` has each row's line. `end` and `next_line` are where the text goes on."""

    table: Any
    lines: Any
    end: int
    next_line: int
    overflow: Sequence[int]
    last_width: int


@dataclass(frozen=True, eq=False)
class Text:
    name: str
    data: bytes
    delimiter: str

    def rows(self, start: int, line: int) -> Iterator[tuple[int, int, list[str]]]:
        """Each row from byte `start`, which opens `line`, with its first and last line."""
        stream = io.BytesIO(self.data)
        stream.seek(start)
        lines = io.TextIOWrapper(stream, "utf-8-sig", errors="replace", newline="")
        reader, first = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True), line
        try:
            for cells in reader:
                yield first, line + reader.line_num - 1, cells
                first = line + reader.line_num
        except csv.Error:
            raise limits.long_cell(f"{self.name} line {first}") from None

    def blocks(self, skipped_lines: int, usual: int, width: int, examples: Rows) -> list[Block]:
        """The rows after `skipped_lines`, under `width` headers. Most have `usual` cells."""
        start = self._after_lines(0, skipped_lines)
        size = min(max((len(self.data) - start) // _PARTS + 1, _SMALLEST_BLOCK), _LARGEST_BLOCK)
        shapes, blocks = set(map(_shape, examples)), list[Block]()
        at, line = start, skipped_lines + 1
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _PARTS)) as pool:
            for first, end, table in self._parsed(pool, self._spans(start, len(self.data), size), usual):
                if at >= end:
                    continue
                # A cell that spans lines may have run on from the block before.
                if table is None or at > first:
                    blocks.append(self._mended(at, end, line, width, shapes))
                else:
                    lines = range(line, line + table.num_rows)
                    blocks.append(Block(table, lines, end, lines.stop, _overflow(table, width), usual))
                at, line = blocks[-1].end, blocks[-1].next_line
        return blocks

    def _parsed(
        self, pool: Executor, spans: list[tuple[int, int]], width: int
    ) -> Iterator[tuple[int, int, Any]]:
        """Each span with its table. One that Arrow cannot take is cut up until it is small."""
        tables = pool.map(lambda span: self._regular(span[0], span[1], width), spans)
        for (start, end), table in zip(spans, tables, strict=True):
            size = max((end - start) // _PARTS + 1, _SMALLEST_BLOCK)
            if table is None and len(smaller := self._spans(start, end, size)) > 2:
                yield from self._parsed(pool, smaller, width)
            else:
                yield start, end, table

    def _spans(self, start: int, end: int, size: int) -> list[tuple[int, int]]:
        """Runs of whole lines, of about `size` bytes."""
        cuts = [start]
        while cuts[-1] < end:
            cuts.append(min(self._after_lines(cuts[-1] + size, 1), end))
        return list(pairwise(cuts))

    def _after_lines(self, start: int, count: int) -> int:
        ends = [start, *(end.end() for end in islice(_LINE_END.finditer(self.data, start), count))]
        return ends[-1] if len(ends) > count else len(self.data)

    def _count_lines(self, start: int, end: int) -> int:
        data = self.data
        returns = data.find(b"\r", start, end) >= 0
        lone_returns = data.count(b"\r", start, end) - data.count(b"\r\n", start, end) if returns else 0
        return data.count(b"\n", start, end) + lone_returns + (data[end - 1 : end] not in b"\r\n")

    def _regular(self, start: int, end: int, width: int) -> Any:
        """Arrow's table, or None unless each line is one row of `width` cells."""
        data, half = self.data, limits.CELL // 2
        if self.delimiter == " " or not self.delimiter.isascii():
            return None
        if any(not _LINE_END.search(data, at, at + half) for at in range(start, end - half, half)):
            return None  # it may hold a cell that is past the limit
        table = _parse(memoryview(data)[start:end], self.delimiter, width)
        if table is None or data.find(b'"', start, end) < 0:
            return table
        last_line = max(start - 1, *(data.rfind(mark, start, end - 2) for mark in (b"\n", b"\r"))) + 1
        ending = Text(self.name, data[last_line:end] + b"\n.", self.delimiter)
        closed = list(ending.rows(0, 1))[-1][2] == ["."]
        return table if closed and table.num_rows == self._count_lines(start, end) else None

    def _mended(self, start: int, end: int, line: int, width: int, shapes: set[tuple[bool, ...]]) -> Block:
        """Python's parser reads rows of uneven width and cells that span lines, and evens them out."""
        last_line, even = line + self._count_lines(start, end) - 1, io.StringIO()
        write, blanks = csv.writer(even, quoting=csv.QUOTE_ALL).writerow, [""] * width
        lines, overflow = list[int](), []
        for first, last, cells in self.rows(start, line):
            if last > first and self._swallowed_rows(cells, width, shapes):
                raise DataError(
                    f"{self.name} line {first} opens a quote that runs on to line {last}, over rows that "
                    "look like games. Close the quote, or remove it."
                )
            if len(cells) > width:
                limits.check_shape(self.name, 0, len(cells))
                if any(map(clean, cells[width:])):
                    overflow.append(len(lines))
            write((cells + blanks)[:width])
            lines.append(first)
            if last >= last_line:
                break
        table = _parse(even.getvalue().encode(), ",", width)
        end = self._after_lines(end, last - last_line)
        return Block(table, np.array(lines), end, last + 1, overflow, len(cells))

    def _swallowed_rows(self, cells: list[str], width: int, shapes: set[tuple[bool, ...]]) -> bool:
        """Whether the later lines of a cell are shaped like rows of the file."""
        for index, cell in enumerate(cells):
            opening, *later = [line.split(self.delimiter) for line in cell.splitlines() or [""]]
            later = [row for row in later if any(row)]
            known = {*shapes, _shape([*cells[:index], *opening])}
            # The last of them may be cut short by a second stray quote in the same column.
            if later and len(later[-1]) == index + 1 > 1:
                later[-1] += cells[index + 1 :]
            alike = sum(len(row) == width > 1 and _shape(row) in known and len(row[0]) < 60 for row in later)
            if later and alike >= 0.5 * len(later):
                return True
        return False


def _shape(row: Sequence[str]) -> tuple[bool, ...]:
    """Which cells open with a figure."""
    return tuple(cell.strip()[:1].isdigit() for cell in row)


def _parse(data: bytes | memoryview, delimiter: str, width: int) -> Any:
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    names = [str(index) for index in range(width)]
    try:
        return arrow_csv.read_csv(
            arrow_reader(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string())), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None


def _overflow(table: Any, width: int) -> list[int]:
    """The rows with something in a column past the header."""
    filled = np.zeros(table.num_rows, bool)
    for column in table.columns[width:]:
        cells = column.combine_chunks()
        given = np.array([bool(clean(value)) for value in cells.dictionary.to_pylist()])
        filled |= given[np.from_dlpack(cells.indices).astype(np.intp)]
    return np.flatnonzero(filled).tolist()

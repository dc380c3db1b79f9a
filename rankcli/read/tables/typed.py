"""Containers whose cells have types: Excel workbooks, Parquet files and DataFrames."""

from __future__ import annotations

import io
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from rankcli.errors import DataError, RankError, missing_extra
from rankcli.model import Labels
from rankcli.read.tables import limits
from rankcli.read.tables.sheet import (
    HEAD_ROWS,
    HeaderFinder,
    Rows,
    Sheet,
    as_text,
    from_arrow,
    from_rows,
    fullest_row,
)
from rankcli.text import fold, listing, quoted


def read_workbook(name: str, data: bytes, wanted: Sequence[str], find_header: HeaderFinder) -> list[Sheet]:
    tabs = _tabs(name, data)
    if not tabs:
        raise DataError(f"{name} is empty.")
    found = {title: header for title, rows in tabs.items() if (header := find_header(rows[:HEAD_ROWS]))}

    def sheet(title: str, label: str) -> Sheet:
        rows = tabs[title]
        headers, start = found.get(title) or fullest_row(rows[:HEAD_ROWS])
        return from_rows(
            label, headers, rows[start:], range(start + 1, len(rows) + 1), unit="row", above=rows[:start]
        )

    titles = {fold(title): title for title in tabs}
    for title in wanted:
        if fold(title) not in titles:
            raise DataError(
                f"{name} has no sheet {quoted(title)}; it has {listing(map(quoted, tabs), most=30)}."
            )
    if wanted:
        return [sheet(titles[key], f"{name} ({titles[key]})") for key in dict.fromkeys(map(fold, wanted))]
    first, *others = found or [next(iter(tabs))]
    note = (
        f"Only sheet {quoted(first)} of {name} was read, not {listing(map(quoted, others))}. "
        "Give --sheet for each one to read."
    )
    return [replace(sheet(first, name), notes=[note] if others else [])]


def _tabs(name: str, data: bytes) -> dict[str, Rows]:
    from zipfile import ZipFile

    try:
        from openpyxl import load_workbook
    except ImportError:
        raise missing_extra(f"Reading {name}", "openpyxl", "xlsx") from None
    try:
        limits.check_bytes(
            name, sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()), limits.OBJECT_BYTES
        )
        with warnings.catch_warnings(action="ignore"):  # they are about styles
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return {
                tab.title: rows
                for tab in book.worksheets
                if tab.sheet_state == "visible" and any(rows := _cells(name, tab))
            }
    except (RankError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise DataError(
            f"{name} is not a readable .xlsx workbook ({error}). Save it again, or as CSV."
        ) from None


def _cells(name: str, tab: Any) -> Rows:
    tab.reset_dimensions()  # some writers declare the wrong size, which would cut the sheet short
    rows: Rows = []
    for values in tab.iter_rows(values_only=True):
        row = [as_text(value) for value in values]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        limits.check_shape(name, len(rows), len(row))
    return rows


def read_parquet(name: str, data: bytes) -> Sheet:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits.check_shape(name, about.num_rows, about.num_columns)
        limits.check_bytes(
            name, sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)), limits.BYTES
        )
        # As dictionaries, repeated text takes no more room than it does in the file.
        table = ParquetFile(pa.BufferReader(data), read_dictionary=file.schema_arrow.names).read().flatten()
        table.validate(full=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(f"{name} is not a readable Parquet file ({error}). Export it again.") from None

    @cache
    def column(index: int) -> Labels:
        cells = table.column(index)
        if pa.types.is_nested(cells.type) or pa.types.is_null(cells.type):
            return Labels.of([as_text(value) for value in cells.to_pylist()])
        if pa.types.is_dictionary(cells.type) and cells.null_count:
            cells = cells.cast(cells.type.value_type)
        return from_arrow(cells.dictionary_encode(null_encoding="encode"), as_text)

    return Sheet(name, table.column_names, table.num_rows, column, lambda row: row + 1, unit="row")


def read_frame(frame: Any) -> Sheet:
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    frame = frame.copy()  # columns load later, and the caller may have changed theirs by then

    @cache
    def column(index: int) -> Labels:
        cells = frame.iloc[:, index]
        try:
            codes, values = cells.factorize()
        except TypeError:  # lists and dicts cannot be hashed
            codes, values = cells.map(as_text).factorize()
        # A missing cell has code -1, which lands on the blank at the end.
        return Labels(codes % (len(values) + 1), [*map(as_text, values.tolist()), ""]).in_use()

    headers = ["" if str(header).startswith("Unnamed: ") else str(header) for header in frame.columns]
    return Sheet("the DataFrame", headers, len(frame), column, lambda row: row + 1, unit="row")

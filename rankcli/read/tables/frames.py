"""Parquet files and DataFrames."""

from __future__ import annotations

from functools import cache
from typing import Any

from rankcli.errors import DataError
from rankcli.model.labels import Labels
from rankcli.read.tables import limits
from rankcli.read.tables.arrow import ArrowColumns, arrow_reader
from rankcli.read.tables.sheet import PEEK_ROWS, Sheet, as_text


def read_parquet(name: str, data: bytes) -> Sheet:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        source = arrow_reader(data)
        about = ParquetFile(source).metadata
        limits.check_shape(name, about.num_rows, about.num_columns)
        limits.check_bytes(
            name, sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)), limits.BYTES
        )
        # As dictionaries, repeated text takes no more room than it does in the file.
        paths = [about.schema.column(at).path for at in range(about.num_columns)]
        table = ParquetFile(source, read_dictionary=[path for path in paths if "." not in path]).read()
        while any(map(pa.types.is_struct, table.schema.types)):
            table = table.flatten()
        table.validate(full=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError(f"{name} is not a readable Parquet file ({error}). Export it again.") from None

    def encode(cells: Any) -> Any:
        if pa.types.is_dictionary(cells.type) and cells.null_count:
            cells = cells.cast(cells.type.value_type)
        try:
            if not pa.types.is_null(cells.type):
                return cells.dictionary_encode(null_encoding="encode")
        except pa.ArrowNotImplementedError:  # lists, maps and other cells that Arrow cannot compare
            pass
        return pa.chunked_array([list(map(as_text, cells.to_pylist()))], pa.string()).dictionary_encode()

    columns = ArrowColumns(table.columns, as_text, encode)
    return Sheet(
        name, table.column_names, table.num_rows, columns.load, lambda row: row + 1, "row", columns.head
    )


def read_frame(frame: Any) -> Sheet:
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    frame = frame.copy()  # columns load later, and the caller may have changed theirs by then

    @cache
    def column(index: int) -> Labels:
        return _labels(frame.iloc[:, index])

    def head(index: int) -> list[str]:
        labels = _labels(frame.iloc[:PEEK_ROWS, index])
        return [labels[row] for row in range(len(labels.codes))]

    headers = ["" if str(header).startswith("Unnamed: ") else str(header) for header in frame.columns]
    return Sheet("the DataFrame", headers, len(frame), column, lambda row: row + 1, "row", head)


def _labels(cells: Any) -> Labels:
    try:
        codes, values = cells.factorize()
    except (TypeError, NotImplementedError):  # lists and dicts cannot be hashed
        codes, values = cells.map(as_text).factorize()
    # A missing cell has code -1, which lands on the blank at the end.
    return Labels(codes % (len(values) + 1), [*map(as_text, values.tolist()), ""]).in_use()

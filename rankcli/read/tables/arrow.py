"""Passing data to and from Arrow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read.tables.sheet import PEEK_ROWS


def arrow_reader(data: bytes | memoryview) -> Any:
    """A copy that Arrow owns. A thread of its that lets go of Python's memory at exit aborts the process."""
    import pyarrow as pa

    buffer = pa.allocate_buffer(len(data))
    memoryview(buffer).cast("B")[:] = data
    return pa.BufferReader(buffer)


class ArrowColumns:
    """Columns that are given up as they are loaded. `encode` turns one into a dictionary with no nulls."""

    def __init__(
        self, columns: Sequence[Any], text: Callable[[Any], str], encode: Callable[[Any], Any] | None = None
    ) -> None:
        self._unread = dict(enumerate(columns))
        self._loaded: dict[int, Labels] = {}
        self._heads: dict[int, list[str]] = {}
        self._text, self._encode = text, encode

    def load(self, index: int) -> Labels:
        if index not in self._loaded:
            column = self._unread.pop(index)
            self._loaded[index] = self._labels(self._encode(column) if self._encode else column)
        return self._loaded[index]

    def head(self, index: int) -> list[str] | None:
        if index in self._loaded or len(self._unread[index]) <= PEEK_ROWS:
            return None
        if index not in self._heads:
            self._heads[index] = list(map(self._text, self._unread[index].slice(0, PEEK_ROWS).to_pylist()))
        return self._heads[index]

    def _labels(self, column: Any) -> Labels:
        chunks = column.unify_dictionaries().chunks
        if not chunks:
            return Labels.of([])
        values = chunks[0].dictionary.to_pylist()
        # A column of ids has the most values, and nothing to tidy.
        if self._encode or not "".join(values).isalnum():
            values = list(map(self._text, values))
        narrowest = np.int16 if len(values) < 2**14 else np.int32
        # Arrow's own `to_numpy` would import pandas.
        codes: Any = np.concatenate([np.from_dlpack(chunk.indices) for chunk in chunks], dtype=narrowest)
        return Labels(codes, values)

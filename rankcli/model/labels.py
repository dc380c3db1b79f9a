"""A column of text, stored so that each distinct value is parsed once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rankcli.lazy import Bools, Ints, np


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of text as codes into its distinct values, so that each value is parsed once."""

    codes: Ints
    values: Sequence[str]

    @classmethod
    def of(cls, cells: Sequence[str]) -> Labels:
        index: dict[str, int] = {}
        codes = np.array([index.setdefault(cell, len(index)) for cell in cells], dtype=np.intp)
        return cls(codes, list(index))

    @classmethod
    def blank(cls, length: int) -> Labels:
        return cls(np.zeros(length, np.intp), [""])

    @classmethod
    def join(cls, parts: Sequence[Labels]) -> Labels:
        index: dict[str, int] = {}
        codes = [part.map(lambda value: index.setdefault(value, len(index)), np.intp) for part in parts]
        return cls(np.concatenate(codes), list(index))

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def take(self, rows: Any) -> Labels:
        return Labels(self.codes[rows], self.values)

    def only(self, rows: Bools) -> Labels:
        """With blanks in the other rows."""
        return Labels(np.where(rows, self.codes, len(self.values)), [*self.values, ""])

    def map(self, parse: Callable[[str], Any], dtype: Any) -> Any:
        return self.spread([parse(value) for value in self.values], dtype)

    def rewritten(self, change: Callable[[str], str]) -> Labels:
        """With the same codes, so two values may now be equal. `join` merges them."""
        return Labels(self.codes, list(map(change, self.values)))

    def spread(self, per_value: Any, dtype: Any) -> Any:
        """One entry per row, from one entry per distinct value."""
        return np.asarray(per_value, dtype=dtype)[self.codes]

    def where(self, test: Callable[[str], object]) -> Bools:
        if not any(map(test, self.values)):
            return np.zeros(len(self.codes), bool)
        if all(map(test, self.values)):
            return np.ones(len(self.codes), bool)
        return self.spread([bool(test(value)) for value in self.values], bool)

    def in_use(self) -> Labels:
        """The same column without the values that no row has."""
        used = np.zeros(len(self.values), bool)
        used[self.codes] = True
        if used.all():
            return self
        return Labels(
            (np.cumsum(used) - 1)[self.codes], [self.values[i] for i in np.flatnonzero(used).tolist()]
        )

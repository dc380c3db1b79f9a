"""A finished table, with what writers need to know about it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """`columns` hold plain Python values, with None for a blank.

    `about` is the rest of the JSON object. `summary` and `remarks` are for people, so only tables and
    pages show them. `drawing` holds what a plot needs beyond the columns.
    """

    kind: str
    title: str
    columns: Mapping[str, Sequence[Any]]
    summary: str = ""
    remarks: Sequence[str] = ()
    notes: Sequence[str] = ()
    about: Mapping[str, Any] = field(default_factory=dict)
    drawing: Mapping[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in zip(*self.columns.values(), strict=True)]


def plain(values: Any, whole: bool = False) -> list[Any]:
    """An array as a column. With `whole`, counts are ints unless weights have made fractions of them."""
    blank = values != values
    if whole and (values[~blank] % 1 == 0).all():
        filled = values.copy()
        filled[blank] = 0
        column = filled.astype(int).tolist()
    else:
        column = (values + 0.0).tolist()  # adding 0 turns -0.0 into 0.0
    for row in blank.nonzero()[0].tolist():
        column[row] = None
    return column


def rows_of(columns: Mapping[str, Any], rows: Any, whole: Collection[str] = ()) -> dict[str, list[Any]]:
    """Some rows of columns that are arrays, but for the names under `team`."""
    return {
        name: [values[row] for row in rows.tolist()] if name == "team" else plain(values[rows], name in whole)
        for name, values in columns.items()
    }

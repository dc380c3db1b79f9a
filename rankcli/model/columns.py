"""A report's columns, typed so that a writer needs no name to know how to show one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from rankcli.lazy import Ints


class Kind(Enum):
    """A NAME says whose row it is, and a SIDE names any other. A RESULT starts with W, L or T, and a FORM
    is a run of such letters. A DATE is YYYY-MM-DD. A CHANGE is in places gained.
    """

    NAME = auto()
    SIDE = auto()
    TEXT = auto()
    DATE = auto()
    RESULT = auto()
    FORM = auto()
    COUNT = auto()
    FIGURE = auto()
    CHANCE = auto()
    CHANGE = auto()


@dataclass(frozen=True, eq=False)
class Column:
    """A command declares these with no `values`, and fills them with `of`. None is a blank.

    `header` is a shorter name for people. Without `decimals`, figures get enough to tell apart those in
    `scale`, or else their own. `labels` are shown in place of values, and `bars` are lengths from 0 to 1.

    A narrow screen leaves out a `minor` column. In a web page, `trends` are heights from 0 to 1 for a small
    line in each row, and `stressed` cells are bold.
    """

    name: str
    kind: Kind = Kind.FIGURE
    header: str = ""
    decimals: int | None = None
    signed: bool = False
    lower_is_better: bool = False
    values: Sequence[Any] = ()
    scale: Sequence[float] | None = None
    labels: Sequence[str | None] | None = None
    bars: Sequence[float | None] | None = None
    trends: Sequence[Sequence[float | None]] | None = None
    stressed: Sequence[bool] | None = None
    minor: bool = False

    @property
    def numeric(self) -> bool:
        return self.kind not in (Kind.NAME, Kind.SIDE, Kind.TEXT, Kind.DATE, Kind.RESULT, Kind.FORM)

    @property
    def blank(self) -> bool:
        return all(value in (None, "") for value in self.values) and not any(self.labels or ())

    def part(self, rows: slice) -> Column:
        names = ("values", "labels", "bars", "trends", "stressed")
        by_row: dict[str, Any] = {name: (each := getattr(self, name)) and each[rows] for name in names}
        return replace(self, **by_row, scale=self.scale or self.values)

    def of(self, values: Any, rows: Ints | None = None) -> Column:
        """With these values, or some rows of them. An array's NaN is a blank."""
        if not hasattr(values, "dtype"):
            return replace(self, values=values if rows is None else [values[row] for row in rows.tolist()])
        whole = self.kind in (Kind.COUNT, Kind.CHANGE)
        return replace(self, values=plain(values if rows is None else values[rows], whole))


TEAM = Column("team", Kind.NAME)
RANK = Column("rank", Kind.COUNT, lower_is_better=True)
RECORD = (
    Column("games", Kind.COUNT, "GP"),
    Column("wins", Kind.COUNT, "W"),
    Column("losses", Kind.COUNT, "L", lower_is_better=True),
    Column("ties", Kind.COUNT, "T"),
)


def record_column(
    name: str, wins: Sequence[float], losses: Sequence[float], ties: Sequence[float] = ()
) -> Column:
    """`10-2`, or `10-2-1` if anyone has a tie. It sorts by the share won."""
    rows = list(zip(wins, losses, *[ties] * any(ties), strict=True))
    form = "-".join("{}" if isinstance(each, int) else "{:.1f}" for each in rows[0])
    shares = [(won + sum(tied) / 2) / (won + lost + sum(tied) or 1) for won, lost, *tied in rows]
    return Column(name, values=shares, labels=[form.format(*row) for row in rows])


def declare(*columns: Column) -> dict[str, Column]:
    return {column.name: column for column in columns}


def fill(
    declared: Mapping[str, Column], values: Mapping[str, Any], rows: Ints | None = None
) -> dict[str, Column]:
    """A column for each of `values`, in their order."""
    return {name: declared[name].of(each, rows) for name, each in values.items()}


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

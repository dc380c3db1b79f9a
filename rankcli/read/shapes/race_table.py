"""A sheet of contests among any number, however it lays them out."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from rankcli.lazy import Ints, np
from rankcli.model.labels import Labels
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.probe import Columns
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure


@dataclass(frozen=True, eq=False)
class Cells:
    """A cell for each entry. Entries take the `columns` in turn, row by row.

    With `from_names`, the file gives the result by naming the entrants.
    """

    labels: Labels
    columns: Sequence[int]
    from_names: bool = False

    @classmethod
    def of(cls, sheet: Sheet, columns: Sequence[int]) -> Cells:
        if len(columns) == 1:
            return cls(sheet.column(columns[0]), columns)
        joined = Labels.join([sheet.column(at) for at in columns])
        return cls(Labels(joined.codes.reshape(len(columns), -1).T.ravel(), joined.values), columns)

    @classmethod
    def alike(cls, sheet: Sheet, columns: Sequence[int], values: Sequence[str]) -> Cells:
        """Every row has the same `values`, which its headers or their order give."""
        return cls(Labels(np.tile(np.arange(len(columns)), sheet.length), values), columns)

    def column(self, entry: int) -> int:
        return self.columns[entry % len(self.columns)]


@dataclass(frozen=True, eq=False)
class RaceTable:
    """A row has an entry for each of the `names`' columns. `contest` numbers each row's.

    The first of the `results` gives the order. Entries of a contest with the same `side` are one. With
    `blank_is_absent`, a blank result means that the entrant was not there. `keys` tell the contests apart.
    """

    sheet: Sheet
    columns: Columns
    guesses: Guesses
    contest: Ints
    names: Cells
    results: Mapping[Measure, Cells]
    roles: Sequence[tuple[str, int]]
    side: Labels | None = None
    keys: Sequence[int] = ()
    facts: Mapping[str, Callable[[], Labels]] = field(default_factory=dict)
    blank_is_absent: bool = False

    @property
    def width(self) -> int:
        return len(self.names.columns)


def stacked(
    sheet: Sheet, guesses: Guesses, contest: Ints, cells: list[Labels], headers: list[str], measure: Measure
) -> RaceTable:
    """A sheet's columns of contests, one below another, as `cells` of entrants, titles and results."""
    long = Sheet(
        sheet.name,
        headers,
        len(contest),
        cells.__getitem__,
        lambda at: sheet.line(at % sheet.length),
        sheet.unit,
        notes=sheet.notes,
        members=sheet.members,
    )
    return RaceTable(
        long,
        Columns(("", headers[1], ""), headers=tuple(headers)),
        guesses,
        contest,
        Cells.of(long, [0]),
        {measure: Cells.of(long, [2])},
        [("entrant", 0), ("game", 1), (measure.value, 2)],
        keys=[1],
    )

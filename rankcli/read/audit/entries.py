"""What became of each entry, where a row may hold several."""

from __future__ import annotations

from collections.abc import Callable

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.numerics.keys import least
from rankcli.read.audit.rows import Audit
from rankcli.read.shapes.race_table import Cells, RaceTable


class EntryAudit:
    """The audit of the rows, as their entries see it."""

    def __init__(self, audit: Audit, table: RaceTable) -> None:
        self.audit, self.table, self.width = audit, table, table.width
        self.contest = table.contest.repeat(self.width)

    @property
    def live(self) -> Bools:
        return self.audit.live.repeat(self.width)

    def rows(self, entries: Bools) -> Bools:
        return np.logical_or.reduce(entries.reshape(-1, self.width), axis=1)

    def lines(self, entries: Bools) -> str:
        return self.audit.lines(np.flatnonzero(self.rows(entries)))

    def reject(self, entries: Bools, message: Callable[[int], str]) -> None:
        """A message for the first such entry of each row."""
        by_row = entries.reshape(-1, self.width)
        self.audit.reject(
            self.rows(entries), lambda row: message(row * self.width + int(by_row[row].argmax()))
        )

    def cell(self, cells: Cells, entry: int) -> str:
        return self.audit.sheet.cell(entry // self.width, cells.column(entry))

    def count(self, entries: Bools) -> Ints:
        """For each entry, how many of its contest are these."""
        return np.bincount(self.contest[entries], minlength=self.contest.max() + 1)[self.contest]

    def least(self, figures: Floats) -> Floats:
        """For each entry, the least finite figure of its contest."""
        return least(self.contest, figures)

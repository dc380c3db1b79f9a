"""A sheet's columns, as the search for their roles sees them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from rankcli.read import vocabulary
from rankcli.read.columns.headers import SINGLES
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import cells
from rankcli.text import fold, squash

_SAMPLE = 200


@dataclass(frozen=True)
class Columns:
    """Squashed headers, after `--column` has renamed the `forced` ones and switched roles `off`."""

    keys: tuple[str, ...]
    forced: frozenset[int] = frozenset()
    off: frozenset[str] = frozenset()

    def named(self, role: str) -> list[int]:
        """The columns whose header is a word for `role`, best first."""
        if squash(role) in self.off:
            return []
        chosen = [at for at in self.forced if self.keys[at] == squash(role)]
        known = [at for word in SINGLES[role] for at, key in enumerate(self.keys) if key == word]
        return chosen or [at for at in known if at not in self.forced]


@dataclass(frozen=True)
class Probe:
    """Questions about a column, answered from its first distinct values."""

    sheet: Sheet
    columns: Columns

    def sample(self, column: int) -> list[str]:
        """Without blanks and repeats of the header."""
        ignored = vocabulary.BLANK | {fold(self.sheet.headers[column])}
        return [value for value in self.sheet.column(column).values[:_SAMPLE] if fold(value) not in ignored]

    def mostly(self, column: int, test: Callable[[str], object]) -> bool:
        values = self.sample(column)
        return bool(values) and 2 * sum(map(bool, map(test, values))) >= len(values)

    def numeric(self, column: int) -> bool:
        return self.mostly(column, cells.looks_numeric)

    def forced(self, column: int) -> bool:
        return column in self.columns.forced

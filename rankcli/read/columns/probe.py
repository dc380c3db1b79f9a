"""A sheet's columns, as the search for their roles sees them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

from rankcli.lazy import Floats, np, regex
from rankcli.read import vocabulary
from rankcli.read.columns.headers import MARKERS, SINGLES, Sided, sided_columns
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import numbers
from rankcli.read.values.kinds import Kind, column_kind
from rankcli.read.values.names import loose_key
from rankcli.read.values.results import read_sides
from rankcli.text import fold, squash

_SAMPLE = 200
_CONTEST_LABEL = regex(vocabulary.CONTEST_LABELS, re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    """Squashed headers, after `--column` has renamed the `forced` ones and switched roles `off`.

    An `ignored` column has no header here, and its values are never looked at. `headers` are as the file has
    them. `second_roles` are the scores that share a column with their side. `partners` are the columns of
    each side that has several, and `order` has the forced columns as they were given.
    """

    keys: tuple[str, ...]
    forced: frozenset[int] = frozenset()
    off: frozenset[str] = frozenset()
    ignored: frozenset[int] = frozenset()
    headers: tuple[str, ...] = ()
    second_roles: tuple[tuple[int, str], ...] = ()
    partners: tuple[tuple[int, ...], ...] = ()
    order: tuple[int, ...] = ()

    def given(self, *roles: str) -> list[int]:
        forced = [at for at in dict.fromkeys(self.order) if at in self.forced]
        return [at for role in roles for at in forced if self.keys[at] == role]

    @property
    def moments(self) -> list[int]:
        """The columns that the user gave for when a game was played. They still tell contests apart."""
        return self.given("date", "week", "number")

    @property
    def sided(self) -> list[Sided]:
        return sided_columns(self.keys, self.headers)

    @cached_property
    def _sided_as_written(self) -> tuple[tuple[str, ...], list[Sided]]:
        keys = (*map(squash, self.headers), *self.keys[len(self.headers) :])
        return keys, sided_columns(keys, self.headers)

    def marked_sides(self, first: int, second: int, shortest_marker: int = 0) -> dict[str, int]:
        """The families in which two headers differ only by a marker, each with the first's side."""
        keys, sided = self._sided_as_written
        spelt = keys[first] + keys[second]
        ones, others = ([each for each in sided if each.column == at] for at in (first, second))
        return {
            one.family: one.side
            for one in ones
            for other in others
            if (one.family, one.base, 1 - one.side) == (other.family, other.base, other.side)
            and any(
                len(word) >= shortest_marker and word in spelt
                for word in MARKERS.get(one.family, ([], [""]))[1]
            )
        }

    def named(self, role: str) -> list[int]:
        """The columns whose header is a word for `role`, best first."""
        if squash(role) in self.off:
            return []
        chosen = [at for at in self.forced if self.keys[at] == squash(role)]
        known = [at for word in SINGLES[role] for at, key in enumerate(self.keys) if key == word]
        return chosen or [at for at in known if at not in self.forced]

    def unclaimed(self) -> list[int]:
        """The columns about which the user has said nothing."""
        silenced = {word for role, words in SINGLES.items() if squash(role) in self.off for word in words}
        said = self.forced | self.ignored
        return [at for at, key in enumerate(self.keys) if at not in said and key not in silenced]

    def headed(self, pattern: str) -> list[int]:
        """The unclaimed columns whose whole header fits the pattern."""
        return [at for at in self.unclaimed() if re.fullmatch(pattern, self.keys[at])]


@dataclass(frozen=True)
class Probe:
    """Questions about a column, answered from its first rows."""

    sheet: Sheet
    columns: Columns
    _cells: dict[int, list[str]] = field(default_factory=dict)
    _samples: dict[int, list[str]] = field(default_factory=dict)
    _names: dict[int, list[str]] = field(default_factory=dict)
    _kinds: dict[int, Kind] = field(default_factory=dict)

    def cells(self, column: int) -> list[str]:
        """By row, with a repeat of the header as a blank. Empty rows are left out."""
        if column not in self._cells:
            header, cells = self._header(column), compress(self.sheet.peek(column), self._filled)
            self._cells[column] = ["" if cell == header else cell for cell in cells]
        return self._cells[column]

    def _header(self, column: int) -> str:
        """Under race 1, a 1 is a place and no repeat of the header."""
        return "" if (header := self.sheet.headers[column]).isdecimal() else header

    @cached_property
    def _filled(self) -> list[bool]:
        filled = list(map(bool, self.sheet.peek(0)))
        for at in range(1, len(self.sheet.headers)):
            if all(filled):
                break
            filled = [known or bool(cell) for known, cell in zip(filled, self.sheet.peek(at), strict=True)]
        return filled

    def sample(self, column: int) -> list[str]:
        """Distinct values, without blanks and repeats of the header. A blank start is looked past."""
        if column in self._samples:
            return self._samples[column]
        ignored = vocabulary.BLANK | {fold(self._header(column))}

        def given(values: list[str]) -> list[str]:
            return [value for value in values[:_SAMPLE] if fold(value) not in ignored]

        values = given(list(dict.fromkeys(self.cells(column))))
        if len(values) <= 1:
            values = given(list(self.sheet.column(column).values[:_SAMPLE]))
        self._samples[column] = values
        return values

    def kind(self, column: int) -> Kind:
        if column not in self._kinds:
            kind = column_kind(self.cells(column)[:_SAMPLE])
            self._kinds[column] = column_kind(self.sample(column)) if kind is Kind.BLANK else kind
        return self._kinds[column]

    def names(self, column: int) -> list[str]:
        """By row, in the form in which two columns' names can be compared."""
        if column not in self._names:
            keys = {cell: loose_key(cell) for cell in set(self.cells(column))}
            self._names[column] = [keys[cell] for cell in self.cells(column)]
        return self._names[column]

    def figures(self, column: int) -> Floats:
        """By row, with NaN for a cell that has no score in it."""
        cells = list(set(self.cells(column)))
        plain = dict(zip(cells, numbers.read_numbers(cells), strict=True))
        for cell in cells:
            if plain[cell] is None and (result := read_sides(cell, cell)) and result.score:
                plain[cell] = result.score[0]
        return np.array([plain[cell] for cell in self.cells(column)], float)

    def same_in_row(self, column: int, *others: int) -> float:
        """Of the rows where all are filled, the share in which `column` repeats one of the others."""
        rows = [row for row in zip(*map(self.names, (column, *others)), strict=True) if all(row)]
        return sum(row[0] in row[1:] for row in rows) / max(len(rows), 1)

    def mostly(self, column: int, test: Callable[[str], object]) -> bool:
        values = self.sample(column)
        return bool(values) and 2 * sum(map(bool, map(test, values))) >= len(values)

    def numeric(self, column: int) -> bool:
        return self.mostly(column, numbers.looks_numeric)

    def heads_contests(self, column: int) -> bool:
        """By its header, or by cells that all say so themselves, as Court 1 and Court 2 do."""
        if re.fullmatch(vocabulary.CONTEST_HEADER, self.columns.keys[column]):
            return True
        return len(labels := self.sample(column)) > 1 and all(map(_CONTEST_LABEL.fullmatch, labels))

    def forced(self, column: int) -> bool:
        return column in self.columns.forced

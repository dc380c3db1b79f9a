"""One identity for each team, however its name is typed."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping

from rankcli.lazy import Floats, Ints, np
from rankcli.model import Labels
from rankcli.text import fold

_POLL_RANK = re.compile(r"(\(\d{1,2}\)\s*|(#|No\. ?)\d{1,2}\s+)(?=\S)")


def bare_name(cell: str) -> str:
    """A name with single spaces and composed accents, and without a poll rank such as `(8)` before it."""
    if cell[:1] in "(#N" and (rank := _POLL_RANK.match(cell)):
        cell = cell[rank.end() :]
    return " ".join((cell if cell.isascii() else unicodedata.normalize("NFC", cell)).split())


def loose_key(cell: str) -> str:
    """What is left of a name for telling whether two cells of a row mean the same side."""
    return fold(bare_name(cell)).removesuffix(".0")


def which_side(named: Labels, first: Labels, second: Labels) -> Floats:
    """1 where a row names its first side, 0 where it names the second, and NaN elsewhere."""
    share = np.full(len(named.codes), np.nan)
    for key in (loose_key, fold):  # the exact spelling has the last word
        index: dict[str, int] = {}
        name, *sides = (
            column.spread([index.setdefault(key(cell), len(index)) for cell in column.values], np.int32)
            for column in (named, first, second)
        )
        share[name == sides[1]], share[name == sides[0]] = 0, 1
    return share


class Roster:
    """Numbers the teams across all files. `aliases` maps folded ids and other names to a team's own."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self._aliases = aliases
        self._by_key: dict[str, int] = {}
        self._by_cell: dict[str, int] = {}
        self._names: list[str] = []
        self._variants: dict[int, set[str]] = {}
        self._columns: list[Labels] = []

    def number(self, column: Labels) -> Ints:
        self._columns.append(column)
        known = self._by_cell
        return column.spread(
            [known[cell] if cell in known else self._enrol(cell) for cell in column.values], np.intp
        )

    def _enrol(self, cell: str) -> int:
        name = bare_name(cell)
        if name.endswith(".0") and name[:-2].isdigit():  # an id that has been through a float
            name = name[:-2]
        key = fold(name)
        if key in self._aliases:
            name = self._aliases[key]
            key = fold(name)
        team = self._by_cell[cell] = self._by_key.setdefault(key, len(self._names))
        if team == len(self._names):
            self._names.append(name)
        elif name != self._names[team]:
            self._variants.setdefault(team, {self._names[team]}).add(name)
        return team

    def names(self) -> list[str]:
        """Each team's commonest spelling; of equals, the one in mixed case."""
        if not self._variants:
            return self._names
        uses = dict.fromkeys((name for variants in self._variants.values() for name in variants), 0)
        for column in self._columns:
            for cell, times in zip(column.values, np.bincount(column.codes).tolist(), strict=False):
                if self._by_cell[cell] in self._variants and (name := bare_name(cell)) in uses:
                    uses[name] += times
        names = list(self._names)
        for team, variants in self._variants.items():
            names[team] = min(variants, key=lambda name: (-uses[name], name.islower(), name.isupper(), name))
        return names

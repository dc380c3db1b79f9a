"""One identity for each team, across all the files of a run."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rankcli.lazy import Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, occurrence
from rankcli.read.audit.guesses import Guesses
from rankcli.read.values.names import loose_key, split_rank, tidy_name
from rankcli.read.values.tags import without_remark
from rankcli.text import fold, quoted


@dataclass(frozen=True, eq=False)
class Named:
    """A file's columns of names. Those with the same number in `contest`, or else in one row, meet."""

    columns: Sequence[Labels]
    guesses: Guesses
    contest: Ints | None = None


@dataclass(frozen=True)
class _Style:
    """How a rank is written: the signs around its number, unless it comes `after` the name."""

    signs: str = ""
    after: bool = False


class Roster:
    """`aliases` maps folded ids and other names to a team's own.

    `ranked` cells have a rank to take off, and `remarked` ones a remark in brackets.
    """

    def __init__(
        self,
        aliases: Mapping[str, str],
        ranked: frozenset[str] = frozenset(),
        remarked: frozenset[str] = frozenset(),
    ) -> None:
        self._aliases, self._ranked, self._remarked = aliases, ranked, remarked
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

    def _spelling(self, cell: str) -> str:
        name = split_rank(cell)[1] if cell in self._ranked else cell
        return tidy_name(without_remark(name) if cell in self._remarked else name)

    def _enrol(self, cell: str) -> int:
        name = self._spelling(cell)
        key = fold(name)
        if self._aliases and (known := self._aliases.get(fold(cell), self._aliases.get(key))):
            name, key = known, fold(known)
        team = self._by_cell[cell] = self._by_key.setdefault(key, len(self._names))
        if team == len(self._names):
            self._names.append(name)
        elif name != self._names[team]:
            self._variants.setdefault(team, {self._names[team]}).add(name)
        return team

    def name(self, team: int) -> str:
        return self._names[team]

    def names(self) -> list[str]:
        """Each team's commonest spelling; of equals, the one in mixed case."""
        if not self._variants:
            return self._names
        uses = dict.fromkeys((name for variants in self._variants.values() for name in variants), 0)
        for column in self._columns:
            for cell, times in zip(column.values, np.bincount(column.codes).tolist(), strict=False):
                if self._by_cell[cell] in self._variants and (name := self._spelling(cell)) in uses:
                    uses[name] += times
        names = list(self._names)
        for team, variants in self._variants.items():
            names[team] = min(variants, key=lambda name: (-uses[name], name.islower(), name.isupper(), name))
        return names


def ranked_cells(files: Sequence[Named], aliases: Mapping[str, str]) -> frozenset[str]:
    """The cells like `#3 Ash` whose number is a rank, and not part of a name like `No. 1 Squadron`."""
    cells = dict.fromkeys(cell for file in files for side in file.columns for cell in side.values)
    by_style = defaultdict(list)
    for cell in cells:
        if mark := split_rank(cell)[0]:
            before = cell.startswith(mark) or mark == "*"
            by_style[_Style(re.sub(r"[\d\s]", "", mark)) if before else _Style(after=True)].append(cell)
    if not by_style:
        return frozenset()
    rivals = {name for file in files for name in _meeting_themselves(file)}
    ranked: set[str] = set()
    for style, marked in by_style.items():
        elsewhere = {*aliases, *map(loose_key, cells.keys() - marked)}
        marked = [cell for cell in marked if loose_key(cell) not in rivals]
        if not marked:
            continue
        file = next(file for file in files if any(marked[0] in side.values for side in file.columns))
        reading = ("bare", "each has a box or a lane", True) if _have_lanes(file) else None
        if file.guesses.choose("names", *reading or _reading(style, marked, elsewhere)) == "bare":
            ranked.update(marked)
    return frozenset(ranked)


def _meeting_themselves(file: Named) -> set[str]:
    """The names that would play themselves if their numbers came off."""
    both = Labels.join([side.rewritten(loose_key) for side in file.columns])
    if file.contest is None:
        twice = both.codes[: len(both.codes) // 2][np.equal(*np.split(both.codes, 2))]
    else:
        twice = both.codes[occurrence(identify(file.contest, both.codes)) > 0]
    return {both.values[code] for code in twice.tolist()}


def _have_lanes(file: Named) -> bool:
    """Whether most have one of a few marks, which nobody else in their race has."""
    if file.contest is None:
        return False
    marks = Labels.join([file.columns[0].rewritten(lambda cell: split_rank(cell)[0].strip())])
    marked = marks.where(bool)
    if marked.sum() <= 0.5 * file.columns[0].where(bool).sum() or 3 * len(marks.values) > len(
        file.columns[0].values
    ):
        return False
    return bool((occurrence(identify(file.contest, marks.codes)) > 0)[marked].mean() < 0.02)


def _reading(style: _Style, marked: Sequence[str], elsewhere: set[str]) -> tuple[str, str, bool]:
    """Whether the marks of one style are ranks, the evidence, and whether that may be wrong to any effect."""
    marks, holders = defaultdict(list), defaultdict(set)
    for cell in marked:
        marks[loose_key(cell)].append(cell)
        holders[split_rank(cell)[0].strip()].add(loose_key(cell))
    changing = [cells for cells in marks.values() if len(cells) > 1]
    also_bare = [cell for cell in marked if loose_key(cell) in elsewhere]
    if style.signs == "()":
        return "bare", f"{quoted(marked[0])} is how polls are written", False
    if also_bare and not style.after:
        return "bare", f"{quoted(also_bare[0])} also appears without that mark", style.signs == "*"
    if len(changing) > 2 or (changing and not style.after and max(map(len, holders.values())) > 1):
        return (
            "bare",
            f"the numbers change, as from {quoted(changing[0][0])} to {quoted(changing[0][1])}",
            True,
        )
    example = (changing[0] if changing else also_bare or marked)[0]
    return (
        "as-written",
        f"too little shows that {quoted(example)} has a rank or mark in it",
        bool(changing or also_bare),
    )

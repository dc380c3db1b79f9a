"""The columns that `--with` names, as terms of a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rankcli.choose.teams import find_name
from rankcli.errors import DataError
from rankcli.lazy import Floats, Ints, np
from rankcli.model.entries import Entries, interleave
from rankcli.model.games import Games
from rankcli.model.labels import Labels
from rankcli.model.terms import SIZE, Form, Term
from rankcli.read.values import marks, numbers
from rankcli.text import count, fold, listing, quoted, squash, suggestion


@dataclass(frozen=True)
class TermColumn:
    """`name` is as the user gave it, and `header` as the source has it."""

    name: str
    form: Form
    header: str = ""

    def read(self, games: Games) -> Term:
        entries, source = games.entries, games.source
        if not self.header:
            return Term(self.name, self.form, 1.0 * entries.headcounts)
        if self.header in source.stats:
            return Term(self.name, self.form, interleave(*map(games.from_rows, source.stats[self.header]())))
        if self.header in source.facts:
            cells = games.fact(self.header)
        else:
            cells = games.column(self.header).take(entries.contest)
        if self.form is Form.NUMBERS:
            return Term(self.name, self.form, cells.spread(numbers.read_numbers(cells.values), float))
        first: dict[str, int] = {}
        codes = [
            np.nan if marks.is_blank(cell) else first.setdefault(fold(cell), at)
            for at, cell in enumerate(cells.values)
        ]
        return Term(self.name, self.form, cells.spread(codes, float), cells.values)

    def latest(self, past: Games, entries: Entries) -> Floats:
        """For each of these sides, the last value that its first member had. A label belongs to no side."""
        if not self.header:
            return 1.0 * entries.headcounts
        values = self.read(past).values[past.entries.side]
        given, last = np.flatnonzero(~np.isnan(values)), np.full(len(past.teams), -1)
        if self.form is not Form.LABEL:
            np.maximum.at(last, past.entries.team[given], given)
        team: Ints = entries.team[entries.first_member[:-1]]
        return np.append(values, np.nan)[last[team]]

    def for_forecast(self, past: Games, fixtures: Games | Entries) -> Term:
        """The fixture's own value, or else the side's latest."""
        if isinstance(fixtures, Entries):
            return Term(self.name, self.form, self.latest(past, fixtures))
        own = self.read(fixtures)
        blank = np.isnan(own.values)
        return replace(own, values=np.where(blank, self.latest(past, fixtures.entries), own.values))


def term_columns(games: Games, wanted: Sequence[str]) -> list[TermColumn]:
    names = dict.fromkeys(part.strip() for text in wanted for part in text.split(","))
    found = list({(each := _find(games, name)).header: each for name in names}.values())
    return found + [TermColumn(SIZE, Form.NUMBERS)] * (games.lineups is not None and games.lineups.uneven)


def blank_notes(games: Games, terms: Sequence[Term]) -> list[str]:
    notes = []
    for term in terms:
        if len(blank := np.unique(games.entries.contest[np.isnan(term.values)])) == len(games) and (
            term.form is Form.NUMBERS or np.isnan(term.values).all()
        ):
            raise DataError(f"No game that was chosen has {term.name} for every side. Try another --with.")
        if len(blank):
            notes.append(
                f"{term.name} is blank in {count(len(blank), 'game')}, which counted without it, starting "
                f"with {games.describe(blank[0])}."
            )
    return notes


def _find(games: Games, name: str) -> TermColumn:
    source = games.source
    sided = [*(stat for stat in source.stats if stat != "points"), *source.facts]
    header = find_name(name, sided) or _with_an_ending(name, sided)
    if header and header in source.stats:
        return TermColumn(name, Form.NUMBERS, header)
    if header:
        cells = games.fact(header)
        if games.racing and not games.entries.varies(cells.codes).any():
            return TermColumn(name, Form.LABEL, header)
        return TermColumn(name, Form.NUMBERS if _are_numbers(header, cells) else Form.NAMES, header)
    if header := find_name(name, source.columns):
        return TermColumn(name, Form.LABEL, header)
    known = list(dict.fromkeys([*sided, *source.columns]))
    raise DataError(
        f"{source.name} has no column {quoted(name)} for --with; it has "
        f"{listing(known, most=30)}.{suggestion(name, known)}"
    )


def _with_an_ending(name: str, headers: Sequence[str]) -> str | None:
    """constructor finds constructorName, or else constructorId."""
    spelt = {squash(header): header for header in headers}
    return spelt.get(squash(name) + "name") or spelt.get(squash(name) + "id")


def _are_numbers(header: str, cells: Labels) -> bool:
    used = cells.in_use().values
    figures = numbers.read_numbers(used)
    if squash(header).endswith("id") or 2 * figures.count(None) > len(used) - sum(map(marks.is_blank, used)):
        return False
    if None in figures:
        raise DataError(
            f"--with {header} holds numbers, but {quoted(used[figures.index(None)])} is not one. Correct it, "
            "or leave the cell blank."
        )
    return True

"""Further terms in a side's strength: those of `--with`, and its size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from rankcli.lazy import Floats, Ints, np
from rankcli.model.entries import Entries
from rankcli.numerics.keys import totals

SIZE = "side size"
# A key holds a term's number, one of its labels and a team, so a team's own key is its number.
_BITS = 28


class Form(Enum):
    """NAMES are rated and added to their side. A game's LABEL gives each of its members an offset."""

    NAMES = auto()
    LABEL = auto()
    NUMBERS = auto()


@dataclass(frozen=True, eq=False)
class Term:
    """`values` has a number for each side, or else its place in `labels`. A blank is NaN."""

    name: str
    form: Form
    values: Floats
    labels: Sequence[str] = ()

    def take(self, sides: Any) -> Term:
        return replace(self, values=self.values[sides])


@dataclass(frozen=True, eq=False)
class Parts:
    """What is added up to give each side's strength. Each part has a share of the unknown with its key."""

    side: Ints
    key: Ints
    share: Floats

    @classmethod
    def of(cls, entries: Entries, terms: Sequence[Term]) -> Parts:
        """The members come first. One numbered -1 has no offsets."""
        found = [(entries.side, entries.team, entries.share)]
        for number, term in enumerate(rated(terms), 1):
            own = term.form is Form.LABEL
            side = entries.side if own else np.arange(len(term.values))
            team, share = (entries.team, entries.share) if own else (0 * side, np.ones(len(side)))
            given = ~np.isnan(term.values[side]) & (team >= 0)
            label = term.values[side[given]].astype(np.int64)
            found.append((side[given], (number << _BITS | label) << _BITS | team[given], share[given]))
        return cls(*map(np.concatenate, zip(*found, strict=True))) if len(found) > 1 else cls(*found[0])

    def total(self, by_part: Floats) -> Floats:
        return totals(self.side, self.share * by_part)


def rated(terms: Sequence[Term]) -> list[Term]:
    return [term for term in terms if term.form is not Form.NUMBERS]


def term_of(keys: Ints) -> Ints:
    """0 for a team, and then the place among the `rated` terms."""
    return np.maximum(keys, 0) >> 2 * _BITS


def figures(entries: Entries, terms: Sequence[Term]) -> Floats:
    """A column for each term of numbers: a side's lead over its contest's mean, or 0 if any is blank."""
    columns = [
        np.nan_to_num(
            term.values - (np.bincount(entries.contest, term.values) / entries.sizes)[entries.contest]
        )
        for term in terms
        if term.form is Form.NUMBERS
    ]
    return np.column_stack(columns) if columns else np.zeros((len(entries.contest), 0))


def look_up(known: Ints, keys: Ints) -> Ints:
    """Where each key is among the known ones, or -1."""
    order = np.append(np.argsort(known), -1)
    found = order[np.searchsorted(known[order[:-1]], keys)]
    return np.where(np.append(known, -2)[found] == keys, found, -1)


def describe(
    terms: Sequence[Term], teams: Sequence[str], keys: Ints, values: Floats, coefficients: Floats
) -> dict[str, Any]:
    """The fitted terms under their names. The larger lists are functions, which only a report calls."""
    numeric = [term.name for term in terms if term.form is Form.NUMBERS]
    slopes = dict(zip(numeric, coefficients.tolist(), strict=True))
    fitted: dict[str, Any] = {"size_edge": slopes.pop(SIZE)} if SIZE in slopes else {}

    def named() -> dict[str, Any]:
        found: dict[str, Any] = {term.name: {} for term in rated(terms)}
        order = np.argsort(-values, kind="stable")
        for key, value in zip(keys[order].tolist(), values[order].tolist(), strict=True):
            if number := key >> 2 * _BITS:
                term, (label, team) = rated(terms)[number - 1], divmod(key % (1 << 2 * _BITS), 1 << _BITS)
                if term.form is Form.LABEL:
                    found[term.name].setdefault(term.labels[label], {})[teams[team]] = value
                else:
                    found[term.name][term.labels[label]] = value
        return found | slopes

    return fitted | ({"with": named} if slopes or rated(terms) else {})

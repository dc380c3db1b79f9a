"""The columns of a design in which a side is its members' mean plus any further terms."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rankcli.lazy import Floats, Ints, Matrix, np, sparse
from rankcli.model.terms import Form, Parts, describe, figures, look_up, term_of

if TYPE_CHECKING:
    from rankcli.model.lineups import Lineups
    from rankcli.model.ratings import Matchups

# A name's rating or an offset is pulled toward 0 as if by this many games.
_SHRINKAGE = 10.0


@dataclass(frozen=True, eq=False)
class Unknowns:
    """`keys` are the teams and then the terms' ratings, of which `sides` has each side's shares.

    `effects` are the terms of numbers, divided by `units` so that no gap is over 1.
    """

    lineups: Lineups
    keys: Ints
    sides: Matrix
    effects: Floats
    units: Floats

    @classmethod
    def of(cls, lineups: Lineups) -> Unknowns:
        parts, numbers = Parts.of(lineups.entries, lineups.terms), figures(lineups.entries, lineups.terms)
        further = term_of(parts.key) > 0
        keys, columns = np.unique(parts.key[further], return_inverse=True)
        # scipy keeps the width of the indices that it is given, and narrow ones make its products quicker.
        side, column = parts.side.astype(np.int32), parts.key.astype(np.int32)
        column[further] = lineups.size + columns
        shape = len(numbers), lineups.size + len(keys)
        sides = sparse.csr_array((parts.share, (side, column)), shape)
        units = 2 * np.abs(numbers).max(axis=0, initial=0)
        units[units == 0] = 1
        return cls(lineups, np.append(np.arange(lineups.size), keys), sides, numbers / units, units)

    @property
    def groups(self) -> Ints:
        """The teams that meet, and then all the terms' ratings."""
        teams = self.lineups.graph.groups
        return np.append(teams, np.full(len(self.keys) - len(teams), teams.max() + 1))

    @property
    def effect_names(self) -> list[str]:
        return [f"the effect of {term.name}" for term in self.lineups.terms if term.form is Form.NUMBERS]

    def shrinkage(self, per_game: float) -> Floats:
        """A ridge for each key, given the curvature of one game."""
        return _SHRINKAGE * per_game * (term_of(self.keys) > 0)

    def padded(self, by_team: Floats) -> Floats:
        return np.append(by_team, np.zeros(len(self.keys) - len(by_team)))

    def describe(self, values: Floats, effects: Floats) -> dict[str, Any]:
        lineups = self.lineups
        return describe(lineups.terms, lineups.teams, self.keys, values, self._coefficients(effects))

    def leads(self, games: Matchups, values: Floats, effects: Floats) -> Floats:
        """What the terms add to the home side's lead."""
        parts = Parts.of(games.entries, games.terms)
        added = np.append(values, 0)[look_up(self.keys, parts.key)] * (term_of(parts.key) > 0)
        by_side = parts.total(added) + figures(games.entries, games.terms) @ self._coefficients(effects)
        return by_side[::2] - by_side[1::2]

    def _coefficients(self, effects: Floats) -> Floats:
        """A home edge may follow the terms' own effects."""
        return effects[: len(self.units)] / self.units

"""What a method rates. A contest has sides, each with a credit, and a side has members.

`Credits` stores contests between two teams, and `Lineups` any others. A method takes the view that it needs:
`pairs()`, `comparisons()`, or the contests themselves, in order.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from rankcli.lazy import Bools, Floats, Ints, Matrix, np, sparse
from rankcli.model.prior import Prior
from rankcli.numerics.design import Design
from rankcli.numerics.graph import Graph

if TYPE_CHECKING:
    from rankcli.model.credits import Credits


@dataclass(frozen=True, eq=False)
class Comparisons:
    """A row for each two sides that met. Unless sides are teams, `lineups` has their members' shares."""

    sides: Graph
    first_credit: Floats
    second_credit: Floats
    weight: Floats
    hosted: Bools
    lineups: Matrix | None = None

    def per_team(self, at_first: Floats, at_second: Floats) -> Floats:
        """For each team, its share of the sum of its sides' values."""
        sums = self.sides.total(at_first, at_second)
        return sums if self.lineups is None else sums @ self.lineups

    def design(self, home_edge: bool = False) -> Design:
        """Each row's gap is the first side's strength less the second's, and then any home edge."""
        return Design.of(self.sides, self.lineups, [1.0 * self.hosted] if home_edge else [])

    def scoring_design(self) -> Design:
        """The first sides' scores and then the second's, each as an attack less a defense.

        The attacks come before the defenses. The effects are a common level and the home edge.
        """
        first, second, size = self.sides.first, self.sides.second, self.sides.size
        scores = Graph(2 * size, np.concatenate([first, second]), size + np.concatenate([second, first]))
        lineups = None if self.lineups is None else sparse.block_diag([self.lineups] * 2, "csr")
        return Design.of(
            scores, lineups, [np.ones(len(scores)), np.concatenate([self.hosted / 2, self.hosted / -2])]
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Contests(ABC):
    """The arrays have an entry for each contest. Where `hosted`, its first side is at home.

    Teams are numbered from 0, and each has a contest or a prior. More credit is better. If `reversed`, it
    comes from a figure where less is.
    """

    teams: Sequence[str]
    weight: Floats
    hosted: Bools
    time: Floats | None = None
    stat: str = "points"
    reversed: bool = False
    prior: Prior | None = None

    @abstractmethod
    def pairs(self) -> Credits:
        """The games between two teams that the contests imply. Each is worth one game to an entrant."""

    @abstractmethod
    def comparisons(self) -> Comparisons:
        """Every two sides of each contest, with their members."""

    @property
    @abstractmethod
    def graph(self) -> Graph:
        """Edges that join the teams of each contest."""

    @abstractmethod
    def debuts(self) -> Ints:
        """A key that sorts the teams by their first appearance, and those with none last."""

    @abstractmethod
    def kinds(self, timed: bool) -> tuple[Ints, Ints]:
        """A number for each contest, shared by those that a method cannot tell apart; and one of each."""

    @abstractmethod
    def _count_games(self) -> Floats: ...

    @abstractmethod
    def _sides_of(self, contests: Any) -> dict[str, Any]:
        """The fields that say who took part and how they did, for some of the contests."""

    @abstractmethod
    def _numbered(self, number: Ints) -> dict[str, Any]:
        """The fields that hold teams' numbers, changed to these."""

    def __len__(self) -> int:
        return len(self.weight)

    @property
    def size(self) -> int:
        return len(self.teams)

    @cached_property
    def games(self) -> Floats:
        """Each team's number of contests, weighted."""
        return self._count_games()

    @property
    def experience(self) -> Floats:
        """Each team's games, with those that a prior on it is worth."""
        return self.games + (self.prior.weight * ~np.isnan(self.prior.values) if self.prior else 0)

    def take(self, contests: Any) -> Self:
        """Some of the contests, among the same teams."""
        time = None if self.time is None else self.time[contests]
        return replace(
            self,
            weight=self.weight[contests],
            hosted=self.hosted[contests],
            time=time,
            **self._sides_of(contests),
        )

    def last_year(self) -> Self:
        return self if self.time is None else self.take(self.time > self.time.max() - 365)

    def renumbered(self, teams: Ints) -> Self:
        """The same contests among `teams` alone, numbered in that order."""
        prior = self.prior and self.prior.take(teams)
        if np.array_equal(teams, np.arange(len(teams))):
            return replace(self, teams=self.teams[: len(teams)], prior=prior)
        number = np.empty(self.size, np.intp)
        number[teams] = np.arange(len(teams))
        return replace(
            self, teams=[self.teams[team] for team in teams.tolist()], prior=prior, **self._numbered(number)
        )

    def compact(self) -> tuple[Self, Ints]:
        """Without the teams that have no game; also the old numbers of those that stay."""
        present = np.flatnonzero(self.games > 0)
        if len(present) == self.size:
            return self, present
        return self.renumbered(present)._having(self.games[present]), present

    def prefixes(self, ends: Iterable[int]) -> Iterator[Self]:
        """The contests before each of these rising positions. Each costs only what it adds to the last."""
        games, done = np.zeros(self.size), 0
        for end in ends:
            games, done = games + self.take(slice(done, end)).games, end
            yield self.take(slice(end))._having(games)

    def _having(self, games: Floats) -> Self:
        vars(self)["games"] = games  # as cached_property would
        return self

"""Contests with any number of sides, and sides with any number of members."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rankcli.lazy import Floats, Ints, np, sparse
from rankcli.model.contests import Comparisons, Contests
from rankcli.model.credits import Credits
from rankcli.numerics.graph import Graph
from rankcli.numerics.keys import first_appearances, ranges


@dataclass(frozen=True, eq=False, kw_only=True)
class Lineups(Contests):
    """`contest` and `credit` have an entry for each side; `side` and `team` one for each member.

    Sides are in the order of their contests, and members in the order of their sides. If `stat` is wins, the
    credits only give the sides' order.
    """

    contest: Ints
    credit: Floats
    side: Ints
    team: Ints

    def comparisons(self) -> Comparisons:
        sizes = np.bincount(self.contest, minlength=len(self))
        sides = np.arange(len(self.contest))
        first, later = ranges(sides + 1, np.cumsum(sizes)[self.contest] - sides - 1)
        contest, ours, theirs = self.contest[first], self.credit[first], self.credit[later]
        if self.stat == "wins":
            ours, theirs = (1 + np.sign(ours - theirs)) / 2, (1 + np.sign(theirs - ours)) / 2
        weight = self.weight[contest] / (sizes[contest] - 1)
        hosted = self.hosted[contest] & (first == (np.cumsum(sizes) - sizes)[contest])
        if len(self.team) == len(sides):
            return Comparisons(
                Graph(self.size, self.team[first], self.team[later]), ours, theirs, weight, hosted
            )
        shares = 1 / np.bincount(self.side)[self.side]
        lineups = sparse.csr_array((shares, (self.side, self.team)), (len(sides), self.size))
        return Comparisons(Graph(len(sides), first, later), ours, theirs, weight, hosted, lineups)

    def pairs(self) -> Credits:
        """Between sides of unequal size, the larger side's members get the one game."""
        met = self.comparisons()
        first, second = met.sides.first, met.sides.second
        rows, home, away, weight = np.arange(len(first)), first, second, met.weight
        if met.lineups is not None:
            sizes = np.bincount(self.side)
            starts = np.cumsum(sizes) - sizes
            rows, cells = ranges(0 * first, sizes[first] * sizes[second])
            ours, theirs = np.divmod(cells, sizes[second][rows])
            home, away = self.team[starts[first][rows] + ours], self.team[starts[second][rows] + theirs]
            weight = (weight / np.minimum(sizes[first], sizes[second]))[rows]
        sides = np.bincount(self.contest, minlength=len(self))
        return Credits(
            teams=self.teams,
            home=home,
            away=away,
            home_credit=met.first_credit[rows],
            away_credit=met.second_credit[rows],
            weight=weight,
            hosted=met.hosted[rows],
            time=None if self.time is None else np.repeat(self.time, sides * (sides - 1) // 2)[rows],
            stat=self.stat,
            reversed=self.reversed,
            prior=self.prior,
        )

    @cached_property
    def graph(self) -> Graph:
        contest = self.contest[self.side]
        return Graph(self.size, self.team[:-1], self.team[1:]).take(contest[:-1] == contest[1:])

    def debuts(self) -> Ints:
        return first_appearances(self.size, self.team, self.team)

    def kinds(self, timed: bool) -> tuple[Ints, Ints]:
        return np.arange(len(self)), np.arange(len(self))

    def _count_games(self) -> Floats:
        return np.bincount(self.team, self.weight[self.contest[self.side]], self.size).astype(float)

    def _sides_of(self, contests: Any) -> dict[str, Any]:
        contest, sides = _within(self.contest, np.arange(len(self))[contests])
        side, members = _within(self.side, sides)
        return {"contest": contest, "credit": self.credit[sides], "side": side, "team": self.team[members]}

    def _numbered(self, number: Ints) -> dict[str, Any]:
        return {"team": number[self.team]}


def _within(owners: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """The rows that belong to each chosen owner in turn, after which of those it is."""
    starts = np.searchsorted(owners, chosen)
    return ranges(starts, np.searchsorted(owners, chosen, side="right") - starts)

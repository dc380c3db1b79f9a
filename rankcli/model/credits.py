"""Games: contests with two sides of one team each. This is what a plug-in is given."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rankcli.lazy import Floats, Ints, Matrix, np
from rankcli.model.contests import Comparisons, Contests
from rankcli.numerics.graph import Graph
from rankcli.numerics.keys import first_appearances, identify


@dataclass(frozen=True, eq=False, kw_only=True)
class Credits(Contests):
    """A credit for each side of each game. If `reversed`, a side's credit is the other side's figure.

    In a blend, `mixture` holds each statistic's share and credits.
    """

    home: Ints
    away: Ints
    home_credit: Floats
    away_credit: Floats
    mixture: tuple[tuple[float, Floats, Floats], ...] = ()

    def pairs(self) -> Credits:
        return self

    def comparisons(self) -> Comparisons:
        return Comparisons(self.graph, self.home_credit, self.away_credit, self.weight, self.hosted)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.size, self.home, self.away)

    @cached_property
    def draw_rate(self) -> float:
        return float(np.average(self.home_credit == self.away_credit, weights=self.weight))

    @property
    def matrix(self) -> Matrix:
        """S, as a `scipy.sparse.csr_array`. `S[i, j]` is the sum of i's credits against j."""
        return self.graph.matrix(*self.weighted).tocsr()

    @property
    def weighted(self) -> tuple[Floats, Floats]:
        """The home and away credits, times the weights."""
        return weigh(self.home_credit, self.weight), weigh(self.away_credit, self.weight)

    @property
    def blend(self) -> list[tuple[float, Credits]]:
        """Each statistic's share, with the games that have it."""
        parts = [
            (share, replace(self, home_credit=home, away_credit=away, mixture=()).take(~np.isnan(home)))
            for share, home, away in self.mixture
        ]
        return parts or [(1.0, self)]

    def opposition(self, ratings: Floats) -> Floats:
        return self.graph.total(
            weigh(ratings[self.away], self.weight), weigh(ratings[self.home], self.weight)
        )

    def debuts(self) -> Ints:
        return first_appearances(self.size, self.home, self.away)

    def kinds(self, timed: bool) -> tuple[Ints, Ints]:
        sides = [side for _, *both in self.mixture for side in both] or [self.home_credit, self.away_credit]
        times = [self.time] if timed and self.time is not None else []
        kinds = identify(self.home, self.away, *sides, self.hosted, self.weight, *times)
        return kinds, np.unique(kinds, return_index=True)[1]

    def _count_games(self) -> Floats:
        return self.graph.total(self.weight, self.weight)

    def _sides_of(self, contests: Any) -> dict[str, Any]:
        return {
            **{
                name: getattr(self, name)[contests] for name in ("home", "away", "home_credit", "away_credit")
            },
            "mixture": tuple((share, home[contests], away[contests]) for share, home, away in self.mixture),
        }

    def _numbered(self, number: Ints) -> dict[str, Any]:
        return {"home": number[self.home], "away": number[self.away]}


def weigh(values: Floats, weight: Floats) -> Floats:
    """With no copy where every weight is 1, as it is in most files."""
    return values if (weight == 1).all() else values * weight

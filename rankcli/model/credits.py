"""What a method is given, and the sparse matrix of pairs that it makes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.prior import Prior
from rankcli.numerics.graph import Graph, blocks
from rankcli.numerics.keys import identify
from rankcli.numerics.sparse import Sparse


@dataclass(frozen=True, eq=False)
class Credits:
    """What a method rates: a credit for each side of each game, where more is better.

    Teams are numbered from 0, and each has a game or a prior. If `reversed`, a side's credit is the other
    side's figure. In a blend, `mixture` holds each statistic's share and
    credits. `evidence` holds the home margins in further statistics, NaN where they are blank.
    """

    teams: Sequence[str]
    home: Ints
    away: Ints
    home_credit: Floats
    away_credit: Floats
    weight: Floats
    hosted: Bools
    time: Floats | None = None
    stat: str = "points"
    reversed: bool = False
    prior: Prior | None = None
    evidence: Mapping[str, Floats] = field(default_factory=dict)
    mixture: tuple[tuple[float, Floats, Floats], ...] = ()

    def __len__(self) -> int:
        return len(self.home)

    @property
    def size(self) -> int:
        return len(self.teams)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.size, self.home, self.away)

    @cached_property
    def games(self) -> Floats:
        """Each team's number of games, weighted."""
        return self.graph.total(self.weight, self.weight)

    @property
    def experience(self) -> Floats:
        """Each team's games, with those that a prior on it is worth."""
        return self.games + (self.prior.weight * ~np.isnan(self.prior.values) if self.prior else 0)

    @cached_property
    def draw_rate(self) -> float:
        return float(np.average(self.home_credit == self.away_credit, weights=self.weight))

    @property
    def matrix(self) -> Sparse:
        """S, where `S[i, j]` is the sum of i's credits against j."""
        return Sparse(self.graph, self.weighted(self.home_credit), self.weighted(self.away_credit))

    def weighted(self, values: Floats) -> Floats:
        return values if self._unweighted else values * self.weight

    @cached_property
    def _unweighted(self) -> bool:
        return bool((self.weight == 1).all())

    def pairs(self) -> tuple[Sparse, Floats]:
        """S with one edge for each pair that met, and how many games each pair played."""
        return _merge_pairs(self.matrix, self.weight)

    @property
    def blend(self) -> list[tuple[float, Credits]]:
        """Each statistic's share, with the games that have it."""
        parts = [
            (share, replace(self, home_credit=home, away_credit=away, mixture=()).take(~np.isnan(home)))
            for share, home, away in self.mixture
        ]
        return parts or [(1.0, self)]

    def take(self, games: Any) -> Credits:
        """Some of the games, among the same teams."""
        arrays = ("home", "away", "home_credit", "away_credit", "weight", "hosted", "time")
        taken = {name: array[games] for name in arrays if (array := getattr(self, name)) is not None}
        mixture = tuple((share, home[games], away[games]) for share, home, away in self.mixture)
        evidence = {name: margins[games] for name, margins in self.evidence.items()}
        return replace(self, **taken, mixture=mixture, evidence=evidence)

    def last_year(self) -> Credits:
        return self if self.time is None else self.take(self.time > self.time.max() - 365)

    def kinds(self, timed: bool) -> tuple[Ints, Ints]:
        """A number for each game, shared by games that a method cannot tell apart; and one game of each."""
        sides = [side for _, *both in self.mixture for side in both] or [self.home_credit, self.away_credit]
        times = [self.time] if timed and self.time is not None else []
        kinds = identify(self.home, self.away, *sides, self.hosted, self.weight, *times)
        return kinds, np.unique(kinds, return_index=True)[1]

    def renumbered(self, teams: Ints) -> Credits:
        """The same games among `teams` alone, numbered in that order."""
        number = np.empty(self.size, np.intp)
        number[teams] = np.arange(len(teams))
        same = np.array_equal(teams, np.arange(len(teams)))
        return replace(
            self,
            teams=self.teams[: len(teams)] if same else [self.teams[team] for team in teams.tolist()],
            home=self.home if same else number[self.home],
            away=self.away if same else number[self.away],
            prior=self.prior and self.prior.take(teams),
        )

    def compact(self) -> tuple[Credits, Ints]:
        """Without the teams that have no game; also the old numbers of those that stay."""
        present = np.flatnonzero(self.games > 0)
        return (self if len(present) == self.size else self.renumbered(present)), present


def _merge_pairs(matrix: Sparse, weight: Floats) -> tuple[Sparse, Floats]:
    """Each pair's first game takes in its rematches, so that only those are moved about in memory."""
    graph = matrix.graph
    keys = np.empty(len(graph), np.intp)
    for block in blocks(len(graph)):
        first, second = graph.first[block], graph.second[block]
        keys[block] = np.minimum(first, second) * graph.size + np.maximum(first, second)
    order = _sort_in_place(keys, graph.size**2)
    repeats = 1 + np.flatnonzero(keys[1:] == keys[:-1])
    opens_run = np.diff(repeats, prepend=-1) > 1
    rematches, meetings = order[repeats], order[repeats[opens_run] - 1][np.cumsum(opens_run) - 1]
    del keys, order
    kept = np.ones(len(graph), bool)
    kept[rematches] = False
    pair = np.cumsum(kept, dtype=np.int32)[meetings] - 1
    forward, backward, met = matrix.forward[kept], matrix.backward[kept], weight[kept]
    same_way = graph.first[rematches] == graph.first[meetings]
    ahead, back = matrix.forward[rematches], matrix.backward[rematches]
    np.add.at(forward, pair, np.where(same_way, ahead, back))
    np.add.at(backward, pair, np.where(same_way, back, ahead))
    np.add.at(met, pair, weight[rematches])
    return Sparse(graph.take(kept), forward, backward), met


def _sort_in_place(keys: Ints, bound: int) -> Ints:
    """Sort the keys and give the order. Packing each position into its key is far faster than argsort."""
    bits = len(keys).bit_length()
    if bound.bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        keys[:] = keys[order]
        return order
    order = np.arange(len(keys))
    keys <<= bits
    keys |= order
    keys.sort()
    np.bitwise_and(keys, (1 << bits) - 1, out=order)
    keys >>= bits
    return order

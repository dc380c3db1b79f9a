"""From games to credits, and from credits to the sparse matrix of pairs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rankcli.errors import DataError, UsageError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model import Games, Prior
from rankcli.numerics.graph import Graph, blocks
from rankcli.numerics.keys import identify
from rankcli.numerics.sparse import Sparse
from rankcli.text import count, listing, quoted, squash, suggestion

FEWER_IS_BETTER = frozenset(
    {"turnovers", "fouls", "errors", "penalties", "penalty_yards", "yellow_cards", "red_cards", "offsides"}
)
_OTHER_NAMES = {"goals": "points", "runs": "points", "score": "points"}


@dataclass(frozen=True, eq=False)
class Credits:
    """What a method rates: a credit for each side of each game, where more is better.

    Teams are numbered from 0, and each has a game. In a blend, `mixture` holds each statistic's share and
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


@dataclass(frozen=True)
class Statistic:
    """A statistic, or a blend of them, with the options that shape it."""

    shares: tuple[tuple[str, float], ...]
    lower_is_better: bool | None = None
    margin_unit: float | None = None
    margin_cap: float | None = None

    def __str__(self) -> str:
        even = len({share for _, share in self.shares}) == 1
        return ",".join(name if even else f"{name}:{share:.6g}" for name, share in self.shares)


def on_offer(games: Games) -> list[str]:
    names = list(games.source.stats)
    return [
        "wins",
        *(["points", "margin"] if "points" in names else []),
        *(n for n in names if n != "points"),
    ]


def parse_shares(text: str, games: Games) -> tuple[tuple[str, float], ...]:
    """`points:3,yards:1` as the file's statistics, with shares that sum to 1."""
    weights: dict[str, float] = {}
    for part in text.split(","):
        name, colon, weight = part.partition(":")
        try:
            number = float(weight) if colon else 1.0
        except ValueError:
            number = np.nan
        if not 0 < number < np.inf:
            raise UsageError(
                f"A weight in --stat must be a positive number, as in points:3, not {quoted(part)}."
            )
        name = find_stat(name, games)
        weights[name] = weights.get(name, 0) + number
    return tuple((name, weight / sum(weights.values())) for name, weight in weights.items())


def find_stat(name: str, games: Games) -> str:
    offered = {squash(stat): stat for stat in on_offer(games)}
    found = offered.get(squash(name)) or offered.get(_OTHER_NAMES.get(squash(name), ""))
    if found is None:
        raise DataError(
            f"{games.source.name} has no statistic {quoted(name.strip())}; "
            f"it offers {listing(offered.values(), most=30)}.{suggestion(name, offered.values())}"
        )
    return found


def game_credits(games: Games, name: str, statistic: Statistic) -> tuple[Floats, Floats]:
    """Each side's credit in one statistic. Both are NaN where either is blank."""
    if name == "wins":
        home, away = games.result, 1 - games.result
    elif name == "margin":
        lead = np.subtract(*games.stat("points"))
        size = np.minimum(np.abs(lead), statistic.margin_cap or np.inf)
        if statistic.margin_unit:
            size = np.ceil(np.round(size / statistic.margin_unit, 9))
        home, away = size * (lead > 0), size * (lead < 0)
    else:
        home, away = games.stat(name)
        if (blank := np.isnan(home) | np.isnan(away)).any():
            home, away = np.where(blank, np.nan, home), np.where(blank, np.nan, away)
    reverse = name in FEWER_IS_BETTER if statistic.lower_is_better is None else statistic.lower_is_better
    return (away, home) if reverse else (home, away)


def credits_of(games: Games, statistic: Statistic, signed: bool) -> tuple[Credits, Games]:
    """The credits of played games, and the games that they come from, with notes on what was changed."""
    parts, notes = [], []
    for name, share in statistic.shares:
        home, away = game_credits(games, name, statistic)
        if len(blank := np.flatnonzero(np.isnan(home))) == len(games):
            raise DataError(f"No game that was chosen has {name} for both sides. Try another --stat.")
        if len(blank):
            notes.append(
                f"Left out of {name} because it is blank: {count(len(blank), 'game')}, "
                f"starting with {games.describe(blank[0])}."
            )
        if not signed and len(negative := np.flatnonzero((home < 0) | (away < 0))):
            notes.append(
                f"Negative {name} counted as 0 in {count(len(negative), 'game')}, "
                f"starting with {games.describe(negative[0])}."
            )
            home, away = np.maximum(home, 0), np.maximum(away, 0)
        parts.append((share, home, away))
    credits = Credits(
        games.teams,
        games.home,
        games.away,
        parts[0][1],
        parts[0][2],
        games.weight,
        games.hosted,
        games.time,
        str(statistic),
        mixture=tuple(parts) if len(parts) > 1 else (),
    )
    usable = np.any([~np.isnan(home) for _, home, _ in parts], axis=0)
    return (credits if usable.all() else credits.take(usable)), games.take(usable).noting(*notes)

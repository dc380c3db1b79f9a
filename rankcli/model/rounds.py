"""Contests in rounds, for methods that update everyone in a round at once."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from rankcli.lazy import Floats, Ints, np, optimize
from rankcli.model.lineups import Lineups
from rankcli.numerics.iterate import gave_up
from rankcli.numerics.keys import run_starts, totals

_MOST_DOUBLINGS = 10
_BLOCK_SIDES = 10_000


@dataclass(frozen=True, eq=False)
class Round:
    """`team`, `side` and `share` are for the `members`, and the rest for every two sides that met.

    Sides are numbered from 0. `result` is the first side's share of the win, and `extra` its extra members.
    """

    members: slice
    team: Ints
    side: Ints
    share: Floats
    first: Ints
    second: Ints
    result: Floats
    weight: Floats
    hosted: Floats
    extra: Floats

    def by_side(self, by_member: Floats) -> Floats:
        return totals(self.side, by_member)

    def by_member(self, at_first: Floats, at_second: Floats) -> Floats:
        """For each member, the sum over the meetings of its side."""
        sides = self.side[-1] + 1
        return (totals(self.first, at_first, sides) + totals(self.second, at_second, sides))[self.side]


def share_of_the_win(ours: Floats, theirs: Floats, stat: str) -> Floats:
    return ours if stat == "wins" else (ours + 1) / (ours + theirs + 2)


def rounds(contests: Lineups, starts: Ints) -> Iterator[Round]:
    """`starts` has each round's first contest. Pairs are made for a few rounds at a time, to bound memory."""
    blocks = run_starts(contests.entries.first_side[starts] // _BLOCK_SIDES)
    for own, end in zip(np.split(starts, blocks[1:]), [*starts[blocks[1:]], len(contests)], strict=True):
        if len(own):
            offset = contests.entries.first_member[contests.entries.first_side[own[0]]]
            yield from _rounds(contests.take(slice(own[0], end)), own - own[0], offset)


def _rounds(contests: Lineups, starts: Ints, offset: int) -> Iterator[Round]:
    entries, (first, second) = contests.entries, contests.entries.pairs()
    contest, share = entries.contest[first], entries.share
    result, weight = (
        share_of_the_win(*contests.between(first, second), contests.stat),
        contests.pair_weights(contest),
    )
    hosted, extra = contests.hosted[contest], entries.headcounts[first] - entries.headcounts[second]
    sides = entries.first_side[np.append(starts, len(contests))]
    bounds = zip(
        sides.tolist(),
        entries.first_member[sides].tolist(),
        np.searchsorted(first, sides).tolist(),
        strict=True,
    )
    for (side, *opening), (_, *closing) in pairwise(bounds):
        members, pairs = map(slice, opening, closing)
        yield Round(
            slice(offset + members.start, offset + members.stop),
            entries.team[members],
            entries.side[members] - side,
            share[members],
            first[pairs] - side,
            second[pairs] - side,
            result[pairs],
            weight[pairs],
            1.0 * hosted[pairs],
            1.0 * extra[pairs],
        )


def waves(contests: Lineups) -> Ints:
    """For each contest, the first round that follows every earlier contest of its members.

    No two contests of a round share anyone, so rounds in turn give just what contests in turn do.
    """
    entries, ready, found = contests.entries, [0] * contests.size, []
    teams, when = np.ascontiguousarray(entries.team).data, ready.__getitem__  # read in place, with no list
    for start, end in pairwise(entries.first_member[entries.first_side].tolist()):
        members = teams[start:end].tolist()
        found.append(wave := max(map(when, members)) + 1)
        for team in members:
            ready[team] = wave
    return np.array(found, np.intp)


def balancing_edge(surplus: Callable[[float], float], what: str, advice: str) -> float:
    """The edge, in log-odds, at which those who have it do as well as expected. A drawn game bounds it."""

    @cache
    def excess(edge: float) -> float:
        return surplus(edge) - math.tanh(edge / 2) / 2

    near, far = 0.0, math.copysign(0.5, excess(0.0))
    for _ in range(_MOST_DOUBLINGS):
        if excess(near) * excess(far) <= 0:
            return optimize.brentq(excess, near, far, xtol=1e-11)
        near, far = far, 2 * far
    raise gave_up(what, _MOST_DOUBLINGS, advice)

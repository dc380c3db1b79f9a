"""A Kalman filter's view of contests with any number of sides, each the sum of several strengths.

A side shows its lead over the mean of its contest, scaled so that between two sides it is the margin.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from rankcli.lazy import Bools, Floats, Ints, Matrix, np, sparse
from rankcli.numerics.belief import Belief, rest
from rankcli.numerics.keys import distinct, totals
from rankcli.numerics.updates import LEAST_NOISE, MOST_ROWS_AT_ONCE


def leads(first_side: Ints, by_side: Floats) -> Floats:
    """`by_side` has a row for each side, and any columns."""
    sizes = np.diff(first_side)
    means, scale = np.add.reduceat(by_side, first_side[:-1]) / sizes[:, None], _scale(sizes)
    return (by_side - means.repeat(sizes, axis=0)) * scale.repeat(sizes)[:, None]


def _scale(sizes: Ints) -> Floats:
    return np.sqrt(2 * sizes / (sizes - 1))


def lead_weights(first_side: Ints, weight: Floats) -> Floats:
    """Of n leads, only n - 1 are news."""
    sizes = np.diff(first_side)
    return np.repeat(weight * (sizes - 1) / sizes, sizes)


@dataclass(frozen=True, eq=False)
class Fields:
    """Contests in time order. A side's parts are each a `share` of one `strength`; some are its `members`.

    `figures` are each side's further effects.
    """

    first_side: Ints
    first_part: Ints
    strength: Ints
    share: Floats
    members: Bools
    figures: Floats
    hosted: Bools
    weight: Floats
    time: Floats
    longest_step: int

    @property
    def first_row(self) -> Ints:
        return self.first_side

    @property
    def first_appearance(self) -> Ints:
        return self.first_part[self.first_side]

    def batch(self, idle: Floats, started: Bools, step: Ints, effects: int) -> FieldBatch:
        sizes, side = (
            np.diff(self.first_side),
            np.repeat(np.arange(len(self.figures)), np.diff(self.first_part)),
        )
        hosts = np.zeros(len(self.figures))
        hosts[self.first_side[:-1]] = self.hosted
        rested = totals(side, rest(idle) * self.share * self.members) * started.repeat(sizes)
        return FieldBatch(
            self.first_side,
            self.first_part,
            self.strength + effects,
            self.share,
            np.column_stack([hosts, rested, self.figures]),
            lead_weights(self.first_side, self.weight),
            self.time.repeat(sizes),
            step.repeat(sizes),
        )


@dataclass(frozen=True, eq=False)
class FieldBatch:
    """As `Batch`, with a row for each side. `state` has each part's place in the state."""

    first_side: Ints
    first_part: Ints
    state: Ints
    share: Floats
    effects: Floats
    weight: Floats
    time: Floats
    step: Ints

    def __len__(self) -> int:
        return len(self.weight)

    def part(self, contests: slice) -> FieldBatch:
        first_side = self.first_side[contests.start : contests.stop + 1]
        first_part = self.first_part[first_side[0] : first_side[-1] + 1]
        sides, parts = slice(first_side[0], first_side[-1]), slice(first_part[0], first_part[-1])
        return replace(
            self,
            first_side=first_side - sides.start,
            first_part=first_part - parts.start,
            **{name: getattr(self, name)[parts] for name in ("state", "share")},
            **{name: getattr(self, name)[sides] for name in ("effects", "weight", "time", "step")},
        )

    def pieces(self) -> Iterator[tuple[slice, FieldBatch]]:
        cuts = np.unique(
            np.searchsorted(self.first_side, [*range(0, len(self), MOST_ROWS_AT_ONCE), len(self)])
        )
        for start, end in pairwise(cuts.tolist()):
            yield slice(self.first_side[start], self.first_side[end]), self.part(slice(start, end))

    @property
    def side(self) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.first_part))

    def design(self, size: int) -> Floats:
        sides = np.zeros((len(self), size))
        sides[:, : self.effects.shape[1]], sides[self.side, self.state] = self.effects, self.share
        return leads(self.first_side, sides)

    def times(self, states: Floats) -> Floats:
        return np.concatenate([each.design(states.shape[1]) @ states for _, each in self.pieces()], axis=1)

    def diagonal(self) -> FieldDiagonal:
        return FieldDiagonal(self)


class FieldDiagonal:
    """Each strength learns from its own sides, with the doubt about everyone else as more noise."""

    def __init__(self, batch: FieldBatch) -> None:
        self.states, self.place, times = distinct(batch.state)
        sizes, parts = np.diff(batch.first_side), len(batch.state)
        self.side, self.contest = batch.side, np.repeat(np.arange(len(sizes)), sizes)
        self.field, self.scale = (each.repeat(sizes)[:, None] for each in (1.0 * sizes, _scale(sizes)))
        self.noise = np.maximum(1 / batch.weight[:, None], LEAST_NOISE) / self.scale**2
        self.effects = leads(batch.first_side, batch.effects) / self.scale
        self.share = batch.share[:, None]
        # One who plays several games at once brings the same error to each of them.
        self.errors = self.share**2 * times.take(self.place)[:, None]
        self.by_side, self.by_contest = (
            _summing(starts.astype(np.intp).tobytes()) for starts in (batch.first_part, batch.first_side)
        )
        self.by_state = sparse.csc_array((batch.share, self.place, np.arange(parts + 1)), (len(times), parts))

    def __call__(self, belief: Belief, drifts: Floats, lead: Floats) -> Floats:
        means, variances, effects = belief.mean.T, belief.covariance.T, slice(belief.effects)
        mean, variance = means.take(self.states, 0), variances.take(self.states, 0)
        strength = self.by_side @ (self.share * mean.take(self.place, 0)) + self.effects @ means[effects]
        strength -= self._over_contest(strength) / self.field
        own = self.errors * variance.take(self.place, 0)
        doubt = self.by_side @ own + self.noise
        # The other sides, weighed by how well they are known, set the level that this one is measured from.
        surprise, trust = lead.T / self.scale - strength, 1 / doubt
        weighed = trust * surprise
        level_doubt = 1 / (self._over_contest(trust) - trust)
        surprise -= (self._over_contest(weighed) - weighed) * level_doubt
        precision = 1 / ((doubt + level_doubt).take(self.side, 0) - own)
        variance = 1 / (1 / variance + self.by_state @ (self.share * precision))
        pull = self.by_state @ (precision * surprise.take(self.side, 0))
        variances[self.states], means[self.states] = variance, mean + variance * pull
        variances[effects] = 1 / (1 / variances[effects] + self.effects.T**2 @ trust)
        means[effects] += variances[effects] * (self.effects.T @ (surprise / (doubt + level_doubt)))
        return (self.scale * strength).T

    def _over_contest(self, by_side: Floats) -> Floats:
        return (self.by_contest @ by_side).take(self.contest, 0)


@lru_cache(64)
def _summing(packed: bytes) -> Matrix:
    """Sums of the runs with these starts. Most days have the shape of an earlier one."""
    starts = np.frombuffer(packed, np.intp)
    return sparse.csr_array((np.ones(starts[-1]), np.arange(starts[-1]), starts))

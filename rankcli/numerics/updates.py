"""What a batch of games does to a belief: exactly, or with variances alone.

Each kind is prepared once, from the games' places in the state, and may then be applied under many settings.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rankcli.lazy import Floats, Ints, Matrix, np, sparse
from rankcli.numerics.belief import Belief

if TYPE_CHECKING:
    from rankcli.numerics.fields import FieldBatch

# A game is never taken as so certain that rounding could leave the variances negative.
LEAST_NOISE = 1e-11
MOST_ROWS_AT_ONCE = 4096
_MOST_DENSE_GAMES = 24


@dataclass(frozen=True, eq=False)
class Batch:
    """`home` and `away` are places in the state. Games of one `step` are all forecast before any is seen."""

    home: Ints
    away: Ints
    effects: Floats
    weight: Floats
    time: Floats
    step: Ints

    def __len__(self) -> int:
        return len(self.home)

    def part(self, games: slice) -> Batch:
        return Batch(*(values[games] for values in vars(self).values()))

    def pieces(self) -> Iterator[tuple[slice, Batch]]:
        for start in range(0, len(self), MOST_ROWS_AT_ONCE):
            yield (rows := slice(start, start + MOST_ROWS_AT_ONCE)), self.part(rows)

    def design(self, size: int) -> Floats:
        design, each = np.zeros((len(self), size)), np.arange(len(self))
        design[:, : self.effects.shape[1]] = self.effects
        design[each, self.home], design[each, self.away] = 1, -1
        return design

    def times(self, states: Floats) -> Floats:
        """The design times each setting's matrix, which has a row for each part of the state."""
        return states[:, self.home] - states[:, self.away] + self.effects @ states[:, : self.effects.shape[1]]

    def diagonal(self) -> Diagonal:
        return Diagonal(self)


class Exact:
    """Several days are one update, since the drift between them is only more shared noise."""

    def __init__(self, games: Batch | FieldBatch) -> None:
        self.games = games

    def __call__(self, belief: Belief, drifts: Floats, margin: Floats) -> Floats:
        """Take in the margins, and give those that were expected."""
        games, covariance = self.games, belief.covariance
        mean, size = belief.mean, belief.mean.shape[1]
        expected = games.times(mean[:, :, None])[:, :, 0]
        if len(games) > size and games.step[0] == games.step[-1]:
            self._by_information(belief, margin)
            return expected
        design, days = games.design(size), games.time - belief.now
        shared = games.times(covariance)
        spread = shared @ design.T + np.diag(np.maximum(1 / games.weight, LEAST_NOISE))
        if days[-1]:
            drifting = design * drifts[:, None, :]
            spread += np.minimum.outer(days, days) * (drifting @ design.T)
            shared += days[:, None] * drifting
            belief.variances[:] += drifts * days[-1]
            belief.now = float(games.time[-1])
        # The factor turns the surprises into independent ones, each what its game adds to those before it.
        factor = np.linalg.cholesky(spread)
        inverse = np.linalg.inv(factor)
        news, gain = inverse @ (margin - expected)[:, :, None], inverse @ shared
        mean += (news.mT @ gain)[:, 0]
        covariance -= gain.mT @ gain
        return expected + ((factor * np.greater.outer(games.step, games.step)) @ news)[:, :, 0]

    def _by_information(self, belief: Belief, margin: Floats) -> None:
        """This form solves a system the size of the state, which is now the smaller."""
        size = belief.mean.shape[1]
        for rows, games in self.games.pieces():
            design = games.design(size)
            pull = ((margin[:, rows] - belief.mean @ design.T) * games.weight) @ design
            growth = np.eye(size) + belief.covariance @ ((design.T * games.weight) @ design)
            belief.covariance = np.linalg.solve(growth, belief.covariance)
            belief.mean += (belief.covariance @ pull[:, :, None])[:, :, 0]


class Diagonal:
    """Each team learns from its own games, with its opponents' uncertainty as more noise, as in Glicko.

    A game makes three observations, a row each: of the home side, of the away side and of the effects.
    """

    def __init__(self, games: Batch) -> None:
        ends, count = np.concatenate([[0, 1], games.home, games.away]), len(games)
        self.states, place, times = np.unique(ends, return_inverse=True, return_counts=True)
        home, away = place[2:].reshape(2, -1)
        each, zero, one = np.arange(count), 0 * home, np.ones(count)
        rows = np.concatenate([each, each + count, each + 2 * count, each + 2 * count])

        def matrix(values: Floats, cells: tuple[Ints, Ints], height: int) -> Matrix:
            if count > _MOST_DENSE_GAMES:
                return sparse.coo_array((values, cells), (height, len(self.states)))
            dense = np.zeros((height, len(self.states)))
            dense[cells] = values
            return dense

        columns, values = (
            np.concatenate([home, away, zero, zero + 1]),
            np.concatenate([one, -one, *games.effects.T]),
        )
        self.design = matrix(values, (rows % count, columns), count)
        self.evidence = matrix(values, (rows, columns), 3 * count).T
        self.information = matrix(values**2, (rows, columns), 3 * count).T
        # An opponent that plays several games at once brings the same error to each of them.
        errors = np.concatenate([times[away], times[home], one, one], dtype=float)
        self.doubt = matrix(errors, (rows, np.concatenate([away, home, home, away])), 3 * count)
        self.noise = 1 / np.concatenate([games.weight] * 3)[:, None]

    def __call__(self, belief: Belief, drifts: Floats, margin: Floats) -> Floats:
        means, variances = belief.mean.T, belief.covariance.T
        mean, variance = means.take(self.states, 0), variances.take(self.states, 0)
        expected = self.design.dot(mean)
        precision = np.reciprocal(self.doubt.dot(variance) + self.noise)
        pull = (precision.reshape(3, len(expected), -1) * (margin.T - expected)).reshape(precision.shape)
        variance = np.reciprocal(np.reciprocal(variance) + self.information.dot(precision))
        variances[self.states], means[self.states] = variance, mean + variance * self.evidence.dot(pull)
        return expected.T

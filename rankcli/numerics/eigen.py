"""The Perron vector of a non-negative matrix that is sparse but for a rank-one fill."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from rankcli.lazy import Floats, Ints, np
from rankcli.numerics import linear
from rankcli.numerics.iterate import gave_up, iterate
from rankcli.numerics.sparse import Sparse

_PATIENCE = 8
# Rounding alone moves the totals of barely joined regions by nearly this. Each step cuts the error a
# hundredfold, so what is left after so short a step is far smaller.
_REGIONAL_TOLERANCE = 1e-8


@dataclass(frozen=True, eq=False)
class Filled:
    """The sum of `parts`, each column times its part's scale, plus `outer(left, right)`."""

    parts: Sequence[tuple[Sparse, Floats]]
    left: Floats
    right: Floats

    def __matmul__(self, vector: Floats) -> Floats:
        return sum((part @ (scale * vector) for part, scale in self.parts), self.left * (self.right @ vector))

    def transposed_times(self, vector: Floats) -> Floats:
        return sum(
            (scale * (part.T @ vector) for part, scale in self.parts), self.right * (self.left @ vector)
        )

    def toarray(self) -> Floats:
        return sum((part.toarray() * scale for part, scale in self.parts), np.outer(self.left, self.right))

    def lumped(self, regions: Ints, shares: Floats) -> Floats:
        """The matrix between regions, when each node holds the given share of its region."""
        fill: Any = np.outer(np.bincount(regions, self.left), np.bincount(regions, self.right * shares))
        return sum((part.scaled(columns=scale * shares).lumped(regions) for part, scale in self.parts), fill)


def perron(matrix: Filled, solver: str, limit: int, advice: str, start: Floats | None = None) -> Floats:
    """The positive eigenvector, summing to 1. `auto` tries the cheapest route first."""
    size = len(matrix.left)
    vector = np.ones(size) / size if start is None else start / start.sum()
    if solver == "eig":
        vector, settled = _library(matrix, vector, limit)
    elif solver == "power":
        vector, settled = iterate(_lazy_step(matrix), vector, limit)
    else:
        vector, settled = _quickest(matrix, vector, limit)
    if not settled:
        raise gave_up("The eigenvector", limit, advice)
    return vector


def leading_singular_vector(matrix: Filled, limit: int, advice: str) -> Floats:
    size = len(matrix.left)
    vector, settled = iterate(
        lambda vector: _unit(matrix.transposed_times(matrix @ vector)), np.ones(size) / size, limit
    )
    if not settled:
        raise gave_up("The singular vector", limit, advice)
    return vector


def _unit(vector: Floats) -> Floats:
    return vector / vector.sum()


def _lazy_step(matrix: Filled) -> Callable[[Floats], Floats]:
    """A power step that keeps part of the old vector, so that a periodic matrix settles too."""
    return lambda vector: 0.25 * vector + 0.75 * _unit(matrix @ vector)


def _quickest(matrix: Filled, vector: Floats, limit: int) -> tuple[Floats, bool]:
    size = len(vector)
    vector, settled = iterate(lambda vector: _unit(matrix @ vector), vector, min(limit, 200), _PATIENCE)
    if not settled and size > linear.DENSE_SIZE:
        vector, settled = iterate(
            _regional_step(matrix), vector, min(limit, 200), _PATIENCE, _REGIONAL_TOLERANCE
        )
    if not settled and size <= linear.INVERTIBLE_SIZE:
        vector, settled = _noda(matrix.toarray(), vector, min(limit, 500))
    return (vector, True) if settled else _library(matrix, vector, limit)


def _regional_step(matrix: Filled) -> Callable[[Floats], Floats]:
    """Solve for each region's total exactly, then smooth within regions (Takahashi's aggregation)."""
    regions = matrix.parts[0][0].regions()
    smooth = _lazy_step(matrix)

    def step(vector: Floats) -> Floats:
        totals = np.bincount(regions, vector).astype(float)
        shares = vector / totals[regions]
        vector = shares * _noda(matrix.lumped(regions, shares), totals, 50)[0][regions]
        return smooth(smooth(_unit(matrix @ _unit(matrix @ vector))))

    return step


def _noda(matrix: Floats, start: Floats, limit: int) -> tuple[Floats, bool]:
    """Inverse iteration shifted just past the Perron root, which keeps the vector positive (Noda, 1971)."""

    def step(vector: Floats) -> Floats:
        shift = (matrix @ vector / vector).max() * (1 + 1e-13)
        balanced = matrix * vector / vector[:, None]
        growth = np.linalg.solve(shift * np.eye(len(vector)) - balanced, np.ones(len(vector)))
        return np.maximum(_unit(vector * np.abs(growth)), 1e-300)

    vector = np.maximum(start, 1e-300)
    for _ in range(limit):
        ratios = matrix @ vector / vector
        vector = step(vector)
        if np.ptp(ratios) <= 1e-12 * ratios.max():
            return vector, True
    return vector, False


def _library(matrix: Filled, start: Floats, limit: int) -> tuple[Floats, bool]:
    size = len(start)
    if size <= max(linear.DENSE_SIZE, 3):
        values, vectors = np.linalg.eig(matrix.toarray())
    else:
        from scipy.sparse.linalg import ArpackError, LinearOperator, eigs

        operator = LinearOperator((size, size), matvec=lambda vector: matrix @ vector.ravel(), dtype=float)
        try:
            values, vectors = eigs(
                operator, 1, which="LR", v0=start, ncv=min(size, 50), maxiter=limit // 50 + 1
            )
        except ArpackError:
            return start, False
    # An eigenvector's sign is arbitrary; the Perron vector is the positive one.
    return _unit(np.abs(vectors[:, np.argmax(values.real)])), True

"""The Perron vector of a non-negative matrix that is sparse but for a rank-one fill, right in every entry."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from rankcli.lazy import Floats, Ints, Matrix, np, sparse, sparse_linalg
from rankcli.numerics import linear
from rankcli.numerics.direct import factorise, factorising_cost
from rankcli.numerics.iterate import Underflow, gave_up, iterate
from rankcli.numerics.steps import count_step

# Entries below this are lost to underflow, or soon would be.
SMALLEST = 1e-290
_QUICK_STEPS, _PATIENCE = 100, 8
# Power steps are worth trying for as long as this many factorisations would take.
_FACTORISATIONS = 3
_AGREEMENT = 1e-7


@dataclass(frozen=True, eq=False)
class Filled:
    """`entries + outer(left, right)`."""

    entries: Matrix
    left: Floats
    right: Floats

    def __matmul__(self, vector: Floats) -> Floats:
        return self.entries @ vector + self.left * (self.right @ vector)

    @property
    def T(self) -> Filled:
        return Filled(self.entries.T, self.right, self.left)

    def among(self, some: Ints) -> Floats:
        """These rows and the same columns, in full."""
        return self.entries.tocsr()[some][:, some].toarray() + np.outer(self.left[some], self.right[some])


Direct = Callable[[Filled, "Floats"], "Floats | None"]


def perron(
    matrix: Filled,
    solver: str,
    limit: int,
    advice: str,
    start: Floats | None = None,
    direct: Direct | None = None,
) -> Floats:
    """The positive eigenvector, summing to 1. `auto` turns to a `direct` method when power steps are slow."""
    start = _unit(np.ones(len(matrix.left)) if start is None else start)
    if solver == "auto":
        vector = _quickest(matrix, start, limit, direct or _inverse_iteration)
    else:
        vector = _from_two_starts(_power if solver == "power" else _arnoldi, matrix, start, limit)
    if vector is None:
        raise gave_up("The eigenvector", limit, advice)
    if not vector.min() > SMALLEST:
        raise Underflow
    return vector


def leading_singular_vector(matrix: Filled, limit: int, advice: str) -> Floats:
    transposed = matrix.T
    vector, settled = iterate(
        lambda vector: _unit(transposed @ (matrix @ vector)), _unit(np.ones(len(matrix.left))), limit
    )
    if not settled:
        raise gave_up("The singular vector", limit, advice)
    if not vector.min() > SMALLEST:
        raise Underflow
    return vector


def eigenvalue_and_residual(vector: Floats, image: Floats) -> tuple[float, float]:
    """From a positive vector and its product with the matrix."""
    value = float(image.sum() / vector.sum())
    return value, float(np.abs(image - value * vector).max())


def _unit(vector: Floats) -> Floats:
    return vector / vector.sum()


def _lazy_step(matrix: Filled) -> Callable[[Floats], Floats]:
    """A power step that keeps part of the old vector, so that a periodic matrix settles too."""
    return lambda vector: 0.25 * vector + 0.75 * _unit(matrix @ vector)


def _quickest(matrix: Filled, start: Floats, limit: int, direct: Direct) -> Floats | None:
    vector, settled = iterate(
        lambda vector: _unit(matrix @ vector), start, min(limit, _QUICK_STEPS), _PATIENCE
    )
    if settled:
        return vector
    matrix = replace(matrix, entries=matrix.entries.tocsr())
    cost = factorising_cost(matrix.entries) if len(start) > linear.DENSE_SIZE else 0
    steps = int(min(limit, _FACTORISATIONS * cost, 10 * _QUICK_STEPS))
    vector, settled = iterate(_lazy_step(matrix), vector, steps, _QUICK_STEPS // 2)
    if settled:
        return vector
    if cost == math.inf:
        return _from_two_starts(_arnoldi, matrix, vector, limit)
    found = direct(matrix, np.maximum(vector, SMALLEST))
    return found if found is None or not found.min() > SMALLEST else _power(matrix, found, limit)


def _from_two_starts(
    solve: Callable[[Filled, Floats, int], Floats | None], matrix: Filled, start: Floats, limit: int
) -> Floats | None:
    """Between parts that barely meet, any split of the weight looks settled. Another start splits it anew."""
    one = solve(matrix, start, limit)
    if one is None:
        return None
    other = solve(matrix, _unit(one * np.random.default_rng(0).uniform(0.5, 1.5, len(one))), limit)
    return one if other is not None and np.allclose(one, other, _AGREEMENT, SMALLEST) else None


def _power(matrix: Filled, start: Floats, limit: int) -> Floats | None:
    """Also the check on every other solver, since it returns only a vector whose every entry stays put."""
    vector, settled = iterate(_lazy_step(matrix), start, limit)
    return vector if settled else None


def _arnoldi(matrix: Filled, start: Floats, limit: int) -> Floats | None:
    """ARPACK finds the large entries. The small ones are noise to it, and power steps settle those."""
    size = len(start)

    def product(vector: Floats) -> Floats:
        count_step()
        return matrix @ vector

    if size > 2:
        operator = sparse_linalg.LinearOperator((size, size), product, dtype=float)
        try:
            found = sparse_linalg.eigs(
                operator, 1, which="LR", v0=start, ncv=min(size, 50), maxiter=limit // 50 + 1
            )[1]
        except sparse_linalg.ArpackError:
            return None
        start = _unit(np.abs(found[:, 0]))  # an eigenvector's sign is arbitrary
    return _power(matrix, start, limit)


def _inverse_iteration(matrix: Filled, vector: Floats) -> Floats | None:
    """Shifted just past the Perron root, which keeps the vector positive (Noda, 1971)."""
    identity = sparse.eye_array(len(vector))
    for _ in range(1000):
        ratios = matrix @ vector / vector
        count_step()
        if np.ptp(ratios) <= 1e-13 * ratios.max():
            return vector
        # Scaled so that the answer is near 1 everywhere, and the smallest entries count like the largest.
        balanced = sparse.diags_array(1 / vector) @ matrix.entries @ sparse.diags_array(vector)
        factors = factorise(ratios.max() * (1 + 1e-14) * identity - balanced)
        if factors is None:
            return vector
        growth, filling = factors.solve(np.column_stack([np.ones(len(vector)), matrix.left / vector])).T
        # Sherman and Morrison's formula adds the fill, here multiplied through by its denominator.
        shares = matrix.right * vector
        following = _unit(vector * np.abs(growth * (1 - shares @ filling) + filling * (shares @ growth)))
        if not following.min() > SMALLEST or np.allclose(following, vector, 1e-12, 0):
            return following
        vector = following
    return None

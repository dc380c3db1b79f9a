"""A design's normal equations, by whichever of scipy's solvers suits the schedule. Each answer is checked."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from rankcli.lazy import Floats, Matrix, np, sparse_linalg
from rankcli.numerics.design import Design
from rankcli.numerics.direct import factorise, factorising_cost
from rankcli.numerics.iterate import gave_up
from rankcli.numerics.orders import Curvature
from rankcli.numerics.steps import count_step

DENSE_SIZE = 400
EXACT = 1e-13
_PATIENCE = 25
_ROUNDING = 1e-14
# Of the solutions to an entangled design, this much ridge picks the smallest.
_UNTANGLING = 1e-10
# Of a curvature that joins its rows: when it is cheap to write out, and when it is bearable.
_FEW_CELLS, _MOST_CELLS = 200_000, 10_000_000


class NormalEquations:
    """`(X' W X + diag(ridge)) x = b`. Newton's method changes the weights, and old factors still help.

    A group with no ridge floats: its level is free, and a solution has any level.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self._factors: Any = None
        self._cost: float | None = None

    def weigh(self, weights: Floats | Curvature, ridge: Floats | float = 0.0) -> NormalEquations:
        diagonal = self.design.normal_diagonal(weights)
        self._weights = weights
        self._ridge = ridge + np.full(len(diagonal), _UNTANGLING * self.design.entangled * diagonal.mean())
        self._diagonal = diagonal + self._ridge
        self._floating = np.bincount(self.design.groups, self._ridge) == 0
        self._cells = weights.cells if isinstance(weights, Curvature) else 0
        return self

    def forget_weights(self) -> None:
        """So that the next ones can take their memory."""
        vars(self).pop("_weights", None)

    @property
    def writable(self) -> bool:
        return self._cells <= _MOST_CELLS

    def matrix(self) -> Matrix:
        """With the busiest strength of each floating group pinned to 0, which makes it definite."""
        ridge = self._ridge.copy()
        if self._floating.any():
            busiest = np.argsort(-self._diagonal, kind="stable")
            pins = busiest[np.unique(self.design.groups[busiest], return_index=True)[1]][self._floating]
            ridge[pins] = self._diagonal[pins]
        return self.design.normal(self._weights, ridge)

    def solve(
        self, sides: Floats, tolerances: Sequence[float] = (EXACT,), starts: Floats | None = None
    ) -> Floats:
        """A solution for each row of `sides`."""
        if self.design.size <= DENSE_SIZE and self._cells <= _FEW_CELLS:
            count_step()
            return np.linalg.solve(self.matrix().toarray(), sides.T).T
        problems = zip(sides, tolerances, 0 * sides if starts is None else starts, strict=True)
        return np.array([self._refine(*problem) for problem in problems])

    def residual(self, solution: Floats, side: Floats) -> float:
        return float(np.abs(self._times(solution) - side).max())

    def _times(self, vector: Floats) -> Floats:
        flows = self.design.members @ vector
        if isinstance(self._weights, Curvature):
            flows = self._weights @ flows
        else:
            flows *= self._weights
        return self.design.transposed @ flows + self._ridge * vector

    def _refine(self, side: Floats, tolerance: float, solution: Floats) -> Floats:
        """Improve the solution until no entry's own equation would move it by more than the tolerance."""
        shape, scale = (len(side),) * 2, self._diagonal
        goal = tolerance * np.abs(side / scale).max()
        system = sparse_linalg.LinearOperator(shape, self._times, dtype=float)
        attempts, unfinished, repeats = self._attempts(), True, 0
        while True:
            residual = self._balanced(side - self._times(solution) if solution.any() else side)
            miss = np.abs(residual / scale).max()
            if miss <= goal + _ROUNDING * np.abs(solution).max():
                return solution
            # A run that met its own test, on the sum of squares, may only need repeating.
            repeats += 1
            if unfinished or repeats > 2:
                (precondition, limit), repeats = next(attempts), 0
            inverse = sparse_linalg.LinearOperator(shape, precondition, dtype=float)
            wanted = max(goal / miss / 3, _ROUNDING)
            change, unfinished = sparse_linalg.cg(
                system, residual, rtol=wanted, maxiter=limit, M=inverse, callback=count_step
            )
            solution = solution + change

    def _balanced(self, residual: Floats) -> Floats:
        """A floating group's equations sum to 0, but for rounding, which no solution could remove."""
        if not self._floating.any():
            return residual
        groups = self.design.groups
        excess = self._floating * np.bincount(groups, residual) / np.bincount(groups, self._diagonal)
        return residual - self._diagonal * excess[groups]

    def _attempts(self) -> Iterator[tuple[Callable[[Floats], Floats], int]]:
        """Preconditioners and their numbers of steps. Iteration goes on only while factorising costs more."""

        def jacobi(residual: Floats) -> Floats:
            return residual / self._diagonal

        limit = 1000 + 10 * self.design.size
        if self._factors or self._cost is None:
            yield self._factors.solve if self._factors else jacobi, _PATIENCE
        matrix = cache(self.matrix)
        if self._cost is None:
            self._cost = factorising_cost(matrix()) if self.writable else math.inf
        if not self._factors and self._cost > _PATIENCE:
            yield jacobi, int(min(self._cost, limit))
        if self._cost < math.inf and (factors := factorise(matrix())):
            self._factors = factors
            yield factors.solve, _PATIENCE
        raise gave_up("The linear solver", limit, "rating the groups that rarely meet separately")


def without_drift(members: Matrix, moves: Floats) -> Floats:
    """Less any part that changes no gap. In a large design, only that between partners who never part."""
    if len(moves) <= DENSE_SIZE:
        sizes, directions = np.linalg.eigh((members.T @ members).toarray())
        unseen = directions[:, sizes < _UNTANGLING * sizes[-1]]
        return moves - unseen @ (moves @ unseen)
    marks = members.T @ np.random.default_rng(0).random(members.shape[0])
    _, twins, uses = np.unique(marks, return_inverse=True, return_counts=True)
    return (np.bincount(twins, moves) / uses)[twins]

"""Linear systems on a schedule: a weighted graph Laplacian plus a diagonal."""

from __future__ import annotations

from collections.abc import Callable

from rankcli.lazy import Floats, Ints, np
from rankcli.numerics.graph import Graph
from rankcli.numerics.iterate import TOLERANCE, gave_up
from rankcli.numerics.sparse import Sparse

DENSE_SIZE = 400
INVERTIBLE_SIZE = 3000
_PATIENCE = 16


class Laplacian:
    """`diag(degree + ridge) - W`, for edge weights W.

    Without a ridge the matrix is singular, since a group's ratings can all shift together. A rank-one
    term per group then fixes the level and leaves the differences as they were.
    """

    def __init__(
        self, graph: Graph, weights: Floats, ridge: Floats | float = 0.0, regions: Ints | None = None
    ) -> None:
        self.links = Sparse(graph, weights, weights)
        self.diagonal = self.links.row_sums() + ridge
        self.regions = regions
        self._groups = None if np.any(ridge) else graph.groups
        self._precondition: Callable[[Floats], Floats] | None = None

    def __matmul__(self, vector: Floats) -> Floats:
        product = self.diagonal * vector - self.links @ vector
        if self._groups is not None:
            level = np.bincount(self._groups, self.diagonal * vector) / np.bincount(
                self._groups, self.diagonal
            )
            product += self.diagonal * level[self._groups]
        return product

    def toarray(self) -> Floats:
        matrix = np.diag(self.diagonal) - self.links.toarray()
        if self._groups is not None:
            share = self.diagonal / np.bincount(self._groups, self.diagonal)[self._groups]
            matrix += np.equal.outer(self._groups, self._groups) * np.outer(self.diagonal, share)
        return matrix

    def solve(self, sides: Floats, tolerance: float = TOLERANCE) -> Floats:
        """Solve for one right-hand side, or for each column of several."""
        if len(self.diagonal) <= DENSE_SIZE:
            return np.linalg.solve(self.toarray(), sides)
        if sides.ndim == 1:
            return self._conjugate_gradients(sides, tolerance)
        return np.column_stack([self._conjugate_gradients(side, tolerance) for side in sides.T])

    def _conjugate_gradients(self, side: Floats, tolerance: float) -> Floats:
        solution, residual, direction = np.zeros(len(side)), side.copy(), np.zeros(len(side))
        target = tolerance**2 * (side @ (side / self.diagonal))
        limit, previous = 1000 + 10 * len(side), np.inf
        for taken in range(limit):
            smoothed = residual / self.diagonal
            if residual @ smoothed <= target:
                return solution
            if self._precondition is None and (taken == _PATIENCE or self.regions is not None):
                self._precondition, previous = self._between_regions(), np.inf
            if self._precondition:
                smoothed += self._precondition(residual)
            progress = float(residual @ smoothed)
            direction, previous = smoothed + progress / previous * direction, progress
            image = self @ direction
            length = progress / (direction @ image)
            solution += length * direction
            residual -= length * image
        raise gave_up("The linear solver", limit, "rating the groups that rarely meet separately")

    def _between_regions(self) -> Callable[[Floats], Floats]:
        """An exact solve for each region's level, which is what a badly mixed schedule is slow to find."""
        regions = self.regions = self.links.regions() if self.regions is None else self.regions
        mass = np.bincount(regions, self.diagonal)
        lumped = np.diag(mass * (1 + 1e-10)) - self.links.lumped(regions)
        if self._groups is not None:
            shared = np.zeros((int(self._groups.max()) + 1, len(mass)))
            np.add.at(shared, (self._groups, regions), self.diagonal)
            lumped += shared.T @ (shared / shared.sum(axis=1, keepdims=True))
        inverse = np.linalg.inv(lumped)
        return lambda residual: (inverse @ np.bincount(regions, residual))[regions]

"""Newton's method for a convex loss on rating gaps, which bt, massey, od and poisson all minimise."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from rankcli.errors import ConvergenceError
from rankcli.lazy import Floats, Ints, np
from rankcli.numerics.graph import Graph, blocks
from rankcli.numerics.iterate import TOLERANCE, gave_up
from rankcli.numerics.linear import INVERTIBLE_SIZE, Laplacian

# No gap moves further in one step: within this, logistic and exponential losses are sure to fall.
_LONGEST_STEP = 1.5
_SETTLED = 1e-7


@dataclass(frozen=True, eq=False)
class GapModel:
    """Each edge's gap is `x[first] - x[second] + covariates @ effects`.

    `loss` takes some edges' gaps and gives its first and second derivatives. `ridge` pulls x toward
    `anchor`, and `effect_ridge` pulls the effects toward 0.
    """

    graph: Graph
    loss: Callable[[Floats, slice], tuple[Floats, Floats]]
    covariates: Floats | None = None
    ridge: float = 0.0
    anchor: Floats | float = 0.0
    effect_ridge: Floats | float = 1e-9
    node_loss: Callable[[Floats], tuple[Floats, Floats]] | None = None

    def minimise(self, start: Floats, limit: int, advice: str) -> tuple[Floats, Floats]:
        point = self._with_effects(start)
        length, regions = 1.0, None
        for _ in range(limit):
            # Early steps need not be exact, but the effects are found by subtracting large terms.
            tolerance = float(np.clip(length / 10, 1e-4, 0.05)) if self.covariates is None else 1e-9
            step, regions = self._step(point, tolerance, regions)
            length = float(np.abs(step).max())
            if not np.isfinite(length):
                break
            if length > _LONGEST_STEP / 3:
                widest = max(np.abs(self._gaps(step, block)).max() for block in blocks(len(self.graph)))
                step *= _LONGEST_STEP / max(widest, length if self.node_loss else 0, _LONGEST_STEP)
            point -= step
            if length < _SETTLED:
                return point[: self.graph.size], point[self.graph.size :]
        raise gave_up("Newton's method", limit, advice)

    def solve_quadratic(self) -> tuple[Floats, Floats]:
        """The minimum of a squared loss, which one exact step reaches."""
        point = -self._step(self._with_effects(np.zeros(self.graph.size)), TOLERANCE, None)[0]
        return point[: self.graph.size], point[self.graph.size :]

    def covariance(self, values: Floats, effects: Floats) -> Floats | None:
        """The inverse curvature for x centred in each group, or None when it is too large to hold."""
        size = self.graph.size
        if size > INVERTIBLE_SIZE:
            return None
        _, system, border, corner = self._derivatives(np.concatenate([values, effects]), None)
        inverse = np.linalg.inv(np.block([[system.toarray(), border], [border.T, corner]]))[:size, :size]
        for _ in range(2):
            inverse = np.column_stack([self.graph.centred(row) for row in inverse])
        return inverse

    def _with_effects(self, values: Floats) -> Floats:
        return np.concatenate([values, np.zeros(0 if self.covariates is None else self.covariates.shape[1])])

    def _gaps(self, point: Floats, block: slice) -> Floats:
        gaps = point[self.graph.first[block]] - point[self.graph.second[block]]
        return gaps if self.covariates is None else gaps + self.covariates[block] @ point[self.graph.size :]

    def _derivatives(self, point: Floats, regions: Ints | None) -> tuple[Floats, Laplacian, Floats, Floats]:
        """The gradient, and the Hessian in three blocks: x with x, x with effects, effects with effects."""
        graph, size = self.graph, self.graph.size
        effects = len(point) - size
        gradient = np.concatenate(
            [self.ridge * (point[:size] - self.anchor), self.effect_ridge * point[size:]]
        )
        ridge: Floats | float = self.ridge
        if self.node_loss:
            slope, bend = self.node_loss(point[:size])
            gradient[:size] += slope
            ridge = ridge + bend
        curvature = np.empty(len(graph))
        for block in blocks(len(graph)):
            slope, curvature[block] = self.loss(self._gaps(point, block), block)
            np.add.at(gradient, graph.first[block], slope)
            np.add.at(gradient, graph.second[block], -slope)
            if self.covariates is not None:
                gradient[size:] += slope @ self.covariates[block]
        border, corner = np.zeros((size, effects)), np.eye(effects) * self.effect_ridge
        if self.covariates is not None:
            weighted = self.covariates.T * curvature
            border = np.column_stack([graph.net(column) for column in weighted])
            corner += weighted @ self.covariates
        return gradient, Laplacian(graph, curvature, ridge, regions), border, corner

    def _step(self, point: Floats, tolerance: float, regions: Ints | None) -> tuple[Floats, Ints | None]:
        gradient, system, border, corner = self._derivatives(point, regions)
        size = self.graph.size
        try:
            solved = system.solve(np.column_stack([gradient[:size], border]), tolerance)
            schur = corner - border.T @ solved[:, 1:]
            effects = np.linalg.solve(schur, gradient[size:] - border.T @ solved[:, 0])
        except np.linalg.LinAlgError:
            raise ConvergenceError("These games do not determine the ratings. Try more games.") from None
        return np.concatenate([solved[:, 0] - solved[:, 1:] @ effects, effects]), system.regions

"""Newton's method for a convex loss on a design's gaps, which bt, massey, od and poisson all minimise.

scipy's Newton methods take no preconditioner or sparse factors, which ladders and chains need.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from rankcli.errors import ConvergenceError
from rankcli.lazy import Floats, np
from rankcli.numerics.design import Design
from rankcli.numerics.graph import centred
from rankcli.numerics.iterate import gave_up
from rankcli.numerics.linear import DENSE_SIZE, EXACT, NormalEquations, without_drift
from rankcli.numerics.orders import Curvature
from rankcli.numerics.steps import count_step, counting

_INVERTIBLE_SIZE = 3000
# No gap moves further in one step: within this, logistic and exponential losses are sure to fall.
_LONGEST_STEP = 1.5
_SETTLED = 1e-7
# With huge counts, rounding stops the steps from shrinking. They must be this short by then.
_STALLED = 1e-5
_FINEST_RESPONSE = 1e-9
_SLIGHT_RIDGE = 1e-9
_LEAST_EVIDENCE = 1e-11
# The ridge that untangles partners would itself pass for evidence.
_LEAST_ENTANGLED_EVIDENCE = 1e-7


@dataclass(frozen=True, eq=False)
class GapModel:
    """`loss` takes the gaps, and `node_loss` the strengths. Each gives its first and second derivatives,
    and `loss` may write over the gaps. If the rows are `sides`, only the differences between them are gaps.

    `ridge` pulls the strengths toward `anchor`, and `effect_ridge` pulls the effects toward 0. `tilt` is
    the slope of a linear term in the strengths.
    """

    design: Design
    loss: Callable[[Floats], tuple[Floats, Floats | Curvature]]
    ridge: Floats | float = 0.0
    anchor: Floats | float = 0.0
    effect_ridge: Floats | float = _SLIGHT_RIDGE
    tilt: Floats | float = 0.0
    node_loss: Callable[[Floats], tuple[Floats, Floats]] | None = None
    sides: bool = False

    def minimise(self, start: Floats, limit: int, advice: str) -> tuple[Floats, Floats]:
        """The strengths and the effects."""
        point, equations = self._with_effects(start), NormalEquations(self.design)
        length, responses = math.inf, None
        for _ in range(limit):
            count_step()
            tolerance = float(np.clip(length / 10, 1e-4, 0.05))
            with counting():  # the linear solver's steps are not Newton's
                step, responses = self._step(point, equations, tolerance, responses)
            previous, length = length, float(np.abs(step).max())
            if not np.isfinite(length):
                break
            if length > _LONGEST_STEP / 3:
                moves = self.design.gaps(step)
                widest = np.ptp(moves) if self.sides else np.abs(moves).max()
                step *= _LONGEST_STEP / max(widest, length if self.node_loss else 0, _LONGEST_STEP)
            point -= step
            if length < _SETTLED or previous <= length < _STALLED:
                return self._finished(point, start, equations)
        raise gave_up("Newton's method", limit, advice)

    def solve_quadratic(self) -> tuple[Floats, Floats]:
        """The minimum of a squared loss, which one exact step reaches."""
        start, equations = np.zeros(self.design.size), NormalEquations(self.design)
        return self._finished(
            -self._step(self._with_effects(start), equations, EXACT, None)[0], start, equations
        )

    def covariance(self, values: Floats, effects: Floats) -> Floats | None:
        """The inverse curvature for strengths centred in each group, or None when it is too large to hold."""
        size, equations = self.design.size, NormalEquations(self.design)
        if size > _INVERTIBLE_SIZE:
            return None
        _, border, corner = self._derivatives(np.concatenate([values, effects]), equations)
        if not equations.writable:
            return None
        inverse = np.linalg.inv(np.block([[equations.matrix().toarray(), border.T], [border, corner]]))[
            :size, :size
        ]
        for _ in range(2):
            inverse = np.column_stack([centred(row, self.design.groups) for row in inverse])
        return inverse

    def variances(self, values: Floats, effects: Floats) -> Floats:
        """Each strength's, were the others known. In a large field they nearly are."""
        curvature = self.loss(self.design.gaps(np.concatenate([values, effects])))[1]
        return 1 / (
            self.design.normal_diagonal(curvature) + (self.node_loss(values)[1] if self.node_loss else 0)
        )

    def residual(self, values: Floats, effects: Floats) -> float:
        """The steepest slope that is left."""
        point = np.concatenate([values, effects])
        return float(np.abs(self._gradient(point, self.loss(self.design.gaps(point))[0])).max())

    def _gradient(self, point: Floats, slope: Floats) -> Floats:
        design = self.design
        values, effects = np.split(point, [design.size])
        node_slope = self.node_loss(values)[0] if self.node_loss else 0.0
        return np.concatenate(
            [
                design.transposed @ slope + self.ridge * (values - self.anchor) + self.tilt + node_slope,
                slope @ design.effects + self.effect_ridge * effects,
            ]
        )

    def _finished(self, point: Floats, start: Floats, equations: NormalEquations) -> tuple[Floats, Floats]:
        """Among partners, the slightest ridges and rounding would part players who are level."""
        if not self.design.entangled:
            return point[: len(start)], point[len(start) :]
        if len(start) <= DENSE_SIZE:
            slight = np.where(np.greater(self.effect_ridge, _SLIGHT_RIDGE), 1, 1e-6)
            step = replace(self, effect_ridge=slight * self.effect_ridge)._step(
                point, equations, EXACT, None
            )[0]
            # A long step is that of an effect which only its ridge held back.
            point = point - step if np.abs(step).max() < _STALLED else point
        values, effects = np.split(point, [len(start)])
        free = np.broadcast_to(np.equal(self.ridge, 0), len(values))
        if not self.node_loss and free.any():
            values[free] = start[free] + without_drift(self.design.members[:, free], (values - start)[free])
        return values, effects

    def _with_effects(self, values: Floats) -> Floats:
        return np.concatenate([values, np.zeros(self.design.effects.shape[1])])

    def _derivatives(self, point: Floats, equations: NormalEquations) -> tuple[Floats, Floats, Floats]:
        """The gradient, and the Hessian's rows for the effects in two blocks. The rest is in `equations`."""
        design = self.design
        values, effects = np.split(point, [design.size])
        equations.forget_weights()
        slope, curvature = self.loss(design.gaps(point))
        gradient = self._gradient(point, slope)
        del slope
        equations.weigh(curvature, self.ridge + (self.node_loss(values)[1] if self.node_loss else 0.0))
        if isinstance(curvature, Curvature):
            weighted = (
                np.array([curvature @ each for each in design.effects.T]).reshape(-1, len(design.effects)).T
            )
        else:
            weighted = design.effects * curvature[:, None]
        corner = weighted.T @ design.effects + np.eye(len(effects)) * self.effect_ridge
        return gradient, (design.transposed @ weighted).T, corner

    def _step(
        self, point: Floats, equations: NormalEquations, tolerance: float, responses: Floats | None
    ) -> tuple[Floats, Floats]:
        """Also how the strengths respond to each effect, which is a good start for the next step.

        The effects are eliminated apart, since their columns are dense and may be all but undetermined.
        """
        gradient, border, corner = self._derivatives(point, equations)
        slope, effect_slope = np.split(gradient, [self.design.size])
        # Effects are found by subtracting large terms, of which their ridge may be all that is left.
        fineness = np.maximum(0.05 * self.effect_ridge / np.diag(corner), _FINEST_RESPONSE).tolist()
        try:
            solved = equations.solve(
                np.vstack([slope, border]),
                [tolerance, *(fineness if tolerance > EXACT else [EXACT] * len(border))],
                None if responses is None else np.vstack([0 * slope, responses]),
            )
        except np.linalg.LinAlgError:
            raise ConvergenceError("These games do not determine the ratings. Try more games.") from None
        responses = solved[1:]
        least = _LEAST_ENTANGLED_EVIDENCE if self.design.entangled else _LEAST_EVIDENCE
        effects = _inverse(corner - responses @ border.T, np.sqrt(np.diag(corner)), least) @ (
            effect_slope - responses @ slope
        )
        return np.concatenate([solved[0] - effects @ responses, effects]), responses


def _inverse(left_over: Floats, whole: Floats, least: float) -> Floats:
    """An effect that the strengths explain to within rounding, as a cup's home edge is, stays where it is."""
    shares, directions = np.linalg.eigh(left_over / np.outer(whole, whole))
    known = shares > least
    directions = directions[:, known] / whole[:, None]
    return directions / shares[known] @ directions.T

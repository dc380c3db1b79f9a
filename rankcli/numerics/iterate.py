"""The fixed-point loop that the iterative methods share."""

from __future__ import annotations

from collections.abc import Callable

from rankcli.errors import ConvergenceError
from rankcli.lazy import Floats, np
from rankcli.text import count

TOLERANCE = 1e-11
_ROUNDING = 2e-14
_SLOW_RATE = 0.7


def iterate(
    step: Callable[[Floats], Floats],
    start: Floats,
    limit: int,
    patience: int | None = None,
    tolerance: float = TOLERANCE,
) -> tuple[Floats, bool]:
    """Apply `step` to a positive vector, and say whether every entry settled.

    A small change is not enough, because a slow iteration is still far away when its steps are short:
    the change is weighed by the rate of convergence. After `patience` steps, a slow rate ends the attempt.
    """
    current, previous_change = start, np.inf
    for taken in range(1, limit + 1):
        following = step(current)
        change = float(np.max(np.abs(following - current) / np.maximum(following, 1e-300)))
        current, rate, previous_change = following, change / previous_change, change
        if change <= _ROUNDING or change <= tolerance * (1 - rate):
            return current, True
        if not np.isfinite(change) or (patience is not None and taken >= patience and rate > _SLOW_RATE):
            break
    return current, False


def gave_up(what: str, limit: int, advice: str) -> ConvergenceError:
    return ConvergenceError(f"{what} did not converge in {count(limit, 'step')}. Try {advice}.")

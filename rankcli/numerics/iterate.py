"""The fixed-point loop that the iterative methods share."""

from __future__ import annotations

import math
from collections.abc import Callable

from rankcli.errors import ConvergenceError
from rankcli.lazy import Floats, np
from rankcli.numerics.steps import count_step
from rankcli.text import count

_TOLERANCE = 1e-11
_ROUNDING = 2e-14


def iterate(
    step: Callable[[Floats], Floats], start: Floats, limit: int, patience: float = math.inf
) -> tuple[Floats, bool]:
    """Apply `step` to a positive vector, and say whether every entry settled.

    A small change is not enough, because a slow iteration is still far away when its steps are short:
    the change is weighed by the rate of convergence. After `patience` steps, a rate too slow to finish
    within the limit ends the attempt.
    """
    current, changes = start, [math.inf]
    for taken in range(1, limit + 1):
        following = step(current)
        count_step()
        change = float((np.abs(following - current) / np.maximum(following, 1e-300)).max())
        current = following
        if change <= _ROUNDING or change <= _TOLERANCE * (1 - change / changes[-1]):
            return current, True
        if not math.isfinite(change):
            break
        changes.append(change)
        # The later half of the run gives a rate that a passing plateau does not spoil.
        if taken >= patience:
            gain = math.log(changes[taken // 2] / change) / (taken - taken // 2)
            if gain * (limit - taken) < math.log(change / _TOLERANCE):
                break
    return current, False


def gave_up(what: str, limit: int, advice: str) -> ConvergenceError:
    return ConvergenceError(f"{what} did not converge in {count(limit, 'step')}. Try {advice}.")


class Underflow(ArithmeticError):
    def __str__(self) -> str:
        return "The ratings would span more powers of ten than a number can hold"

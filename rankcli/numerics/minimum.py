"""scipy's minimum of a smooth function of a few unknowns, taken to full precision and checked."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import cache

from rankcli.lazy import Floats, np, optimize
from rankcli.numerics.iterate import gave_up

_MOST_STEPS = 500
_SETTLED = 1e-6


def minimum(
    derivatives: Callable[[Floats], tuple[float, Floats, Floats]], start: Floats, what: str, advice: str
) -> Floats:
    """`derivatives` gives the value, the gradient and the Hessian."""
    # scipy's objects refer to each other, and would keep the function's data alive until a collection.
    function = weakref.ref(derivatives)
    known = cache(lambda point: function()(np.array(point)))  # type: ignore[misc]
    near = optimize.minimize(
        lambda point: known(tuple(point))[:2],
        start,
        method="trust-exact",
        jac=True,
        hess=lambda point: known(tuple(point))[2],
        options={"maxiter": _MOST_STEPS, "max_trust_radius": 4},
    ).x
    # The value is flat to rounding well before the gradient is 0, the more so with huge counts.
    best = optimize.root(lambda point: known(tuple(point))[1:], near, jac=True, tol=1e-11).x
    _, gradient, hessian = known(tuple(best))
    if not np.abs(np.linalg.lstsq(hessian, gradient)[0]).max() < _SETTLED:
        raise gave_up(what, _MOST_STEPS, advice)
    return best

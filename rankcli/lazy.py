"""Libraries and patterns that are made ready on first use, so that a run pays only for its own."""

import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, AnyStr, TypeAlias, cast

__all__ = [
    "Bools",
    "Floats",
    "Ints",
    "Matrix",
    "csgraph",
    "np",
    "optimize",
    "pd",
    "put_off_numpy_tools",
    "regex",
    "sparse",
    "sparse_linalg",
    "special",
]


class _Later:
    def __init__(self, make: Callable[..., object], *arguments: object) -> None:
        self._make = partial(make, *arguments)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._make(), name)
        setattr(self, name, value)
        return value


def put_off_numpy_tools() -> None:
    """scipy copies each of numpy's names, which would import a Fortran compiler's driver and unittest."""
    import numpy

    for name in ("f2py", "testing"):
        vars(numpy).setdefault(name, _Later(import_module, f"numpy.{name}"))


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`. Use its own methods, since the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Later(re.compile, pattern, flags))


# A sparse array of scipy's, which has no type annotations.
Matrix: TypeAlias = Any
sparse = _Later(import_module, "scipy.sparse")
csgraph = _Later(import_module, "scipy.sparse.csgraph")
sparse_linalg = _Later(import_module, "scipy.sparse.linalg")
optimize = _Later(import_module, "scipy.optimize")
special = _Later(import_module, "scipy.special")
pd = _Later(import_module, "pandas")

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.floating[Any]]
    Ints = NDArray[np.signedinteger[Any]]
    Bools = NDArray[np.bool_]
else:
    np = _Later(import_module, "numpy")
    Floats = Ints = Bools = Any

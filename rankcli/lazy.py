"""Libraries that are imported on first use, so that `--help` can load every method without them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

__all__ = [
    "Bools",
    "Floats",
    "Ints",
    "Matrix",
    "csgraph",
    "np",
    "optimize",
    "pd",
    "sparse",
    "sparse_linalg",
    "special",
]


class _Library:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        value = getattr(import_module(self._module), name)
        setattr(self, name, value)
        return value


# A sparse array of scipy's, which has no type annotations.
Matrix: TypeAlias = Any
sparse = _Library("scipy.sparse")
csgraph = _Library("scipy.sparse.csgraph")
sparse_linalg = _Library("scipy.sparse.linalg")
optimize = _Library("scipy.optimize")
special = _Library("scipy.special")
pd = _Library("pandas")

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.floating[Any]]
    Ints = NDArray[np.signedinteger[Any]]
    Bools = NDArray[np.bool_]
else:
    np = _Library("numpy")
    Floats = Ints = Bools = Any

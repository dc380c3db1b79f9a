"""Whether to factorise a sparse matrix.

Iteration is slow on ladders, chains and trees, whose factors stay sparse. A mixed schedule is the reverse.
"""

from __future__ import annotations

import math
from typing import Any

from rankcli.lazy import Matrix, csgraph, np, sparse, sparse_linalg

_MOST_ENTRIES = 20_000_000
# Factorising runs this many times faster, per operation, than a sparse product.
_DENSE_SPEED = 10


def factorising_cost(matrix: Matrix) -> float:
    """About how many products with the matrix take as long. Infinite if the factors might not fit."""
    size = matrix.shape[0]
    links = abs(matrix.tocsr())
    links = links + links.T + sparse.eye_array(size)
    # Fill stays within the envelope of a banded order, and among the nodes where loops meet.
    place = np.argsort(csgraph.reverse_cuthill_mckee(links, symmetric_mode=True))
    widths = 1.0 * place - np.minimum.reduceat(place[links.indices], links.indptr[:-1])
    junctions = 2.0 * ((links.nnz - size) // 2 - size + csgraph.connected_components(links)[0])
    if min(widths.sum(), junctions**2 / 2) > _MOST_ENTRIES:
        return math.inf
    return min(widths @ widths, junctions**3 / 3) / (_DENSE_SPEED * links.nnz)


def factorise(matrix: Matrix) -> Any:
    """The LU factors of a matrix whose diagonal dominates, so that it needs no pivoting. None if singular."""
    try:
        return sparse_linalg.splu(
            matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
        )
    except RuntimeError:
        return None

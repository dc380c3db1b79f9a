"""A Markov chain's stationary distribution by a direct method. Column j holds the chances of leaving j."""

from __future__ import annotations

from rankcli.lazy import Bools, Floats, Matrix, np, sparse
from rankcli.numerics.direct import factorise
from rankcli.numerics.eigen import Filled

# Elimination loses a digit for each power of ten in the time that the chain takes to come home.
_LONGEST_RETURN, _MOST_LOST = 1e11, 1e-9


def stationary(chain: Filled, estimate: Floats) -> Floats:
    """Entries that underflow come out as 0 or NaN."""
    with np.errstate(all="ignore"):
        visits = _by_factors(chain, estimate)
        if visits is None:
            jumps = chain.right.any()
            visits = _by_state_reduction(with_jump_state(chain).tocsr() if jumps else chain.entries)[
                : len(estimate)
            ]
        return visits / visits.sum()


def with_jump_state(chain: Filled) -> Matrix:
    """The same chain, all sparse, with one more state that every jump passes through."""
    return sparse.block_array([[chain.entries, chain.left[:, None]], [chain.right[None], None]])


def _by_factors(chain: Filled, estimate: Floats) -> Floats | None:
    """The visits between one jump and the next, or with no jumps, between visits to the likeliest state."""
    moves, entering, leaving = chain.entries, chain.left, chain.right
    if not chain.right.any():
        home = np.arange(len(estimate)) == np.argmax(estimate)
        moves, entering, leaving = sparse.diags_array(1.0 * ~home) @ moves, 1.0 * home, (1.0 * home) @ moves
    factors = factorise(sparse.eye_array(len(estimate)) - moves)
    if factors is None:
        return None
    # Every walk ends, so how far that chance comes out from 1 shows what the factors have lost.
    times, ending = factors.solve(np.column_stack([np.ones(len(estimate)), leaving]), "T").T
    sound = (times > 0) & (times < _LONGEST_RETURN) & (np.abs(ending - 1) < _MOST_LOST)
    return factors.solve(entering) if sound.all() else None


def _by_state_reduction(moves: Matrix) -> Floats:
    """Grassmann, Taksar and Heyman's elimination, which never subtracts, and so is right in every entry.

    Each round takes out states that do not lead to each other, and reroutes the moves that went through them.
    """
    random = np.random.default_rng(0)
    rounds: list[tuple[Bools, Matrix]] = []
    while (size := moves.shape[0]) > 1:
        moves = moves - sparse.diags_array(moves.diagonal())
        links = moves + moves.T + sparse.eye_array(size)
        # Those with the fewest neighbours go first, which keeps the rest sparse.
        turn = np.diff(links.indptr) * size + random.permutation(size)
        out = turn == np.minimum.reduceat(turn[links.indices], links.indptr[:-1])
        if out.all():
            return np.zeros(len(rounds[0][0]) if rounds else size)
        stays = sparse.diags_array(1 / moves.sum(axis=0)[out]) @ moves[out][:, ~out]
        rounds.append((out, stays))
        kept = moves[~out]
        moves = kept[:, ~out] + kept[:, out] @ stays
    visits = np.ones(1)
    for out, stays in reversed(rounds):
        known, visits = visits, np.empty(len(out))
        visits[~out], visits[out] = known, stays @ known
        visits /= visits.max()
    return visits

"""Plackett and Luce's likelihood of finishing orders, at a cost that grows with the entries.

The winner is drawn from the whole field in proportion to strength, the second from those left, and so on.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rankcli.lazy import Floats, Ints, Matrix, np, sparse

# Blocks that stay in the processor's cache are worked through twice as fast.
_CACHED_SIDES = 30_000


@dataclass(frozen=True, eq=False)
class _Block:
    """Some contests of one size, a column each, with the best side on top.

    `draws` is the weight of the draws that are made from each row down, and `chosen` of each side's own.
    """

    span: slice
    draws: Floats
    chosen: Floats

    def of(self, by_side: Any) -> Any:
        return by_side[self.span].reshape(self.draws.shape)


class Orders:
    """Those who share a place are each drawn from the same field. Those who share the last are not drawn,
    unless everyone does: that is one draw in all, as a tie between two is.

    Strengths and derivatives are in the order of `sides`, in which each block is a slice.
    """

    def __init__(self, contest: Ints, best: Ints, worst: Ints, weight: Floats) -> None:
        """A side's `best` and `worst` are the first and last places that it shares, from 1."""
        sizes = np.bincount(contest)
        starts = np.cumsum(sizes) - sizes
        place = np.repeat(starts - 1, sizes) + best
        order = np.argsort(place, kind="stable")
        chosen, last = np.repeat(weight * 1.0, sizes), np.flatnonzero(worst == sizes.repeat(sizes))
        chosen[last] *= (best[last] == 1) / worst[last]
        draws = np.bincount(place, chosen, len(contest))
        self.sides, self._blocks, end = np.empty_like(order), list[_Block](), 0
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            own = starts[sizes == size]
            for part in np.array_split(own, min(len(own) * size // _CACHED_SIDES + 1, len(own))):
                cells = part + np.arange(size)[:, None]
                span, sides = slice(end, end := end + cells.size), order[cells]
                self.sides[span] = sides.ravel()
                self._blocks.append(_Block(span, draws[cells], chosen[sides]))

    def __call__(self, strengths: Floats) -> tuple[Floats, Curvature]:
        """The first and second derivatives of the loss, for each side's log strength."""
        slope, diagonal, parts = np.empty(len(strengths)), np.empty(len(strengths)), []
        for block in self._blocks:
            logs = block.of(strengths)
            odds = np.exp(np.maximum(logs - logs.max(axis=0), -300))
            left = _from_below(odds)
            share = block.draws / left
            expected, squared = odds * _from_above(share), share / left
            np.subtract(expected, block.chosen, out=block.of(slope))
            np.maximum(expected - odds**2 * _from_above(squared), 0, out=block.of(diagonal))
            parts.append((block, odds, expected, squared))
        return slope, Curvature(diagonal, parts)


@dataclass(frozen=True, eq=False)
class Curvature:
    """A Hessian that joins every two sides of a contest, and is never written out unless it is small."""

    diagonal: Floats
    _parts: Sequence[tuple[_Block, Floats, Floats, Floats]]

    @property
    def cells(self) -> int:
        return sum(odds.size * len(odds) for _, odds, *_ in self._parts)

    def __matmul__(self, vector: Floats) -> Floats:
        product = np.empty(len(vector))
        for block, odds, expected, squared in self._parts:
            own = block.of(vector)
            others = odds * _from_above(squared * _from_below(odds * own))
            np.subtract(expected * own, others, out=block.of(product))
        return product

    def matrix(self) -> Matrix:
        found, numbers = [], np.arange(len(self.diagonal))
        for block, odds, _, squared in self._parts:
            sides, (above, below) = block.of(numbers), np.triu_indices(len(odds), 1)
            links = (odds * _from_above(squared))[above] * odds[below]
            found.append((links.ravel(), sides[above].ravel(), sides[below].ravel()))
        values, rows, columns = map(np.concatenate, zip(*found, strict=True))
        half = sparse.csr_array((values, (rows, columns)), (len(self.diagonal),) * 2)
        both = half + half.T
        return sparse.diags_array(both.sum(axis=1)) - both


def _from_above(values: Floats) -> Floats:
    """numpy's running sum down a few long rows is several times slower than adding them."""
    if len(values) >= values.shape[1]:
        return np.cumsum(values, axis=0)
    sums = np.empty_like(values)
    sums[0] = values[0]
    for (above, row), own in zip(pairwise(sums), values[1:], strict=True):
        np.add(above, own, out=row)
    return sums


def _from_below(values: Floats) -> Floats:
    return _from_above(values[::-1])[::-1]


def podium_chances(strengths: Floats) -> tuple[Floats, Floats]:
    """Each entrant's chance of being drawn first, and of being among the first three."""
    first = np.exp(np.maximum(strengths - strengths.max(), -20))
    first /= first.sum()
    if len(first) <= 3:
        return first, np.ones(len(first))
    # The chance that j wins and k is second, over the strength that is left for the third.
    ahead = np.outer(first / (1 - first), first) * (1 - np.eye(len(first)))
    third = ahead / np.maximum(1 - first - first[:, None], 1e-300)
    rest = third.sum() - third.sum(axis=0) - third.sum(axis=1)
    return first, np.clip(first + ahead.sum(axis=0) + first * rest, 0, 1)

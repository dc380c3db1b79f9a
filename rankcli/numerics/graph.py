"""A schedule as a graph, and who can reach whom in it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rankcli.lazy import Bools, Floats, Ints, np

_BLOCK = 1 << 15
_SAMPLED_EDGES_PER_NODE = 8


def blocks(length: int) -> Iterator[slice]:
    """Slices short enough for their temporaries to stay in the processor's cache."""
    return (slice(start, start + _BLOCK) for start in range(0, length, _BLOCK))


def ones(length: int) -> Floats:
    """A read-only array of ones that takes no memory."""
    return np.broadcast_to(1.0, length)


@dataclass(frozen=True, eq=False)
class Graph:
    """Edges from `first` to `second`. The same two nodes may be joined many times."""

    size: int
    first: Ints
    second: Ints

    def __len__(self) -> int:
        return len(self.first)

    def total(self, at_first: Floats, at_second: Floats) -> Floats:
        """For each node, the sum of the values at its ends of its edges."""
        sums = np.zeros(self.size)
        for block in blocks(len(self)):
            np.add.at(sums, self.first[block], np.asarray(at_first[block], float))
            np.add.at(sums, self.second[block], np.asarray(at_second[block], float))
        return sums

    def net(self, flows: Floats) -> Floats:
        """For each node, the sum over edges where it is first, less the sum where it is second."""
        sums = np.zeros(self.size)
        np.add.at(sums, self.first, flows)
        np.subtract.at(sums, self.second, flows)
        return sums

    def take(self, edges: Bools | slice) -> Graph:
        return Graph(self.size, self.first[edges], self.second[edges])

    def _sample(self) -> slice:
        """A few edges per node: usually enough to prove a large graph connected."""
        return slice(None, None, max(1, len(self) // (_SAMPLED_EDGES_PER_NODE * self.size)))

    @cached_property
    def groups(self) -> Ints:
        """Connected components, numbered from 0 in order of their lowest node."""
        root = _unite(np.arange(self.size), self.take(self._sample()))
        if root.any():
            root = _unite(root, self)
        return (np.cumsum(root == np.arange(self.size)) - 1)[root]

    def centred(self, values: Floats) -> Floats:
        """The values less the mean of their group."""
        return values - (np.bincount(self.groups, values) / np.bincount(self.groups))[self.groups]

    def joined_both_ways(self, start: int, forward: Bools, backward: Bools) -> Bools:
        """The strongly connected group of `start`."""
        return self.reachable(start, forward, backward) & self.reachable(start, backward, forward)

    def reachable(self, start: int, forward: Bools, backward: Bools) -> Bools:
        """The nodes that `start` can get to, given which way each edge may be crossed."""
        reached = np.arange(self.size) == start
        edges: slice | Ints = self._sample()
        for _ in range(1 if self._sample().step == 1 else 2):
            first, second = self.first[edges], self.second[edges]
            ahead, back = forward[edges], backward[edges]
            sources = np.concatenate([first[ahead], second[back]])
            _search(reached, sources, np.concatenate([second[ahead], first[back]]))
            if reached.all():
                break
            # Only the edges of the nodes that the sample missed are left to try.
            edges = np.flatnonzero(~(reached[self.first] & reached[self.second]))
        return reached


def _unite(root: Ints, graph: Graph) -> Ints:
    """Union-find in rounds: hook each root to its lowest neighbour, then flatten the trees."""
    first, second = graph.first, graph.second
    while True:
        first, second = root[first], root[second]
        apart = first != second
        if not apart.any():
            return root
        first, second = first[apart], second[apart]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(higher := root[root], root):
            root = higher


def _search(reached: Bools, sources: Ints, targets: Ints) -> None:
    """Extend `reached` by breadth-first search, a whole level at a time."""
    degree = np.bincount(sources, minlength=len(reached))
    ends = np.cumsum(degree)
    neighbours = np.sort(sources << 32 | targets) & 0xFFFFFFFF
    frontier = np.flatnonzero(reached)
    while len(frontier):
        reached[frontier] = True
        lengths = degree[frontier]
        found = neighbours[np.repeat(ends[frontier] - np.cumsum(lengths), lengths) + np.arange(lengths.sum())]
        fresh = np.sort(found[~reached[found]])
        frontier = fresh[np.diff(fresh, prepend=-1) > 0]

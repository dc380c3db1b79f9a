"""A schedule as a list of edges, in the forms that scipy takes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rankcli.lazy import Bools, Floats, Ints, Matrix, csgraph, np, sparse

_SAMPLED_EDGES_PER_NODE = 12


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
        np.add.at(sums, self.first, at_first)
        np.add.at(sums, self.second, at_second)
        return sums

    def matrix(self, forward: Floats | Bools, backward: Floats | Bools) -> Matrix:
        """`forward` at `[first, second]` and `backward` opposite. COO adds up repeats without sorting."""
        rows, columns = (
            np.concatenate(ends, dtype=np.int32)
            for ends in ((self.first, self.second), (self.second, self.first))
        )
        return sparse.coo_array(
            (np.concatenate([forward, backward]), (rows, columns)), (self.size, self.size)
        )

    def incidence(self) -> Matrix:
        """A row for each edge, with 1 for its first node and -1 for its second."""
        ends = np.stack([self.first, self.second], axis=1, dtype=np.int32).ravel()
        rows = np.arange(0, len(ends) + 1, 2, dtype=np.int32)
        return sparse.csr_array((np.tile([1.0, -1.0], len(self)), ends, rows), (len(self), self.size))

    def merged(self, forward: Floats, backward: Floats, *either_way: Floats) -> tuple[Graph, list[Floats]]:
        """One edge for each pair of nodes, with the sums of the values."""
        cells = tuple(end(self.first, self.second, dtype=np.int32) for end in (np.minimum, np.maximum))

        def summed(values: Any) -> Matrix:
            return sparse.csr_array((values, cells), (self.size, self.size))

        # As one complex number, the two directions share a sort.
        both, turned = np.empty(len(self), complex), self.first > self.second
        both.real, both.imag = np.where(turned, backward, forward), np.where(turned, forward, backward)
        pairs = summed(both).tocoo(copy=False)
        del both
        sums = [pairs.data.real, pairs.data.imag, *(summed(values).data for values in either_way)]
        return Graph(self.size, pairs.row, pairs.col), sums

    def take(self, edges: Bools | slice) -> Graph:
        return Graph(self.size, self.first[edges], self.second[edges])

    @cached_property
    def groups(self) -> Ints:
        """Connected components, numbered from 0 in order of their lowest node."""
        return self._components(np.broadcast_to(1.0, len(self)), None, "weak")

    def strong_groups(self, forward: Floats, backward: Floats | None = None) -> Ints:
        """A number for each node, shared by those that lead to each other where the values are positive."""
        return self._components(forward, backward, "strong")

    def _components(self, forward: Floats, backward: Floats | None, connection: str) -> Ints:
        """A few edges per node join nearly everyone, which spares scipy from sorting the rest."""

        def label(graph: Graph, edges: Bools | slice) -> Ints:
            ahead = forward[edges] > 0
            links = graph.take(edges).matrix(
                ahead, ahead & False if backward is None else backward[edges] > 0
            )
            links.eliminate_zeros()
            return csgraph.connected_components(links, connection=connection)[1]

        stride = max(1, len(self) // (_SAMPLED_EDGES_PER_NODE * self.size))
        joined = label(self, slice(None, None, stride))
        if stride == 1 or not joined.any():
            return joined
        rest = Graph(int(joined.max()) + 1, joined[self.first], joined[self.second])
        return label(rest, rest.first != rest.second)[joined]


def strong_groups(matrix: Matrix) -> Ints:
    entries = matrix.tocoo()
    return Graph(matrix.shape[0], entries.row, entries.col).strong_groups(entries.data)


def centred(values: Floats, groups: Ints) -> Floats:
    """The values less the mean of their group."""
    return values - (np.bincount(groups, values) / np.bincount(groups))[groups]

"""A schedule as a list of edges, in the forms that scipy takes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from rankcli.lazy import Bools, Floats, Ints, Matrix, csgraph, np, sparse

_SAMPLED_EDGES_PER_NODE = 8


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
        return np.add(
            np.bincount(self.first, at_first, self.size),
            np.bincount(self.second, at_second, self.size),
            dtype=float,
        )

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
        turned = self.first > self.second

        def summed(values: Floats) -> Matrix:
            return sparse.csr_array((values, cells), (self.size, self.size))

        pairs = summed(np.where(turned, backward, forward)).tocoo(copy=False)
        sums = [pairs.data, summed(np.where(turned, forward, backward)).data]
        return Graph(self.size, pairs.row, pairs.col), sums + [summed(values).data for values in either_way]

    def take(self, edges: Bools | slice) -> Graph:
        return Graph(self.size, self.first[edges], self.second[edges])

    @cached_property
    def groups(self) -> Ints:
        """Connected components, numbered from 0 in order of their lowest node."""
        return _components(self, "weak")


def strong_groups(matrix: Matrix) -> Ints:
    """A number for each node, shared by those that lead to each other through positive entries."""
    entries = matrix.tocoo()
    return _components(Graph(matrix.shape[0], entries.row, entries.col).take(entries.data > 0), "strong")


def centred(values: Floats, groups: Ints) -> Floats:
    """The values less the mean of their group."""
    return values - (np.bincount(groups, values) / np.bincount(groups))[groups]


def _components(graph: Graph, connection: str) -> Ints:
    """A few edges per node join nearly everyone, which spares scipy from sorting the rest."""

    def label(part: Graph) -> Ints:
        edges = sparse.coo_array((np.ones(len(part)), (part.first, part.second)), (part.size, part.size))
        return csgraph.connected_components(edges, connection=connection)[1]

    stride = max(1, len(graph) // (_SAMPLED_EDGES_PER_NODE * graph.size))
    joined = label(graph.take(slice(None, None, stride)))
    if stride == 1 or not joined.any():
        return joined
    rest = Graph(int(joined.max()) + 1, joined[graph.first], joined[graph.second])
    return label(rest.take(rest.first != rest.second))[joined]

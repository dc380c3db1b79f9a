"""Sparse matrices whose entries sit on a schedule's edges."""

from __future__ import annotations

from dataclasses import dataclass

from rankcli.lazy import Floats, Ints, np
from rankcli.numerics.graph import Graph, blocks

MOST_REGIONS = 1500


@dataclass(frozen=True, eq=False)
class Sparse:
    """Entry `[first, second]` is the sum of `forward`, and `[second, first]` the sum of `backward`."""

    graph: Graph
    forward: Floats
    backward: Floats

    @property
    def T(self) -> Sparse:
        return Sparse(self.graph, self.backward, self.forward)

    def __matmul__(self, vector: Floats) -> Floats:
        product = np.zeros(self.graph.size)
        for block in blocks(len(self.graph)):
            first, second = self.graph.first[block], self.graph.second[block]
            np.add.at(product, first, self.forward[block] * vector[second])
            np.add.at(product, second, self.backward[block] * vector[first])
        return product

    def row_sums(self) -> Floats:
        return self.graph.total(self.forward, self.backward)

    def scaled(self, rows: Floats | None = None, columns: Floats | None = None) -> Sparse:
        first, second = self.graph.first, self.graph.second
        forward, backward = self.forward, self.backward
        if rows is not None:
            forward, backward = forward * rows[first], backward * rows[second]
        if columns is not None:
            forward, backward = forward * columns[second], backward * columns[first]
        return Sparse(self.graph, forward, backward)

    def toarray(self) -> Floats:
        return self.lumped(np.arange(self.graph.size))

    def lumped(self, regions: Ints) -> Floats:
        """The dense matrix that has a row and a column per region."""
        size = int(regions.max()) + 1
        cells = np.zeros(size * size)
        for block in blocks(len(self.graph)):
            first, second = regions[self.graph.first[block]], regions[self.graph.second[block]]
            np.add.at(cells, first * size + second, self.forward[block])
            np.add.at(cells, second * size + first, self.backward[block])
        return cells.reshape(size, size)

    def regions(self) -> Ints:
        """Clusters of nodes that meet each other far more than outsiders, as divisions do.

        Noise that is averaged along the edges evens out within a cluster long before it does between
        clusters (Ron, Safro and Brandt's algebraic distance), so the edges that still span a gap are cut.
        """
        graph, weights = self.graph, self.forward + self.backward
        links = Sparse(graph, weights, weights)
        degree = np.maximum(links.row_sums(), 1e-300)
        distance, spread = np.zeros(len(graph)), 0.0
        for noise in np.random.default_rng(0).standard_normal((4, graph.size)):
            for _ in range(5):
                noise = 0.15 * noise + 0.85 * (links @ noise) / degree
            distance += np.abs(noise[graph.first] - noise[graph.second])
            spread += noise.std()
        close = distance <= max(0.2 * spread, 1.5 * np.median(distance[:: 1 + len(graph) // 10_000]))
        nearest = np.full(graph.size, np.inf)
        for end in (graph.first, graph.second):
            np.minimum.at(nearest, end, distance)
        # Every node keeps its shortest edge, so a team that plays outsiders stays with its own.
        regions = graph.take(
            close | (distance == nearest[graph.first]) | (distance == nearest[graph.second])
        ).groups
        sizes = np.bincount(regions)
        # Strays share a region, which keeps the lumped matrix small.
        place = np.empty_like(sizes)
        place[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes))
        return np.minimum(place, min(MOST_REGIONS - 1, int((sizes > 2).sum())))[regions]

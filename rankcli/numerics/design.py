"""The design matrix of a model in which each comparison observes a gap between strengths."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rankcli.lazy import Floats, Ints, Matrix, np, sparse
from rankcli.numerics.graph import Graph
from rankcli.numerics.orders import Curvature


@dataclass(frozen=True, eq=False)
class Design:
    """A row per comparison. `members` has a column per strength, and `effects` one per further term.

    The strengths of each of `groups` can all shift together and change no gap. If `entangled`, there may be
    other such shifts, as between partners who never part.
    """

    members: Matrix
    effects: Floats
    groups: Ints
    entangled: bool = False

    @classmethod
    def of(cls, graph: Graph, effects: Sequence[Floats] = ()) -> Design:
        columns = np.column_stack(effects) if effects else np.zeros((len(graph), 0))
        return cls(graph.incidence(), columns, graph.groups)

    @property
    def size(self) -> int:
        return self.members.shape[1]

    @cached_property
    def transposed(self) -> Matrix:
        return self.members.T

    def gaps(self, point: Floats) -> Floats:
        """For the strengths, followed by the effects."""
        gaps = self.members @ point[: self.size]
        return gaps + self.effects @ point[self.size :] if self.effects.size else gaps

    def normal(self, weights: Floats | Curvature, ridge: Floats) -> Matrix:
        """`X' W X + diag(ridge)`, for the members."""
        if isinstance(weights, Curvature):
            weighted = weights.matrix() @ self.members
        else:
            weighted = self._with(self.members.data * np.repeat(weights, np.diff(self.members.indptr)))
        return self._by_member @ weighted + sparse.diags_array(ridge)

    def normal_diagonal(self, weights: Floats | Curvature) -> Floats:
        diagonal = weights.diagonal if isinstance(weights, Curvature) else weights
        return self._squares @ diagonal

    @cached_property
    def _squares(self) -> Matrix:
        """Transposed. A side of one has a share of 1, which is its own square."""
        shares = self.members.data
        return self.transposed if (shares == 1).all() else self._with(shares**2).T

    @cached_property
    def _by_member(self) -> Matrix:
        return self.transposed.tocsr()

    def _with(self, entries: Floats) -> Matrix:
        return sparse.csr_array((entries, self.members.indices, self.members.indptr), self.members.shape)

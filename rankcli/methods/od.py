"""Govan, Langville and Meyer, "Offense-Defense Approach to Ranking Team Sports", JQAS 5 (2009)."""

from __future__ import annotations

from dataclasses import dataclass

from rankcli.errors import DataError
from rankcli.lazy import Floats, np
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings
from rankcli.numerics.graph import Graph, ones
from rankcli.numerics.iterate import gave_up, iterate
from rankcli.numerics.newton import GapModel
from rankcli.numerics.sparse import Sparse
from rankcli.settings.options import MAX_ITERATIONS, Option

_EPSILON_SHARE = 0.05
_PATIENCE = 12
# Pairs times rounds of plain alternation, after which Newton's method finishes the job.
ALTERNATION_BUDGET = 3_000_000
_ADVICE = "a higher --max-iterations, or a larger --epsilon"


@dataclass(frozen=True, eq=False)
class _Scaling:
    """`allowed[i, j]` is what j scored against i. `everywhere` and `diagonal` are added to it."""

    allowed: Sparse
    opponents: Floats
    everywhere: float = 0.0
    diagonal: float = 0.0

    def offense(self, defense: Floats) -> Floats:
        return self._adjusted(self.allowed.T, 1 / defense)

    def alternate(self, defense: Floats) -> Floats:
        return self._adjusted(self.allowed, 1 / self.offense(defense))

    def _adjusted(self, matrix: Sparse, inverse: Floats) -> Floats:
        sums = matrix @ inverse + self.everywhere * inverse.sum() + self.diagonal * inverse
        return sums * (self.opponents.mean() / self.opponents)


@method(
    summary="Offense and defense, each adjusted for the other side's.",
    use_when="You want to know why a team is good: separate ratings for scoring and for stopping.",
    extras=["offense", "defense", "scored", "allowed"],
    lower_is_better=["defense", "allowed"],
    ratio_scale=True,
    options=[
        Option(
            "epsilon",
            float,
            "Added to each entry. Default: 0, or 5% of the mean entry if shutouts leave no finite answer.",
            at_least=0,
        ),
        Option("perturb", ("met", "all", "off-diagonal"), "The entries that get epsilon.", "met"),
        MAX_ITERATIONS,
    ],
)
def od(credits: Credits, *, epsilon: float | None, perturb: str, max_iterations: int) -> Ratings:
    scores, met = credits.pairs()
    scored, allowed = scores.row_sums() / credits.games, scores.T.row_sums() / credits.games
    # A pair counts once however often it met, and less than once when its games have faded.
    presence = np.minimum(met, 1) if met.min() < 1 else ones(len(met))
    for side in (scores.forward, scores.backward):
        side /= np.maximum(met, 1)
    del met
    opponents = scores.graph.total(presence, presence)
    suggested = _EPSILON_SHARE * (
        float(scores.forward.sum() + scores.backward.sum()) / opponents.sum() or 1.0
    )

    def perturbed(amount: float) -> _Scaling:
        if perturb != "met":
            return _Scaling(scores.T, opponents, amount, -amount if perturb == "off-diagonal" else 0.0)
        if not amount:
            return _Scaling(scores.T, opponents)
        lift = amount * presence
        return _Scaling(Sparse(scores.graph, scores.backward + lift, scores.forward + lift), opponents)

    notes = []
    amount = (0.0 if perturb == "met" else suggested) if epsilon is None else epsilon
    defense = _solve(scaling := perturbed(amount), presence, max_iterations)
    if defense is None:
        if epsilon == 0:
            raise DataError("Shutouts leave od with no finite ratings. Give --epsilon a value above 0.")
        amount = suggested
        notes.append(
            f"Shutouts leave od with no finite ratings, so {amount:.3g} was added to each pair's score."
        )
        defense = _solve(scaling := perturbed(amount), presence, max_iterations)
    assert defense is not None
    offense = scaling.offense(defense)

    def outlook(games: Matchups) -> Outlook:
        # The spread regression's two terms, in shares of the mean so that they compare across fits.
        terms = [games.gaps(offense / offense.mean() - 1), games.gaps(1 - defense / defense.mean())]
        return Outlook(signals=np.column_stack(terms) / _spread(offense, defense, credits.games))

    return Ratings(
        offense / defense,
        extras={"offense": offense, "defense": defense, "scored": scored, "allowed": allowed},
        fitted={"epsilon": amount},
        notes=notes,
        outlook=outlook,
    )


def _spread(offense: Floats, defense: Floats, games: Floats) -> float:
    variance = sum(np.average((side / side.mean() - 1) ** 2, weights=games) for side in (offense, defense))
    return 2 * float(np.sqrt(variance)) or 1.0


def _solve(scaling: _Scaling, presence: Floats, limit: int) -> Floats | None:
    """The defense ratings, or None when shutouts leave none that are finite."""
    allowed = scaling.allowed
    shutouts = not scaling.everywhere and not (allowed.forward.all() and allowed.backward.all())
    if shutouts and not (allowed.row_sums().all() and allowed.T.row_sums().all()):
        return None
    defense, settled = iterate(scaling.alternate, np.ones(allowed.graph.size), min(limit, 200), _PATIENCE)
    if settled:
        return defense
    if shutouts and not _scalable(allowed, presence):
        return None
    budget = limit if scaling.everywhere else min(limit, 2000, ALTERNATION_BUDGET // len(presence))
    defense, settled = iterate(scaling.alternate, defense, budget)
    if settled:
        return defense
    if budget == limit:
        raise gave_up("The offense-defense scaling", limit, _ADVICE)
    return _finish_by_newton(scaling, defense)


def _scorers_and_conceders(allowed: Sparse) -> tuple[Graph, Floats]:
    """Each positive entry as an edge from the conceding team to the scorer, who is numbered `size` higher."""
    first, second, size = allowed.graph.first, allowed.graph.second, allowed.graph.size
    entries = np.concatenate([allowed.forward, allowed.backward])
    graph = Graph(2 * size, np.concatenate([first, second]), size + np.concatenate([second, first]))
    return graph.take(entries > 0), entries[entries > 0]


def _scalable(allowed: Sparse, presence: Floats) -> bool:
    """Whether some matrix with these zeros, and no others, has the wanted row and column sums.

    That is so when a maximum flow meets the sums and every entry lies on a cycle of the residual graph
    (Rothblum and Schneider, 1989).
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components, maximum_flow

    graph, size = _scorers_and_conceders(allowed)[0], allowed.graph.size
    units = np.ceil(presence * 100)
    sums = allowed.graph.total(units, units)
    source, sink, teams = 2 * size, 2 * size + 1, np.arange(size)
    tails = np.concatenate([graph.first, np.full(size, source), size + teams]).astype(np.int32)
    heads = np.concatenate([graph.second, teams, np.full(size, sink)]).astype(np.int32)
    capacity = np.concatenate([np.full(len(graph), sums.max() + 1), sums, sums]).astype(np.int32)
    network = csr_array((capacity, (tails, heads)), shape=(sink + 1, sink + 1))
    flow = maximum_flow(network, source, sink)
    if flow.flow_value < sums.sum():
        return False
    cycles = connected_components((network - flow.flow)[:source, :source] > 0, connection="strong")[1]
    return bool((cycles[graph.first] == cycles[graph.second]).all())


def _finish_by_newton(scaling: _Scaling, defense: Floats) -> Floats:
    """Go straight to the limit, keeping the mean of log d, which slow alternation no longer changes."""
    graph, entries = _scorers_and_conceders(scaling.allowed)
    size, sums = len(defense), scaling.opponents / scaling.opponents.mean()
    balance = np.concatenate([-sums, sums])

    def loss(gaps: Floats, edges: slice) -> tuple[Floats, Floats]:
        scaled = entries[edges] * np.exp(gaps)
        return scaled, scaled

    model = GapModel(graph, loss, node_loss=lambda values: (balance, 0 * balance))
    start = np.concatenate([-np.log(defense), np.log(scaling.offense(defense))])
    moved, groups = (start - model.minimise(start, 500, _ADVICE)[0])[:size], graph.groups[:size]
    return defense * np.exp(moved - (np.bincount(groups, sums * moved) / np.bincount(groups, sums))[groups])

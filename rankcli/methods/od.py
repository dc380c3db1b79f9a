"""Govan, Langville and Meyer, "Offense-Defense Approach to Ranking Team Sports", JQAS 5 (2009)."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

from rankcli.errors import ConvergenceError, DataError
from rankcli.lazy import Floats, Ints, Matrix, csgraph, np, sparse
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings, TeamMatrix
from rankcli.numerics.design import Design
from rankcli.numerics.graph import Graph, strong_groups
from rankcli.numerics.iterate import Underflow, gave_up, iterate
from rankcli.numerics.newton import GapModel
from rankcli.numerics.steps import counting
from rankcli.settings.options import MAX_ITERATIONS, Option

_EPSILON_SHARE = 0.05
_QUICK_ROUNDS, _PATIENCE = 100, 12
# Newton's method finishes the job where alternation would take longer than this.
_MOST_ROUNDS = 2000
_WIDEST_LOG = 300
_MEANING = (
    "Each cell is what the column scored against the row, on average. A team's offense is its column over "
    "each row's defense, and its defense is its row over each column's offense."
)
_ADVICE = "a higher --max-iterations, or a larger --epsilon"


@dataclass(frozen=True, eq=False)
class _Scaling:
    """`allowed[i, j]` is what j scored against i. `everywhere` and `diagonal` are added to it."""

    allowed: Matrix
    opponents: Floats
    everywhere: float = 0.0
    diagonal: float = 0.0

    @cached_property
    def scored(self) -> Matrix:
        return self.allowed.T

    @cached_property
    def sums(self) -> Floats:
        """What each row and column comes to once it is scaled."""
        return self.opponents / self.opponents.mean()

    def offense(self, defense: Floats) -> Floats:
        return self._adjusted(self.scored, 1 / defense)

    def alternate(self, defense: Floats) -> Floats:
        return self._adjusted(self.allowed, 1 / self.offense(defense))

    def among(self, some: Ints) -> Floats:
        own = self.allowed.tocsr()[some][:, some].toarray()
        return own + self.everywhere + self.diagonal * np.eye(len(some))

    def _adjusted(self, matrix: Matrix, inverse: Floats) -> Floats:
        totals = matrix @ inverse
        if self.everywhere:
            totals += self.everywhere * inverse.sum() + self.diagonal * inverse
        return totals / self.sums


@method(
    summary="Offense and defense, each adjusted for the other side's.",
    use_when="You want to know why a team is good: separate ratings for scoring and for stopping.",
    explanation=(
        "Everyone has an offense, which is high for scoring against good defenses, and a defense, which is "
        "low for stopping good offenses. Each is worked out from the other until they settle. The rating is "
        "offense over defense."
    ),
    extras=["offense", "defense", "scored", "allowed"],
    lower_is_better=["defense", "allowed"],
    plotted=("offense", "defense"),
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
    pairs, (ours, theirs, met) = credits.graph.merged(*credits.weighted, credits.weight)
    scored, allowed = pairs.total(ours, theirs) / credits.games, pairs.total(theirs, ours) / credits.games
    # A pair counts once however often it met, and less than once when its games have faded.
    conceded = pairs.matrix(theirs / np.maximum(met, 1), ours / np.maximum(met, 1))
    presence = np.minimum(met, 1, out=met)
    del ours, theirs
    opponents = pairs.total(presence, presence)
    suggested = _EPSILON_SHARE * (float(conceded.data.sum()) / opponents.sum() or 1.0)

    def perturbed(amount: float) -> _Scaling:
        if perturb != "met":
            return _Scaling(conceded, opponents, amount, -amount if perturb == "off-diagonal" else 0.0)
        if not amount:
            return _Scaling(conceded, opponents)
        lifted = conceded.data + amount * np.tile(presence, 2)
        return _Scaling(sparse.coo_array((lifted, conceded.coords), conceded.shape), opponents)

    notes = []
    amount = (0.0 if perturb == "met" else suggested) if epsilon is None else epsilon
    with counting() as steps:
        try:
            defense = _solve(scaling := perturbed(amount), presence, max_iterations)
            if defense is None:
                if epsilon == 0:
                    raise DataError(
                        "Shutouts leave od with no finite ratings. Give --epsilon a value above 0."
                    )
                amount = suggested
                notes.append(
                    f"Shutouts leave od with no finite ratings, so {amount:.3g} was added to each pair's "
                    "score."
                )
                defense = _solve(scaling := perturbed(amount), presence, max_iterations)
        except Underflow as error:
            if epsilon == 0:
                raise DataError(f"{error}. Leave out --epsilon 0.") from None
            fill = suggested * opponents.mean() / credits.size
            notes.append(f"{error}, so {fill:.3g} was added to every entry.")
            defense = _solve(scaling := replace(scaling, everywhere=fill), presence, max_iterations)
    assert defense is not None
    offense = scaling.offense(defense)

    def outlook(games: Matchups) -> Outlook:
        # The spread regression's two terms, in shares of the mean so that they compare across fits.
        terms = [games.gaps(offense / offense.mean() - 1), games.gaps(1 - defense / defense.mean())]
        return Outlook(signals=np.column_stack(terms) / _spread(offense, defense, credits.games))

    return Ratings(
        offense / defense,
        extras={"offense": offense, "defense": defense, "scored": scored, "allowed": allowed},
        fitted={
            "epsilon": amount,
            "residual": lambda: float(np.abs(scaling.alternate(defense) - defense).max()),
            "iterations": steps.taken,
        },
        notes=notes,
        outlook=outlook,
        matrix=lambda: TeamMatrix(scaling.among, _MEANING),
    )


def _spread(offense: Floats, defense: Floats, games: Floats) -> float:
    variance = sum(np.average((side / side.mean() - 1) ** 2, weights=games) for side in (offense, defense))
    return 2 * float(np.sqrt(variance)) or 1.0


def _solve(scaling: _Scaling, presence: Floats, limit: int) -> Floats | None:
    """The defense ratings, or None when shutouts leave none that are finite."""
    allowed = scaling.allowed
    everyone = np.ones(len(scaling.sums))
    shutouts = not scaling.everywhere and not allowed.data.all()
    if shutouts and not ((allowed @ everyone).all() and (everyone @ allowed).all()):
        return None
    defense, settled = iterate(scaling.alternate, everyone, min(limit, _QUICK_ROUNDS), _PATIENCE)
    if settled:
        return defense
    if shutouts and not _scalable(allowed, presence):
        return None
    budget = limit if scaling.everywhere else min(limit, _MOST_ROUNDS)
    by_row = replace(scaling, allowed=allowed.tocsr())  # sorting pays for itself over many rounds
    defense, settled = iterate(
        by_row.alternate, defense, budget, math.inf if budget == limit else 4 * _PATIENCE
    )
    if settled:
        return defense
    if budget == limit:
        raise gave_up("The offense-defense scaling", limit, _ADVICE)
    try:
        return _finish_by_newton(scaling, defense)
    except ConvergenceError:
        if shutouts:  # faded games may miss the sums by less than the flow's unit
            return None
        raise


def _scorers_and_conceders(allowed: Matrix) -> tuple[Graph, Floats]:
    """Each positive entry as an edge from the conceding team to the scorer, who is numbered `size` higher."""
    size, scoring = allowed.shape[0], allowed.data > 0
    return Graph(2 * size, allowed.row, size + allowed.col).take(scoring), allowed.data[scoring]


def _scalable(allowed: Matrix, presence: Floats) -> bool:
    """Whether some matrix with these zeros, and no others, has the wanted row and column sums.

    That is so when a maximum flow meets the sums and every entry lies on a cycle of the residual graph
    (Rothblum and Schneider, 1989).
    """
    graph, size = _scorers_and_conceders(allowed)[0], allowed.shape[0]
    sums = np.bincount(allowed.row, np.tile(np.ceil(presence * 100), 2))
    source, sink, teams = 2 * size, 2 * size + 1, np.arange(size)
    tails = np.concatenate([graph.first, np.full(size, source), size + teams]).astype(np.int32)
    heads = np.concatenate([graph.second, teams, np.full(size, sink)]).astype(np.int32)
    capacity = np.concatenate([np.full(len(graph), sums.max() + 1), sums, sums]).astype(np.int32)
    network = sparse.csr_array((capacity, (tails, heads)), shape=(sink + 1, sink + 1))
    flow = csgraph.maximum_flow(network, source, sink)
    if flow.flow_value < sums.sum():
        return False
    cycles = strong_groups((network - flow.flow)[:source, :source])
    return bool((cycles[graph.first] == cycles[graph.second]).all())


def _finish_by_newton(scaling: _Scaling, defense: Floats) -> Floats:
    """Go straight to the limit, keeping the mean of log o/d, which slow alternation no longer changes."""
    graph, entries = _scorers_and_conceders(scaling.allowed)
    sums, groups = np.tile(scaling.sums, 2), graph.groups

    def loss(gaps: Floats) -> tuple[Floats, Floats]:
        scaled = entries * np.exp(gaps)
        return scaled, scaled

    model = GapModel(Design.of(graph), loss, tilt=np.concatenate([-scaling.sums, scaling.sums]))
    start = np.concatenate([-np.log(defense), np.log(scaling.offense(defense))])
    moved = start - model.minimise(start, 500, _ADVICE)[0]
    moved -= (np.bincount(groups, sums * moved) / np.bincount(groups, sums))[groups]
    if np.abs(moved).max() > _WIDEST_LOG:
        raise Underflow
    return defense * np.exp(moved[: len(defense)])

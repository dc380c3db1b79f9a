"""The Markov method of Langville and Meyer, "Who's #1?" (2012), chapter 6: losers vote for winners."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import replace

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, np
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Ratings
from rankcli.numerics.eigen import Filled, perron
from rankcli.numerics.graph import Graph
from rankcli.settings.options import MAX_ITERATIONS, SEED, Option

_RESCUE_DAMPING = 0.85
_WALKING = ("--solver sample", lambda settings: settings["solver"] == "sample")


@method(
    summary="Where a fair-weather fan spends the most time.",
    use_when="You want to blend several statistics, or to reward wins over teams that rarely lose.",
    blends=True,
    ratio_scale=True,
    options=[
        Option("solver", ("auto", "power", "eig", "sample"), "How to find the distribution.", "auto"),
        Option(
            "damping",
            float,
            "The chance of following a vote and not jumping. Default: 1, or 0.85 if the chain needs it.",
            above=0,
            at_most=1,
        ),
        Option("raw", bool, "The published form, with no allowance for teams that played more games."),
        Option("steps", int, "Length of the random walk.", 1_000_000, at_least=1, needs=_WALKING),
        replace(SEED, needs=_WALKING),
        MAX_ITERATIONS,
    ],
)
def markov(
    credits: Credits,
    *,
    solver: str,
    damping: float | None,
    raw: bool,
    steps: int,
    seed: int,
    max_iterations: int,
) -> Ratings:
    exposure = np.ones(credits.size) if raw else credits.games
    jump = exposure / exposure.sum()
    # Column j of S holds the votes that j casts, so its columns are scaled to sum 1.
    ballots = [(share, part.matrix) for share, part in credits.blend]
    cast = [votes.T.row_sums() for _, votes in ballots]
    abstaining = sum(
        (share * (total == 0) for (share, _), total in zip(ballots, cast, strict=True)), 0 * jump
    )

    notes = []
    if damping in (None, 1) and not _irreducible(credits, abstaining > 0):
        if damping:
            raise DataError("Votes do not lead from every team to every other, so --damping must be below 1.")
        damping = _RESCUE_DAMPING
        notes.append(f"Votes do not lead from every team to every other, so damping {damping} was used.")
    damping = damping or 1.0
    if credits.size == 2 and not abstaining.any():
        notes.append(
            "Two teams alone come out level in markov, since each can only vote for the other. Try bt."
        )

    parts = [
        (votes, damping * share / np.where(total > 0, total, np.inf))
        for (share, votes), total in zip(ballots, cast, strict=True)
    ]
    chain = Filled(parts, jump, 1 - damping + damping * abstaining)
    if solver == "sample":
        visits = _walk(chain, steps, seed)
    else:
        visits = perron(chain, solver, max_iterations, "--damping 0.99, or a higher --max-iterations", jump)
    values = visits / exposure
    return Ratings(values / values.sum(), fitted={"damping": damping}, notes=notes)


def _irreducible(credits: Credits, abstains: Bools) -> bool:
    """A team with no votes to cast jumps anywhere, so it is enough that everyone can reach one."""
    sides = [part[1:] for part in credits.mixture] or [(credits.home_credit, credits.away_credit)]
    votes_for_home = np.logical_or.reduce([home > 0 for home, _ in sides])
    votes_for_away = np.logical_or.reduce([away > 0 for _, away in sides])
    graph = credits.graph
    if not abstains.any():
        return bool(graph.joined_both_ways(0, votes_for_home, votes_for_away).all())
    jumpers = np.flatnonzero(abstains)
    hub, joined = np.full(len(jumpers), jumpers[0]), np.ones(len(jumpers), bool)
    graph = Graph(graph.size, np.concatenate([graph.first, hub]), np.concatenate([graph.second, jumpers]))
    ahead, back = np.concatenate([votes_for_home, joined]), np.concatenate([votes_for_away, joined])
    return bool(graph.reachable(int(jumpers[0]), ahead, back).all())


def _walk(chain: Filled, steps: int, seed: int) -> Floats:
    """The share of a seeded random walk that is spent at each team."""
    size = len(chain.left)
    moves = [votes.scaled(columns=scale) for votes, scale in chain.parts]
    # One more state, numbered `size`, stands for the jump.
    teams, jumping = np.arange(size), np.full(size, size)
    sources = np.concatenate([*(e for m in moves for e in (m.graph.second, m.graph.first)), teams, jumping])
    targets = np.concatenate([*(e for m in moves for e in (m.graph.first, m.graph.second)), jumping, teams])
    chances = np.concatenate([*(e for m in moves for e in (m.forward, m.backward)), chain.right, chain.left])
    order = np.lexsort((targets, sources))
    # Each state's chances sum to 1, so state s owns the stretch from s to s + 1.
    bounds, destinations = np.cumsum(chances[order]).tolist(), targets[order].tolist()
    bounds[-1] = np.inf
    visits, state, random = [0] * (size + 1), size, np.random.default_rng(seed)
    for done in range(0, steps, 100_000):
        for draw in random.random(min(100_000, steps - done)).tolist():
            state = destinations[bisect_right(bounds, state + draw)]
            visits[state] += 1
    return np.maximum(visits[:size], 0.5) / steps

"""The Markov method of Langville and Meyer, "Who's #1?" (2012), chapter 6: losers vote for winners."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import replace

from rankcli.errors import DataError
from rankcli.lazy import Floats, Matrix, np
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Ratings, TeamMatrix
from rankcli.numerics.eigen import Filled, eigenvalue_and_residual, perron
from rankcli.numerics.graph import strong_groups
from rankcli.numerics.iterate import Underflow
from rankcli.numerics.stationary import stationary, with_jump_state
from rankcli.numerics.steps import counting
from rankcli.settings.options import MAX_ITERATIONS, SEED, Option

_RESCUE_DAMPING = 0.85
_MEANING = (
    "Each cell is the share of the row's votes that go to the column. The ratings are the stationary "
    "distribution"
)
_WALKING = ("--solver sample", lambda settings: settings["solver"] == "sample")


@method(
    summary="Where a fair-weather fan spends the most time.",
    use_when="You want to blend several statistics, or to reward wins over teams that rarely lose.",
    explanation=(
        "Think of a fan who keeps moving to whoever has done well against their present favourite. A rating "
        "is the share of the time that such a fan would spend with each, so it is high for those who do "
        "well against others who do well."
    ),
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
    parts = [_ballots(part, share) for share, part in credits.blend]
    votes, abstaining = (sum(each[1:], each[0]) for each in zip(*parts, strict=True))

    def rate(damping: float, notes: list[str]) -> Ratings:
        chain = Filled(votes if damping == 1 else damping * votes, jump, 1 - damping + damping * abstaining)
        if solver == "sample":
            visits, taken = _walk(chain, steps, seed), steps
        else:
            advice = "--damping 0.99, another --solver, or a higher --max-iterations"
            with counting() as counted:
                visits = perron(chain, solver, max_iterations, advice, jump, stationary)
            taken = counted.taken
        if credits.size == 2 and not abstaining.any():
            notes.append(
                "Two teams alone come out level in markov, since each can only vote for the other. Try bt."
            )
        values = visits / exposure
        shown = TeamMatrix(chain.T.among, _MEANING + ("." if raw else " over games played, scaled to sum 1."))
        value, residual = eigenvalue_and_residual(visits, chain @ visits)
        fitted = {"damping": damping, "eigenvalue": value, "residual": residual, "iterations": taken}
        return Ratings(values / values.sum(), fitted=fitted, notes=notes, matrix=lambda: shown)

    cause = "Votes do not lead from every team to every other"
    if damping not in (None, 1) or _irreducible(Filled(votes, jump, abstaining)):
        try:
            return rate(damping or 1.0, [])
        except Underflow as error:
            cause = str(error)
    if damping:
        raise DataError(f"{cause}, so --damping must be below 1.")
    return rate(_RESCUE_DAMPING, [f"{cause}, so damping {_RESCUE_DAMPING} was used."])


def _ballots(credits: Credits, share: float) -> tuple[Matrix, Floats]:
    """Column j holds the votes that j casts, scaled to sum to `share`. Also what each leaves uncast."""
    votes = credits.graph.matrix(*credits.weighted)
    cast = votes.T @ np.ones(credits.size)
    votes.data *= (share / np.where(cast > 0, cast, np.inf))[votes.col]
    return votes, share * (cast == 0)


def _irreducible(chain: Filled) -> bool:
    """A team with no votes to cast jumps anywhere."""
    return not strong_groups(with_jump_state(chain) if chain.right.any() else chain.entries).any()


def _walk(chain: Filled, steps: int, seed: int) -> Floats:
    """The share of a seeded random walk that is spent at each team."""
    size, moves = len(chain.left), with_jump_state(chain).tocsc()
    # Each state's chances sum to 1, so state s owns the stretch from s to s + 1.
    bounds, destinations = np.cumsum(moves.data).tolist(), moves.indices.tolist()
    bounds[-1] = np.inf
    visits, state, random = [0] * (size + 1), size, np.random.default_rng(seed)
    for done in range(0, steps, 100_000):
        for draw in random.random(min(100_000, steps - done)).tolist():
            state = destinations[bisect_right(bounds, state + draw)]
            visits[state] += 1
    return np.maximum(visits[:size], 0.5) / steps

"""Keener, "The Perron-Frobenius theorem and the ranking of football teams", SIAM Review 35 (1993)."""

from __future__ import annotations

from rankcli.lazy import Floats, Matrix, np
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Ratings, TeamMatrix
from rankcli.numerics.eigen import Filled, eigenvalue_and_residual, leading_singular_vector, perron
from rankcli.numerics.graph import strong_groups
from rankcli.numerics.iterate import Underflow
from rankcli.numerics.steps import counting
from rankcli.settings.options import MAX_ITERATIONS, Option

# The fill that joins up a reducible matrix, as a share of the mean row sum.
_JOINING_FILL = 0.01
_MEANINGS = [
    f"Each cell is how well the row did against the column. The ratings r {solution}, and sum to 1."
    for solution in (
        "are its leading eigenvector",
        "are the reciprocals of its leading right singular vector",
    )
]


@method(
    summary="Keener's eigenvector of smoothed score shares.",
    use_when="You want the textbook ranking on any statistic or blend, in a league with an even schedule.",
    explanation=(
        "Each pair that has met splits one unit of credit by what they scored against each other, with less "
        "and less added for running up the score. A rating is the sum of those credits, each weighted by "
        "the opponent's own rating, so doing well against the strong counts most."
    ),
    blends=True,
    ratio_scale=True,
    options=[
        Option("solver", ("auto", "power", "eig", "svd"), "How to find the vector.", "auto"),
        Option(
            "normalize",
            ("laplace", "share", "none"),
            "A pair's entry: (S+1)/(S+S'+2), S/(S+S'), or S itself.",
            "laplace",
        ),
        Option(
            "skew",
            bool,
            "Skew the shares away from 1/2.",
            True,
            needs=("--normalize laplace or share", lambda s: s["normalize"] != "none" or not s["skew"]),
        ),
        Option(
            "unplayed",
            ("half", "zero"),
            "The entry for pairs that never met. zero also divides each row by the number of opponents.",
            "half",
        ),
        MAX_ITERATIONS,
    ],
)
def keener(
    credits: Credits, *, solver: str, normalize: str, skew: bool, unplayed: str, max_iterations: int
) -> Ratings:
    fill = 0.5 if unplayed == "half" and normalize != "none" else 0.0
    parts = [
        _entries(part, share, normalize, skew, fill, per_opponent=unplayed == "zero")
        for share, part in credits.blend
    ]
    entries, everyone = sum(parts[1:], parts[0]), np.ones(credits.size)

    def rate(fill: float, notes: list[str]) -> Ratings:
        matrix = Filled(entries, fill * everyone, everyone)
        with counting() as steps:
            values, fitted = _solve(matrix, solver, max_iterations)
        shown = TeamMatrix(matrix.among, _MEANINGS[solver == "svd"])
        return Ratings(values, fitted=fitted | {"iterations": steps.taken}, notes=notes, matrix=lambda: shown)

    cause = "Some teams have no chain of credits to the others"
    if fill or not strong_groups(entries).any():
        try:
            return rate(fill, [])
        except Underflow as error:
            cause = str(error)
    fill = _JOINING_FILL * (float(entries.sum()) / credits.size or 1) / credits.size
    return rate(fill, [f"{cause}, so {fill:.3g} was added to every entry."])


def _solve(matrix: Filled, solver: str, limit: int) -> tuple[Floats, dict[str, float]]:
    advice = "a higher --max-iterations, or another --solver"
    if solver != "svd":
        vector = perron(matrix, solver, limit, advice)
        value, residual = eigenvalue_and_residual(vector, matrix @ vector)
        return vector, {"eigenvalue": value, "residual": residual}
    vector = leading_singular_vector(matrix, limit, advice)
    square, residual = eigenvalue_and_residual(vector, matrix.T @ (matrix @ vector))
    return 1 / vector / (1 / vector).sum(), {"singular_value": square**0.5, "residual": residual}


def _entries(
    credits: Credits, share: float, normalize: str, skew: bool, fill: float, per_opponent: bool
) -> Matrix:
    """This share of the entries of the pairs that met, less the fill that every entry gets."""
    pairs, (forward, backward) = credits.graph.merged(*credits.weighted)
    if normalize != "none":
        lead = _lead(forward, backward, normalize, skew)
        forward, backward = 0.5 - fill + lead, 0.5 - fill - lead
    entries = pairs.matrix(forward, backward)
    entries.data *= share
    if per_opponent:
        entries.data /= np.bincount(entries.row)[entries.row]
    return entries


def _lead(scored: Floats, allowed: Floats, normalize: str, skew: bool) -> Floats:
    """The pair's share less 1/2."""
    total = scored + allowed + (2 if normalize == "laplace" else 0)
    lead = (scored - allowed) / np.where(total > 0, total, 1)
    return (np.copysign(np.sqrt(np.abs(lead)), lead) if skew else lead) / 2

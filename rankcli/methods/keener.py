"""Keener, "The Perron-Frobenius theorem and the ranking of football teams", SIAM Review 35 (1993)."""

from __future__ import annotations

from rankcli.lazy import Floats, np
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Ratings
from rankcli.numerics.eigen import Filled, leading_singular_vector, perron
from rankcli.numerics.graph import blocks
from rankcli.numerics.sparse import Sparse
from rankcli.settings.options import MAX_ITERATIONS, Option

# The fill that joins up a reducible matrix, as a share of the mean row sum.
_JOINING_FILL = 0.01


@method(
    summary="Keener's eigenvector of smoothed score shares.",
    use_when="You want the textbook ranking on any statistic or blend, in a league with an even schedule.",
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
    everyone = np.ones(credits.size)
    parts = [
        (_entries(part, normalize, skew, fill, per_opponent=unplayed == "zero"), share * everyone)
        for share, part in credits.blend
    ]
    notes = []
    if not fill and not any(_irreducible(entries) for entries, _ in parts):
        mean_row = sum(float(entries.row_sums() @ share) for entries, share in parts) / credits.size
        fill = _JOINING_FILL * (mean_row or 1) / credits.size
        notes.append(
            f"Some teams have no chain of credits to the others, so {fill:.3g} was added to every entry."
        )
    matrix = Filled(parts, fill * everyone, everyone)
    advice = "a higher --max-iterations, or --solver eig"
    if solver == "svd":
        inverse = 1 / leading_singular_vector(matrix, max_iterations, advice)
        return Ratings(inverse / inverse.sum(), notes=notes)
    return Ratings(perron(matrix, solver, max_iterations, advice), notes=notes)


def _entries(credits: Credits, normalize: str, skew: bool, fill: float, per_opponent: bool) -> Sparse:
    """The entries of the pairs that met, less the fill that every entry gets."""
    entries, met = credits.pairs()
    if normalize != "none":
        for block in blocks(len(met)):
            lead = _lead(entries.forward[block], entries.backward[block], normalize, skew)
            entries.forward[block], entries.backward[block] = 0.5 - fill + lead, 0.5 - fill - lead
    if per_opponent:
        opponents = entries.graph.total(np.ones(len(met)), np.ones(len(met)))
        entries = entries.scaled(rows=1 / np.maximum(opponents, 1))
    return entries


def _lead(scored: Floats, allowed: Floats, normalize: str, skew: bool) -> Floats:
    """The pair's share less 1/2."""
    total = scored + allowed + (2 if normalize == "laplace" else 0)
    lead = (scored - allowed) / np.where(total > 0, total, 1)
    return (np.copysign(np.sqrt(np.abs(lead)), lead) if skew else lead) / 2


def _irreducible(entries: Sparse) -> bool:
    return bool(entries.graph.joined_both_ways(0, entries.forward > 0, entries.backward > 0).all())

"""Kleinberg's HITS for teams: an authority scores on others, and a hub is scored on."""

from rankcli import ConvergenceError, Credits, Option, Ratings, method
from rankcli.lazy import np


@method(
    summary="Authority over hub score, as in Kleinberg's HITS.",
    stat="points",
    extras=["authority", "hub"],
    lower_is_better=["hub"],
    ratio_scale=True,
    options=[Option("smoothing", float, "Added to every entry.", 0.1, above=0)],
)
def hits(credits: Credits, *, smoothing: float) -> Ratings:
    scores = credits.matrix  # scores[i, j] is what i scored against j
    authority = np.ones(credits.size) / credits.size
    for _ in range(10_000):
        hub = scores.T @ authority + smoothing
        hub /= hub.sum()
        previous, authority = authority, scores @ hub + smoothing
        authority /= authority.sum()
        if np.abs(authority - previous).max() < 1e-13:
            return Ratings(authority / hub, extras={"authority": authority, "hub": hub})
    raise ConvergenceError("HITS did not converge. Try a larger --smoothing.")

"""Ratings as they stood along the way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rankcli.model.contests import Contests
from rankcli.rating.rater import Fit, Rater


def trajectory(
    rater: Rater, contests: Contests, ends: Iterable[int], horizon: float | None = None
) -> Iterator[Fit]:
    """The fit on the contests before each of these rising positions. Teams must be in order of appearance.

    A sequential method makes one pass: each fit carries on from the last, and takes in only what is new.
    """
    state = None
    for so_far in contests.prefixes(ends):
        fit = rater.fit(so_far, state, horizon)
        state = fit.ratings.state
        yield fit

"""The whole of a result, from the figures for its parts."""

from __future__ import annotations

from rankcli.lazy import Floats, Ints, np
from rankcli.numerics.keys import steps_along

_FEWEST_RISES = 6


def steps_of(figures: Floats, whole: Ints) -> Floats:
    """From each part to the next of the same `whole`."""
    return steps_along(whole, np.arange(len(figures), dtype=float), figures, np.isfinite(figures))


def totals_of(figures: Floats, whole: Ints) -> Floats:
    """A running total already has the earlier parts in it, and so has one that every part repeats."""
    steps, given = steps_of(figures, whole), ~np.isnan(figures)
    totals = np.full(whole.max() + 1, np.nan)
    if not (steps < 0).any() and not 0 < (steps > 0).sum() < _FEWEST_RISES:
        np.fmax.at(totals, whole, figures)
        return totals
    with np.errstate(invalid="ignore"):
        sums = np.bincount(whole, np.where(given, figures, 0))
    return np.where(np.bincount(whole, given) > 0, sums, totals)

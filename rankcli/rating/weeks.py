"""The ranking as it stood after each week."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from rankcli.lazy import np
from rankcli.model.periods import Periods
from rankcli.progress import track
from rankcli.rating.rater import Rater, by_first_appearance
from rankcli.rating.standing import Standing, stand
from rankcli.rating.trajectory import trajectory


def weekly_standings(
    rater: Rater, periods: Periods, final: Standing, min_games: int | None, first: int = 0
) -> Iterator[Standing]:
    """From the period numbered `first`. The last is the `final` one."""
    weeks = chain(_earlier_weeks(rater, periods, final, min_games, first), [final])
    return (week for _, week in zip(track(periods.names[first:], "Rating each week"), weeks, strict=True))


def _earlier_weeks(
    rater: Rater, periods: Periods, final: Standing, min_games: int | None, first: int
) -> Iterator[Standing]:
    contests, teams = by_first_appearance(rater)
    ends = np.cumsum(np.bincount(periods.index))[:-1]
    # A game that was put off leaves a hole in the order, which a running state cannot have.
    whole = np.maximum.accumulate(periods.index)[ends - 1] == np.arange(len(ends))
    wanted = ends[first:][whole[first:]]
    fits, counts = trajectory(rater, contests, wanted), rater.credits.prefixes(wanted)
    for period in range(first, len(ends)):
        if whole[period]:
            fit, so_far = next(fits), next(counts)
        else:
            fit = rater.fit(contests.take(periods.index <= period), final.fit.ratings.settled)
            so_far = rater.credits.take(periods.index <= period)
        yield stand(rater, replace(fit, teams=teams[fit.teams]), so_far, final.listed, min_games)

"""A Kalman filter's pass through games in time order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.numerics.belief import EFFECTS, OFF_SEASON_DAYS, Belief, Dynamics, Opinion, rest_advantage
from rankcli.numerics.keys import run_starts
from rankcli.numerics.updates import Batch, Diagonal, Exact

# An exact update takes in about this many games, which balances numpy's overhead against its arithmetic.
_BATCH = 48


@dataclass(frozen=True, eq=False)
class Schedule:
    """Games in time order. A step is a day's games, or `longest_step` of them."""

    home: Ints
    away: Ints
    hosted: Bools
    weight: Floats
    time: Floats
    longest_step: int


@dataclass(frozen=True, eq=False)
class Leg:
    """Some rows of the games, from `time` on. `debuts` has the teams that are new in them, and when."""

    rows: slice
    time: float
    update: Exact | Diagonal
    teams: Ints
    last_played: Floats
    debuts: tuple[Ints, Floats] | None


def plan(belief: Belief, games: Schedule, alone: Bools | None = None) -> Iterator[Leg]:
    """The legs of a pass, which do not depend on the settings. Games that are `alone` get one each."""
    time, rows = games.time, np.arange(len(games.time))
    if not len(time):
        return
    opens = (rows - np.searchsorted(time, time)) % games.longest_step == 0
    cuts = np.diff(time, prepend=-np.inf) > OFF_SEASON_DAYS
    if alone is not None:
        cuts |= alone | np.roll(alone, 1)
    step = np.cumsum(opens | cuts)
    sides = np.column_stack([games.home, games.away])
    before = _last_played(sides, time, step, belief.last_played)
    rest = rest_advantage(*(time[:, None] - before).T) * (time > belief.opened)
    effects = np.column_stack([games.hosted, rest])
    whole = Batch(games.home + EFFECTS, games.away + EFFECTS, effects, games.weight, time, step)
    new, starts = np.isnan(before), run_starts(step).tolist()
    update = Exact if belief.full else Diagonal
    for start, end in pairwise([*(_batched(starts, cuts) if belief.full else starts), len(time)]):
        part = slice(start, end)
        teams, times, debut = sides[part].ravel(), time[part].repeat(2), new[part].ravel()
        debuts = (teams[debut], times[debut]) if debut.any() else None
        yield Leg(part, float(time[start]), update(whole.take(part)), teams, times, debuts)


def run(
    belief: Belief,
    dynamics: Dynamics,
    legs: Iterable[Leg],
    margin: Floats,
    prior: Opinion | None,
    watch: Callable[[Leg, Floats], None] | None = None,
) -> Floats:
    """Update `belief` with the margins, a row per setting, and give those that it expected beforehand.

    `watch` is told of each leg when it is over, with the means from before it.
    """
    margin = np.asfortranarray(margin)
    expected, drifts = np.empty_like(margin), belief.drifts(dynamics)
    growth = lru_cache(8)(drifts.__mul__)
    for leg in legs:
        if (elapsed := leg.time - belief.now) > OFF_SEASON_DAYS:
            belief.open_season(dynamics, leg.time)
        elif elapsed > 0:
            variances = belief.variances
            variances += growth(elapsed)
            belief.now = leg.time
        if leg.debuts:
            belief.admit(dynamics, *leg.debuts, prior)
        belief.last_played[leg.teams] = leg.last_played
        before = belief.mean.copy() if watch else belief.mean
        expected[:, leg.rows] = leg.update(belief, drifts, margin[:, leg.rows])
        if watch:
            watch(leg, before)
    return expected


def _last_played(sides: Ints, time: Floats, step: Ints, earlier: Floats) -> Floats:
    """When each side of each game last played in an earlier step. `earlier` is from before them all."""
    order = np.argsort(sides.astype(np.min_scalar_type(len(earlier))), axis=None, kind="stable")
    team, game = sides.ravel()[order], order // 2
    first = np.diff(team, prepend=-1) != 0
    known = np.where(first, earlier[team], np.roll(time[game], 1))
    opens = first | (np.diff(step[game], prepend=0) != 0)
    found = np.empty(len(order))
    found[order] = known[opens][np.cumsum(opens) - 1]
    return found.reshape(-1, 2)


def _batched(starts: list[int], cuts: Bools) -> list[int]:
    """Where batches of whole steps begin."""
    batches = [0]
    for start, end in pairwise([*starts[1:], len(cuts)]):
        if cuts[start] or end - batches[-1] > _BATCH:
            batches.append(start)
    return batches

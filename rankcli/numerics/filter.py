"""A Kalman filter's pass through games in time order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.numerics.belief import OFF_SEASON_DAYS, Belief, Dynamics, Opinion, absence, rest
from rankcli.numerics.fields import FieldDiagonal, Fields
from rankcli.numerics.keys import run_starts
from rankcli.numerics.updates import Batch, Diagonal, Exact

# An exact update takes in about this many rows, which balances numpy's overhead against its arithmetic.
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

    @property
    def strength(self) -> Ints:
        return np.column_stack([self.home, self.away]).ravel()

    @property
    def first_row(self) -> Ints:
        return np.arange(len(self.time) + 1)

    @property
    def first_appearance(self) -> Ints:
        return 2 * self.first_row

    def batch(self, idle: Floats, started: Bools, step: Ints, effects: int) -> Batch:
        """`idle` has the days since each appearance's last, which count once play has `started`."""
        rested = rest(idle)
        columns = np.column_stack([self.hosted, (rested[::2] - rested[1::2]) * started])
        return Batch(self.home + effects, self.away + effects, columns, self.weight, self.time, step)


@dataclass(frozen=True, eq=False)
class Leg:
    """Some `games` from `time` on, and their `rows` of observations.

    `debuts` has the strengths that are new in them, and when. `returns` has the teams back from an absence.
    """

    games: slice
    rows: slice
    time: float
    update: Exact | Diagonal | FieldDiagonal
    teams: Ints
    last_played: Floats
    debuts: tuple[Ints, Floats] | None
    returns: tuple[Ints, Floats] | None


def plan(belief: Belief, games: Schedule | Fields, alone: Bools | None = None) -> Iterator[Leg]:
    """The legs of a pass, which do not depend on the settings. Games that are `alone` get one each."""
    time, numbers = games.time, np.arange(len(games.time))
    if not len(time):
        return
    opens = (numbers - np.searchsorted(time, time)) % games.longest_step == 0
    cuts = np.diff(time, prepend=-np.inf) > OFF_SEASON_DAYS
    reopened = np.diff(time, prepend=belief.now) > OFF_SEASON_DAYS
    season_opened = np.maximum.accumulate(np.where(reopened, time, belief.season_opened))
    if alone is not None:
        cuts |= alone | np.roll(alone, 1)
    step, teams, first, rows = (
        np.cumsum(opens | cuts),
        games.strength,
        games.first_appearance,
        games.first_row,
    )
    game = np.repeat(numbers, np.diff(first))
    times = time[game]
    starts = run_starts(step).tolist()
    before, once = _last_played(teams, time[starts], (step - 1).astype(np.int32)[game], belief.last_played)
    idle, new = times - before, np.isnan(before)
    back = np.flatnonzero(once & (idle > OFF_SEASON_DAYS))
    doublings = absence(np.minimum(idle[back], times[back] - season_opened[game[back]]))
    back, doublings = (each[(doublings > 0) & (belief.term[teams[back]] == 0)] for each in (back, doublings))
    whole = games.batch(idle, time > belief.opened, step, belief.effects)
    for start, end in pairwise([*(_batched(starts, cuts, rows) if belief.full else starts), len(time)]):
        batch, own = whole.part(slice(start, end)), slice(first[start], first[end])
        returning = slice(*np.searchsorted(back, [own.start, own.stop])) if len(back) else slice(0)
        yield Leg(
            slice(start, end),
            slice(rows[start], rows[end]),
            float(time[start]),
            Exact(batch) if belief.full else batch.diagonal(),
            teams[own],
            times[own],
            (teams[own][new[own]], times[own][new[own]]) if new[own].any() else None,
            (teams[back[returning]], doublings[returning]) if len(back[returning]) else None,
        )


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
        if leg.returns:
            belief.mean[:, belief.effects + leg.returns[0]] -= dynamics.rust * leg.returns[1]
        belief.last_played[leg.teams] = leg.last_played
        before = belief.mean.copy() if watch else belief.mean
        expected[:, leg.rows] = leg.update(belief, drifts, margin[:, leg.rows])
        if watch:
            watch(leg, before)
    return expected


def _last_played(teams: Ints, time: Floats, step: Ints, earlier: Floats) -> tuple[Floats, Bools]:
    """For each appearance, when the team last played in an earlier step, and whether it is its first in this.

    `time` is each step's, and `earlier` is from before them all.
    """
    order = np.argsort(teams.astype(np.min_scalar_type(len(earlier))), kind="stable")
    counts, steps = np.bincount(teams), step.take(order)
    present = np.flatnonzero(counts)
    firsts = (np.cumsum(counts) - counts)[present]
    known, opens = np.roll(time.take(steps), 1), steps != np.roll(steps, 1)
    known[firsts], opens[firsts] = earlier[present], True
    found, once = np.empty(len(order)), np.ones(len(order), bool)
    again = np.flatnonzero(~opens)
    # A run of repeats takes its value from just before it.
    known[again] = known[np.maximum.accumulate(np.where(opens[again - 1], again - 1, 0))]
    found[order], once[order[again]] = known, False
    return found, once


def _batched(starts: list[int], cuts: Bools, rows: Ints) -> list[int]:
    """Where batches of whole steps begin."""
    batches = [0]
    for start, end in pairwise([*starts[1:], len(cuts)]):
        if cuts[start] or rows[end] - rows[batches[-1]] > _BATCH:
            batches.append(start)
    return batches

"""Ordering a table by points and tiebreakers, for many simulated seasons at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.numerics.keys import occurrence

_FEWEST_COMMON_GAMES = 4
# In a small league, sums by team are quickest as a matrix product.
_MOST_TEAMS_BY_PRODUCT = 64


@dataclass(frozen=True, eq=False)
class Season:
    """Each game twice, once for each side. `earned`, `scored` and `allowed` have a row per run.

    `earned` is table points. With `by_percentage`, teams are compared by points per game.
    """

    size: int
    team: Ints
    opponent: Ints
    weight: Floats
    earned: Floats
    scored: Floats | None
    allowed: Floats | None
    deductions: Floats
    by_percentage: bool
    conference: Ints | None = None
    division: Ints | None = None

    def take(self, runs: Bools) -> Season:
        scored, allowed = (None if side is None else side[runs] for side in (self.scored, self.allowed))
        return replace(self, earned=self.earned[runs], scored=scored, allowed=allowed)

    def total(self, values: Floats | Bools) -> Floats:
        """Per run and team, the weighted sum of a figure for each side of each game."""
        runs: Any = np.broadcast_to(values, self.earned.shape)
        if self.size <= _MOST_TEAMS_BY_PRODUCT:
            return runs @ self._sides_of_teams
        return np.array([np.bincount(self.team, run * self.weight, self.size) for run in runs])

    @cached_property
    def _sides_of_teams(self) -> Floats:
        return np.equal.outer(self.team, np.arange(self.size)) * self.weight[:, None]

    @cached_property
    def games(self) -> Floats:
        return np.bincount(self.team, self.weight, self.size).astype(float)

    @cached_property
    def first_meetings(self) -> Bools:
        """One game for each team and opponent."""
        return occurrence(self.team * self.size + self.opponent) == 0

    @cached_property
    def points(self) -> Floats:
        return self.total(self.earned) - self.deductions

    @property
    def record(self) -> Floats:
        return self.points / np.maximum(self.games, 1e-9) if self.by_percentage else self.points

    def record_in(self, games: Bools) -> Floats:
        points = self.total(self.earned * games)
        return points / np.maximum(self.total(games), 1e-9) if self.by_percentage else points


def table_places(
    season: Season, tiebreaks: Sequence[str], sections: Ints, coin: Floats | None = None
) -> Ints:
    """Each team's place from 0, per run, with all of one section ahead of the next.

    The first tiebreaker that separates some of the tied teams does so, and those who are still level
    start again from the top of the list. Any left at the end share a place, unless there is a `coin`.
    """
    places = _split(np.broadcast_to(sections, season.points.shape), season.record)
    runs = np.arange(len(places))
    unsettled: Any = (_group_sizes(places) > 1).any(axis=1)
    while unsettled.any() and tiebreaks:
        season, runs = season.take(unsettled), runs[unsettled]
        before = places[runs]
        key, waiting = np.zeros(before.shape), _group_sizes(before) > 1
        for name in tiebreaks:
            if waiting.any():
                values = np.round(TIEBREAKS[name](season, before), 9)
                splits = waiting & _any_in_group(before, values != _first_of_group(before, values))
                key[splits], waiting = values[splits], waiting & ~splits
        places[runs] = after = _split(before, key)
        # Only a group that has just been split can have anything new to settle.
        unsettled = ((_group_sizes(after) > 1) & ~waiting).any(axis=1)
    return places if coin is None else _split(places, coin)


def _split(places: Ints, key: Floats) -> Ints:
    """Order each group of equal places by `key`, highest first."""
    key = np.round(key, 9)
    order = np.lexsort((-key, places))
    opens = np.ones(places.shape, bool)
    opens[:, 1:] = np.any(
        [np.diff(np.take_along_axis(each, order, 1)) != 0 for each in (places, key)], axis=0
    )
    split = np.empty(places.shape, np.intp)
    np.put_along_axis(split, order, np.maximum.accumulate(opens * np.arange(places.shape[1]), axis=1), 1)
    return split


def _cells(places: Ints) -> Ints:
    return places + places.shape[1] * np.arange(len(places))[:, None]


def _of_group(places: Ints, values: Floats | Bools) -> Floats:
    """For each team, the sum over the teams that share its place."""
    cells = _cells(places)
    return np.bincount(cells.ravel(), values.ravel()).astype(float)[cells]


def _group_sizes(places: Ints) -> Floats:
    return _of_group(places, np.ones(places.shape))


def _any_in_group(places: Ints, flags: Bools) -> Bools:
    return _of_group(places, flags) > 0


def _first_of_group(places: Ints, values: Floats | Ints) -> Floats:
    """For each team, the value of one and the same member of its group."""
    cells, chosen = _cells(places), np.zeros(places.size)
    chosen[cells] = values
    return chosen[cells]


def _head_to_head(season: Season, places: Ints) -> Floats:
    """The record among the tied teams if all have met. Otherwise only a sweep, either way, counts."""
    among = places[:, season.team] == places[:, season.opponent]
    rivals = _group_sizes(places) - 1
    met_all = season.total(among * (season.first_meetings / season.weight)) > rivals - 0.5
    lead = season.earned - np.roll(season.earned, len(season.team) // 2, axis=1)
    sweep = (season.total(among & (lead <= 0)) == 0) * 1.0 - (season.total(among & (lead >= 0)) == 0)
    return np.where(_any_in_group(places, ~met_all), sweep * met_all, season.record_in(among))


def _record_within(season: Season, places: Ints, section: Ints | None) -> Floats:
    """The record in a division or conference, which only counts among teams that are all in the same one."""
    assert section is not None
    sections = np.broadcast_to(section, places.shape)
    mixed = _any_in_group(places, sections != _first_of_group(places, sections))
    return season.record_in(section[season.team] == section[season.opponent]) * ~mixed


def _common_games(season: Season, places: Ints) -> Floats:
    """The record against opponents that all the tied teams have played, given at least four such games."""
    cells = _cells(places)[:, season.team] * season.size + season.opponent
    if season.size > _MOST_TEAMS_BY_PRODUCT:
        cells = np.unique(cells, return_inverse=True)[1].reshape(cells.shape)
    members = _group_sizes(places)[:, season.team]
    common = np.bincount(cells[:, season.first_meetings].ravel())[cells] == members
    return season.record_in(common) * ~_any_in_group(places, season.total(common) < _FEWEST_COMMON_GAMES)


def _strength_of_schedule(season: Season, places: Ints) -> Floats:
    """The opponents' combined record."""
    games = np.maximum(season.total(season.games[season.opponent]), 1e-9)
    return season.total(season.total(season.earned)[:, season.opponent]) / games


def _scored(season: Season, places: Ints) -> Floats:
    assert season.scored is not None
    return season.total(season.scored)


def _difference(season: Season, places: Ints) -> Floats:
    assert season.scored is not None and season.allowed is not None
    return season.total(season.scored - season.allowed)


TIEBREAKS: dict[str, Callable[[Season, Ints], Floats]] = {
    "head-to-head": _head_to_head,
    "division": lambda season, places: _record_within(season, places, season.division),
    "conference": lambda season, places: _record_within(season, places, season.conference),
    "common-games": _common_games,
    "sos": _strength_of_schedule,
    "difference": _difference,
    "scored": _scored,
}

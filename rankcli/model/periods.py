"""Seasons and weeks, from the file's columns or else from its dates."""

from __future__ import annotations

from dataclasses import dataclass

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.games import Games, iso_date
from rankcli.model.labels import Labels

# A pause starts a new season when it is very long, or fairly long and most of a year after the last start.
_PAUSE, _LONG_PAUSE, _SEASON_SPAN = 40, 120, 320
_LONGEST_SEASON = 550
A_MONDAY = 4  # in days since 1970


def seasons(games: Games) -> Labels:
    """Each game's season. Without a column, seasons are named for the year in which they start."""
    if games.season:
        return games.season
    if games.time is None or games.date_doubt or np.isnan(games.time).all():
        return Labels.blank(len(games))
    # Most games have the day of the one before, which leaves few to sort.
    days = np.unique(games.time[np.append(True, games.time[1:] != games.time[:-1])])
    days = days[~np.isnan(days)]
    starts = [days[0]]
    for at in np.flatnonzero(np.diff(days) >= _PAUSE) + 1:
        if days[at] - days[at - 1] >= _LONG_PAUSE or days[at] - starts[-1] >= _SEASON_SPAN:
            starts.append(days[at])
    names = [
        str(iso_date(start))[:4] if games.dated else str(number) for number, start in enumerate(starts, 1)
    ]
    names = [
        str(iso_date(start))[:7] if names.count(name) > 1 else name
        for name, start in zip(names, starts, strict=True)
    ]
    return Labels(np.searchsorted(starts, games.time, side="right") - 1, names)


def last_season(games: Games, among: Bools | None = None) -> tuple[Bools, str]:
    """The games of the latest season, and its name. With `among`, of the latest that has one of those."""
    season = seasons(games)
    time = np.arange(len(games)) if games.time is None else np.nan_to_num(games.time, nan=-1e18)
    latest = int(np.argmax(time if among is None or not among.any() else np.where(among, time, -np.inf)))
    return season.codes == season.codes[latest], season[latest]


def this_season(played: Games) -> tuple[Bools, str]:
    """With words for it. Where play never pauses for long enough to tell seasons apart, the last year."""
    current, name = last_season(played)
    if (
        played.season
        or played.time is None
        or played.date_doubt
        or np.ptp(played.time[current]) <= _LONGEST_SEASON
    ):
        return current, f"season {name}"
    return played.time > played.time.max() - 365, "the last 365 days"


def season_in_play(games: Games) -> Bools:
    """The games of the season that the next fixture belongs to, or else of the last."""
    played = np.flatnonzero(games.played)
    time = np.arange(len(games)) if games.time is None else games.time
    coming = np.flatnonzero(~games.played & (time >= time[played].max(initial=-(10**9))))
    if not len(coming):
        return last_season(games)[0]
    codes = seasons(games).codes
    return codes == codes[coming[np.argmin(time[coming])]]


def weeks(games: Games, purpose: str) -> Floats:
    """The week column, or else each season's calendar weeks, which run from Monday and count from 1."""
    if games.week is not None:
        return games.week
    time, codes = games.clock(purpose), seasons(games).codes
    number = np.floor((time - A_MONDAY) / 7)
    first = np.full(int(codes.max()) + 1, np.inf)
    np.fmin.at(first, codes, number)
    return number - first[codes] + 1


@dataclass(frozen=True, eq=False)
class Periods:
    """Each game's week, counted from 0 across all seasons, and a name for each."""

    index: Ints
    names: list[int | str]


def weekly_periods(games: Games, purpose: str) -> Periods:
    week, season = weeks(games, purpose), seasons(games)
    opening = np.full(len(season.values), np.inf)
    np.fmin.at(
        opening, season.codes, np.arange(len(games), dtype=float) if games.time is None else games.time
    )
    place = np.argsort(np.argsort(opening, kind="stable"))[season.codes]
    _, first, index = np.unique(place * (week.max() + 1) + week, return_index=True, return_inverse=True)
    if games.week is None and games.dated:
        latest = np.full(len(first), -np.inf)
        np.maximum.at(latest, index, games.clock(purpose))
        return Periods(index, [str(iso_date(day)) for day in latest])
    several = len(season.in_use().values) > 1
    return Periods(
        index,
        [f"{season[game]} week {week[game]:g}" if several else int(week[game]) for game in first.tolist()],
    )

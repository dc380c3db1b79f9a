"""What looks wrong in games that could be read."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from rankcli.analysis.spelling import misspellings
from rankcli.lazy import Floats, Ints, np
from rankcli.model import Games
from rankcli.numerics.graph import Graph, blocks
from rankcli.numerics.keys import identify, occurrence
from rankcli.text import listing

_MOST_LISTED = 200
_STRAY_DAYS, _FEWEST_FOR_A_STRAY = 300, 6


def warnings(games: Games) -> list[str]:
    """One note for each kind of trouble that can quietly change a ranking."""
    notes = []
    for found, kind in (
        (list(overdue_fixtures(games)), "fixtures without a result"),
        (list(duplicates(games) if games.dated else ()), "repeats"),
        (list(stray_dates(games)), "such dates"),
        (list(numbers_as_names(games)), "such names"),
        (list(misspellings(games, thorough=False)), "such names"),
    ):
        notes += [first + f" rank check lists the other {kind}." * (len(found) > 1) for first in found[:1]]
    return notes


def overdue_fixtures(games: Games) -> Iterator[str]:
    played = games.played
    if (
        games.time is None
        or played.all()
        or not played.any()
        or (games.date_doubt and games.date_doubt.changes_order)
    ):
        return
    for game in np.flatnonzero(~played & (games.time < games.time[played].max()))[:_MOST_LISTED]:
        yield f"{games.describe(game)} has no result, although later games do."


def duplicates(games: Games) -> Iterator[str]:
    """Games with the same day, teams and score. Votes repeat by nature, so this needs scores."""
    if "points" not in games.source.stats:
        return
    scores = games.stat("points")
    time = np.zeros(len(games)) if games.finest_time is None else games.finest_time

    marks = np.sqrt(np.arange(len(games.teams)) + math.pi)

    def fingerprints(rows: slice | Ints) -> Floats:
        """A number for each game that is the same whichever side is first."""
        home, away = marks[games.home[rows]], marks[games.away[rows]]
        return home * (scores[0][rows] + math.pi) + away * (scores[1][rows] + math.pi) + time[rows] * math.e

    # Sorting these finds the few candidates far faster than sorting the games.
    ordered = np.empty(len(games))
    for block in blocks(len(games)):
        ordered[block] = fingerprints(block)
    ordered.sort()
    repeated = ordered[1:][ordered[1:] == ordered[:-1]][:_MOST_LISTED]
    if not len(repeated):
        return
    rows = np.flatnonzero(
        np.concatenate([np.isin(fingerprints(block), repeated) for block in blocks(len(games))])
    )
    ids = identify(fingerprints(rows), *np.sort([games.home[rows], games.away[rows]], axis=0), time[rows])
    for at in np.flatnonzero(occurrence(ids) > 0)[:_MOST_LISTED]:
        first = rows[np.argmax(ids == ids[at])]
        yield f"{games.describe(rows[at])} repeats {games.place(first)}, score and all. Both were counted."


def stray_dates(games: Games) -> Iterator[str]:
    """A first or last result that is about a year or more from all the others, as a mistyped year is."""
    if not games.dated or games.time is None or games.date_doubt or len(games) < _FEWEST_FOR_A_STRAY:
        return
    played = np.flatnonzero(games.played)
    for game, neighbour in ((played[0], played[1]), (played[-1], played[-2])) if len(played) > 2 else ():
        others = games.time[played[-2]] - games.time[played[1]]
        if (gap := abs(games.time[game] - games.time[neighbour])) > max(_STRAY_DAYS, others / 5):
            yield f"{games.describe(game)} is dated {gap:,.0f} days from any other result. Check its year."


def numbers_as_names(games: Games) -> Iterator[str]:
    """A small number among teams that have names usually comes from a table under the games."""
    numbers = [team for team, name in enumerate(games.teams) if len(name) < 3 and name.isdecimal()]
    if numbers and 2 * sum(map(str.isdecimal, games.teams)) < len(games.teams):
        for game in np.flatnonzero(np.isin(games.home, numbers) | np.isin(games.away, numbers))[
            :_MOST_LISTED
        ]:
            yield f"{games.describe(game)} has a number for a team's name. If it is not a game, remove it."


def describe_groups(graph: Graph, teams: Sequence[str]) -> tuple[Ints, list[str]]:
    """Each team's group, numbered from 1 by size, and a note when there are several."""
    sizes = np.bincount(graph.groups)
    if len(sizes) == 1:
        return graph.groups + 1, []
    members = [
        sorted(teams[team] for team in group.tolist())
        for group in np.split(np.argsort(graph.groups), np.cumsum(sizes)[:-1])
    ]
    order = sorted(range(len(sizes)), key=lambda group: (-sizes[group], members[group][0]))
    named = [
        f"group {number} is {listing(members[group], most=3)}" for number, group in enumerate(order[:5], 1)
    ]
    note = (
        f"The teams fall into {len(sizes):,} groups that never meet, so ratings compare only within a "
        f"group: {'; '.join(named)}{'; and so on' * (len(sizes) > 5)}."
    )
    return np.argsort(order)[graph.groups] + 1, [note]

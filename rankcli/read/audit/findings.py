"""What looks wrong in games that could be read."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rankcli.lazy import Ints, np
from rankcli.model.games import Games
from rankcli.numerics.graph import Graph
from rankcli.numerics.keys import identify, occurrence, repeated_values
from rankcli.read.audit.spelling import misspellings
from rankcli.text import listing

_MOST_LISTED = 200
_STRAY_DAYS, _FEWEST_FOR_A_STRAY = 300, 6


@dataclass(frozen=True)
class Finding:
    """One kind of trouble: the `places` that have it, and a sentence for any of them."""

    kind: str
    places: Sequence[Any] | Ints = ()
    describe: Callable[[Any], str] = str

    def first(self) -> list[str]:
        more = f" There are {len(self.places):,} {self.kind} in all; see rank check." * (len(self.places) > 1)
        return [self.describe(place) + more for place in self.places[:1]]

    def listed(self) -> list[str]:
        rest = len(self.places) - _MOST_LISTED
        closing = [f"{rest:,} more {self.kind} are not listed, of {len(self.places):,} in all."] * (rest > 0)
        return [*map(self.describe, self.places[:_MOST_LISTED]), *closing]


def troubles(games: Games, thorough: bool) -> list[Finding]:
    """Whatever can quietly change a ranking."""
    return [
        *([duplicates(games)] if thorough or games.dated else []),
        Finding("such names", *misspellings(games, thorough)),
        overdue_fixtures(games),
        Finding("such dates", list(stray_dates(games))),
        numbers_as_names(games),
    ]


def warnings(games: Games) -> list[str]:
    return [note for finding in troubles(games, thorough=False) for note in finding.first()]


def overdue_fixtures(games: Games) -> Finding:
    played, kind = games.played, "fixtures without a result"
    if (
        games.time is None
        or played.all()
        or not played.any()
        or (games.date_doubt and games.date_doubt.changes_order)
    ):
        return Finding(kind)
    overdue = np.flatnonzero(~played & (games.time < games.time[played].max()))
    return Finding(
        kind, overdue, lambda game: f"{games.describe(game)} has no result, although later games do."
    )


def duplicates(games: Games) -> Finding:
    """Games with the same day, teams and score. Votes repeat by nature, so this needs scores."""
    if "points" not in games.source.stats or games.racing:
        return Finding("repeats")
    scores = games.stat("points")
    time = np.zeros(len(games)) if games.finest_time is None else games.finest_time

    home, away = games.identities()
    if games.lineups is not None:
        home, away = np.split(identify(np.concatenate([home, away])), 2)
    marks = np.sqrt(np.arange(max(home.max(initial=0), away.max(initial=0)) + 1) + math.pi)

    # A number for each game, the same whichever side is first, finds the few candidates with little sorting.
    everyone = marks[home] * (scores[0] + math.pi) + marks[away] * (scores[1] + math.pi) + time * math.e
    if not len(repeated := repeated_values(everyone, time)):
        return Finding("repeats")
    rows = np.flatnonzero(repeated[np.searchsorted(repeated, everyone) % len(repeated)] == everyone)
    ids = identify(everyone[rows], *np.sort([home[rows], away[rows]], axis=0), time[rows])
    if "games" in games.source.stats:  # many matches end 2-0 in sets
        ids = identify(ids, *np.sort(np.nan_to_num(games.stat("games"))[:, rows], axis=0))

    def describe(at: int) -> str:
        first = rows[np.argmax(ids == ids[at])]
        return f"{games.describe(rows[at])} repeats {games.place(first)}, score and all. Both were counted."

    return Finding("repeats", np.flatnonzero(occurrence(ids) > 0), describe)


def stray_dates(games: Games) -> Iterator[str]:
    """A first or last result that is about a year or more from all the others, as a mistyped year is."""
    if not games.dated or games.time is None or games.date_doubt or len(games) < _FEWEST_FOR_A_STRAY:
        return
    played = np.flatnonzero(games.played)
    for game, neighbour in ((played[0], played[1]), (played[-1], played[-2])) if len(played) > 2 else ():
        others = games.time[played[-2]] - games.time[played[1]]
        if (gap := abs(games.time[game] - games.time[neighbour])) > max(_STRAY_DAYS, others / 5):
            yield f"{games.describe(game)} is dated {gap:,.0f} days from any other result. Check its year."


def numbers_as_names(games: Games) -> Finding:
    """A small number among teams that have names usually comes from a table under the games."""
    numbers = [team for team, name in enumerate(games.teams) if len(name) < 3 and name.isdecimal()]
    if not numbers or 2 * sum(map(str.isdecimal, games.teams)) >= len(games.teams):
        return Finding("such games")
    return Finding(
        "such games",
        np.flatnonzero(games.having(np.isin(np.arange(len(games.teams)), numbers))),
        lambda game: (
            f"{games.describe(game)} has a number for a team's name. If it is not a game, remove it."
        ),
    )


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

"""What looks wrong in games that could be read."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rankcli.analysis.places import thin_records
from rankcli.lazy import Ints, np
from rankcli.model import Games
from rankcli.numerics.graph import Graph, blocks
from rankcli.numerics.keys import identify, occurrence
from rankcli.text import count, listing, quoted, squash

_MOST_LISTED = 200
# Tags and colour codes that came along when a name was pasted.
_MARKUP = re.compile(r"</?\w+>|\x1b\[[\d;]*m")


def warnings(games: Games) -> list[str]:
    """One note for each kind of trouble that can quietly change a ranking."""
    notes = []
    for found, kind in (
        (list(overdue_fixtures(games)), "fixtures without a result"),
        (list(duplicates(games) if games.dated else ()), "repeats"),
        (list(placeholder_scores(games)), "such games"),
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
    time = np.zeros(len(games)) if games.time is None else games.time

    # Sorting one number per game, the same whichever side is first, finds the few candidates quickly.
    keys = np.empty(len(games))
    marks = np.sqrt(np.arange(len(games.teams)) + math.pi)
    for block in blocks(len(games)):
        home, away = marks[games.home[block]], marks[games.away[block]]
        keys[block] = (
            home * (scores[0][block] + math.pi) + away * (scores[1][block] + math.pi) + time[block] * math.e
        )
    ordered = np.sort(keys)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]][: 5 * _MOST_LISTED]
    if not len(repeated):
        return
    rows = np.flatnonzero(repeated[np.searchsorted(repeated[:-1], keys)] == keys)
    ids = identify(keys[rows], *np.sort([games.home[rows], games.away[rows]], axis=0), time[rows])
    for at in np.flatnonzero(occurrence(ids) > 0)[:_MOST_LISTED]:
        first = rows[np.argmax(ids == ids[at])]
        yield f"{games.describe(rows[at])} repeats {games.place(first)}, score and all. Both were counted."


def placeholder_scores(games: Games) -> Iterator[str]:
    """0-0 in a sport where that does not happen."""
    if "points" not in games.source.stats:
        return
    home, away = games.stat("points")
    blank = np.flatnonzero((home == 0) & (away == 0))
    low = ((home > 0) & (home + away < 10)).sum() if len(blank) else 0
    if len(blank) > low and np.nanmax(home + away) >= 30:
        for game in blank[:_MOST_LISTED]:
            yield (
                f"{games.describe(game)} is 0-0 and counts as a tie. "
                "If it was not played, leave the scores blank."
            )


def misspellings(games: Games, thorough: bool) -> Iterator[str]:
    """Names that may be one team. They are only ever suggested, and never when the two met."""
    appearances = np.bincount(games.home, minlength=len(games.teams)) + np.bincount(
        games.away, minlength=len(games.teams)
    )
    present = np.flatnonzero(appearances).tolist()
    rare = thin_records(appearances * 1.0, None) | (2 * appearances <= np.median(appearances[present]))
    keys = {team: squash(_MARKUP.sub("", games.teams[team])) for team in present}
    pairs = {*_same_letters(keys), *_one_slip_apart(keys, [team for team in present if rare[team]])}
    if thorough:
        pairs |= set(_abbreviations(games, present))
    for one, other in sorted(pairs)[: 5 * _MOST_LISTED]:
        if (appearances[one], other) > (appearances[other], one):
            one, other = other, one
        mine, theirs = (np.flatnonzero((games.home == team) | (games.away == team)) for team in (one, other))
        same_day = (
            games.dated
            and games.time is not None
            and np.isin(games.time[mine], games.time[theirs]).mean() > 0.25
        )
        if np.isin(mine, theirs).any() or (same_day and keys[one] != keys[other]):
            continue
        yield (
            f"{quoted(games.teams[one])} ({count(len(mine), 'game')}, first in {games.place(mine[0])}) may "
            "be "
            f"{quoted(games.teams[other])} ({count(len(theirs), 'game')}). "
            "If so, correct it or make it an alias in --teams."
        )


def _same_letters(keys: dict[int, str]) -> Iterator[tuple[int, int]]:
    first: dict[str, int] = {}
    return (
        (other, team)
        for team, key in keys.items()
        if len(key) > 1 and (other := first.setdefault(key, team)) != team
    )


def _one_slip_apart(keys: dict[int, str], rare: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Two names are a slip apart when deleting at most one letter from each makes them equal."""

    def shortened(key: str) -> set[str]:
        # A last letter, like a digit, usually tells a club's sides apart: Rovers A and Rovers B.
        return (
            {key, *(key[:at] + key[at + 1 :] for at in range(len(key)) if not key[at].isdigit())}
            if len(key) >= 5
            else set()
        )

    suspects = defaultdict(list)
    for team in rare:
        for short in shortened(keys[team]):
            suspects[short].append(team)
    rare_set = set(rare)
    for team, key in keys.items() if suspects else ():
        if team not in rare_set:
            for suspect in {suspect for short in shortened(key) for suspect in suspects.get(short, ())}:
                if key[:-1] != keys[suspect][:-1] or key == keys[suspect]:
                    yield min(team, suspect), max(team, suspect)


def _abbreviations(games: Games, present: Sequence[int]) -> Iterator[tuple[int, int]]:
    """One name shortens the other word by word: `Man Utd` and `Manchester United`, `Leeds` and `Leeds FC`."""
    by_initials = defaultdict(list)
    for team in present:
        words = [squash(word) for word in re.findall(r"\w+", games.teams[team])]
        words = [word for word in words if word not in ("fc", "afc", "sc", "cf", "the")]
        by_initials[tuple(word if any(map(str.isdigit, word)) else word[:1] for word in words)].append(
            (team, words)
        )

    def shortens(short: Sequence[str], long: Sequence[str]) -> bool:
        def word(a: str, b: str) -> bool:
            letters = iter(b)
            return a == b or (
                len(long) > 1
                and 1 < len(a) <= 4
                and (b.startswith(a) or (a[-1] == b[-1] and all(c in letters for c in a)))
            )

        return all(map(word, short, long))

    for alike in by_initials.values():
        if len(alike) <= 200:
            yield from (
                (min(a, b), max(a, b))
                for a, short in alike
                for b, long in alike
                if a != b and short and shortens(short, long)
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

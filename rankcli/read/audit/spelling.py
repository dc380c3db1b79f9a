"""Names that may be one team. They are only ever suggested, never merged."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import permutations

from rankcli.lazy import Ints, np, regex
from rankcli.model.games import Games
from rankcli.model.records import thin_records
from rankcli.text import count, quoted, squash

# A leading The, and tags or colour codes that came along when a name was pasted.
_MARKUP = regex(r"^[Tt]he |</?\w+>|\x1b\[[\d;]*m")
_FILLER_WORDS = frozenset({"fc", "afc", "sc", "cf", "the"})
Pair = tuple[int, int]
_SHORTEST_NAME = 5
_MOST_ALIKE, _MOST_TEAMS_BY_SPAN = 200, 5000


def misspellings(games: Games, thorough: bool) -> tuple[list[Pair], Callable[[Pair], str]]:
    """Each doubtful name with the one that it may be, and a sentence for any such pair."""
    appearances = games.turnout()
    present = np.flatnonzero(appearances)
    rare = thin_records(appearances * 1.0, None) | (2 * appearances <= np.median(appearances[present]))
    names = {team: games.teams[team] for team in present.tolist()}
    keys = {team: squash(_MARKUP.sub("", name)) for team, name in names.items()}
    pairs = [*_same_letters(keys), *_one_slip_apart(keys, set(present[rare[present]].tolist()))]
    pairs += _renamed(games, keys) if len(keys) <= _MOST_TEAMS_BY_SPAN else []
    pairs += _abbreviations(names) if thorough else []
    ordered = {tuple(sorted(pair, key=lambda team: (appearances[team], -team))) for pair in pairs}
    vouched, rows = set(games.aliases.values()), _games_of(games, {team for pair in pairs for team in pair})

    def may_be_one(slip: int, name: int) -> bool:
        # Two teams are not one if the teams file lists both, if they met, or if they play on the same days.
        if {names[slip], names[name]} <= vouched or np.isin(rows[slip], rows[name]).any():
            return False
        days = games.time if games.dated and keys[slip] != keys[name] else None
        return days is None or bool(np.isin(days[rows[slip]], days[rows[name]]).mean() <= 0.25)

    def describe(pair: Pair) -> str:
        slip, name = pair
        return (
            f"{quoted(names[slip])} ({count(len(rows[slip]), 'game')}, first in "
            f"{games.place(rows[slip][0])}) "
            f"may be {quoted(names[name])} ({count(len(rows[name]), 'game')}). If so, correct it or "
            "make it an "
            "alias in --teams; if not, list both there."
        )

    return [(slip, name) for slip, name in sorted(ordered, key=sorted) if may_be_one(slip, name)], describe


def _games_of(games: Games, teams: set[int]) -> dict[int, Ints]:
    if not teams:
        return {}
    sides, game = games.appearances()
    entries = np.flatnonzero(np.isin(sides, list(teams)))
    entries = entries[np.argsort(sides[entries], kind="stable")]
    return dict(
        zip(sorted(teams), np.split(game[entries], np.flatnonzero(np.diff(sides[entries])) + 1), strict=True)
    )


def _renamed(games: Games, keys: Mapping[int, str]) -> list[Pair]:
    """Two names one slip apart, however common, where one stops before the other starts."""
    by_short = defaultdict(list)
    for team, key in keys.items():
        for short in _less_one_letter(key):
            by_short[short].append(team)
    pairs = [
        (old, new)
        for alike in by_short.values()
        if len(alike) <= _MOST_ALIKE
        for old, new in permutations(alike, 2)
        if keys[old][:-1] != keys[new][:-1]
    ]
    rows = _games_of(games, {team for pair in pairs for team in pair})
    return [
        (old, new)
        for old, new in pairs
        if rows[old][-1] < rows[new][0] and min(len(rows[old]), len(rows[new])) > 2
    ]


def _same_letters(keys: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    first: dict[str, int] = {}
    for team, key in keys.items():
        if len(key) > 1 and first.setdefault(key, team) != team:
            yield first[key], team


def _less_one_letter(key: str) -> set[str]:
    if len(key) < _SHORTEST_NAME:
        return set()
    return {key, *(key[:at] + key[at + 1 :] for at, letter in enumerate(key) if not letter.isdigit())}


def _one_slip_apart(keys: Mapping[int, str], rare: set[int]) -> Iterator[tuple[int, int]]:
    """A rare name and a common one that are equal once at most one letter is deleted from each."""
    suspects = defaultdict(list)
    for team in rare:
        for short in _less_one_letter(keys[team]):
            suspects[short].append(team)
    for team in keys.keys() - rare if suspects else ():
        for short in _less_one_letter(keys[team]):
            # A last letter, like a digit, usually tells a club's sides apart: Rovers A and Rovers B.
            yield from (
                (team, other) for other in suspects.get(short, ()) if keys[team][:-1] != keys[other][:-1]
            )


def _abbreviations(names: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """One name shortens the other word by word: `Man Utd` and `Manchester United`, `Leeds` and `Leeds FC`."""
    by_initials = defaultdict(list)
    for team, name in names.items():
        words = [word for word in map(squash, re.findall(r"\w+", name)) if word not in _FILLER_WORDS]
        initials = tuple(word[:1] if word.isalpha() else word for word in words)
        by_initials[initials].append((team, words))
    for initials, alike in by_initials.items():
        if initials and len(alike) <= _MOST_ALIKE:
            yield from ((a, b) for (a, short), (b, long) in permutations(alike, 2) if _shortens(short, long))


def _shortens(short: Sequence[str], long: Sequence[str]) -> bool:
    def cuts(part: str, whole: str) -> bool:
        letters = iter(whole)
        contracted = part[-1] == whole[-1] and all(letter in letters for letter in part)
        return whole.startswith(part) or contracted

    return all(
        a == b or (len(long) > 1 and 1 < len(a) <= 4 and cuts(a, b)) for a, b in zip(short, long, strict=True)
    )

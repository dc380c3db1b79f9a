"""Names that may be one team. They are only ever suggested, never merged."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations

from rankcli.analysis.places import thin_records
from rankcli.lazy import np
from rankcli.model import Games
from rankcli.text import count, quoted, squash

# A leading The, and tags or colour codes that came along when a name was pasted.
_MARKUP = re.compile(r"^[Tt]he |</?\w+>|\x1b\[[\d;]*m")
_FILLER_WORDS = frozenset({"fc", "afc", "sc", "cf", "the"})
_SHORTEST_NAME = 5
_MOST_PAIRS, _MOST_ALIKE = 1000, 200


def misspellings(games: Games, thorough: bool) -> Iterator[str]:
    size = len(games.teams)
    appearances = np.bincount(games.home, minlength=size) + np.bincount(games.away, minlength=size)
    present = np.flatnonzero(appearances)
    rare = thin_records(appearances * 1.0, None) | (2 * appearances <= np.median(appearances[present]))
    names = {team: games.teams[team] for team in present.tolist()}
    keys = {team: squash(_MARKUP.sub("", name)) for team, name in names.items()}
    pairs = [*_same_letters(keys), *_one_slip_apart(keys, set(present[rare[present]].tolist()))]
    pairs += _abbreviations(names) if thorough else []
    vouched = set(games.aliases.values())
    for pair in sorted({tuple(sorted(pair)) for pair in pairs})[:_MOST_PAIRS]:
        slip, name = sorted(pair, key=lambda team: (appearances[team], -team))
        mine, theirs = (np.flatnonzero((games.home == team) | (games.away == team)) for team in (slip, name))
        # Two teams are not one if the teams file lists both, if they met, or if they play on the same days.
        if {names[slip], names[name]} <= vouched or np.isin(mine, theirs).any():
            continue
        days = games.time if games.dated and keys[slip] != keys[name] else None
        if days is None or np.isin(days[mine], days[theirs]).mean() <= 0.25:
            yield (
                f"{quoted(names[slip])} ({count(len(mine), 'game')}, first in {games.place(mine[0])}) may be "
                f"{quoted(names[name])} ({count(len(theirs), 'game')}). If so, correct it or make it an "
                "alias in --teams; if not, list both there."
            )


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

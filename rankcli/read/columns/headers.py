"""What a header can mean, from its spelling alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.text import squash, unaccented

REPEATED = "repeated"
NAMES = ["" if word == "-" else word for word in vocabulary.NAMES.split()]
SINGLES = {role: words.split() for role, words in vocabulary.SINGLES.items()}
STAT_OF = {word: stat for stat, words in vocabulary.STATS.items() for word in words.split()}
MARKERS = {family: (first.split(), second.split()) for family, (first, second) in vocabulary.SIDES.items()}
OPPONENTS = frozenset(MARKERS["opponent"][1])

INDEX = "(index|idx)$"

_ENTRANTS, _PAIRS = vocabulary.ENTRANTS.split(), vocabulary.PAIRS_OF_PLAYERS.split()
_ENTRANT = regex("^({0})|({0})$".format("|".join(_ENTRANTS)))
_ROSTER = regex(f"(team)?({vocabulary.ROSTERS})")
_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")


@dataclass(frozen=True)
class Sided:
    """A column that belongs to one side, such as `home_team_score`, whose `base` is `score`."""

    column: int
    family: str
    side: int
    base: str


@lru_cache(maxsize=8)
def sided_columns(keys: tuple[str, ...], headers: tuple[str, ...] = ()) -> list[Sided]:
    """Every way to read the squashed headers as one side's. Most find no partner and come to nothing."""
    found, claimed = [], set()
    for first, second, family, stat in vocabulary.PAIRS:
        if first in keys and second in keys:
            found += [Sided(keys.index(key), family, side, stat) for side, key in enumerate((first, second))]
            claimed |= {first, second}
    if {"1", "2", "3"} <= set(keys):
        claimed |= {"1", "2"}  # they are ends or innings
    for column, key in enumerate(keys):
        if key and key not in claimed:
            header = headers[column] if column < len(headers) and squash(headers[column]) == key else ""
            readings, clipped = [*_readings(key), *_inner_readings(header)], _after_a_false_plural(header)
            found += [Sided(column, family, side, base) for family, side, base in readings if base != clipped]
            twin = _twin(keys, column)
            if twin is not None:
                found += [
                    Sided(at, REPEATED, side, _base(key)) for side, at in enumerate(sorted((column, twin)))
                ]
    return list(dict.fromkeys(found))


def _after_a_false_plural(header: str) -> str | None:
    """`winner_seed` is not the winners' `eed`."""
    rest = words_of(header)[1:]
    return "".join(rest)[1:] if rest and rest[0].startswith("s") and rest[0] != "s" else None


def _twin(keys: Sequence[str], column: int) -> int | None:
    """The other column of the same name, which pandas renames from `Pts` to `Pts.1`."""
    key = keys[column]
    names = (key,) if f"{key}2" in keys else (key, f"{key}1")
    others = [at for at, other in enumerate(keys) if other in names and at != column]
    return others[0] if len(others) == 1 else None


@lru_cache(maxsize=4096)
def _readings(key: str) -> tuple[tuple[str, int, str], ...]:
    readings = [("opponent", 0, _base(key))]
    if len(key) <= 60:
        for family, sides in MARKERS.items():
            for side, markers in enumerate(sides):
                readings += [(family, side, base) for marker in markers for base in _without(key, marker)]
    return tuple(readings)


def _inner_readings(header: str) -> Iterator[tuple[str, int, str]]:
    """A marker that is a word of its own may stand anywhere, as in `boxer_a_name`."""
    words = words_of(header)
    for at, word in enumerate(words[1:-1], 1):
        for family, sides in MARKERS.items():
            base = (
                _base("".join(words[:at] + words[at + 1 :])) if word in sides[0] or word in sides[1] else ""
            )
            if base:
                yield family, int(word in sides[1]), base


def _without(key: str, marker: str) -> Iterator[str]:
    at = key.find(marker)
    while at >= 0:
        before, after = key[:at], key[at + len(marker) :]
        if not before or not after or before in _ENTRANTS or after in _ENTRANTS:
            yield _base(before + after)
        # T1_Score and score_p1 have a letter for the entrant.
        letter = re.fullmatch("(.*?)(pl|p|t|f)", before)
        rest = "" if not letter else after if not letter[1] else "" if after else letter[1]
        if (
            marker.isdecimal()
            and len(rest) > 2
            and (rest in NAMES or STAT_OF.get(rest) in ("points", "wins"))
        ):
            yield rest
        at = key.find(marker, at + 1)


def _base(rest: str) -> str:
    if _ROSTER.fullmatch(rest):
        return "players"
    if rest in _PAIRS:
        return "pair"
    # The s may start the next word, as in team_score.
    if rest.startswith("teams") and rest[5:] not in NAMES and rest[5:] not in STAT_OF:
        return rest[4:]
    return rest and (_ENTRANT.sub("", rest, count=1) or "team")


def is_one_of_three(keys: Sequence[str], column: int) -> bool:
    """Beside G3, G1 and G2 are games or players, and no two scores, unless there is a third entrant."""
    numbered = re.fullmatch(r"[a-z]+\d", keys[column]) and {keys[column][:-1] + n for n in "123"} <= set(keys)
    return bool(numbered) and not any(re.fullmatch("(p|player|team|name)3", key) for key in keys)


def names_an_outcome(key: str, side: int) -> bool:
    """Whether a header asks for the winner, as Winning Team does; or with `side` 1, for the loser."""
    word = re.sub(f"team|side|pair|player|equipo|pareja|(?<=won)by$|(?<=lost)by$|{INDEX}", "", key)
    flag = key in ("w", "l", "win", "won", "lost", "loss")
    return word in MARKERS["winner"][side] and not flag and word not in OPPONENTS


def side_name(header: str) -> str:
    """What a winner's column may call the side under this header: `Radiant` for `Radiant Team`."""
    key = squash(header)
    return re.sub("^team|(team)?(name)?$", "", key) or key


def words_of(header: str) -> list[str]:
    """`team1_Player2` as team, 1, player and 2."""
    return [squash(word) for word in _WORD.findall(unaccented(header[:100]))]


def own_words(headers: Sequence[str], teams: Sequence[int]) -> list[set[str]]:
    """For each side, the words that only its header has, such as the `dire` of `Dire 1`, or opens with."""
    both = [words_of(headers[at]) for at in teams]
    ours, theirs = (
        {word for word in words if len(word) > 2 and word.isalpha()}
        | {
            "".join(words[:2]) * (len(words) > 2),
            words[0] if words[1:] == ["1"] and len(words[0]) > 1 else "",
        }
        for words in both
    )
    return [ours - theirs - {""}, theirs - ours - {""}]


def side_meant(header: str, family: str, teams: Sequence[str]) -> int | None:
    """The one side that a header such as `Result for player 2` speaks of. `teams` are the sides' headers."""

    if family in ("winner", "opponent") or not {"vs", "against", "over", "beat"}.isdisjoint(words_of(header)):
        return None

    def phrases(text: str) -> set[str]:
        words = words_of(text)
        flag = len(words) == 2 and words[1] in ("win", "won", "wins", "lost")  # B Won
        long = (word for word in words if flag or (len(word) > 2 and word.isalpha()))
        return {*long, *map("".join, pairwise(words))}

    said, (ours, theirs) = phrases(header), map(phrases, teams)
    marked = [
        {form.format(marker) for form in vocabulary.SIDE_PHRASES for marker in markers}
        for markers in MARKERS.get(family, ([], []))
    ]
    meant = [
        bool(said & (own | marks)) for own, marks in zip((ours - theirs, theirs - ours), marked, strict=True)
    ]
    return meant.index(True) if sum(meant) == 1 else None


def stat_name(base: str, header: str) -> str:
    """A statistic's usual name, or else its header's words without the marker: `passing_yards`."""
    if base in STAT_OF:
        return STAT_OF[base]
    words = words_of(header)
    runs = (words[start:stop] for start in range(len(words)) for stop in range(start + 1, len(words) + 1))
    spelt = next((run for run in runs if "".join(run) == base), [base])
    return base if any(word.isdigit() for word in spelt) else "_".join(spelt)


def is_role(role: str) -> bool:
    """Whether `--column ROLE=...` could mean anything."""
    key = squash(role)
    if (
        key
        in ("team", "ignore", "matchup", "spread", "drawodds", *vocabulary.RACE_FILE, *vocabulary.REVIEW_FILE)
        or re.fullmatch(r"set\d", key)
        or any(key == squash(name) for name in SINGLES)
    ):
        return True
    words = set(words_of(role))
    return "team" in words or any(
        marker in words for sides in MARKERS.values() for markers in sides for marker in markers
    )

"""The lists and objects inside a JSON record, as columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import Any

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables.sheet import HEAD_ROWS, as_text
from rankcli.read.values.names import whole_name
from rankcli.text import squash

Record = dict[str, Any]
# Records, each with its line.
Lines = Iterator[tuple[int, Any]]
_NESTED = (dict, list)
_MOST_ENTRANTS, _MOST_SETS = 100, 9
_CARDS = ("holes", "holescores", "strokes")
ENTRANT_LISTS = regex(vocabulary.ENTRANT_LISTS)
HAPPENINGS = regex(f"{vocabulary.CREDIT_LISTS}|{vocabulary.INCIDENT_LISTS}")
_SETS, SIDE, _ROSTER = map(regex, (vocabulary.SET_LISTS, vocabulary.SIDE_KEYS, vocabulary.ROSTERS))
_ROLES = frozenset([*vocabulary.MEMBERS.split(), "score", "stats"])
_LINEUPS = regex(f"({vocabulary.ROSTERS}|team|side)s?")
_FIRESTORE = frozenset({"seconds", "nanoseconds", "_seconds", "_nanoseconds"})  # a moment
_GAMES, _LAPS = regex(vocabulary.GAME_LISTS), regex(f"{vocabulary.LAPS}|laptimes")
_GAMES_WON = regex(r"\d{1,2}( ?\(\d{1,2}\))?")
_OWN_SETS = regex("(?P<before>.*?)(?:(?:set|game)?scores?|sets|games|points)(?P<after>.*)")
RESULT_KEYS = {
    word
    for role in ("place", "time", "score", "winner", "side")
    for word in vocabulary.RACE_FILE[role].split()
}


def with_opening(records: Iterable[tuple[int, Any]]) -> tuple[list[tuple[int, Any]], Lines]:
    """The first records, to decide by; and all of them, still to be read."""
    rest = iter(records)
    opening = list(islice(rest, HEAD_ROWS))
    return opening, chain(opening, rest)


def are_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def is_a_side(value: Any) -> bool:
    """An object for home or away may as well hold a list of the games played there."""
    lists = (
        [value]
        if isinstance(value, list)
        else [value[key] for key in value if _ROSTER.fullmatch(squash(key))]
    )
    return any(map(_names, lists))


def sets_in(key: str, value: Any) -> list[Any]:
    """Each set's score, as text or as an object of two figures. Empty for any other value."""
    if not (isinstance(value, list) and 0 < len(value) <= _MOST_SETS and _SETS.fullmatch(squash(key))):
        return []
    scores = list(map(_set_score, value))
    return [] if None in scores else scores


def _set_score(value: Any) -> Any:
    if isinstance(value, str):
        return value if not value or re.search(r"\d ?[-:/–] ?\d", value) else None
    if isinstance(value, list):
        value = {str(at): each for at, each in enumerate(value, 1)}
    if not isinstance(value, dict):
        return None
    score = {
        key: each
        for key, each in value.items()
        if not re.search("num|^(no|id|set|game|tb)$|tiebreak", squash(key))
    }
    whole = [
        each for key, each in score.items() if _SETS.fullmatch(squash(key)) and isinstance(each, str | list)
    ]
    # With more than its number and kind beside the score, it is a game of its own.
    if len(whole) == 1 and not set(map(squash, score)) - {"score", "games", "kind", "type"}:
        return _set_score(whole[0])
    if len(score) > 2:
        score = {key: each for key, each in score.items() if each is not None}
    figures = all(isinstance(each, int | None) or _GAMES_WON.fullmatch(str(each)) for each in score.values())
    return score if len(score) == 2 and figures and not RESULT_KEYS.intersection(map(squash, score)) else None


def _lists_members(key: str, prefix: str) -> bool:
    """Whether a list under this key is one side's, such as `team1` or `home.players`."""
    parent = squash(prefix[:-1].rpartition(".")[2])
    if _ROSTER.fullmatch(squash(key)):
        return bool(SIDE.fullmatch(parent)) or (prefix.count(".") > 1 and parent.isalpha())
    plainly = _ROSTER.search(squash(key)) or parent in ("", "teams", "sides") or _ROSTER.fullmatch(parent)
    return bool(SIDE.fullmatch(squash(key)) and plainly)


def _share_a_place(record: Record, key: str) -> bool:
    """Whether the list under this key is of a side's members, of whom there may be one or three."""
    placed = _ROSTER.fullmatch(squash(key)) and not vocabulary.PLACES.isdisjoint(map(squash, record))
    return bool(placed) and not any(map(_has_figures, record[key]))


def _are_named(members: Record) -> bool:
    """Whether its keys are players, as in `{"Ana": {"goals": 2}}`, and not their roles."""
    return (
        len(members) > 1
        and all(
            (each is True or (isinstance(each, dict) and not name_of(each))) and squash(key) not in _ROLES
            for key, each in members.items()
        )
        and any(key[:1].isupper() for key in members)
    )


def _names(members: Any) -> list[str]:
    """Of a list of objects that each have one."""
    if not isinstance(members, list):
        return []
    names = list(takewhile(bool, (name_of(each) if isinstance(each, dict) else "" for each in members)))
    return names if len(names) == len(members) else []


def _has_figures(member: Any) -> bool:
    return isinstance(member, dict) and any(
        (isinstance(each, int | float) or (isinstance(each, str) and re.match(r"\d+:\d\d", each)))
        and not re.search("id$|number|^no$", squash(key))
        for key, each in member.items()
    )


def name_of(member: Record) -> str:
    # A name comes before a username.
    given_fields = (field for field in flatten(member, "", set()) if field[1])
    fields = sorted(given_fields, key=lambda field: squash(field[0]) != "username")
    cells = {re.sub("^(player|user)(?=.)", "", squash(key)): cell for key, cell in fields}
    given, family = (next(filter(None, map(cells.get, words.split())), "") for words in vocabulary.NAME_PARTS)
    whole = next(filter(None, map(cells.get, vocabulary.WHOLE_NAMES.split())), "")
    given = given or next(filter(None, map(cells.get, sorted(vocabulary.EITHER_NAME))), "")
    return whole_name(given, family) if given and family else whole or given


@lru_cache(256)
def _has_a_surname(keys: tuple[str, ...]) -> bool:
    """Beside a plain name, which is then the given one. First and last names are joined as columns are."""
    words = set(map(squash, keys))
    return "name" in keys and bool(words & {"lastname", "surname", "familyname"}) and "firstname" not in words


def _own_sets(key: str, value: list[Any], prefix: str) -> str | None:
    """The start of the headers for one side's figure in each set, as in `team1_scores` or `home.sets`."""
    found = _OWN_SETS.fullmatch(squash(key))
    if not (found and 0 < len(value) <= _MOST_SETS and all(isinstance(each, int | None) for each in value)):
        return None
    side = found["before"] or found["after"] or ""
    # The 1 of teams.1 is a side, and that of matches.1 is not.
    parent = re.sub(r"s?\.(?=\d$)", "", prefix[:-1]).rpartition(".")[2]
    sided = SIDE.fullmatch(side or squash(parent))
    return f"{prefix}{side} ".lstrip() if sided else None


def _is_a_field(key: str, value: Any) -> bool:
    """Whether it lists names, or figures for more than two, under a word for them."""
    if not (isinstance(value, list) and 0 < len(value) <= _MOST_ENTRANTS) or isinstance(value[0], dict):
        return False
    return bool(ENTRANT_LISTS.fullmatch(squash(key)) or SIDE.fullmatch(squash(key))) and (
        isinstance(value[0], str | list) or len(value) > 2
    )


def _counts_laps(record: Record, key: str) -> bool:
    """A list of laps shows how many were done, unless the record says so itself."""
    if not _LAPS.fullmatch(squash(key)):
        return False
    return all(isinstance(each, list) for own, each in record.items() if _LAPS.fullmatch(squash(own)))


def _are_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _are_lineups(key: object, value: Any) -> bool:
    """Two lists of names under words of their own, as in `"lineups": {"bibs": [...], "shirts": [...]}`."""
    if not (
        isinstance(value, dict)
        and len(value) == 2
        and isinstance(key, str)
        and _LINEUPS.fullmatch(squash(key))
    ):
        return False
    return all(
        isinstance(names, list)
        and all(isinstance(name, str) for name in names)
        and not SIDE.fullmatch(squash(side))
        for side, names in value.items()
    )


def flatten(record: Record, prefix: str, uneven_lists: set[str]) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if not isinstance(value, _NESTED):
            yield f"{prefix}{key}", as_text(value)
            continue
        if isinstance(value, dict) and _are_lineups(key, value):
            for side, names in value.items():
                yield from (
                    (f"{prefix}{side} player {at}", as_text(name)) for at, name in enumerate(names, 1)
                )
            continue
        if isinstance(value, list) and (_lists_members(key, prefix) or _share_a_place(record, key)):
            value = _names(value) or value
        elif isinstance(value, dict) and _are_named(value) and _lists_members(key, prefix):
            value = list(value)
        if isinstance(value, dict) and len(value) == 2 and _FIRESTORE.issuperset(value):
            value = value.get("seconds", value.get("_seconds"))
        if isinstance(value, dict):
            if _has_a_surname(tuple(value)):
                value = {
                    **{own: each for own, each in value.items() if "name" not in own.lower()},
                    "name": name_of(value),
                }
            bare = not prefix and key in vocabulary.WRAPPERS and record.keys().isdisjoint(value)
            yield from flatten(value, "" if bare else f"{prefix}{key}.", uneven_lists)
        elif not isinstance(value, list):
            yield f"{prefix}{key}", as_text(value)
        elif _counts_laps(record, key):
            yield f"{prefix}laps", str(len(value))
        elif squash(key) in _CARDS and all(isinstance(each, int | None) for each in value):
            yield from ((f"{prefix}hole{at}", as_text(each)) for at, each in enumerate(value, 1))
        elif sets := sets_in(key, value):
            for number, each in enumerate(sets, 1):
                yield from flatten({f"set{number}": each}, prefix, uneven_lists)
        elif side := _own_sets(key, value, prefix):
            yield from ((f"{side}set{number}", as_text(each)) for number, each in enumerate(value, 1))
        elif _is_a_field(key, value):
            if len(value) > 2 or re.fullmatch(vocabulary.ORDER_HEADER, squash(key)):
                value = [" / ".join(each) if _are_names(each) else each for each in value]
            yield from flatten(
                {str(at): each for at, each in enumerate(value, 1)}, f"{prefix}{key}.", uneven_lists
            )
        elif (
            len(value) == 2
            and not _GAMES.fullmatch(squash(key))
            and all(isinstance(v, dict | str) for v in value)
        ):
            yield from flatten(
                {"1": value[0], "2": value[1]}, f"{prefix}{key}.", uneven_lists
            )  # one for each side
        else:
            if len(value) > 2 and prefix:
                uneven_lists.add(f"{prefix}{key}")
            # The order of a list of results is not the finish where its objects have figures of their own.
            ordered = re.fullmatch(vocabulary.ORDER_HEADER, squash(key)) and any(map(_has_figures, value))
            yield f"{prefix}{key}", as_text(value if ordered else _names(value) or value)

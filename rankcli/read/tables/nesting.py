"""The lists and objects inside a JSON record, as columns or as a row for each entrant."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, takewhile
from typing import Any

from rankcli.read import vocabulary
from rankcli.read.tables.sheet import HEAD_ROWS, as_text
from rankcli.text import squash

Record = dict[str, Any]
_MOST_ENTRANTS, _MOST_SETS = 100, 9
_ENTRANT_LISTS = re.compile(vocabulary.ENTRANT_LISTS)
_SETS, _SIDE, _ROSTER = map(re.compile, (vocabulary.SET_LISTS, vocabulary.SIDE_KEYS, vocabulary.ROSTERS))
_ROLES = frozenset([*vocabulary.MEMBERS.split(), "score", "stats"])
_GAMES = re.compile(vocabulary.GAME_LISTS)
_OWN_SETS = re.compile("(?P<before>.*?)(?:(?:set|game)?scores?|sets|games|points)(?P<after>.*)")
_RESULT = re.compile(f"{vocabulary.RACE_SCORE_WORDS}|place|rank|position")
_WHO = {word + end for word in vocabulary.RACE_FILE["entrant"].split() for end in ("", "s", "name")}
_HOW = {
    word
    for role in ("place", "time", "score", "winner", "side")
    for word in vocabulary.RACE_FILE[role].split()
}
_FINISHES = {word for role in ("place", "score") for word in vocabulary.RACE_FILE[role].split()} - {"result"}


def is_part_of_a_game(key: object, value: Any) -> bool:
    """Its sets, its two sides or its entrants by name, which are no list of games."""
    if not isinstance(key, str):
        return False
    sides = squash(key) in ("teams", "sides") and isinstance(value, list) and len(value) == 2
    return bool(
        sides
        or (_SIDE.fullmatch(squash(key)) and _is_a_side(value))
        or _sets(key, value)
        or _by_name(key, value)
    )


def _is_a_side(value: Any) -> bool:
    """An object for home or away may as well hold a list of the games played there."""
    lists = (
        [value]
        if isinstance(value, list)
        else [value[key] for key in value if _ROSTER.fullmatch(squash(key))]
    )
    return any(map(_names, lists))


def _sets(key: str, value: Any) -> list[Any]:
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
    score = {key: each for key, each in value.items() if not re.search("num|^(no|id|set|game)$", squash(key))}
    whole = [
        each for key, each in score.items() if _SETS.fullmatch(squash(key)) and isinstance(each, str | list)
    ]
    # With more than its number and kind beside the score, it is a game of its own.
    if len(whole) == 1 and not set(map(squash, score)) - {"score", "games", "kind", "type"}:
        return _set_score(whole[0])
    if len(score) > 2:
        score = {key: each for key, each in score.items() if each is not None}
    figures = all(isinstance(each, int | None) for each in score.values())
    return score if len(score) == 2 and figures and not _HOW.intersection(map(squash, score)) else None


def _lists_members(key: str, prefix: str) -> bool:
    """Whether a list under this key is one side's, such as `team1` or `home.players`."""
    parent = squash(prefix[:-1].rpartition(".")[2])
    if _ROSTER.fullmatch(squash(key)):
        return bool(_SIDE.fullmatch(parent))
    return bool(
        _SIDE.fullmatch(squash(key)) and (parent in ("", "teams", "sides") or _ROSTER.fullmatch(parent))
    )


def _are_named(members: Record) -> bool:
    """Whether its keys are players, as in `{"Ana": {"goals": 2}}`, and not their roles."""
    return len(members) > 1 and all(
        isinstance(each, dict) and key[:1].isupper() and not name_of(each) and squash(key) not in _ROLES
        for key, each in members.items()
    )


def _names(members: Any) -> list[str]:
    """Of a list of objects that each have one."""
    if not isinstance(members, list):
        return []
    names = list(takewhile(bool, (name_of(each) if isinstance(each, dict) else "" for each in members)))
    return names if len(names) == len(members) else []


def name_of(member: Record) -> str:
    cells = {re.sub("^(player|user)(?=.)", "", squash(key)): cell for key, cell in flatten(member, "", set())}
    given, family = (next(filter(None, map(cells.get, words.split())), "") for words in vocabulary.NAME_PARTS)
    whole = next(filter(None, map(cells.get, vocabulary.WHOLE_NAMES.split())), "")
    given = given or next(filter(None, map(cells.get, sorted(vocabulary.EITHER_NAME))), "")
    return f"{given} {family}" if given and family not in given else whole or given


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
    sided = _SIDE.fullmatch(side or squash(parent))
    return f"{prefix}{side} ".lstrip() if sided else None


def _by_name(key: str, value: Any) -> Record | None:
    """What each entrant has, from an object under their names or from pairs of a name and a figure."""
    if not (isinstance(value, list | dict) and len(value) > 1 and _ENTRANT_LISTS.fullmatch(squash(key))):
        return None
    if isinstance(value, list):
        paired = all(
            isinstance(each, list) and [isinstance(part, str) for part in each] == [True, False]
            for each in value
        )
        return dict(value) if paired and len(dict(value)) == len(value) else None
    results = all(isinstance(each, dict) and _HOW.intersection(map(squash, each)) for each in value.values())
    figures = all(isinstance(each, int | float) for each in value.values())
    named = not any(
        re.search(r"\d|^(home|away|red|blue|white|black|team.?|[ab])$", name.lower()) for name in value
    )
    return value if named and (results or (figures and squash(key) == "players")) else None


def _as_entrants(key: str, value: list[Any]) -> list[Record]:
    """Rows such as `[1, "Ana", "19:42"]`, which have one name and a count down the list."""
    if not (len(value) > 2 and all(isinstance(row, list) and len(row) == len(value[0]) > 2 for row in value)):
        return []
    columns = list(zip(*value, strict=True)) if _ENTRANT_LISTS.fullmatch(squash(key)) else []
    names = [
        each
        for each in columns
        if all(isinstance(cell, str) and re.search(r"[^\W\d]{2}", cell) for cell in each)
    ]
    counts = [
        each
        for each in columns
        if each[0] in (0, 1) and list(each) == list(range(each[0], each[0] + len(each)))
    ]
    if len(names) != 1 or not counts:
        return []
    return [{"name": name, "place": place} for place, name in enumerate(names[0], 1)]


def are_own_results(value: Any) -> bool:
    """Whether it lists one entrant's results: each says which contest, and how it went, but names nobody."""
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    keys = set(map(squash, value[0]))
    named = keys & _WHO or any(re.match(f"opp|{vocabulary.PARTNERS}", key) for key in keys)
    return bool(
        keys & _FINISHES and not named and any(re.fullmatch(vocabulary.CONTEST_HEADER, key) for key in keys)
    )


def _in_usual_form(record: Any) -> Any:
    """With entrants as a list of objects, or as one object of results."""
    if not isinstance(record, dict):
        return record
    for key, value in record.items():
        if isinstance(value, list) and (rows := _as_entrants(key, value)):
            return record | {key: rows}
        if isinstance(value, list | dict) and (own := _by_name(key, value)):
            rest = {name: each for name, each in record.items() if name != key}
            if all(isinstance(each, dict) for each in own.values()):
                return rest | {key: [{"name": name, **each} for name, each in own.items()]}
            return rest | {"results" if squash(key) == "players" else key: own}
    return record


def are_entrants(value: Any, beside: Iterable[str] = ()) -> bool:
    """Whether it lists objects that have a name, and a result, a side or a winner `beside` the list."""
    if not (isinstance(value, list) and value and all(isinstance(each, dict) for each in value)):
        return False
    keys = set(map(squash, [*value[0], *dict(flatten(value[0], "", set()))]))
    decided = (
        keys & _HOW
        or any(
            _RESULT.search(squash(key))
            for key, each in value[0].items()
            if isinstance(each, int | float | str)
        )
        or "winner" in map(squash, beside)
    )
    return bool(keys & _WHO and decided) and not keys & {"opponent", "minute", "home", "hometeam"}


def _is_a_field(key: str, value: Any) -> bool:
    """Whether it lists names, or figures for more than two, under a word for them."""
    if not (isinstance(value, list) and 0 < len(value) <= _MOST_ENTRANTS) or isinstance(value[0], dict):
        return False
    return bool(_ENTRANT_LISTS.fullmatch(squash(key)) or _SIDE.fullmatch(squash(key))) and (
        isinstance(value[0], str | list) or len(value) > 2
    )


def by_entrant(records: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Where contests list their entrants, a record for each of those, with what is said of its contest."""
    records = iter(records)
    opening = list(islice(records, HEAD_ROWS))
    if any(_in_usual_form(record) is not record for _, record in opening):
        opening = [(line, _in_usual_form(record)) for line, record in opening]
        records = ((line, _in_usual_form(record)) for line, record in records)
    objects = [record for _, record in opening if isinstance(record, dict)]
    lists = {
        key for each in objects for key, value in each.items() if are_entrants(value, each) and len(value) > 2
    }
    lists = {key for key in lists if not re.fullmatch(vocabulary.BEFORE_A_RACE, squash(key))} or lists
    # A game between two teams may list their players too.
    if len(lists) != 1 or any(re.match("home|away|team[12ab]", squash(key)) for key in objects[0]):
        yield from chain(opening, records)
        return
    (key,) = lists
    for number, (line, record) in enumerate(chain(opening, records), 1):
        if not (isinstance(record, dict) and are_entrants(record.get(key), record)):
            yield line, record
            continue
        for entrant in record[key]:
            own = {
                f"event {name}" if name in (*entrant, "name") else name: each
                for name, each in record.items()
                if name != key
            }
            yield line, {"contest id": number, **own, **entrant}


def flatten(record: Record, prefix: str, uneven_lists: set[str]) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, list) and _lists_members(key, prefix):
            value = _names(value) or value
        elif isinstance(value, dict) and _are_named(value) and _lists_members(key, prefix):
            value = list(value)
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
        elif sets := _sets(key, value):
            for number, each in enumerate(sets, 1):
                yield from flatten({f"set{number}": each}, prefix, uneven_lists)
        elif side := _own_sets(key, value, prefix):
            yield from ((f"{side}set{number}", as_text(each)) for number, each in enumerate(value, 1))
        elif _is_a_field(key, value):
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
            yield f"{prefix}{key}", as_text(_names(value) or value)

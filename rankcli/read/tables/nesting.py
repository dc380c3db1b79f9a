"""The entrants that a JSON record lists, as a record for each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables.flattening import (
    ENTRANT_LISTS,
    HAPPENINGS,
    RESULT_KEYS,
    SIDE,
    Record,
    are_objects,
    flatten,
    is_a_side,
    sets_in,
    with_opening,
)
from rankcli.text import squash

_RESULT = regex(
    f"{vocabulary.RACE_SCORE_WORDS}|place|rank|position|finish$|^({vocabulary.RETURNS})$|"
    f"^(total|race|finish)?time({'|'.join(vocabulary.TIME_UNITS)})$"
)
_WHO = {word + end for word in vocabulary.RACE_FILE["entrant"].split() for end in ("", "s", "name")}
_WHO |= {*vocabulary.WHOLE_NAMES.split(), *vocabulary.NAME_PARTS[1].split()}
_SIDES = regex(f"({'|'.join(vocabulary.SIDE_WORDS.split())})s")
_SIDE_KEYS = frozenset(vocabulary.RACE_FILE["side"].split())
_WINS = frozenset(vocabulary.RACE_FILE["winner"].split())
_ORDERS = "|".join([vocabulary.ORDER_HEADER, *sorted(vocabulary.PLACES)])
_FINISHES = {word for role in ("place", "score") for word in vocabulary.RACE_FILE[role].split()} - {"result"}


def is_part_of_a_game(key: object, value: Any) -> bool:
    """Its sets, its scorers, its two sides or its entrants by name, which are no list of games."""
    if not isinstance(key, str):
        return False
    sides = _SIDES.fullmatch(squash(key)) and isinstance(value, list) and len(value) == 2
    return bool(
        sides
        or re.fullmatch(vocabulary.CREDIT_LISTS, squash(key))
        or (
            isinstance(value, dict)
            and len(value) == 2
            and all(isinstance(each, dict) and is_a_side(each) for each in value.values())
        )
        or (SIDE.fullmatch(squash(key)) and is_a_side(value))
        or sets_in(key, value)
        or _by_name(key, value)
        or _under_ids(key, value)
    )


def _by_name(key: str, value: Any) -> Record | None:
    """What each entrant has, from an object under their names or from pairs of a name and a figure."""
    if not (isinstance(value, list | dict) and len(value) > 1 and ENTRANT_LISTS.fullmatch(squash(key))):
        return None
    if isinstance(value, list):
        paired = all(
            isinstance(each, list) and [isinstance(part, str) for part in each] == [True, False]
            for each in value
        )
        return dict(value) if paired and len(dict(value)) == len(value) else None
    results = all(
        isinstance(each, dict) and RESULT_KEYS.intersection(map(squash, each)) for each in value.values()
    )
    figures = all(isinstance(each, int | float) for each in value.values())
    sided = any(re.fullmatch("home|away|red|blue|white|black|team.?|[ab]", name.lower()) for name in value)
    named = not sided and 2 * sum(bool(re.search(r"\d", name)) for name in value) < len(value)
    own = squash(key) == "players" or re.search("(by|per)[a-z]", squash(key))
    return value if named and (results or (figures and own)) else None


def _under_ids(key: str, value: Any) -> list[Record]:
    """Entrants under ids of their own, or under their places."""
    if not (
        isinstance(value, dict) and len(value) > 2 and all(isinstance(each, dict) for each in value.values())
    ):
        return []
    listed = list(value.values())
    placed = re.fullmatch(_ORDERS, squash(key)) and list(value)[:3] == ["1", "2", "3"]
    if placed and vocabulary.PLACES.isdisjoint(map(squash, listed[0])):
        listed = [{"place": place, **each} for place, each in value.items()]
    return listed if are_entrants(listed) and all(re.search(r"\d", each) for each in value) else []


def _hoisted(record: Record) -> Record | None:
    """With the list of entrants out of the object that holds it, as `info` does."""
    for key, value in record.items():
        if isinstance(value, dict) and not SIDE.fullmatch(squash(key)):
            lists = [own for own, each in value.items() if are_entrants(each) and len(each) > 2]
            if len(lists) == 1 and lists[0] not in record and not SIDE.fullmatch(squash(lists[0])):
                # Another object may list their ids under the same key.
                rest = {
                    name: {own: part for own, part in each.items() if own != lists[0]}
                    for name, each in record.items()
                    if isinstance(each, dict)
                }
                return record | rest | {lists[0]: value[lists[0]]}
    return None


def _sides_result(record: Record, entrant: Record) -> Record:
    """Whether an entrant's side won, where the contest lists its sides apart."""
    sides = record.get("teams")
    for key, own in entrant.items():
        if squash(key) in _SIDE_KEYS:
            if isinstance(sides, dict):
                sides = [
                    {**each, key: own}
                    for name, each in sides.items()
                    if squash(name) == squash(str(own)) and isinstance(each, dict)
                ]
            for side in sides if isinstance(sides, list) else ():
                if isinstance(side, dict) and side.get(key) == own:
                    flags = [each for name, each in side.items() if squash(name) in _WINS]
                    return {"won": flags[0]} if flags else {}
    return {}


def _as_entrants(key: str, value: list[Any]) -> list[Record]:
    """Rows such as `[1, "Ana", "19:42"]`, which have one name and a count down the list."""
    if not (len(value) > 2 and all(isinstance(row, list) and len(row) == len(value[0]) > 2 for row in value)):
        return []
    columns = list(zip(*value, strict=True)) if ENTRANT_LISTS.fullmatch(squash(key)) else []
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


def is_own_log(value: Any) -> bool:
    """Whether it lists one player's games, which name only the others."""
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    keys = set(map(squash, value[0]))
    return any(key.startswith("opp") for key in keys) and not keys & _WHO


def _placed_in_teams(teams: Any) -> list[Record]:
    """The members of a contest's teams, if each has a place of their own, unlike a relay's legs."""
    if not (are_objects(teams) and len(teams) > 2):
        return []
    lists = [list(filter(_are_placed, team.values())) for team in teams]
    if any(len(each) != 1 for each in lists) or not _are_placed(teams):
        return []
    members = [member for (each,) in lists for member in each]
    places = [cell for each in members for key, cell in each.items() if squash(key) in vocabulary.PLACES]
    placed = [place for place in places if isinstance(place, int) and place > 0]
    return members if len(set(placed)) >= 0.9 * len(placed) > len(teams) else []


def _in_usual_form(record: Any) -> Any:
    """With entrants as a list of objects, or as one object of results."""
    if not isinstance(record, dict):
        return record
    if hoisted := _hoisted(record):
        return hoisted
    for key, value in record.items():
        if rows := _placed_in_teams(value):
            return {name: each for name, each in record.items() if name != key} | {"entrants": rows}
        if rows := _as_entrants(key, value) if isinstance(value, list) else _under_ids(key, value):
            return record | {key: rows}
        if isinstance(value, list | dict) and (own := _by_name(key, value)):
            rest = {name: each for name, each in record.items() if name != key}
            if all(isinstance(each, dict) for each in own.values()):
                return rest | {key: [{"name": name, **each} for name, each in own.items()]}
            word = re.sub("(by|per)[a-z]+$", "", squash(key))
            return rest | {"results" if word == "players" else key if word == squash(key) else word: own}
    return record


def are_entrants(value: Any, beside: Iterable[str] = ()) -> bool:
    """Whether it lists objects that have a name, and a result, a side or a winner `beside` the list."""
    if not (value and are_objects(value)):
        return False
    keys = set(map(squash, [*value[0], *dict(flatten(value[0], "", set()))]))
    keys |= (
        {"name"} if any(re.fullmatch(f"{vocabulary.HANDLES}|[a-z]*fullname", key) for key in keys) else set()
    )
    decided = (
        keys & RESULT_KEYS
        or any(
            _RESULT.search(squash(key))
            for key, each in value[0].items()
            if isinstance(each, int | float | str)
        )
        or "winner" in map(squash, beside)
        or "hole1" in keys
        or any(
            re.fullmatch(vocabulary.SCORE_SHEETS, key) and isinstance(each, dict)
            for key, each in value[0].items()
        )
    )
    named = keys & _WHO or _are_named_beside_places(value)
    return bool(named and decided) and not keys & {"opponent", "minute", "home", "hometeam"}


def _are_named_beside_places(listed: list[Record]) -> bool:
    """Places that count up from 1 are entrants', under whatever key their names are."""
    opening = listed[:3]
    columns = {key: [each.get(key) for each in opening] for key in listed[0]}
    counted = any(squash(key) in vocabulary.PLACES and each == [1, 2, 3] for key, each in columns.items())
    return counted and any(
        all(isinstance(cell, str) and re.match(r"[^\W\d]", cell) for cell in each)
        and len(set(each)) == 3
        and not re.fullmatch(vocabulary.CONTEST_HEADER, squash(key))
        for key, each in columns.items()
    )


def _are_placed(value: Any) -> bool:
    return are_entrants(value) and not vocabulary.PLACES.isdisjoint(map(squash, value[0]))


def by_entrant(records: Iterable[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Where contests list their entrants, a record for each of those, with what is said of its contest."""
    opening, every = with_opening(records)
    if any(_in_usual_form(record) is not record for _, record in opening):
        opening = [(line, _in_usual_form(record)) for line, record in opening]
        every = ((line, _in_usual_form(record)) for line, record in every)
    objects = [record for _, record in opening if isinstance(record, dict)]
    lists = {
        key for each in objects for key, value in each.items() if are_entrants(value, each) and len(value) > 2
    }
    lists = {key for key in lists if not HAPPENINGS.fullmatch(squash(key))}
    lists = {key for key in lists if not re.fullmatch(vocabulary.BEFORE_A_RACE, squash(key))} or lists
    # Who played may be listed as well as how they finished.
    placed = {key for key in lists for each in objects if _are_placed(each.get(key))}
    if len(placed) == 1 and all(squash(key) in _WHO for key in lists - placed):
        lists = placed
    # A game between two teams may list their players too.
    sides = (key for key, each in objects[0].items() if not isinstance(each, int | float)) if objects else ()
    if len(lists) != 1 or any(re.match("home|away|team[12ab]", squash(key)) for key in sides):
        yield from every
        return
    (key,) = lists
    for number, (line, record) in enumerate(every, 1):
        listed = record.get(key) if isinstance(record, dict) else None
        if not (listed and are_objects(listed)):
            yield line, record
            continue
        for entrant in record[key]:
            result = _sides_result(record, entrant)
            own = {
                f"event {name}" if name in entrant or squash(name) in vocabulary.EITHER_NAME else name: each
                for name, each in record.items()
                if name != key and not (result and name == "teams")
            }
            yield line, {"contest id": number, **own, **result, **entrant}

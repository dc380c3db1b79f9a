"""The entrants that a JSON record lists, as a record for each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from rankcli.read import vocabulary
from rankcli.read.tables.flattening import (
    ENTRANT_LISTS,
    RESULT_KEYS,
    SIDE,
    Record,
    flatten,
    is_a_side,
    sets_in,
)
from rankcli.read.tables.sheet import HEAD_ROWS
from rankcli.text import squash

_RESULT = re.compile(f"{vocabulary.RACE_SCORE_WORDS}|place|rank|position|^({vocabulary.RETURNS})$")
_WHO = {word + end for word in vocabulary.RACE_FILE["entrant"].split() for end in ("", "s", "name")}
_FINISHES = {word for role in ("place", "score") for word in vocabulary.RACE_FILE[role].split()} - {"result"}


def is_part_of_a_game(key: object, value: Any) -> bool:
    """Its sets, its scorers, its two sides or its entrants by name, which are no list of games."""
    if not isinstance(key, str):
        return False
    sides = squash(key) in ("teams", "sides") and isinstance(value, list) and len(value) == 2
    return bool(
        sides
        or re.fullmatch(vocabulary.CREDIT_LISTS, squash(key))
        or (SIDE.fullmatch(squash(key)) and is_a_side(value))
        or sets_in(key, value)
        or _by_name(key, value)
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
    named = not any(
        re.search(r"\d|^(home|away|red|blue|white|black|team.?|[ab])$", name.lower()) for name in value
    )
    return value if named and (results or (figures and squash(key) == "players")) else None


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
        keys & RESULT_KEYS
        or any(
            _RESULT.search(squash(key))
            for key, each in value[0].items()
            if isinstance(each, int | float | str)
        )
        or "winner" in map(squash, beside)
    )
    return bool(keys & _WHO and decided) and not keys & {"opponent", "minute", "home", "hometeam"}


def _are_placed(value: Any) -> bool:
    return are_entrants(value) and not vocabulary.PLACES.isdisjoint(map(squash, value[0]))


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
    lists = {key for key in lists if not re.fullmatch(vocabulary.CREDIT_LISTS, squash(key))}
    lists = {key for key in lists if not re.fullmatch(vocabulary.BEFORE_A_RACE, squash(key))} or lists
    # Who played may be listed as well as how they finished.
    placed = {key for key in lists for each in objects if _are_placed(each.get(key))}
    if len(placed) == 1 and all(squash(key) in _WHO for key in lists - placed):
        lists = placed
    # A game between two teams may list their players too.
    sides = (key for key, each in objects[0].items() if not isinstance(each, int | float)) if objects else ()
    if len(lists) != 1 or any(re.match("home|away|team[12ab]", squash(key)) for key in sides):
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

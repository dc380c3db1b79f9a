"""JSON records that say who played under one key, and how each of them did under another."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import starmap
from typing import Any

from rankcli.errors import DataError
from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables.flattening import SIDE, Record, are_objects, name_of, with_opening
from rankcli.read.values import marks
from rankcli.text import fold, quoted, squash

# What is said of each entrant, under its folded name.
Results = dict[str, Record]

_FIELD = regex(f"{vocabulary.FIELD_HEADER}|losers|opponents")
_SEAT, _FIGURE = regex(r"(player|p)\d"), regex(r"[-+]?\d")
_MEASURES = frozenset(" ".join(vocabulary.RACE_FILE[role] for role in ("place", "time", "score")).split())
_OUTCOMES = _MEASURES | frozenset(vocabulary.RACE_FILE["winner"].split())
_SCORE, _TWO_FIGURES = regex(f"{vocabulary.SET_LISTS}|result"), regex(r"\d+ ?[-:] ?\d+")
_OF_A_SIDE = regex("sets|(winning|winner)(team|side)|(team)?([12ab]|red|blue)score|score([12ab]|red|blue)")
_KNOCKED_OUT = regex(vocabulary.KNOCKED_OUT)
_ORDER = regex(f"(?!(player)?order$)({vocabulary.ORDER_HEADER})")  # a bare order may be that of play


@dataclass(frozen=True)
class _Contest:
    """`rest` is the record without the keys that gave the others. Some have a result `twice`."""

    members: list[Any]
    results: Results
    winners: list[str]
    rest: Record
    twice: list[str]

    @property
    def strangers(self) -> list[str]:
        names = set(map(_name, self.members))
        return [name for name in (*self.results, *self.winners) if name not in names]

    @property
    def has_sides(self) -> bool:
        """Teammates win together, whatever each of them scored."""
        keys = [squash(key) for key, each in self.rest.items() if isinstance(each, list | dict)]
        figures = {
            str([each for key, each in self.results.get(name, {}).items() if squash(key) in _MEASURES])
            for name in self.winners
        }
        sided = (key in ("teams", "sides") or ("team" in key and SIDE.fullmatch(key)) for key in keys)
        return (
            len(figures) > 1
            or any(sided)
            or (len(self.members) > 2 and any(starmap(_is_two_sided, self.rest.items())))
        )

    def as_record(self, place: str, strict: bool) -> Record:
        if strict and self.strangers:
            stranger = quoted(self.strangers[0])
            raise DataError(f"{place} has a result for {stranger}, who is not among its players. Correct it.")
        if strict and self.twice:
            raise DataError(f"{place} has more than one result for {quoted(self.twice[0])}. Correct it.")
        entrants = [
            (each if isinstance(each, dict) else {})
            | self.results.get(_name(each), {})
            | {"name": _written(each)}
            | ({"won": _name(each) in self.winners} if self.winners else {})
            for each in self.members
        ]
        return self.rest | {"entrants": entrants}


def with_results_joined(
    records: Iterable[tuple[int, Any]], unit: str, strict: bool
) -> Iterator[tuple[int, Any]]:
    """With one list of entrants, each with its result. Any other records come back as they are."""
    opening, every = with_opening(records)
    contests = [(record, each) for _, record in opening if (each := _contest(record))]
    # A winner who is seldom one of the players is a side, and results that usually repeat are rounds.
    known = 2 * sum(not (each.strangers or each.twice) for _, each in contests) > len(contests)
    sided = any(each.has_sides for _, each in contests)
    if sided or not (known and any(starmap(_says_more, contests))):
        return every
    return (
        (line, each.as_record(f"{unit} {line}", strict) if (each := _contest(record)) else record)
        for line, record in every
    )


def _says_more(record: Record, contest: _Contest) -> bool:
    """Than columns of names would. A winner's index of 0 or 1 may be a team's."""
    indexed = any(_index(key, each) in range(2, len(contest.members)) for key, each in record.items())
    described = len(contest.winners) == 1 and are_objects(contest.members)
    return len(contest.members) > 2 and bool(contest.results or indexed or described)


def _is_two_sided(key: str, value: Any) -> bool:
    """Whether it is a winning side, or a score with two figures."""
    key = squash(key)
    if key == "winner":
        return str(value) in ("0", "1", "2")
    two = len(value) == 2 if isinstance(value, list | dict) else _TWO_FIGURES.fullmatch(str(value))
    return bool(_OF_A_SIDE.fullmatch(key) or (two and _SCORE.fullmatch(key)))


def _contest(record: Any) -> _Contest | None:
    members, used = _members(record) if isinstance(record, dict) else ([], [])
    if not (members and all(names := list(map(_name, members)))):
        return None
    rest = {key: each for key, each in record.items() if key not in used}
    winners, results, twice = _taken_winners(rest, names), Results(), list[str]()
    for key in list(rest):
        given = _figures(squash(key), rest[key], names) or _places(squash(key), rest[key], names)
        if 2 * len(given.keys() & set(names)) > len(given):
            results = {name: results.get(name, {}) | given.get(name, {}) for name in (*results, *given)}
            twice += _repeated(rest.pop(key), names)
    podium = _by_ordinals(rest | {"winner": winners[0]} if len(winners) == 1 else rest)
    if not results and len(podium) > 1:
        results, twice = _in_order(list(podium.values()), names), _repeated(podium, names)
        rest = {key: each for key, each in rest.items() if key not in podium}
    return _Contest(members, results, winners, rest, twice)


def _repeated(results: Any, names: list[str]) -> list[str]:
    """Those of `names` that come too often, alone or at the head of a pair."""
    listed = results.values() if isinstance(results, dict) else results
    uses = Counter(_name(each[0] if isinstance(each, list) and each else each) for each in listed)
    return [name for name, times in uses.items() if times > names.count(name) > 0]


def _members(record: Record) -> tuple[list[Any], list[str]]:
    """Who took part, unless they have results of their own; and the keys that say only that."""
    if seats := [
        key for key, each in record.items() if isinstance(each, str) and _SEAT.fullmatch(squash(key))
    ]:
        return [record[key] for key in seats if record[key]], seats
    for key, each in record.items():
        if _are_bare_names(each) and _FIELD.fullmatch(squash(key)):
            if key == "opponents":
                return [record.get("player"), *each], ["player", key]
            return [record.get("winner"), *each] if key == "losers" else each, [key]
    return [], []


def _taken_winners(record: Record, names: list[str]) -> list[str]:
    """Their key is taken out of the record."""
    for key, value in record.items():
        winners = list(map(_name, value if isinstance(value, list) else [value]))
        if (index := _index(key, value)) in range(len(names)):
            winners = [names[index]]
        elif squash(key) not in ("winner", "winners") or not all(winners):
            continue
        if not any(name not in names and (marks.is_draw(name) or marks.is_blank(name)) for name in winners):
            del record[key]
            return winners
    return []


def _index(key: str, value: Any) -> int:
    return value if isinstance(value, int) and squash(key) in ("winnerindex", "winneridx") else -1


def _figures(key: str, value: Any, names: list[str]) -> Results:
    """Under each name, beside it, or in the order of the names."""
    if not (word := next((each for each in (key, key.removesuffix("s")) if each in _MEASURES), "")):
        return {}
    if are_objects(value):
        value = {_written(each): each for each in value}
    elif isinstance(value, list) and all(isinstance(each, list) and len(each) == 2 for each in value):
        value = {str(name): figure for name, figure in value}
    elif isinstance(value, list) and len(value) == len(names):
        value = dict(zip(names, value, strict=True))
    own = list(value.values()) if isinstance(value, dict) else []
    if any(isinstance(each, dict) and _has_a_result(each) for each in own):
        return {fold(name): each for name, each in value.items() if isinstance(each, dict)}
    if own and all(isinstance(each, list) for each in own):  # a figure for each round
        return {
            fold(name): {f"{word}.{at}": figure for at, figure in enumerate(each, 1)}
            for name, each in value.items()
        }
    figures = any(isinstance(each, int | float | str) and _FIGURE.match(str(each)) for each in own)
    return {fold(name): {word: figure} for name, figure in value.items()} if figures else {}


def _places(key: str, value: Any, names: list[str]) -> Results:
    if _KNOCKED_OUT.fullmatch(key) and _are_bare_names(value) and len(value) >= len(names) - 1:
        out = list(map(_name, value))
        return _in_order([*(name for name in names if name not in out), *reversed(out)], names)
    if not _ORDER.fullmatch(key):
        return {}
    if isinstance(value, dict):
        value = list(_by_ordinals(value).values())
    # Two names out of four may be the winning pair.
    whole = _are_bare_names(value) and len(value) >= min(3, len(names))
    return _in_order(list(map(_name, value)), names) if whole else {}


def _by_ordinals(record: Record) -> dict[str, str]:
    """The names under keys such as first and second, or 1 and 2, if those run on from 1."""
    named = (key for key, each in record.items() if _name(each))
    places = {key: int(key) if key.isdecimal() else vocabulary.ORDINALS.get(squash(key), 0) for key in named}
    keys = sorted(filter(places.get, places), key=places.__getitem__)
    run_on = all(places[key] == place for place, key in enumerate(keys, 1))
    return {key: _name(record[key]) for key in keys} if run_on else {}


def _in_order(order: list[str], names: list[str]) -> Results:
    """Those whom a podium leaves out share last place."""
    last = {name: {"place": len(order) + 1} for name in names}
    return last | {name: {"place": place} for place, name in enumerate(order, 1)}


def _are_bare_names(value: Any) -> bool:
    if not (isinstance(value, list) and value and all(map(_written, value))):
        return False
    return not any(isinstance(each, dict) and _has_a_result(each) for each in value)


def _has_a_result(member: Record) -> bool:
    return not _OUTCOMES.isdisjoint(map(squash, member))


def _name(member: Any) -> str:
    return fold(_written(member))


def _written(member: Any) -> str:
    if isinstance(member, dict):
        member = name_of(member) or member.get("player")
    return member if isinstance(member, str) and re.search(r"[^\W\d]", member) else ""

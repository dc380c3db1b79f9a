"""JSON that lists those who did not finish apart from those who did."""

from __future__ import annotations

import re

from rankcli.read import vocabulary
from rankcli.read.tables.flattening import Record, name_of
from rankcli.read.tables.nesting import are_entrants
from rankcli.text import fold, squash

_KEYS = frozenset(
    spelling
    for word in (*vocabulary.NON_FINISHERS, "did_not_finish", "didNotFinish", "DNFs")
    for spelling in (word, word.title(), word.upper())
)
_PEOPLE = frozenset(vocabulary.PEOPLE.split())
_RESULTS = [vocabulary.PLACES, *(vocabulary.RACE_FILE[role].split() for role in ("time", "score"))]


def with_non_finishers(record: Record) -> Record:
    """With them at the end of its results. Every object of a document passes through here."""
    if _KEYS.isdisjoint(record):
        return record
    lists = [key for key, each in record.items() if key not in _KEYS and are_entrants(each)]
    lists = [key for key in lists if not re.fullmatch(vocabulary.BEFORE_A_RACE, squash(key))]
    if len(lists) != 1:
        return record
    first = (finishers := record[lists[0]])[0]
    who = next((key for key, each in first.items() if name_of({key: each}) or _is_a_person(key)), None)
    result = next((key for words in _RESULTS for key in first if squash(key) in words), None)
    if who is None or result is None:
        return record
    placed = {fold(str(each.get(who))) for each in finishers}
    for key in sorted(_KEYS.intersection(record)):
        if isinstance(record[key], list) and all(isinstance(each, str | dict) for each in record[key]):
            listed = [each if isinstance(each, dict) else {who: each} for each in record.pop(key)]
            finishers += [each | {result: "DNF"} for each in listed if fold(str(each.get(who))) not in placed]
            placed |= {fold(str(each.get(who))) for each in listed}
    return record


def _is_a_person(key: str) -> bool:
    return squash(key).removesuffix("name") in _PEOPLE

"""JSON that has results under each contest's own name or date, or under each entrant's."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables.flattening import RESULT_KEYS, Record
from rankcli.text import squash

_DATE = regex(r"\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{2,4}")
_TITLE = regex(vocabulary.CONTEST_TITLES, re.IGNORECASE)


def keyed_contests(document: Any) -> list[Record]:
    """A record for each entrant of `{"2024-03-01": {"Ana": 7, "Ben": 4}}`. Empty for any other shape."""
    word = ""
    if isinstance(document, dict) and len(document) == 1:
        ((word, document),) = document.items()
    if not (isinstance(document, dict) and len(document) > 1):
        return []
    dated = all(map(_DATE.fullmatch, document))
    if not (dated or all(map(_TITLE.search, document))):
        return []
    fields = [_entrants(each, word) for each in document.values()]
    names = [each["name"] for field in fields for each in field]
    if min(map(len, fields)) < 2 or max(map(len, fields)) < 3 or len(set(names)) == len(names):
        return []
    # Ratings and running totals are kept by date or week too, but nobody is ever missing from those.
    periodic = dated or re.match("week|round", squash(next(iter(document))))
    if periodic and len(names) == len(fields) * len(set(names)) and "place" not in fields[0][0]:
        return []
    return [
        {"date" if dated else "event": key, **each}
        for key, field in zip(document, fields, strict=True)
        for each in field
    ]


def keyed_entrants(document: Any) -> list[Record]:
    """A record for each of `{"Ana": {"Spa": 1, "Monza": 3}}`, if the inner keys are contests."""
    rows = list(document.values()) if isinstance(document, dict) else []
    if len(rows) < 3 or any(map(_is_a_title, document)) or not all(isinstance(each, dict) for each in rows):
        return []
    columns = defaultdict(list)
    for key, cell in (item for row in rows for item in row.items()):
        if isinstance(cell, dict | list) or key in document or squash(key) in RESULT_KEYS:
            return []
        columns[key].append(cell)
    # Where places count up both ways, the outer keys are more often the contests.
    placed = all(map(_count_up, columns.values())) and not all(_count_up(row.values()) for row in rows)
    contests = len(columns) > 1 and (placed or all(map(_is_a_title, columns)))
    return [{"name": name, **row} for name, row in document.items()] if contests else []


def _count_up(cells: Iterable[object]) -> bool:
    places = sorted(cell for cell in cells if isinstance(cell, int))
    return len(places) > 1 and places == list(range(1, len(places) + 1))


def _is_a_title(key: str) -> bool:
    return bool(_DATE.fullmatch(key) or _TITLE.search(key))


def _entrants(field: Any, word: str) -> list[Record]:
    """`word` is the key above all the contests, which may say what their lists or figures are."""
    if isinstance(field, list) and re.fullmatch(vocabulary.ORDER_HEADER, squash(word)):
        field = {str(place): name for place, name in enumerate(field, 1)}
    if not isinstance(field, dict):
        return []
    if all(key.isdecimal() and isinstance(name, str) for key, name in field.items()):
        return [{"name": name, "place": place} for place, name in field.items()]
    if not all(key[:1].isupper() and squash(key) not in RESULT_KEYS for key in field):
        return []
    if all(isinstance(each, dict) and RESULT_KEYS.intersection(map(squash, each)) for each in field.values()):
        return [each | {"name": name} for name, each in field.items()]
    if all(isinstance(each, int | float) for each in field.values()):
        header = next((each for each in (word, word[:-1]) if squash(each) in RESULT_KEYS), "result")
        return [{"name": name, header: each} for name, each in field.items()]
    return []

"""A JSON document that keeps its schedule under one key, and the results under another."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from rankcli.read import vocabulary
from rankcli.read.tables.flattening import SIDE, Record, are_objects
from rankcli.text import squash

_RESULTS = "(match|game|race|team)?(results|scores)"
_DEEPEST = 4


def with_results_in_place(document: Any) -> Any:
    """With each result in its contest's record, by its id or else in turn."""
    if not isinstance(document, dict):
        return document
    for key in (key for key in document if re.fullmatch(_RESULTS, squash(key))):
        rest = {other: each for other, each in document.items() if other != key}
        contests = list(_contests(rest, "", 0))
        if any(map(_has_a_result, contests)):
            break
        if contests and (pairs := _by_id(contests, document[key]) or _in_turn(contests, document[key])):
            for contest, result in pairs:
                contest |= _fields(contest, result)
            return rest
    return document


def _contests(value: Any, under: str, depth: int) -> Iterator[Record]:
    if isinstance(value, dict) and (under == "races" or sum(map(_is_a_side, value)) == 2):
        yield value
    elif isinstance(value, list) and depth < _DEEPEST:
        yield from (found for each in value for found in _contests(each, under, depth + 1))
    elif isinstance(value, dict) and depth < _DEEPEST:
        yield from (found for key, each in value.items() for found in _contests(each, key, depth + 1))


def _has_a_result(contest: Record) -> bool:
    return any(each and re.search("score|winner|result|sets", squash(key)) for key, each in contest.items())


def _is_a_side(key: str) -> bool:
    return bool(SIDE.fullmatch(squash(key)))


def _by_id(contests: list[Record], results: Any) -> list[tuple[Record, Any]]:
    """Empty unless every result is of a contest, and of a different one."""
    own = {str(each["id"]): each for each in contests if "id" in each}
    if results and are_objects(results) and any(map(_is_a_side, contests[0])):
        link = next((key for key in results[0] if re.fullmatch(vocabulary.GAME_IDS, squash(key))), None)
        listed = [(str(each.get(link)), each) for each in results]
    else:
        listed = list(results.items()) if isinstance(results, dict) else []
    ids = {key for key, _ in listed}
    sound = len(own) == len(contests) and len(ids) == len(listed) and ids <= own.keys()
    return [(own[key], result) for key, result in listed] if sound else []


def _in_turn(contests: list[Record], results: Any) -> list[tuple[Record, Any]]:
    paired = isinstance(results, list) and len(results) == len(contests)
    paired = paired and all(_is_a_score(each) or isinstance(each, str | None) for each in results)
    return list(zip(contests, results, strict=True)) if paired else []


def _is_a_score(value: Any) -> bool:
    figures = list(value.values()) if isinstance(value, dict) else value
    return (
        isinstance(figures, list)
        and len(figures) == 2
        and all(isinstance(each, int | None) for each in figures)
    )


def _fields(contest: Record, result: Any) -> Record:
    """Figures under the sides' own keys are their scores."""
    if not isinstance(result, dict):
        return {
            "score" if _is_a_score(result) else "results" if isinstance(result, list) else "result": result
        }
    if _is_a_score(result) and any(map(_is_a_side, result)):
        return {"score": result}
    if not any(map(_is_a_side, contest)) and "results" not in result:
        return {"results": result}
    return {key: each for key, each in result.items() if contest.get(key) is None}

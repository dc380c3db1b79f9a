"""A JSON document with a plain list of names, to which its games refer by position."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from rankcli.read import vocabulary
from rankcli.read.tables.flattening import RESULT_KEYS, SIDE, Record, are_objects
from rankcli.text import squash

_FEWEST_NAMES = 3


def with_listed_names(document: Any) -> Any:
    """With names for the sides' indices, and over figures that come in the order of the list."""
    if not isinstance(document, dict):
        return document
    key = next((key for key in document if re.fullmatch(vocabulary.FIELD_HEADER, squash(key))), "")
    names = document.get(key)
    if not (isinstance(names, list) and all(isinstance(each, str) for each in names)):
        return document
    games = [game for each in document.values() if are_objects(each) for game in each]
    if len(set(names)) < max(len(names), _FEWEST_NAMES) or any(_names_any(game, names) for game in games):
        return document
    sides = [each for game in games for each in _sides(game)]
    indices = {index for side in sides for index in side}
    # Unless the first or the last of the list has played, nothing shows where the count starts.
    first = 0 if 0 in indices else 1 if len(names) in indices else None
    apart = all(len(set(own := [*chain(*_sides(game))])) == len(own) for game in games)
    if first is not None and apart and indices <= set(range(first, first + len(names))):
        for side in sides:
            side[:] = [names[index - first] for index in side]
    for game in games:
        game |= dict(_figures_by_name(game, names))
    return document


def _names_any(game: Record, names: list[str]) -> bool:
    """Then its lists are of its own players. A winner may be named all the same."""
    return any(isinstance(each, list) and any(part in names for part in each) for each in game.values())


def _sides(game: Record) -> list[list[Any]]:
    lists = (each for key, each in game.items() if SIDE.fullmatch(squash(key)) and isinstance(each, list))
    return [each for each in lists if all(isinstance(index, int) for index in each)]


def _figures_by_name(game: Record, names: list[str]) -> Iterator[tuple[str, Record]]:
    for key, figures in game.items():
        worded = not RESULT_KEYS.isdisjoint({squash(key), squash(key).removesuffix("s")})
        in_turn = isinstance(figures, list) and len(figures) == len(names)
        if worded and in_turn and all(isinstance(each, int | float | None) for each in figures):
            yield key, dict(zip(names, figures, strict=True))

"""JSON games that have only each round's scores, as a scorekeeping app saves them."""

from __future__ import annotations

import re
from typing import Any

from rankcli.read import vocabulary
from rankcli.read.tables.flattening import RESULT_KEYS, Record, are_objects, name_of
from rankcli.text import squash

_ROUNDS = ("rounds", "hands", "roundscores", "turns")
_SCORES = ("score", "scores", "points", "results")


def scored_rounds(document: Any) -> list[Record]:
    """A record for each player in each round. Empty unless every game has this shape."""
    if isinstance(document, dict):
        document = next((each for key, each in document.items() if squash(key) == "games"), None)
    if not are_objects(document):
        return []
    records, most = [], 0
    for number, game in enumerate(document, 1):
        if not (rounds := _rounds(game)):
            return []
        most = max(most, len(rounds[0]))
        facts = {key: each for key, each in game.items() if not isinstance(each, dict | list) and key != "id"}
        records += [
            facts | {"game id": number, "round": at, "player": name, "score": score}
            for at, scores in enumerate(rounds, 1)
            for name, score in scores.items()
        ]
    # Between two, the rounds may be sets.
    return records if most > 2 else []


def _rounds(game: Record) -> list[Record]:
    """Each round's scores by name. Empty if the game has totals or sides, which say more."""
    keys = {squash(key): each for key, each in game.items()}
    players = keys.get("players", [])
    if not isinstance(players, list) or any(re.search("score|total|result|team|rank", key) for key in keys):
        return []
    if are_objects(players) and any(RESULT_KEYS.intersection(map(squash, each)) for each in players):
        return []
    names = [name_of(each) if isinstance(each, dict) else str(each) for each in players]
    rounds = _under(game, _ROUNDS)
    if rounds is None and players and are_objects(players):
        own = [_under(each, _ROUNDS) for each in players]
        alike = all(isinstance(each, list) and len(each) == len(own[0]) for each in own)
        rounds = list(map(list, zip(*own, strict=True))) if alike else None
    found = [_by_name(each, names) for each in rounds] if isinstance(rounds, list) else []
    # The rounds of a tournament have other players at each table, or places.
    same = all(len(each) > 1 and each.keys() == found[0].keys() for each in found)
    return found if same and (players or len(found) > 1) else []


def _by_name(scores: Any, names: list[str]) -> Record:
    if isinstance(scores, dict) and (inner := _under(scores, _SCORES)) is not None:
        scores = inner
    if scores and are_objects(scores):
        placed = any(not vocabulary.PLACES.isdisjoint(map(squash, each)) for each in scores)
        pairs = [] if placed else [(name_of(each), _under(each, _SCORES)) for each in scores]
    elif isinstance(scores, list):
        pairs = list(zip(names, scores, strict=True)) if len(scores) == len(names) else []
    else:
        pairs = list(scores.items()) if isinstance(scores, dict) and set(scores) == set(names) else []
    sound = len(dict(pairs)) == len(pairs) and all(
        name and isinstance(each, int | float) for name, each in pairs
    )
    return dict(pairs) if sound else {}


def _under(record: Record, words: tuple[str, ...]) -> Any:
    return next((each for key, each in record.items() if squash(key) in words), None)

"""A JSON document that lists its teams once, and gives their ids or names in the games."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables.flattening import SIDE, Record, are_objects, name_of
from rankcli.read.tables.references import ID_ENDING, names_by_id
from rankcli.text import squash

Sides = tuple[str, ...]

_TEAMS = regex(f"({'|'.join(vocabulary.SIDE_WORDS.split())}|pair|couple)s")
_MEMBER = regex(rf"({'|'.join(vocabulary.PEOPLE.split())}|p)(\d|[ab]|one|two)(name)?")
_VERDICT, _LINEUP = regex("win(?!d)|los[ei]|forfeit"), regex("pair|player|lineup")
_NAME_KEYS = ("name", "displayname", "fullname", "title", "label", "nombre", "nome", "nom")
_DEEPEST, _SMALL_SIDE = 3, 3


class _Team(NamedTuple):
    name: str
    members: list[str]

    @property
    def label(self) -> str:
        return self.name or " / ".join(self.members)


def with_teams(document: Any, depth: int = 0) -> Any:
    """Changes the games in place. Each tournament of a document may have a list of its own."""
    if depth > _DEEPEST or not isinstance(document, dict):
        return document
    for key, listed in list(document.items()):
        if not (_TEAMS.fullmatch(squash(key)) and are_objects(listed) and (teams := _by_reference(listed))):
            with_teams(listed, depth + 1)
            continue
        people = names_by_id([each for team in listed for each in _roster(team) if isinstance(each, dict)])
        games = _games([each for own, each in document.items() if own != key], teams)
        # A winner of 2 is the second side, unless every such figure is one of the game's ids.
        by_id = all(
            cell in [game[side] for side in sides]
            for game, sides in games
            for own, cell in game.items()
            if _VERDICT.match(squash(own)) and str(cell).isdecimal()
        )
        for game, sides in games:
            _mark_empty_sides(game, sides)
            _fill_in(game, sides, teams, people, by_id)
        if games:
            del document[key]
    return document


def _roster(team: Record) -> list[Any]:
    lists = (each for key, each in team.items() if re.fullmatch(vocabulary.ROSTERS, squash(key)))
    numbered = [each for key, each in team.items() if _MEMBER.fullmatch(squash(key))]
    return next((each for each in lists if isinstance(each, list)), numbered)


def _by_reference(listed: list[Record]) -> dict[str, _Team]:
    """Empty if two teams would look the same."""
    found, labels = dict[str, _Team](), set()
    for each in listed:
        names = (name_of(member) if isinstance(member, dict) else member for member in _roster(each))
        own = {squash(key).removeprefix("team"): str(cell) for key, cell in each.items() if cell is not None}
        own["name"] = next(filter(None, map(own.get, _NAME_KEYS)), "")
        team = _Team(own["name"], [name for name in names if name and isinstance(name, str)])
        if not team.label or team.label in labels:
            return {}
        labels.add(team.label)
        found |= {own[key]: team for key in ("name", "id") if own.get(key)}
    return found


def _games(value: Any, teams: Mapping[str, _Team]) -> list[tuple[Record, Sides]]:
    """A fixture may have the same keys as the games, and no teams yet."""
    pairs = dict.fromkeys(sides for _, sides in _outermost(value, lambda each: _sides(each, teams)))
    return list(
        _outermost(value, lambda each: next((sides for sides in pairs if each.keys() >= {*sides}), ()))
    )


def _outermost(value: Any, find_sides: Callable[[Record], Sides]) -> Iterator[tuple[Record, Sides]]:
    if isinstance(value, dict) and (sides := find_sides(value)):
        yield value, sides
        return
    for member in value.values() if isinstance(value, dict) else value:
        if isinstance(member, dict | list):
            yield from _outermost(member, find_sides)


def _sides(game: Record, teams: Mapping[str, _Team]) -> Sides:
    """The keys of its two teams, if it is a game. With no scores beside it, a bare number may be one."""
    found = []
    for key, each in game.items():
        if (
            isinstance(each, int | str)
            and str(each) in teams
            and SIDE.fullmatch(squash(bare := ID_ENDING.sub("", key)))
        ):
            scored = any(re.search(vocabulary.SCORE_WORDS, squash(own)) for own in game)
            found += [key] * (bare not in game if key != bare else scored or not str(each).isdecimal())
    found = [key for key in found if not _VERDICT.match(squash(key))] or found
    return tuple(found) if len(found) == 2 else ()


def _mark_empty_sides(game: Record, sides: Sides) -> None:
    """A bracket has null for a bye, or for a team that is not yet known. Beside a score it is a fault."""
    empty = [key for key in sides if game[key] is None]
    scores = [key for key in game if re.search(vocabulary.SCORE_WORDS, squash(key))] if empty else []
    if len(empty) == 1 and any(each and _VERDICT.match(squash(key)) for key, each in game.items()):
        game[empty[0]] = "BYE"
    elif not any(game[key] for key in scores):
        game |= dict.fromkeys(empty, "TBD") | dict.fromkeys(scores)


def _fill_in(
    game: Record, sides: Sides, teams: Mapping[str, _Team], people: Mapping[str, str], by_id: bool
) -> None:
    def named(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {inner: named(inner, each) for inner, each in value.items()}
        if isinstance(value, list):
            return [people.get(str(each), each) if _LINEUP.search(squash(key)) else each for each in value]
        sure = by_id or ID_ENDING.search(key) or not str(value).isdecimal()
        return (
            teams[str(value)].label if sure and str(value) in teams and _VERDICT.match(squash(key)) else value
        )

    own = [teams.get(str(game.get(key))) for key in sides]
    listed = any(isinstance(each, list) and _LINEUP.search(squash(key)) for key, each in game.items())
    small = not listed and all(team and team.name and 1 < len(team.members) <= _SMALL_SIDE for team in own)
    filled: Record = {}
    for key, value in game.items():
        bare = ID_ENDING.sub("", key)
        if key not in sides:
            filled[bare if _VERDICT.match(squash(key)) and bare not in game else key] = named(key, value)
        elif team := teams.get(str(value)):
            filled |= {bare: team.name or team.members} | ({f"{bare}_players": team.members} if small else {})
        elif value is not None:
            filled[bare] = value if any(each.name for each in teams.values()) else [value]
    game.clear()
    game |= filled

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

_SIDE_WORD = "|".join(vocabulary.SIDE_WORDS.split())
_TEAMS, _LABEL = regex(f"({_SIDE_WORD})s"), regex(rf"({_SIDE_WORD})?(\d+|[a-z])")
_MEMBER = regex(rf"({'|'.join(vocabulary.PEOPLE.split())}|p)(\d|[ab]|one|two)(name)?")
_VERDICT, _LINEUP = regex("win(?!d)|los[ei]|forfeit"), regex("pair|player|lineup")
_NAME_KEYS = ("name", "displayname", "fullname", "title", "label", "nombre", "nome", "nom")
_DEEPEST, _SMALL_SIDE, _LARGEST_LINEUP = 3, 3, 7


class _Team(NamedTuple):
    name: str
    members: list[str]

    @property
    def label(self) -> str:
        return self.name or " / ".join(self.members)


def with_teams(document: Any, depth: int = 0) -> Any:
    """Changes the games in place. Each tournament of a document may have a list of its own."""
    if isinstance(document, list) and document and _is_a_tournament(document[0]):
        return [with_teams(each, depth + 1) for each in document]
    if depth > _DEEPEST or not isinstance(document, dict):
        return document
    for key, value in list(document.items()):
        listed = _as_list(value) if _TEAMS.fullmatch(squash(key)) else []
        if not (teams := _by_reference(listed)):
            with_teams(value, depth + 1)
            continue
        people = names_by_id([each for team in listed for each in _roster(team) if isinstance(each, dict)])
        games = _games([each for own, each in document.items() if own != key], teams)
        if any(_has_lineups(game) for game, _ in games):
            teams = {own: team._replace(name=team.name or own) for own, team in teams.items()}
        # A winner of 2 is the second side, unless every such value is one of the game's ids.
        by_id = all(
            cell in [game[side] for side in sides]
            for game, sides in games
            for own, cell in game.items()
            if _VERDICT.match(squash(own)) and (str(cell) in teams or str(cell).isdecimal())
        )
        for game, sides in games:
            _mark_empty_sides(game, sides)
            _fill_in(game, sides, teams, people, by_id)
        if games:
            del document[key]
    return document


def _is_a_tournament(record: Any) -> bool:
    keys = list(map(squash, record)) if isinstance(record, dict) else []
    return any(map(_TEAMS.fullmatch, keys)) and any(re.search(vocabulary.GAME_LISTS, key) for key in keys)


def _as_list(teams: Any) -> list[Record]:
    """They may be under their ids, and be no more than a list of players."""
    if isinstance(teams, dict):
        teams = [
            {"id": key, **(each if isinstance(each, dict) else _squad(key, each))}
            for key, each in teams.items()
        ]
    return teams if are_objects(teams) else []


def _squad(key: str, players: Any) -> Record:
    """Too many to be a line-up, they are a club's, and its key is its name."""
    club = isinstance(players, list) and len(players) > _LARGEST_LINEUP and key[:1].isupper() and len(key) > 3
    return {"players": players} | ({"name": key} if club and not _LABEL.fullmatch(squash(key)) else {})


def _has_lineups(game: Record) -> bool:
    return any(isinstance(each, list) and _LINEUP.search(squash(key)) for key, each in game.items())


def _is_a_mere_label(name: str, members: list[str]) -> bool:
    """Team 3, or Ana & Ben, says nothing that a pair's own names do not."""
    theirs = set(" ".join(members).lower().split()) | {"and", *vocabulary.ANDS.split()}
    plain = _LABEL.fullmatch(squash(name)) or theirs.issuperset(re.findall(r"\w+", name.lower()))
    return bool(plain) and 1 < len(members) <= _SMALL_SIDE


def _roster(team: Record) -> list[Any]:
    lists = (each for key, each in team.items() if re.fullmatch(vocabulary.ROSTERS, squash(key)))
    numbered = [each for key, each in team.items() if _MEMBER.fullmatch(squash(key))]
    return next((each for each in lists if isinstance(each, list)), numbered)


def _by_reference(listed: list[Record]) -> dict[str, _Team]:
    """Empty if two teams would look the same."""
    teams = list[tuple[_Team, list[str]]]()
    for each in listed:
        names = (name_of(member) if isinstance(member, dict) else member for member in _roster(each))
        own = {squash(key).removeprefix("team"): str(cell) for key, cell in each.items() if cell is not None}
        own["name"] = next(filter(None, map(own.get, _NAME_KEYS)), "")
        members = [name for name in names if name and isinstance(name, str)]
        teams.append((_Team(own["name"], members), [own[key] for key in ("name", "id") if own.get(key)]))
    # The games' columns hold either every team's name or every team's players.
    nameless = all(not team.name or _is_a_mere_label(*team) for team, _ in teams)
    teams = [(team._replace(name="" if nameless else team.label), keys) for team, keys in teams]
    if len({team.label for team, _ in teams} - {""}) < len(teams):
        return {}
    return {key: team for team, keys in teams for key in keys}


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
        if (text := str(value)) not in teams or not _VERDICT.match(squash(key)):
            return value
        may_be_a_side = text.isdecimal() or SIDE.fullmatch(squash(text))
        return teams[text].label if by_id or ID_ENDING.search(key) or not may_be_a_side else value

    own = [teams.get(str(game.get(key))) for key in sides]
    small = not _has_lineups(game) and all(
        team and team.name and 1 < len(team.members) <= _SMALL_SIDE for team in own
    )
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

"""Rarer ways in which a JSON game gives its sides, rewritten as the usual ones."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables.flattening import SIDE, Lines, Record, are_objects, name_of, with_opening
from rankcli.text import squash

_FIELD, _SCORE = regex(vocabulary.FIELD_HEADER), regex(f"({vocabulary.SCORE_WORDS})s?")
_SCOREBOARD = regex("scoreboard|players|participants|lineups?|playerstats|boxscore")
_SIDES = frozenset({"teams", "sides"})
_PAIRS = frozenset({"sides", "pairs", "duos", "couples", "parejas", "duplas", "coppie", "equipos", "equipes"})
_WINNERS_BY_RANKS = {"1 2": "team1", "2 1": "team2", "1 1": "draw", "0 1": "team1", "1 0": "team2"}


def with_usual_sides(records: Iterable[tuple[int, Any]]) -> Lines:
    opening, every = with_opening(records)
    for rewrite in (
        _with_marks_listed,
        _with_own_scores,
        _without_everyone,
        _with_ranks_as_winner,
        _with_holes,
        _with_scoreboard_parted,
        _with_pairs_as_teams,
        _with_sides_flags,
    ):
        if any(rewrite(record) for _, record in opening if isinstance(record, dict)):
            every = _rewritten(every, rewrite)
    # A winner shows that the two lists are sides, and the games to come have none.
    if any(isinstance(each, dict) and "winner" in each and _with_teams_numbered(each) for _, each in opening):
        every = _rewritten(every, _with_teams_numbered)
    return every


def _rewritten(records: Lines, rewrite: Callable[[Record], Record | None]) -> Lines:
    return ((line, (isinstance(record, dict) and rewrite(record)) or record) for line, record in records)


def _with_marks_listed(record: Record) -> Record | None:
    """`{"Ana": "red", "Ben": "red", "Cleo": "blue"}`, as a list of players who each have a team."""
    for key, marks in record.items():
        if not (isinstance(marks, dict) and len(marks) > 2 and squash(key) in ("players", *_SIDES)):
            continue
        labels = set(map(squash, map(str, marks.values())))
        places = squash(key) == "players" and any(map(str.isdecimal, labels))
        if len(labels) == 2 and all(map(SIDE.fullmatch, labels)) and not places:
            players = [{"name": name, "team": mark} for name, mark in marks.items()]
            return _without(record, key, "players") | {"players": players}
    return None


def _with_ranks_as_winner(record: Record) -> Record | None:
    """Two teams that have a rank of 1 or 2, and no other result."""
    teams = next((each for key, each in record.items() if squash(key) in _SIDES), None)
    if not (teams and are_objects(teams) and len(teams) == 2):
        return None
    ranks = [each for team in teams for key, each in team.items() if squash(key) in vocabulary.PLACES]
    decided = any(re.search("score|win|won|point|goal", squash(key)) for key in chain(record, *teams))
    winner = _WINNERS_BY_RANKS.get(" ".join(map(str, ranks)))
    return record | {"winner": winner} if winner and not decided else None


def _with_pairs_as_teams(record: Record) -> Record | None:
    key = next((key for key in record if squash(key) in _PAIRS), "")
    listed = isinstance(pairs := record.get(key), list) and len(pairs) == 2 and isinstance(pairs[0], list)
    return _without(record, key) | {"teams": pairs} if listed and "teams" not in record else None


def _with_sides_flags(record: Record) -> Record | None:
    """`isRadiant` for each player, beside `radiant_win`."""
    if not (are_objects(players := record.get("players")) and players):
        return None
    flags = {squash(key).removeprefix("is"): key for key in players[0] if squash(key).startswith("is")}
    for key, won in record.items():
        flag = (
            flags.get(re.sub("(win|won)$", "", squash(key))) if squash(key).endswith(("win", "won")) else None
        )
        if flag and isinstance(won, bool) and all(isinstance(each.get(flag), bool) for each in players):
            own = [{"team": "AB"[each[flag]], "won": each[flag] == won, **each} for each in players]
            return _without(record, key) | {"players": own}
    return None


def _with_teams_numbered(record: Record) -> Record | None:
    """Lists of players under `team_europe` and `team_usa`, in their order, which a `score1` follows."""
    named = (key for key in record if squash(key).startswith("team") and isinstance(record[key], list))
    keys = [key for key in named if not re.fullmatch(vocabulary.NOT_TEAM_LABELS, squash(key)[4:])]
    if len(keys) != 2 or any(SIDE.fullmatch(squash(key)) for key in keys):
        return None
    rest, sides = _without(record, *keys), Record()
    for number, key in enumerate(keys, 1):
        label, sides[f"team{number}"] = squash(key)[4:], record[key]
        if squash(str(record.get("winner"))).removeprefix("team") == label:
            rest["winner"] = f"team{number}"
        for own in [own for own in rest if _is_a_score_of(own, label) or _is_a_score_of(own, key)][:1]:
            sides[f"score{number}"] = rest.pop(own)
    return rest | sides


def _with_scoreboard_parted(record: Record) -> Record | None:
    """Beside two named teams, one list of players who each say which they were in."""
    named = {key: re.sub("_?[Nn]ame$", "", key) for key, each in record.items() if isinstance(each, str)}
    sides = {
        stem: {squash(stem), squash(record[key])}
        for key, stem in named.items()
        if SIDE.fullmatch(squash(stem))
    }
    sides = {stem: own for stem, own in sides.items() if not re.search(vocabulary.WINNERS, squash(stem))}
    for key, players in record.items() if len(sides) == 2 else ():
        if not (_SCOREBOARD.fullmatch(squash(key)) and are_objects(players) and all(map(name_of, players))):
            continue
        marks = [squash(str(each.get("team"))) for each in players]
        lists = {
            f"{stem}_players": [
                name_of(each) for each, mark in zip(players, marks, strict=True) if mark in own
            ]
            for stem, own in sides.items()
        }
        if all(lists.values()) and sum(map(len, lists.values())) == len(players):
            return _without(record, key) | lists
    return None


def _with_holes(record: Record) -> Record | None:
    """Beside a course's pars, the list under each name is of strokes."""
    cards = record.get("scores")
    if not (isinstance(cards, dict) and {"par", "pars"} & record.keys()):
        return None
    players = [{"name": name, "holes": holes} for name, holes in cards.items()]
    listed = all(isinstance(holes, list) for holes in cards.values())
    return _without(record, "scores", "players") | {"players": players} if listed else None


def _with_own_scores(record: Record) -> Record | None:
    """Scores under the teams' names, which may be in another order than the teams."""
    key = next((key for key in record if squash(key) in _SIDES), "")
    if not (are_objects(teams := record.get(key)) and teams and all(names := list(map(name_of, teams)))):
        return None
    for own, value in record.items():
        if isinstance(value, dict) and _SCORE.fullmatch(squash(own)) and value.keys() == set(names):
            scored = [team | {"score": value[name]} for team, name in zip(teams, names, strict=True)]
            return _without(record, own) | {key: scored}
    keys = [
        [own for own in record if squash(name) in squash(own) and _is_a_score_of(own, name)] for name in names
    ]
    if any(len(each) != 1 for each in keys):
        return None
    scored = [team | {"score": record[own]} for team, (own,) in zip(teams, keys, strict=True)]
    return _without(record, *chain(*keys)) | {key: scored}


def _is_a_score_of(key: str, team: str) -> bool:
    word = squash(key)
    rests = {word.removeprefix(squash(team)), word.removesuffix(squash(team))} - {word}
    return any(map(_SCORE.fullmatch, rests))


def _without_everyone(record: Record) -> Record | None:
    """A list of all who played adds nothing to the sides' own lists."""
    for key, names in record.items():
        if isinstance(names, list) and len(names) > 3 and _FIELD.fullmatch(squash(key)):
            sides = [
                each
                for own, each in record.items()
                if _heads_sides(squash(own)) and not isinstance(each, str)
            ]
            listed = set(_texts(sides))
            if all(isinstance(name, str) and name in listed for name in names):
                return _without(record, key)
    return None


def _heads_sides(key: str) -> bool:
    """Everyone may be among the winners of a game that was played together."""
    return key in _SIDES or bool(SIDE.fullmatch(key) and not re.search(vocabulary.WINNERS, key))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _without(record: Record, *keys: str) -> Record:
    return {key: each for key, each in record.items() if key not in keys}

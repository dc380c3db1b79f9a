"""A JSON document that lists its players once, and gives their ids in the games."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables.flattening import SIDE, Record, are_objects, name_of
from rankcli.read.values.names import told_apart
from rankcli.text import squash

Path = tuple[str, ...]

_PERSON = "|".join([*vocabulary.PEOPLE.split(), *vocabulary.ROSTERS.split("|"), "people"])
_PEOPLE, _SOME_PEOPLE = regex(f"({_PERSON})s?"), regex(f".*({_PERSON})(s|(by)?id|list|data|info|map|names)")
# A bare number under Winner or Team 1 may be a side's own, or its score.
_REFERS = regex(
    rf"({vocabulary.SIDE_KEYS})?({'|'.join(vocabulary.MEMBERS.split())}|{_PERSON}|opponent)s?[\dab]?(ref)?(u?u?ids?)?"
    rf"|({vocabulary.SIDE_KEYS})\d?(ref)?ids?"
)
ID_ENDING = regex(r"(?i)(?<=.)[ _-]?(ref[ _-]?)?(uu?)?id(?=s?$)")
_TEAMS = regex(f"(?i)({'|'.join(vocabulary.SIDE_WORDS.split())}|time)s")
_OWN_ID = ("id", "uuid", "uid", "key")
_ID_OR_SHORT_NAME = (*_OWN_ID, "code", "slug", "abbr", "abbreviation", "initials", "email")


def unwrapped(document: Any) -> Any:
    """An app may keep its lists of players and games under one key, such as `state` or `tables`."""
    if not isinstance(document, dict):
        return _as_tables(document)
    inner: Any = document
    while len(nested := [each for each in inner.values() if isinstance(each, dict | list)]) == 1:
        if not isinstance(inner := nested[0], dict):
            break
        if any(_PEOPLE.fullmatch(squash(key)) for key in inner):
            return {key: _bare(each) for key, each in inner.items()}
    return document


def _bare(listed: Any) -> Any:
    """Each of `matches` may be an object with the one key `match`."""
    wrapped = (
        are_objects(listed) and all(len(each) == 1 for each in listed) and len(set().union(*listed)) == 1
    )
    inner = [record for each in listed for record in each.values()] if wrapped else None
    return inner if inner and are_objects(inner) else listed


def _as_tables(document: Any) -> Any:
    """Django saves the rows of all its tables in one list, and phpMyAdmin the tables."""
    if not are_objects(document):
        return document
    if len(named := [each for each in document if each.get("type") == "table"]) > 1:
        return {str(each.get("name")): each["data"] for each in named if "data" in each} or document
    if not all(isinstance(each.get("fields"), dict) and "pk" in each for each in document):
        return document
    tables = defaultdict(list)
    for each in document:
        tables[str(each.get("model")).rpartition(".")[2] + "s"].append({"id": each["pk"], **each["fields"]})
    return dict(tables) if len(tables) > 1 else document


def with_parents(document: Any) -> Any:
    """A database's table of who played in which game, with each game's fields and without its table."""
    tables = {
        key: rows
        for key, rows in (document.items() if isinstance(document, dict) else ())
        if rows and are_objects(rows)
    }
    for (parent, games), (child, entries) in permutations(tables.items(), 2):
        stem = re.sub("(?<=ch)es$|s$", "", squash(parent))
        link = next((key for key in entries[0] if squash(key) == f"{stem}id"), None)
        who = any(_PEOPLE.fullmatch(squash(key)) or squash(key) == "name" for key in entries[0])
        if (
            link
            and who
            and re.fullmatch(vocabulary.CONTEST_HEADER, stem)
            and not re.search(vocabulary.HISTORIES, squash(child))
        ):
            if sum(bool(SIDE.fullmatch(key) or _REFERS.fullmatch(key)) for key in map(squash, games[0])) > 2:
                continue  # the games name their own sides, beside an id
            own = {
                str(game.get("id", game.get(link))): {
                    key: each for key, each in game.items() if key not in ("id", "name")
                }
                for game in games
            }
            return [entry | own.get(str(entry.get(link)), {}) | entry for entry in entries]
    return document


def with_rosters(document: Any) -> Any:
    """Each evening may list who was in its teams A and B. Its games get their players from there."""
    for listed in document.values() if isinstance(document, dict) else [document]:
        for evening in listed if are_objects(listed) else ():
            rosters = next((_rosters(each) for key, each in evening.items() if _TEAMS.fullmatch(key)), {})
            for game in (game for each in evening.values() if rosters and are_objects(each) for game in each):
                sides = {key: each for key, each in game.items() if SIDE.fullmatch(squash(key))}
                own = {f"{key}_players": rosters.get(str(each)) for key, each in sides.items()}
                game |= own if len(own) == 2 and all(own.values()) else {}
    return document


def _rosters(teams: Any) -> dict[str, Any]:
    """The list of each team's players, under its label."""
    if are_objects(teams):
        teams = {str(each[key]): each for each in teams for key in ("id", "name") if key in each}
    rosters = {}
    for label, team in teams.items() if isinstance(teams, dict) else ():
        fields = team if isinstance(team, dict) else {"players": team}
        lists = (each for key, each in fields.items() if re.fullmatch(vocabulary.ROSTERS, squash(key)))
        rosters[label] = next((each for each in lists if isinstance(each, list)), None)
    return rosters


def with_names(document: Any) -> Any:
    """With names in place of the ids, and without the list. Any other document comes back as it is."""
    for key, listed in _lists_of_people(document) if isinstance(document, dict) else ():
        if len(names := names_by_id(listed)) < 2:
            continue
        rest = {other: value for other, value in document.items() if other != key}
        seen = defaultdict[Path, list[bool]](list)
        for path, value in _possible_ids(rest, ()):
            seen[path].append(str(value) in names)
        if paths := {path for path, known in seen.items() if sum(known) >= 0.8 * len(known)}:
            return _renamed(rest, (), paths, names)
    return document


def _lists_of_people(document: Record) -> Iterator[tuple[str, Any]]:
    """Each with its key. A match between two clubs has a line-up under each, and those stay."""
    yield from (
        (key, each)
        for key, each in document.items()
        if _SOME_PEOPLE.fullmatch(squash(key)) or _PEOPLE.fullmatch(squash(key))
    )
    clubs = [each for key, each in document.items() if SIDE.fullmatch(squash(key)) and isinstance(each, dict)]
    lineups = [each for club in clubs for key, each in club.items() if _PEOPLE.fullmatch(squash(key))]
    if len(lineups) == 2 and all(map(are_objects, lineups)):
        yield "", lineups[0] + lineups[1]


def names_by_id(listed: Any) -> dict[str, str]:
    """Namesakes keep their ids, as `Ana [7]`."""
    if isinstance(listed, dict):
        listed = [
            {"id": key, **(each if isinstance(each, dict) else {"name": each})}
            for key, each in listed.items()
            if not isinstance(each, list)
        ]
    if not are_objects(listed):
        return {}
    label = _only_label(listed)
    people = [
        (name, each)
        for each in listed
        if (name := name_of(each) or each.get(label)) and not str(name).isdecimal()
    ]
    uses, names = Counter(name for name, _ in people), dict[str, str]()
    for name, each in people:
        ids = [
            str(own)
            for key, own in each.items()
            if isinstance(own, int | str) and _PEOPLE.sub("", squash(key)) in _ID_OR_SHORT_NAME
        ]
        ids = ids or [str(own) for key, own in each.items() if ID_ENDING.search(key)][:1]
        names |= {
            own: name if uses[name] == 1 else told_apart(name, min(ids, key=len))
            for own in ids
            if own != name
        }
    return names


def _only_label(people: list[Record]) -> str:
    """The one key under which everyone has words of their own, whatever it is called."""
    keys = [
        key
        for key in (people[0] if people else ())
        if _PEOPLE.sub("", squash(key)) not in _ID_OR_SHORT_NAME
        and all(
            isinstance(each.get(key), str) and re.fullmatch(r"[^\W\d_][^\d@/]*", each[key]) for each in people
        )
        and len({each[key] for each in people}) == len(people)
    ]
    return keys[0] if len(keys) == 1 else ""


def _step(path: Path, key: str) -> Path:
    """Records under ids of their own have one path between them."""
    return (*path, "*" if len(key) > 30 or (len(path) == 1 and re.search(r"\d{3}|^\d", key)) else key)


def _possible_ids(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict):
        # A record that has the name beside the id needs no other.
        named = [squash(key).removesuffix("name") for key in value if squash(key).endswith("name")]
        for key, each in value.items():
            if path and re.fullmatch(vocabulary.ENTRANT_LISTS, squash(path[-1])):
                yield (*path, "{}"), key
            if squash(key) in _OWN_ID and _is_a_nameless_person(value, path):
                yield (*path, key), each
            elif squash(key) not in _OWN_ID and squash(ID_ENDING.sub("", key)) not in named:
                yield from _possible_ids(each, _step(path, key))
    elif isinstance(value, list):
        for each in value:
            yield from _possible_ids(each, (*path, "[]"))
    elif isinstance(value, int | str) and not isinstance(value, bool) and value != "":
        keys = [squash(key) for key in path if key not in ("[]", "*")]
        listed = path[-1] == "[]" and (SIDE.fullmatch(keys[-1]) or keys[-1] in ("teams", "sides"))
        figure = (
            re.search(vocabulary.SET_LISTS, keys[-2]) and "[]" not in path[-3:-1] if len(keys) > 2 else False
        )
        if not str(value).isdecimal() or ((listed or _REFERS.fullmatch(keys[-1])) and not figure):
            yield path, value


def _is_a_nameless_person(record: Record, path: Path) -> bool:
    """In a game's list of players, each record's own id is the player's."""
    listed = len(path) > 2 and path[-1] == "[]" and _PEOPLE.fullmatch(squash(path[-2]))
    return bool(listed) and not any(
        _REFERS.fullmatch(key) or "name" in key for key in set(map(squash, record)) - {"id"}
    )


def _renamed(value: Any, path: Path, paths: set[Path], names: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_renamed(each, (*path, "[]"), paths, names) for each in value]
    if not isinstance(value, dict):
        return names.get(str(value), value) if path in paths else value
    record: Record = {}
    for key, each in value.items():
        own = _step(path, key)
        if (*path, "{}") in paths:
            key = names.get(key, key)
        elif own in paths and squash(key) in _OWN_ID:
            key = "name"
        elif paths & {own, (*own, "[]")} and (bare := ID_ENDING.sub("", key)) not in value:
            key = bare
        record[key] = _renamed(each, own, paths, names)
    return record

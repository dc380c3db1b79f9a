"""The lists of records in a JSON document, one of which holds its games."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables import limits
from rankcli.read.tables.flattening import ENTRANT_LISTS, SIDE, Record, are_objects, is_a_side, name_of
from rankcli.read.tables.nesting import are_entrants, are_own_results, is_own_log, is_part_of_a_game
from rankcli.text import squash

# Games and rounds may also be the parts of one match.
_MATCH_WORDS = f"(?!games|rounds)({vocabulary.GAME_LISTS})"
_MATCHES, _MORE_GAMES = regex(_MATCH_WORDS), regex(f"singles|doubles|{_MATCH_WORDS}|games")
_MOST_SEEN = 20
_STAGE = regex(
    "|".join(
        [*vocabulary.KNOCKOUT_ROUNDS.values(), "(playoffs?|knockouts?|ko)(round|stage|phase|matches|games)?"]
    )
)


@dataclass(eq=False)
class Group:
    """Records of one kind, first met under `key`. A `wrapper`, such as a league, holds lists of matches."""

    depth: int
    key: object
    fields: set[str]
    records: list[Any] = field(default_factory=list)
    wrapper: bool = False

    @property
    def is_a_log(self) -> bool:
        return _is_under(self, "(match|game|race)(history|log)")

    @property
    def is_a_table(self) -> bool:
        """Names with points, and nothing to say when or how fast."""
        keys = list(map(squash, self.fields))
        raced = any(re.fullmatch(f"{vocabulary.CONTEST_HEADER}|.*time.*|event", key) for key in keys)
        return (
            are_entrants(self.records[:3])
            and any(re.search(vocabulary.AWARDS, key) for key in keys)
            and not raced
        )

    def takes(self, depth: int, key: object, fields: set[str]) -> bool:
        """A playoff's matches may lie less deep than the groups'."""
        staged, shared = _is_a_stage(key) or _is_a_stage(self.key), self.fields & fields
        beside = staged or depth == self.depth or (key == self.key and isinstance(key, str))
        # Records with a key for each player may share few keys.
        same = isinstance(key, str) and (depth, key) == (self.depth, self.key)
        same |= staged and len(shared) > 2 and sum(bool(SIDE.fullmatch(squash(each))) for each in shared) == 2
        return same or (beside and 2 * len(shared) > len(self.fields | fields))

    def continues(self, other: Group) -> bool:
        """As doubles do singles, or one tournament's matches another's. A selection of them does not."""
        keys = [squash(each.key) if isinstance(each.key, str) else "" for each in (self, other)]
        games = all(_MORE_GAMES.search(key) and not re.search(vocabulary.SELECTIONS, key) for key in keys)
        return self is not other and self.depth == other.depth and games and keys[0] != keys[1]


def lists_of_records(document: Any) -> list[Group]:
    """Records of one kind together, the outermost first. Each round may hold a list of its own."""
    groups: list[Group] = []

    def visit(
        value: Any,
        under: object,
        depth: int,
        inherited: Record,
        outer: tuple[Group, ...],
        above: list[Any],
        titles: tuple[str, ...],
    ) -> None:
        members = list(value.values()) if isinstance(value, dict) else value
        records = [member for member in members if isinstance(member, dict)]
        # An object whose members are alike is a list under ids.
        listed = isinstance(value, list) or (len(records) == len(members) and _are_alike(records))
        if records and listed:
            fields = set[str]().union(*records[:_MOST_SEEN])
            if (group := next((each for each in groups if each.takes(depth, under, fields)), None)) is None:
                groups.append(group := Group(depth, under, fields))
            group.records += [inherited | each for each in records] if inherited else members
            for each in outer if isinstance(under, str) and _MATCHES.fullmatch(squash(under)) else ():
                each.wrapper |= each is not group and not any(map(SIDE.fullmatch, map(squash, each.fields)))
            outer = (*outer, group)
        elif isinstance(value, dict) and depth:
            inherited = inherited | {key: value[key] for key in ("date", "week", "round") if key in value}
        if depth and isinstance(value, dict) and _is_a_game(value):
            return
        above = above + _own_games(value) if isinstance(value, dict) else above
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(member, dict | list) or len(groups) >= limits.COLUMNS:
                continue
            if depth and (is_part_of_a_game(key, member) or (key == "players" and "winner" in value)):
                continue
            if isinstance(member, dict) and _is_a_stage(key) and _is_one_match(member):
                member = [member]
            # A bracket may only show again what a list of all the matches has.
            if _is_a_stage(key) and all(any(each in games for games in above) for each in member):
                continue
            owner = _owner(value, key, member, bool(records), titles)
            # Among objects that may each hold a race, the key is part of its title.
            titled = (
                isinstance(key, str) and len(records) > 1 and not listed and not _heads_a_side(key, member)
            )
            visit(member, key, depth + 1, inherited | owner, outer, above, (*titles, *[str(key)] * titled))

    if isinstance(document, dict) and _has_two_rosters(document):
        return []
    visit(document, None, 0, {}, (), [], ())
    listed_at = [group.depth for group in groups if _is_under(group, vocabulary.GAME_LISTS)]
    if listed_at:
        groups = [
            group
            for group in groups
            if group.depth > max(listed_at) or not _is_under(group, vocabulary.SUMMARY_LISTS)
        ]
    if any(_MORE_GAMES.search(squash(str(group.key))) for group in groups):
        groups = [group for group in groups if not _is_under(group, vocabulary.INCIDENT_LISTS)]
    groups = [group for group in groups if not _are_tallies(group)] or groups
    groups.sort(key=lambda group: (group.depth, not _is_under(group, _MATCH_WORDS), -len(group.records)))
    return [group for group in groups if not group.wrapper]


def _are_alike(records: Sequence[Record]) -> bool:
    """Two may as well be the sides of one game, unless each is a game."""
    enough = len(records) > 2 or (len(records) == 2 and all(map(_is_a_game, records)))
    return enough and records[0].keys() == records[1].keys()


def _are_tallies(group: Group) -> bool:
    keys = set(map(squash, group.fields))
    return (
        {"wins", "losses"} <= keys
        and not any(map(SIDE.fullmatch, keys - {"wins", "losses"}))
        and "name" in keys
    )


def _own_games(value: Record) -> list[list[Any]]:
    return [
        each for key, each in value.items() if isinstance(each, list) and _MORE_GAMES.fullmatch(squash(key))
    ]


def _is_a_stage(key: object) -> bool:
    return isinstance(key, str) and bool(_STAGE.fullmatch(squash(key)))


def _is_one_match(value: Record) -> bool:
    """A final may stand alone, where each other round is a list."""
    keys = list(map(squash, value))
    plain = sum(not isinstance(each, dict | list) for each in value.values())
    return not any(map(_MORE_GAMES.fullmatch, keys)) and (
        plain > 2 or sum(map(bool, map(SIDE.fullmatch, keys))) == 2
    )


def _is_under(group: Group, words: str) -> bool:
    return isinstance(group.key, str) and bool(re.fullmatch(words, squash(group.key)))


def _heads_a_side(key: str, member: Any) -> bool:
    """A and B may also be two courts, each with a status and a list of its two teams."""
    own = list(map(squash, member)) if isinstance(member, dict) else []
    court = not {"state", "status"}.isdisjoint(own) and not is_a_side(member)
    return bool(SIDE.fullmatch(squash(key))) and not court


def _has_two_rosters(document: Record) -> bool:
    """The whole document is then one match, unless it lists games too."""
    sides = [each for key, each in document.items() if SIDE.fullmatch(squash(key)) and isinstance(each, dict)]
    others = any(are_objects(each) and each for each in document.values())
    return len(sides) == 2 and all(map(is_a_side, sides)) and not others


def _is_a_game(record: Record) -> bool:
    """With two lists of members, its other lists are goals or changes of rating."""
    lists = [
        key for key, each in record.items() if isinstance(each, list) and each and isinstance(each[0], str)
    ]
    return sum(bool(SIDE.fullmatch(squash(key))) for key in lists) == 2 and not any(
        re.fullmatch(vocabulary.GAME_LISTS, squash(key)) for key in record
    )


def _owner(parent: Any, key: object, member: Any, among_records: bool, titles: Sequence[str]) -> Record:
    """A race's entrants may be listed under its name, and an entrant's results under or beside its own."""
    for are_own, role in ((are_own_results, "name"), (is_own_log, "player")):
        if isinstance(parent, dict) and are_own(member):
            by_name = len(parent) > 2 and all(map(are_own, filter(None, parent.values())))
            return {role: name} if (name := key if by_name else name_of(parent)) else {}
    if among_records or not (titles or len(parent) > 1) or not are_entrants(member):
        return {}
    alone = titles and isinstance(parent, dict) and sum(map(are_entrants, parent.values())) == 1
    return {
        "event": " ".join(
            titles if alone and ENTRANT_LISTS.fullmatch(squash(str(key))) else (*titles, str(key))
        )
    }

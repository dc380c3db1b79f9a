"""Finding the header of a games file, and applying `--column` to it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.errors import DataError, UsageError
from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.columns.flags import position, positions
from rankcli.read.columns.headers import SINGLES, is_role
from rankcli.read.columns.layout import game_id, names_teams
from rankcli.read.columns.member_headers import header_words, is_a_member
from rankcli.read.columns.probe import Columns
from rankcli.read.columns.sides import team_candidates
from rankcli.read.columns.unknown_header import grouped, is_data, plain_header
from rankcli.read.hints import Choices
from rankcli.read.tables.sheet import Rows, Sheet
from rankcli.read.values.kinds import Kind, kind_of
from rankcli.settings.options import assignment
from rankcli.text import listing, quoted, squash, suggestion

_COMMON_ROLES = (
    "home",
    "away",
    "home_score",
    "away_score",
    "team1",
    "team2",
    "score1",
    "score2",
    "winner",
    "loser",
    "entrant",
    "place",
)
# Roles that each of several columns may have. Several columns for any other role are the members of a side.
_REPEATABLE = ("entrant", "place", "score", "time", "game", "ignore")
_LONGEST_FOOTER = 5
# Roles that name all who took part.
_ALONE = ("matchup", "entrant", "item")
# Run together with its neighbours, the Eq1 of Score Eq1 would read as a first quarter.
_EQ = regex(r"(?<![a-z])eq(?![a-z])", re.IGNORECASE)


def parse_choices(texts: Sequence[str]) -> Choices:
    choices = [assignment("--column", text, "ROLE=HEADER") for text in texts]
    for role, _ in choices:
        if not is_role(role):
            roles = [*_COMMON_ROLES, *SINGLES, "ignore"]
            raise UsageError(
                f"--column has no role {quoted(role)}. "
                f"The usual roles are {listing(roles, most=30)}.{suggestion(role, roles)}"
            )
    return choices


def _columns(headers: Sequence[str], choices: Choices) -> Columns:
    keys = [squash(_EQ.sub("equipe", each).replace(">", "over").replace("<", "under")) for each in headers]
    named = [(squash(role), positions(headers, wanted)) for role, wanted in choices if wanted]
    partners = [tuple(found) for role, found in named if len(found) > 1 and role not in _REPEATABLE]
    chosen = [(role, at) for role, found in named for at in found[: None if role in _REPEATABLE else 1]]
    ignored = {at for role, at in chosen if role == "ignore"} | {at for side in partners for at in side[1:]}
    # One cell may hold a side and its score.
    scores = [(at, role) for role, at in chosen if "score" in role and [at for _, at in chosen].count(at) > 1]
    forced = {at: role for role, at in chosen if at not in ignored and (at, role) not in scores}
    nameless = ignored | {at for at, key in enumerate(keys) if key in forced.values()}
    return Columns(
        tuple(forced.get(at, "" if at in nameless else key) for at, key in enumerate(keys)),
        frozenset(forced),
        frozenset(squash(role) for role, wanted in choices if not wanted),
        frozenset(ignored),
        tuple(headers),
        tuple(scores),
        tuple(partners),
        tuple(at for _, at in chosen),
    )


def apply_choices(sheet: Sheet, choices: Choices) -> Columns:
    for role, wanted in choices:
        found = position(sheet.headers, wanted)
        if wanted and not positions(sheet.headers, wanted):
            wanted = next(part for part in [*wanted.split(","), wanted] if not position(sheet.headers, part))
            raise DataError(
                f"{sheet.name} has no column {quoted(wanted)} for --column {role}. "
                f"{list_headers(sheet)}{suggestion(wanted, sheet.headers)}"
            )
        if len(found) > 1:
            numbers = listing((f"--column {role}={at + 1}" for at in found), last="or")
            raise DataError(
                f"{sheet.name} has more than one column {quoted(wanted)}. Choose by number: {numbers}."
            )
    return _columns(sheet.headers, choices)


def find_header(rows: Rows, choices: Choices) -> tuple[list[str], int] | None:
    for index, row in enumerate(rows):
        for pattern, implied in vocabulary.HEADERLESS:
            if re.fullmatch(pattern, ",".join(row)) and not choices:
                return list(implied), index
        if not _is_header(row, choices) or _by_number_alone(row, choices):
            continue
        # Only a footer may follow the last game.
        others = (
            rows[index + 1 :] if index < len(rows) - _LONGEST_FOOTER else rows[:index] + rows[index + 1 :]
        )
        if _holds_names(row, others, choices):
            continue
        below = rows[index + 1] if index + 1 < len(rows) else []
        if not choices and _is_league_table(row, below):
            continue
        if not all(row) or len(row) < len(below):
            if sum(squash(cell) in ("team", "name") for cell in below) == 2 or _heads_members(below):
                return grouped(row, below), index + 2
            if (
                _is_header(below, choices)
                and max(map(len, below)) > 1
                and sum(map(bool, below)) > sum(map(bool, row))
            ):
                continue
        if index and _heads_members(row) and sum(map(bool, rows[index - 1])) > 1:
            return grouped(rows[index - 1], row), index + 1
        return [re.sub(r"^#\s*(?=\w)", "", row[0]), *row[1:]], index + 1
    return _numbered_header(rows, choices) if choices else None


def _holds_names(row: list[str], later: Rows, choices: Choices) -> bool:
    """Teams called Team A and Team B, or a W and an L, make a game look like a header."""
    later = [other for other in later if other != row and len(other) >= len(row)]
    kinds = list(map(kind_of, row))
    figures = kinds.count(Kind.NUMBER) + kinds.count(Kind.SCORE) + 2 * kinds.count(Kind.DATE)
    if later and figures > 1 and is_data(row, later):
        return True
    candidates = team_candidates(_columns(row, choices))
    for first, second in candidates.values():
        words = {row[first[0].column], row[second[0].column]}
        pairs = [(other[first[0].column], other[second[0].column]) for other in later]
        repeats = sum(set(pair) == words for pair in pairs)
        # A header may be repeated for each week, but not in the other order or beside another name.
        mixed = sum(bool(words & set(pair)) and all(pair) for pair in pairs) - pairs.count(
            (row[first[0].column], row[second[0].column])
        )
        if 10 * mixed <= len(later) and 2 * repeats <= len(later):
            return max(map(len, row)) == 1 and any(map(str.isdecimal, row))
    return bool(candidates) and not _by_name(choices)


def _is_league_table(row: list[str], below: list[str]) -> bool:
    """W and L are the winner and the loser only when they hold names."""
    columns = _columns(row, ())
    sides = [each.column for found in team_candidates(columns).values() for side in found for each in side]
    counted = [columns.keys[at] for at in sides if at < len(below) and below[at].isdecimal()]
    counts = len(counted) == len(sides) and all(len(key) <= 2 or key in ("won", "lost") for key in counted)
    tallied = {"w", "l"} <= set(columns.keys) or {"played", "won", "lost"} <= set(columns.keys)
    return counts and tallied and game_id(columns) is None


def _heads_members(row: list[str]) -> bool:
    """Player 1 and Player 2, once under each side."""
    members = [squash(cell) for cell in row if is_a_member(header_words(cell))]
    return len(members) > 3 and len(members) >= 2 * len(set(members)) and not any(map(str.isdecimal, row))


def _is_header(row: list[str], choices: Choices) -> bool:
    if sum(map(bool, row)) < 2 or sum(map(str.isdecimal, row)) > len(row) / 4:
        return False
    return _fits(row, choices)


def _fits(row: list[str], choices: Choices) -> bool:
    found = all(positions(row, wanted) for _, wanted in choices if wanted)
    columns = _columns(row, choices)
    return found and (names_teams(columns) or any(columns.keys[at] in _ALONE for at in columns.forced))


def _by_number_alone(row: list[str], choices: Choices) -> bool:
    """Column numbers fit any row, so they say nothing about which row is the header."""
    return not _by_name(choices) and not names_teams(_columns(row, ()))


def _by_name(choices: Choices) -> bool:
    return any(wanted and not wanted.replace(",", "").isdecimal() for _, wanted in choices)


def _numbered_header(rows: Rows, choices: Choices) -> tuple[list[str], int] | None:
    headers, start = plain_header(rows)
    return (headers, start) if _fits(headers, choices) else None


def list_headers(sheet: Sheet) -> str:
    if not any(sheet.headers):
        return f"It has no header, so give columns by number, from 1 to {len(sheet.headers)}."
    return f"Its headers are {listing(map(quoted, sheet.headers), most=40)}."

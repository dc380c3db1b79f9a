"""Finding the header of a games file, applying `--column` to it, and advising when it is not understood."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, combinations

from rankcli.errors import DataError, UsageError
from rankcli.options import assignment
from rankcli.read import cells, dates, vocabulary
from rankcli.read.headers import SINGLES, is_role
from rankcli.read.layout import Columns, Layout, names_teams, role_names
from rankcli.read.sheet import Rows, Sheet, fullest_row
from rankcli.text import fold, listing, quoted, squash, suggestion

Choices = Sequence[tuple[str, str]]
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
)


def parse_choices(texts: Sequence[str]) -> Choices:
    choices = [assignment("--column", text, "ROLE=HEADER") for text in texts]
    for role, _ in choices:
        if not is_role(role):
            roles = [*_COMMON_ROLES, *SINGLES]
            raise UsageError(
                f"--column has no role {quoted(role)}. "
                f"The usual roles are {listing(roles, most=30)}.{suggestion(role, roles)}"
            )
    return choices


def _position(headers: Sequence[str], wanted: str) -> list[int]:
    if wanted.isdecimal() and 0 < int(wanted) <= len(headers):
        return [int(wanted) - 1]
    for same in (str.strip, fold, squash):
        if found := [at for at, header in enumerate(headers) if same(header) == same(wanted) != ""]:
            return found
    return []


def _columns(headers: Sequence[str], choices: Choices) -> Columns:
    keys = [squash(header.replace(">", "over").replace("<", "under")) for header in headers]
    forced = {
        found[0]: squash(role) for role, wanted in choices if wanted and (found := _position(headers, wanted))
    }
    keys = [
        forced.get(at, "ignored" + str(at) * 2 if key in forced.values() else key)
        for at, key in enumerate(keys)
    ]
    return Columns(keys, frozenset(forced), frozenset(squash(role) for role, wanted in choices if not wanted))


def apply_choices(sheet: Sheet, choices: Choices) -> Columns:
    for role, wanted in choices:
        found = _position(sheet.headers, wanted)
        if wanted and not found:
            raise DataError(
                f"{sheet.name} has no column {quoted(wanted)} for --column {role}. "
                f"{_headers(sheet)}{suggestion(wanted, sheet.headers)}"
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
        later = [other for other in rows[index + 1 :] if other != row]
        # Teams called A and B make a game look like a header.
        if max(map(len, row)) == 1 and _is_data(row, {cell for other in later for cell in other}):
            continue
        below = rows[index + 1] if index + 1 < len(rows) else []
        if not all(row) or len(row) < len(below):
            if sum(squash(cell) in ("team", "name") for cell in below) == 2:
                return _grouped(row, below), index + 2
            if (
                _is_header(below, choices)
                and max(map(len, below)) > 1
                and sum(map(bool, below)) > sum(map(bool, row))
            ):
                continue
        return [re.sub(r"^#\s*(?=\w)", "", row[0]), *row[1:]], index + 1
    return _numbered_header(rows, choices)


def _grouped(groups: list[str], headers: list[str]) -> list[str]:
    """One header from two rows, as when Home and Away each stand over Team and Score."""
    filled: Iterable[str] = accumulate([*groups, *[""] * len(headers)], lambda left, cell: cell or left)
    return [f"{group} {header}".strip() for group, header in zip(filled, headers, strict=False)]


def _is_header(row: list[str], choices: Choices) -> bool:
    if sum(map(bool, row)) < 2 or sum(map(str.isdecimal, row)) > len(row) / 4:
        return False
    return all(_position(row, wanted) for _, wanted in choices if wanted) and names_teams(
        _columns(row, choices)
    )


def _by_number_alone(row: list[str], choices: Choices) -> bool:
    """Column numbers fit any row, so they say nothing about which row is the header."""
    by_name = [(role, wanted) for role, wanted in choices if wanted and not wanted.isdecimal()]
    return not by_name and not names_teams(_columns(row, ()))


def _numbered_header(rows: Rows, choices: Choices) -> tuple[list[str], int] | None:
    """With columns chosen by number, the first full row is a header unless it reads like the rows below."""
    row, start = fullest_row(rows)
    if not all(_position(row, wanted) for _, wanted in choices if wanted) or not names_teams(
        _columns(row, choices)
    ):
        return None
    return (
        ([""] * len(row), start - 1)
        if _is_data(row, {cell for below in rows[start:] if below != row for cell in below})
        else (row, start)
    )


def _is_data(row: Sequence[str], below: set[str]) -> bool:
    return any(
        cell and (cell in below or cells.looks_numeric(cell) or dates.looks_like_date(cell)) for cell in row
    )


def _headers(sheet: Sheet) -> str:
    return f"Its headers are {listing(map(quoted, sheet.headers), most=40)}."


def _flags(sheet: Sheet, roles: Sequence[str], columns: Sequence[int], by_number: bool = False) -> str:
    def name(column: int) -> str:
        header = sheet.headers[column]
        return str(column + 1) if by_number or len(_position(sheet.headers, header)) != 1 else header

    return " ".join(
        f"--column {shlex.quote(f'{role}={name(at)}')}" for role, at in zip(roles, columns, strict=False)
    )


def _samples(sheet: Sheet) -> list[set[str]]:
    return [set(sheet.column(at).values[:300]) - {""} for at in range(min(len(sheet.headers), 60))]


def _mostly(values: set[str], test: Callable[[str], object]) -> bool:
    return sum(map(bool, map(test, values))) > len(values) / 2


def _score_advice(sheet: Sheet, family: str, teams: Sequence[int], by_number: bool = False) -> str:
    samples = dict(enumerate(_samples(sheet)))
    free = {at: values for at, values in samples.items() if at not in teams}
    numeric = [
        at
        for at, values in free.items()
        if _mostly(values, lambda v: cells.looks_numeric(v) and not dates.looks_like_date(v))
    ]
    nearest = sorted(
        sorted(numeric, key=lambda at: (at < min(teams), min(abs(at - team) for team in teams)))[:2]
    )
    if len(nearest) == 2:
        return _flags(
            sheet, role_names(family, "points"), nearest[:: 1 if teams[0] < teams[1] else -1], by_number
        )
    return _flags(
        sheet, ["score"], [at for at, values in free.items() if _mostly(values, cells.split_score)], by_number
    )


def unknown_teams(sheet: Sheet) -> DataError:
    """The error for a file whose sides were not found, with the flags that its values suggest."""
    if sheet.headers and re.match(r"<(!doctype|html|\?xml)", sheet.headers[0], re.IGNORECASE):
        return DataError(f"{sheet.name} is a web page, not a table of games. Check the download.")
    samples = _samples(sheet)
    worded = [
        at
        for at, values in enumerate(samples)
        if not _mostly(
            values, lambda v: cells.looks_numeric(v) or dates.looks_like_date(v) or cells.split_score(v)
        )
    ]
    advice = "--column home=HEADER --column away=HEADER --column home_score=HEADER --column away_score=HEADER"
    if len(worded) > 1:
        teams = max(combinations(worded, 2), key=lambda pair: len(samples[pair[0]] & samples[pair[1]]))
        by_number = _is_data(sheet.headers, set().union(*samples))
        scores = _score_advice(sheet, "home", teams, by_number)
        advice = (
            f"{_flags(sheet, role_names('home' if scores else 'winner'), teams, by_number)} {scores}".strip()
        )
    return DataError(
        f"Cannot tell which columns of {sheet.name} hold the teams. "
        f"{_headers(sheet)} Name them, for example: {advice}"
    )


def unknown_result(sheet: Sheet, layout: Layout) -> DataError:
    generic = " ".join(f"--column {role}=HEADER" for role in role_names(layout.family, "points"))
    advice = _score_advice(sheet, layout.family, layout.teams) or f"{generic}, or --column winner=HEADER"
    return DataError(
        f"Cannot tell which columns of {sheet.name} say who won. "
        f"{_headers(sheet)} Name them, for example: {advice}"
    )

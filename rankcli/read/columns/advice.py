"""Errors for a file whose roles were not found, with the flags that its values suggest."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Sequence
from itertools import combinations

from rankcli.errors import DataError
from rankcli.read.columns.flags import position
from rankcli.read.columns.header_row import is_data, list_headers
from rankcli.read.columns.layout import Layout
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.columns.sides import role_names
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import dates, numbers
from rankcli.read.values.kinds import Kind, kind_of
from rankcli.text import fold

_MOST_COLUMNS = 60


def _flags(sheet: Sheet, roles: Sequence[str], columns: Sequence[int], by_number: bool = False) -> str:
    def name(column: int) -> str:
        header = sheet.headers[column]
        return str(column + 1) if by_number or len(position(sheet.headers, header)) != 1 else header

    return " ".join(
        f"--column {shlex.quote(f'{role}={name(at)}')}" for role, at in zip(roles, columns, strict=False)
    )


def _columns_of(sheet: Sheet, test: Callable[[str], object]) -> list[int]:
    probe = Probe(sheet, Columns(()))
    return [at for at in range(min(len(sheet.headers), _MOST_COLUMNS)) if probe.mostly(at, test)]


def _is_figure(cell: str) -> bool:
    return numbers.looks_numeric(cell) and not dates.looks_like_date(cell)


def _is_name(cell: str) -> bool:
    return not (numbers.looks_numeric(cell) or dates.looks_like_date(cell) or kind_of(cell) is Kind.SCORE)


def _score_flags(sheet: Sheet, family: str, teams: Sequence[int], by_number: bool = False) -> str:
    """A winner column, the two numeric columns nearest after the teams, or else a score in one cell."""
    if winners := [
        at for at, header in enumerate(sheet.headers) if "winner" in fold(header) and at not in teams
    ]:
        return _flags(sheet, ["winner"], winners, by_number)
    figures = [
        at
        for at in _columns_of(sheet, _is_figure)
        if at not in teams and not fold(sheet.headers[at]).endswith("id")
    ]
    nearest = sorted(figures, key=lambda at: (at < min(teams), min(abs(at - team) for team in teams)))[:2]
    if len(nearest) < 2:
        return _flags(
            sheet, ["score"], _columns_of(sheet, lambda cell: kind_of(cell) is Kind.SCORE), by_number
        )
    return _flags(
        sheet, role_names(family, "points"), sorted(nearest, reverse=teams[1] < teams[0]), by_number
    )


def _any_flags(roles: Sequence[str]) -> str:
    return " ".join(f"--column {role}=HEADER" for role in roles)


def unknown_teams(sheet: Sheet) -> DataError:
    if sheet.headers and re.match(r"<(!doctype|html|\?xml)", sheet.headers[0], re.IGNORECASE):
        return DataError(f"{sheet.name} is a web page, not a table of games. Check the download.")
    flags = _any_flags([*role_names("home"), *role_names("home", "points")])
    if len(names := {at: set(sheet.column(at).values) for at in _columns_of(sheet, _is_name)}) > 1:
        # The two sides are the columns that share the most values.
        teams = max(combinations(names, 2), key=lambda pair: len(names[pair[0]] & names[pair[1]]))
        by_number = is_data(sheet.headers, names[teams[0]] | names[teams[1]])
        scores = _score_flags(sheet, "home", teams, by_number)
        flags = (
            f"{_flags(sheet, role_names('home' if scores else 'winner'), teams, by_number)} {scores}".strip()
        )
    return _cannot_tell(sheet, "hold the teams", flags)


def unknown_result(sheet: Sheet, layout: Layout) -> DataError:
    either = f"{_any_flags(role_names(layout.family, 'points'))}, or --column winner=HEADER"
    return _cannot_tell(sheet, "say who won", _score_flags(sheet, layout.family, layout.teams) or either)


def _cannot_tell(sheet: Sheet, what: str, flags: str) -> DataError:
    if sheet.length > 2 and len(set(sheet.headers[1:]) & set(sheet.column(0).values) - {""}) > 2:
        return DataError(f"{sheet.name} is a grid of teams against teams. rank needs a row for each game.")
    return DataError(
        f"Cannot tell which columns of {sheet.name} {what}. "
        f"{list_headers(sheet)} Name them, for example: {flags}"
    )

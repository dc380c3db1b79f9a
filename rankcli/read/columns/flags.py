"""`--column` flags as a user would type them."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from rankcli.read.tables.sheet import Sheet
from rankcli.text import fold, squash


def position(headers: Sequence[str], wanted: str) -> list[int]:
    if wanted.isdecimal() and 0 < int(wanted) <= len(headers):
        return [int(wanted) - 1]
    for same in (str.strip, fold, squash):
        if found := [at for at, header in enumerate(headers) if same(header) == same(wanted) != ""]:
            return found
    return []


def positions(headers: Sequence[str], wanted: str) -> list[int]:
    """The column that is wanted, or each of several with commas between them. Empty unless all are there."""
    parts = [position(headers, part.strip()) for part in wanted.split(",")]
    # N,S is two columns, though it looks like NS without its comma.
    if (found := position(headers, wanted)) and ("," in headers[found[0]] or not all(parts)):
        return found[:1]
    return [each[0] for each in parts] if all(parts) else []


def choice_for(sheet: Sheet, role: str, *columns: int) -> tuple[str, str]:
    """By header where that finds the column and can be typed, else by number."""

    def typed(column: int) -> str:
        header = sheet.headers[column]
        named = position(sheet.headers, header) == [column] and header.isprintable() and len(header) < 40
        return header if named and not (len(columns) > 1 and "," in header) else str(column + 1)

    return role, ",".join(map(typed, columns))


def column_flag(sheet: Sheet, role: str, *columns: int) -> str:
    return f"--column {shlex.quote('='.join(choice_for(sheet, role, *columns)))}"

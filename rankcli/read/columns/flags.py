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


def choice_for(sheet: Sheet, role: str, column: int) -> tuple[str, str]:
    """By header where that finds the column and can be typed, else by number."""
    header = sheet.headers[column]
    named = position(sheet.headers, header) == [column] and header.isprintable() and len(header) < 40
    return role, header if named else str(column + 1)


def column_flag(sheet: Sheet, role: str, column: int) -> str:
    return f"--column {shlex.quote('='.join(choice_for(sheet, role, column)))}"

"""What kind of thing a cell or a column holds, from its values alone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from rankcli.lazy import regex
from rankcli.read.values import clocks, dates, marks, numbers
from rankcli.read.values.remarks import status
from rankcli.read.values.results import is_side, read_result

_CLOCK = regex(r"(?:[01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?")
_INNINGS = regex(r"([5-9]\d|\d{3})[/-](\d|10)d?( .*)?|(\d|10)/\d{3}")
GOALS_AND_POINTS = regex(r"(\d\d?)[-–](\d\d?)")
_BARE_DAY = regex(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_PADDED_DAY = regex(r"\d\d[-/]\d\d")


class Kind(Enum):
    BLANK = auto()
    NUMBER = auto()
    SCORE = auto()
    DATE = auto()
    CLOCK = auto()
    TEXT = auto()


@lru_cache(maxsize=1 << 14)
def kind_of(cell: str) -> Kind:
    """A word such as `postponed` may stand in a column of any kind, and so counts as a blank."""
    if marks.is_blank(cell) or (len(cell) > 1 and status(cell)):
        return Kind.BLANK
    if len(cell) > 200 or not any(map(str.isnumeric, cell)):
        return Kind.TEXT
    if re.fullmatch(r"[+-]?\d+([.,]\d+)?( ?± ?[\d.,]+)?", cell):
        return Kind.NUMBER
    if (result := read_result(cell)) and (result.score or result.in_sets):
        return Kind.SCORE
    if clocks.read_clock(cell):
        return Kind.CLOCK
    if not cell[0].isalpha() and is_side(cell):
        return Kind.NUMBER
    if dates.looks_like_date(cell) and not re.fullmatch(r"set.?\d", cell.lower()):  # not 1 setembro
        return Kind.DATE
    return Kind.NUMBER if numbers.looks_numeric(cell) else Kind.TEXT


def is_a_date(header: str) -> bool:
    """In a cell 20240131 may be an id, but hardly in a header."""
    return kind_of(header) is Kind.DATE or bool(_BARE_DAY.fullmatch(header))


def are_goals_and_points(cells: Sequence[str]) -> bool:
    """Gaelic games' 2-14 is one side's two goals and fourteen points."""
    found = list(filter(None, map(GOALS_AND_POINTS.fullmatch, cells)))
    return len(found) > 0.8 * len(cells) and sum(int(each[2]) for each in found) > 4 * sum(
        int(each[1]) for each in found
    )


def are_innings(cells: Sequence[str]) -> bool:
    """Cricket's 173/6 is one side's runs and wickets."""
    pairs = [cell for cell in cells if re.search(r"\d[/-]\d", cell)]  # a side that is all out has runs alone
    return sum(bool(_INNINGS.fullmatch(cell)) for cell in pairs) > 0.7 * len(pairs)


def column_kind(cells: Sequence[str]) -> Kind:
    """The commonest kind. 19:30 and 13/02 are scores alone, so their column decides."""
    uses = Counter(cells)
    kinds = Counter[Kind]()
    for cell, times in uses.items():
        kinds[kind_of(cell)] += times
    del kinds[Kind.BLANK]
    kind = max(kinds, key=kinds.__getitem__, default=Kind.BLANK)
    if kind is not Kind.SCORE:
        return kind
    if are_innings(list(uses)):
        return Kind.TEXT
    scores = [cell for cell in uses if kind_of(cell) is Kind.SCORE]
    if all(clocks := list(map(_CLOCK.fullmatch, scores))):
        minutes = [int(clock[1]) for clock in clocks if clock]
        if max(minutes) > 23 or all(minute % 5 == 0 for minute in minutes):
            return Kind.CLOCK
    days = all(map(dates.looks_like_date, scores)) and all(map(_PADDED_DAY.fullmatch, scores))
    return Kind.DATE if days and any("0" in (cell[0], cell[3]) for cell in scores) else kind

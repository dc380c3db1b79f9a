"""Marks and words that stand for a side or a venue."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.text import fold

_DRAW, _EMPTY_SEAT = regex(vocabulary.DRAW), regex(vocabulary.EMPTY_SEAT)
_MOMENT = regex(r"20\d\d-\d\d-\d\d|\d\d?[./]\d\d?[./]20\d\d|1\d{9}")
_FLAGS = vocabulary.YES | vocabulary.NO | vocabulary.WON_OR_LOST.keys()


def venue(cell: str) -> int | None:
    """1 at home, -1 away and 0 on neutral ground, from a mark or from a matchup such as `BOS @ PHI`."""
    text = fold(cell)
    matchup = re.fullmatch(r"\w{2,4} (@|vs\.?) \w{2,4}", text)
    return vocabulary.VENUES.get(matchup[1] if matchup else text)


def is_draw(cell: str) -> bool:
    return bool(_DRAW.fullmatch(fold(cell)))


def is_won_or_lost(cell: str) -> bool:
    return fold(cell) in vocabulary.WON_OR_LOST


def is_blank(cell: str) -> bool:
    return fold(cell) in vocabulary.BLANK


def may_be_no_one(cell: str) -> bool:
    """What people write in the column of a player who was not there."""
    return len(cell) < 20 and bool(_EMPTY_SEAT.fullmatch(fold(cell)))


def is_flag(cell: str) -> bool:
    """Yes, no, won, lost or drawn, in any spelling."""
    return fold(cell) in _FLAGS or is_draw(cell)


def result_letters(cells: Iterable[str]) -> dict[str, float]:
    """Each letter's share of the win, where the cells are another language's W, L and D."""
    letters = set(map(fold, cells)) - {""}
    systems = (each for each in vocabulary.RESULT_LETTERS if set(each[:2]) <= letters <= set(each))
    return {letter: share for each in systems for letter, share in zip(each, (1.0, 0.0, 0.5), strict=True)}


def voids(cell: str) -> bool:
    """A yes, or the time at which a game was deleted. Some programs write year 1 or 1970 for never."""
    return fold(cell) in vocabulary.YES or bool(_MOMENT.match(cell))

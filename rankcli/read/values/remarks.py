"""What words can say of a game beside its score."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntFlag, auto

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.text import fold


class Remark(IntFlag):
    NONE = 0
    OVERTIME = auto()
    SHOOTOUT = auto()
    RETIRED = auto()
    FORFEIT = auto()
    BOTH_SIDES = auto()
    CANCELLED = auto()
    UNPLAYED = auto()
    UNDER_WAY = auto()
    DRAWN = auto()
    DECLARED_LEVEL = auto()
    JUDGED = auto()
    OVERTURNED = auto()
    DOUBLE_FORFEIT = FORFEIT | BOTH_SIDES


GIVEN_UP = Remark.FORFEIT | Remark.RETIRED
_LONGEST = 500
_MOST_STRAY_WORDS = 8
_STATUSES = {Remark[name]: regex(words) for name, words in vocabulary.STATUSES.items()}
_ANYWHERE = {
    Remark[name]: regex(rf"(?<![\w/])({words})(?!\w)") for name, words in vocabulary.IN_REMARKS.items()
}
_WHOLE = {
    Remark[name]: regex(rf"(f(inal)? ?[/-]? ?)?\(?({words})\)?") for name, words in vocabulary.ENDINGS.items()
}
_OPENING_ENDS = regex(r"[,;:(]| due| because| after| with| -")
_UNMISTAKABLE = regex(vocabulary.UNMISTAKABLE)


def status(cell: str) -> Remark:
    """What a cell says that stands in place of a result, such as `P-P` or `void`."""
    # A scraped cell may have the word once for each side.
    text = " ".join(dict.fromkeys(fold(cell).strip("()[]*").split())) or fold(cell)
    text = half if (half := text.partition("/")[0]) and text == f"{half}/{half}" else text
    return next((remark for remark, words in _STATUSES.items() if words.fullmatch(text)), Remark.NONE)


def ending(cell: str) -> Remark:
    """How the game ended, if a cell says that and nothing else: `OT`, `Final/SO`, `ret.`."""
    text = fold(cell)
    return next((remark for remark, words in _WHOLE.items() if words.fullmatch(text)), Remark.NONE)


def read_remark(cell: str) -> Remark:
    """What free text in a column of remarks says. A single letter there means something else."""
    text = fold(cell[:_LONGEST])
    opening = _OPENING_ENDS.split(re.sub("^(game|match) ", "", text.strip("*(")))[0].strip(" .)")
    found = ending(text) | (status(opening) if len(opening) > 2 or opening in ("nc", "nr") else Remark.NONE)
    for remark, words in _ANYWHERE.items():
        if words.search(text):
            found |= remark
    return found


def read_stray_remark(cell: str) -> Remark:
    """A remark in a column that is about something else, where a word counts only if it has one meaning."""
    if cell.count(" ") >= _MOST_STRAY_WORDS or "?" in cell or not _UNMISTAKABLE.search(cell.lower()):
        return Remark.NONE
    return read_remark(cell)


def may_hold_remarks(cells: Sequence[str]) -> bool:
    """One search of a whole column, which may have millions of values."""
    return bool(_UNMISTAKABLE.search("\n".join(cells).lower()))

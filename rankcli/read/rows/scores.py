"""Each side's score, from two columns or from one cell."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rankcli.lazy import Bools, Floats, np
from rankcli.model import Labels
from rankcli.read import vocabulary
from rankcli.read.audit import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.values import cells, dates
from rankcli.text import fold

_CLOCK = re.compile(r"([01]?\d|2[0-3]):[0-5][05]( ?[ap]m)?")


@dataclass(frozen=True, eq=False)
class ScoreCells:
    """One side's score as text, and the column that it came from."""

    column: int
    text: Labels


def score_cells(audit: Audit, layout: Layout) -> list[ScoreCells]:
    """One for each side, or none when the file has no scores."""
    if "points" in layout.stats:
        return [ScoreCells(column, audit.sheet.column(column)) for column in layout.stats["points"]]
    if (column := layout.score_cell) is None:
        return []
    labels = audit.sheet.column(column)
    kick_offs = _kick_offs(labels.values)
    halves = [("", "") if cell in kick_offs else _halves(cell, layout) for cell in labels.values]
    complaint = "is not a score such as 2-1. Correct it, or leave it blank for a fixture."
    if any(
        pair is None and dates.looks_like_date(cell) for cell, pair in zip(labels.values, halves, strict=True)
    ):
        complaint += " A spreadsheet turns 2-1 into a date unless its column is formatted as text."
    audit.reject_cells(labels.spread([pair is None for pair in halves], bool), column, complaint)
    return [
        ScoreCells(column, Labels(labels.codes, [pair[side] if pair else "" for pair in halves]))
        for side in (0, 1)
    ]


def _kick_offs(values: Sequence[str]) -> set[str]:
    """Fixture lists put the time where the score will go. 15:30 is a score only among others like it."""
    clocks = {cell for cell in values if _CLOCK.fullmatch(fold(cell))}
    scores = {cell: split for cell in values if cell not in clocks and (split := cells.split_score(cell))}
    if scores and not any(":" in cell for cell in scores):
        return clocks
    low_scoring = bool(scores) and all(float(half) < 10 for split in scores.values() for half in split)
    telling = r":0|m$|^\d\d:(15|30|45)" if low_scoring else r":0|m$"
    return {cell for cell in clocks if re.search(telling, fold(cell))}


def _halves(cell: str, layout: Layout) -> tuple[str, ...] | None:
    """A one-cell score in the order of the teams. A word such as `postponed` stands for both sides."""
    if split := cells.split_score(cell) or cells.sets_won(cell):
        if layout.family == "winner":
            return tuple(sorted(split, key=float, reverse=True))
    elif letters := re.fullmatch(r"([wl]|ff?) ?- ?([wl]|ff?)", fold(cell)):
        split = letters[1], letters[2]
    else:
        return (cell, cell) if fold(cell) in vocabulary.BLANK or cells.is_status(cell) else None
    return split[::-1] if "away_first_score" in layout.singles else split


def read_scores(audit: Audit, sides: list[ScoreCells], forfeit: Bools) -> tuple[Floats, Floats]:
    """NaN for both sides of a game that has no score."""
    sheet, already_wrong = audit.sheet, audit.wrong.copy()
    first, second = (
        audit.numbers(side.column, Labels(side.text.codes, list(map(_figure, side.text.values))))
        for side in sides
    )
    lettered = np.logical_or(
        *(side.text.where(lambda cell: fold(cell) in vocabulary.WON_OR_LOST) for side in sides)
    )
    audit.reject(
        lettered & ~forfeit,
        lambda row: (
            f"{sheet.place(row)} has W or L in place of a score. "
            "Give the score, or write 'forfeit' for the side that gave the game up."
        ),
    )

    def one_score(row: int) -> str:
        blank, given = sides if math.isnan(first[row]) else sides[::-1]
        return (
            f"{sheet.cell(row, given.column)} is a score, but column {sheet.title(blank.column)} has none. "
            "Fill in both, or leave both blank for a fixture."
        )

    unreadable = audit.wrong & ~already_wrong
    audit.reject((np.isnan(first) != np.isnan(second)) & ~forfeit & ~unreadable, one_score)
    return first, second


def _figure(cell: str) -> str:
    is_word = not cell[:1].isdigit() and (cells.is_status(cell) or fold(cell) in vocabulary.WON_OR_LOST)
    return "" if is_word else cells.bare_score(cell)

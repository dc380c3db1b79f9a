"""How each row's game ended: won, drawn, forfeited, cancelled or not yet played."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rankcli.lazy import Bools, Floats, np
from rankcli.model import Labels
from rankcli.read import vocabulary
from rankcli.read.audit import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.scores import ScoreCells, read_scores, score_cells
from rankcli.read.rows.winners import read_winners
from rankcli.read.values import cells
from rankcli.text import fold


@dataclass(frozen=True, eq=False)
class Results:
    """By row. `share` is the first team's share of the win, and NaN for a fixture."""

    share: Floats
    forfeit: Bools
    scores: tuple[Floats, Floats] | None


def read_results(audit: Audit, layout: Layout) -> Results:
    sides, has_winner = score_cells(audit, layout), "winner" in layout.singles
    forfeit, cancelled, pending = _statuses(audit, layout, sides)
    audit.skip(cancelled, "cancelled", note=True)
    scores = read_scores(audit, sides, forfeit) if sides else None
    if scores and (has_winner or layout.family == "winner") and np.isnan(scores[0]).all():
        scores = None
    named = read_winners(audit, layout, strict=scores is None) if has_winner else None
    if scores:
        share = _by_score(audit, layout, scores, named)
    else:
        share = np.ones(audit.sheet.length) if named is None else named
    if pending.any() and named is None:
        # Exports fill an unplayed game's score with zeros; a real score beside "postponed" was made up later.
        share[pending & ((scores[0] == 0) & (scores[1] == 0) if scores else True)] = np.nan
    share[_remarked(audit, layout, f"^({vocabulary.UNDER_WAY})$")] = np.nan
    if not scores and not layout.win_counts:
        share[_marked_as_draws(audit, layout)] = 0.5
    if forfeit.any():
        _settle_forfeits(audit, layout, share, forfeit, sides, named)
    return Results(share, forfeit, scores)


def _statuses(audit: Audit, layout: Layout, sides: list[ScoreCells]) -> tuple[Bools, Bools, Bools]:
    """The rows that say that they were forfeited, cancelled, or are yet to be played."""
    sheet = audit.sheet

    def having(*roles: str) -> list[Labels]:
        return [sheet.column(layout.singles[role]) for role in roles if role in layout.singles]

    def anywhere(columns: Iterable[Labels], test: Callable[[str], bool]) -> Bools:
        return np.logical_or.reduce(
            [np.zeros(sheet.length, bool), *(column.where(test) for column in columns)]
        )

    scores = [side.text for side in sides] + having("score", "away_first_score")
    remarks = [sheet.column(column) for column in layout.remarks]
    # In a remark, a single letter such as F or C means something else.
    forfeit = anywhere(scores, cells.is_forfeit)
    forfeit |= anywhere(remarks + having("winner"), lambda cell: len(cell) > 1 and cells.is_forfeit(cell))
    forfeit |= anywhere(having("forfeit"), lambda cell: fold(cell) not in vocabulary.BLANK | vocabulary.NO)
    cancelled = anywhere(scores, cells.is_cancelled) | anywhere(remarks + having("winner"), _says_cancelled)
    pending = anywhere(remarks, lambda cell: len(cell) > 2 and cells.is_unplayed(cell))
    pending |= anywhere(having("completed"), lambda cell: fold(cell) in vocabulary.NO)
    return forfeit, cancelled, pending


def _remarked(audit: Audit, layout: Layout, pattern: str) -> Bools:
    found = np.zeros(audit.sheet.length, bool)
    for column in layout.remarks:
        found |= audit.sheet.column(column).where(lambda cell: re.search(pattern, fold(cell)))
    return found


def _marked_as_draws(audit: Audit, layout: Layout) -> Bools:
    """With no scores, a draw is a remark or a flag."""
    drawn = _remarked(audit, layout, r"^(\w+ )?(draw|tie)[nd]?$")
    if "draws" in layout.singles:
        words = vocabulary.YES | {"draw", "tie"}
        drawn |= audit.sheet.column(layout.singles["draws"]).where(lambda cell: fold(cell) in words)
    return drawn


def _says_cancelled(cell: str) -> bool:
    opening = re.split(r"[,;(]| due| -", fold(cell).removeprefix("game "))[0].strip()
    return len(opening) > 3 and cells.is_cancelled(opening)


def _by_score(audit: Audit, layout: Layout, scores: tuple[Floats, Floats], named: Floats | None) -> Floats:
    sheet = audit.sheet
    share: Floats = scores[0] - scores[1]
    np.sign(share, out=share)  # in place, because fresh memory is the main cost of a large file
    share += 1
    share /= 2
    if layout.family == "winner":
        # Whoever retires loses, whatever the score was by then.
        retired = _remarked(audit, layout, vocabulary.RETIRED) & (share != 1)
        share[retired], scores[0][retired], scores[1][retired] = 1, np.nan, np.nan
        complaint = "is the winner, but has the lower score. Swap the teams or the scores."
        audit.reject_cells(share == 0, layout.teams[0], complaint)
    if named is None:
        return share
    clash = np.flatnonzero((np.abs(share - named) == 1) & audit.live)
    if layout.family == "opponent" and layout.score_cell is not None:
        # A team's own schedule writes a loss as L and 3-1.
        share[clash], scores[0][clash], scores[1][clash] = named[clash], scores[1][clash], scores[0][clash]
    elif len(clash):
        audit.notes.append(
            f"Column {sheet.title(layout.singles['winner'])} of {sheet.name} disagrees with the score, "
            f"and the score was used: {audit.lines(clash)}."
        )
    return np.where(np.isnan(share), named, share)


def _settle_forfeits(
    audit: Audit, layout: Layout, share: Floats, forfeit: Bools, sides: list[ScoreCells], named: Floats | None
) -> None:
    """A forfeit with no deciding score goes to the side that is named, or that did not give it up."""

    def claim(cell: str) -> float:
        return vocabulary.WON_OR_LOST.get(fold(cell), 0.0 if cells.is_forfeit(cell) else 0.5)

    undecided = forfeit & (share != 0) & (share != 1)
    share[undecided] = 1 if layout.family == "winner" else np.nan if named is None else named[undecided]
    if sides:
        first, second = (side.text.map(claim, float) for side in sides)
        decided = undecided & np.isnan(share) & (first != second)
        share[decided] = (first > second)[decided]
    audit.reject(
        forfeit & np.isnan(share),
        lambda row: (
            f"{audit.sheet.place(row)} is a forfeit, but does not say who won. "
            "Give the awarded score, or write 'forfeit' only for the side that gave the game up."
        ),
    )

"""Who won each row: from two scores, a score in one cell, a winner column, or the order of the teams."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, np
from rankcli.model import Labels
from rankcli.read import cells, vocabulary
from rankcli.read.audit import Audit
from rankcli.read.headers import MARKERS
from rankcli.read.layout import Layout
from rankcli.read.names import bare_name
from rankcli.text import fold, quoted, squash

_DRAW = re.compile(vocabulary.DRAW)
_RELATIVE = {"w": 1.0, "win": 1.0, "won": 1.0, "l": 0.0, "loss": 0.0, "lost": 0.0, "lose": 0.0}


@dataclass(frozen=True, eq=False)
class Results:
    """By row. `share` is the first team's share of the win, and NaN for a fixture."""

    share: Floats
    forfeit: Bools
    scores: tuple[Floats, Floats] | None


def read_results(audit: Audit, layout: Layout) -> Results:
    sheet = audit.sheet
    sides = _score_cells(audit, layout)
    told = [sheet.column(column) for column in layout.remarks]
    winner = [sheet.column(layout.singles["winner"])] if "winner" in layout.singles else []

    def anywhere(columns: list[Labels], test: Callable[[str], bool]) -> Bools:
        found = np.zeros(sheet.length, bool)
        for column in columns:
            found |= column.where(test)
        return found

    score_cells = [labels for _, labels in sides]
    forfeit = anywhere(score_cells, cells.is_forfeit) | anywhere([*told, *winner], _says_forfeit)
    if layout.score_cell is not None:
        forfeit |= sheet.column(layout.score_cell).where(cells.is_forfeit)
    if "forfeit" in layout.singles:
        forfeit |= sheet.column(layout.singles["forfeit"]).where(
            lambda c: fold(c) not in vocabulary.BLANK | vocabulary.NO
        )
    audit.skip(
        anywhere(score_cells, cells.is_cancelled) | anywhere([*told, *winner], _says_cancelled),
        "cancelled",
        note=True,
    )

    scores = _scores(audit, sides, forfeit) if sides else None
    if scores and np.isnan(scores[0]).all() and (winner or layout.family == "winner"):
        scores = None
    named = _named_winner(audit, layout, strict=scores is None) if winner else None
    if scores:
        share: Floats = scores[0] - scores[1]
        np.sign(share, out=share)  # in place, because fresh memory is the main cost of a large file
        share += 1
        share /= 2
        _check_against_scores(audit, layout, share, named)
        if named is not None:
            share = np.where(np.isnan(share), named, share)
    else:
        share = named if named is not None else np.ones(sheet.length)

    pending = anywhere(told, _says_unplayed)
    if "completed" in layout.singles:
        pending |= sheet.column(layout.singles["completed"]).where(lambda cell: fold(cell) in vocabulary.NO)
    if pending.any() and named is None:
        # Exports fill an unplayed game's score with zeros; a real score beside "postponed" was made up later.
        share[pending & ((scores[0] == 0) & (scores[1] == 0) if scores else True)] = np.nan
    if forfeit.any():
        _settle_forfeits(audit, layout, share, forfeit, score_cells, named)
    return Results(share, forfeit, scores)


def _says_forfeit(cell: str) -> bool:
    return len(cell) > 1 and cells.is_forfeit(cell)


def _says_cancelled(cell: str) -> bool:
    return len(cell) > 3 and cells.is_cancelled(
        re.split(r"[,;(]| due| -", fold(cell).removeprefix("game "))[0]
    )


def _says_unplayed(cell: str) -> bool:
    return len(cell) > 2 and cells.is_unplayed(cell)


def _score_cells(audit: Audit, layout: Layout) -> list[tuple[int, Labels]]:
    """Each side's score as text, with the column that it came from."""
    sheet = audit.sheet
    if "points" in layout.stats:
        return [(column, sheet.column(column)) for column in layout.stats["points"]]
    if (column := layout.score_cell) is None:
        return []
    labels = sheet.column(column)
    halves = [cells.split_score(cell) for cell in labels.values]
    unreadable = [
        not (
            split
            or fold(cell) in vocabulary.BLANK
            or cells.is_status(cell)
            or re.fullmatch("[wl] ?- ?[wl]", fold(cell))
        )
        for cell, split in zip(labels.values, halves, strict=True)
    ]
    audit.reject_cells(
        labels.spread(unreadable, bool),
        column,
        "is not a score such as 2-1. Correct it, or leave it blank for a fixture.",
    )
    pairs = [
        split
        or (
            ("", "")
            if wrong
            else tuple(re.findall("[wl]", fold(cell)))
            if not cells.is_status(cell) and "-" in cell[1:-1]
            else (cell, cell)
        )
        for cell, split, wrong in zip(labels.values, halves, unreadable, strict=True)
    ]
    if layout.family == "winner":
        pairs = [
            tuple(sorted(split, key=float, reverse=True)) if split else pair
            for split, pair in zip(halves, pairs, strict=True)
        ]
    elif "away_first_score" in layout.singles:
        pairs = [pair[::-1] for pair in pairs]
    return [(column, Labels(labels.codes, [pair[side] for pair in pairs])) for side in (0, 1)]


def _is_word(cell: str) -> bool:
    return not cell[:1].isdigit() and (cells.is_status(cell) or fold(cell) in _RELATIVE)


def _scores(audit: Audit, sides: list[tuple[int, Labels]], forfeit: Bools) -> tuple[Floats, Floats]:
    sheet, already_wrong = audit.sheet, audit.wrong.copy()
    first, second = (
        audit.numbers(
            column, Labels(labels.codes, ["" if _is_word(c) else cells.bare_score(c) for c in labels.values])
        )
        for column, labels in sides
    )
    lettered = sides[0][1].where(lambda c: fold(c) in _RELATIVE) | sides[1][1].where(
        lambda c: fold(c) in _RELATIVE
    )
    audit.reject(
        lettered & ~forfeit,
        lambda row: (
            f"{sheet.place(row)} has W or L in place of a score. "
            "Give the score, or write 'forfeit' for the side that gave the game up."
        ),
    )
    lone = (np.isnan(first) != np.isnan(second)) & ~forfeit & ~(audit.wrong & ~already_wrong)

    def complaint(row: int) -> str:
        blank, given = (sides[0][0], sides[1][0]) if math.isnan(first[row]) else (sides[1][0], sides[0][0])
        return (
            f"{sheet.cell(row, given)} is a score, but column {sheet.title(blank)} has none. "
            "Fill in both, or leave both blank for a fixture."
        )

    audit.reject(lone, complaint)
    return first, second


def _check_against_scores(audit: Audit, layout: Layout, share: Floats, named: Floats | None) -> None:
    sheet = audit.sheet
    if layout.family == "winner":
        audit.reject(
            share == 0,
            lambda row: (
                f"{sheet.cell(row, layout.teams[0])} is the winner, but has the lower score. "
                "Swap the teams or the scores."
            ),
        )
    elif named is not None and len(clash := np.flatnonzero((np.abs(share - named) == 1) & audit.live)):
        audit.notes.append(
            f"Column {sheet.title(layout.singles['winner'])} of {sheet.name} disagrees with the score, and "
            "the score "
            f"was used: {audit.lines(clash)}."
        )


def _settle_forfeits(
    audit: Audit,
    layout: Layout,
    share: Floats,
    forfeit: Bools,
    score_cells: list[Labels],
    named: Floats | None,
) -> None:
    """A forfeit with no deciding score goes to the side that is named, or that did not give it up."""
    open_rows = forfeit & (share != 0) & (share != 1)
    share[open_rows] = 1 if layout.family == "winner" else np.nan if named is None else named[open_rows]
    if score_cells:
        standing = [
            side.map(lambda c: _RELATIVE.get(fold(c), 0 if cells.is_forfeit(c) else 0.5), float)
            for side in score_cells
        ]
        decided = open_rows & np.isnan(share) & (standing[0] != standing[1])
        share[decided] = (standing[0] > standing[1])[decided]
    audit.reject(
        forfeit & np.isnan(share),
        lambda row: (
            f"{audit.sheet.place(row)} is a forfeit, but does not say who won. "
            "Give the awarded score, or write 'forfeit' only for the side that gave the game up."
        ),
    )


def _named_winner(audit: Audit, layout: Layout, strict: bool) -> Floats:
    """The first team's share, from a column that holds a side or a name. Unless `strict`, doubt gives NaN."""
    sheet, column = audit.sheet, layout.singles["winner"]
    labels = sheet.column(column)
    winner, first, second = _shared_codes([labels, *(sheet.column(team) for team in layout.teams)])
    by_name = np.where(winner == first, 1.0, np.where(winner == second, 0.0, np.nan))
    words = _side_words(audit, layout, labels.take(audit.live & np.isnan(by_name)).in_use(), strict)
    by_word = labels.map(lambda cell: _word_share(cell, words), float)
    blank = labels.where(lambda cell: fold(cell) in vocabulary.BLANK or cells.is_status(cell))
    # Teams called A and B make a word look like a name: whichever reading explains more rows is the file's.
    live = audit.live & ~blank
    drawn = by_word == 0.5
    names_first = (live & np.isnan(by_name) & ~drawn).sum() <= (live & np.isnan(by_word)).sum()
    if names_first:
        share = np.where(np.isnan(by_name) & drawn, 0.5, by_name)
    else:
        share = np.where(np.isnan(by_word), by_name, by_word)
    if strict:
        audit.reject(
            np.isnan(share) & ~blank,
            lambda row: (
                f"{sheet.cell(row, column)} is not {quoted(sheet.column(layout.teams[0])[row])}, "
                f"{quoted(sheet.column(layout.teams[1])[row])} or a draw. "
                "Correct it, or leave it blank for a fixture."
            ),
        )
    return share


def _shared_codes(columns: list[Labels]) -> list[Floats]:
    index: dict[str, int] = {}
    return [
        column.map(lambda cell: index.setdefault(fold(bare_name(cell)), len(index)), np.int32)
        for column in columns
    ]


def _word_share(cell: str, words: dict[str, float]) -> float:
    text = fold(cell)
    if re.fullmatch(r"-?\d+([.,]\d+)?", text):
        return words.get(f"{float(text.replace(',', '.')):g}", math.nan)
    key = re.sub("(wins?|won|better|isbetter)$", "", squash(text)) or squash(text)
    return words.get(key, 0.5 if _DRAW.fullmatch(text) else math.nan)


def _side_words(audit: Audit, layout: Layout, unnamed: Labels, strict: bool) -> dict[str, float]:
    """What each word in a winner column means for the first team."""
    sheet, column = audit.sheet, layout.singles["winner"]
    words = dict(_RELATIVE) | {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
    for share, team, markers in zip(
        (1.0, 0.0), layout.teams, MARKERS.get(layout.family, ([], [])), strict=True
    ):
        named = [
            *markers,
            squash(sheet.headers[team]),
            *(f"{word}{m}" for word in ("team", "model", "player") for m in markers),
        ]
        words |= dict.fromkeys(named, share)
    figures = {
        f"{number:g}" for number in cells.numbers(unnamed.values) if number is not None and number == number
    }
    if "2" in figures:
        return words | {"1": 1.0, "2": 0.0, "0": 0.5}
    if "-1" in figures:
        return words | {"1": 1.0, "-1": 0.0, "0": 0.5}
    if (
        strict
        and "0" in figures
        and "0.5" not in figures
        and squash(sheet.headers[column]) in ("winner", "choice", "preferred", "vote")
    ):
        raise DataError(
            f"Column {sheet.title(column)} of {sheet.name} holds 0 and 1, which could number the winner or "
            "say that the first "
            "team won. Write the winner's name or 1 and 2 there, or rename the column 'result' if 1 means "
            "that the first team won."
        )
    return words | {"1": 1.0, "0": 0.0, "0.5": 0.5}

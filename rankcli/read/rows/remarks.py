"""What the columns beside the score say of each game: remarks, statuses and flags."""

from __future__ import annotations

import math
import re

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.open_games import are_not_final
from rankcli.read.rows.winners import side_words
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.remarks import GIVEN_UP, Remark, ending, read_remark, read_stray_remark, status
from rankcli.read.values.results import read_result
from rankcli.text import fold, quoted, squash

_CHANGES_A_RESULT = Remark.FORFEIT | Remark.CANCELLED | Remark.UNDER_WAY


def having(remarks: Ints, wanted: Remark) -> Bools:
    return (remarks & int(wanted)) != 0


def read_remarks(audit: Audit, layout: Layout) -> Ints:
    sheet, singles = audit.sheet, layout.singles
    found = np.zeros(sheet.length, np.int16)
    for column in layout.remarks:
        found |= sheet.column(column).map(read_remark, np.int16)
        if _holds_statuses(sheet, column):
            _note_odd_statuses(audit, column)
    for column in layout.leftovers.texts:
        found |= (stray := sheet.column(column).map(read_stray_remark, np.int16))
        if len(rows := np.flatnonzero(having(stray, _CHANGES_A_RESULT) & audit.live)):
            audit.guesses.record(
                f"column {sheet.title(column)} holds remarks",
                f"it says {quoted(sheet.column(column)[rows[0]])} at {audit.lines(rows[:1])}",
                column_flag(sheet, "ignore", column),
                column_flag(sheet, "status", column),
                matters=False,  # the rows that it leaves out have a note of their own
            )
        _note_mentions(audit, layout, column, stray)
    for role, remark in _FLAGS.items():
        if role in singles:
            found |= sheet.column(singles[role]).map(remark, np.int16)
    return found


def _note_mentions(audit: Audit, layout: Layout, column: int, read: Ints) -> None:
    """Long text that speaks of a forfeit may be about only a part of the game. Votes have none."""
    sheet = audit.sheet
    if not layout.score_columns:
        return
    mentions = sheet.column(column).where(
        lambda cell: "forfeit" in cell.lower() and Remark.FORFEIT in read_remark(cell)
    )
    if len(rows := np.flatnonzero(mentions & audit.live & (read == 0))):
        audit.notes.append(
            f"Column {sheet.title(column)} of {sheet.name} speaks of a forfeit in a longer text, and "
            "those games "
            f"were counted as played: {audit.lines(rows)}. To take them as forfeits, add "
            + column_flag(sheet, "status", column)
        )


def _holds_statuses(sheet: Sheet, column: int) -> bool:
    key = squash(sheet.headers[column])
    return key.endswith("status") or (key.endswith("method") and len(sheet.column(column).values) <= 12)


def _note_odd_statuses(audit: Audit, column: int) -> None:
    """A status that few rows have, in words that are not known, may mean that they should not count."""
    cells = audit.sheet.column(column)
    uses = np.bincount(cells.codes[audit.live], minlength=len(cells.values))
    odd = [
        0 < 10 * times < uses.sum()
        and not (
            marks.is_blank(cell) or read_remark(cell) or re.fullmatch(vocabulary.PLAIN_ENDING, fold(cell))
        )
        for cell, times in zip(cells.values, uses.tolist(), strict=True)
    ]
    if len(rows := np.flatnonzero(cells.spread(odd, bool) & ~are_not_final(cells) & audit.live)):
        audit.notes.append(
            f"{audit.sheet.cell(rows[0], column)} is a status that rank does not know, and changed nothing: "
            f"{audit.lines(rows)}. --where can leave such games out."
        )


def _is_set(cell: str) -> bool:
    return fold(cell) not in vocabulary.BLANK | vocabulary.NO


def _in_a_winners_place(cell: str) -> Remark:
    return read_remark(cell) & _CHANGES_A_RESULT | (status(cell) if len(cell) > 1 else Remark.NONE)


_FLAGS = {
    "forfeit": lambda cell: Remark.FORFEIT * _is_set(cell) | read_remark(cell) & Remark.BOTH_SIDES,
    "overtime": lambda cell: (
        ending(cell) or Remark.OVERTIME * (cell.isdecimal() or fold(cell) in vocabulary.YES) * _is_set(cell)
    ),
    "retired": lambda cell: Remark.RETIRED * (fold(cell) in vocabulary.YES),
    "shootout": lambda cell: Remark.SHOOTOUT * (fold(cell) in vocabulary.YES),
    "completed": lambda cell: Remark.UNPLAYED * (fold(cell) in vocabulary.NO),
    "void": lambda cell: Remark.CANCELLED * marks.voids(cell),
    "draws": lambda cell: Remark.DRAWN * (fold(cell) in vocabulary.YES or marks.is_draw(cell)),
    "winner": _in_a_winners_place,
}


def winners_in_remarks(audit: Audit, layout: Layout, rows: Ints) -> Floats:
    """The first side's share from `Ash won on penalties`, `Team 2 forfeits` or `4-3 pens`; else NaN."""
    sheet = audit.sheet
    flags = [layout.singles[role] for role in ("forfeit", "winner") if role in layout.singles]
    columns = [sheet.column(at) for at in (*layout.remarks, *layout.leftovers.texts, *flags)]
    words = {word: share for word, share in side_words(audit, layout).items() if len(word) > 3}
    shares = np.full(len(rows), math.nan)
    for at, row in enumerate(rows.tolist()):
        names = {
            fold(sheet.column(team)[row]): share for team, share in zip(layout.teams, (1, 0), strict=True)
        }
        said = {_share_in(fold(column[row][:500]), names, words) for column in columns} - {None}
        if len(said) == 1:
            shares[at] = said.pop()
    return shares


def _share_in(text: str, names: dict[str, int], words: dict[str, float]) -> float | None:
    spellings = {re.escape(name): float(share) for name, share in names.items()}
    spellings |= {"[ _]?".join(map(re.escape, word)): share for word, share in words.items()}
    # The longest first, since one name may hold the other.
    ordered = sorted(spellings, key=len, reverse=True)
    mention = re.search(rf"(?<!\w)(?:{'|'.join(f'({each})' for each in ordered)})(?!\w)", text)
    if mention and mention.lastindex:
        share = spellings[ordered[mention.lastindex - 1]]
        if re.search(rf"\b({vocabulary.WINS})\b", text):
            return share
        gave_up = read_remark(text) & GIVEN_UP
        # A walkover beside a name may be given or received.
        return 1 - share if gave_up and re.search(vocabulary.GIVES_UP, text) else None
    result = read_result(f"0-0 ({text})")
    return result.share if result and Remark.SHOOTOUT in result.remarks and result.share in (0, 1) else None

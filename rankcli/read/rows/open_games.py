"""Results that the file itself marks as not final: a score so far, a placeholder or a rejected entry."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, np, regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.values.remarks import Remark, status
from rankcli.text import fold, squash

_NOT_FINAL = regex(f"{vocabulary.YET_TO_COME}|{vocabulary.STRUCK_OUT}")
_STILL_OPEN, _ENDED = regex(vocabulary.STILL_OPEN), regex(f"{vocabulary.PLAIN_ENDING}|confirmed|approved")
_STRUCK_OUT, _MOST_STATUSES = regex(vocabulary.STRUCK_OUT), 1000


def early_results(audit: Audit, layout: Layout, decided: Bools) -> Bools:
    """The games of two sides that are to be fixtures. Those that were struck out are skipped."""
    sheet, marked = audit.sheet, np.zeros(audit.sheet.length, bool)
    for column in (at for at in layout.remarks if squash(sheet.headers[at]).endswith(("status", "state"))):
        struck = sheet.column(column).where(lambda cell: _STRUCK_OUT.fullmatch(fold(cell)))
        audit.skip(struck, "deleted or rejected", note=True)
        marked |= are_not_final(sheet.column(column)) & ~struck
    if "completed" in layout.singles:
        marked |= sheet.column(layout.singles["completed"]).where(lambda cell: fold(cell) in vocabulary.NO)
    return _unless_all(audit, marked & decided, decided & audit.live)


def without_open_contests(entries: EntryAudit, started: Bools, placed: Bools) -> Bools:
    """A status is the contest's only if all its entrants have it."""
    audit, columns = entries.audit, entries.table.columns
    for column in (
        at for at in columns.unclaimed() if re.fullmatch("(game|match|race)?stat(us|e)", columns.keys[at])
    ):
        if len((cells := audit.sheet.column(column)).values) > _MOST_STATUSES:
            continue
        stopped = cells.where(
            lambda cell: len(cell) > 3 and status(cell) & (Remark.CANCELLED | Remark.UNDER_WAY)
        )
        if (marked := (stopped | are_not_final(cells)).repeat(entries.width)).any():
            marked &= (entries.count(started & ~marked) == 0) & (entries.count(placed) > 0)
            rows = _unless_all(audit, entries.rows(marked & started), entries.rows(placed))
            audit.skip(rows, "a contest that was not completed")
            started = started & ~rows.repeat(entries.width)
    return started


def are_not_final(cells: Labels) -> Bools:
    cells = cells.rewritten(fold)
    ended = any(map(_ENDED.fullmatch, cells.values))
    return cells.where(lambda cell: _NOT_FINAL.fullmatch(cell) or (ended and _STILL_OPEN.fullmatch(cell)))


def _unless_all(audit: Audit, marked: Bools, decided: Bools) -> Bools:
    """Where no result is marked as completed, nobody keeps the marks up."""
    if not (marked.any() and (decided & ~marked).any()):
        return np.zeros(len(marked), bool)
    evidence = f"the other results are not so marked ({audit.lines(np.flatnonzero(marked))})"
    return marked & (audit.guesses.choose("unfinished", "fixtures", evidence) == "fixtures")

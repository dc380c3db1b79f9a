"""Where each row's game was played."""

from __future__ import annotations

from rankcli.lazy import Bools, Ints, np
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.values import marks
from rankcli.read.values.names import which_side
from rankcli.text import fold, squash

FIRST, NEUTRAL, SECOND = 1, 0, -1


def read_venues(audit: Audit, layout: Layout, marked: Ints | None) -> Ints | None:
    """Which team was the host, or None when the file does not say. `marked` is what the names said."""
    sheet, singles = audit.sheet, layout.singles
    venues: Ints | None = np.full(sheet.length, FIRST, np.int8) if layout.family == "home" else marked
    if "host" in singles:
        venues = _by_host(audit, layout)
    elif "venue" in singles:
        marked = _by_mark(audit, singles["venue"])
        # Where the headers name the host, a mark can only add that the ground was neutral.
        venues = np.abs(marked) if layout.family == "home" else marked
    if "neutral" in singles:
        neutral = _neutral_flags(audit, singles["neutral"])
        if venues is None and layout.family not in ("winner", "opponent"):
            venues = np.full(sheet.length, FIRST, np.int8)
        if venues is not None:
            venues[neutral] = NEUTRAL
    return venues


def _neutral_flags(audit: Audit, column: int) -> Bools:
    flags = audit.sheet.column(column)
    used, yes = set(map(fold, flags.values)), {*vocabulary.YES, "neutral"}
    # Beside blanks, N is the usual mark for neutral. Beside Y, or on every row, it means no.
    if "" in used and "y" not in used:
        yes.add("n")
    known = yes | vocabulary.NO | vocabulary.BLANK | {"home"}
    audit.reject_cells(
        flags.where(lambda cell: fold(cell) not in known), column, "is not true or false. Correct it."
    )
    return flags.where(lambda cell: fold(cell) in yes)


def _by_mark(audit: Audit, column: int) -> Ints:
    cells = audit.sheet.column(column)
    used = {fold(cell) for cell in cells.take(audit.live).in_use().values}
    meaning = {mark: marks.venue(mark) for mark in used}
    if squash(audit.sheet.headers[column]) in ("home", "ishome") and not used & {"-1", "-1.0"}:
        meaning |= {"0": SECOND, "0.0": SECOND}
        if used & {"y", "yes"}:
            meaning |= {"y": FIRST, "yes": FIRST, "n": SECOND, "no": SECOND}
    # With @ for away and nothing else for home, a blank is the mark for home.
    blank = NEUTRAL if FIRST in meaning.values() else FIRST
    meaning |= dict.fromkeys(vocabulary.BLANK, blank)
    audit.reject_cells(
        cells.where(lambda cell: meaning.get(fold(cell)) is None),
        column,
        "is not a venue. Use H, A, N or @, or ignore the column with --column venue=",
    )
    return cells.map(lambda cell: meaning.get(fold(cell)) or NEUTRAL, np.int8)


def _by_host(audit: Audit, layout: Layout) -> Ints:
    sheet, column = audit.sheet, layout.singles["host"]
    named = [sheet.column(each) for each in (column, *layout.teams)]
    share = which_side(*named)
    nobody = named[0].where(lambda cell: marks.is_blank(cell) or marks.venue(cell) == NEUTRAL)
    audit.reject_cells(
        np.isnan(share) & ~nobody,
        column,
        "is neither of the teams. Correct it, or leave it blank for a neutral ground.",
    )
    return (share == 1).astype(np.int8) - (share == 0)

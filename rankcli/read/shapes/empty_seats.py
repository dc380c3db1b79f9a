"""A word or a sign in the column of a player who was not there."""

from __future__ import annotations

from collections.abc import Sequence

from rankcli.read.audit.guesses import Guesses
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.text import fold, quoted

# Na is a surname.
NOBODY = frozenset(
    {"", "NULL", "null", "NA", "N/A", "n/a", "nan", "NaN", "None", "none", "-", "--", "–", "—", "/", r"\N"}
)


def without_fillers(sheet: Sheet, runs: Sequence[Sequence[int]], taken: int, guesses: Guesses) -> Sheet:
    """One who is really called X or Solo is at times in a run's first seats, which are always `taken`."""
    first, later = ([at for run in runs for at in run[seats]] for seats in (slice(taken), slice(taken, None)))
    cells = {cell for at in later for cell in sheet.column(at).values} - NOBODY
    found = {cell for cell in cells if marks.may_be_no_one(cell)}
    if not found or guesses.assumed.get("names") == "as-written":
        return sheet
    named = {fold(cell) for at in first for cell in sheet.column(at).values}
    # Among players who go by numbers, 0 is one of them.
    numbered = any(map(str.isdecimal, named))
    found = {cell for cell in found if fold(cell) not in named and not (numbered and cell == "0")}
    if not (found := {cell for cell in found if not _is_among_names(sheet, runs, cell)}):
        return sheet
    guesses.record(
        f"{quoted(min(found))} stands for no one", "it never comes first", "--assume names=as-written"
    )
    columns = {at: sheet.column(at) for at in later}
    return sheet.with_columns(
        {at: each.only(~each.where(found.__contains__)) for at, each in columns.items()}
    )


def _is_among_names(sheet: Sheet, runs: Sequence[Sequence[int]], word: str) -> bool:
    """Seats are filled in order, so a word that always has a player after it is a name."""
    if not word.istitle() or len(word) < 3:
        return False
    for run in runs:
        for at, after in zip(run, [*run[1:], None], strict=True):
            rows = sheet.column(at).where(word.__eq__)
            empty = True if after is None else sheet.column(after).where(_is_empty)
            if (rows & empty).any():
                return False
    return True


def _is_empty(cell: str) -> bool:
    return cell in NOBODY or bool(marks.may_be_no_one(cell))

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


def without_fillers(sheet: Sheet, first: Sequence[int], later: Sequence[int], guesses: Guesses) -> Sheet:
    """One who is really called X or Solo would sometimes be in a `first` column, which is never empty."""
    cells = {cell for at in later for cell in sheet.column(at).values} - NOBODY
    found = {cell for cell in cells if marks.may_be_no_one(cell)}
    if not found or guesses.assumed.get("names") == "as-written":
        return sheet
    named = {fold(cell) for at in first for cell in sheet.column(at).values}
    # Among players who go by numbers, 0 is one of them.
    numbered = any(map(str.isdecimal, named))
    if not (found := {cell for cell in found if fold(cell) not in named and not (numbered and cell == "0")}):
        return sheet
    guesses.record(
        f"{quoted(min(found))} stands for no one", "it never comes first", "--assume names=as-written"
    )
    columns = {at: sheet.column(at) for at in later}
    return sheet.with_columns(
        {at: each.only(~each.where(found.__contains__)) for at, each in columns.items()}
    )

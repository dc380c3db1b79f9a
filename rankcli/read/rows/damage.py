"""Rows of contests that are too long or cut off, or that have a formula with no value."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from rankcli.lazy import Ints, np
from rankcli.read.audit.rows import Audit
from rankcli.read.rows.noise import check_overflow, names_in, opens_a_name, reject_as_cut_off
from rankcli.read.tables.sheet import Sheet
from rankcli.read.tables.workbooks import refuse_unsaved_formulas


def check_damage(audit: Audit, names: Sequence[int], read: Collection[int], contest: Ints | None) -> None:
    """`names` are the columns of entrants, `read` all those that are used, and `contest` is each row's."""
    sheet = audit.sheet
    refuse_unsaved_formulas(sheet, sorted(read))
    check_overflow(audit, read)
    if not sheet.unended or not audit.live[-1]:
        return
    last, column = np.arange(sheet.length) == sheet.length - 1, sheet.unended - 1
    if column in names and (cell := sheet.column(column)[-1]):
        known = names_in(audit, names, ~last)
        # Dan is not the start of the Daniel who is in the same contest.
        rivals = names_in(audit, names, last if contest is None else contest == contest[-1])
        if cell not in known and opens_a_name(sheet, cell, known - rivals):
            reject_as_cut_off(audit, cell)
            return
    if sheet.short and column <= max(read):
        audit.notes.append(
            f"{sheet.place(sheet.length - 1)} is shorter than the other rows and has no line break. If the "
            "file was cut off, download it again."
        )


def checked_for_damage(sheet: Sheet, names: Sequence[int], results: Iterable[int]) -> Sheet:
    """For a sheet that is about to be reshaped, after which its rows will not show it."""
    audit = Audit(sheet)
    check_damage(audit, names, {*names, *results}, None)
    audit.refuse_problems()
    return replace(sheet, notes=audit.notes)

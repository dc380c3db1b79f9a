"""A contest that its id keeps whole, though it ran past midnight or has a slip in some rows' date."""

from __future__ import annotations

from rankcli.lazy import Bools, Ints, np
from rankcli.numerics.keys import identify, numbered, occurrence
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import Entrants
from rankcli.read.values.kinds import Kind
from rankcli.text import quoted

# More contests than this to a label, and it is a number within each day, or a venue.
_MOST_TO_AN_ID = 1.5


def kept_whole(
    probe: Probe, entrants: Entrants, contest: Ints, keys: list[int], guesses: Guesses
) -> Ints | None:
    """The other `keys` may have parted an id's rows that follow each other and make one ordinary contest."""
    sheet, count = probe.sheet, contest.max() + 1
    for at in keys if keys[1:] else ():
        cells = sheet.column(at)
        if probe.kind(at) is Kind.DATE or not len(cells.values) < count <= _MOST_TO_AN_ID * len(cells.values):
            continue
        # Two evenings at one venue may have other players each, and only places would show it.
        if entrants.place is None and not probe.mostly(at, lambda cell: cell[-1].isdecimal()):
            continue
        rows = np.flatnonzero(entrants.rows & cells.where(bool))
        label = cells.codes[rows].astype(np.intp)
        if len(rows) and (parted := _of_one_contest(entrants, rows, label, contest[rows])).any():
            claim = (
                f"the rows with {quoted(cells[rows[parted][0]])} in column {sheet.title(at)} are one contest"
            )
            why = "they follow each other, with no entrant or place twice, though another column differs"
            guesses.record(claim, why, column_flag(sheet, "game", *keys))
            joined = contest.copy()
            joined[rows[parted]] = count + label[parted]
            return numbered(joined)
    return None


def _of_one_contest(entrants: Entrants, rows: Ints, label: Ints, contest: Ints) -> Bools:
    """The rows whose label is in several contests that should be one."""

    def total(by_row: Bools) -> Ints:
        return np.bincount(label[by_row], minlength=label.max() + 1)[label]

    def again(values: Ints) -> Bools:
        return occurrence(identify(label, values)) > 0

    sizes, parted = np.bincount(label)[label], total(~again(contest)) > 1
    sound = (total(np.diff(label, prepend=-1) != 0) == 1) & (total(again(entrants.name[rows])) == 0)
    if entrants.place is None:
        return parted & sound & (sizes <= sizes[~parted].max(initial=0))
    placed = np.isfinite(place := entrants.place[rows])
    return (
        parted
        & sound
        & (total(placed & (again(identify(place)) | (place > sizes))) == 0)
        & (total(place == 1) == 1)
    )

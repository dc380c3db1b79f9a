"""A column of penalties or handicaps, which may or may not be in the times beside it."""

from __future__ import annotations

from collections.abc import Mapping

from rankcli.errors import DataError
from rankcli.lazy import Floats, np
from rankcli.numerics.keys import in_order, steps_along
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import figures_in
from rankcli.read.values.finishes import BEHIND, Measure

# In seconds. In show jumping, a fault is worth more than any time.
_CONE, _FAULT = 2, 1e8
_MOST_OUT_OF_ORDER = 0.05


def with_penalties(entries: EntryAudit, time: Floats, column: int) -> Floats:
    title, penalty = entries.audit.sheet.title(column), _seconds(entries, column)
    ways = {
        f"column {title} is added to the time": time + penalty * (_CONE if "cone" in title.lower() else 1),
        f"fewer in column {title} come before a shorter time": time + _FAULT * penalty,
    }
    return _as_listed(entries, time, column, ways)


def with_handicaps(entries: EntryAudit, time: Floats, column: int) -> Floats:
    """A runner's may be an allowance, or a wait after the gun."""
    title, handicap = entries.audit.sheet.title(column), _seconds(entries, column)
    ways = {
        f"column {title} is added to the time": time + handicap,
        f"column {title} is taken off the time": time - handicap,
    }
    return _as_listed(entries, time, column, ways)


def _seconds(entries: EntryAudit, column: int) -> Floats:
    figures = figures_in(entries.audit.sheet.column(column), Measure.TIME)
    seconds: Floats = np.nan_to_num(figures, posinf=0, neginf=0) % BEHIND
    return seconds


def _as_listed(entries: EntryAudit, time: Floats, column: int, adjusted: Mapping[str, Floats]) -> Floats:
    """Results are listed from the winner down, which shows how the column counts."""
    sheet, contest, timed = entries.audit.sheet, entries.contest, np.isfinite(time)
    title, flag, ways = sheet.title(column), column_flag(sheet, "ignore", column), {"": time, **adjusted}
    if len({in_order(contest, each, timed).tobytes() for each in ways.values()}) == 1:
        return time
    rows = np.arange(len(time)) * 1.0
    falls = {claim: (steps_along(contest, rows, each, timed) < 0).mean() for claim, each in ways.items()}
    if falls[claim := min(falls, key=falls.__getitem__)] <= _MOST_OUT_OF_ORDER:
        if claim:
            entries.audit.guesses.record(claim, "the rows are then in order", flag)
        return ways[claim]
    if entries.table.columns.given("time"):
        return time
    raise DataError(
        f"Cannot tell how column {title} of {sheet.name} counts. Add a column of places or of final times; "
        f"or to rank by the times as they are, add {flag}"
    )

"""How far each entrant got, which comes before how long it took."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, Floats, np
from rankcli.numerics.keys import steps_along
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import figures_in
from rankcli.read.values.finishes import Measure

# In seconds. A lap is worth more than any time, and a time shorter than its laps could be is the best lap's.
_LAP, _SHORTEST_LAP = 1e8, 15
# Shares of the longest distance: what a watch may be out by, and what is no longer the whole course.
_SAME_COURSE, _CUT_SHORT = 0.96, 0.9
_MOST_TRIED = 40


def with_progress_first(entries: EntryAudit, time: Floats) -> Floats:
    """By a word such as laps, or else by the column that the rows are listed by before their times."""
    sheet, columns, timed = entries.audit.sheet, entries.table.columns, np.isfinite(time)
    result = entries.table.results[Measure.TIME].columns[0]
    free = [at for at in columns.unclaimed() if at != result and at not in entries.table.names.columns]
    words = f"{vocabulary.LAPS}|{vocabulary.TASKS_DONE}|{vocabulary.DISTANCES}"
    worded = [at for at in free if re.fullmatch(words, columns.keys[at])]
    unlisted = (_steps(entries, time, timed) < 0).any()
    others = [at for at in free if not re.search(vocabulary.NOT_PROGRESS, columns.keys[at])] * bool(unlisted)
    for at in [*worded, *others[:_MOST_TRIED]]:
        if not np.isfinite((done := figures_in(sheet.column(at), Measure.SCORE))[timed]).all():
            continue
        short = _shortfall(entries, time, done, columns.keys[at])
        ordered = np.where(timed, time + _LAP * short, time)
        if short.any() and (at in worded or _lists_the_rows(entries, done, ordered)):
            claim = f"more in column {sheet.title(at)} come before a shorter time"
            why = "they differ" if at in worded else "the rows are in that order"
            entries.audit.guesses.record(claim, why, column_flag(sheet, "ignore", at))
            return ordered
    return time


def _shortfall(entries: EntryAudit, time: Floats, done: Floats, key: str) -> Floats:
    timed = np.isfinite(time)
    most = -entries.least(np.where(timed, -done, np.nan))
    short = np.where(timed, most, 0) - np.where(timed, done, 0)
    if re.fullmatch(vocabulary.LAPS, key):
        return short * (np.median(time[timed]) >= _SHORTEST_LAP * np.median(done[timed]))
    if re.fullmatch(vocabulary.DISTANCES, key) and (done >= _SAME_COURSE * most)[timed].mean() > 0.5:
        return short * (done < _CUT_SHORT * most)
    return short


def _lists_the_rows(entries: EntryAudit, done: Floats, ordered: Floats) -> bool:
    """Whether it is a count that falls down each contest, with the times rising wherever it is level."""
    timed = np.isfinite(ordered)
    steps = _steps(entries, done, timed)
    counted = not (done[timed] % 1).any() and (steps < 0).sum() > 1 and (steps == 0).any()
    return bool(counted and (_steps(entries, ordered, timed) >= 0).all())


def _steps(entries: EntryAudit, figures: Floats, rows: Bools) -> Floats:
    return steps_along(entries.contest, np.arange(len(figures)) * 1.0, figures, rows)

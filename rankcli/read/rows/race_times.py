"""Times that compare only with the help of another column."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, Floats, np
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import figures_in
from rankcli.read.rows.penalties import with_penalties
from rankcli.read.values import clocks
from rankcli.read.values.finishes import Measure
from rankcli.text import squash

# In seconds. A lap is worth more than any time, and a time shorter than its laps could be is the best lap's.
_LAP, _SHORTEST_LAP, _DAWN = 1e8, 15, 4 * 3600
_NEARLY_ALL, _NEARLY_THE_COURSE = 0.8, 0.9


def over_the_course(entries: EntryAudit, time: Floats) -> Floats:
    """A time of day counts from the entrant's own start, and fewer laps are behind more."""
    sheet, guesses, timed = entries.audit.sheet, entries.audit.guesses, np.isfinite(time)
    if entries.width > 1 or not timed.any():
        return time

    def differ(figures: Floats) -> bool:
        return bool(np.isfinite(figures[timed]).all() and (figures > entries.least(figures))[timed].any())

    # A handicap race's times are already corrected for the laps sailed.
    column = entries.table.results[Measure.TIME].columns[0]
    own = squash(sheet.headers[column])
    if own in vocabulary.CORRECTED_TIMES.split() or re.search("^corr|corrected|adjusted", own):
        return time
    if (corrected := _corrected(entries, time)) is not None:
        return corrected
    for at in entries.table.columns.unclaimed():
        key, title, flag = squash(sheet.headers[at]), sheet.title(at), column_flag(sheet, "ignore", at)
        if re.fullmatch(vocabulary.LAPS, key):
            laps = figures_in(sheet.column(at), Measure.SCORE)
            if differ(laps) and np.median(time[timed]) >= _SHORTEST_LAP * np.median(laps[timed]):
                guesses.record("more laps come before a shorter time", f"column {title} differs", flag)
                time = np.where(timed, time + _LAP * (laps[timed].max() - laps), time)
        elif re.fullmatch(vocabulary.TASKS_DONE, key):
            if differ(done := figures_in(sheet.column(at), Measure.SCORE)):
                guesses.record(f"more in column {title} come before a shorter time", "they differ", flag)
                time = np.where(timed, time + _LAP * (done[timed].max() - done), time)
        elif re.fullmatch(vocabulary.DISTANCES, key):
            if differ(far := figures_in(sheet.column(at), Measure.SCORE)):
                time = _by_distance(entries, time, far, at)
        elif re.fullmatch(vocabulary.PENALTIES, key) and not re.search(vocabulary.WITH_PENALTIES, own):
            time = with_penalties(entries, time, at)
        elif re.fullmatch("start(time|ed)?", key):
            start = sheet.column(at).map(_seconds, float)
            # Only a header such as End Time shows that 19:24 is hours and minutes.
            end = sheet.column(column).map(_seconds, float) if re.search(vocabulary.ENDS, own) else time
            if (
                differ(np.nan_to_num(start))
                and (taken := _elapsed(entries, at, start, end, timed)) is not None
            ):
                guesses.record(f"each time counts from column {title}", "both are times of day", flag)
                time = np.where(timed, taken, time)
    return time


def _corrected(entries: EntryAudit, time: Floats) -> Floats | None:
    """Boats of different classes compare by their time for a lap, over a yardstick or times a factor."""
    sheet, timed = entries.audit.sheet, np.isfinite(time)
    columns = {squash(sheet.headers[at]): at for at in entries.table.columns.unclaimed()}
    handicaps = [key for key in columns if key in vocabulary.HANDICAP_POWERS]
    if not handicaps:
        return None
    column = columns[handicaps[0]]
    handicap = figures_in(sheet.column(column), Measure.SCORE)
    if not (handicap > entries.least(handicap))[timed].any():
        return None
    entries.audit.reject_cells(timed & ~(handicap > 0), column, "is no handicap. Correct it.")
    factor = np.where(handicap > 0, handicap, 1) ** vocabulary.HANDICAP_POWERS[handicaps[0]]
    for at in (at for key, at in columns.items() if re.fullmatch(vocabulary.LAPS, key)):
        factor /= np.fmax(figures_in(sheet.column(at), Measure.SCORE), 1)
    claim, flag = f"times are corrected by column {sheet.title(column)}", column_flag(sheet, "ignore", column)
    entries.audit.guesses.record(claim, "no column has them corrected", flag)
    return np.where(timed, time * factor, time)


def _by_distance(entries: EntryAudit, time: Floats, far: Floats, column: int) -> Floats:
    """In a race of 24 hours, several have the longest time. In any other, a watch may be a little out."""
    sheet, timed = entries.audit.sheet, np.isfinite(time)
    limited = (entries.count(timed & (-time == entries.least(-time))) > 1)[timed].mean() > 0.5
    most = -entries.least(np.where(timed, -far, np.nan))
    short = timed & (far < most * (1 if limited else _NEARLY_THE_COURSE))
    if short.any():
        claim = f"more in column {sheet.title(column)} comes before a shorter time"
        entries.audit.guesses.record(claim, "it differs", column_flag(sheet, "ignore", column))
    return np.where(short, time + _LAP * (most - far), time)


def _elapsed(entries: EntryAudit, column: int, start: Floats, end: Floats, timed: Bools) -> Floats | None:
    """If most ends follow their starts. A few may be past midnight, and the rest are errors."""
    sound = (start < end) & (start >= _DAWN)
    late = (end < _DAWN) & (start > clocks.DAY / 2)
    if sound[timed].mean() <= 0.5 or (sound | late)[timed].mean() < _NEARLY_ALL:
        return None
    complaint = "is not a time of day before the finish. Correct it."
    entries.audit.reject_cells(timed & ~(sound | late), column, complaint)
    return np.where(sound | late, np.round(end + late * clocks.DAY - start, 6), end)


def _seconds(cell: str) -> float:
    return clock[0] * clocks.DAY if (clock := clocks.read_clock(cell)) else np.nan

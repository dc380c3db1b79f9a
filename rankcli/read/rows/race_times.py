"""Times that compare only with the help of another column."""

from __future__ import annotations

import re

from rankcli.errors import DataError
from rankcli.lazy import Floats, np
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import figures_in
from rankcli.read.rows.penalties import with_handicaps, with_penalties
from rankcli.read.rows.progress import with_progress_first
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import clocks
from rankcli.read.values.finishes import Measure
from rankcli.text import fold, squash

_NOON, _DAWN = clocks.DAY / 2, 4 * 3600
_NEARLY_ALL, _LEAST_YARDSTICK = 0.8, 500


def over_the_course(entries: EntryAudit, time: Floats) -> Floats:
    if entries.width > 1 or not np.isfinite(time).any():
        return time
    sheet, table = entries.audit.sheet, entries.table
    own = squash(sheet.headers[table.results[Measure.TIME].columns[0]])
    # A handicap race's times are already corrected for the laps sailed.
    if own in vocabulary.CORRECTED_TIMES.split() or re.search("^corr|corrected|adjusted", own):
        return time
    columns = {table.columns.keys[at]: at for at in table.columns.unclaimed()}
    for key, at in columns.items():
        if re.fullmatch(vocabulary.STARTS, key):
            time = _since_the_start(entries, time, at, own)
        elif re.fullmatch("(time|score)?units?", key):
            time = _in_one_unit(entries, time, at)
    if (corrected := _corrected(entries, time, columns)) is not None:
        return corrected
    for key, at in () if re.search(vocabulary.WITH_PENALTIES, own) else columns.items():
        if re.fullmatch(vocabulary.PENALTIES, key):
            time = with_penalties(entries, time, at)
        elif _holds_head_starts(sheet, key, at):
            time = with_handicaps(entries, time, at)
    return with_progress_first(entries, time)


def _holds_head_starts(sheet: Sheet, key: str, column: int) -> bool:
    return bool(re.fullmatch(vocabulary.HEAD_STARTS, key)) and any(":" in cell for cell in sheet.peek(column))


def _in_one_unit(entries: EntryAudit, time: Floats, column: int) -> Floats:
    def seconds(cell: str) -> float:
        return vocabulary.SECONDS_IN.get(fold(cell).removesuffix("/op"), np.nan)

    size = entries.audit.sheet.column(column).map(seconds, float)
    return np.where(np.isfinite(time), time * size, time) if size[np.isfinite(time)].min() > 0 else time


def _since_the_start(entries: EntryAudit, time: Floats, column: int, own: str) -> Floats:
    """If most ends follow their starts. A few may be past noon or midnight, and the rest are errors."""
    sheet, timed = entries.audit.sheet, np.isfinite(time)
    start, end = sheet.column(column).map(_seconds, float), time
    # Only a header such as End Time shows that 19:24 is hours and minutes.
    if re.search(vocabulary.ENDS, own):
        end = sheet.column(entries.table.results[Measure.TIME].columns[0]).map(_seconds, float)
    sound = (start < end) & (start >= _DAWN)
    late = (end < _DAWN) & (start >= _DAWN)
    if sound[timed].mean() < 0.5 or (sound | late)[timed].mean() < _NEARLY_ALL:
        return time
    if not (late | ~(start == entries.least(start)))[timed].any():
        return time
    complaint = "is not a time of day before the finish. Correct it."
    entries.audit.reject_cells(timed & ~(sound | late), column, complaint)
    claim, flag = f"each time counts from column {sheet.title(column)}", column_flag(sheet, "ignore", column)
    entries.audit.guesses.record(claim, "both are times of day", flag)
    end = end + late * np.where(start < _NOON + 3600, _NOON, clocks.DAY)
    return np.where(timed & (sound | late), np.round(end - start, 6), time)


def _corrected(entries: EntryAudit, time: Floats, columns: dict[str, int]) -> Floats | None:
    """Boats of different classes compare by their time for a lap, over a yardstick or times a factor."""
    sheet, timed = entries.audit.sheet, np.isfinite(time)
    boats = any(re.fullmatch(f"{vocabulary.SAILING_HEADER}|boat|skipper", key) for key in columns)
    words = [*vocabulary.HANDICAP_POWERS, *vocabulary.BOATS_HANDICAPS.split() * boats]
    if (key := next((word for word in words if word in columns), None)) is None:
        return None
    column, flag = columns[key], column_flag(sheet, "ignore", columns[key])
    handicap = figures_in(sheet.column(column), Measure.SCORE)
    if not (handicap > entries.least(handicap))[timed].any():
        return None
    yardsticks = bool((handicap[timed] >= _LEAST_YARDSTICK).all())
    if not (power := vocabulary.HANDICAP_POWERS.get(key, -1.0 * yardsticks)):
        raise DataError(
            f"Cannot tell how column {sheet.title(column)} of {sheet.name} corrects the times. Add a column "
            f"of places or of corrected times; or to rank by the times as they are, add {flag}"
        )
    entries.audit.reject_cells(timed & ~(handicap > 0), column, "is no handicap. Correct it.")
    factor = np.where(handicap > 0, handicap, 1) ** power
    for at in (at for key, at in columns.items() if re.fullmatch(vocabulary.LAPS, key)):
        factor /= np.fmax(figures_in(sheet.column(at), Measure.SCORE), 1)
    claim = f"times are corrected by column {sheet.title(column)}"
    entries.audit.guesses.record(claim, "no column has them corrected", flag)
    return np.where(timed, time * factor, time)


def _seconds(cell: str) -> float:
    return clock[0] * clocks.DAY if (clock := clocks.read_clock(cell)) else np.nan

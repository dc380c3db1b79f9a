"""Each row's day, and its moment within the day."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from itertools import pairwise

from rankcli.lazy import Bools, Floats, np
from rankcli.model.games import DateDoubt
from rankcli.model.labels import Labels
from rankcli.numerics.keys import last_given
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.layout import Layout
from rankcli.read.hints import Hints
from rankcli.read.values import clocks, dates
from rankcli.text import count, quoted, squash

_HOUR = 1 / 24
# Timestamps show where the day begins only if there are hours in which nobody plays.
_QUIET_HOURS = 3
# In UTC. A night that comes later than this is in Asia or Oceania, where it is already tomorrow.
_LAST_WESTERN_NIGHT = 14.5 * _HOUR
_FURTHEST_FIXTURE = 20 * 366


@dataclass(frozen=True, eq=False)
class Days:
    """`day` is whole days since 1970. `moment` has the time of day too, and is in UTC where that is known."""

    day: Floats | None
    moment: Floats | None
    doubt: DateDoubt | None
    day_first: bool | None
    shifted: bool = False


def read_days(audit: Audit, layout: Layout, played: Bools, hints: Hints) -> Days | None:
    sheet, column = audit.sheet, layout.singles["date"]
    cells = _with_month_and_year(audit, layout) if "month" in layout.singles else sheet.column(column)
    stamps = [clocks.split_stamp(cell) for cell in cells.values]
    texts = Labels.of([stamp[0] for stamp in stamps])
    labels = (
        cells if hints.date_format else Labels(cells.spread(texts.codes, cells.codes.dtype), texts.values)
    )
    calendar = dates.read_calendar(labels.values, hints.date_format, hints.day_first)
    if calendar.by_custom:
        audit.guesses.record(
            "the day comes before the month", "the dates have dots", "--date-format %m.%d.%Y", matters=False
        )
    if dates.may_be_swapped(labels.values, calendar):
        audit.notes.append(
            f"Column {sheet.title(column)} of {sheet.name} mixes text with dates that a spreadsheet "
            "converted, and it may have swapped their day and month. Check them."
        )
    if (
        not hints.date_format
        and column not in layout.pinned
        and (unread := _unread(audit, column, labels, calendar.days))
    ):
        return Days(None, None, unread, None)
    days = _in_their_century(audit, labels, calendar.days, played)
    if (day := _days(audit, column, labels, days, played, hints.date_format)) is None:
        return None
    doubt = None
    if calendar.other:
        other = _in_their_century(audit.trial(), labels, calendar.other, played)
        doubt = _doubt(audit, column, day, labels.spread(other, float))
    times, offsets = [stamp[1] for stamp in stamps], [stamp[2] for stamp in stamps]
    # Exports write a plain date as midnight, in their own zone or in UTC.
    given = {time for time in times if time == time}
    if not any(given) or (len(given) == 1 and not hints.timezone):
        if "time" not in layout.singles:
            return Days(day, None, doubt, calendar.day_first)
        column = layout.singles["time"]
        cells = sheet.column(column)
        times, offsets = _times_of_day(cells.values)
    time = cells.spread(times, float)
    if (blank := np.isnan(time) & audit.live).any():
        time[blank] = _time_above(day, time)[blank]
    offset = np.zeros(len(day)) if "utc" in squash(sheet.headers[column]) else cells.spread(offsets, float)
    moment = day + time - np.nan_to_num(offset)
    local = _local_days(audit, moment, offset, hints.timezone) if not doubt else None
    day = day if local is None else np.where(np.isnan(local), day, local)
    return Days(day, moment, doubt, calendar.day_first, local is not None and hints.timezone is None)


def _unread(audit: Audit, column: int, labels: Labels, days: Sequence[float | None]) -> DateDoubt | None:
    """Dates in an unknown form, or in two, stop only the work that needs them. One odd date is an error."""
    if None not in days:
        return None
    rows = np.flatnonzero(labels.spread([day is None for day in days], bool) & audit.live)
    otherwise = f"or go by the order of the rows with {column_flag(audit.sheet, 'ignore', column)}"
    odd = labels.take(rows).in_use().values
    if odd and all(map(dates.looks_like_date, odd)):
        return DateDoubt(
            f"{audit.sheet.cell(rows[0], column)} has its day and month the other way round from other "
            f"dates. Write them all one way, {otherwise}",
            changes_order=True,
        )
    if 2 * len(rows) <= audit.live.sum():
        return None
    return DateDoubt(
        f"{audit.sheet.cell(rows[0], column)} is not a date that rank knows. Describe the dates with "
        f"--date-format, {otherwise}",
        changes_order=True,
    )


def _with_month_and_year(audit: Audit, layout: Layout) -> Labels:
    sheet = audit.sheet
    parts = [layout.singles[role] for role in ("year", "month", "date") if role in layout.singles]
    return sheet.combined(parts, lambda row: dates.from_parts(*(sheet.column(at)[row] for at in parts)))


def _in_their_century(
    audit: Audit, labels: Labels, days: Sequence[float | None], played: Bools
) -> Sequence[float | None]:
    """A year of two digits is first taken as 20yy. A result cannot be years ahead, nor a fixture decades."""
    ahead = [
        at
        for at, day in enumerate(days)
        if day and day > dates.today() + 366 and dates.has_short_year(labels.values[at])
    ]
    if not ahead:
        return days
    with_results = set(np.unique(labels.codes[played & audit.live]).tolist())
    past = [at for at in ahead if at in with_results or (days[at] or 0) > dates.today() + _FURTHEST_FIXTURE]
    evidence = f"{quoted(labels.values[past[0]])} would otherwise be in the future" if past else ""
    if not past or audit.guesses.choose("century", "19", evidence, matters=False) == "20":
        return days
    earlier = list(days)
    for at in past:
        earlier[at] = dates.century_before(days[at] or 0)
    return earlier


def _days(
    audit: Audit,
    column: int,
    labels: Labels,
    days: Sequence[float | None],
    played: Bools,
    date_format: str | None,
) -> Floats | None:
    known = [day for day in days if day is not None and day == day]
    with_year = any(map(dates.has_year, known))
    unreadable = [day is None for day in days]
    if any(unreadable):
        complaint = (
            f"does not match --date-format {date_format}."
            if date_format
            else "is not a date like the others. Correct it, or describe the dates with --date-format."
        )
        audit.reject_cells(labels.spread(unreadable, bool), column, complaint)
    time = labels.spread(
        [math.nan if wrong else day for day, wrong in zip(days, unreadable, strict=True)], float
    )
    if with_year and not all(map(dates.has_year, known)):
        _supply_years(audit, time)
    if len(known) == len(days) and not any(unreadable):
        return time
    if np.isnan(time[audit.live]).all():
        return None
    # A sheet often gives the date once, on the day's first game. A fixture without one is just not scheduled.
    if len(undated := np.flatnonzero(np.isnan(time) & played & audit.live & ~audit.wrong)):
        time[undated] = filled_down(time, audit.live)[undated]
        audit.notes.append(
            f"{count(len(undated), 'row')} in {audit.sheet.name} had no date and took the date of the row "
            f"above: {audit.lines(undated)}."
        )
    return time


def _supply_years(audit: Audit, time: Floats) -> None:
    """Among full dates, one with no year takes the year that puts it nearest to the row before."""
    given = audit.live & ~np.isnan(time)
    full = given & dates.has_year(time)
    if not full.any() or not len(rows := np.flatnonzero(given & ~full)):
        return
    order, first = np.flatnonzero(given).tolist(), int(full.argmax())
    start = order.index(first)
    for walk in (order[start:], order[start::-1]):
        for before, row in pairwise(walk):
            if not full[row]:
                time[row] = dates.in_nearest_year(time[row], time[before])
    audit.notes.append(
        f"{count(len(rows), 'date')} in {audit.sheet.name} had no year and took the nearest to that of the "
        f"rows beside it: {audit.lines(rows)}."
    )


def filled_down(values: Floats, live: Bools) -> Floats:
    """Each blank takes the value above it; blanks at the top take the first."""
    given = ~np.isnan(values) & live
    source = np.maximum.accumulate(np.where(given, np.arange(len(values)), np.argmax(given)))
    return values[source] if given.any() else np.zeros(len(values))


def _doubt(audit: Audit, column: int, day_first: Floats, month_first: Floats) -> DateDoubt | None:
    rows = np.flatnonzero(audit.live & ~np.isnan(month_first))
    differing = rows[day_first[rows] != month_first[rows]]
    if not len(differing):
        return None
    orders = [np.argsort(reading[rows], kind="stable") for reading in (day_first, month_first)]
    example = clocks.split_stamp(audit.sheet.column(column)[differing[0]])[0]
    mark = next((mark for mark in "/-" if mark in example), "/")
    year = f"{mark}%Y" if example.count(mark) > 1 else ""
    return DateDoubt(
        f"{audit.sheet.cell(differing[0], column)} could be day first or month first, and no other date "
        "settles it. "
        f"Add --date-format %d{mark}%m{year} or --date-format %m{mark}%d{year}.",
        changes_order=not np.array_equal(orders[0], orders[1]),
    )


def _times_of_day(cells: Sequence[str]) -> tuple[list[float], list[float]]:
    cells = list(map(clocks.with_a_colon, cells))
    read = [clocks.read_clock(cell) or clocks.split_stamp(cell)[1:] for cell in cells]
    times, offsets = [time for time, _ in read], [offset for _, offset in read]
    given = [cell for cell, time in zip(cells, times, strict=True) if time == time]
    if given and all(map(clocks.on_a_twelve_hour_dial, given)):
        # Of 11:00, 12:30 and 2:00, play starts after the longest break on the dial.
        dial = np.array(times) * 2 % 1
        opening = sum(_longest_break(dial[~np.isnan(dial)])) - 1e-9
        times = (((dial - opening) % 1 + opening % 1) / 2).tolist()
    return times, offsets


def _longest_break(times: Floats) -> tuple[float, float]:
    """The start and length of the longest stretch with no game, on a circle of length 1."""
    ordered = np.unique(times)
    gaps = np.diff(ordered, append=ordered[0] + 1)
    return float(ordered[gaps.argmax()]), float(gaps.max())


def _time_above(day: Floats, time: Floats) -> Floats:
    """A game with no time stays behind the row above it, or else opens its day."""
    above = last_given(~np.isnan(time))
    return np.nan_to_num(np.where(day[above] == day, time[above], 0))


def _local_days(audit: Audit, moment: Floats, offset: Floats, zone: tzinfo | None) -> Floats | None:
    """Where the day is not the one written: in the user's zone, or around the quiet hours of UTC stamps."""
    zoned = audit.live & ~np.isnan(offset + moment)
    if not zoned.any():
        return None
    local = np.full(len(moment), np.nan)
    if zone:
        quarters, which = np.unique(np.floor(moment[zoned] * 96 + 1e-6), return_inverse=True)
        ahead = [datetime.fromtimestamp(900 * each, zone).utcoffset() for each in quarters.tolist()]
        shift = np.array([each.total_seconds() / clocks.DAY if each else 0 for each in ahead])[which]
    elif offset[zoned].any():
        return None
    else:
        start, length = _quiet_hours(moment[zoned] % 1)
        night = (start + length / 2) % 1
        if length < _QUIET_HOURS * _HOUR or start + length > 1:
            return None
        shift = np.array(-night if night < _LAST_WESTERN_NIGHT else 1 - night)
        audit.guesses.record(
            f"days begin at {round(night * 24):02}:00 UTC",
            "games run on past midnight UTC and stop around then",
            "--timezone ZONE, such as UTC or America/New_York",
            matters=False,
        )
    local[zoned] = np.floor(moment[zoned] + shift + 1e-9)
    return local


def _quiet_hours(times: Floats) -> tuple[float, float]:
    """A few games abroad must not hide the night, so nearly empty hours count as empty."""
    hours = (times * 24 + 1e-6).astype(np.intp) % 24
    busy = np.bincount(hours, minlength=24) > len(times) / 500
    return _longest_break(np.round(times[busy[hours]], 6))

"""When each row's game was played, and the order of the rows."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rankcli.lazy import Bools, Floats, np
from rankcli.model import DateDoubt, Labels
from rankcli.read import vocabulary
from rankcli.read.audit import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.values import dates, numbers
from rankcli.text import count, fold

YEAR = 365.0
_WEEK = re.compile(
    r"(?:[^\d]*?(?:week|wk|round|day|season|md|gw|spieltag|jornada)|[rw])?[ .#-]*(\d{1,6})(?:\.0)?(?:\.? "
    r"?[a-z]+)?"
)
_KNOCKOUT = frozenset({"qf", "sf"})


@dataclass(frozen=True, eq=False)
class Timeline:
    """By row. `sortable` is False where the file's own order is more trustworthy than its clock."""

    time: Floats | None
    week: Floats | None
    season: Labels | None
    dated: bool = False
    sortable: bool = False
    newest_first: bool = False
    doubt: DateDoubt | None = None
    day_first: bool | None = None


def read_timeline(
    audit: Audit, layout: Layout, played: Bools, date_format: str | None, hint: bool | None
) -> Timeline:
    sheet, singles = audit.sheet, layout.singles
    if not audit.live.any():
        return Timeline(None, None, None)
    season = _seasons(audit, singles["season"]) if "season" in singles else None
    week = _weeks(audit, layout, season) if "week" in singles else None
    if "date" in singles:
        column = singles["date"]
        labels = sheet.column(column)
        calendar = dates.read_calendar(labels.values, date_format, hint)
        if dates.may_be_swapped(labels.values, calendar):
            audit.notes.append(
                f"Column {sheet.title(column)} of {sheet.name} mixes text with dates that a spreadsheet "
                "converted, and it may have swapped their day and month. Check them."
            )
        time = _days(audit, column, calendar.days, played, date_format)
        if time is not None:
            doubt = (
                _doubt(audit, column, time, labels.spread(calendar.other, float)) if calendar.other else None
            )
            live = _live(audit, time)
            if dates.has_year(float(np.nanmin(live))):
                return Timeline(
                    time, week, season, True, True, _runs_backward(live), doubt, calendar.day_first
                )
            backward = _runs_backward((live[~np.isnan(live)]), wrap=366)
            return Timeline(
                _across_new_years(audit, time, backward), week, season, newest_first=backward, doubt=doubt
            )
    offset = season.spread(_season_starts(audit, season), float) if season else 0.0
    if "day_number" in singles:
        time = offset + _filled_down(audit.numbers(singles["day_number"]), audit.live)
        return Timeline(time, week, season, sortable=True, newest_first=_runs_backward(_live(audit, time)))
    if week is None:
        return Timeline(None, None, season)
    time = offset + 7 * week
    steps = np.diff(_live(audit, time))
    return Timeline(time, week, season, newest_first=bool((steps < 0).any() and not (steps > 0).any()))


def _live(audit: Audit, values: Floats) -> Floats:
    return values if audit.live.all() else values[audit.live]


def _days(
    audit: Audit, column: int, days: Sequence[float | None], played: Bools, date_format: str | None
) -> Floats | None:
    labels = audit.sheet.column(column)
    known = [day for day in days if day is not None and day == day]
    with_year = any(map(dates.has_year, known))
    unreadable = [day is None or (with_year and day == day and not dates.has_year(day)) for day in days]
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
    if len(known) == len(days) and not any(unreadable):
        return time
    if np.isnan(_live(audit, time)).all():
        return None
    # A sheet often gives the date once, on the day's first game. A fixture without one is just not scheduled.
    if len(undated := np.flatnonzero(np.isnan(time) & played & audit.live & ~audit.wrong)):
        time[undated] = _filled_down(time, audit.live)[undated]
        audit.notes.append(
            f"{count(len(undated), 'game')} in {audit.sheet.name} had no date and took the date of the row "
            f"above: {audit.lines(undated)}."
        )
    return time


def _filled_down(values: Floats, live: Bools) -> Floats:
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
    example = audit.sheet.column(column)[differing[0]]
    mark = next((mark for mark in "/-" if mark in example), "/")
    year = f"{mark}%Y" if example.count(mark) > 1 else ""
    return DateDoubt(
        f"{audit.sheet.cell(differing[0], column)} could be day first or month first, and no other date "
        "settles it. "
        f"Add --date-format %d{mark}%m{year} or --date-format %m{mark}%d{year}.",
        changes_order=not np.array_equal(orders[0], orders[1]),
    )


def _runs_backward(time: Floats, wrap: float | None = None) -> bool:
    if wrap:
        steps = (np.diff(time) + wrap / 2) % wrap - wrap / 2
        return bool((steps < 0).sum() > 2 * (steps > 0).sum())
    return bool((time[1:] < time[:-1]).sum() > 2 * (time[1:] > time[:-1]).sum())


def _across_new_years(audit: Audit, time: Floats, backward: bool) -> Floats:
    """A clock for dates with no year: a long step back in the calendar is a step into the next year."""
    rows = np.flatnonzero(audit.live & ~np.isnan(time))[:: -1 if backward else 1]
    steps = (np.diff(time[rows], prepend=time[rows[0]]) + 120) % 366 - 120
    clock = np.full(len(time), np.nan)
    clock[rows] = time[rows[0]] % 366 + np.cumsum(steps)
    return clock


def _seasons(audit: Audit, column: int) -> Labels | None:
    labels = audit.sheet.column(column)
    given = labels.where(lambda cell: fold(cell) not in vocabulary.BLANK) & audit.live
    if not given.any():
        return None
    codes = labels.codes if given.all() else _filled_down(labels.codes.astype(float), given).astype(np.intp)
    return Labels.join([Labels(codes, [cell.removesuffix(".0") for cell in labels.values])])


def _season_starts(audit: Audit, season: Labels) -> list[float]:
    """A year for each season: the one in its name, or else its place in the file."""
    used = set(season.take(audit.live).in_use().values)
    years = {name: year for name in used if (year := dates.season_year(name)) is not None}
    if len(set(years.values())) < len(used):
        years = {name: place for place, name in enumerate(season.values)}
    return [YEAR * years.get(name, 0) for name in season.values]


def _weeks(audit: Audit, layout: Layout, season: Labels | None) -> Floats | None:
    """Week numbers. Named rounds, and a postseason that counts from 1 again, follow the numbered weeks."""
    labels = audit.sheet.column(layout.singles["week"])
    if any(fold(cell) in _KNOCKOUT for cell in labels.values) and any(
        fold(cell) == "r16" for cell in labels.values
    ):
        return None  # the rounds of a knockout start again with every tournament

    def number(cell: str) -> float:
        found = _WEEK.fullmatch(fold(cell))
        plain = numbers.read_numbers([cell])[0] if not found and numbers.looks_numeric(cell) else None
        return int(found[1]) if found else math.nan if plain is None else plain

    week = labels.map(number, float)
    numbered = ~np.isnan(week) & audit.live
    named = labels.where(lambda cell: fold(cell) not in vocabulary.BLANK) & audit.live & ~numbered
    if numbered.sum() <= named.sum():
        return None
    late = np.zeros(len(week), bool)
    if "phase" in layout.singles:
        late = audit.sheet.column(layout.singles["phase"]).where(
            lambda cell: fold(cell).startswith(("post", "playoff"))
        )
    seasons = season.codes if season else np.zeros(len(week), np.intp)
    for code in np.unique(seasons[named | late]).tolist() if (named | late).any() else ():
        mine = seasons == code
        regular = week[mine & numbered & ~late]
        last = regular.max(initial=0)
        if (week[mine & late & numbered] <= last).any():
            week[mine & late & numbered] += last
        rounds = labels.codes[mine & named][:: -1 if _runs_backward(regular) else 1].tolist()
        last = week[mine & numbered].max(initial=0)
        for place, code in enumerate(dict.fromkeys(rounds), 1):
            week[mine & named & (labels.codes == code)] = last + place
    return _filled_down(week, audit.live) if np.isnan(week).any() else week

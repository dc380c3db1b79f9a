"""When each row's game was played: its day, week, season and stage."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from rankcli.lazy import Bools, Floats, Ints, np, regex
from rankcli.model.games import Stage
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.hints import Hints
from rankcli.read.rows.days import Days, filled_down, read_days
from rankcli.read.values import dates, marks, rounds
from rankcli.text import fold, squash

YEAR = 365.0
_TYPED_SEASON = regex(r"(\d)((?:19|20)\d\d)")
# Knockout rounds come after any numbered one.
KNOCKOUTS = 1e7


@dataclass(frozen=True, eq=False)
class Timeline:
    """By row. `sortable` is False where the file's own order is more trustworthy than its clock.

    `year` orders the seasons if their names do. `progress` orders the rounds of one competition.
    """

    time: Floats | None
    week: Floats | None
    season: Labels | None
    stage: Ints
    days: Days | None = None
    dated: bool = False
    sortable: bool = False
    year: Floats | None = None
    progress: Floats | None = None

    def for_games(self, rows: Ints | None = None) -> dict[str, Any]:
        """The fields of `Games` that say when, for all the rows or for some."""
        days = self.days
        moment = days.moment if days and self.dated else None
        by_row = {"stage": self.stage, "time": self.time, "moment": moment, "week": self.week}
        return {
            **{name: each if each is None or rows is None else each[rows] for name, each in by_row.items()},
            "season": self.season if self.season is None or rows is None else self.season.take(rows),
            "dated": self.dated,
            "date_doubt": days.doubt if days else None,
            "days_guessed": bool(days and days.shifted),
        }

    @property
    def day_first(self) -> bool | None:
        return self.days.day_first if self.days else None


def read_timeline(audit: Audit, layout: Layout, played: Bools, hints: Hints) -> Timeline:
    singles, stage = layout.singles, _stages(audit, layout)
    if not audit.live.any():
        return Timeline(None, None, None, stage)
    season = _seasons(audit, singles)
    years = season and _season_years(audit, season)
    year = season.spread(years, float) if season and years else None
    progress = _progress(audit, layout)
    week = (
        _weeks(audit, singles["week"], progress, season, stage)
        if "week" in singles and progress is not None
        else None
    )
    if progress is not None and (knockout := progress > KNOCKOUTS / 2).any():
        stage = _refined(stage, np.where(knockout, Stage.PLAYOFF, Stage.LEAGUE))
    days = read_days(audit, layout, played, hints) if "date" in singles else None
    day = days.day if days else None
    dated = day is not None and dates.has_year(float(np.nanmin(day, initial=np.inf, where=audit.live)))
    start = YEAR * (year if year is not None else season.codes if season else 0)
    time: Floats | None
    if day is not None:
        time = day if dated else _across_new_years(audit, day)
    elif "day_number" in singles:
        time = start + filled_down(audit.numbers(singles["day_number"]), audit.live)
    else:
        time = None if week is None else start + 7 * week
    sortable = dated or (day is None and "day_number" in singles)
    return Timeline(time, week, season, stage, days, dated, sortable, year, progress)


def runs_backward(steps: Floats) -> bool:
    return bool((steps < 0).sum() > 2 * (steps > 0).sum())


def _across_new_years(audit: Audit, time: Floats) -> Floats:
    """A clock for dates with no year: a long step back in the calendar is a step into the next year."""
    rows = np.flatnonzero(audit.live & ~np.isnan(time))
    rows = rows[:: -1 if runs_backward((np.diff(time[rows]) + 183) % 366 - 183) else 1]
    steps = (np.diff(time[rows], prepend=time[rows[0]]) + 120) % 366 - 120
    clock = np.full(len(time), np.nan)
    clock[rows] = time[rows[0]] % 366 + np.cumsum(steps)
    return clock


def _seasons(audit: Audit, singles: dict[str, int]) -> Labels | None:
    column = next((singles[role] for role in ("season", "season_id", "year") if role in singles), None)
    if column is None:
        return None
    labels = audit.sheet.column(column)
    given = ~labels.where(marks.is_blank) & audit.live
    if not given.any():
        return None
    codes = labels.codes if given.all() else filled_down(labels.codes.astype(float), given).astype(np.intp)
    names = [cell.removesuffix(".0") for cell in labels.values]
    if column == singles.get("season_id"):
        names = [typed[2] if (typed := _TYPED_SEASON.fullmatch(name)) else name for name in names]
    return Labels.join([Labels(codes, names)])


def _season_years(audit: Audit, season: Labels) -> list[int]:
    """Each season's year or number, or nothing if those do not tell the seasons apart."""
    used = set(season.take(audit.live).in_use().values)
    years = {name: year for name in used if (year := rounds.season_year(name)) is not None}
    return [years.get(name, 0) for name in season.values] if len(set(years.values())) == len(used) else []


def _stages(audit: Audit, layout: Layout) -> Ints:
    sheet, stage = audit.sheet, np.zeros(audit.sheet.length, np.int8)

    def by_digit(cell: str) -> Stage:
        typed = _TYPED_SEASON.fullmatch(cell)
        return Stage[vocabulary.SEASON_ID_STAGES.get(typed[1], "LEAGUE")] if typed else Stage.LEAGUE

    def by_flag(cell: str) -> Stage:
        regular = fold(cell) in vocabulary.BLANK | vocabulary.NO or rounds.is_league(cell)
        return Stage.LEAGUE if regular else Stage.PLAYOFF

    def by_section(cell: str) -> Stage:
        return Stage.PLAYOFF if re.search(vocabulary.AFTER_THE_TABLES, fold(cell)) else Stage.LEAGUE

    for role, read in (("competition", rounds.stage_of), ("season_id", by_digit), ("phase", rounds.stage_of)):
        if role in layout.singles:
            flags = re.search("playoff|postseason", squash(sheet.headers[layout.singles[role]]))
            said = sheet.column(layout.singles[role]).map(by_flag if flags else read, np.int8)
            stage = _refined(stage, said)
    # A sheet may say Playoffs where its other rows have their division.
    for column, header in enumerate(sheet.headers):
        if squash(header) in vocabulary.SECTION_HEADERS.split():
            stage = _refined(stage, sheet.column(column).map(by_section, np.int8))
    return stage


def _refined(stage: Ints, said: Ints) -> Ints:
    """With what a further column says. A cup's final is no league's playoff."""
    of_a_cup = (stage == Stage.CUP) & (said == Stage.PLAYOFF)
    return np.where(of_a_cup, Stage.KNOCKOUT, np.where(stage == Stage.LEAGUE, said, stage)).astype(np.int8)


def _progress(audit: Audit, layout: Layout) -> Floats | None:
    """A round's number, or `KNOCKOUTS` less the teams left in it. NaN for any other name."""
    column = layout.singles.get("week", layout.singles.get("phase"))
    if column is None:
        return None
    labels = audit.sheet.column(column)
    numbers = list(map(rounds.round_number, labels.values))
    # R16 is a league's sixteenth round if it also has a fifteenth.
    places = [
        KNOCKOUTS - left
        if (left := rounds.teams_left(cell)) and (number is None or number - 1 not in numbers)
        else math.nan
        if number is None
        else number
        for cell, number in zip(labels.values, numbers, strict=True)
    ]
    return labels.spread(places, float)


def _weeks(audit: Audit, column: int, progress: Floats, season: Labels | None, stage: Ints) -> Floats | None:
    """Week numbers. Named rounds, and a postseason that counts from 1 again, follow the numbered weeks."""
    labels = audit.sheet.column(column)
    numbered = (progress < KNOCKOUTS / 2) & audit.live
    named = ~labels.where(marks.is_blank) & audit.live & ~numbered
    if numbered.sum() <= named.sum():
        return None
    week, late = np.where(numbered, progress, np.nan), stage == Stage.PLAYOFF
    seasons = season.codes if season else np.zeros(len(week), np.intp)
    for code in np.unique(seasons[named | late]).tolist() if (named | late).any() else ():
        mine = seasons == code
        regular = week[mine & numbered & ~late]
        last = regular.max(initial=0)
        if (week[mine & late & numbered] <= last).any():
            week[mine & late & numbered] += last
        rows = np.flatnonzero(mine & named)[:: -1 if runs_backward(np.diff(regular)) else 1]
        if not np.isnan(progress[rows]).any():
            rows = rows[np.argsort(progress[rows], kind="stable")]
        last = week[mine & numbered].max(initial=0)
        for place, code in enumerate(dict.fromkeys(labels.codes[rows].tolist()), 1):
            week[mine & named & (labels.codes == code)] = last + place
    return filled_down(week, audit.live) if np.isnan(week).any() else week

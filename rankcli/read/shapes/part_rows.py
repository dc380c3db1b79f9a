"""A row for each hole, round, lap or checkpoint of a contest, where only the whole is the result."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np, regex
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, least, occurrence
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import figures_in
from rankcli.read.columns.named_keys import folded, in_runs
from rankcli.read.columns.probe import Probe
from rankcli.read.rows.damage import checked_for_damage
from rankcli.read.rows.noise import TOTAL
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure, read_finishes
from rankcli.read.values.kinds import Kind
from rankcli.read.values.totals import steps_of, totals_of

_LEAST_RISE = 0.2
_NUMBERED = regex(r"(\D*)(\d{1,8}(?:\.\d+)?)(\D*)")
# A round that has places is a contest of its own, and so is a league's split.
_PARTS = {
    Measure.PLACE: vocabulary.WAYPOINTS,
    Measure.TIME: f"{vocabulary.WAYPOINTS}|split(name)?",
    Measure.SCORE: f"{vocabulary.ROUNDS_OF_A_GAME}|{vocabulary.HOLE_NUMBERS}",
}


@dataclass(frozen=True, eq=False)
class _Parts:
    """Each of the `rows` is a part of an `entry`. `contest` and `last` are by entry."""

    column: int
    labels: list[int]
    rows: Ints
    entry: Ints
    contest: Ints
    last: Ints

    @property
    def counts(self) -> Ints:
        return np.bincount(self.entry)

    @property
    def complete(self) -> Bools:
        return self.counts == -least(self.contest, -self.counts.astype(float))


def with_parts_joined(probe: Probe, table: RaceTable, guesses: Guesses) -> Sheet | None:
    """With a row for each entrant of a whole contest, or for each contest if names head the columns."""
    sheet, keys = table.sheet, probe.columns.keys
    if not table.results or sheet.length != probe.sheet.length:
        return None
    measure, cells = next(iter(table.results.items()))
    if table.width > 1 and list(cells.columns) != list(table.names.columns):
        return None
    worded = (at for at in probe.columns.unclaimed() if re.fullmatch(_PARTS.get(measure, "(?!)"), keys[at]))
    if not (parts := next(filter(None, (_parts(probe, table, at) for at in worded)), None)):
        return None
    evidence = f"an entrant has a result for each {sheet.title(parts.column)}"
    if guesses.choose("parts", "joined", evidence) != "joined":
        return None
    sheet = checked_for_damage(sheet, table.names.columns, [*cells.columns, *parts.labels, parts.column])
    notes, last = _accounted_for(sheet, parts, cells.columns, measure), parts.last
    own = {at: _whole_results(sheet, parts, at, measure) for at in cells.columns}
    own[parts.column] = Labels.of([""] * len(last))
    whole = sheet.reshaped(
        probe.sheet.headers, last, lambda at: own[at] if at in own else sheet.column(at).take(last).in_use()
    )
    return replace(whole, about=sheet.about, notes=[*sheet.notes, *notes])


def _parts(probe: Probe, table: RaceTable, column: int) -> _Parts | None:
    sheet, keys = table.sheet, probe.columns.keys
    free = (at for at in probe.columns.unclaimed() if at != column)
    chosen = probe.columns.given("game")
    labels = chosen or [at for at in free if probe.heads_contests(at) or probe.kind(at) is Kind.DATE]
    # A season's or an evening's rounds are contests. A game's are together, and all its players play each.
    rounds = re.fullmatch(vocabulary.ROUNDS_OF_A_GAME, keys[column])
    if rounds and not (chosen or any(_numbers_games(probe, at) for at in labels)):
        return None
    steps, named = sheet.column(column), table.names.labels.where(bool).reshape(sheet.length, -1).any(axis=1)
    rows = np.flatnonzero(named & steps.where(bool))
    contest = identify(0 * rows, *(sheet.column(at).codes[rows] for at in labels))
    entry = contest if table.width > 1 else identify(contest, folded(table.names.labels).codes[rows])
    if not len(rows) or occurrence(identify(entry, steps.codes[rows])).any():
        return None
    ends = np.lexsort((_in_turn(steps)[rows], entry))[np.cumsum(np.bincount(entry)) - 1]
    # In the order of the file.
    entry, ends = np.argsort(np.argsort(ends))[entry], np.sort(ends)
    parts = _Parts(column, labels, rows, entry, contest[ends], rows[ends])
    if rounds and not (in_runs(contest) and parts.complete.mean() > 0.9 and not _have_winners(table, parts)):
        return None
    return parts if (parts.counts > 1).mean() > 0.6 else None


def _accounted_for(sheet: Sheet, parts: _Parts, columns: Sequence[int], measure: Measure) -> list[str]:
    """Notes of what the joined rows will not show. A result that would be lost is an error."""
    audit = Audit(sheet)
    outside = ~np.isin(np.arange(sheet.length), parts.rows)
    audit.skip(outside & sheet.column(0).where(TOTAL.fullmatch), "totals", note=True)
    for at in columns:
        cells = sheet.column(at)
        unread = cells.spread([each is None for each in read_finishes(cells.values, measure)], bool)
        audit.reject_cells(unread, at, f"is not a {measure.value}. Correct it.")
        complaint = f"has no name, or nothing in column {sheet.title(parts.column)}. Fill that in."
        audit.reject_cells(outside & ~unread & cells.where(bool), at, complaint)
    audit.refuse_problems()
    if len(short := parts.last[~parts.complete]) and measure is Measure.SCORE:
        audit.notes.append(
            f"Some entrants in {sheet.name} have no row for some {sheet.title(parts.column)}: "
            f"{audit.lines(short)}."
        )
    return audit.notes[len(sheet.notes) :]


def _numbers_games(probe: Probe, column: int) -> bool:
    worded = re.fullmatch(vocabulary.ONE_GAME, probe.columns.keys[column])
    return bool(worded) and probe.mostly(column, re.compile(r"\d").search)


def _have_winners(table: RaceTable, parts: _Parts) -> bool:
    """Rounds that have winners of their own are contests."""
    if Measure.WINNER not in table.results:
        return False
    flags = table.results[Measure.WINNER].labels.codes.reshape(table.sheet.length, -1)
    return bool((flags[parts.rows] != flags[parts.last][parts.entry]).any())


def _whole_results(sheet: Sheet, parts: _Parts, column: int, measure: Measure) -> Labels:
    figures, steps = figures_in(sheet.column(column), measure), sheet.column(parts.column)
    if measure is Measure.PLACE:
        reach = np.maximum(_in_turn(steps)[parts.last], parts.counts)
        return _as_text(_places(parts.contest, reach, figures[parts.last]))
    if measure is Measure.TIME:
        _refuse_lap_times(sheet, parts, column, figures)
        # A runner may miss a mat on the way, but not the last.
        step = steps.codes[parts.last].astype(float)
        finished = step == least(parts.contest, np.where(parts.complete, step, np.nan))
        return _finished(sheet.column(column).take(parts.last), finished)
    totals = totals_of(figures[parts.rows], parts.entry)
    stated = steps.where(TOTAL.fullmatch)[parts.rows]
    totals[parts.entry[stated]] = figures[parts.rows[stated]]
    holed = (np.bincount(parts.entry, np.isnan(figures[parts.rows])) == 0) | np.isnan(totals)
    return _finished(
        _as_text(totals), (parts.complete & holed) | ("hole" not in sheet.headers[parts.column].lower())
    )


def _in_turn(parts: Labels) -> Floats:
    """Numbers say which part is the last. Otherwise the order of the rows does."""
    found = {cell: _NUMBERED.fullmatch(cell) for cell in parts.values if cell}
    numbers = {cell: float(each[2]) for cell, each in found.items() if each}
    # 500m and 1km do not compare.
    alike = len(numbers) == len(found) and len({(each[1], each[3]) for each in found.values() if each}) == 1
    return parts.map(lambda cell: numbers.get(cell, 0) if alike else 0, float)


def _places(contest: Ints, laps: Floats, place: Floats) -> Floats:
    """Those who went further come first, whatever place the others had when they stopped."""
    order, places = np.lexsort((place, -laps, contest)), np.empty(len(contest))
    places[order] = 1 + occurrence(contest[order])
    return places


def _refuse_lap_times(sheet: Sheet, parts: _Parts, column: int, seconds: Floats) -> None:
    """Unlike the laps' own times, elapsed ones only rise, and by much of the whole."""
    steps = steps_of(seconds[parts.rows], parts.entry)
    ends = seconds[parts.last]
    if (steps < 0).any() or steps.sum() < _LEAST_RISE * ends[np.isfinite(ends)].sum():
        raise DataError(
            f"Column {sheet.title(column)} of {sheet.name} has a time for each {sheet.title(parts.column)}, "
            "and either the best or their sum may win. Give a row with each entrant's result, or rate the "
            f"parts with {column_flag(sheet, 'game', *parts.labels, parts.column)}"
        )


def _as_text(figures: Floats) -> Labels:
    words = {np.inf: "DNF", -np.inf: "DNS"}
    return Labels.of([words.get(each, f"{each:.12g}" * (each == each)) for each in figures.tolist()])


def _finished(results: Labels, whole: Bools) -> Labels:
    return Labels(np.where(whole, results.codes, len(results.values)), [*results.values, "DNF"]).in_use()

"""Which columns are a race's results, where its contests show more than the headers do."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters, steps_along
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.doubtful_places import (
    note_doubts,
    refuse_seats,
    with_agreeing_places,
    with_non_finishers_placed,
)
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import SIDE_HEADERS, Found, figures_in, forced_measures, headed_measures
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import Entrants
from rankcli.read.columns.race_places import are_least, is_vague, with_true_places
from rankcli.read.columns.race_search import is_a_score, worded_places
from rankcli.read.columns.rival_results import with_listed_result
from rankcli.read.columns.whole_times import with_whole_time
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind
from rankcli.read.values.totals import steps_of

_ROUND_TIME = r"\d\d?:(\d[05]:00Z?|[03]0)"
_RISES_PER_RESTART, _OFTEN_KEPT, _MANY_SIZES = 4, 0.4, 20
_FEWEST_RISES, _FEWEST_TIMES, _OPENING = 20, 6, 2000


def without_false_places(probe: Probe, sheet: Sheet, found: Found) -> Found:
    """A position that losers hold as often as winners is a post in a side, or a line of the scoreboard.

    One that is 0 for everyone has yet to be worked out.
    """
    if Measure.PLACE not in found or probe.forced(found[Measure.PLACE][0]):
        return found
    others: Found = {measure: columns for measure, columns in found.items() if measure is not Measure.PLACE}
    if others and set(sheet.column(found[Measure.PLACE][0]).values) <= {"0", ""}:
        return others
    if is_vague(probe, found[Measure.PLACE][0]) and _count_within_sides(probe, found[Measure.PLACE][0]):
        return others
    if Measure.WINNER not in found:
        return found
    place, flag = (figures_in(sheet.column(found[each][0]), each) for each in (Measure.PLACE, Measure.WINNER))
    lost_in_first = 3 * ((place == 1) & (flag == 2)).sum() > (place == 1).sum()
    whole_sides_win = ((flag == 1) & ~np.isnan(place)).sum() > 1.8 * (place == 1).sum()
    vague = is_vague(probe, found[Measure.PLACE][0])
    # With no sides, a game may call the better half of its places wins.
    halved = 1 < np.nanmax(place[flag == 1], initial=0) < np.nanmin(place[flag == 2], initial=np.inf)
    halved &= not vague and set(probe.columns.keys).isdisjoint(SIDE_HEADERS)
    posts = (whole_sides_win and not halved) or (lost_in_first and vague)
    return others if posts else found


def _count_within_sides(probe: Probe, column: int) -> bool:
    """Whether each run of rows of one of two sides has positions of its own, from the first."""
    for at in probe.columns.unclaimed():
        if probe.columns.keys[at] in SIDE_HEADERS and len(probe.sample(at)) == 2:
            rows = zip(probe.cells(at), probe.cells(column), strict=True)
            runs = [[cell for _, cell in run] for side, run in groupby(rows, itemgetter(0)) if side]
            first = min(probe.sample(column), key=lambda cell: (len(cell), cell))
            return sum(len(run) > 1 and first in run for run in runs) > max(3, 0.9 * len(runs))
    return False


def _with_low_winners(probe: Probe, sheet: Sheet, found: Found, contest: Ints, rows: Bools) -> Found:
    """The user's score decides, but the file's winners still show that low wins."""
    winner = headed_measures(probe).get(Measure.WINNER)
    if list(found) != [Measure.SCORE] or not winner:
        return found
    won = rows & (figures_in(sheet.column(winner[0]), Measure.WINNER) == 1)
    score = figures_in(sheet.column(found[Measure.SCORE][0]), Measure.SCORE)
    return {**found, Measure.WINNER: winner} if won.any() and are_least(won, score, contest, rows) else found


def true_results(
    probe: Probe, sheet: Sheet, found: Found, contest: Ints, entrants: Entrants, guesses: Guesses
) -> Found:
    rows = entrants.rows
    if forced_measures(probe):
        return _with_low_winners(probe, sheet, found, contest, rows)
    # A time that all the entrants share is when they played, or for how long.
    found = {
        measure: columns
        for measure, columns in found.items()
        if measure is not Measure.TIME or not is_the_contests(sheet.column(columns[0]), contest, rows)
    }
    for at in found.get(Measure.TIME, [])[:1]:
        if (len(found) > 1 and _follows_the_date(probe, at)) or _are_round(sheet.column(at)):
            del found[Measure.TIME]
    probe = replace(probe, sheet=sheet)
    if next(iter(found), None) is Measure.TIME:
        found = with_whole_time(probe, found, guesses)
    placed = Measure.PLACE in found or worded_places(probe)
    if next(iter(found), None) in (Measure.TIME, Measure.SCORE) and not placed:
        found = with_listed_result(probe, found, contest, rows, guesses)
    if next(iter(found), None) is Measure.TIME:
        _refuse_best_laps(probe, found[Measure.TIME][0], contest, rows)
    if next(iter(found), None) is Measure.SCORE:
        found = _with_own_score(probe, found, contest, entrants, guesses)
    if Measure.PLACE not in found:
        return found and with_true_places(probe, found, contest, rows, guesses)
    if "championship" in probe.columns.keys[place := found[Measure.PLACE][0]]:
        raise DataError(
            f"Column {sheet.title(place)} of {sheet.name} is a place in the standings, and no contest's "
            "result. Name that with --column place=HEADER or --column score=HEADER."
        )
    if Measure.SCORE in found:
        _refuse_standings(sheet, found, contest, entrants)
    found = with_agreeing_places(probe, found, contest, rows, guesses)
    found = with_non_finishers_placed(probe, found, rows, guesses)
    refuse_seats(probe, found, contest, rows)
    found = with_true_places(probe, found, contest, rows, guesses)
    note_doubts(probe, found, contest, rows, guesses)
    return found


def _refuse_best_laps(probe: Probe, column: int, contest: Ints, rows: Bools) -> None:
    """The best lap is the result of qualifying, where the gaps follow it, but not of a race."""
    sheet, keys = probe.sheet, probe.columns.keys
    gaps = [at for at in probe.columns.unclaimed() if re.fullmatch(vocabulary.GAPS, keys[at])]
    if not (gaps and "lap" in keys[column].removeprefix("elapsed")) or worded_places(probe):
        return
    lap, gap = (figures_in(sheet.column(at), Measure.TIME) for at in (column, gaps[0]))
    if (steps_along(contest, gap, lap, rows & np.isfinite(lap) & np.isfinite(gap), level=True) < 0).any():
        raise DataError(
            f"In {sheet.name}, column {sheet.title(column)} does not follow column {sheet.title(gaps[0])}. "
            f"Add a column of places, or rank by the laps with {column_flag(sheet, 'time', column)}"
        )


def _are_round(cells: Labels) -> bool:
    """A timetable's times fall on every fifth minute."""
    times, even = (cells.where(re.compile(each).fullmatch).sum() for each in (r"\d+:.*", _ROUND_TIME))
    return bool(even >= max(_FEWEST_TIMES, 0.95 * times))


def _follows_the_date(probe: Probe, column: int) -> bool:
    """Date and Time, before any name, say when each result was entered."""
    opening = all(probe.kind(at) is not Kind.TEXT for at in range(column))
    return bool(
        column and opening and probe.kind(column - 1) is Kind.DATE and probe.columns.keys[column] == "time"
    )


def _with_own_score(probe: Probe, found: Found, contest: Ints, entrants: Entrants, guesses: Guesses) -> Found:
    """A running total is not a contest's score, and nor are a player's points where a side won."""
    sheet, rows, column = probe.sheet, entrants.rows, found[Measure.SCORE][0]
    figures = figures_in(sheet.column(column), Measure.SCORE)
    if Measure.WINNER in found:
        won = rows & (figures_in(sheet.column(found[Measure.WINNER][0]), Measure.WINNER) == 1)
        if dissenters(contest, sheet.column(column).codes, won).sum() > 0.25 * won.sum() > 1:
            return {Measure.WINNER: found[Measure.WINNER]}
    if _carries_on(figures, entrants):
        raise DataError(
            f"Column {sheet.title(column)} of {sheet.name} often stays the same for an entrant, as a rating "
            f"or a balance does. If it is each contest's result, add {column_flag(sheet, 'score', column)}"
        )
    if not _only_grows(figures, entrants):
        return found
    others = [at for at in probe.columns.unclaimed() if at != column and is_a_score(probe, at)]
    others = [at for at in others if not _only_grows(figures_in(sheet.column(at), Measure.SCORE), entrants)]
    if len(others) != 1:
        raise DataError(
            f"Column {sheet.title(column)} of {sheet.name} keeps rising for each entrant, as a running "
            "total does. Name each contest's result with --column score=HEADER or --column place=HEADER."
        )
    claim = f"column {sheet.title(others[0])} is score, and column {sheet.title(column)} a running total"
    flags = column_flag(sheet, "score", column), column_flag(sheet, "score", others[0])
    guesses.record(claim, "that keeps rising for each entrant", *flags)
    return found | {Measure.SCORE: others}


def _refuse_standings(sheet: Sheet, found: Found, contest: Ints, entrants: Entrants) -> None:
    """Places that follow a running total are the table after each race, and not the race."""
    place, score = found[Measure.PLACE][0], found[Measure.SCORE][0]
    total = figures_in(sheet.column(score), Measure.SCORE)
    if not (_only_grows(total, entrants) or _carries_on(total, entrants)):
        return
    places = figures_in(sheet.column(place), Measure.PLACE)
    steps = steps_along(contest, places, total, entrants.rows & np.isfinite(places) & np.isfinite(total))
    if (steps < 0).sum() > _FEWEST_RISES * (steps > 0).sum():
        raise DataError(
            f"Column {sheet.title(place)} of {sheet.name} follows the running total in column "
            f"{sheet.title(score)}, as a table after each race does. Give the races' own results, or rate "
            f"the tables with {column_flag(sheet, 'place', place)}"
        )


def _carries_on(figures: Floats, entrants: Entrants) -> bool:
    """Results that come in many sizes are seldom the same twice running, unless they are 0 or full marks."""
    rows = np.flatnonzero((entrants.rows & np.isfinite(figures))[:_OPENING])
    rows = rows[np.argsort(entrants.name[rows], kind="stable")]
    returns = np.diff(entrants.name[rows]) == 0
    kept = figures[rows[1:][returns & (np.diff(figures[rows]) == 0)]]
    return bool(len(kept) > _OFTEN_KEPT * returns.sum() and len(np.unique(kept)) > _MANY_SIZES)


def _only_grows(figures: Floats, entrants: Entrants) -> bool:
    """From each entrant's row to its next, among the first rows."""
    rows = np.flatnonzero((entrants.rows & np.isfinite(figures))[:_OPENING])
    steps = steps_of(figures[rows], entrants.name[rows])
    # A leaderboard that is sorted by its scores rises down the file too.
    mixed = (np.diff(figures[rows]) < 0).any()
    # It may start again with each match or season.
    return bool((steps > 0).sum() >= max(_FEWEST_RISES, _RISES_PER_RESTART * (steps < 0).sum()) and mixed)


def is_the_contests(cells: Labels, contest: Ints, rows: Bools) -> bool:
    given = rows & cells.where(bool)
    return bool(
        dissenters(contest, cells.codes, given).sum() < 0.1 * (given.sum() - len(np.unique(contest[given])))
    )

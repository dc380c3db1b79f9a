"""Each entry's finish, from everything that the file says of it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rankcli.lazy import Bools, Floats, np
from rankcli.numerics.keys import identify, steps_along
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.rows.direction import longer_wins, lower_wins
from rankcli.read.rows.gaps import refuse_other_units, with_gaps_added
from rankcli.read.rows.level_entrants import with_ties_broken
from rankcli.read.rows.non_results import (
    without_absent_zeros,
    without_empty_cards,
    without_nines,
    without_zeros,
)
from rankcli.read.rows.race_times import over_the_course
from rankcli.read.rows.short_totals import with_short_totals_behind, with_sums_filled
from rankcli.read.rows.stand_ins import with_rest_behind, with_second_times, with_stand_ins
from rankcli.read.rows.unfinished import never_set_off, with_remarks
from rankcli.read.shapes.race_table import Cells
from rankcli.read.values import marks, numbers
from rankcli.read.values.finishes import (
    NOT_FINISHED,
    NOT_STARTED,
    Measure,
    bare_result,
    is_out_of_competition,
    read_finishes,
)
from rankcli.text import quoted

_EXPECTED = {
    Measure.PLACE: "a place such as 3, T3 or DNF",
    Measure.TIME: "a time such as 19:42, 1:00:10.5 or DNF",
    Measure.SCORE: "a score, or DNF",
    Measure.WINNER: "one of the entrants, or a yes or no",
}


@dataclass(frozen=True, eq=False)
class Finishes:
    """By entry. A lower `order` is better; it is NOT_FINISHED, NOT_STARTED, or NaN in a fixture."""

    order: Floats
    score: Floats | None
    low_wins: bool


def read_order(entries: EntryAudit, present: Bools) -> Finishes:
    table, guesses = entries.table, entries.audit.guesses
    (measure, cells), *_ = table.results.items()
    figures = {
        each: _figures(entries, each, present, each in (measure, Measure.WINNER)) for each in table.results
    }
    if measure in (Measure.SCORE, Measure.TIME):
        figures[measure] = with_sums_filled(entries, figures[measure], measure)
    order, score, low = figures[measure], figures.get(Measure.SCORE), False
    if measure is Measure.PLACE:
        order = without_nines(entries, without_zeros(entries, order, figures.get(Measure.TIME)))
        score, low = _score_behind(entries, order, score)
    elif measure is Measure.SCORE:
        if not ((order == 0) & (figures.get(Measure.WINNER) == 1)).any():
            order = without_absent_zeros(entries, order)
        lower = lower_wins(entries, order, figures.get(Measure.WINNER), cells)
        order = np.where(lower | ~np.isfinite(order), order, -order)
        if low := bool(lower[present].all()):
            order = with_short_totals_behind(entries, whole := without_empty_cards(entries, order), measure)
            score = None if score is None else np.where(order > whole, np.nan, score)
        score = score if low or not lower[present].any() else None
    elif measure is Measure.TIME:
        order = with_gaps_added(entries, with_second_times(entries, order, present))
        order = with_short_totals_behind(entries, order, measure)
        order, score = over_the_course(entries, order), None
        order = np.where(np.isfinite(order) & longer_wins(entries, order, cells), -order, order)
    else:
        score = None
    if measure is not Measure.WINNER:
        order = with_stand_ins(entries, order, present)
    if measure in (Measure.SCORE, Measure.TIME):
        order = with_ties_broken(entries, order)
    if measure is not Measure.WINNER and Measure.WINNER in figures:
        order = _with_winners(entries, order, figures[Measure.WINNER], measure)
    order = _without_sideless(entries, order, present)
    if measure is Measure.WINNER:
        order = _with_blanks_lost(entries, order, present)
    order = with_remarks(entries, order, present)
    if measure is Measure.TIME:
        refuse_other_units(entries, order)
    blank = (
        present
        & np.isnan(order)
        & (entries.count(np.isfinite(order)) > 0)
        & ~entries.audit.wrong.repeat(entries.width)
    )
    if (
        measure is Measure.PLACE
        and blank.any()
        and not (table.blank_is_absent or "unplaced" in guesses.assumed)
    ):
        order = with_rest_behind(entries, order, blank)
        blank &= np.isnan(order)
    if table.blank_is_absent:
        order[np.isnan(order)] = NOT_STARTED
    elif blank.any():
        reading, why = "last", "others in the contest have one"
        if never_set_off(entries, order, blank):
            reading, why = "absent", "those who gave up are marked so"
        reading = guesses.choose("unplaced", reading, f"{why} ({entries.lines(blank)})")
        order[blank] = NOT_FINISHED if reading == "last" else NOT_STARTED
    return Finishes(order, None if score is None else np.where(np.isfinite(score), score, np.nan), low)


def _figures(entries: EntryAudit, measure: Measure, present: Bools, needed: bool) -> Floats:
    cells = entries.table.results[measure]
    figures = read_finishes(cells.labels.values, measure)
    if measure is Measure.WINNER and (
        scored := [cell for cell in cells.labels.values if bare_result(cell) != cell]
    ):
        claim = f"the word alone is the result in {quoted(scored[0])}"
        entries.audit.guesses.record(claim, "either side's score may come first", "--column score=HEADER")
    if measure is Measure.WINNER and needed:
        _refuse_draws_with_winners(entries, cells, present & (cells.labels.spread(figures, float) == 1))
    if measure is Measure.PLACE and NOT_STARTED in figures:
        _note_guests(entries, present & cells.labels.where(is_out_of_competition))
    if needed and None in figures:
        entries.reject(
            present & cells.labels.spread([figure is None for figure in figures], bool),
            lambda entry: f"{entries.cell(cells, entry)} {_why_unread(cells, entry, measure)}",
        )
    return np.where(present, cells.labels.spread(figures, float), np.nan)


def _why_unread(cells: Cells, entry: int, measure: Measure) -> str:
    cell = cells.labels[entry]
    if cells.from_names and re.search(r"[^\W\d]", cell):
        return "names somebody who is not among that row's entrants, or somebody twice. Correct it."
    if measure is Measure.SCORE and numbers.may_be_thousands(cell):
        return numbers.why_not_a_number(cell)
    return f"is not {_EXPECTED[measure]}. Correct it."


def _refuse_draws_with_winners(entries: EntryAudit, cells: Cells, first: Bools) -> None:
    """Beside W, a D is no draw, and may be a defeat."""
    drawn, won = (first & cells.labels.where(test) for test in (marks.is_draw, marks.is_won_or_lost))
    entries.reject(
        drawn & (entries.count(won) > 0),
        lambda entry: (
            f"{entries.cell(cells, entry)} is a draw, but another in the contest won. Write L for a loss."
        ),
    )


def _note_guests(entries: EntryAudit, guests: Bools) -> None:
    if guests.any():
        audit = entries.audit
        lines = entries.lines(guests)
        audit.notes.append(f"Those who were out of competition in {audit.sheet.name} are left out: {lines}.")


def _without_sideless(entries: EntryAudit, order: Floats, present: Bools) -> Floats:
    """A club may list everyone each week, with neither a side nor a result for those who were away."""
    if not (entries.table.side and (blank := present & np.isnan(order)).any()):
        return order
    sided = ~entries.table.side.where(marks.is_blank)
    if not (away := blank & ~sided & (entries.count(sided & np.isfinite(order)) > 0)).any():
        return order
    reading = entries.audit.guesses.choose(
        "unplaced", "absent", f"they have no side either ({entries.lines(away)})"
    )
    return np.where(away & (reading == "absent"), NOT_STARTED, order)


def _with_blanks_lost(entries: EntryAudit, flag: Floats, present: Bools) -> Floats:
    """Beside a tick, a blank is a no. Where the others say no in words, it may be a slip."""
    blank = present & np.isnan(flag) & (entries.count(flag == 1) > 0)
    if 0 < blank.sum() <= (flag == 2).sum():
        lines = entries.lines(blank)
        evidence = f"another in the contest won ({lines})"
        entries.audit.guesses.record("an entrant with no result lost", evidence, "a result in that cell")
    return np.where(blank, 2, flag)


def _score_behind(entries: EntryAudit, place: Floats, score: Floats | None) -> tuple[Floats | None, bool]:
    """The score, if it is what gave the places, and whether low wins. Points for a place are no score."""
    if score is None or not (both := np.isfinite(place) & np.isfinite(score)).any():
        return None, False
    steps = steps_along(entries.contest, place, score, both)
    awards = np.bincount(identify(place[both], score[both]))
    awarded = (
        len(awards) < 0.5 * both.sum()
        and np.sort(awards)[-len(np.unique(place[both])) :].sum() > 0.6 * both.sum()
    )
    for low in (False, True):
        ordered = steps > 0 if low else steps < 0
        if not awarded and len(steps) and ordered.mean() >= 0.8 and (ordered | (steps == 0)).all():
            return score, low
    return None, False


def _with_winners(entries: EntryAudit, order: Floats, winner: Floats, measure: Measure) -> Floats:
    """A named winner settles a tie for first, and stands in where a contest has no other result."""
    won, best, assumed = winner == 1, entries.least(order), entries.audit.guesses.assumed.get("clashes")
    clash = won & np.isfinite(order) & (order > best) & (entries.count(won & (order == best)) == 0)
    sheet, flags = entries.audit.sheet, entries.table.results[Measure.WINNER]
    if assumed is None:
        entries.reject(
            clash,
            lambda entry: (
                f"{sheet.place(entry // entries.width)}, column {sheet.title(flags.column(entry))}, makes "
                f"{quoted(entries.table.names.labels[entry])} the winner, without the best {measure.value}. "
                "Correct one of them, or add --assume clashes=winner or --assume clashes=score"
            ),
        )
    first = won & ((order == best) | clash & (assumed == "winner"))
    order = np.where(first, best - 1, order)
    return np.where((entries.count(won) > 0) & np.isinf(best) & np.isnan(order), np.where(won, 1, 2), order)

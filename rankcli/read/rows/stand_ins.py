"""A second column of results, for those who have none in the first."""

from __future__ import annotations

from collections.abc import Iterator

from rankcli.lazy import Bools, Floats, np
from rankcli.numerics.keys import identify, steps_along
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import figures_in, measures_named
from rankcli.read.rows.direction import lower_wins
from rankcli.read.shapes.race_table import Cells
from rankcli.read.values.finishes import Measure

# Of a time. In a crowded start, the gun's is this much longer than the chip's.
_NEAR = 0.1
_FEWEST_TIMES, _STEPS_PER_UPSET = 3, 9


def with_second_times(entries: EntryAudit, time: Floats, present: Bools) -> Floats:
    """A runner whose chip failed still has a gun time."""
    if not (present & np.isnan(time)).any():
        return time
    for cells in (cells for measure, cells in _other_results(entries) if measure is Measure.TIME):
        other = figures_in(cells.labels, Measure.TIME)
        both = np.isfinite(time) & np.isfinite(other)
        missing = present & np.isnan(time) & np.isfinite(other) & (other > 0)
        if both.sum() < _FEWEST_TIMES or not missing.any():
            continue
        if (np.abs(other[both] - time[both]) <= _NEAR * time[both]).mean() > 0.9:
            _record(entries, cells, missing, "the two times are close elsewhere")
            time = np.where(missing, other, time)
    return time


def with_stand_ins(entries: EntryAudit, order: Floats, present: Bools) -> Floats:
    """A contest with no result is no fixture if it has other figures that the results elsewhere follow."""
    if not (present & np.isnan(order)).any():
        return order
    unplayed, usual = present & np.isnan(order) & (entries.count(np.isfinite(order)) == 0), _usual(entries)
    passed_over = []
    for measure, cells in _other_results(entries) if unplayed.any() else ():
        figures = figures_in(cells.labels, measure)
        given = unplayed & np.isfinite(figures)
        given &= entries.count(given & (figures > entries.least(figures))) > 0
        if not given.any():
            continue
        both = np.isfinite(order) & np.isfinite(figures)
        steps = steps_along(entries.contest, order, figures, both, level=True)
        way = -1 if measure is Measure.SCORE and (steps < 0).sum() > (steps > 0).sum() else 1
        if (way * steps > 0).sum() > max(1, _STEPS_PER_UPSET * (way * steps < 0).sum()):
            _record(entries, cells, given, f"the {usual} elsewhere follow it")
        elif not both.any():
            if measure is Measure.SCORE:
                figures = np.where(lower_wins(entries, figures, None, cells), figures, -figures)
            _record(entries, cells, given, "no entrant has both")
        else:
            passed_over.append((measure, cells, given))
            continue
        order, unplayed = np.where(given, way * figures, order), unplayed & (entries.count(given) == 0)
    for measure, cells, given in [each for each in passed_over if (each[2] & unplayed).any()][:1]:
        sheet = entries.audit.sheet
        entries.audit.guesses.record(
            f"contests with no {usual} are yet to come ({entries.lines(given & unplayed)})",
            f"the {usual} elsewhere do not follow column {sheet.title(cells.columns[0])}",
            column_flag(sheet, measure.value, *cells.columns),
            column_flag(sheet, "ignore", *cells.columns),
        )
    return order


def with_rest_behind(entries: EntryAudit, place: Floats, blank: Bools) -> Floats:
    """Places may stop at the podium. Everyone else's figure is then worse, as a retirement's need not be."""
    placed = np.isfinite(place)
    for measure, cells in _other_results(entries):
        figures = figures_in(cells.labels, measure)
        steps = steps_along(entries.contest, place, figures, placed & np.isfinite(figures))
        way = -1 if measure is Measure.SCORE and (steps < 0).any() else 1
        if measure is Measure.PLACE or not steps.any() or (way * steps < 0).any():
            continue
        figures, given = way * figures, blank & np.isfinite(figures)
        best = entries.least(np.where(given, figures, np.nan))
        given &= entries.count(placed & ~(figures <= best)) == 0
        given &= entries.count(given & (figures > best)) > 0
        if given.any():
            _record(entries, cells, given, "they are all behind those who have one")
            behind = identify(entries.contest, np.where(given, figures, np.nan)) * 1.0
            last = -entries.least(-place)
            return np.where(given, last + 1 + behind - entries.least(behind), place)
    return place


def _other_results(entries: EntryAudit) -> Iterator[tuple[Measure, Cells]]:
    table = entries.table
    yield from (each for each in list(table.results.items())[1:] if each[0] is not Measure.WINNER)
    used = {at for _, at in table.roles}
    for at in (at for at in table.columns.unclaimed() if at not in used and table.width == 1):
        if len(named := measures_named(table.columns.keys[at])) == 1 and named[0][0] is not Measure.WINNER:
            yield named[0][0], Cells.of(entries.audit.sheet, [at])


def _record(entries: EntryAudit, cells: Cells, given: Bools, evidence: str) -> None:
    sheet = entries.audit.sheet
    entries.audit.guesses.record(
        f"column {sheet.title(cells.columns[0])} gives the order where there are no {_usual(entries)} "
        f"({entries.lines(given)})",
        evidence,
        column_flag(sheet, "ignore", *cells.columns),
    )


def _usual(entries: EntryAudit) -> str:
    return f"{next(iter(entries.table.results)).value}s"

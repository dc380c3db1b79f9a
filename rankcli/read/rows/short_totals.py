"""A total and its holes, rounds or laps. It may be blank, or low only because it has fewer of them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rankcli.lazy import Bools, Floats, np
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import figures_in
from rankcli.read.values.finishes import NOT_FINISHED, Measure, read_finishes
from rankcli.text import squash

# A part is worth more than any total.
_PART = 1e8
_OPENING, _FAR_FROM_ZERO = 100, 0.6


def with_short_totals_behind(entries: EntryAudit, total: Floats, measure: Measure) -> Floats:
    """A total that is more than its parts is whole, and only lacks some of their figures."""
    sheet, given = entries.audit.sheet, np.isfinite(total)
    if entries.width > 1 or not given.any():
        return total
    for at in entries.table.columns.unclaimed() if measure is Measure.SCORE else ():
        if at < len(sheet.headers) and re.fullmatch(vocabulary.HOLE_COUNTS, squash(sheet.headers[at])):
            counts = sheet.column(at).rewritten(lambda cell: "18" if cell.startswith("F") else cell)
            played = np.where(given, figures_in(counts, Measure.SCORE), np.nan)
            if (short := np.nan_to_num(-entries.least(-played) - played, posinf=0, neginf=0)).any():
                claim = f"fewer in column {sheet.title(at)} come behind more"
                entries.audit.guesses.record(claim, "they differ", column_flag(sheet, "ignore", at))
                return total + _PART * short
    rows = np.flatnonzero(given)[:_OPENING]
    for columns in _likely_parts(entries, measure):
        opening = [[sheet.column(at)[row] for row in rows] for at in columns]
        first = np.array([read_finishes(cells, measure) for cells in opening], float)
        if _add_up(first, total[rows], measure).mean() <= 0.5:
            continue
        parts = np.array([figures_in(sheet.column(at), measure) for at in columns])
        holes = bool(re.fullmatch(vocabulary.HOLE, squash(sheet.headers[columns[0]])))
        done = _done(parts, never_zero=holes or measure is Measure.TIME).sum(axis=0)
        # The best of two runs is no sum, and so is not longer than one run.
        summed = given & _add_up(parts, total, measure)
        missed = np.where(summed, -entries.least(np.where(summed, -done, np.nan)) - done, 0)
        if missed.any():
            lines = entries.audit.lines(np.flatnonzero(missed))
            entries.audit.guesses.record(
                f"those with fewer of columns {sheet.title(columns[0])} to {sheet.title(columns[-1])} come "
                f"behind the others ({lines})",
                "their totals have fewer parts",
                column_flag(sheet, "ignore", *columns),
            )
            # A missed cut has a place, but a card that was given up has none.
            return np.where(missed > 0, NOT_FINISHED, total) if holes else total + _PART * missed
    return total


def with_sums_filled(entries: EntryAudit, total: Floats, measure: Measure) -> Floats:
    """A spreadsheet's formula may not have been copied down to the latest contests."""
    sheet, given = entries.audit.sheet, np.isfinite(total)
    if entries.width > 1 or given.all() or not given.any():
        return total
    blank = np.isnan(total) & (entries.count(given) == 0) & entries.live
    for columns in _likely_parts(entries, measure) if blank.any() else ():
        parts = np.array([figures_in(sheet.column(at), measure) for at in columns])
        filled = blank & np.isfinite(parts).any(axis=0)
        if filled.any() and _add_up(parts, total, measure)[given].mean() > 0.9:
            first, last = sheet.title(columns[0]), sheet.title(columns[-1])
            lines = entries.audit.lines(np.flatnonzero(filled))
            entries.audit.guesses.record(
                f"a blank total is the sum of columns {first} to {last} ({lines})",
                "the other totals are",
                column_flag(sheet, "ignore", *columns),
            )
            return np.where(filled, _sums(parts), total)
    return total


def _likely_parts(entries: EntryAudit, measure: Measure) -> Iterator[Sequence[int]]:
    """Columns that differ only by a number, and then all the other times, such as a triathlon's."""
    sheet, result = entries.audit.sheet, entries.table.results[measure].columns
    free = [at for at in entries.table.columns.unclaimed() if at not in result and at < len(sheet.headers)]
    numbered = defaultdict[str, list[int]](list)
    for at in free:
        numbered[re.sub(r"\d+", "#", squash(sheet.headers[at]))].append(at)
    groups = [columns for stem, columns in numbered.items() if "#" in stem]
    groups.append([at for at in free if re.fullmatch(vocabulary.NINES, squash(sheet.headers[at]))])
    if measure is Measure.TIME:
        legs = [at for at in free if not re.search("pen(alt|$)|bonus", squash(sheet.headers[at]))]
        groups.append([at for at in legs if ":" in next(filter(None, sheet.peek(at)), "")])
    yield from (columns for columns in groups if len(columns) > 1)


def _done(parts: Floats, never_zero: bool) -> Bools:
    """A scorecard has 0 for a hole that was not played, and a card game a blank for no penalty."""
    given = np.isfinite(parts)
    figures = parts[given & (parts != 0)]
    if never_zero or (len(figures) and figures.min() > _FAR_FROM_ZERO * np.median(figures) > 0):
        return given & (parts != 0)
    return given | ~(parts == 0).any()


def _add_up(parts: Floats, total: Floats, measure: Measure) -> Bools:
    """Each time may have been rounded to the second."""
    return np.abs(_sums(parts) - total) <= (len(parts) if measure is Measure.TIME else 1e-6)


def _sums(parts: Floats) -> Floats:
    sums: Floats = np.where(np.isfinite(parts), parts, 0).sum(axis=0)
    return sums

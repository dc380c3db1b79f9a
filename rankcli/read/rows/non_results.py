"""Figures such as 0 and 999 that stand for no place, time or score in a race."""

from __future__ import annotations

import re

from rankcli.lazy import Floats, np, regex
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.values.finishes import NOT_STARTED, Measure
from rankcli.text import squash

_NINES = (99, 999, 9999, 99999, 999999)
_LONG_RISE, _FEWEST_STROKES = 5, 18
_OF_A_CARD = regex(rf"{vocabulary.GOLF_HEADER}|.*(strokes|gross)\d?|course(name)?")


def without_zeros(entries: EntryAudit, order: Floats, time: Floats | None) -> Floats:
    """A 0 is a blank, unless nearly every contest has one that can be its winner's."""
    if not (zero := order == 0).any() or (entries.least(order) == 0)[np.isfinite(order)].mean() < 0.9:
        return np.where(zero, np.nan, order)
    several = (entries.count(zero) > 1)[zero].mean() > 0.5
    untimed = time is not None and np.isfinite(time).any() and not np.isfinite(time[zero]).any()
    # In a list that is in order of place, the winner does not come after the others.
    placed = np.flatnonzero(np.isfinite(order))
    steps = np.diff(order[placed])[np.diff(entries.contest[placed]) == 0]
    last = (steps < 0).sum() == zero.sum() and (steps > 0).sum() > _LONG_RISE * zero.sum()
    return (
        np.where(zero, np.nan, order)
        if several or untimed or last or entries.table.blank_is_absent
        else order
    )


def without_nines(entries: EntryAudit, order: Floats) -> Floats:
    """A start list may give everyone a place of 999, and a timing system those who have none."""
    if not (order >= _NINES[0]).any() or not (nines := np.isin(order, _NINES)).any():
        return order
    apart = (order == entries.least(order)) & (entries.count(nines) > 1)
    apart |= (order > _NINES[1]) & (order > 10 * entries.count(np.isfinite(order)))
    return np.where(nines & apart, np.nan, order)


def without_absent_zeros(entries: EntryAudit, score: Floats) -> Floats:
    """With a column for each name and no blanks, a 0 that is unlike any score is for one who was away."""
    if not entries.table.blank_is_absent or np.isnan(score).any():
        return score
    played = entries.count(score != 0) > 0
    if not (zero := played & (score == 0)).any():
        return score
    size = np.abs(score[score != 0])
    if (
        zero.sum() < max(5, 0.1 * played.sum(), 3 * (size <= 0.3 * np.median(size)).sum())
        or np.median(size) < 5
    ):
        return score
    absent = entries.audit.guesses.choose("unplaced", "absent", "0 is far commoner than any score near it")
    return np.where(zero & (absent == "absent"), np.nan, score)


def without_empty_cards(entries: EntryAudit, strokes: Floats) -> Floats:
    """A scorecard adds up to 0 for one who did not play, which would otherwise win. So would 0 seconds."""
    keys = list(map(squash, entries.audit.sheet.headers))
    cells = entries.table.results[Measure.SCORE]
    if re.search(vocabulary.DURATIONS, own := keys[cells.columns[0]]):
        return np.where(strokes == 0, np.nan, strokes)
    to_par = "par" in own or any(cell == "E" or cell.startswith("+") for cell in cells.labels.values)
    golf = any(map(_OF_A_CARD.fullmatch, keys)) and not to_par
    zero, others = strokes == 0, strokes[np.isfinite(strokes) & (strokes != 0)]
    if not (golf and zero.any() and len(others) and others.min() > 0 and np.median(others) > _FEWEST_STROKES):
        return strokes
    audit = entries.audit
    lines = entries.lines(zero)
    audit.notes.append(f"A round of 0 strokes in {audit.sheet.name} was taken as not played: {lines}.")
    return np.where(zero, NOT_STARTED, strokes)

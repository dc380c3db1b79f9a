"""A few rows of a contest whose label was left blank or mistyped, which would pass for a contest."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.lazy import Floats, Ints, np
from rankcli.numerics.keys import as_index, numbered
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.race_entrants import Entrants
from rankcli.read.tables.sheet import Sheet

_FEWEST_RUNS, _MOST_STRAYS = 4, 200
_USUALLY, _ALIKE = 0.7, 0.8


def with_strays_joined(
    sheet: Sheet, entrants: Entrants, contest: Ints, keys: Sequence[int], guesses: Guesses
) -> Ints | None:
    """Only in a file that is listed contest by contest. None if there are no such rows."""
    rows = np.flatnonzero(entrants.rows)
    own = contest[as_index(entrants.rows)]
    starts = np.flatnonzero(np.append(True, own[1:] != own[:-1]))
    label, sizes = own[starts], np.diff(starts, append=len(rows))
    if len(starts) < _FEWEST_RUNS or (alone := np.bincount(label)[label] == 1).mean() < 0.5:
        return None
    inside, blank, headless = np.zeros((3, len(starts)), bool)
    inside[1:-1] = label[:-2] == label[2:]
    for cells in (each for each in map(sheet.column, keys) if "" in each.values):
        empty = cells.take(rows[starts]).where("".__eq__)
        blank |= empty & (empty.mean() < 1 - _USUALLY)
    if entrants.place is not None:
        best = np.fmin.reduceat(entrants.place[as_index(entrants.rows)], starts)
        headless = np.isfinite(best) & (best > 1) & ((best <= 1).mean() > _USUALLY)
    odd = np.flatnonzero((inside & alone) | blank | headless)
    if not 0 < len(odd) <= _MOST_STRAYS:
        return None
    usual = np.bincount(sizes).argmax()
    joined, found = contest.copy(), list[int]()
    for run in odd.tolist():
        strays = rows[starts[run] : starts[run] + sizes[run]]
        beside = {int(joined[rows[starts[at]]]) for at in (run - 1, run + 1) if 0 <= at < len(starts)}
        fitting = []
        for other in beside - {int(joined[strays[0]])}:
            theirs = rows[joined[rows] == other]
            both = np.append(theirs, strays)
            if entrants.place is not None:
                fits = _are_one_order(entrants.place[both])
            elif inside[run]:
                fits = all(_are_alike(each[theirs[0]], each[strays[0]]) for each in map(sheet.column, keys))
            else:
                fits = len(both) == usual and (sizes == usual).mean() > _USUALLY
            fitting += [other] * bool(fits and len(np.unique(entrants.name[both])) == len(both))
        if len(fitting) == 1:
            joined[strays] = fitting[0]
            found.append(int(strays[0]))
    if not found:
        return None
    more = f", and from {len(found) - 1:,} more," * (len(found) > 1)
    claim = f"the rows from {sheet.unit} {sheet.line(found[0])}{more} belong to the contest beside them"
    guesses.record(claim, "they complete it, though their label differs", column_flag(sheet, "game", *keys))
    return numbered(joined)


def _are_one_order(places: Floats) -> bool:
    placed = np.sort(places[np.isfinite(places)])
    return not np.isnan(places).any() and np.array_equal(placed, np.arange(1, len(placed) + 1))


def _are_alike(label: str, stray: str) -> bool:
    """Table 1 and Table 2 are no slip."""
    from difflib import SequenceMatcher

    figures = [[int(each) for each in re.findall(r"\d{1,9}", cell)] for cell in (label, stray)]
    lettered = label[:-1] == stray[:-1] and label[-2:-1] == " "
    similar = SequenceMatcher(None, label[:100].lower(), stray[:100].lower()).ratio() > _ALIKE
    return not stray or label == stray or (figures[0] == figures[1] and similar and not lettered)

"""A few rows of a contest whose label was left blank or mistyped, which would pass for a contest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import as_index, numbered
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.race_entrants import Entrants
from rankcli.read.tables.sheet import Sheet

_FEWEST_RUNS, _MOST_STRAYS, _MOST_SPELT = 4, 200, 5000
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
    columns, (inside, slip) = list(map(sheet.column, keys)), np.zeros((2, len(starts)), bool)
    inside[1:-1] = label[:-2] == label[2:]
    if entrants.place is None and len(starts) <= _MOST_SPELT:
        slip = _misspelt([[cells[row] for cells in columns] for row in rows[starts].tolist()])
    odd = np.flatnonzero(
        (inside & alone) | slip | _unlabelled(columns, rows[starts]) | _headless(entrants, starts)
    )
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
            elif inside[run] or slip[run]:
                labels = [(each[theirs[0]], each[strays[0]]) for each in columns]
                # Benjamins and Benjamines are two classes, and neither comes again.
                again = any(own != stray and _recurs(columns, own, len(theirs)) for own, stray in labels)
                whole = inside[run] or (len(both) <= sizes.max() and (again or len(both) == usual))
                fits = whole and all(_are_alike(*each) for each in labels)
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


def _unlabelled(columns: Sequence[Labels], first_rows: Ints) -> Bools:
    """The runs with a blank where most have a label."""
    blank = np.zeros(len(first_rows), bool)
    for cells in (each for each in columns if "" in each.values):
        empty = cells.take(first_rows).where("".__eq__)
        blank |= empty & (empty.mean() < 1 - _USUALLY)
    return blank


def _headless(entrants: Entrants, starts: Ints) -> Bools:
    """The runs with places and no winner, where most have one."""
    if entrants.place is None:
        return np.zeros(len(starts), bool)
    best = np.fmin.reduceat(entrants.place[as_index(entrants.rows)], starts)
    return np.isfinite(best) & (best > 1) & ((best <= 1).mean() > _USUALLY)


def _misspelt(labels: Sequence[Sequence[str]]) -> Bools:
    """The runs that differ from the next or the last only by a letter too many, too few or out of turn."""

    def slipped(one: str, other: str) -> bool:
        if re.findall(r"\d+", one) != re.findall(r"\d+", other):
            return False
        short, long = sorted((one[:100], other[:100]), key=len)
        dropped = any(long[:at] + long[at + 1 :] == short for at in range(1, len(long) - 1))
        # Race AB and Race BA are two.
        turned = sorted(short) == sorted(long) and (short[:1], short[-1:]) == (long[:1], long[-1:])
        return len(short) > 4 and (dropped or turned)

    close = [
        ours != theirs
        and all(one == other or slipped(one, other) for one, other in zip(ours, theirs, strict=True))
        for ours, theirs in pairwise(labels)
    ]
    return np.array([*close, False]) | np.array([False, *close])


def _recurs(columns: Sequence[Labels], label: str, rows: int) -> bool:
    return any(cells.where(label.__eq__).sum() > rows for cells in columns)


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

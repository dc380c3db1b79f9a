"""What a race's other columns say of an entrant who did not start, or did not finish."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, Floats, np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.values import marks
from rankcli.read.values.finishes import NOT_FINISHED, NOT_STARTED, Measure, absence
from rankcli.text import fold, squash

_MOST_STATUSES = 10_000


def with_remarks(entries: EntryAudit, order: Floats, present: Bools) -> Floats:
    """Beside a blank or NC, a column may say DNS, DNF, 0 laps or no odds. A place in figures stands."""
    table, order = entries.table, order.copy()
    timed = next(iter(table.results)) is not Measure.PLACE
    if not len(open_ := np.flatnonzero(present & (timed | ~np.isfinite(order)))):
        return order
    for name, load in table.facts.items():
        if re.search(f"{vocabulary.REMARK_HEADER}|{vocabulary.FINISH_REMARKS}", key := squash(name)):
            # Two letters may be a code for anything, except in place of a time.
            said = _absences(load().take(open_), 2 if re.search("time|mark|finals|^result$", key) else 3)
            if re.search(r"\d", key):  # one who missed the third race may still have a total
                said[np.isfinite(order[open_])] = np.nan
            order[open_[said == NOT_STARTED]] = NOT_STARTED
            order[open_[(said == NOT_FINISHED) & (order[open_] != NOT_STARTED)]] = NOT_FINISHED
        elif key in ("dns", "scratched"):
            order[np.isnan(order) & load().where(lambda cell: cell.lower() in vocabulary.YES)] = NOT_STARTED
        elif np.isnan(order[open_]).any():
            order = _with_statuses(order, load())
    for name, load in table.facts.items():
        if re.fullmatch(vocabulary.LAPS, squash(name)):
            away = load().where("0".__eq__)
            results = next(iter(table.results.values())).labels
            order[away & results.where(lambda cell: fold(cell) == vocabulary.FELL_OR_FAILED)] = np.nan
        elif re.fullmatch(vocabulary.STARTING_PRICES, squash(name)):
            away = load().where(marks.is_blank)
            away &= away[np.isfinite(order)].mean() < 0.01 if np.isfinite(order).any() else False
        else:
            continue
        order[np.isnan(order) & (entries.count(np.isfinite(order)) > 0) & away] = NOT_STARTED
    return order


def _absences(cells: Labels, shortest: int) -> Floats:
    return cells.map(lambda cell: absence(cell) if len(cell) >= shortest else None, float)


def _with_statuses(order: Floats, cells: Labels) -> Floats:
    """Under any header, words such as DNS that no finisher has say why a result is blank."""
    if len(cells.values) > _MOST_STATUSES:
        return order
    said = _absences(cells, 3)
    telling = np.isinf(said)
    return order if np.isfinite(order[telling]).any() else np.where(telling & np.isnan(order), said, order)

"""A race's time, where the first column so called is a split or the time of day."""

from __future__ import annotations

import re

from rankcli.lazy import Floats, np, regex
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import Found, first_figures, measures_named
from rankcli.read.columns.probe import Probe
from rankcli.read.values.finishes import Measure

_CLOCK = regex(r"\d+(:\d\d)+([.,]\d+)?")
_DAWN, _DAY = 6 * 3600, 24 * 3600
# A gun time or a second run is not this much longer, and a total is.
_LONGER = 1.4


def with_whole_time(probe: Probe, found: Found, guesses: Guesses) -> Found:
    sheet, column = probe.sheet, found[Measure.TIME][0]
    clocks = [at for at in probe.columns.unclaimed() if probe.mostly(at, _CLOCK.fullmatch)]
    if column not in clocks or len(clocks) < 2 or not probe.columns.keys[column]:
        return found
    times = {at: np.nan_to_num(first_figures(probe, at, Measure.TIME), posinf=0, neginf=0) for at in clocks}
    usual = {at: float(np.median(each[each > 0])) if each.any() else 0 for at, each in times.items()}
    if len(durations := _durations(probe, column, times[column], usual)) == 1:
        best, why = durations[0], "the other is a time of day"
    else:
        best, why = max([column, *_totals(probe, column, times)], key=usual.__getitem__), "it is the longest"
        if usual[best] <= _LONGER * usual[column]:
            return found
    claim = f"column {sheet.title(best)} is time, and not column {sheet.title(column)}"
    guesses.record(claim, why, column_flag(sheet, "time", column), column_flag(sheet, "time", best))
    return found | {Measure.TIME: [best]}


def _durations(probe: Probe, column: int, own: Floats, usual: dict[int, float]) -> list[int]:
    """Far shorter times under a word for a result, beside a plain Time that runs from morning to night."""
    keys, own = probe.columns.keys, own[own > 0]
    if keys[column] != "time" or not len(own) or own.min() < _DAWN or own.max() >= _DAY:
        return []
    return [
        at for at in usual if measures_named(keys[at]) and "lap" not in keys[at] and 2 * usual[at] < _DAWN
    ]


def _totals(probe: Probe, column: int, times: dict[int, Floats]) -> list[int]:
    """Those under the same header, and any that adds up the rest."""
    keys, total = probe.columns.keys, np.sum(list(times.values()), axis=0)
    return [
        at
        for at, own in times.items()
        if re.fullmatch(f"{keys[column]}\\d?", keys[at])
        or np.mean(np.abs(2 * own - total) <= len(times)) > 0.8
    ]

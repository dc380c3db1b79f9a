"""A finishing time under an unknown header, among the splits."""

from __future__ import annotations

import re
from collections.abc import Collection

from rankcli.lazy import np, regex
from rankcli.read import vocabulary
from rankcli.read.columns.measures import Found, first_figures
from rankcli.read.columns.probe import Probe
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind

_DURATION = regex(r"\d[:'hm] ?\d", re.IGNORECASE)
_FEWEST_TIMES = 8
# A gun time is within this share of the net time, and a split is not.
_NEARLY = 0.9


def finish_times(probe: Probe, whole: Collection[int]) -> Found:
    """The longest of the durations is the finish. A count from 1 that it rises with is the place."""
    times = {}
    for at in whole:
        if probe.mostly(at, _DURATION.search) and probe.kind(at) is not Kind.DATE:
            seconds = first_figures(probe, at, Measure.TIME)
            distinct = np.unique(seconds[np.isfinite(seconds)])
            # Times of day are round, and are shared by all who start together.
            if len(distinct) >= max(_FEWEST_TIMES, 0.3 * len(seconds)) and (distinct % 5 != 0).mean() > 0.3:
                times[at] = seconds
    if not times:
        return {}
    usual = {at: np.median(seconds[np.isfinite(seconds)]) for at, seconds in times.items()}
    finishes = [at for at in times if usual[at] >= _NEARLY * max(usual.values())]
    if any(re.match("swim|bike", key) for key in probe.columns.keys):
        finishes = [at for at in finishes if not probe.columns.keys[at].startswith("run")]
    for place in whole:
        places = first_figures(probe, place, Measure.PLACE)
        if (
            places[0] == 1
            and np.mean(places[1:] == places[:-1] + 1) >= 0.8
            and not re.search("bib|id|no", probe.columns.keys[place])
        ):
            for at in finishes:
                if np.mean(times[at][1:] >= times[at][:-1]) >= 0.9:
                    return {Measure.PLACE: [place], Measure.TIME: [at]}
    finishes = [at for at in finishes if re.search("net|chip", probe.columns.keys[at])] or finishes
    # The longest of several numbered times is only one of them.
    stems = [re.sub(r"\d+", "0", probe.columns.keys[at]) for at in times]
    finishes = [
        at
        for at, stem in zip(times, stems, strict=True)
        if at in finishes and ("0" not in stem or stems.count(stem) < 2)
    ]
    if not any(probe.columns.keys):
        # With no headers, the finish is the last of the times by which the rows are sorted.
        rising = [at for at in times if np.mean(times[at][1:] >= times[at][:-1]) >= 0.95]
        if rising:
            return {Measure.TIME: rising[-1:]}
        # Or it is the only figure but a start number.
        numbers = [at for at in whole if probe.kind(at) is Kind.NUMBER]
        ids = all(len(set(probe.cells(at))) == len(probe.cells(at)) for at in numbers)
        return {Measure.TIME: list(times)} if len(times) == 1 and len(numbers) < 2 and ids else {}
    worded = len(finishes) == 1 and re.search(vocabulary.FINISH_WORDS, probe.columns.keys[finishes[0]])
    return {Measure.TIME: finishes} if worded else {}

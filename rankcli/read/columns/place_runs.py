"""Places under an unknown header, which count up from 1 in each contest."""

from __future__ import annotations

import re

from rankcli.lazy import Floats, Ints, np
from rankcli.numerics.keys import steps_along
from rankcli.read import vocabulary
from rankcli.read.columns.entrant_search import (
    have_regulars,
    runs_of_places,
)
from rankcli.read.columns.measures import Found, first_figures
from rankcli.read.columns.probe import Probe
from rankcli.read.values.finishes import Measure, absence
from rankcli.read.values.kinds import Kind

_STARTS = f"{vocabulary.START_NUMBERS}|grid|start|draw|lane|seed|qual"
_FEWEST_STEPS, _MOST_COLUMNS = 6, 30


def places_in_runs(probe: Probe) -> Found:
    """Places count up from 1 again and again."""
    places = [
        at
        for at in probe.columns.unclaimed()
        if not re.search(f"{vocabulary.COUNTERS}|{vocabulary.NOT_OUTCOMES}", probe.columns.keys[at])
        and (run := runs_of_places(probe.cells(at)))
        # A program numbers the rows of each page from 0, but no name is on two pages.
        and (probe.cells(at)[0] != "0" or have_regulars(probe, run))
    ]
    if len(places) != 1:
        return {}
    # Start numbers count up too, and then the places are in no order.
    run = runs_of_places(probe.cells(places[0]))
    rivals = (at for at in probe.columns.unclaimed() if at != places[0] and probe.kind(at) is Kind.NUMBER)
    ended = any(map(absence, probe.sample(places[0])))
    rivals = (at for at in rivals if not re.search(_STARTS, probe.columns.keys[at]))
    return (
        {}
        if not ended and any(_are_shuffled_places(probe, at, run) for at in rivals)
        else {Measure.PLACE: places}
    )


def _follows_a_figure(probe: Probe, column: int, places: Floats, runs: Ints) -> bool:
    """Places, unlike a draw, have non-finishers among them or go with some other figure."""
    for at in probe.columns.unclaimed()[:_MOST_COLUMNS]:
        if at != column and probe.kind(at) is Kind.NUMBER:
            figures = probe.figures(at)
            steps = steps_along(runs, places, figures, np.isfinite(places) & np.isfinite(figures))
            if max((steps > 0).sum(), (steps < 0).sum()) > max(_FEWEST_STEPS, 0.9 * len(steps)):
                return True
    return bool(np.isinf(places).any())


def _are_shuffled_places(probe: Probe, column: int, run: list[int]) -> bool:
    """Whether each run has a 1 and no figure twice, in an order of its own."""
    places = first_figures(probe, column, Measure.PLACE)
    placed, runs = np.isfinite(places), np.array(run)
    once = len(set(zip(runs[placed], places[placed], strict=True))) >= 0.95 * placed.sum()
    mixed = np.mean(np.diff(places[placed]) == 1) < 0.5 if placed.sum() > 1 else False
    return bool(
        once
        and mixed
        and _follows_a_figure(probe, column, places, runs)
        and len(set(runs[places == 1])) >= 0.9 * run[-1]
    )

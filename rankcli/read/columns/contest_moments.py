"""Contests whose rows were each stamped as they were saved."""

from __future__ import annotations

from collections.abc import Sequence

from rankcli.lazy import Ints, np
from rankcli.model.labels import Labels
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import Entrants
from rankcli.read.values import clocks
from rankcli.read.values.kinds import Kind

_PAUSES = {"2 seconds": 2, "a minute": 60, "ten minutes": 600}


def by_close_moments(
    probe: Probe, entrants: Entrants, columns: Sequence[int], guesses: Guesses
) -> tuple[Ints, list[int]] | None:
    """The shortest pause that leaves nobody alone, if nobody is then in a contest twice."""
    for at in (
        at for at in columns if probe.kind(at) is Kind.DATE and probe.mostly(at, lambda cell: ":" in cell)
    ):
        cells = probe.sheet.column(at)
        days, times, _ = zip(*map(clocks.split_stamp, cells.values), strict=True)
        day = cells.spread(Labels.of(days).codes, np.intp)
        moment = (2 * day + np.nan_to_num(cells.spread(times, float))) * clocks.DAY
        order, contest = np.argsort(moment, kind="stable"), np.zeros(len(moment), np.intp)
        for words, pause in _PAUSES.items():
            contest[order] = np.cumsum(np.diff(moment[order], prepend=moment[order[0]]) > pause)
            if entrants.repeats(contest):
                break
            if (np.bincount(contest[entrants.rows]) != 1).all() and entrants.are_whole(contest):
                claim = f"rows within {words} of each other in column {probe.sheet.title(at)} are one contest"
                guesses.record(claim, "each entrant is then in a contest once", "--column game=HEADER")
                return contest, [at]
    return None

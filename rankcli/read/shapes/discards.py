"""A sailor's discarded place is in brackets, which a spreadsheet takes for a minus."""

from __future__ import annotations

import re

from rankcli.lazy import np
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.probe import Probe
from rankcli.read.values.finishes import Measure, measure_in

_FEWEST_RACES = 3


def with_discards_restored(probe: Probe, guesses: Guesses) -> Probe:
    """Only where each minus is on one of an entrant's worst figures, and all are then places."""
    sheet, races = probe.sheet, probe.columns.given("game") or probe.columns.headed(vocabulary.RACE_COLUMN)
    if len(races) < _FEWEST_RACES:
        return probe
    figures = np.nan_to_num([probe.figures(at) for at in races])
    dropped = figures < 0
    best_dropped = np.where(dropped, -figures, np.inf).min(axis=0)
    if not 0 < 2 * dropped.sum() < (figures != 0).sum() or (best_dropped < figures.max(axis=0)).any():
        return probe
    places = [list(map(_in_brackets, probe.cells(at))) for at in races]
    if measure_in(places, len(places[0])) is not Measure.PLACE:
        return probe
    claim = "a minus marks a discarded place"
    guesses.record(claim, "it is always on an entrant's worst", "other --column flags", matters=False)
    return Probe(
        sheet.with_columns({at: sheet.column(at).rewritten(_in_brackets) for at in races}), probe.columns
    )


def _in_brackets(cell: str) -> str:
    return re.sub(r"^-(\d+(\.\d+)?)$", r"(\1)", cell)

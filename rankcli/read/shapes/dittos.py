"""Cells that say "the same as above"."""

from __future__ import annotations

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read.columns.probe import Probe
from rankcli.read.tables.sheet import Sheet

# The word itself is a name in some games.
_MARKS = frozenset({'"', "”", "“", "〃", "″", '-"-', "-||-"})


def with_dittos_filled(probe: Probe) -> Sheet:
    sheet, columns = probe.sheet, range(len(probe.sheet.headers))
    filled = {at: _filled(sheet.column(at)) for at in columns if not _MARKS.isdisjoint(probe.cells(at))}
    return sheet.with_columns(filled) if filled else sheet


def _filled(cells: Labels) -> Labels:
    own = np.arange(len(cells.codes)) * ~cells.where(_MARKS.__contains__)
    return cells.take(np.maximum.accumulate(own)).in_use()

"""Cells that say "the same as above"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read.tables.sheet import Sheet

# The word itself is a name in some games.
_MARKS = frozenset({'"', "”", "“", "〃", "″", '-"-', "-||-"})


def with_dittos_filled(sheet: Sheet) -> Sheet:
    """Each column is filled as it is loaded."""

    def head(at: int) -> Sequence[str] | None:
        return cells if _MARKS.isdisjoint(cells := sheet.peek(at)) else None

    return replace(sheet, column=cache(lambda at: _filled(sheet.column(at))), head=head)


def _filled(cells: Labels) -> Labels:
    if _MARKS.isdisjoint(cells.values):
        return cells
    own = np.arange(len(cells.codes)) * ~cells.where(_MARKS.__contains__)
    return cells.take(np.maximum.accumulate(own)).in_use()

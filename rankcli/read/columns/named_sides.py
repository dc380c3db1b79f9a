"""Sides that only the winner's column tells apart, as in `Europe 1,Europe 2,USA 1,USA 2,winner`."""

from __future__ import annotations

from rankcli.read.columns.headers import words_of
from rankcli.read.columns.member_headers import MARKS, SIDE_WORDS, is_a_member
from rankcli.read.columns.pool import may_hold_names
from rankcli.read.columns.probe import Probe
from rankcli.read.values import marks


def sides_named_by_winners(probe: Probe) -> dict[str, tuple[int, ...]]:
    """Each side's columns, under its role. Empty unless both have as many, and more than one."""
    if probe.columns.forced or not (winners := probe.columns.named("winner")):
        return {}
    cells = (cell for cell in probe.sample(winners[0]) if not marks.is_draw(cell))
    labels = {frozenset(words_of(cell)) - SIDE_WORDS for cell in cells}
    if len(labels) != 2 or any(label <= MARKS for label in labels):
        return {}
    first, second = sorted(
        tuple(at for at in probe.columns.unclaimed() if _heads_a_member(probe, at, label)) for label in labels
    )
    equal = len(first) == len(second) > 1 and set(first).isdisjoint(second)
    return {"team1": first, "team2": second} if equal else {}


def _heads_a_member(probe: Probe, column: int, label: frozenset[str]) -> bool:
    words = words_of(probe.sheet.headers[column])
    rest = ["player", *(word for word in words if word not in label)]
    return label < set(words) and is_a_member(rest) and may_hold_names(probe, column)

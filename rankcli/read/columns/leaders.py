"""A column for one member of each side, such as its spymaster, beside the list of the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import permutations

from rankcli.read import vocabulary
from rankcli.read.columns.layout import Layout
from rankcli.read.columns.member_headers import header_words
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import role_names
from rankcli.read.tables.sheet import Sheet


def sides_with_leaders(probe: Probe, sheet: Sheet, layout: Layout) -> dict[str, tuple[int, ...]]:
    """Each side's columns, under its role. `sheet` has the members of the lists."""
    if sheet.pairing or layout.further_roles or any(map(probe.forced, layout.teams)):
        return {}
    lists = [[set(sheet.members.get(cell, [cell])) for cell in sheet.peek(at)] for at in layout.teams]
    ours, theirs = (set(header_words(sheet.headers[at])) for at in layout.teams)
    for pair in permutations(_columns_of_outsiders(probe, list(map(set.union, *lists))), 2):
        one, other = (set(header_words(sheet.headers[at])) for at in pair)
        if (ours - theirs) & (one - other) and (theirs - ours) & (other - one):
            return dict(zip(role_names(layout.family), zip(pair, layout.teams, strict=True), strict=True))
    return {}


def _columns_of_outsiders(probe: Probe, rows: Sequence[set[str]]) -> list[int]:
    """Those of players who are in other games' sides, but never in their own row's."""
    everyone = set[str]().union(*rows) - {""}
    return [
        at
        for at in probe.columns.unclaimed()
        if not re.search(f"{vocabulary.OFFICIALS}|coach|sub", probe.columns.keys[at])
        and probe.mostly(at, everyone.__contains__)
        and not any(cell in row for cell, row in zip(probe.sheet.peek(at), rows, strict=False) if cell)
    ]

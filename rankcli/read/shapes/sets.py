"""A column for each set, or two."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from rankcli.lazy import regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.columns.headers import sided_columns
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind

_SET = regex(
    rf"(?:{vocabulary.SETS})(\d)|(\d)(?:st|nd|rd|th)(?:{vocabulary.SETS})|^(?:[pt][12])?[sg](\d)(?:[pt][12])?$"
)


def find_sets(probe: Probe, family: str, teams: Pair) -> list[tuple[int, ...]]:
    """Each set's column, or its two columns in the order of the teams."""
    by_number = defaultdict(list)
    # Score 1 and Score 2 are the two sides', unless there is a third.
    sets_scored = "score3" in (keys := probe.columns.keys) and probe.kind(keys.index("score3")) is Kind.SCORE
    for at, key in enumerate(keys):
        key = re.sub(r"^score(?=\d$)", "set", key) if sets_scored and not probe.forced(at) else key
        if at not in teams and (found := _SET.search(key)) and probe.kind(at) is not Kind.TEXT:
            by_number[max(found.groups(""))].append(at)
    sets = [tuple(columns) for _, columns in sorted(by_number.items())]
    if len(sets) < 2 or {(len(columns), probe.kind(columns[0])) for columns in sets[:2]} not in (
        {(1, Kind.SCORE)},
        {(2, Kind.NUMBER)},
    ):
        return []
    sides = {
        each.column: each.side
        for each in sided_columns(tuple(_SET.sub("score", key) for key in probe.columns.keys))
        if each.family == family
    }

    def in_order(columns: tuple[int, ...]) -> tuple[int, ...]:
        marked = {sides.get(at) for at in columns} == {0, 1}
        return columns[:: -1 if (sides[columns[0]] if marked else teams[1] < teams[0]) else 1]

    return [in_order(columns) for columns in sets if len(columns) == len(sets[0])]


def joined_sets(sheet: Sheet, sets: Sequence[tuple[int, ...]]) -> Labels:
    """Each row's sets as one cell would have them. A set that was not needed is blank, or 0-0."""

    def text(row: int) -> str:
        scores = [[sheet.column(at)[row] for at in columns] for columns in sets]
        played = ["-".join(cells) for cells in scores if not all(map(marks.is_blank, cells))]
        return " ".join(score for score in played if not re.fullmatch("0 ?[-:] ?0", score))

    return sheet.combined([at for columns in sets for at in columns], text)

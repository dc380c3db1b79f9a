"""The columns of one side's members, in a file with a row for each side."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, combinations, groupby

from rankcli.read import vocabulary
from rankcli.read.columns.measures import only_measure
from rankcli.read.columns.member_headers import (
    header_words,
    is_a_member,
)
from rankcli.read.columns.pool import MOST_COLUMNS, are_apart, find_pool, linked, may_hold_names
from rankcli.read.columns.probe import Probe
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind

_MOST_MIRRORED = 20


def one_side(probe: Probe) -> tuple[int, ...]:
    """The members' columns, where a game's id is on two rows in turn and each row has other names."""
    games, headers = probe.columns.named("game"), probe.sheet.headers
    free = probe.columns.unclaimed()[:MOST_COLUMNS] if games else []
    members = tuple(at for at in free if is_a_member(header_words(headers[at])) and may_hold_names(probe, at))
    members = (
        members if len(members) > 1 or not games else tuple(find_pool(probe) or _mirrored_pair(probe, free))
    )
    if len(members) < 2:
        return ()
    ids = list(accumulate(probe.cells(games[0]), _own_or_above))
    names = [set(row) - {""} for row in zip(*map(probe.names, members), strict=True)]
    runs = [list(run) for _, run in groupby(range(len(ids)), ids.__getitem__)]
    met = sum(len(run) == 2 and not names[run[0]] & names[run[1]] for run in runs)
    return members if met >= 0.9 * len(runs) and are_apart(probe, members) else ()


def have_own_rows(probe: Probe, player: int, partner: int) -> bool:
    """Whether each pair is listed both ways round."""
    pairs = Counter(zip(probe.names(player), probe.names(partner), strict=True))
    return sum(times for pair, times in pairs.items() if pairs[pair[::-1]] == times) > 0.9 * pairs.total()


def _own_or_above(above: str, cell: str) -> str:
    return cell or above


def _mirrored_pair(probe: Probe, columns: Sequence[int]) -> list[int]:
    """Two columns of names are partners where a row has one result, or the row above's figures turned."""
    numbers = [probe.cells(at) for at in columns if probe.kind(at) is Kind.NUMBER][:_MOST_MIRRORED]
    if has_two_results(probe, columns) and not any(
        len(set(one)) > 2 and one != other and one[::2] == other[1::2] and one[1::2] == other[::2]
        for one, other in combinations(numbers, 2)
    ):
        return []
    pairs = [
        pool for pool in linked(probe, [at for at in columns if may_hold_names(probe, at)]) if len(pool) == 2
    ]
    return pairs[0] if len(pairs) == 1 else []


def has_two_results(probe: Probe, columns: Sequence[int]) -> bool:
    """Whether anything could say which of two names in a row won."""
    keys = probe.columns.keys
    numbers = [at for at in columns if probe.kind(at) is Kind.NUMBER][:_MOST_MIRRORED]
    worded = {at for at in numbers if only_measure(keys[at]) is Measure.SCORE}
    scores = [at for at in numbers if at in worded or re.search(vocabulary.SCORE_WORDS, keys[at])]
    said = any(
        probe.kind(at) is Kind.SCORE or re.search(f"{vocabulary.WINNERS}|result", keys[at]) for at in columns
    )
    return said or len(scores) != 1 or any(probe.columns.marked_sides(scores[0], at) for at in numbers)

"""Rows that are two to a game, one for each side, which only their opposite results may show."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations

from rankcli.lazy import Ints, np, regex
from rankcli.numerics.keys import identify, occurrence
from rankcli.read import vocabulary
from rankcli.read.columns.measures import SIDE_HEADERS, measures_named
from rankcli.read.columns.member_headers import SIDE_WORDS, header_words, is_a_member
from rankcli.read.columns.pool import are_apart, linked, may_hold_names
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_rows import has_two_results
from rankcli.read.columns.sides import Pair
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind

# A column's two cells in each game.
Cells = Sequence[tuple[str, str]]
_FIGURES = regex(r"\d+")
_MOST_COLUMNS, _MOST_ROWS, _MOST_PAIRS = 60, 20_000, 200
# Games of two opponents have opposite results, row after row, by a chance that halves with each pair.
_FEWEST_PAIRS, _FEWEST_WITH_AN_ID = 6, 3


def opposed_rows(probe: Probe, teams: Pair | None) -> tuple[list[int], Ints] | None:
    """The columns of a side's members, and each row's game. By their headers, `teams` would be opponents."""
    sheet, columns = probe.sheet, probe.columns
    free = columns.unclaimed()[:_MOST_COLUMNS]
    if not (members := _members(probe, free, teams)):
        return None
    keys = {at for role in ("date", "number", "game") for at in columns.named(role)}
    keys |= {at for at in free if probe.heads_contests(at)}
    keys = {at for at in keys if not re.search(vocabulary.NOT_GAME_DATES, columns.keys[at])}
    opening = sheet.first_rows(_MOST_ROWS)
    game = _in_twos(opening, keys)
    rows = np.argsort(game, kind="stable")
    rows = rows[np.bincount(game)[game[rows]] == 2]
    pairs = rows.reshape(-1, 2)[:_MOST_PAIRS].tolist()
    fewest = _FEWEST_WITH_AN_ID if columns.named("game") else _FEWEST_PAIRS
    if len(pairs) < fewest or 2 * len(rows) < len(game):
        return None

    def cells(column: int) -> list[tuple[str, str]]:
        labels = opening.column(column)
        return [(labels[one], labels[other]) for one, other in pairs]

    if not _are_rivals(list(map(cells, members))):
        return None
    others = [at for at in (*free, *columns.forced) if at not in members and at not in keys]
    figures = [cells(at) for at in others if probe.kind(at) is Kind.NUMBER]
    opposed = any(_are_opposite(probe, at, cells(at)) for at in others)
    opposed = opposed or any(_are_mirrored(*both) for both in combinations(figures, 2))
    if not (opposed or teams or has_two_results(probe, others)):
        # One score to a row needs another row, which labels or the keys must then show.
        labelled = any(columns.keys[at] in SIDE_HEADERS and _differ(cells(at)) for at in others)
        opposed = labelled or np.array_equal(game, _numbered(opening, keys))
    return (members, _in_twos(sheet, keys)) if opposed else None


def _members(probe: Probe, free: Sequence[int], teams: Pair | None) -> list[int]:
    words = {at: header_words(probe.sheet.headers[at]) for at in free}
    if teams and any(at not in words or SIDE_WORDS.intersection(words[at]) for at in teams):
        return []
    texts = [at for at in free if may_hold_names(probe, at)]
    if len(worded := [at for at in texts if is_a_member(words[at])]) > 1:
        return worded if are_apart(probe, worded) else []
    pools = [pool for pool in linked(probe, texts) if len(pool) > 1]
    return pools[0] if len(pools) == 1 else []


def _numbered(sheet: Sheet, keys: set[int]) -> Ints:
    return identify(np.zeros(sheet.length), *(sheet.column(at).codes for at in sorted(keys)))


def _in_twos(sheet: Sheet, keys: set[int]) -> Ints:
    """Rows that agree in the `keys` are taken two at a time."""
    group = _numbered(sheet, keys)
    return identify(group, occurrence(group) // 2)


def _are_rivals(members: Sequence[Cells]) -> bool:
    """Whether nobody is in both rows of a game."""
    sides = (map(set, zip(*game, strict=True)) for game in zip(*members, strict=True))
    return _nearly_all([all(map(marks.is_blank, ours & theirs)) for ours, theirs in sides])


def _are_opposite(probe: Probe, column: int, cells: Cells) -> bool:
    """A win and a loss, first and second, or 21-15 and 15-21."""
    if probe.kind(column) is Kind.SCORE:
        scores = [[_FIGURES.findall(cell)[:2] for cell in both] for both in cells if both[0] != both[1]]
        return len(set(cells)) > 2 and 2 * len(scores) > len(cells) and all(a == b[::-1] for a, b in scores)
    worded = {Measure.PLACE, Measure.WINNER} & dict(measures_named(probe.columns.keys[column])).keys()
    decided = [(one, other) for one, other in cells if not (one == other and marks.is_draw(one))]
    return bool(worded or probe.mostly(column, marks.is_won_or_lost)) and _differ(decided)


def _differ(cells: Cells) -> bool:
    """Whether each game has one of each of two values."""
    two = len({cell for both in cells for cell in both}) == 2
    return two and len(cells) >= _FEWEST_WITH_AN_ID and _nearly_all([one != other for one, other in cells])


def _are_mirrored(ours: Cells, theirs: Cells) -> bool:
    varied = len(set(ours)) > 2 and ours != theirs
    return varied and _nearly_all([one == other[::-1] for one, other in zip(ours, theirs, strict=True)])


def _nearly_all(tests: Sequence[bool]) -> bool:
    return sum(tests) >= 0.95 * len(tests)

"""A row for each side, whose partners look like opponents until the next row has the opposite result."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations

from rankcli.lazy import Ints, np, regex
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, occurrence, run_starts
from rankcli.read import vocabulary
from rankcli.read.columns.measures import SIDE_HEADERS, entrant_columns, measures_named
from rankcli.read.columns.member_headers import SIDE_WORDS, header_words, is_a_member
from rankcli.read.columns.pool import are_apart, linked, may_hold_names
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.columns.side_rows import has_two_results
from rankcli.read.columns.sides import Pair
from rankcli.read.shapes.matchups import likely_matchup, split_matchup
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind

# A column's cells, game by game.
Cells = list[tuple[str, ...]]
_FIGURES = regex(r"\d+")
_MOST_COLUMNS, _MOST_ROWS, _MOST_GAMES, _MOST_SIDES = 60, 20_000, 200, 4
# Rows of two opponents have opposite results by a chance that halves with each pair of them.
_FEWEST_GAMES, _FEWEST_WITH_AN_ID = 6, 3


def opposed_rows(probe: Probe, teams: Pair | None) -> tuple[list[int], Ints] | None:
    """The columns of a side's members, and each row's game. By their headers, `teams` would be opponents."""
    sheet, columns = probe.sheet, probe.columns
    free = columns.unclaimed()[:_MOST_COLUMNS]
    if not (members := _members(probe, free, teams)):
        return None
    keys = {at for role in ("date", "number", "game") for at in columns.named(role)}
    keys |= {at for at in free if probe.heads_contests(at)}
    keys = {at for at in keys if not re.search(vocabulary.NOT_GAME_DATES, columns.keys[at])}
    others = [at for at in (*free, *columns.forced) if at not in members and at not in keys]
    opening = sheet.first_rows(_MOST_ROWS)
    group = _grouped(opening, keys)
    largest = np.bincount(group).max()
    # One name to a row is read as a race is, unless a day's rows are several games of two.
    most_sides = _MOST_SIDES if members[1:] else 2 * (largest > 2 or likely_matchup(probe) in members)
    for size in range(2, min(largest, most_sides) + 1):
        game = _in_blocks(group, size)
        rows = np.argsort(game, kind="stable")
        rows = rows[np.bincount(game)[game[rows]] > 1]
        games = [each.tolist() for each in np.split(rows, run_starts(game[rows])[1:])[:_MOST_GAMES]]
        fewest = _FEWEST_WITH_AN_ID if columns.named("game") and size == 2 else _FEWEST_GAMES
        cells = partial(_cells, opening, games)
        if len(games) < fewest or 2 * len(rows) < len(game) or not _are_rivals(list(map(cells, members))):
            continue
        # One score to a row needs another row, which labels or the keys must then show.
        unscored = not teams and len(members) > 1 and not has_two_results(probe, others)
        labelled = any(columns.keys[at] in SIDE_HEADERS and _each_once(cells(at)) for at in others)
        if (unscored and (labelled or np.array_equal(game, group))) or _are_opposed(probe, others, cells):
            return members, _in_blocks(_grouped(sheet, keys), size)
    return None


def with_games(sheet: Sheet, columns: Columns, game: Ints) -> tuple[Sheet, int]:
    """With a column that tells the games apart: the file's own if it will do, as it gives the order."""
    for at in columns.named("game"):
        if identify(game, sheet.column(at).codes).max() == game.max() == len(sheet.column(at).values) - 1:
            return sheet, at
    firsts = np.unique(game, return_index=True)[1].tolist()
    labels = Labels(game, [f"from row {row + 1}" for row in firsts])
    return sheet.with_columns({len(sheet.headers): labels}, ["group of rows"]), len(sheet.headers)


def _members(probe: Probe, free: Sequence[int], teams: Pair | None) -> list[int]:
    words = {at: header_words(probe.sheet.headers[at]) for at in free}
    if teams and any(at not in words or SIDE_WORDS.intersection(words[at]) for at in teams):
        return []
    texts = [at for at in free if may_hold_names(probe, at)]
    if len(worded := [at for at in texts if is_a_member(words[at])]) > 1:
        return worded if are_apart(probe, worded) else []
    if pools := [pool for pool in linked(probe, texts) if len(pool) > 1]:
        return pools[0] if len(pools) == 1 else []
    if teams:
        return []
    if (shared := likely_matchup(probe)) is not None:
        return [shared]
    # Under one id or beside a team, rows that win and lose in turn may be partners who sit across a table.
    keys = probe.columns.keys
    named = [at for at in entrant_columns(keys) if at in texts][:1]
    sided = any(keys[at] in SIDE_HEADERS for at in free if at not in named)
    return [] if sided or probe.columns.named("game") else named


def _grouped(sheet: Sheet, keys: Iterable[int]) -> Ints:
    """A number for the rows that agree in the `keys`."""
    return identify(np.zeros(sheet.length), *(sheet.column(at).codes for at in sorted(keys)))


def _in_blocks(group: Ints, size: int) -> Ints:
    return identify(group, occurrence(group) // size)


def _cells(sheet: Sheet, games: Sequence[Sequence[int]], column: int) -> Cells:
    labels = sheet.column(column)
    return [tuple(map(labels.__getitem__, rows)) for rows in games]


def _are_rivals(members: Sequence[Cells]) -> bool:
    """Whether nobody is in a game twice. Partners who share one column are in one cell."""
    games = ([cell for own in game for cell in own] for game in zip(*members, strict=True))
    if len(members) == 1:
        games = ([name for cell in game for name in (split_matchup(cell) or (cell,))[:2]] for game in games)
    named = ([name for name in game if not marks.is_blank(name)] for game in games)
    return _nearly_all([len(set(names)) == len(names) for names in named])


def _are_opposed(probe: Probe, columns: Sequence[int], cells: Callable[[int], Cells]) -> bool:
    """A win beside losses, first beside second, or 21-15 beside 15-21, in one column or in two."""
    for at in columns:
        worded = {Measure.PLACE, Measure.WINNER} & dict(measures_named(probe.columns.keys[at])).keys()
        if probe.kind(at) is Kind.SCORE:
            scores = [[(*_FIGURES.findall(cell), "", "") for cell in game] for game in cells(at)]
            if _are_mirrored(*([tuple(each[side] for each in game) for game in scores] for side in (0, 1))):
                return True
        elif worded or probe.mostly(at, marks.is_won_or_lost):
            decided = [game for game in cells(at) if not all(map(marks.is_draw, game))]
            if len(decided) >= _FEWEST_WITH_AN_ID and _have_a_winner(decided):
                return True
    figures = [cells(at) for at in columns if probe.kind(at) is Kind.NUMBER]
    return any(_are_mirrored(*both) for both in combinations(figures, 2))


def _have_a_winner(cells: Cells) -> bool:
    """Whether one of a few values is in each game once."""
    values = {cell for game in cells for cell in game}
    few = len(values) <= max(map(len, cells))
    return few and any(_nearly_all([game.count(value) == 1 for game in cells]) for value in values)


def _each_once(cells: Cells) -> bool:
    """Whether every game has the same labels, one to a row."""
    labels = sorted({cell for game in cells for cell in game})
    return _nearly_all([sorted(game) == labels for game in cells])


def _are_mirrored(ours: Cells, theirs: Cells) -> bool:
    both = list(zip(ours, theirs, strict=True))
    varied = len(set(ours)) > 2 and 2 * sum(one != other for one, other in both) > len(both)
    return varied and _nearly_all([one == other[::-1] for one, other in both])


def _nearly_all(tests: Sequence[bool]) -> bool:
    return sum(tests) >= 0.95 * len(tests)

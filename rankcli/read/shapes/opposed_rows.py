"""A row for each side, whose partners look like opponents until the next row has the opposite result."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby

from rankcli.lazy import Ints, np, regex
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, last_given, occurrence, run_starts
from rankcli.read import vocabulary
from rankcli.read.columns.measures import SIDE_HEADERS, entrant_columns, first_entrant, fits, measures_named
from rankcli.read.columns.member_headers import SIDE_WORDS, header_words, is_a_member
from rankcli.read.columns.pool import are_apart, linked, may_hold_names
from rankcli.read.columns.pool_sides import two_sides
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.columns.side_rows import has_two_results, have_own_rows
from rankcli.read.columns.sides import Pair
from rankcli.read.rows.noise import TOTAL
from rankcli.read.shapes.matchups import split_matchup
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind
from rankcli.read.values.members import parted
from rankcli.text import fold

# A column's cells, game by game.
Cells = list[tuple[str, ...]]
_HEADER = "group of rows"
_FIGURES = regex(r"\d+")
_MOST_COLUMNS, _MOST_ROWS, _MOST_GAMES, _MOST_SIDES = 60, 20_000, 200, 6
# Rows of two opponents have opposite results by a chance that halves with each pair of them.
_FEWEST_GAMES, _FEWEST_WITH_AN_ID = 6, 3


def opposed_rows(probe: Probe, teams: Pair | None) -> tuple[list[int], Ints] | None:
    """The columns of a side's members, and each row's game or -1. By their headers, `teams` are opponents."""
    sheet, columns = probe.sheet, probe.columns
    free = columns.unclaimed()[:_MOST_COLUMNS]
    members = _members(probe, free, teams)
    # Team 1 and Team 2 are opponents, even if one's score is missing.
    if not members or {columns.keys[at] for at in members} == {"team1", "team2"}:
        return None
    if (
        len(members) == 2
        and re.match(vocabulary.PARTNERS, columns.keys[members[1]])
        and have_own_rows(probe, *members)
    ):
        return None
    keys = {at for role in ("date", "number", "game") for at in columns.named(role)} | {*columns.moments}
    keys |= {at for at in free if probe.heads_contests(at)}
    keys = {at for at in keys if not re.search(vocabulary.NOT_GAME_DATES, columns.keys[at])}
    opening = sheet.first_rows(_MOST_ROWS)
    group = _grouped(opening, keys, members)
    # Each side may have a time of its own, which would leave every row alone.
    if not teams and 2 * (np.bincount(group[group >= 0]) == 1).sum() > len(group):
        ids = [at for at in free if at not in members and _numbers_pairs_of_rows(probe, at)][:1]
        keys, group = (set(ids), _grouped(opening, ids, members)) if ids else (keys, group)
    others = [at for at in (*free, *columns.forced) if at not in members and at not in keys]
    lengths = np.bincount(group[group >= 0])
    largest = int(lengths.max(initial=0))
    partners = len(members) > 1 or _holds_pairs(probe, members[0])
    # One name to a row is read as a race is, unless a day's rows are several games of two.
    most_sides = min(largest, _MOST_SIDES if partners else 2 * (largest > 2))
    even = (size for size in range(2, most_sides + 1) if _divide_evenly(lengths, size))
    blocks = {size: _Games(opening, _in_blocks(group, size), members) for size in even}
    fewest = _FEWEST_WITH_AN_ID if columns.named("game") and largest == 2 else _FEWEST_GAMES
    sizes = [size for size, games in blocks.items() if len(games.rows) >= fewest and games.are_of_rivals()]
    size = next((each for each in sizes if _are_opposed(probe, others, blocks[each].cells)), None)
    if sizes and not size and partners and not teams and not has_two_results(probe, others):
        # One score to a row needs another row. Labels may show how many, or else the players who return.
        labels = [at for at in others if columns.keys[at] in SIDE_HEADERS]
        size = next((each for each in sizes for at in labels if _each_once(blocks[each].cells(at))), None)
        whole = sizes[-1] == largest or not _Games(opening, group, members).are_of_rivals()
        if not size and whole and _are_alike(probe, members):
            size = sizes[-1]
    return (members, _in_blocks(_grouped(sheet, keys, members), size)) if size else None


def with_games(sheet: Sheet, columns: Columns, game: Ints) -> tuple[Sheet, int]:
    """With a column that tells the games apart: the file's own if it will do, as it gives the order."""
    for at in columns.named("game"):
        own, found = sheet.column(at).codes[game >= 0], game[game >= 0]
        if identify(own).max() == identify(own, found).max() == identify(found).max():
            return sheet, at
    numbers, firsts, codes = np.unique(game, return_index=True, return_inverse=True)
    labels = [f"from row {row + 1}" * (each >= 0) for each, row in zip(numbers.tolist(), firsts, strict=True)]
    codes[sheet.column(0).where(sheet.headers[0].__eq__) & (game < 0)] = len(labels)  # the header again
    added = len(sheet.headers)
    return sheet.with_columns({added: Labels(codes, [*labels, _HEADER])}, [_HEADER]), added


@dataclass(frozen=True, eq=False)
class _Games:
    """The first games of one way to take the rows together."""

    sheet: Sheet
    game: Ints
    members: Sequence[int]

    @cached_property
    def rows(self) -> list[list[int]]:
        """Those of each game. There are none if most rows are alone."""
        named = np.flatnonzero(self.game >= 0)
        rows = named[np.bincount(self.game[named])[self.game[named]] > 1]
        rows = rows[np.argsort(self.game[rows], kind="stable")]
        starts = run_starts(self.game[rows])[: _MOST_GAMES + 1]
        games = np.split(rows, starts[1:])[:_MOST_GAMES] if 2 * len(rows) > len(named) else []
        return [each.tolist() for each in games]

    def cells(self, column: int) -> Cells:
        """Without those of games to come. Beside a tick, though, a blank is a loss."""
        cells = self._cells(column)
        given = list(filter(any, cells))
        return given if all(map(all, given)) else cells

    def _cells(self, column: int) -> Cells:
        labels = self.sheet.column(column)
        return [tuple(fold(labels[row]) for row in rows) for rows in self.rows]

    def are_of_rivals(self) -> bool:
        """Whether nobody is in a game twice."""
        games = zip(*map(self._cells, self.members), strict=True)
        cells = ([cell for own in game for cell in own if not marks.is_blank(cell)] for game in games)
        named = ([name for cell in game for name in _names(cell, len(self.members))] for game in cells)
        return _nearly_all([len(set(names)) == len(names) for names in named])


def _numbers_pairs_of_rows(probe: Probe, column: int) -> bool:
    cells = probe.cells(column)
    runs = [len(list(run)) for _, run in groupby(cells)]
    return len(runs) == len(set(cells)) >= _FEWEST_GAMES and _nearly_all([run == 2 for run in runs])


def _names(cell: str, columns: int) -> Sequence[str]:
    """Partners who have one column between them are in one cell."""
    return (cell,) if columns > 1 else (split_matchup(cell) or ())[:2] or parted(cell[:200])


def _holds_pairs(probe: Probe, column: int) -> bool:
    """Whether its cells are several names each, and those have different partners."""
    sides = [names for cell in probe.sample(column) if len(names := _names(fold(cell), 1)) > 1]
    firsts, lasts = ({names[end] for names in sides} for end in (0, -1))
    return 2 * len(sides) > len(probe.sample(column)) and 5 * len(firsts & lasts) >= len(firsts)


def _are_alike(probe: Probe, members: Sequence[int]) -> bool:
    """Partners come from one pool or are numbered, unlike a rider and a horse."""
    stems = {re.sub(r"\d", "", probe.columns.keys[at]) for at in members}
    return len(stems) == 1 or len(linked(probe, members)) == 1


def _members(probe: Probe, free: Sequence[int], teams: Pair | None) -> list[int]:
    words, keys = {at: header_words(probe.sheet.headers[at]) for at in free}, probe.columns.keys
    if teams and any(at not in words or SIDE_WORDS.intersection(words[at]) for at in teams):
        return []
    texts = [at for at in free if may_hold_names(probe, at)]
    if len(worded := [at for at in texts if is_a_member(words[at]) and "id" not in words[at]]) > 1:
        if len(worded) > 3 and (sides := two_sides(probe, worded)) and sides.sure:
            return []
        # A player and a driver, or a player and a username, are one entrant.
        alike = not set(worded) <= set(entrant_columns(keys)) or _are_alike(probe, worded)
        return worded if alike and are_apart(probe, worded) else []
    if pools := [pool for pool in linked(probe, texts) if len(pool) > 1]:
        return pools[0] if len(pools) == 1 else []
    if (pairs := [at for at in texts if _holds_pairs(probe, at)]) or teams:
        return pairs if len(pairs) == 1 and not teams else []
    # Under one id or beside a team, rows that win and lose in turn may be partners who sit across a table.
    named = first_entrant(keys, texts)
    sided = any(keys[at] in SIDE_HEADERS for at in free if at not in named)
    return [] if sided or probe.columns.named("game") else named


def _grouped(sheet: Sheet, keys: Iterable[int], members: Sequence[int]) -> Ints:
    """A number for the rows that agree in the `keys`, which may be written once. -1 for a row with no one."""
    unnamed = [sheet.column(at).where({"", sheet.headers[at]}.__contains__) for at in members]
    named = ~np.all(unnamed, axis=0) & ~sheet.column(0).where(TOTAL.fullmatch)
    labels = (sheet.column(at) for at in sorted(keys))
    codes = (each.codes[last_given(named & each.where(bool))] for each in labels)
    return np.where(named, identify(np.zeros(sheet.length, np.intp), *codes), -1)


def _divide_evenly(lengths: Ints, size: int) -> bool:
    """A table for machine learning may turn every other game round, but half its days have a row over."""
    return bool(5 * (lengths[lengths > size] % size > 0).sum() <= (lengths > size).sum())


def _in_blocks(group: Ints, size: int) -> Ints:
    return np.where(group < 0, -1, identify(group, occurrence(group) // size))


def _are_opposed(probe: Probe, columns: Sequence[int], cells: Callable[[int], Cells]) -> bool:
    """A win beside losses, first beside second, or 21-15 beside 15-21, in one column or in two."""
    for at in columns:
        named = dict(measures_named(probe.columns.keys[at]))
        # Under Winner, 1 and 2 or model_a and model_b pick one of the row's own two.
        worded = any(each in named and fits(probe, [at], each) for each in (Measure.PLACE, Measure.WINNER))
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
    # Whoever types loss may also type lose.
    cells = [tuple(str(vocabulary.WON_OR_LOST.get(cell, cell)) for cell in game) for game in cells]
    values = {cell for game in cells for cell in game}
    few = len(values) <= max(map(len, cells))
    return few and any(_nearly_all([game.count(value) == 1 for game in cells]) for value in values)


def _each_once(cells: Cells) -> bool:
    """Whether every game has the same labels, one to a row."""
    labels = sorted({cell for game in cells for cell in game})
    return bool(cells) and _nearly_all([sorted(game) == labels for game in cells])


def _are_mirrored(ours: Cells, theirs: Cells) -> bool:
    both = list(zip(ours, theirs, strict=False))
    varied = len(set(ours)) > 2 and 2 * sum(one != other for one, other in both) > len(both)
    return varied and _nearly_all([one == other[::-1] for one, other in both])


def _nearly_all(tests: Sequence[bool]) -> bool:
    return sum(tests) >= 0.95 * len(tests)

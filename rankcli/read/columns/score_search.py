"""The columns that could hold two sides' scores: one cell, a pair of figures, or a run of sets."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from rankcli.lazy import Floats, np
from rankcli.read import vocabulary
from rankcli.read.columns import twins
from rankcli.read.columns.headers import REPEATED, is_one_of_three, words_of
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair, role_names
from rankcli.read.values.kinds import Kind
from rankcli.read.values.members import parted
from rankcli.read.values.results import read_result

_MOST_LEVEL = 0.2
_LARGEST_USUAL_SCORE, _LARGEST_TOTAL = 600, 10_000


@dataclass(frozen=True, eq=False)
class Candidate:
    """Columns that could hold the result, with their roles. `scores` has a row for each of the first rows."""

    roles: Sequence[str]
    columns: Sequence[int]
    scores: Floats | None = None
    sure: bool = True


def says(key: str, words: str) -> bool:
    return bool(re.search(words, key))


def is_worded_as_a_score(key: str) -> bool:
    return says(key, vocabulary.SCORE_WORDS) and not says(key, vocabulary.PART_WORDS)


def score_cells(probe: Probe, teams: Pair, free: list[int]) -> Iterator[Candidate]:
    found = {}
    for at in free:
        if probe.kind(at) is Kind.SCORE and not _holds_formats(probe, at):
            results = {cell: read_result(cell) for cell in set(probe.cells(at))}
            found[at] = np.array(
                [
                    (result and result.score) or (math.nan, math.nan)
                    for result in map(results.get, probe.cells(at))
                ]
            )
    found = {at: each for at, each in found.items() if _typical(each) <= _LARGEST_USUAL_SCORE}
    found = {at: each for at, each in found.items() if not _belongs_to_a_side(probe, at, teams)}
    run = [at for at in found if {at - 1, at + 1} & set(found) and _typical(found[at].max(axis=1)) >= 6]
    # A third set is played only sometimes, which tells sets from a score and its half-time score.
    if (
        len(run) > 2
        and run[-1] - run[0] == len(run) - 1
        and np.isnan(found[run[-1]]).sum() > np.isnan(found[run[0]]).sum()
    ):
        sets = np.array([found.pop(at) for at in run])
        won = np.column_stack(
            [(sets[..., 0] > sets[..., 1]).sum(axis=0), (sets[..., 0] < sets[..., 1]).sum(axis=0)]
        )
        yield Candidate(
            [f"set{number}" for number in range(1, len(run) + 1)],
            run,
            np.where(np.isnan(sets[0]), np.nan, won),
        )
    # Cells under Time A and Time B are each one side's.
    sided = {
        at
        for pair in combinations(found, 2)
        if probe.columns.marked_sides(*pair).keys() & {*probe.columns.marked_sides(*teams), REPEATED}
        for at in pair
    }
    yield from (Candidate(["score"], [at], scores) for at, scores in found.items() if at not in sided)


def _holds_formats(probe: Probe, column: int) -> bool:
    """4v4 is how many played."""
    level = [bool(re.fullmatch(r"(\d+) ?[a-z.]+ ?\1", cell.lower())) for cell in probe.cells(column) if cell]
    return 2 * sum(level) > len(level)


def sets_in_pairs(probe: Probe, family: str, teams: Pair, free: list[int]) -> Candidate | None:
    """Six numbers in a row are a best of three if the last two come just when the first sets are split."""
    numbers = [at for at in free if probe.kind(at) is Kind.NUMBER]
    for start in numbers:
        if not set(run := range(start, start + 6)) <= set(numbers):
            continue
        figures = np.nan_to_num([probe.figures(at) for at in run])
        first, second, third = np.sign(figures[::2] - figures[1::2])
        played = (first != 0) & (second != 0)
        split, decided = (first != second)[played], (third != 0)[played]
        if played.sum() >= 8 and 1 < split.sum() < len(split) - 1 and np.mean(split == decided) > 0.95:
            sides = role_names(family)[:: 1 if teams[0] < teams[1] else -1]
            return Candidate([f"{side}_set{number}" for number in (1, 2, 3) for side in sides], run)
    return None


def _typical(figures: Floats) -> float:
    given = figures[~np.isnan(figures)]
    return float(np.median(given)) if len(given) else math.inf


def _belongs_to_a_side(probe: Probe, column: int, teams: Pair) -> bool:
    """An id, a seed or an age is the same whenever its owner is."""
    for team in teams:
        rows = [row for row in zip(probe.names(team), probe.cells(column), strict=True) if all(row)]
        owners = len({name for name, _ in rows})
        if len(rows) - owners >= 5 and len(set(rows)) == owners and len({cell for _, cell in rows}) > 1:
            return True
    return False


def counts_rows(figures: Floats) -> bool:
    """A row number, a week or a year only ever goes one way, though weeks start again each season."""
    steps = np.diff(figures[~np.isnan(figures)])
    if len(steps) >= 30 and (steps == 1).sum() >= 3 and np.isin(steps, (0, 1)).mean() > 0.95:
        return True
    one_way = steps.any() and ((steps >= 0).all() or (steps <= 0).all())
    return bool(one_way and (len(steps) >= 7 or (len(steps) >= 3 and (np.abs(steps) == 1).all())))


def score_pairs(probe: Probe, family: str, teams: Pair, free: list[int]) -> Iterator[Candidate]:
    figures = {at: probe.figures(at) for at in free if probe.kind(at) is Kind.NUMBER}
    doubtful = _has_large_twins(probe, figures, teams)
    figures = {
        at: each
        for at, each in figures.items()
        if 0 <= _typical(each) <= _largest_score(probe.columns.keys[at])
        and np.mean(each < 0) < 0.1
        and not counts_rows(each)
        and "id" not in words_of(probe.sheet.headers[at])
        and not _belongs_to_a_side(probe, at, teams)
    }
    alike = [pair for pair in combinations(figures, 2) if _alike(figures[pair[0]], figures[pair[1]])]
    marked = [pair for pair in alike if twins.are_twins(probe, pair, teams)]
    placed = [pair for pair in alike if twins.placed_as_scores(probe, pair, teams)]
    marked = _without_tallies(probe, figures, marked, placed)
    # With no help from headers, a third column that would do as well leaves the pair in doubt.
    sure = bool(marked) or (
        bool(placed) and {at for pair in alike for at in pair} == {at for pair in placed for at in pair}
    )
    marked, placed = (
        [pair for pair in each if not is_one_of_three(probe.columns.keys, pair[0])]
        for each in (marked, placed)
    )
    for pair in marked or [*placed, *(pair for pair in alike[:6] if pair not in placed and not sure)]:
        scores, keys = np.column_stack([figures[at] for at in pair]), [probe.columns.keys[at] for at in pair]
        worded = all(map(is_worded_as_a_score, keys))
        # Odds and averages are not whole. Where the sides' headers are understood, so must the scores' be.
        if not worded and (np.mean(scores * 2 % 1 > 0) > 0.1 or twins.fails_its_sides(probe, pair, teams)):
            continue
        tally = not worded and _typical(scores) <= _LARGEST_USUAL_SCORE
        step = -1 if twins.is_crossed(probe, pair, teams) else 1
        yield Candidate(
            role_names(family, "points"), pair[::step], scores[:, ::step], sure and not (doubtful and tally)
        )


def _has_large_twins(probe: Probe, figures: dict[int, Floats], teams: Pair) -> bool:
    """Card games' scores run into the thousands, and then the small figures beside them are tallies."""
    large = [at for at, each in figures.items() if _LARGEST_USUAL_SCORE < _typical(each) <= _LARGEST_TOTAL]
    partnered = probe.sheet.members or probe.mostly(teams[0], lambda cell: len(parted(cell[:200])) > 1)
    return bool(partnered) and any(twins.are_twins(probe, pair, teams) for pair in combinations(large, 2))


def _without_tallies(
    probe: Probe, figures: dict[int, Floats], marked: list[Pair], placed: list[Pair]
) -> list[Pair]:
    """Doubles are seldom drawn, so `marked` figures that are often level give way to some that never are."""

    def level(pair: Pair) -> float:
        return float(np.mean(figures[pair[0]] == figures[pair[1]]))

    tallies = all(
        level(pair) > _MOST_LEVEL and not is_worded_as_a_score(probe.columns.keys[pair[0]]) for pair in marked
    )
    decisive = [pair for pair in placed if not level(pair)]
    return decisive[:1] if probe.sheet.members and marked and tallies and decisive else marked


def _largest_score(key: str) -> int:
    return _LARGEST_TOTAL if says(key, vocabulary.LARGE_SCORES) else _LARGEST_USUAL_SCORE


def _alike(first: Floats, second: Floats) -> bool:
    """Two sides' scores are given together, are of a size, and are not always level."""
    given = ~np.isnan(first + second)
    if given.sum() < 0.8 * max((~np.isnan(first)).sum(), (~np.isnan(second)).sum()):
        return False
    low, high = sorted(float(each[given].mean()) + 1 for each in (first, second))
    narrow, wide = sorted(float(each[given].std()) + 0.3 for each in (first, second))
    # A winner's score may be the same in every game.
    ordered = (first >= second)[given].all() or (first <= second)[given].all()
    return high <= 5 * low and bool((wide <= 3.5 * narrow or ordered) and (first != second)[given].any())

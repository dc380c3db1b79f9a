"""The result, from the values: the small numbers, the score cell or the winner beside two sides."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from rankcli.lazy import Floats, np
from rankcli.read import vocabulary
from rankcli.read.columns import twins
from rankcli.read.columns.headers import REPEATED, SINGLES, side_name
from rankcli.read.columns.leftovers import picks_a_side
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair, role_names
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind
from rankcli.read.values.results import read_result
from rankcli.text import fold

_MOST_COLUMNS, _MOST_LEVEL = 120, 0.2
_LARGEST_USUAL_SCORE, _LARGEST_TOTAL = 600, 10_000
_OTHER_ROLES = {
    word
    for role in ("date", "time", "month", "day_number", "week", "season", "number", "weight")
    for word in SINGLES[role]
    if len(word) > 1
}
_SHARES = {"1.0": "1", "0.0": "0", ".5": "0.5", "0,5": "0.5"}
_SIDE_CODES = (
    {"1", "x", "2"},
    {"h", "d", "a"},
    {"1", "0", "0.5"},
    {"1", "0", "-1"},
    *(set(letters[:size]) for letters in vocabulary.RESULT_LETTERS for size in (2, 3)),
)


@dataclass(frozen=True, eq=False)
class Candidate:
    """Columns that could hold the result, with their roles. `scores` has a row for each of the first rows."""

    roles: Sequence[str]
    columns: Sequence[int]
    scores: Floats | None = None
    sure: bool = True


def likely_results(probe: Probe, family: str, teams: Pair) -> list[Candidate]:
    """Best first. The first is `sure` only if no other is as sensible and tells another story."""
    keys = probe.columns.keys
    free = [at for at in probe.columns.unclaimed() if at not in teams][:_MOST_COLUMNS]
    possible = [at for at in free if _could_score(probe, at)]
    if sets := _sets_in_pairs(probe, family, teams, possible):
        return [sets]
    scored = [*_score_cells(probe, teams, possible), *_score_pairs(probe, family, teams, possible)]
    winners = _first_sides(probe, teams, [at for at in free if _names_the_winner(probe, at, teams)])
    if not scored:
        return list(_winner_columns(winners))
    scored.sort(
        key=lambda each: (not each.sure, min(abs(at - team) for at in each.columns for team in teams))
    )
    # A header that says goals, in whatever language, or a winner who agrees, picks among several.
    worded = [each for each in scored if _is_worded_as_a_score(keys[each.columns[0]])]
    worded = worded or [
        each
        for each in scored
        if re.fullmatch(r"\w{0,6}totale?|totale?\w{0,4}", keys[each.columns[0]])
        and not _says(keys[each.columns[0]], vocabulary.NOT_SCORES)
    ]
    confirmed = [each for each in scored if any(_agrees(probe, each, at, teams) for at in winners)]
    worded = [each for each in worded if _is_whole(each)] or worded  # the others are a model's forecast
    rivals = [each for each in worded if each in confirmed] or confirmed or worded or scored
    best = next((each for each in rivals if all(_accounts_for(each, other) for other in rivals)), None)
    if best is None and len(winners) == 1 and _says(keys[winners[0]], f"{vocabulary.WINNERS}|result"):
        return list(_winner_columns(winners))  # which is right, whichever figures are the score
    if best is None:
        return [replace(each, sure=False) for each in rivals]
    if not confirmed and not worded and any(_tally(probe, best, at, teams)[1] for at in winners):
        return [replace(each, sure=False) for each in (best, *_winner_columns(winners))]
    assert best.scores is not None
    # A season that has just begun has few results, but then they stand by the names.
    plain = (
        np.isnan(best.scores).mean() < 0.5
        or min(abs(at - team) for at in best.columns for team in teams) <= 2
    )
    return [replace(best, sure=bool(plain and (best.sure or best in confirmed)))]


def own_results(probe: Probe, paired: Sheet) -> list[tuple[str, int]]:
    """In a file with a row for each team, the roles and columns that could give that team's result."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    figures = [at for at in free if _could_score(probe, at) and probe.kind(at) is Kind.NUMBER]
    # What both of a game's rows say, such as the margin, is no side's own.
    shared = {at for at in free if paired.peek(at) == paired.peek(at + len(keys))}
    figures = [at for at in figures if at not in shared and not _counts_rows(probe.figures(at))]
    named = [
        at for at in sorted(shared) if _says(keys[at], vocabulary.WINNERS) and probe.kind(at) is Kind.TEXT
    ]
    named = [at for at in named if not _says(keys[at], vocabulary.NOT_WINNERS)]
    worded = [at for at in figures if _is_worded_as_a_score(keys[at]) or keys[at] == "total"]
    letters = [at for at in free if probe.mostly(at, marks.is_won_or_lost)]
    scores = worded or (figures if len(figures) == 1 and not (letters or named) else [])
    return [("team_score", at) for at in scores] or [("winner", at) for at in letters or named]


def _could_score(probe: Probe, column: int) -> bool:
    key = probe.columns.keys[column]
    return key not in _OTHER_ROLES and not _says(key, vocabulary.NOT_RESULTS)


def _is_whole(candidate: Candidate) -> bool:
    assert candidate.scores is not None
    return bool(np.mean(np.abs(candidate.scores - candidate.scores.round(2)) > 1e-9) < 0.5)


def _says(key: str, words: str) -> bool:
    return bool(re.search(words, key))


def _is_worded_as_a_score(key: str) -> bool:
    return _says(key, vocabulary.SCORE_WORDS) and not _says(key, vocabulary.PART_WORDS)


def _score_cells(probe: Probe, teams: Pair, free: list[int]) -> Iterator[Candidate]:
    found = {}
    for at in free:
        if probe.kind(at) is Kind.SCORE:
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


def _sets_in_pairs(probe: Probe, family: str, teams: Pair, free: list[int]) -> Candidate | None:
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


def _counts_rows(figures: Floats) -> bool:
    """A row number, a week or a year only ever goes one way, though weeks start again each season."""
    steps = np.diff(figures[~np.isnan(figures)])
    if len(steps) >= 30 and (steps == 1).sum() >= 3 and np.isin(steps, (0, 1)).mean() > 0.95:
        return True
    one_way = steps.any() and ((steps >= 0).all() or (steps <= 0).all())
    return bool(one_way and (len(steps) >= 7 or (len(steps) >= 3 and (np.abs(steps) == 1).all())))


def _score_pairs(probe: Probe, family: str, teams: Pair, free: list[int]) -> Iterator[Candidate]:
    figures = {at: probe.figures(at) for at in free if probe.kind(at) is Kind.NUMBER}
    large = [
        at
        for at, each in figures.items()
        if _largest_score(probe.columns.keys[at]) < _typical(each) <= _LARGEST_TOTAL
    ]
    # Card games' scores run into the thousands, and the small figures beside them are tallies.
    doubtful = bool(probe.sheet.members) and any(
        twins.are_twins(probe, pair, teams) for pair in combinations(large, 2)
    )
    figures = {
        at: each
        for at, each in figures.items()
        if 0 <= _typical(each) <= _largest_score(probe.columns.keys[at])
        and np.mean(each < 0) < 0.1
        and not _counts_rows(each)
        and not _belongs_to_a_side(probe, at, teams)
    }
    alike = [pair for pair in combinations(figures, 2) if _alike(figures[pair[0]], figures[pair[1]])]
    marked = [pair for pair in alike if twins.are_twins(probe, pair, teams)]
    placed = [pair for pair in alike if twins.placed_as_scores(probe, pair, teams)]
    # Doubles are seldom drawn, so figures that are often level are a tally beside the score.
    if probe.sheet.members and (decisive := [pair for pair in placed if _share_level(figures, pair) == 0]):
        tallies = [pair for pair in marked if _share_level(figures, pair) > _MOST_LEVEL]
        marked = (
            decisive[:1]
            if marked
            and tallies == marked
            and not any(_is_worded_as_a_score(probe.columns.keys[pair[0]]) for pair in marked)
            else marked
        )
    # With no help from headers, a third column that would do as well leaves the pair in doubt.
    sure = bool(marked) or (
        bool(placed) and {at for pair in alike for at in pair} == {at for pair in placed for at in pair}
    )
    # G1 and G2, beside G3, are one side's games.
    marked, placed = ([pair for pair in each if not _has_a_third(probe, pair)] for each in (marked, placed))
    for pair in marked or [*placed, *(pair for pair in alike[:6] if pair not in placed and not sure)]:
        scores, keys = np.column_stack([figures[at] for at in pair]), [probe.columns.keys[at] for at in pair]
        worded = all(map(_is_worded_as_a_score, keys))
        # Odds and averages are not whole. Where the sides' headers are understood, so must the scores' be.
        if not worded and (np.mean(scores * 2 % 1 > 0) > 0.1 or twins.fails_its_sides(probe, pair, teams)):
            continue
        step = -1 if twins.is_crossed(probe, pair, teams) else 1
        yield Candidate(
            role_names(family, "points"), pair[::step], scores[:, ::step], sure and (worded or not doubtful)
        )


def _has_a_third(probe: Probe, pair: Pair) -> bool:
    first, second = (probe.columns.keys[at] for at in pair)
    return (
        bool(re.fullmatch(r"[a-z][12]", first))
        and second[0] == first[0]
        and f"{first[0]}3" in probe.columns.keys
    )


def _share_level(figures: dict[int, Floats], pair: Pair) -> float:
    return float(np.mean(figures[pair[0]] == figures[pair[1]]))


def _largest_score(key: str) -> int:
    return (
        _LARGEST_TOTAL
        if re.search("tota|pts|point|punt|punkt|pont|score|endstand", key)
        else _LARGEST_USUAL_SCORE
    )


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


def _accounts_for(one: Candidate, other: Candidate) -> bool:
    """Whether `other` adds nothing: it has the same winners, is a part of the score, or is seldom given."""
    if one is other:
        return True
    if set(one.columns) & set(other.columns):
        return False
    assert one.scores is not None and other.scores is not None
    given = ~np.isnan(one.scores.sum(axis=1))
    both = given & ~np.isnan(other.scores.sum(axis=1))
    ours, theirs = one.scores[both], other.scores[both]
    same = (
        np.mean(np.sign(ours[:, 0] - ours[:, 1]) == np.sign(theirs[:, 0] - theirs[:, 1])) if both.any() else 0
    )
    if 2 * both.sum() <= given.sum() or (both.sum() > 2 and same >= 0.97):
        return given.sum() >= 0.9 * (~np.isnan(other.scores.sum(axis=1))).sum()
    # Goals are below shots on target too, so a part must be a large one, unless both are written as scores.
    large = theirs.sum() >= 0.38 * ours.sum() or len(one.columns) == len(other.columns) == 1
    return bool(both.sum() >= 6 and (theirs <= ours).mean() >= 0.98 and large)


def _names_the_winner(probe: Probe, column: int, teams: Pair) -> bool:
    if probe.kind(column) not in (Kind.TEXT, Kind.NUMBER) or _says(
        probe.columns.keys[column], vocabulary.NOT_WINNERS
    ):
        return False
    values = {_SHARES.get(value, value) for value in map(fold, probe.sample(column))}
    worded = _says(probe.columns.keys[column], "(win|won|iswinner)$")
    if worded and values and all(map(marks.is_flag, values)):
        own = (each for each in probe.columns.sided if each.column == column)
        return not any(each.side for each in own if each.family not in ("winner", "indexed"))
    headers = {side_name(probe.sheet.headers[at]) for at in teams}
    return (
        values in _SIDE_CODES
        or headers <= set(map(side_name, values))
        or (probe.kind(column) is Kind.TEXT and picks_a_side(probe, column, teams))
    )


def _first_sides(probe: Probe, teams: Pair, winners: list[int]) -> list[int]:
    """Where each side has its own W or L, only the first side's says what a winner's column does."""
    order = probe.columns.marked_sides(*teams)
    theirs = {
        other
        for one, other in permutations(winners, 2)
        if probe.columns.marked_sides(one, other).items() & order.items()
    }
    return [at for at in winners if at not in theirs]


def _tally(probe: Probe, candidate: Candidate, column: int, teams: Pair) -> tuple[int, int]:
    """In how many rows the side that a column names has the higher score, and in how many it has not."""
    assert candidate.scores is not None
    rows = zip(*map(probe.names, (column, *teams)), strict=True)
    named = np.array([(name == first) - (name == second) for name, first, second in rows])
    lead = (named * (candidate.scores[:, 0] - candidate.scores[:, 1]))[named != 0]
    return int((lead > 0).sum()), int((lead < 0).sum() + (2 * (lead == 0).sum() > len(lead)))


def _agrees(probe: Probe, candidate: Candidate, column: int, teams: Pair) -> bool:
    agreeing, others = _tally(probe, candidate, column, teams)
    return agreeing >= max(8, 20 * others)


def _winner_columns(columns: list[int]) -> Iterator[Candidate]:
    for at in columns:
        yield Candidate(["winner"], [at], sure=len(columns) == 1)

"""The result, from the values: the small numbers, the score cell or the winner beside two sides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from rankcli.lazy import np
from rankcli.read import vocabulary
from rankcli.read.columns.headers import SINGLES, side_name
from rankcli.read.columns.leftovers import picks_a_side
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.score_search import (
    Candidate,
    counts_rows,
    is_worded_as_a_score,
    says,
    score_cells,
    score_pairs,
    sets_in_pairs,
)
from rankcli.read.columns.sides import Pair
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind
from rankcli.text import fold

_MOST_COLUMNS = 120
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


def likely_results(probe: Probe, family: str, teams: Pair) -> list[Candidate]:
    """Best first. The first is `sure` only if no other is as sensible and tells another story."""
    keys = probe.columns.keys
    free = [at for at in probe.columns.unclaimed() if at not in teams][:_MOST_COLUMNS]
    possible = [at for at in free if _could_score(probe, at)]
    if sets := sets_in_pairs(probe, family, teams, possible):
        return [sets]
    scored = [*score_cells(probe, teams, possible), *score_pairs(probe, family, teams, possible)]
    winners = _first_sides(probe, teams, [at for at in free if _names_the_winner(probe, at, teams)])
    if not scored:
        return list(_winner_columns(winners))
    scored.sort(
        key=lambda each: (not each.sure, min(abs(at - team) for at in each.columns for team in teams))
    )
    # A header that says goals, in whatever language, or a winner who agrees, picks among several.
    worded = [each for each in scored if is_worded_as_a_score(keys[each.columns[0]])]
    worded = worded or [
        each
        for each in scored
        if re.fullmatch(r"\w*totale?|totale?\w{0,4}", keys[each.columns[0]])
        and not says(keys[each.columns[0]], vocabulary.NOT_SCORES)
    ]
    confirmed = [each for each in scored if any(_agrees(probe, each, at, teams) for at in winners)]
    worded = [each for each in worded if _is_whole(each)] or worded  # the others are a model's forecast
    rivals = [each for each in worded if each in confirmed] or confirmed or worded or scored
    best = next((each for each in rivals if all(_accounts_for(each, other) for other in rivals)), None)
    if best is None and len(winners) == 1 and says(keys[winners[0]], f"{vocabulary.WINNERS}|result"):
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
    figures = [at for at in figures if at not in shared and not counts_rows(probe.figures(at))]
    named = [
        at for at in sorted(shared) if says(keys[at], vocabulary.WINNERS) and probe.kind(at) is Kind.TEXT
    ]
    named = [at for at in named if not says(keys[at], vocabulary.NOT_WINNERS)]
    worded = [at for at in figures if is_worded_as_a_score(keys[at]) or keys[at] == "total"]
    letters = [at for at in free if probe.mostly(at, marks.is_won_or_lost)]
    scores = worded or (figures if len(figures) == 1 and not (letters or named) else [])
    return [("team_score", at) for at in scores] or [("winner", at) for at in letters or named]


def _could_score(probe: Probe, column: int) -> bool:
    key = probe.columns.keys[column]
    return key not in _OTHER_ROLES and not says(key, vocabulary.NOT_RESULTS)


def _is_whole(candidate: Candidate) -> bool:
    assert candidate.scores is not None
    return bool(np.mean(np.abs(candidate.scores - candidate.scores.round(2)) > 1e-9) < 0.5)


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
    if probe.kind(column) not in (Kind.TEXT, Kind.NUMBER) or says(
        probe.columns.keys[column], vocabulary.NOT_WINNERS
    ):
        return False
    values = {_SHARES.get(value, value) for value in map(fold, probe.sample(column))}
    worded = says(probe.columns.keys[column], "(win|won|iswinner)$")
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

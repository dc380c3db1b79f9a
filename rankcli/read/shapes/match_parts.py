"""A row for each set, hand or period of a match between two sides."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from dataclasses import replace

from rankcli.lazy import Floats, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.outcomes import read_outcomes
from rankcli.read.rows.scores import read_scores
from rankcli.read.values.clocks import split_stamp
from rankcli.read.values.totals import totals_of
from rankcli.text import squash

_MOST_SETS, _MOST_STRAYS = 7, 0.1


def as_matches(audit: Audit, layout: Layout, column: int, first: Ints, second: Ints) -> Layout:
    """If `column` numbers each match's parts, the last one's row gets the score, and the rest are skipped."""
    sheet, rows = audit.sheet, np.flatnonzero(audit.live)
    if layout.sets or not layout.score_columns or layout.family in ("winner", "opponent"):
        return layout
    if not any(map(_number, sheet.peek(column))):
        return layout  # an end may be a time, and a hand the left
    in_sets = squash(sheet.headers[column]) in vocabulary.SET_NUMBERS
    number = sheet.column(column).map(_number, np.intp)[rows]
    dates = [sheet.column(at) for role, at in layout.singles.items() if role == "date"]
    days = [Labels.join([each.rewritten(lambda cell: split_stamp(cell)[0])]).codes[rows] for each in dates]
    match = _matches(number, np.vstack([np.sort([first[rows], second[rows]], axis=0), *days]))
    if match is None:
        return layout
    # A long count is of a day's games, and so is one that never starts again.
    if (number.max() > _MOST_SETS) if in_sets else not match.any():
        return layout
    trial = audit.trial()
    if not (scores := read_scores(trial, layout, np.zeros(sheet.length, bool))) or trial.problems:
        return layout
    evidence = f"column {sheet.title(column)} counts from 1 down the rows of the same two sides"
    if audit.guesses.choose("parts", "joined", evidence) != "joined":
        return layout
    order = np.lexsort((number, match))
    rows, match = rows[order], match[order]
    last = rows[np.cumsum(np.bincount(match)) - 1]
    singles = {role: at for role, at in layout.singles.items() if at not in (column, *layout.score_columns)}
    if "winner" in singles and _names_each_parts(sheet.column(singles["winner"]).take(rows), match):
        read_outcomes(trial, layout, low_wins=False)
        audit.take_problems(trial)
        del singles["winner"]
    figures = np.array([scores.first[rows], scores.second[rows]])
    figures = np.where(first[rows] == first[last][match], figures, figures[::-1])
    earlier = np.isin(np.arange(sheet.length), np.setdiff1d(rows, last))
    audit.skip(earlier, "an earlier part of a match", routine=True)
    score, *rest = layout.score_columns
    roles = [*layout.further_roles, ("part", column)]
    # The last part's other figures are not the match's.
    layout = replace(layout, stats={}, singles=singles, further_roles=roles, other_scores=())
    if not in_sets:
        figures = totals_of(figures.ravel(), np.append(2 * match, 2 * match + 1)).reshape(-1, 2).T
    if rest and not in_sets:
        totals = (_cells([each], last, sheet.length) for each in figures)
        audit.sheet = sheet.with_columns(dict(zip((score, *rest), totals, strict=True)))
        return replace(layout, stats={"points": (score, rest[0])})
    audit.sheet = sheet.with_columns(
        {score: _cells(list(figures), last[match] if in_sets else last, sheet.length)}
    )
    roles += [("score", at) for at in rest]
    return replace(layout, singles=singles | {"score": score}, further_roles=roles)


def _number(cell: str) -> int:
    return int(found[1]) if (found := re.fullmatch(r"\D*(\d{1,3})(?:\.0+)?\D*", cell)) else 0


def _matches(number: Ints, shared: Ints) -> Ints | None:
    """A number for each row's match. None unless nearly all count from 1, and most rows share theirs."""
    if len(number) < 2 or number.min() < 1:
        return None
    steps = np.diff(number) * (np.diff(shared) == 0).all(axis=0)
    step = 1 if (steps == 1).sum() >= (steps == -1).sum() else -1
    match = np.append(0, np.cumsum(steps != step))
    sizes, opened = np.bincount(match), np.bincount(match, number == 1) > 0
    return match if (sizes[match] > 1).mean() > 0.5 and (~opened).mean() <= _MOST_STRAYS else None


def _names_each_parts(winners: Labels, match: Ints) -> bool:
    return bool(dissenters(match, winners.codes, winners.where(bool)).any())


def _cells(figures: list[Floats], rows: Ints, length: int) -> Labels:
    """The `figures` are one side's or both. Each score goes into the cell of one of the `rows`."""
    scores: dict[int, list[str]] = defaultdict(list)
    for row, *score in zip(rows.tolist(), *figures, strict=True):
        scores[row] += [] if math.isnan(score[0]) else ["-".join(f"{each:.12g}" for each in score)]
    return Labels.of([" ".join(scores[row]) for row in range(length)])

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
    """If `column` numbers each match's parts, one row gets the result, and the rest are skipped."""
    sheet, rows = audit.sheet, np.flatnonzero(audit.live)
    in_sets = squash(sheet.headers[column]) in vocabulary.SET_NUMBERS
    if layout.sets or layout.win_counts or layout.family == "opponent":
        return layout
    if not (in_sets or layout.score_columns):
        return layout  # with only a winner, a hand is as good a game as any
    if not any(map(_number, sheet.peek(column))):
        return layout  # an end may be a time, and a hand the left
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
    if (figures := _figures(trial, layout)) is None or trial.problems:
        return layout
    evidence = f"column {sheet.title(column)} counts from 1 down the rows of the same two sides"
    if audit.guesses.choose("parts", "joined", evidence) != "joined":
        return layout
    order = np.lexsort((number, match))
    rows, match, figures = rows[order], match[order], figures[:, rows[order]]
    kept, level = rows[np.cumsum(np.bincount(match)) - 1], rows[:0]
    singles = {role: at for role, at in layout.singles.items() if at not in (column, *layout.score_columns)}
    if layout.family == "winner" or not layout.score_columns:
        leads = np.nan_to_num(figures[0] - figures[1]) * np.where(first[rows] == first[kept][match], 1, -1)
        kept, level = _won_by_the_winner(rows, match, kept, np.sign(leads) if in_sets else leads)
    elif "winner" in singles and _names_each_parts(sheet.column(singles["winner"]).take(rows), match):
        read_outcomes(trial, layout, low_wins=False)
        audit.take_problems(trial)
        del singles["winner"]
    others = np.isin(np.arange(sheet.length), np.setdiff1d(rows, kept))
    audit.skip(others, "another part of a match", routine=True)
    # One part's other figures are not the match's.
    roles = [*layout.further_roles, ("part", column)]
    whole = replace(layout, stats={}, singles=singles, further_roles=roles, other_scores=())
    if layout.score_columns:
        figures = np.where(first[rows] == first[kept][match], figures, figures[::-1])
        whole = _with_scores(audit, whole, layout.score_columns, figures, kept[match], in_sets)
    return _with_draws(audit, whole, level, column)


def _won_by_the_winner(rows: Ints, match: Ints, last: Ints, leads: Floats) -> tuple[Ints, Ints]:
    """A row for each match that names its winner; and those of them whose match had none."""
    kept, whole = last.copy(), np.sign(np.bincount(match, leads))
    won = (np.sign(leads) == whole[match]) & (leads != 0)
    kept[match[won]] = rows[won]
    return kept, kept[(whole == 0) & (np.bincount(match, leads != 0) > 0)]


def _with_scores(
    audit: Audit, layout: Layout, columns: list[int], figures: Floats, kept: Ints, in_sets: bool
) -> Layout:
    """Each part's `figures` go to the row that is `kept` for it, as a set or into a sum."""
    sheet, (score, *rest) = audit.sheet, columns
    if not in_sets:
        kept, match = np.unique(kept, return_inverse=True)
        figures = totals_of(figures.ravel(), np.append(2 * match, 2 * match + 1)).reshape(-1, 2).T
    if rest and not in_sets:
        totals = (_cells([each], kept, sheet.length) for each in figures)
        audit.sheet = sheet.with_columns(dict(zip(columns, totals, strict=True)))
        return replace(layout, stats={"points": (score, rest[0])})
    audit.sheet = sheet.with_columns({score: _cells(list(figures), kept, sheet.length)})
    roles = [*layout.further_roles, *(("score", at) for at in rest)]
    return replace(layout, singles=layout.singles | {"score": score}, further_roles=roles)


def _figures(trial: Audit, layout: Layout) -> Floats | None:
    """Both sides' scores in each row, or else their shares of the win."""
    if not layout.score_columns:
        if "margin" in layout.singles:
            return None
        share = read_outcomes(trial, layout, low_wins=False).share
        return np.array([share, 1 - share])
    scores = read_scores(trial, layout, np.zeros(trial.sheet.length, bool))
    if scores and layout.family == "winner" and (scores.first < scores.second).any():
        return None  # the headers and the scores disagree, which is reported row by row
    return np.array([scores.first, scores.second]) if scores else None


def _with_draws(audit: Audit, layout: Layout, rows: Ints, spare: int) -> Layout:
    """These rows name the winner of a part, but their matches were level. A `spare` column can say so."""
    if not len(rows):
        return layout
    sheet, role = audit.sheet, next(filter(layout.singles.__contains__, ("winner", "loser_name")), "winner")
    cells = sheet.column(layout.singles[role]) if role in layout.singles else Labels.blank(sheet.length)
    codes = np.where(np.isin(np.arange(sheet.length), rows), len(cells.values), cells.codes)
    column = layout.singles.get(role, spare)
    audit.sheet = sheet.with_columns({column: Labels(codes, [*cells.values, "draw"])})
    return replace(layout, singles=layout.singles | {role: column})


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

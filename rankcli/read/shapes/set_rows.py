"""A row for each set of a match."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from dataclasses import replace

from rankcli.lazy import Bools, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.outcomes import read_outcomes
from rankcli.read.rows.scores import read_scores

_MOST_SETS, _MOST_STRAYS = 7, 0.1


def as_matches(audit: Audit, layout: Layout, column: int, first: Ints, second: Ints) -> Layout:
    """If `column` numbers each match's sets, its last set's row gets them all, and the others are skipped."""
    sheet, rows = audit.sheet, np.flatnonzero(audit.live)
    number = sheet.column(column).map(_set_number, np.intp)[rows]
    match = _matches(number, np.sort([first[rows], second[rows]], axis=0))
    if match is None or layout.sets or layout.family in ("winner", "opponent"):
        return layout
    trial = audit.trial()
    if not (scores := read_scores(trial, layout, np.zeros(sheet.length, bool))) or trial.problems:
        return layout
    evidence = f"column {sheet.title(column)} counts from 1 down the rows of the same two sides"
    if audit.guesses.choose("sets", "matches", evidence) != "matches":
        return layout
    order = np.lexsort((number, match))
    last = rows[order[np.cumsum(np.bincount(match)) - 1]][match]
    singles = {role: at for role, at in layout.singles.items() if at not in (column, *layout.score_columns)}
    if "winner" in singles and _names_each_sets(sheet.column(singles["winner"]).take(rows), match):
        read_outcomes(trial, layout, low_wins=False)
        audit.take_problems(trial)
        del singles["winner"]
    figures = np.array([scores.first[rows], scores.second[rows]])
    figures = np.where(first[rows] == first[last], figures, figures[::-1])
    sets: dict[int, list[str]] = defaultdict(list)
    for row, (one, other) in zip(last[order].tolist(), figures.T[order].tolist(), strict=True):
        sets[row] += [] if math.isnan(one) else [f"{one:g}-{other:g}"]
    score, *rest = layout.score_columns
    audit.sheet = sheet.with_columns({score: Labels.of([" ".join(sets[row]) for row in range(sheet.length)])})
    audit.skip(_marked(rows[rows != last], sheet.length), "an earlier set of a match", routine=True)
    roles = [*layout.further_roles, *(("score", at) for at in rest), ("set", column)]
    # The last set's other figures are not the match's.
    return replace(layout, stats={}, singles=singles | {"score": score}, further_roles=roles, other_scores=())


def _set_number(cell: str) -> int:
    return int(found[1]) if (found := re.fullmatch(r"\D*(\d)\D*", cell)) else 0


def _matches(number: Ints, sides: Ints) -> Ints | None:
    """A number for each row's match. None unless nearly all count from 1, and most rows share theirs."""
    if len(number) < 2 or number.min() < 1 or number.max() > _MOST_SETS:
        return None
    steps = np.diff(number) * (np.diff(sides) == 0).all(axis=0)
    step = 1 if (steps == 1).sum() >= (steps == -1).sum() else -1
    match = np.append(0, np.cumsum(steps != step))
    sizes, opened = np.bincount(match), np.bincount(match, number == 1) > 0
    return match if (sizes[match] > 1).mean() > 0.5 and (~opened).mean() <= _MOST_STRAYS else None


def _names_each_sets(winners: Labels, match: Ints) -> bool:
    return bool(dissenters(match, winners.codes, winners.where(bool)).any())


def _marked(rows: Ints, length: int) -> Bools:
    return np.bincount(rows, minlength=length) > 0

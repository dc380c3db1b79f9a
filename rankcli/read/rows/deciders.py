"""Extra time and shoot-outs that have columns of their own."""

from __future__ import annotations

import re

from rankcli.lazy import Floats, Ints, np
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.layout import Layout
from rankcli.read.columns.leftovers import names_a_decider
from rankcli.read.rows.scores import Scores, from_cell, from_columns
from rankcli.read.values.remarks import Remark
from rankcli.text import listing, squash


def apply_deciders(
    audit: Audit, layout: Layout, scores: Scores, share: Floats, remarks: Ints, low_wins: bool
) -> None:
    """A second score settles a level game if it comes with level games, and seldom with any other."""
    sheet = audit.sheet

    def says(columns: tuple[int, ...], words: str) -> bool:
        return bool(re.search(words, squash(sheet.headers[columns[0]])))

    level = audit.live & (share == 0.5) if layout.deciders else np.zeros(0, bool)
    if not level.any():
        return
    shot_out = np.zeros_like(level)
    for columns in sorted(layout.deciders, key=lambda each: not says(each, vocabulary.OVERTIME_HEADER)):
        if says(columns, vocabulary.ATTEMPTS) and columns != layout.stats.get("shootout"):
            continue
        trial = audit.trial()
        later = (
            from_cell(trial, columns[0])
            if len(columns) == 1
            else from_columns(trial, (columns[0], columns[1]))
        )
        pinned, shootout = columns == layout.stats.get("shootout"), says(columns, vocabulary.SHOOTOUT_HEADER)
        # Further play is scored as the game is. A shoot-out always goes to the higher figure.
        outcome = later.shares(low_wins and not (pinned or shootout))
        decisive = audit.live & (np.abs(outcome - 0.5) == 0.5)
        named = names_a_decider(squash(sheet.headers[columns[0]]))
        overtime = named and not shootout
        if named:
            # A score after extra time may be repeated for every game. Penalties may also be a statistic.
            apart = decisive & ((later.first != scores.first) | (later.second != scores.second))
            belongs = 2 * (apart & level).sum() >= apart.sum()
        else:
            belongs = not (audit.live & ~level & ~np.isnan(outcome)).any()
        if not (belongs or pinned):
            continue
        if named or pinned:
            audit.take_problems(trial)
        if shootout:
            audit.reject_cells(
                decisive & shot_out & (share != outcome),
                columns[0],
                "gives the shoot-out to the other side than an earlier column does. Leave one pair out with "
                "--column ignore=HEADER",
            )
            shot_out |= decisive & (share == 0.5)
        if not len(rows := np.flatnonzero(decisive & (share == 0.5))):
            continue
        share[rows] = outcome[rows]
        remarks[rows] |= int(Remark.OVERTIME if overtime else Remark.SHOOTOUT)
        if overtime:
            # Extra time is given either as the score by then or as its own goals.
            own = (later.first[rows] < scores.first[rows]) | (later.second[rows] < scores.second[rows])
            for total, more in ((scores.first, later.first), (scores.second, later.second)):
                total[rows] = more[rows] + own.any() * total[rows]
        if not pinned:
            audit.guesses.record(
                f"column {listing(map(sheet.title, columns))} settles a level score",
                f"it is given for level games, as at {audit.lines(rows)}",
                " ".join(column_flag(sheet, "ignore", column) for column in columns),
                matters=not named,
            )

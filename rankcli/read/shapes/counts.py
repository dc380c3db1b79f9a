"""Rows that stand for several games: a weight, or each side's number of wins."""

from __future__ import annotations

from dataclasses import replace

from rankcli.lazy import Floats, np
from rankcli.model.games import Games
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.layout import Layout
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks, numbers
from rankcli.text import fold

# These can only count games. A weight may also be a margin or a class, and n a row's number.
_COUNTS = frozenset({"count", "freq", "frequency"})
_FEWEST_SERIES, _LONGEST_SERIES = 8, 7
_LIGHTEST, _HEAVIEST = 40, 350


def _are_weight_classes(sheet: Sheet, column: int) -> bool:
    """In kilograms or pounds. Weights that stand for importance are smaller, or round."""
    if fold(sheet.headers[column]) != "weight":
        return False
    figures = [each for each in numbers.read_numbers(sheet.column(column).values) if each and each > 0]
    return all(_LIGHTEST <= each <= _HEAVIEST for each in figures) and any(each % 10 for each in figures)


def read_weights(audit: Audit, layout: Layout, share: Floats) -> Floats:
    sheet = audit.sheet
    if "weight" not in layout.singles:
        return np.broadcast_to(1.0, sheet.length)
    column, wrong = layout.singles["weight"], audit.wrong.copy()
    if column not in layout.pinned and _are_weight_classes(sheet, column):
        claim = f"column {sheet.title(column)} holds weight classes"
        flag = column_flag(sheet, "weight", column)
        audit.guesses.record(claim, "its figures are what people weigh", flag, "--column weight=")
        return np.broadcast_to(1.0, sheet.length)
    weight = np.where(np.isnan(share), 1.0, audit.numbers(column))
    unusable = ~(weight >= 0) & (wrong | ~audit.wrong)
    audit.reject_cells(
        unusable,
        column,
        "is not a weight of 0 or more. Correct it, or ignore the column with --column weight=",
    )
    audit.skip(weight == 0, "weight 0")
    if column not in layout.pinned and (weight[audit.live] != 1).any():
        audit.guesses.record(
            f"each row is as many games as column {sheet.title(column)} says",
            "of that header, though it could be a margin or a weight class",
            "--column weight=",
            column_flag(sheet, "weight", column),
            matters=fold(sheet.headers[column]) not in _COUNTS,
        )
    return weight


def as_series(audit: Audit, layout: Layout) -> Layout:
    """Wins of 2 and 1 on a given day are the score of one match. Wins of 14 and 9 are that many games."""
    if not layout.win_counts:
        return layout
    reading = audit.guesses.assumed.get("wins")
    if reading is None:
        first, second = (audit.trial().numbers(column)[audit.live] for column in layout.win_counts)
        most = np.maximum(first, second)[first + second > 0]
        level = (first == second)[first + second > 0]
        if len(most) >= _FEWEST_SERIES and 2 <= most.max() <= _LONGEST_SERIES and level.mean() < 0.1:
            timed = {"date", "week"} & set(layout.singles)
            evidence = (
                f"its rows have {'a' if timed else 'no'} day or round, and the most wins are {most.max():g}"
            )
            reading = audit.guesses.choose(
                "wins", "series" if timed else "games", evidence, bool(timed or most.max() <= 3)
            )
    if reading != "series":
        return layout
    singles = {role: column for role, column in layout.singles.items() if role != "draws"}
    return replace(
        layout, stats={"points": layout.win_counts, **layout.stats}, singles=singles, win_counts=None
    )


def read_win_counts(audit: Audit, layout: Layout) -> Floats:
    """Each row's wins for the first team, wins for the second, and draws. NaN throughout for a fixture."""
    assert layout.win_counts
    counts = np.zeros((audit.sheet.length, 3))
    for at, column in enumerate([*layout.win_counts, layout.singles.get("draws")]):
        if column is not None:
            cells = audit.sheet.column(column)
            flags = [
                "1" if fold(c) in vocabulary.YES else "0" if fold(c) in vocabulary.NO else c
                for c in cells.values
            ]
            counts[:, at] = audit.numbers(column, Labels(cells.codes, flags))
            audit.reject_cells(counts[:, at] < 0, column, "is not a count of 0 or more. Correct it.")
    if all(
        marks.is_flag(cell) or not cell
        for column in layout.win_counts
        for cell in audit.sheet.column(column).values
    ):
        # Beside a tick, a blank is a no.
        ticked = np.nansum(counts, axis=1) > 0
        counts[ticked] = np.nan_to_num(counts[ticked])
    blank = np.isnan(counts[:, :2])
    for at, column in enumerate(layout.win_counts):
        audit.reject_cells(
            blank[:, at] & ~blank[:, 1 - at] & ~audit.wrong,
            column,
            "is blank beside a count. Write 0 for no wins.",
        )
    counts[:, 2] = np.where(blank.all(axis=1), np.nan, np.nan_to_num(counts[:, 2]))
    audit.skip(counts.sum(axis=1) == 0, "no wins for either side", note=True)
    return counts


def one_row_per_outcome(games: Games, counts: Floats) -> Games:
    """A row of counts becomes up to three weighted games. Its result so far says which side came first."""
    counts = games.from_rows(counts)
    row, outcome = np.nonzero(np.where(np.isnan(counts), [1, 0, 0], counts))
    games = games.take(row)
    result = np.where(outcome == 2, 0.5, np.abs(games.result - outcome))
    return replace(games, result=result, weight=games.weight * np.nan_to_num(counts[row, outcome], nan=1))

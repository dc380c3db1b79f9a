"""The columns that are parsed only when asked for: further statistics, per-side facts and odds."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rankcli.lazy import Bools, Floats, np
from rankcli.model.labels import Labels
from rankcli.model.source import Source
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.columns.sides import Pair
from rankcli.read.rows.absences import read_absences
from rankcli.read.shapes.sets import joined_sets
from rankcli.read.values import numbers
from rankcli.read.values.results import games_in, read_result


def make_source(
    audit: Audit, layout: Layout, swapped: Bools | None, scores: tuple[Floats, Floats] | None, share: Floats
) -> Source:
    """`swapped` marks the rows whose second team is the host, and so comes first in `Games`.

    `share` is the result of the side that is first there.
    """
    sheet = audit.sheet

    def hosts_first(first: Any, second: Any) -> tuple[Any, Any]:
        return (
            (first, second)
            if swapped is None
            else (np.where(swapped, second, first), np.where(swapped, first, second))
        )

    def stat(pair: Pair) -> tuple[Floats, Floats]:
        later = audit.trial()
        figures = hosts_first(later.numbers(pair[0]), later.numbers(pair[1]))
        later.refuse_problems()
        return figures

    def fact(pair: Pair) -> tuple[Labels, Labels]:
        both = Labels.join([sheet.column(column) for column in pair])
        home, away = hosts_first(*np.split(both.codes, 2))
        return Labels(home, both.values), Labels(away, both.values)

    def odds() -> Floats:
        assert layout.odds
        home, draw, away = _implied([None if at is None else sheet.column(at) for at in layout.odds])
        home, away = hosts_first(home, away)
        return np.column_stack([home, draw, away]) / (home + draw + away)[:, None]

    def spreads() -> Floats:
        assert layout.spread is not None
        cells = sheet.column(layout.spread).rewritten(
            lambda cell: re.sub(vocabulary.EVEN_SPREAD, "0", cell.lower())
        )
        lines = cells.spread(numbers.read_numbers(cells.values), float)
        # Beside a winner and a loser, a line can only be the host's.
        return lines if layout.family == "winner" else hosts_first(lines, -lines)[0]

    stats = {"points": cache(partial(hosts_first, *scores))} if scores else {}
    stats |= {name: cache(partial(stat, pair)) for name, pair in layout.stats.items() if name != "points"}
    if (sets := _sets_of(audit, layout)) and "games" not in stats:
        stats["games"] = cache(lambda: _games_in_sets(sets(), share))
    own = {header: at for at, header in reversed(list(enumerate(sheet.own_headers))) if header}
    return Source(
        sheet.name,
        sheet.place,
        stats,
        {header: partial(sheet.column, at) for header, at in reversed(own.items())},
        {name: partial(fact, pair) for name, pair in layout.facts.items()},
        cache(odds) if layout.odds else None,
        audit.gameless_rows,
        sheet.headers[layout.singles["date"]] if "date" in layout.singles else None,
        absences=cache(partial(read_absences, audit, layout, share)) if audit.gameless_rows else tuple,
        spreads=None if layout.spread is None else cache(spreads),
        endings=bool(
            layout.remarks
            or layout.deciders
            or layout.score_cell is not None
            or {"overtime", "shootout"} & layout.singles.keys()
            or not all(sheet.headers)
        ),
    )


def _sets_of(audit: Audit, layout: Layout) -> Callable[[], Labels] | None:
    if layout.sets:
        return partial(joined_sets, audit.sheet, layout.sets)
    for column in [*layout.score_columns[:1], *layout.remarks]:
        results = [read_result(cell) for cell in audit.sheet.peek(column)[:20] if cell]
        if 2 * sum(bool(each and each.sets) for each in results) > len(results):
            return partial(audit.sheet.column, column)
    return None


def _games_in_sets(cells: Labels, share: Floats) -> tuple[Floats, Floats]:
    """The sets may be from either side's view, so the side that won more is taken to be the winner."""
    found = np.full((len(cells.values), 2), np.nan)
    for row, result in zip(found, map(read_result, cells.values), strict=True):
        if result and result.sets and result.score and result.score[0] != result.score[1]:
            row[:] = games_in(result.sets)[:: 1 if result.score[0] > result.score[1] else -1]
    games = np.where(share[:, None] == 1, found[cells.codes], found[cells.codes, ::-1])
    return games[:, 0], games[:, 1]


def _implied(columns: list[Labels | None]) -> list[Floats]:
    """The chance that each price implies, and 0 for an outcome that has no column."""
    prices = [
        column.spread([number or np.nan for number in numbers.read_numbers(column.values)], float)
        for column in columns
        if column
    ]
    # No moneyline lies between -100 and 100, and nearly all decimal odds do.
    if (np.abs(prices) < 100).sum() > (np.abs(prices) >= 100).sum():
        chances: list[Floats] = [1 / np.where(price > 1, price, np.nan) for price in prices]
    else:
        chances = [np.where(price < 0, -price, 100) / (np.abs(price) + 100) for price in prices]
    return chances if len(chances) == 3 else [chances[0], np.zeros(len(chances[0])), chances[1]]

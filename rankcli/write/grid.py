"""A report's columns as people read them: rounded, with arrows and percentages."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rankcli.model.report import Report
from rankcli.text import visible

_ON_RATING_SCALE = frozenset({"rating", "sos", "low", "high", "sd", "laplace"})
_PERCENT = frozenset({"accuracy", "expected"})
_SIGNED = frozenset({"margin", "expected_margin", "surprise", "impact", "difference"})
_DECIMALS = {
    **dict.fromkeys(
        (
            "margin",
            "expected_margin",
            "scored",
            "allowed",
            "points",
            "difference",
            "games",
            "wins",
            "losses",
            "ties",
        ),
        1,
    ),
    **dict.fromkeys(("home_score", "away_score", "expected_wins", "expected_points", "surprise"), 2),
    **dict.fromkeys(("brier", "log_loss", "rps"), 4),
    "pct": 3,
}
_SHORT_HEADERS = {
    "standings": {
        "games": "GP",
        "wins": "W",
        "losses": "L",
        "ties": "T",
        "scored": "for",
        "allowed": "against",
        "difference": "diff",
    },
    "simulation": {
        "expected_wins": "wins",
        "expected_points": "points",
        "p_first": "first",
        "p_qualify": "qualify",
        "p_relegated": "relegated",
        "p_division": "division",
    },
    "explanation": {"opponent_rank": "rank", "expected_margin": "margin", "venue": "at"},
}
_MOST_PERIODS = 60


@dataclass(frozen=True)
class Column:
    """`cells` are safe to print. `keys` are what to sort by, and `bars` are lengths from 0 to 1."""

    header: str
    cells: Sequence[str]
    keys: Sequence[Any]
    numeric: bool = True
    bars: Sequence[float | None] | None = None


Grid = list[Column]


def decimals_for(values: Sequence[float | None]) -> int:
    """Enough decimals for four digits of the values' spread, leaving outliers aside."""
    ordered = sorted(value for value in values[:: 1 + len(values) // 2000] if value is not None)
    if not ordered:
        return 0
    trim, size = len(ordered) // 50, max(abs(ordered[0]), abs(ordered[-1]))
    spread = ordered[-1 - trim] - ordered[trim]
    if spread <= 1e-10 * max(size, 0.01):
        spread = size if size > 1e-9 else 1
    return min(max(3 - math.floor(math.log10(spread) + 1e-9), 0), 14)


def _figures(values: Sequence[float | None], form: str) -> list[str]:
    return ["" if value is None else format(value, form) for value in values]


def _percent(chance: float | None) -> str:
    if chance is None:
        return ""
    # Rounding must not turn unlikely into impossible.
    return "<0.1%" if 0 < chance < 0.0005 else ">99.9%" if 0.9995 <= chance < 1 else f"{chance:.1%}"


def _arrow(change: int | None) -> str:
    return "" if change is None else f"▲{change}" if change > 0 else f"▼{-change}" if change < 0 else "–"


def _column(name: str, values: Sequence[Any], report: Report, rating_decimals: int) -> Column:
    sample = next((value for value in values if value is not None), None)
    if isinstance(sample, str):
        return Column(
            visible(name),
            ["" if value is None else visible(value) for value in values],
            values,
            numeric=False,
        )
    if report.kind == "comparison":
        cells = _figures(values, "g")
    elif name == "change":
        new = set(report.about.get("new", ()))
        cells = [
            "new" if change is None and team in new else _arrow(change)
            for change, team in zip(values, report.columns["team"], strict=True)
        ]
    elif name.startswith("p_") or name in _PERCENT:
        cells = [_percent(value) for value in values]
    elif isinstance(sample, int):
        cells = (
            _figures(values, "+d")
            if name in _SIGNED
            else ["" if value is None else str(value) for value in values]
        )
    else:
        decimals = rating_decimals if name in _ON_RATING_SCALE else _DECIMALS.get(name)
        cells = _figures(
            values, f"{'+' * (name in _SIGNED)}z.{decimals_for(values) if decimals is None else decimals}f"
        )
    return Column(visible(name), cells, values)


def fields(report: Report, skip: Sequence[str] = ()) -> Grid:
    """A column for each field."""
    decimals = decimals_for(report.drawing.get("field", report.columns.get("rating", ())))
    return [
        _column(name, values, report, decimals) for name, values in report.columns.items() if name not in skip
    ]


def grids(report: Report) -> list[Grid]:
    """The main table in its most readable form, then any that go below it."""
    if report.kind == "ranking":
        return [_ranking(report)]
    if report.kind == "history":
        return [_history(report)]
    grid = [column for column in fields(report) if any(column.cells) or report.kind == "check"]
    if report.kind == "forecast":
        grid = _forecast(grid)
    if report.kind == "explanation":
        grid = _explanation(grid)
    short = _SHORT_HEADERS.get(report.kind, {})
    grid = [replace(column, header=short.get(column.header, column.header)) for column in grid]
    return [grid, *agreement(report)]


def periods_remark(report: Report, grid: Grid) -> list[str]:
    """What a history's grid shows, which may be only the latest weeks."""
    if report.kind != "history":
        return []
    shown, total = len(grid) - 2, len(set(report.columns["period"]))
    cut = f" These are the last {shown} of {total:,}; CSV and JSON have them all."
    return ["Ranks after each week." + cut * (shown < total)]


def _ranking(report: Report) -> Grid:
    columns = report.columns
    grid = {column.header: column for column in fields(report, skip=("games", "wins", "losses", "ties"))}
    field = report.drawing["field"]
    low, span = min(field), max(field) - min(field)
    bars = [
        None
        if rank is None
        else 0.04 + 0.96 * (rating - low) / span
        if span > 1e-9 * abs(low) + 1e-12
        else 1.0
        for rank, rating in zip(columns["rank"], columns["rating"], strict=True)
    ]
    grid["rating"] = replace(grid["rating"], bars=bars)
    tallies = [columns[name] for name in ("wins", "losses", "ties")[: 2 + any(columns["ties"])]]
    form = "-".join("{}" if isinstance(tally[0], int) else "{:.1f}" for tally in tallies)
    shares = [
        (won + tied / 2) / games
        for won, tied, games in zip(columns["wins"], columns["ties"], columns["games"], strict=True)
    ]
    grid["record"] = Column("record", list(map(form.format, *tallies)), shares)
    if "rank_best" in grid:
        best, worst = grid.pop("rank_best"), grid.pop("rank_worst")
        spans = [
            one if one == other else f"{one}–{other}"
            for one, other in zip(best.cells, worst.cells, strict=True)
        ]
        grid["ranks"] = Column("ranks", spans, best.keys)
    if not any(grid.get("change", grid["team"]).cells):
        del grid["change"]
    first = [
        name
        for name in ("rank", "change", "team", "rating", "low", "high", "ranks", "record", "sos")
        if name in grid
    ]
    return [grid[name] for name in dict.fromkeys([*first, *grid])]


def _history(report: Report) -> Grid:
    """A row per team with its rank in each period, in the final order."""
    columns = report.columns
    periods = list(dict.fromkeys(columns["period"]))[-_MOST_PERIODS:]
    rank = dict(zip(zip(columns["period"], columns["team"], strict=True), columns["rank"], strict=True))
    final = [row for row, period in enumerate(columns["period"]) if period == periods[-1]]
    teams, ratings = ([columns[name][row] for row in final] for name in ("team", "rating"))
    grid = [Column("team", [visible(team) for team in teams], teams, numeric=False)]
    for period in periods:
        ranks = [rank.get((period, team)) for team in teams]
        short = (
            str(period)[5:]
            if str(period)[4:5] == "-" and " " not in str(period)
            else str(period).rpartition(" ")[2]
        )
        grid.append(Column(visible(short), _figures(ranks, "d"), ranks))
    return [*grid, Column("rating", _figures(ratings, f"z.{decimals_for(ratings)}f"), ratings)]


def _explanation(grid: Grid) -> Grid:
    by_name = {column.header: column for column in grid}
    if "date" in by_name:
        by_name.pop("week", None)
    if "scored" in by_name:
        scores = zip(
            by_name["result"].cells, by_name.pop("scored").cells, by_name.pop("allowed").cells, strict=True
        )
        by_name["result"] = replace(
            by_name["result"],
            cells=[f"{letter} {ours}-{theirs}" if ours else letter for letter, ours, theirs in scores],
        )
    if "venue" in by_name:
        by_name["venue"] = replace(
            by_name["venue"], cells=[cell[0].upper() for cell in by_name["venue"].cells]
        )
    return [column for name, column in by_name.items() if name != "surprise"]


def _forecast(grid: Grid) -> Grid:
    if grid[-1].header == "away_score":
        home, away = grid[-2:]
        scores = [f"{ours:.1f}-{theirs:.1f}" for ours, theirs in zip(home.keys, away.keys, strict=True)]
        grid = [*grid[:-2], Column("score", scores, home.keys)]
    return [column for column in grid if column.header != "p_draw" or any(column.keys)]


def agreement(report: Report) -> list[Grid]:
    """Below a comparison: how often each ranking is backwards, and its correlation with each other."""
    if report.kind != "comparison":
        return []
    backwards, correlations = report.about["backwards"], report.about["correlations"]
    grid = [
        Column("correlation", [visible(label) for label in backwards], list(backwards), numeric=False),
        *(
            Column(visible(label), _figures(list(row.values()), ".2f"), list(row.values()))
            for label, row in correlations.items()
            if label != "consensus"
        ),
        Column("backwards", [_percent(share) for share in backwards.values()], list(backwards.values())),
    ]
    if len(set(judged := list(report.about["judged"].values()))) > 1:
        grid.append(Column("of", _figures(judged, ",.0f"), judged))
    return [grid]

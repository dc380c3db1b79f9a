"""A column's values as people read them: rounded, with arrows and percentages."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rankcli.model.columns import Column, Kind
from rankcli.model.report import Table
from rankcli.text import visible

_TONES = {"▲": "up", "▼": "down", "n": "new", "W": "up", "L": "down"}


def cells_of(column: Column) -> list[str]:
    """Safe to print."""
    if column.labels is None:
        return _formatted(column)
    if None not in column.labels:
        return [visible(label or "") for label in column.labels]
    return [
        cell if label is None else visible(label)
        for cell, label in zip(_formatted(column), column.labels, strict=True)
    ]


def tone_of(column: Column, cell: str) -> str | None:
    """`up`, `down` or `new`, for a cell that is worth a colour."""
    return _TONES.get(cell[:1]) if column.kind in (Kind.CHANGE, Kind.RESULT) else None


def heading_of(table: Table) -> str:
    shared = table.shared and cells_of(table.shared)[0]
    return visible(table.heading) + (f", {table.shared.name} {shared}" if table.shared and shared else "")


def caption_of(table: Table) -> str:
    cut = (
        f" These are the last {table.series} of {table.series + table.omitted:,}; CSV and JSON have them all."
    )
    return table.caption + cut * bool(table.omitted)


def _formatted(column: Column) -> list[str]:
    values, sign = column.values, "+" * column.signed
    if not column.numeric:
        return ["" if value is None else visible(str(value)) for value in values]
    if column.kind in (Kind.CHANCE, Kind.CHANGE):
        return list(map(_percent if column.kind is Kind.CHANCE else _arrow, values))
    decimals = column.decimals
    if column.kind is Kind.COUNT:
        fractions = {value % 1 for value in set(column.scale or values) if isinstance(value, float)} - {0}
        decimals = (
            2 if fractions & {0.25, 0.75} and fractions <= {0, 0.25, 0.5, 0.75} else int(bool(fractions))
        )
    elif decimals is None:
        decimals = _decimals_for(column.scale or values)
    form = f"{sign}z.{decimals}f"
    return ["" if value is None else format(value, form) for value in values]


def _decimals_for(values: Sequence[float | None]) -> int:
    """Enough decimals for four digits of the values' spread, leaving outliers aside."""
    ordered = sorted(value for value in values[:: 1 + len(values) // 2000] if value is not None)
    if not ordered:
        return 0
    trim, size = len(ordered) // 50, max(abs(ordered[0]), abs(ordered[-1]))
    spread = ordered[-1 - trim] - ordered[trim]
    if spread <= 1e-10 * max(size, 0.01):
        spread = size if size > 1e-9 else 1
    return min(max(3 - math.floor(math.log10(spread) + 1e-9), 0), 14)


def _percent(chance: float | None) -> str:
    if chance is None:
        return ""
    # Rounding must not turn unlikely into impossible.
    return "<0.1%" if 0 < chance < 0.0005 else ">99.9%" if 0.9995 <= chance < 1 else f"{chance:.1%}"


def _arrow(change: int | None) -> str:
    return "" if change is None else f"▲{change}" if change > 0 else f"▼{-change}" if change < 0 else "–"

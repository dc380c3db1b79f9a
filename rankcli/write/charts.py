"""The geometry of the small charts in web pages, in percent, so that they fit any width."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from rankcli.model.site import Line
from rankcli.text import visible

_STEPS, _GRID_LINES, _MOST_DOTS = (1, 2, 5, 10), 5, 30


class Chart(NamedTuple):
    """`dots` have their place and what they say. `levels` and `moments` label the two axes."""

    points: str
    dots: list[tuple[str, str, str]]
    levels: list[tuple[str, str]]
    moments: list[tuple[str, str, str]]
    description: str


def sparkline(heights: Sequence[float | None]) -> str:
    """The points of a line, which needs two."""
    known = [(at, height) for at, height in enumerate(heights) if height is not None]
    points = (f"{100 * at / (len(heights) - 1):.0f},{100 * (1 - height):.0f}" for at, height in known)
    return " ".join(points) if len(known) > 1 else ""


def plotted(line: Line) -> Chart:
    low, high, last = min(line.values), max(line.values), len(line.values) - 1
    span = high - low if high - low > 1e-9 * max(abs(high), 1e-3) else abs(high) / 10 or 1
    power = math.floor(math.log10(span / _GRID_LINES))
    step = next(each * 10.0**power for each in _STEPS if each * 10.0**power >= 0.999 * span / _GRID_LINES)
    bottom = math.floor(low / step)
    top, decimals = max(math.ceil(high / step), bottom + 1), max(-math.floor(math.log10(step) + 1e-9), 0)

    def across(at: int) -> str:
        return f"{100 * at / last:.1f}"

    def down(value: float) -> str:
        return f"{100 * (top - value / step) / (top - bottom):.1f}"

    moments = list(map(visible, line.moments))
    said = [
        f"{moment}: {value:z.{decimals + 1}f}" for moment, value in zip(moments, line.values, strict=True)
    ]
    dots = [(across(at), down(value), said[at]) for at, value in enumerate(line.values)]
    ticks = {last // 2: "middle", 0: "start", last: "end"}
    return Chart(
        " ".join(f"{x},{y}" for x, y, _ in dots),
        dots if len(dots) <= _MOST_DOTS else dots[-1:],
        [(down(level * step), f"{level * step:z.{decimals}f}") for level in range(bottom, top + 1)],
        [(across(at), anchor, moments[at]) for at, anchor in ticks.items()],
        f"{line.name}, from {said[0]} to {said[-1]}",
    )

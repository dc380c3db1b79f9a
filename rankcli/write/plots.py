"""What each kind of drawing looks like. `picture.py` turns the figure into bytes."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import singledispatch
from typing import TYPE_CHECKING, Any

from rankcli.lazy import np
from rankcli.model.drawings import Bumps, Calibration, Dots, HeatMap, Places, Scatter
from rankcli.model.report import Report
from rankcli.text import visible

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BLUE, _GREY, _FAINT = "#2a6fbb", "#5b6675", "#c9d0d9"
_PALETTE = (
    "#2a6fbb",
    "#d9640f",
    "#1d8a4a",
    "#c0392b",
    "#7b52ab",
    "#8c564b",
    "#cf4fa0",
    "#0f9aa8",
    "#8f8f14",
    "#1c2430",
)
_MOST_ROWS, _MOST_LINES, _MOST_FIGURED, _LONGEST_LABEL = 50, 25, 12, 32


def _labels(names: Sequence[str]) -> list[str]:
    return [
        name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"
        for name in map(visible, names)
    ]


def _axes(figure: Figure, report: Report, size: tuple[float, float], shown: int = 0, of: int = 0) -> Axes:
    figure.set_size_inches(size)
    figure.suptitle(
        textwrap.fill(visible(report.heading), int(8 * size[0])), x=0.015, ha="left", fontweight="bold"
    )
    axes, cut = figure.subplots(), f"; the first {shown} of {of:,} are drawn" * (shown < of)
    figure.supxlabel(
        textwrap.fill(visible(report.subheading) + cut, int(15 * size[0])),
        x=0.015,
        ha="left",
        fontsize=8,
        color=_GREY,
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return axes


@singledispatch
def draw(drawing: object, figure: Figure, report: Report) -> None:
    raise TypeError(drawing)


@draw.register(Dots)
def _dots(dots: Dots, figure: Figure, report: Report) -> None:
    values = dots.values[:_MOST_ROWS]
    rows = range(len(values))
    axes = _axes(figure, report, (8, 1.5 + 0.24 * len(rows)), len(rows), len(dots.names))
    if dots.interval:
        low, high = (bound[:_MOST_ROWS] for bound in dots.interval)
        axes.hlines(rows, low, high, color=_BLUE, alpha=0.45, linewidth=3)
    axes.plot(values, rows, "o", color=_BLUE, markersize=5)
    axes.set_yticks(
        rows,
        [f"{name}  {dots.ranks[row] or ''}" for row, name in enumerate(_labels(dots.names[:_MOST_ROWS]))],
    )
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel="rating" + ", with 95% interval" * bool(dots.interval))
    axes.tick_params(axis="y", length=0)
    axes.grid(color="#edf0f4")


@draw.register(Scatter)
def _scatter(scatter: Scatter, figure: Figure, report: Report) -> None:
    across, upward = scatter.across, scatter.upward
    x, y = across.values[:_MOST_ROWS], upward.values[:_MOST_ROWS]
    axes = _axes(figure, report, (9, 7.5), len(x), len(scatter.names))
    axes.axvline(float(np.mean(x)), color=_FAINT, linewidth=1)
    axes.axhline(float(np.mean(y)), color=_FAINT, linewidth=1)
    axes.plot(x, y, "o", color=_BLUE, markersize=5)
    axes.set(
        xlabel=f"{visible(across.name)} (better to the right)",
        ylabel=f"{visible(upward.name)} (better upward)",
    )
    axes.margins(0.1)
    axes.xaxis.set_inverted(across.lower_is_better)
    axes.yaxis.set_inverted(upward.lower_is_better)
    _label_points(figure, axes, _labels(scatter.names[:_MOST_ROWS]), list(zip(x, y, strict=True)))


def _label_points(
    figure: Figure, axes: Axes, names: Sequence[str], points: Sequence[tuple[float, float]]
) -> None:
    """Each label takes the first spot around its point that covers the fewest others."""
    from matplotlib.transforms import Bbox

    figure.draw_without_rendering()
    taken = [Bbox.from_bounds(x - 4, y - 4, 8, 8) for x, y in axes.transData.transform(points)]
    spots = [
        (5, 0, "left", "center"),
        (-5, 0, "right", "center"),
        (0, 5, "center", "bottom"),
        (0, -5, "center", "top"),
    ]
    spots += [
        (4, 4, "left", "bottom"),
        (4, -4, "left", "top"),
        (-4, 4, "right", "bottom"),
        (-4, -4, "right", "top"),
    ]
    for name, point in zip(names, points, strict=True):
        tries = [
            axes.annotate(
                name, point, (dx, dy), textcoords="offset points", ha=ha, va=va, fontsize=8, in_layout=False
            )
            for dx, dy, ha, va in spots
        ]
        best = min(tries, key=lambda label: label.get_window_extent().count_overlaps(taken))
        taken.append(best.get_window_extent())
        for label in tries:
            if label is not best:
                label.remove()


@draw.register(Bumps)
def _bumps(bumps: Bumps, figure: Figure, report: Report) -> None:
    periods, teams, ranks = bumps.periods, bumps.names[:_MOST_LINES], bumps.ranks[:_MOST_LINES]
    axes = _axes(figure, report, (10, max(4, 1.8 + 0.28 * len(teams))), len(teams), len(bumps.names))
    floor = len(teams) + 1
    for at, (places, name) in enumerate(zip(ranks, _labels(teams), strict=True)):
        colour, leading = _PALETTE[at] if at < len(_PALETTE) else _FAINT, at < len(_PALETTE)
        axes.plot(
            np.minimum(places, floor),
            "-o",
            color=colour,
            linewidth=2 if leading else 1,
            markersize=4 * (len(periods) < 50),
            zorder=3 - at / 100,
        )
        axes.annotate(
            name,
            (len(periods) - 1, at + 1),
            (8, 0),
            textcoords="offset points",
            va="center",
            fontsize=9,
            color=colour if leading else _GREY,
        )
    ticks = range(len(periods) - 1, -1, -(1 + len(periods) // 24))
    worded = isinstance(periods[0], str)
    axes.set_xticks(
        ticks,
        _labels([str(periods[at]) for at in ticks]),
        rotation=45 * worded,
        ha="right" if worded else "center",
        fontsize=8,
    )
    axes.set_yticks(range(1, floor + 1), [*map(str, range(1, floor)), "lower"])
    below = bool((ranks >= floor).any())
    axes.set(ylim=(floor + below - 0.5, 0.5), ylabel="rank", xlabel="" if worded else "week")


@draw.register(Calibration)
def _calibration(calibration: Calibration, figure: Figure, report: Report) -> None:
    axes = _axes(figure, report, (7, 7))
    axes.plot([0, 1], [0, 1], color=_FAINT, linewidth=1)
    lines = [
        axes.plot(
            curve.forecast,
            curve.observed,
            "--o" if curve.yardstick else "-o",
            color=_PALETTE[at % len(_PALETTE)],
            linewidth=1.3,
            markersize=4,
        )[0]
        for at, curve in enumerate(calibration.curves)
    ]
    axes.legend(lines, _labels([curve.name for curve in calibration.curves]), frameon=False, loc="upper left")
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="forecast chance of a win", ylabel="share that were won")
    axes.grid(color="#edf0f4")


@draw.register(Places)
def _places(finishes: Places, figure: Figure, report: Report) -> None:
    chances = finishes.chances[:_MOST_ROWS]
    chances = chances[:, : min(int(np.flatnonzero(chances.any(axis=0)).max(initial=0)) + 1, _MOST_ROWS)]
    teams, places = chances.shape
    axes = _axes(
        figure,
        report,
        (max(7.5, 2.6 + (0.9 if finishes.rounds else 0.3) * places), 1.6 + 0.28 * teams),
        teams,
        len(finishes.names),
    )
    axes.pcolormesh(
        np.arange(places + 1) + 0.5,
        np.arange(teams + 1) - 0.5,
        np.sqrt(chances),
        cmap="Blues",
        vmin=0,
        vmax=1,
        edgecolors="white",
        linewidth=0.5,
    )
    for row, place in np.argwhere(chances >= 0.005).tolist():
        chance = chances[row, place]
        label = ">99" if 0.995 <= chance < 1 else f"{100 * chance:.0f}"
        axes.text(
            place + 1,
            row,
            label,
            ha="center",
            va="center",
            fontsize=7,
            color="white" if chance > 0.35 else "#1c2430",
        )
    axes.set_yticks(range(teams), _labels(finishes.names[:teams]))
    columns = _labels(finishes.rounds[:places]) or list(map(str, range(1, places + 1)))
    axes.set_xticks(range(1, places + 1), labels=columns, fontsize=8)
    axes.set(
        ylim=(teams - 0.5, -0.5),
        xlabel=f"{'round reached' if finishes.rounds else 'finishing place'} (chance, %)",
    )
    axes.tick_params(length=0)
    axes.spines[["left", "bottom"]].set_visible(False)


@draw.register(HeatMap)
def _heat_map(heat: HeatMap, figure: Figure, report: Report) -> None:
    size, labelled = len(heat.names), len(heat.names) <= _MOST_ROWS
    side = float(np.clip(3.5 + 0.2 * size, 6.5, 12))
    axes = _axes(figure, report, (side + 1, side))
    # A diagonal of totals would leave no colours for the rest.
    others = heat.cells[~np.eye(size, dtype=bool)] if size > 1 else heat.cells
    if heat.middle is None:
        colours, low, high = "Blues", min(others.min(), 0), others.max() or 1
    else:
        reach = np.abs(others - heat.middle).max() or 1
        colours, low, high = "RdBu", heat.middle - reach, heat.middle + reach
    image = axes.imshow(
        heat.cells,
        colours,
        vmin=low,
        vmax=high,
        interpolation="nearest",
        extent=(0.5, size + 0.5, size + 0.5, 0.5),
    )
    beyond: Any = "max" if heat.cells.max() > high else "neither"
    figure.colorbar(image, ax=axes, shrink=0.6, extend=beyond)
    if labelled:
        axes.set_yticks(range(1, size + 1), _labels(heat.names), fontsize=8)
        axes.set_xticks(range(1, size + 1), _labels(heat.names), fontsize=8, rotation=90)
    else:
        axes.set(xlabel="place in the ranking", ylabel="place in the ranking")
    shades = image.to_rgba(heat.cells)[..., :3].mean(axis=2)
    for (row, column), cell in np.ndenumerate(heat.cells) if size <= _MOST_FIGURED else ():
        dark = shades[row, column] < 0.5
        axes.text(
            column + 1,
            row + 1,
            f"{cell:.3g}",
            ha="center",
            va="center",
            fontsize=7,
            color="white" if dark else "#1c2430",
        )
    axes.tick_params(length=0)
    axes.spines[["left", "bottom"]].set_visible(False)

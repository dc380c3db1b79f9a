"""The terminal table. rich measures and colours the cells; its own Table is too slow for long rankings."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import IO

from rankcli.model.report import Report
from rankcli.text import visible
from rankcli.write.grid import Column, Grid, grids, periods_remark

_PIPE_WIDTH = 80
_BAR_WIDTHS = (5, 20)
_NARROWEST_NAME = 14
_EIGHTHS = " ▏▎▍▌▋▊▉"
_ASCII = str.maketrans("█▏▎▍▌▋▊▉─▲▼–…", "#   ####-+--~")
_STYLES = {"▲": "green", "▼": "red", "n": "cyan", "W": "green", "L": "red"}
_MARKED = frozenset({"change", "result"})


def _unpainted(text: str, style: str) -> str:
    return text


@dataclass(frozen=True)
class Screen:
    """Where a table is shown. A pipe has no `width`, so nothing in it is ever cut."""

    width: int | None = None
    paint: Callable[[str, str], str] = _unpainted
    encoding: str = "utf-8"

    @classmethod
    def of(cls, stream: IO[str]) -> Screen:
        if not stream.isatty():
            return cls()
        from rich.color import ColorSystem
        from rich.console import Console
        from rich.style import Style

        console = Console(file=stream)

        def paint(text: str, style: str) -> str:
            return Style.parse(style).render(text, color_system=ColorSystem.STANDARD)

        return cls(
            console.width,
            paint if console.color_system and not console.no_color else _unpainted,
            console.encoding,
        )


def render_table(report: Report, screen: Screen) -> str:
    width, paint = screen.width or _PIPE_WIDTH, screen.paint

    def prose(text: str, style: str) -> list[str]:
        indent = " " * (len(text) - len(text.lstrip()))
        wrapped = textwrap.wrap(
            visible(text), width, subsequent_indent=indent * 2, break_on_hyphens=False, break_long_words=False
        )
        return [paint(line, style) if style else line for line in wrapped]

    lines = [*prose(report.title, "bold"), *prose(report.summary, "dim")]
    remarks = list(report.remarks)
    for grid in grids(report):
        if report.kind == "history":
            grid = _latest_periods(grid, screen.width)
            remarks += periods_remark(report, grid)
        lines += [
            "",
            *(_paragraphs(grid, width, paint) if report.kind == "methods" else _rows(grid, width, screen)),
        ]
    if remarks:
        lines += [
            "",
            *(line for remark in remarks for line in prose(remark, "" if report.kind == "check" else "dim")),
        ]
    text = "\n".join(lines) + "\n"
    return text if screen.encoding.startswith("utf") else text.translate(_ASCII)


def _width(column: Column) -> int:
    cells = [column.header, *column.cells]
    if "".join(cells).isascii():
        return max(map(len, cells))
    from rich.cells import cell_len

    return max(map(cell_len, cells))


def _latest_periods(grid: Grid, width: int | None) -> Grid:
    while width and len(grid) > 3 and sum(_width(column) + 1 for column in grid) > width:
        grid = [grid[0], *grid[2:]]
    return grid


def _rows(grid: Grid, room: int, screen: Screen) -> list[str]:
    """Too wide a table loses its bars, then its spacing, and at a terminal the ends of long names."""
    widths = [_width(column) for column in grid]
    gap = "  " if sum(widths) + 2 * (len(grid) - 1) <= room else " "
    spare = room - sum(widths) - len(gap) * (len(grid) - 1)
    names = [at for at, column in enumerate(grid) if not column.numeric]
    while (
        screen.width
        and spare < 0
        and names
        and widths[widest := max(names, key=widths.__getitem__)] > _NARROWEST_NAME
    ):
        widths[widest], spare = widths[widest] - 1, spare + 1
    padded: list[list[str]] = []
    for column, width in zip(grid, widths, strict=True):
        cells = _pad([column.header, *column.cells], width, column.numeric)
        if screen.paint is not _unpainted and column.header in _MARKED:
            cells[1:] = [
                screen.paint(cell, style) if (style := _STYLES.get(cell.strip()[:1])) else cell
                for cell in cells[1:]
            ]
        padded.append(cells)
        if column.bars is not None and (length := min(spare - len(gap), _BAR_WIDTHS[1])) >= _BAR_WIDTHS[0]:
            padded.append([" " * length, *_bars(column.bars, length, screen)])
            spare -= length + len(gap)
    header, *rows = (gap.join(row).rstrip() for row in zip(*padded, strict=True))
    return [screen.paint(header, "bold"), screen.paint("─" * (room - spare), "dim"), *rows]


def _pad(cells: list[str], width: int, right: bool) -> list[str]:
    justify = str.rjust if right else str.ljust
    if "".join(cells).isascii() and max(map(len, cells)) <= width:
        return [justify(cell, width) for cell in cells]
    from rich.cells import cell_len, set_cell_size

    cells = [set_cell_size(cell, width - 1) + "…" if cell_len(cell) > width else cell for cell in cells]
    return [justify(cell, width + len(cell) - cell_len(cell)) for cell in cells]


def _bars(lengths: Sequence[float | None], width: int, screen: Screen) -> list[str]:
    drawn = [
        screen.paint(("█" * (n // 8) + _EIGHTHS[n % 8]).rstrip().ljust(width), "cyan")
        for n in range(8 * width + 1)
    ]
    return [drawn[0 if length is None else round(8 * width * length)] for length in lengths]


def _paragraphs(grid: Grid, room: int, paint: Callable[[str, str], str]) -> list[str]:
    """The list of methods, whose cells are sentences."""
    name, stat, summary, use = grid[:4]
    indent = _width(replace(name, header="")) + 2
    lines = []
    for row, method in enumerate(name.cells):
        text = [
            *textwrap.wrap(
                f"{summary.cells[row]} Default: --stat {stat.cells[row]}.",
                room - indent,
                break_on_hyphens=False,
            )
        ]
        advice = textwrap.wrap(use.cells[row], room - indent) if use.header == "use_when" else []
        lines += [paint(method.ljust(indent), "bold") + text[0], *(" " * indent + line for line in text[1:])]
        lines += [*(" " * indent + paint(line, "dim") for line in advice), ""]
    return lines[:-1]

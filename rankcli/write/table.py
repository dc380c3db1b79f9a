"""The terminal table, which rich lays out unless it is very long."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

from rich import box
from rich.bar import Bar
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from rankcli.model.columns import Column
from rankcli.model.report import Report, Table
from rankcli.text import listing, visible
from rankcli.write.cells import caption_of, cells_of, heading_of, tone_of

MOST_RICH_ROWS, _MOST_RICH_CELLS = 500, 3000
_PIPE_WIDTH = 80
_BAR_WIDTHS = (5, 20)
_NARROWEST_NAME = 14
_ASCII = str.maketrans("█▏▎▍▌▋▊▉─▲▼–…", "#   ####-+--~")
_COLOURS = {"up": "green", "down": "red", "new": "cyan", None: ""}


@dataclass(frozen=True)
class Screen:
    """Where a table is shown. A pipe has no `width`, so nothing in it is ever cut."""

    width: int | None = None
    colour: bool = False
    encoding: str = "utf-8"

    @classmethod
    def of(cls, stream: IO[str]) -> Screen:
        if not stream.isatty():
            return cls()
        console = Console(file=stream)
        return cls(console.width, bool(console.color_system) and not console.no_color, console.encoding)

    @property
    def room(self) -> int:
        return self.width or _PIPE_WIDTH

    def lines(self, content: RenderableType, width: int) -> list[str]:
        text = io.StringIO()
        colours: Any = "standard" if self.colour else None
        Console(
            file=text, width=width, height=1, color_system=colours, force_jupyter=False, legacy_windows=False
        ).print(content)
        return [line.rstrip(" ") for line in text.getvalue().split("\n")[:-1]]


def render_table(report: Report, screen: Screen) -> str:
    tables = [band for table in report.shown for band in _bands(_fitting(table, screen), screen)]
    remarks = [*report.remarks, *map(caption_of, tables)]
    parts = [
        _prose([report.heading], "bold", screen) + _prose([report.subheading], "dim", screen),
        *(_prose([heading_of(table)], "bold", screen) + _body(table, tables, screen) for table in tables),
        _prose(report.details, "", screen) + _prose(remarks, "dim", screen),
    ]
    text = "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"
    return text if screen.encoding.startswith("utf") else text.translate(_ASCII)


def _prose(paragraphs: Sequence[str], style: str, screen: Screen) -> list[str]:
    """rich would break a long file name or flag in two, and could not indent the lines that follow."""
    lines = []
    for text in paragraphs:
        indent = "  " * (len(text) - len(text.lstrip()))
        lines += textwrap.wrap(
            visible(text),
            screen.room,
            subsequent_indent=indent,
            break_on_hyphens=False,
            break_long_words=False,
        )
    if not (lines and style and screen.colour):
        return lines
    return screen.lines(Text("\n".join(lines), style), max(map(cell_len, lines)))


def _width(column: Column, cells: Sequence[str]) -> int:
    return max(map(cell_len, [visible(column.name), *cells]))


def _fitting(table: Table, screen: Screen) -> Table:
    """As much of a series, or as many minor columns, as there is room for."""
    if not screen.width:
        return table
    if not table.series:
        return _without_minor_columns(table, screen.width)
    widths, cut = [_width(column, cells_of(column)) + 1 for column in table.columns], 0
    while cut < table.series - 1 and sum(widths) - sum(widths[1 : 1 + cut]) > screen.width:
        cut += 1
    columns = [table.columns[0], *table.columns[1 + cut :]]
    return replace(table, columns=columns, series=table.series - cut, omitted=table.omitted + cut)


def _without_minor_columns(table: Table, room: int) -> Table:
    columns, left_out = list(table.columns), list[str]()
    for minor in [column for column in reversed(columns) if column.minor]:
        if sum(_width(column, cells_of(column)) + 1 for column in columns) > room + 1:
            columns.remove(minor)
            left_out.insert(0, minor.name)
    caption = f"A wider window also shows {listing(left_out)}."
    return replace(table, columns=columns, caption=caption) if left_out else table


def _bands(table: Table, screen: Screen) -> list[Table]:
    if not (table.banded and screen.width):
        return [table]
    first, *rest = table.columns
    room = screen.width - min(_width(first, cells_of(first)), screen.width // 2)
    bands, used = list[list[Column]](), room
    for column in rest:
        width = _width(column, cells_of(column)) + 1
        if used + width > room:
            bands, used = [*bands, [first]], 0
        bands[-1].append(column)
        used += width
    return [replace(table, columns=columns) for columns in bands]


def _body(table: Table, tables: Sequence[Table], screen: Screen) -> list[str]:
    """Tables under headings are parts of one, and so line up."""
    if table.prose:
        return _paragraphs(table, screen)
    names = [column.name for column in table.columns]
    parts = [each for each in tables if each.heading and [column.name for column in each.columns] == names]
    cells = sum(len(each) * len(each.columns) for each in tables if each.banded)
    if sum(map(len, parts or [table])) > MOST_RICH_ROWS or cells > _MOST_RICH_CELLS:
        from rankcli.write.markup import long_table

        return [long_table(table)]
    widths = [[_width(column, cells_of(column)) for column in each.columns] for each in parts or [table]]
    return _rows(table, list(map(max, zip(*widths, strict=True))), screen)


def _rows(table: Table, widths: list[int], screen: Screen) -> list[str]:
    """Too wide a table loses its bars, then its spacing, and at a terminal the ends of long names."""
    columns, cells = table.columns, [cells_of(column) for column in table.columns]
    gap = 2 if sum(widths) + 2 * (len(columns) - 1) <= screen.room else 1
    spare = screen.room - sum(widths) - gap * (len(columns) - 1)
    names = [at for at, column in enumerate(columns) if not column.numeric and screen.width]
    while spare < 0 and names and widths[widest := max(names, key=widths.__getitem__)] > _NARROWEST_NAME:
        widths[widest], spare = widths[widest] - 1, spare + 1

    grid = RichTable(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, gap - 1, 0, 0), border_style="dim"
    )
    contents: list[Sequence[RenderableType]] = []
    for column, texts, width in zip(columns, cells, widths, strict=True):
        grid.add_column(
            Text(visible(column.name)),
            justify="right" if column.numeric else "left",
            width=width,
            no_wrap=True,
        )
        contents.append([Text(text, _COLOURS[tone_of(column, text)]) for text in texts])
        if column.bars is not None and (length := min(spare - gap, _BAR_WIDTHS[1])) >= _BAR_WIDTHS[0]:
            grid.add_column(width=length)
            contents.append([Bar(1, 0, round(bar or 0, 4), color="cyan") for bar in column.bars])
            spare -= length + gap
    for row in zip(*contents, strict=True):
        grid.add_row(*row)
    return screen.lines(grid, screen.room - spare + gap)


def _paragraphs(table: Table, screen: Screen) -> list[str]:
    grid = RichTable.grid(padding=(0, 2, 1, 0), collapse_padding=False)
    grid.add_column(style="bold", no_wrap=True)
    for name, first, *rest in zip(*map(cells_of, table.columns), strict=True):
        grid.add_row(Text(name), Text.assemble(first, *((f"\n{more}", "dim") for more in rest if more)))
    return screen.lines(grid, screen.room)

"""Markdown and LaTeX. tabulate lays them out; the escaping is ours, because its own has gaps."""

from __future__ import annotations

import re
from collections.abc import Callable

from tabulate import tabulate

from rankcli.model.report import Report
from rankcli.text import visible
from rankcli.write.grid import Grid, agreement, fields, grids

_MARKDOWN = re.compile(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|:(?=\w+:|//)|(?<=www)\.")
_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After the \\ that ends a row, these would be read as its arguments.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "▲": r"$\uparrow$",
        "▼": r"$\downarrow$",
        "–": "--",
    }
)


def lay_out(grid: Grid, style: str, escape: Callable[[str], str]) -> str:
    return tabulate(
        list(zip(*([escape(cell) for cell in column.cells] for column in grid), strict=True)),
        [escape(column.header) for column in grid],
        style,
        disable_numparse=True,
        colalign=["right" if column.numeric else "left" for column in grid],
    )


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda found: {"<": "&lt;", ">": "&gt;"}.get(found[0], "\\" + found[0]), text)


def _grids(report: Report) -> list[Grid]:
    """A ranking is for posting as it is. Other reports keep a column for each field."""
    return grids(report) if report.kind == "ranking" else [fields(report), *agreement(report)]


def render_markdown(report: Report) -> str:
    caption = ": ".join(filter(None, [report.title, report.summary])) + "."
    paragraphs = [_markdown(visible(text.strip())) for text in (*report.remarks, caption)]
    return "\n\n".join([*(lay_out(grid, "pipe", _markdown) for grid in _grids(report)), *paragraphs]) + "\n"


def render_latex(report: Report) -> str:
    tables = [lay_out(grid, "latex_raw", lambda text: text.translate(_LATEX)) for grid in _grids(report)]
    return "\n\n".join(tables) + "\n"

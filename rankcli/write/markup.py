"""Markdown, LaTeX and long tables. tabulate lays them out; the escaping is ours, because its own has gaps."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tabulate import DataRow, Line, TableFormat, tabulate

from rankcli.lazy import regex
from rankcli.model.columns import Column
from rankcli.model.report import Report, Table
from rankcli.text import visible
from rankcli.write.cells import cells_of, heading_of

_MARKDOWN = regex(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|:(?=\w+:|//)|(?<=www)\.")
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


def _lay_out(
    table: Table, style: Any, cells: Callable[[Column], list[str]], header: Callable[[str], str]
) -> str:
    return tabulate(
        list(zip(*map(cells, table.columns), strict=True)),
        [header(visible(column.name)) for column in table.columns],
        style,
        disable_numparse=True,
        colalign=["right" if column.numeric else "left" for column in table.columns],
    )


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda found: {"<": "&lt;", ">": "&gt;"}.get(found[0], "\\" + found[0]), text)


def _tables(report: Report, style: str, escape: Callable[[str], str], heading: str) -> list[str]:
    return [
        (heading % escape(heading_of(table)) if table.heading else "")
        + _lay_out(table, style, lambda column: list(map(escape, cells_of(column))), escape)
        for table in report.printed or [Table(list(report.fields.values()))]
    ]


def render_markdown(report: Report) -> str:
    caption = ". ".join(filter(None, [report.title, report.basis, report.summary])) + "."
    paragraphs = [_markdown(visible(text.strip())) for text in (*report.details, *report.remarks, caption)]
    # Marks at the end of a heading would be taken to close it.
    headline = ["## " + _markdown(visible(report.headline)).replace("#", r"\#")] * bool(report.headline)
    return "\n\n".join([*headline, *_tables(report, "pipe", _markdown, "### %s\n\n"), *paragraphs]) + "\n"


def render_latex(report: Report) -> str:
    def escape(text: str) -> str:
        return text.translate(_LATEX)

    headline = [f"\\section*{{{escape(visible(report.headline))}}}"] * bool(report.headline)
    return "\n\n".join([*headline, *_tables(report, "latex_raw", escape, "\\subsection*{%s}\n")]) + "\n"


def long_table(table: Table) -> str:
    """Plain text, for a table with so many rows that rich would take seconds."""
    rule, row = Line("", "─", "──", ""), DataRow("", "  ", "")
    return _lay_out(table, TableFormat(None, rule, None, None, row, row, 0, None), cells_of, str)

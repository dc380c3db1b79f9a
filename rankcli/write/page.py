"""One self-contained web page, with sortable tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from importlib.resources import files
from string import Template

from rankcli.model.report import Report
from rankcli.text import visible
from rankcli.write.grid import Column, grids, periods_remark
from rankcli.write.markup import lay_out

_CLASSES = {"▲": "up", "▼": "down", "n": "new", "W": "up", "L": "down"}
_NAMES = frozenset({"team", "opponent", "method", "correlation"})


def render_page(report: Report) -> str:
    def paragraphs(texts: Sequence[str], kind: str) -> str:
        return "".join(f'<p class="{kind}">{escape(visible(text))}</p>\n' for text in texts)

    shown = grids(report)
    tables = [lay_out([_as_html(column) for column in grid], "unsafehtml", str) for grid in shown]
    return Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8")).substitute(
        title=escape(visible(report.title)),
        summary=escape(visible(report.summary)),
        tables="\n".join(f'<div class="scroll">\n{table}\n</div>' for table in tables),
        remarks=paragraphs([*report.remarks, *periods_remark(report, shown[0])], "remark")
        + paragraphs(report.notes, "note"),
    )


def _as_html(column: Column) -> Column:
    def cell(row: int, text: str) -> str:
        text, key = escape(text), column.keys[row]
        kind = (
            "name"
            if column.header in _NAMES
            else _CLASSES.get(text[:1])
            if column.header in ("change", "result")
            else None
        )
        if column.bars and (length := column.bars[row]) is not None:
            text += f'<i class="bar"><i style="width:{length:.0%}"></i></i>'
        elif column.bars:
            text += '<i class="bar"></i>'
        attributes = f' class="{kind}"' * bool(kind) + (
            f' data-key="{key:.12g}"' if column.numeric and key is not None else ""
        )
        return f"<span{attributes}>{text}</span>" if attributes else text

    cells = [cell(row, text) for row, text in enumerate(column.cells)]
    return replace(column, header=f"<button>{escape(column.header)}</button>", cells=cells)

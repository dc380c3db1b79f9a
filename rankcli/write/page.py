"""One self-contained web page, with sortable tables."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from rankcli.model.columns import Column, Kind
from rankcli.model.report import Report
from rankcli.text import visible
from rankcli.write.cells import caption_of, cells_of, heading_of, tone_of
from rankcli.write.markup import lay_out


def render_page(report: Report) -> str:
    def paragraphs(texts: Sequence[str], kind: str) -> str:
        return "".join(f'<p class="{kind}">{escape(visible(text))}</p>\n' for text in texts)

    shown = report.shown
    tables = [
        f"<h2>{escape(heading_of(table))}</h2>\n" * bool(table.heading)
        + '<div class="scroll">\n'
        + lay_out(table, "unsafehtml", _as_html, lambda name: f"<button>{escape(name)}</button>")
        + "\n</div>"
        for table in shown
    ]
    return Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8")).substitute(
        title=escape(visible(report.heading)),
        summary=escape(visible(report.subheading)),
        tables="\n".join(tables),
        remarks=paragraphs(
            [*report.details, *report.remarks, *filter(None, map(caption_of, shown))], "remark"
        )
        + paragraphs(report.notes, "note"),
    )


def _as_html(column: Column) -> list[str]:
    def cell(row: int, text: str) -> str:
        text, key = escape(text), column.values[row]
        kind = "name" if column.kind is Kind.NAME else tone_of(column, text)
        if column.bars and (length := column.bars[row]) is not None:
            text += f'<i class="bar"><i style="width:{length:.0%}"></i></i>'
        elif column.bars:
            text += '<i class="bar"></i>'
        attributes = f' class="{kind}"' * bool(kind) + (
            f' data-key="{key:.12g}"' if column.numeric and key is not None else ""
        )
        return f"<span{attributes}>{text}</span>" if attributes else text

    return [cell(row, text) for row, text in enumerate(cells_of(column))]

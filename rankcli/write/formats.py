"""Choosing a format, and rendering in it."""

from __future__ import annotations

from pathlib import Path
from typing import IO

from rankcli.errors import UsageError
from rankcli.model.report import Report

_BY_EXTENSION = {
    ".csv": "csv",
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".tex": "latex",
    ".xlsx": "xlsx",
    ".txt": "table",
    "": "table",
}


def format_for(path: Path) -> str | None:
    return _BY_EXTENSION.get(path.suffix.lower())


def require_format(path: Path) -> str:
    if (found := format_for(path)) is None:
        raise UsageError(
            f"Cannot tell a format from '{path.name}'. "
            "Use .csv, .json, .md, .html, .tex, .xlsx or .txt, or add --format."
        )
    return found


def file_contents(report: Report, format: str) -> bytes:
    if format != "xlsx":
        return render(report, format).encode()
    from rankcli.write.workbook import render_workbook

    return render_workbook(report)


def render(report: Report, format: str, stream: IO[str] | None = None) -> str:
    """Each writer is imported only when it is used. A table is fitted to `stream`."""
    if format == "table":
        from rankcli.write.table import Screen, render_table

        return render_table(report, Screen.of(stream) if stream else Screen())
    if format in ("csv", "json"):
        from rankcli.write.data import render_csv, render_json

        return render_csv(report) if format == "csv" else render_json(report)
    if format == "html":
        from rankcli.write.html import render_page

        return render_page(report)
    from rankcli.write.markup import render_latex, render_markdown

    return render_markdown(report) if format == "markdown" else render_latex(report)

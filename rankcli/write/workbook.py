"""An Excel workbook: the fields on one sheet, and the words about them on another."""

from __future__ import annotations

import io
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook

from rankcli.errors import DataError
from rankcli.model.columns import Kind
from rankcli.model.report import Report
from rankcli.text import visible

_WIDEST = 40
# Excel has no earlier dates, so those stay text.
_FIRST_DAY = "1900-03-01"


def render_workbook(report: Report) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        # The time of writing would make two runs differ.
        book.set_properties({"title": visible(report.heading), "created": datetime(2000, 1, 1)})
        bold, percent = book.add_format({"bold": True}), book.add_format({"num_format": "0.0%"})
        day = book.add_format({"num_format": "yyyy-mm-dd"})
        sheet = book.add_worksheet("Table")
        for at, (name, column) in enumerate(report.fields.items()):
            _write(sheet, 0, at, name, bold)
            for row, value in enumerate(column.values, 1):
                if column.kind is Kind.DATE and value and value >= _FIRST_DAY:
                    _write(sheet, row, at, datetime.fromisoformat(value), day)
                elif value is not None:
                    _write(sheet, row, at, value, percent if column.kind is Kind.CHANCE else None)
            longest = 8 if column.numeric else max((len(str(each)) for each in column.values), default=0)
            sheet.set_column(at, at, min(max(longest, len(name)) + 2, _WIDEST))
        sheet.freeze_panes(1, 0)
        about = book.add_worksheet("About")
        words = [report.heading, report.subheading, *report.details, *report.remarks, *report.notes]
        for row, text in enumerate(filter(None, words)):
            _write(about, row, 0, text, None if row else bold)
    return content.getvalue()


def _write(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    """Text is never given to `write`, which would make formulas and links of it."""
    if isinstance(value, datetime):
        refused = sheet.write_datetime(row, column, value, style)
    elif not isinstance(value, str):
        refused = sheet.write_number(row, column, value, style)
    elif (text := visible(value)).startswith("<r>"):  # XlsxWriter would pass this through as its own XML
        refused = sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        refused = sheet.write_string(row, column, text, style)
    if refused:
        raise DataError("A workbook has no room for so many rows, or for so long a text. Write a .csv file.")

"""CSV and JSON, at full precision."""

from __future__ import annotations

import csv
import io
import json
import math
from typing import Any

from rankcli.model.report import Report
from rankcli.text import CONTROL, guard, visible


def render_csv(report: Report) -> str:
    def safe(cells: Any) -> list[Any]:
        return [guard(visible(cell)) if isinstance(cell, str) else cell for cell in cells]

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(safe(report.columns))
    writer.writerows(zip(*map(safe, report.columns.values()), strict=True))
    return text.getvalue()


def render_json(report: Report) -> str:
    """One object, with a line for each row."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode

    def dump(value: Any) -> str:
        text = encode(value)
        return text if text.isprintable() else CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)

    def array(values: Any) -> str:
        return "[" + ",".join(f"\n    {dump(value)}" for value in values) + ("\n  ]" if values else "]")

    parts = [f"{dump(key)}: {dump(_finite(value))}" for key, value in report.about.items()]
    parts += [f'"rows": {array(report.rows)}', f'"notes": {array(report.notes)}']
    return "{\n  " + ",\n  ".join(parts) + "\n}\n"


def _finite(value: Any) -> Any:
    """A plug-in's fitted values may be numpy's, or NaN."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {str(key): _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

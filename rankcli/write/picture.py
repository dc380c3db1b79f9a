"""A report as PNG, SVG or PDF bytes."""

from __future__ import annotations

import io
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rankcli.errors import UsageError, missing_extra
from rankcli.model.report import Report

# Each format's metadata, without the time stamp that would make two runs differ.
_METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Noto Sans", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")


def picture_format(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise UsageError(f"--plot writes .png, .svg or .pdf, not '{path.name}'.")
    if find_spec("matplotlib") is None:
        raise missing_extra("--plot", "matplotlib", "plot")
    return kind


def render_picture(report: Report, kind: str) -> tuple[bytes, list[str]]:
    """The picture, and a note if some names could not be drawn."""
    from matplotlib import font_manager, style
    from matplotlib.figure import Figure

    from rankcli.write.plots import draw

    if report.drawing is None:
        raise UsageError("This result has no picture. Those whose command takes --plot do.")
    installed = set(font_manager.get_font_names())
    settings: dict[Any, Any] = {
        "text.parse_math": False,  # a name with two dollar signs is still a name
        "font.family": ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in installed)],
        "svg.fonttype": "none",
        "svg.hashsalt": "rank",
    }
    picture = io.BytesIO()
    with style.context(["default", settings]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = Figure(layout="constrained", dpi=130)
        draw(report.drawing, figure, report)
        figure.savefig(picture, format=kind, metadata=_METADATA[kind])
    lacking = kind != "svg" and any("missing from" in str(warning.message) for warning in caught)
    return picture.getvalue(), [
        "No installed font has every letter of these names. Plot to .svg, or install Noto fonts."
    ] * lacking

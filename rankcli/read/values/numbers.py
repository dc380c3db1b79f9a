"""Numbers, as people write them."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.text import fold

LARGEST = 1e15
CURRENCY = regex(" ?[$€£¥] ?")
_PLAIN = regex(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")
_CLOCK = regex(r"(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d)")
_NUMERIC = regex(r"[+-]?[\d.,:' ]*\d(e[+-]?\d+)?\.?%?")
_SHORT_DECIMAL = regex(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{1,3}")
_GROUPED = {mark: regex(rf"[+-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+") for mark in (",", ".", "' ")}


def looks_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(CURRENCY.sub("", fold(cell))))


def read_numbers(cells: Sequence[str]) -> list[float | None]:
    """A column's distinct cells as numbers: NaN for a blank, and None for one that cannot be read.

    The whole column decides whether a comma is a decimal or a thousands mark.
    """
    texts = [fold(cell).removesuffix("%").strip() for cell in cells]
    # A spreadsheet keeps 31:30 as 31:30:00.
    clocks = [text for text in texts if ":" in text]
    if all(re.fullmatch(r"\d+:\d\d:00", text) for text in clocks) and any(
        text.split(":")[0].strip("0") for text in clocks
    ):
        texts = [text.removesuffix(":00") for text in texts]
    marks = {mark: _role_of(mark, texts) for mark in ",."}
    return [_number(text, marks) for text in texts]


def _role_of(mark: str, texts: Sequence[str]) -> str | None:
    """`.` for a decimal mark, nothing for a thousands mark, and None when the column cannot tell."""
    marked = [text for text in texts if mark in text and _NUMERIC.fullmatch(text)]
    other = ",.".replace(mark, "")
    if any(text.count(mark) > 1 or text.rfind(other) > text.rfind(mark) for text in marked):
        return ""
    if not marked or not all(map(_SHORT_DECIMAL.fullmatch, marked)):
        return "."
    whole = [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 16]
    strays = _fall_among(marked, whole)
    if not all(_GROUPED[mark].fullmatch(text) for text in marked):
        # A spreadsheet that took 45.120 for a decimal has dropped its 0.
        return None if strays and len(marked) < len(whole) and min(whole) >= 1000 else "."
    # Every one is like 1,234. Thousands would sit beside unmarked numbers in the hundreds, or of their size.
    if strays or (whole and 100 <= max(whole) < 1000):
        return "" if mark == "," else None
    return None if mark == "," and not whole else "."


def _fall_among(marked: Sequence[str], whole: Sequence[int]) -> bool:
    """Whether, as thousands, they would be of the usual size of the whole numbers."""
    sizes = sorted(abs(float(text.replace(",", "."))) for text in marked)
    usual = sorted(whole)[len(whole) // 2] if len(whole) > 1 else 0
    return usual >= 1000 and usual / 4 < 1000 * sizes[len(sizes) // 2] < 4 * usual


def _number(text: str, marks: dict[str, str | None]) -> float | None:
    if text in vocabulary.BLANK:
        return math.nan
    if clock := _CLOCK.fullmatch(text):
        return int(clock[1] or 0) * 60 + int(clock[2]) + int(clock[3]) / 60
    if _GROUPED["' "].match(text):
        text = text.replace(" ", "").replace("'", "")
    present = {ord(mark): meaning for mark, meaning in marks.items() if mark in text}
    if None in present.values() or not all(
        _groups_digits(text, chr(m)) for m, meaning in present.items() if not meaning
    ):
        return None
    text = text.translate(present)
    return float(text) if _PLAIN.fullmatch(text) and abs(float(text)) < LARGEST else None


def _groups_digits(text: str, mark: str) -> bool:
    """A thousands mark has three digits after it, or in India two before another. 6.13.49 is no number."""
    other, mark = re.escape(",.".replace(mark, "")), re.escape(mark)
    return bool(re.fullmatch(rf"[+-]?\d{{1,3}}({mark}\d{{2,3}})*{mark}\d{{3}}({other}\d+)?", text))


def may_be_thousands(cell: str) -> bool:
    return any(_GROUPED[mark].fullmatch(cell) for mark in ",.") or bool(_SHORT_DECIMAL.fullmatch(cell))


def why_not_a_number(cell: str) -> str:
    if may_be_thousands(cell):
        return (
            "could be thousands or a decimal. Save the column without thousands marks, or with a decimal "
            "point."
        )
    return "is not a number. Correct it, or leave the cell blank."

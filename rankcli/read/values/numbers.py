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
    if not marked or not all(_GROUPED[mark].fullmatch(text) for text in marked):
        return "."
    # Every one is like 1,234. Thousands would sit beside unmarked numbers in the hundreds, and never above.
    whole = [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 16]
    if whole and 100 <= max(whole) < 1000:
        return "" if mark == "," else None
    return None if mark == "," and not whole else "."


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


def why_not_a_number(cell: str) -> str:
    if any(_GROUPED[mark].fullmatch(cell) for mark in ",."):
        return (
            "could be thousands or a decimal. Save the column without thousands marks, or with a decimal "
            "point."
        )
    return "is not a number. Correct it, or leave the cell blank."

"""Numbers, scores and venue marks, as people write them."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from rankcli.read import vocabulary
from rankcli.text import fold

LARGEST = 1e15
_PLAIN = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d)")
_NUMERIC = re.compile(r"[+-]?[\d.,:' ]*\d(e[+-]?\d+)?\.?%?")
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+") for mark in (",", ".", "' ")}
# What may follow a score without changing it: 2 (OT), 1-1 (4-3 pens), 3-0 forfeit, 2*.
_REMARK = (
    r"(?: ?\(.*\)| ?\[.*\]|\*+| ?(?:\d?ot|so|a\.?e\.?t\.?|et|n\.v\.|ff|w/o|forfeit|walkover|awarded)| "
    r"pens?\b.*)*"
)
_FIGURE = r"(\d+(?:[.,]5|\.0)?|\d*1[/⁄]2)"
_SCORE = re.compile(rf"(?:([wltd]),? ?)?(?:\(\d+\) ?)?{_FIGURE} ?(?:-|:|x|to|v) ?{_FIGURE}{_REMARK}")
_REMARKED = re.compile(rf"(\d+){_REMARK}")
_UNPLAYED, _CANCELLED = re.compile(vocabulary.UNPLAYED), re.compile(vocabulary.CANCELLED)
_FORFEIT = re.compile(vocabulary.FORFEIT)


def looks_numeric(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(fold(cell)))


def numbers(cells: Sequence[str]) -> list[float | None]:
    """A column's distinct cells as numbers: NaN for a blank, and None for one that cannot be read.

    The whole column decides whether a comma is a decimal or a thousands mark.
    """
    texts = [fold(cell).removesuffix("%").strip() for cell in cells]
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
    if None in present.values():
        return None
    text = text.translate(present)
    return float(text) if _PLAIN.fullmatch(text) and abs(float(text)) < LARGEST else None


def why_not_a_number(cell: str) -> str:
    if any(_GROUPED[mark].fullmatch(cell) for mark in ",."):
        return (
            "could be thousands or a decimal. Save the column without thousands marks, or with a decimal "
            "point."
        )
    return "is not a number. Correct it, or leave the cell blank."


def bare_score(cell: str) -> str:
    """`2 (OT)` as `2`."""
    found = _REMARKED.fullmatch(fold(cell))
    return found[1] if found else cell


def split_score(cell: str) -> tuple[str, str] | None:
    """The two halves of `2-1`. After a W or an L, as in `L 24-17`, the order follows the letter."""
    found = _SCORE.fullmatch(fold(cell))
    if not found:
        return None
    first, second = (re.sub(r"1[/⁄]2$", ".5", half).replace(",", ".") for half in found.groups()[1:])
    if found[1] in ("w", "l") and (float(first) > float(second)) != (found[1] == "w"):
        return second, first
    return first, second


def sets_won(cell: str) -> tuple[str, str] | None:
    """`4-6, 6-3, 7-6(5)` as 2 and 1."""
    sets = [split_score(part) for part in re.split(r"(?<=[\d)])[,; ]+(?=\d)", cell)]
    leads = [float(games[0]) - float(games[1]) for games in sets if games]
    if len(sets) < 2 or len(leads) < len(sets):
        return None
    return str(sum(lead > 0 for lead in leads)), str(sum(lead < 0 for lead in leads))


def is_unplayed(cell: str) -> bool:
    return bool(_UNPLAYED.fullmatch(fold(cell)))


def is_cancelled(cell: str) -> bool:
    return bool(_CANCELLED.fullmatch(fold(cell)))


def is_forfeit(cell: str) -> bool:
    return fold(cell) in ("f", "wo") or bool(_FORFEIT.search(fold(cell)))


def is_status(cell: str) -> bool:
    return is_unplayed(cell) or is_cancelled(cell) or is_forfeit(cell)


def venue(cell: str) -> int | None:
    """1 at home, -1 away and 0 on neutral ground, from a mark or from a matchup such as `BOS @ PHI`."""
    text = fold(cell)
    matchup = re.fullmatch(r"\w{2,4} (@|vs\.?) \w{2,4}", text)
    return vocabulary.VENUES.get(matchup[1] if matchup else text)

"""Columns that are lined up with spaces, as timing software prints them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from rankcli.lazy import regex

_GAP, _RULE = regex(r"(?<=\S) {2,}(?=\S)"), regex(r" *[-=]+(?: +[-=]+){2,}\s*")
OPENING, _FEW_OVERHANGS = 20_000, 0.1


def is_ruled(data: bytes) -> bool:
    """Whether a line such as `===== ======== ===` shows where each column is."""
    return b"\t" not in data[:OPENING] and bool(_starts_by_rule(lines_of(data[:OPENING])))


def with_tabs(data: bytes) -> bytes:
    """Cutting every line at the same places keeps blank cells. Failing that, any wide gap ends a cell."""
    opening = lines_of(data[:OPENING])
    starts = _starts_by_rule(opening) or _starts_by_gutters(opening)
    return "\n".join(_cut(line, starts) for line in lines_of(data)).encode()


def lines_of(data: bytes) -> list[str]:
    return re.split(r"\r\n?|\n", data.decode("utf-8-sig", errors="replace"))


def _starts_by_rule(lines: Sequence[str]) -> list[int]:
    """None if the rule only underlines the headers, and the rows do not keep to it."""
    if (at := next((at for at, line in enumerate(lines) if _RULE.fullmatch(line)), None)) is None:
        return []
    starts = [run.start() for run in re.finditer(r"\S+", lines[at])][1:]
    overhangs = [not _fits(line, starts) for line in lines[at + 1 :] if _GAP.search(line)]
    return starts if sum(overhangs) < _FEW_OVERHANGS * len(overhangs) else []


def _starts_by_gutters(lines: Sequence[str]) -> list[int]:
    """After each gap that all the rows have in common. The longest name may leave only one space."""
    rows = [line for line in lines if _GAP.search(line)]
    ink = "".join("x" if "".join(marks).strip() else " " for marks in zip_longest(*rows, fillvalue=" "))
    headed = (gap.end() for row in rows[:1] for gap in _GAP.finditer(row) if ink[gap.end() - 1] == " ")
    starts = sorted({*(gap.end() for gap in _GAP.finditer(ink)), *headed})
    return starts if all(len(_GAP.findall(row)) <= len(starts) for row in rows) else []


def _fits(line: str, starts: Sequence[int]) -> bool:
    return all(_nearest_gap(line, start) == start for start in starts)


def _cut(line: str, starts: Sequence[int]) -> str:
    if not starts or not (_GAP.search(line) or _fits(line, starts)):  # a title or a footnote stays whole
        return _GAP.sub("\t", line)
    ends = [_nearest_gap(line, start) for start in starts]
    return "\t".join(line[start:end].strip() for start, end in pairwise([0, *ends, None]))


def _nearest_gap(line: str, at: int) -> int:
    """A word that overhangs its column stays whole, on the side that has most of it."""
    if " " in line[at - 1 : at + 1] or at >= len(line):
        return at
    before, after = line.rfind(" ", 0, at) + 1, f"{line} ".find(" ", at)
    return before if at - before < after - at else after

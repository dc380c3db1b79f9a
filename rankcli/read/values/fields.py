"""All of a contest's entrants in one cell, as in `Ana, Ben and Cleo`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.values.members import listed
from rankcli.text import fold

Fields = list[list[str]]

_COMMAS, _SPACE = "[,;|、\n]", " "
# The earlier parts the entrants, and then a later one may part an entrant's members.
_SIGNS = (_COMMAS, r" vs?\.? ", " [-–—] ", "/", r" (?=\d+[.)] )", r"[,&+]| and ", _SPACE)
_AROUND_COMMAS = ("[;|\n]", *_SIGNS[1:4])
_LAST_TWO = regex(rf"(?:(.+?) )?(?:(and|{vocabulary.ANDS.replace(' ', '|')})|[&+]) (.+)")
_PARTNERS, _GAP = regex(" ?[/&+] ?| and "), regex(r"\W+")
_LONGEST, _SAMPLE, _RETURNS = 200, 1000, 100_000


def parts_of(cell: str, between: str) -> list[str]:
    return list(listed(cell) or filter(None, map(str.strip, re.split(between, cell))))


def fields_in(cells: Sequence[str]) -> Fields:
    """The parts of each cell, by the sign that the column is written with."""
    between = _usual_sign([cell for cell in cells[:_SAMPLE] if cell])
    fields = [parts_of(cell, between) for cell in cells]
    return _with_last_two_apart(fields) if between == _COMMAS else fields


def are_entrants(fields: Fields) -> bool:
    """Somebody returns, and no part is the middle of a match, as in `Ana / Ben beat Cleo / Dev`."""
    everyone = [name for field in fields[:_RETURNS] for part in field for name in _PARTNERS.split(part)]
    known = set(everyone)

    def joins_two(part: str) -> bool:
        gaps = list(_GAP.finditer(part[:_LONGEST]))
        ends = [gap.start() for gap in gaps if part[: gap.start()] in known]
        starts = [gap.end() for gap in gaps if part[gap.end() :] in known]
        return bool(ends and starts) and ends[0] < starts[-1] and not _PARTNERS.search(part)

    matches = [any(map(joins_two, field[1:-1])) for field in fields[:_SAMPLE] if len(field) > 2]
    return len(known) < len(everyone) and 3 * sum(matches) <= len(matches)


def have_figures(fields: Fields) -> bool:
    """Whether most entries have digits, and seldom come again as names do."""
    entries = [entry for field in fields[:_SAMPLE] for entry in field]
    marked = {entry for entry in entries if re.search(r"\d", entry)}
    return 2 * len(marked) > len(entries)


def _usual_sign(cells: Sequence[str]) -> str:
    for sign in _AROUND_COMMAS:  # Smith, John; Doe, Jane
        fields = [re.split(sign, cell) for cell in cells]
        around = sum(len(field) > 1 and all("," in part for part in field) for field in fields)
        if 2 * around > len(fields):
            return sign
    usual = (sign for sign in _SIGNS if 3 * sum(bool(re.search(sign, cell)) for cell in cells) >= len(cells))
    sign = next(usual, _COMMAS)
    return sign if sign != _SPACE or _are_given_names([cell.split() for cell in cells]) else _COMMAS


def _are_given_names(fields: Fields) -> bool:
    """A surname follows the same word each time, and a given name all sorts."""
    followers = Counter(first for first, _ in {step for field in fields for step in pairwise(field)})
    return 3 * sum(count > 1 for count in followers.values()) > 2 * len(followers)


def _with_last_two_apart(fields: Fields) -> Fields:
    """An `and` that comes only at the end closes the list. One that comes anywhere joins partners."""
    earlier = {fold(part) for field in fields for part in field[:-1]}
    lasts = [field[-1] for field in fields if field and fold(field[-1]) not in earlier]
    ends = {last: found for last in lasts if len(last) < _LONGEST and (found := _LAST_TWO.fullmatch(last))}
    if sum(bool(_LAST_TWO.fullmatch(part[:_LONGEST])) for part in earlier) >= len(ends):
        return fields
    usual = 2 * sum(map(ends.__contains__, lasts)) > len(fields)
    # A rare & is between two who played together, and no half of Ortega y Gasset is ever seen alone.
    if not (usual or any(end[2] for end in ends.values())):
        return fields
    halves = {last: [*filter(None, (end[1], end[3]))] for last, end in ends.items()}
    apart = {
        last: two
        for last, two in halves.items()
        if usual or ends[last][2] == "and" or not earlier.isdisjoint(map(fold, two))
    }
    return [[*field[:-1], *apart.get(field[-1], field[-1:])] if field else field for field in fields]

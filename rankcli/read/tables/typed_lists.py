"""Results typed as numbered lists, such as `1. Ana Lee 19:02`, each below its contest's title."""

from __future__ import annotations

import re
from itertools import pairwise

from rankcli.errors import DataError
from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables.aligned import OPENING, lines_of
from rankcli.read.tables.sheet import Sheet, clean, from_rows
from rankcli.read.values.finishes import Measure, read_finishes

_NUMBER, _NO_RESULT = r"(?P<place>\d{1,5})(?:[.)]|st|nd|rd|th)(?: place)?(?: [-–—]|:)? ", "DN[FS]|DS?Q"
_FIGURE = r"[-+]?\d+(?::\d\d)*(?:\.\d+)?"
_NAME, _BETWEEN = r"(?P<name>[^\W\d](?:[^\s,;|:]| (?! )){0,80}?)", "(?: [-–—]|:)? "
_PLACED = regex(rf"{_NUMBER}{_NAME}(?:{_BETWEEN}(?P<result>{_FIGURE}|{_NO_RESULT})(?: pts| points)?)?")
_UNPLACED = regex(rf"{_NAME}{_BETWEEN}(?P<place>{_NO_RESULT})(?P<result>)")
# Games are numbered too, as in `1. Ana 3 Ben 1` and `1. Ana beat Ben`.
_GAME = regex(rf"(?<!\S)\d+(?!\S)|\d[-.]\d| (?:{vocabulary.VERSUS}|{vocabulary.BEATS}|[-–@]|at) ")
_FEWEST, _FEW_UPSETS = 3, 0.2


def read_typed_lists(name: str, data: bytes) -> Sheet | None:
    if not _are_typed(list(filter(None, map(str.strip, lines_of(data[:OPENING]))))):
        return None
    rows, lines = list[list[str]](), list[int]()
    contest, title, titles = 0, "", dict[int, str]()
    for number, line in enumerate(map(clean, lines_of(data)), 1):
        if entry := _PLACED.fullmatch(line) or _UNPLACED.fullmatch(line):
            if not rows or (entry["place"] == "1" and (titles or rows[-1][2] != "1")):
                contest, title, titles = contest + 1, " ".join(titles.values()) or title, {}
            if titles:
                raise _unread(name, min(titles))
            rows.append([str(contest), title, entry["place"], entry["name"], entry["result"] or ""])
            lines.append(number)
        elif line:
            # With no empty line above it, only its words can tell a title from one more entrant.
            unclear = lines[-1:] == [number - 1] and not re.search(vocabulary.CONTEST_TITLES, line, re.I)
            if unclear or re.match(_NUMBER, line):
                raise _unread(name, number)
            titles[number] = line
    if titles:
        raise _unread(name, min(titles))
    result = "time" if any(":" in row[-1] for row in rows) else "score"
    return from_rows(name, ["contest id", "title", "place", "name", result], rows, lines)


def _are_typed(lines: list[str]) -> bool:
    entries = list(filter(None, map(_PLACED.fullmatch, lines)))
    if len(entries) < max(_FEWEST, 0.5 * len(lines)) or any(_GAME.search(each["name"]) for each in entries):
        return False
    figures = read_finishes([each["result"] or "" for each in entries], Measure.TIME)
    # The scores of games, such as 21:15, would run neither up nor down the list.
    steps = [
        after > before
        for entry, (before, after) in zip(entries[1:], pairwise(figures), strict=True)
        if entry["place"] != "1" and before and after and before != after
    ]
    if min(steps.count(True), steps.count(False)) > _FEW_UPSETS * len(steps):
        return False
    # One list of bare names may be a poll, or a list of members.
    return any(each["result"] for each in entries) or any(each["place"] == "1" for each in entries[2:])


def _unread(name: str, line: int) -> DataError:
    return DataError(
        f"{name} line {line} is not a result such as '3. Ana 19:42'. Correct it; or if it is a title, put it "
        "between an empty line and a first place."
    )

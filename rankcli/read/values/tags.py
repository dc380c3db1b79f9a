"""What is written beside an entrant's name in its cell: `Ana: 10`, `2nd Ana` or `Ana (Luigi)`."""

from __future__ import annotations

from collections.abc import Sequence

from rankcli.lazy import regex

Tagged = dict[str, tuple[str, str]]

_FIGURE = r"(?P<tag>[+-]?[$€£]?\d+(?:[.:]\d+)*(?:st|nd|rd|th)?)(?: ?(?:pts?|points|vp))?"
_NAME = r"(?P<name>\D.*?)"
# These are no part of a name. The others may be, as in gpt-4 and 007 Bond.
_PLAIN = [
    regex(rf"{_NAME}(?:(?<! \d)(?<! \d\d):|: | : ?| ?= ?| - ){_FIGURE}"),
    regex(rf"{_NAME} ?\({_FIGURE}\)"),
    regex(rf"(?P<tag>\d+(?=[.):])|\d+(?:st|nd|rd|th))[.):]? {_NAME}"),
]
_DOUBTFUL = [
    regex(rf"{_NAME}[ -]{_FIGURE}"),
    regex(rf"{_FIGURE} {_NAME}"),
    regex(rf"(?P<name>[^\W\d]+){_FIGURE}"),
]
_REMARK = regex(rf"{_NAME} ?[(\[][^()\[\]\d]+[)\]]")
_LONGEST, _NEARLY_ALL = 200, 0.9


def name_and_figure(entry: str) -> tuple[str, str] | None:
    matches = (pattern.fullmatch(entry) for pattern in (*_PLAIN, *_DOUBTFUL) if len(entry) < _LONGEST)
    return next(((match["name"], match["tag"]) for match in matches if match), None)


def without_remark(entry: str) -> str:
    return match["name"] if len(entry) < _LONGEST and (match := _REMARK.fullmatch(entry)) else entry


def names_and_figures(fields: Sequence[Sequence[str]]) -> Tagged:
    """Of each entry that has a figure. Empty unless nearly all have, and it is no part of their names."""
    entries = {entry for field in fields for entry in field if entry}
    found = {entry: both for entry in entries if (both := name_and_figure(entry))}
    if len(found) < _NEARLY_ALL * len(entries):
        return {}
    plain = sum(any(pattern.fullmatch(entry) for pattern in _PLAIN) for entry in found)
    return found if 2 * plain > len(found) or _vary_by_contest(fields, found) else {}


def names_and_remarks(fields: Sequence[Sequence[str]]) -> Tagged:
    """Of each entry with a character or a colour in brackets, if players change those."""
    entries = {entry for field in fields for entry in field if entry}
    found = {entry: (name, "") for entry in entries if (name := without_remark(entry)) != entry}
    return found if 2 * len(found) > len(entries) and _vary_by_contest(fields, found) else {}


def _vary_by_contest(fields: Sequence[Sequence[str]], found: Tagged) -> bool:
    """A name returns with other tags, but never meets itself, as two models of one maker do."""
    bare = [[found.get(entry, (entry,))[0] for entry in field if entry] for field in fields]
    met = sum(len(set(names)) < len(names) for names in bare)
    return 20 * met <= len(fields) and 3 * len({name for name, _ in found.values()}) <= 2 * len(found)

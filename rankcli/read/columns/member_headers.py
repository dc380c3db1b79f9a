"""What a header says of a player: that it is one, its side's marks, or its place."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.columns.headers import MARKERS
from rankcli.read.columns.plain_headers import spelt_out
from rankcli.text import squash

SIDE_WORDS = frozenset(vocabulary.SIDE_WORDS.split())
_MEMBERS = frozenset(vocabulary.MEMBERS.split()) | frozenset(vocabulary.ENTRANTS.split()) - SIDE_WORDS
COLOURS = frozenset(vocabulary.COLOURS.split())
MARKS = frozenset(word for sides in MARKERS.values() for side in sides for word in side) | COLOURS
_SINGULARS = _MEMBERS | MARKS
_KNOWN, _PLAYERS = _SINGULARS | SIDE_WORDS, _MEMBERS - {"name", "id"}
_WRAPPER = regex(r"^(payload|expand|node|info|data|match|game)\.(?=\D)")
_PLACED = regex(r"\d(st|nd|rd|th|er|位)|place|pos|rank|finish|platz|puesto|lugar|order|result|standing")


def header_words(header: str) -> list[str]:
    """WO is the winners' offense."""
    if re.fullmatch("[WLRB][A-Z]", header):
        return list(header.lower())
    header = _WRAPPER.sub("", header)
    words = [
        re.sub("(?<=...)s$", "", word) if word[:-1] in _SINGULARS else word for word in spelt_out(header)
    ]
    joined = (
        re.fullmatch("(team|player|red|blue|home|away|opp)([ab]|player|partner)", word) for word in words
    )
    return [
        part
        for word, found in zip(words, joined, strict=True)
        for part in (found.groups() if found else [word])
    ]


def is_a_member(words: Sequence[str]) -> bool:
    known = all(word in _KNOWN or word.isdecimal() or len(word) == 1 for word in words)
    marked = (
        any(
            word in ("winner", "loser", "win", "lose", "won", "lost", "opponent", "opp", *COLOURS)
            for word in words
        )
        and len(words) > 1
    )
    if words in (["north"], ["east"], ["south"], ["west"]):
        return True
    numbered = marked and any(word in "0123456ab" for word in words)
    # A side's number or letter, and then a member's: team_1_2, A2.
    numbered |= bool(
        re.fullmatch(r"(team|side|pair)s? [12] \d|(team |side |pair )?[ab] \d|[wlrb] [od]", " ".join(words))
    )
    numbered |= "team" in words and sum(map(str.isdecimal, words)) == 2
    return known and (numbered or any(word in _PLAYERS for word in words))


def heads_an_entrant(header: str) -> bool:
    return is_a_member(header_words(header)) or bool(place_in(header))


def place_in(header: str) -> int | None:
    """The place that a header such as 1st, Second or place_3 gives."""
    if medal := vocabulary.MEDAL_SIGNS.get(header[:1]):
        return medal
    key = squash(header)
    placed = _PLACED.search(key) or re.sub(r"\d", "", key) in vocabulary.PLACES
    number = re.fullmatch(r"\D*(\d{1,3})\D*", key) if placed else None
    word = re.sub(
        "^(placements|placings|podium|results)|place(d|r)?|name|player|driver|team|medal|finisher|platz",
        "",
        key,
    )
    if number and re.search(f"{vocabulary.EQUIPMENT}|team|colou?r|country|car|constructor", key):
        return None
    return int(number[1]) if number else vocabulary.ORDINALS.get(word)

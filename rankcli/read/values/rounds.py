"""Weeks, rounds, stages and seasons, by number or by name."""

from __future__ import annotations

import re

from rankcli.lazy import regex
from rankcli.model.games import Stage
from rankcli.read import vocabulary
from rankcli.text import fold, squash

# A chess round is 3.12 for board 12.
_NUMBERED = regex(
    rf"(?:(?:[^\d]{{0,40}}?(?:{vocabulary.ROUND_WORDS})|[rwj])[ .#:_-]*)?(\d{{1,6}})(?:\.\d+)?"
    rf"(?:(?:st|nd|rd|th|[.ªº°ae])? ?(?:{vocabulary.ROUND_WORDS})?|\.? ?[a-z])"
)
_ROUND_OF = regex(r"(?:roundof|last|ro|r|top)(16|32|64|128|256)|1(8|16|32|64)finals?")
_KNOCKOUTS = {left: regex(words) for left, words in vocabulary.KNOCKOUT_ROUNDS.items()}
_STAGES = {Stage[name]: regex(words) for name, words in vocabulary.STAGES.items()}


def round_number(cell: str) -> int | None:
    found = _NUMBERED.fullmatch(fold(cell))
    return int(found[1]) if found else None


def game_number(cell: str) -> int | None:
    """7, #7, M007 or Game 7."""
    found = re.fullmatch(r"(?:[^\W\d]{1,5}[ _-]?)?#?(\d{1,15})(?:\.0?)?", cell)
    return int(found[1]) if found else None


def teams_left(cell: str) -> int | None:
    """How many teams a knockout round starts with. The game for third place has 3."""
    key = squash(cell[:60])
    if found := _ROUND_OF.fullmatch(key):
        return int(found[1] or 2 * int(found[2]))
    return next((left for left, words in _KNOCKOUTS.items() if words.fullmatch(key)), None)


def stage_of(cell: str) -> Stage:
    text = fold(cell[:100])
    found = next((stage for stage, words in _STAGES.items() if words.search(text)), Stage.LEAGUE)
    # R16 may be a league's sixteenth round.
    knockout = teams_left(cell) and round_number(cell) is None
    return Stage.PLAYOFF if found is Stage.LEAGUE and knockout else found


def is_league(cell: str) -> bool:
    return bool(re.search(vocabulary.LEAGUE_STAGE, fold(cell[:100])))


def season_year(name: str) -> int | None:
    """The year in a season's name, or else its number."""
    found = re.search(r"(?:1[89]|20)\d\d", name) or re.search(r"\d{1,9}", name)
    return int(found[0]) if found else None

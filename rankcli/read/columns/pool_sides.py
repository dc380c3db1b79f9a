"""How the columns of three or more names fall into two sides."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations

from rankcli.read import vocabulary
from rankcli.read.columns.headers import MARKERS
from rankcli.read.columns.member_headers import (
    COLOURS,
    MARKS,
    SIDE_WORDS,
    header_words,
    is_a_member,
)
from rankcli.read.columns.probe import Probe
from rankcli.text import squash

# Markers that say which side is which, and those that may as well number its members.
_TELLING = ("winner", "home", "white", "red", "opponent")
_COUNTING = ("numbered", "indexed", "lettered", "x", "left")
_ROLES = {"winner": ("winner", "loser"), "home": ("home", "away"), "opponent": ("team", "opponent")}
Split = tuple[list[bool], tuple[str, str], float, set[str]]


@dataclass(frozen=True)
class TwoSides:
    """Each side's columns and its role. They are `sure` when the headers say who is with whom."""

    columns: tuple[tuple[int, ...], tuple[int, ...]]
    roles: tuple[str, str] = ("team1", "team2")
    sure: bool = False
    scores: tuple[int, ...] = ()


def two_sides(probe: Probe, pool: Sequence[int]) -> TwoSides | None:
    """The likeliest way to split the columns."""
    if len(by_scores := sides_in_score_headers(probe, pool)) == 1:
        return by_scores[0]
    if listed := _around_a_verb(probe, pool):
        return listed
    headers = [probe.sheet.headers[at] for at in pool]
    scores = {
        word
        for at in (*probe.columns.unclaimed(), *probe.columns.forced)
        if probe.numeric(at)
        for word in header_words(probe.sheet.headers[at])
    }
    found: dict[TwoSides, float] = {}
    words = list(map(header_words, headers))
    for second, roles, merit, markers in chain(_splits(words), _splits_like_scores(words, scores)):
        sides = tuple(
            tuple(at for at, late in zip(pool, second, strict=True) if late == side) for side in (0, 1)
        )
        together = sum(map(bool.__ne__, second, second[1:])) == 1
        # The same headers again are another table, beside the first.
        if all(sides) and (together or len(set(map(squash, headers))) == len(headers)):
            each = TwoSides((sides[0], sides[1]), roles, merit >= 3)
            found[each] = max(found.get(each, -9), merit + together + (markers <= scores) / 2)
    best = max(found, key=found.__getitem__, default=None)
    if not (best and best.sure) and (listed := _as_two_lists(probe, pool)):
        return listed
    if best and found[best] > 0 and (best.sure or len(best.columns[0]) == len(best.columns[1])):
        return best
    half = len(pool) // 2
    return TwoSides((tuple(pool[:half]), tuple(pool[half:]))) if len(pool) == 2 * half else None


def sides_in_score_headers(probe: Probe, pool: Sequence[int]) -> list[TwoSides]:
    """Score 1-3 and Score 2-4 say which of the numbered players are partners. So may Points 1-3."""
    keys = probe.columns.keys
    column = {keys[at][-1:]: at for at in pool}
    word = f"(?:{vocabulary.SCORE_WORDS}|win|team)s?"
    header = re.compile(rf"{word}(\d{{2,6}}|[a-f]{{2,3}})|(\d{{2,6}}){word}")
    given = probe.columns.given("score1", "score2")
    written = {at: squash(probe.sheet.headers[at]) for at in given or probe.columns.unclaimed()}
    bare = {at: re.sub(r"p(layer)?(?=\d)", "", key) for at, key in written.items() if at not in pool}
    scores = {at: list(found[1] or found[2]) for at, key in bare.items() if (found := header.fullmatch(key))}
    by_word = defaultdict[str, dict[int, list[str]]](dict)
    for at, seats in scores.items():
        by_word["" if len(scores) == 2 else re.sub(r"\d", "", bare[at])][at] = seats
    splits = (_sides_of_seats(each, column, len(pool), bool(given)) for each in by_word.values())
    return [each for each in splits if each]


def _sides_of_seats(
    scores: dict[int, list[str]], column: dict[str, int], players: int, given: bool
) -> TwoSides | None:
    """`scores` has the seats that each score's header lists, and `column` is each seat's."""
    sides = list(scores.values())
    if len(sides) != 2 or len(column) != players or sorted(sides[0] + sides[1]) != sorted(column):
        return None
    first, second = (tuple(map(column.__getitem__, side)) for side in sides)
    if given:
        return TwoSides((first, second), sure=True)
    return TwoSides((first, second), sure=True, scores=tuple(scores)) if first < second else None


def _around_a_verb(probe: Probe, pool: Sequence[int]) -> TwoSides | None:
    """A column that always says beat, or def., stands between the winners and the losers."""
    for at in range(pool[0] + 1, pool[-1]):
        if len(word := probe.sample(at)) == 1 and re.fullmatch(vocabulary.BEATS, word[0].lower()):
            sides = tuple(each for each in pool if each < at), tuple(each for each in pool if each > at)
            return TwoSides(sides, _ROLES["winner"], sure=True)
    return None


def _as_two_lists(probe: Probe, pool: Sequence[int]) -> TwoSides | None:
    """Each of two JSON lists is a side, under any word but one for its members' role."""
    paths = [re.fullmatch(r"(.+)\.\d+", probe.sheet.headers[at]) for at in pool]
    keys = list(dict.fromkeys(path[1] if path else "" for path in paths))
    if len(keys) != 2 or not all(keys):
        return None
    words = {word for key in keys for word in header_words(key)}
    if any(is_a_member([word.removesuffix("s")]) for word in words):
        return None
    first, second = (
        tuple(at for at, path in zip(pool, paths, strict=True) if path and path[1] == key) for key in keys
    )
    return TwoSides((first, second)) if min(len(first), len(second)) > 1 else None


def _splits_like_scores(headers: Sequence[Sequence[str]], scores: set[str]) -> Iterator[Split]:
    """Any two words may mark the sides, if each heads its players and a figure."""
    shared = sorted(
        word for word in scores - MARKS if len(word) > 2 and any(word in each for each in headers)
    )
    for first, second in combinations(shared, 2):
        if all((first in words) != (second in words) for words in headers):
            late = second if first in headers[0] else first
            yield [late in words for words in headers], ("team1", "team2"), 2, {first, second}


def _is_a_mark(word: str) -> bool:
    return word.isdecimal() or word in ("a", "b", "left", "right")


def _splits(headers: Sequence[Sequence[str]]) -> Iterator[Split]:
    """Whether each column is the second side's, the sides' roles, how telling that is, and the markers."""
    for family in _TELLING:
        # In home_player_a, the letter is not for away.
        spelt = {word for side in MARKERS[family] for word in side if len(word) > 1}
        marks = [spelt.intersection(words) or set(words) for words in headers]
        ours, theirs = ([bool(own.intersection(side)) for own in marks] for side in MARKERS[family])
        if family == "opponent" or all(map(bool.__ne__, ours, theirs)):
            roles = _ROLES.get(family) or tuple(f"{side[0]}_team" for side in MARKERS[family])
            yield theirs, (roles[0], roles[1]), 4, set()
    colours = [next((word for word in words if word in COLOURS), "") for words in headers]
    if all(colours) and len(set(colours)) == 2:
        yield [colour != colours[0] for colour in colours], ("team1", "team2"), 4, set(colours)
    shared = set.intersection(*map(set, headers))
    seats = ["".join(word for word in words if word not in shared) for words in headers]
    if sorted(seats) in (["east", "north", "south", "west"], list("ensw")):
        across = [seat[0] in "ew" for seat in seats]
        yield [each != across[0] for each in across], ("team1", "team2"), 2, set()
    partnered = any(re.search(vocabulary.PARTNERS, "".join(words)) for words in headers)
    for family in _COUNTING:
        first, second = MARKERS[family]
        for last in (False, True):
            places = [[at for at, word in enumerate(words) if word in (*first, *second)] for words in headers]
            if not all(places):
                continue
            marked = [(words, found[-last]) for words, found in zip(headers, places, strict=True)]
            before = Counter(words[at - 1] if at else "" for words, at in marked)
            others = {word for words, at in marked for word in (*words[:at], *words[at + 1 :])}
            opens = before.keys() == {""} and family != "left"
            merit = 3.0 if before.keys() <= SIDE_WORDS or partnered or opens else 0
            if not merit and others & SIDE_WORDS:
                continue  # the other number is the side's
            # Of two marks, as in player_a1, the side's comes first.
            merit += 0.75 * all(not any(map(_is_a_mark, words[:at])) for words, at in marked)
            roles = ("team1", "team2") if family == "numbered" else (f"team_{first[0]}", f"team_{second[0]}")
            yield (
                [words[at] in second for words, at in marked],
                roles,
                merit,
                {words[at] for words, at in marked},
            )

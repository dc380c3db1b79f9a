"""Whether two columns of figures belong to the two sides, and which to which."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.read import vocabulary
from rankcli.read.columns.headers import STAT_OF, words_of
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair
from rankcli.text import squash


def are_twins(probe: Probe, pair: Pair, teams: Pair) -> bool:
    if are_linked(probe, pair, teams) or are_linked(probe, pair[::-1], teams):
        return True
    # Q1 and Q2 are marked as a pair too, so the markers must be those of the sides if these have any.
    families, sides = (probe.columns.marked_sides(*each).keys() for each in (pair, teams))
    keys = [probe.columns.keys[at] for at in pair]
    size = min(4, *(len(key) - 1 for key in keys))
    stem = size >= 3 and (keys[0][:size] == keys[1][:size] or keys[0][-size:] == keys[1][-size:])
    stem = stem and not (keys[0][-1] == keys[1][-1] and keys[0][-1] in "12")  # both are one side's
    return bool(
        families & sides or (families and not sides) or (stem and placed_as_scores(probe, pair, teams))
    )


def is_crossed(probe: Probe, pair: Pair, teams: Pair) -> bool:
    """Whether the left column is the second team's. Headers say so if they can; else left goes with left."""
    straight, crossed = are_linked(probe, pair, teams), are_linked(probe, pair[::-1], teams)
    if straight != crossed:
        return crossed
    ours, theirs = (probe.columns.marked_sides(*each) for each in (pair, teams))
    for family in sorted(ours.keys() & theirs.keys()):
        return ours[family] != theirs[family]
    # Team 2's score may be left of team 1's, whose players have only their order to show it.
    for family in (each for each in ("numbered", "lettered", "opponent") if each in ours):
        return bool(ours[family]) != (teams[1] < teams[0] and family != "opponent")
    return teams[1] < teams[0]


def fails_its_sides(probe: Probe, pair: Pair, teams: Pair) -> bool:
    """Beside Home and Away, two numbers that belong to neither are the wind and the rain."""
    keys = [probe.columns.keys[at] for at in pair]
    if any(
        key == "team" or re.search(vocabulary.NOT_SCORES, key) or STAT_OF.get(key, "points") != "points"
        for key in keys
        if len(key) > 2
    ):
        return True
    marked = (
        probe.columns.marked_sides(*pair)
        or are_linked(probe, pair, teams)
        or are_linked(probe, pair[::-1], teams)
    )
    understood = not probe.forced(teams[0]) and probe.columns.marked_sides(*teams)
    return bool(understood and not marked and min(map(len, keys)) > 3)


def placed_as_scores(probe: Probe, pair: Pair, teams: Pair) -> bool:
    """Side by side, or each the same way off from its own name."""

    def apart(one: int, other: int) -> int:
        return 1 + sum(len(probe.sample(at)) > 1 for at in range(min(one, other) + 1, max(one, other)))

    left, right = sorted(teams)
    own = apart(pair[0], left), apart(pair[1], right)
    return apart(*pair) == 1 or (own[0] == own[1] <= 3 and pair[0] < right and pair[1] > left)


def are_linked(probe: Probe, pair: Sequence[int], teams: Pair) -> bool:
    """Whether the two headers are the same but for each side's own."""
    rests = [_without_its_side(probe, column, team) for column, team in zip(pair, teams, strict=True)]
    return rests[0] is not None and rests[1] is not None and _are_one_word(rests[0], rests[1])


def _are_one_word(one: str, other: str) -> bool:
    """One of two headers for a score may be mistyped."""
    if one == other:
        return True
    scores = [bool(re.fullmatch(f"({vocabulary.SCORE_WORDS})s?", each)) for each in (one, other)]
    if sum(scores) != 1 or one[:1] != other[:1]:
        return False
    from difflib import SequenceMatcher

    return SequenceMatcher(None, one, other).ratio() >= 0.8


def _without_its_side(probe: Probe, column: int, team: int) -> str | None:
    """`Goals Koti` or `Goals K` as `goals`, if the side is `Koti`."""
    side, words = (
        squash(probe.sheet.headers[team]),
        words_of(probe.sheet.headers[column]),
    )
    side = side.removesuffix("id") if len(side) > 4 else side
    if len(side) > 2 and side in "".join(words):
        return "".join(words).replace(side, "")
    own = {*words_of(probe.sheet.headers[team])} | {side[:1], side[-1:]}
    own |= {side.rstrip("0123456789")} & set(vocabulary.COLOURS.split())
    own |= {pair for pair, seats in (("ns", "north south"), ("ew", "east west")) if side in seats.split()}
    return "".join(word for word in words if word not in own) if len(words) > 1 and own & set(words) else None

"""Three or more columns that draw on the same names, and how they fall into two sides."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, groupby

from rankcli.read import vocabulary
from rankcli.read.columns.headers import MARKERS, words_of
from rankcli.read.columns.probe import Probe
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind
from rankcli.text import squash

_SIDE_WORDS = frozenset(vocabulary.SIDE_WORDS.split())
_MEMBERS = frozenset(vocabulary.MEMBERS.split()) | frozenset(vocabulary.ENTRANTS.split()) - _SIDE_WORDS
_COLOURS = frozenset(vocabulary.COLOURS.split())
# Markers that say which side is which, and those that may as well number its members.
_TELLING = ("winner", "home", "white", "red", "opponent")
_COUNTING = ("numbered", "indexed", "lettered", "x", "left")
_MARKS = frozenset(word for sides in MARKERS.values() for side in sides for word in side) | _COLOURS
_ROLES = {"winner": ("winner", "loser"), "home": ("home", "away"), "opponent": ("team", "opponent")}
_ORDINALS = {word: place for place, words in enumerate(vocabulary.ORDINALS, 1) for word in words.split()}
_PLACED = re.compile(r"\d(st|nd|rd|th|er|位)|place|pos|rank|finish|platz|puesto|lugar|order|result|standing")
# Robotics teams go by numbers, which are too large to be scores.
_TEAM_NUMBER = re.compile(r"\d{4,5}")
_MOST_COLUMNS = 300
Split = tuple[list[bool], tuple[str, str], int, set[str]]


@dataclass(frozen=True)
class TwoSides:
    """Each side's columns and its role. They are `sure` when the headers say who is with whom."""

    columns: tuple[tuple[int, ...], tuple[int, ...]]
    roles: tuple[str, str] = ("team1", "team2")
    sure: bool = False


def header_words(header: str) -> list[str]:
    """WO is the winners' offense."""
    if re.fullmatch("[WLRB][A-Z]", header):
        return list(header.lower())
    words = [
        re.sub("(?<=...)s$", "", word) if word[:-1] in _MEMBERS | _MARKS else word
        for word in words_of(header)
    ]
    joined = (
        re.fullmatch("(team|player|red|blue|home|away|opp)([ab]|player|partner)", word) for word in words
    )
    return [
        part
        for word, found in zip(words, joined, strict=True)
        for part in (found.groups() if found else [word])
    ]


def find_pool(probe: Probe) -> list[int]:
    """By their headers if those are plain, and otherwise by their values. Empty if there are not three."""
    texts = [at for at in probe.columns.unclaimed()[:_MOST_COLUMNS] if _may_hold_names(probe, at)]
    if not any(is_a_member(header_words(probe.sheet.headers[at])) for at in texts):
        texts = sorted({*texts, *_ids_of_members(probe)})
    verdicts = [
        at for at in texts if re.search(f"{vocabulary.WINNERS}|{vocabulary.LOSERS}", probe.columns.keys[at])
    ]
    others = [at for at in texts if at not in verdicts]
    texts = [at for at in texts if at not in verdicts or not _repeats_one(probe, at, others)]
    placed = [at for at in texts if place_in(probe.sheet.headers[at])]
    worded = [at for at in texts if is_a_member(header_words(probe.sheet.headers[at]))]
    worded = placed if len(placed) > max(2, len(worded) - 1) else worded
    named = [at for at in worded if "name" in probe.columns.keys[at]]
    if len(named) > 2:
        worded = named
    pools = _linked(probe, texts)
    if len(worded) > 2 and _are_apart(probe, worded):
        return sorted({*worded, *(at for pool in pools if set(pool) & set(worded) for at in pool)})
    pools = [pool for pool in pools if len(pool) > 2 and _are_apart(probe, pool)]
    people = [pool for pool in pools if not re.search(vocabulary.EQUIPMENT, probe.columns.keys[pool[0]])]
    return people[0] if len(people) == 1 else []


def one_side(probe: Probe) -> tuple[int, ...]:
    """The members' columns, where a game's id is on two rows in turn and each row has other names."""
    games, headers = probe.columns.named("game"), probe.sheet.headers
    free = probe.columns.unclaimed()[:_MOST_COLUMNS] if games else []
    members = tuple(
        at for at in free if is_a_member(header_words(headers[at])) and _may_hold_names(probe, at)
    )
    members = members if len(members) > 1 or not games else tuple(find_pool(probe))
    if len(members) < 2:
        return ()
    ids, names = (
        probe.cells(games[0]),
        [set(row) - {""} for row in zip(*map(probe.names, members), strict=True)],
    )
    runs = [list(run) for _, run in groupby(range(len(ids)), ids.__getitem__)]
    met = sum(len(run) == 2 and not names[run[0]] & names[run[1]] for run in runs)
    return members if met >= 0.9 * len(runs) and _are_apart(probe, members) else ()


def _ids_of_members(probe: Probe) -> list[int]:
    words = {at: header_words(probe.sheet.headers[at]) for at in probe.columns.unclaimed()[:_MOST_COLUMNS]}
    ids = [
        at
        for at, own in words.items()
        if is_a_member(own) and probe.sample(at) and ("id" in own or probe.mostly(at, _TEAM_NUMBER.fullmatch))
    ]
    if len(ids) > 3:
        return ids
    # Small numbers are players if every row has different ones, which figures would not.
    numbers = [at for at, own in words.items() if is_a_member(own) and probe.kind(at) is Kind.NUMBER]
    rows = [list(filter(None, row)) for row in zip(*map(probe.cells, numbers), strict=True)]
    cells = [cell for row in rows for cell in row]
    apart = all(len(set(row)) == len(row) for row in rows) and all(map(str.isdecimal, cells))
    returning = len(rows) > 5 and 3 * len(set(cells)) < len(cells) and len(set(map(frozenset, rows))) > 1
    sided = len(numbers) > 3 and (sides := two_sides(probe, numbers)) is not None and sides.sure
    return numbers if apart and returning and sided else []


def _may_hold_names(probe: Probe, column: int) -> bool:
    key = probe.columns.keys[column]
    official = re.search(vocabulary.OFFICIALS, re.sub("place|scorer$", "", key))
    flags = all(
        marks.is_flag(value) and (len(value) > 1 or probe.mostly(column, marks.is_won_or_lost))
        for value in probe.sample(column)
    )
    # Beside a player, team_p1 may say A or B.
    sided = bool(re.fullmatch(r"(team|side)(p|player)\d|(p|player)\d(team|side)", key))
    sided = sided and all(squash(value) in _MARKS for value in probe.sample(column))
    return probe.kind(column) is Kind.TEXT and not (official or flags or sided)


def is_a_member(words: Sequence[str]) -> bool:
    known = all(
        word in _MEMBERS | _SIDE_WORDS | _MARKS or word.isdecimal() or len(word) == 1 for word in words
    )
    marked = (
        any(word in ("winner", "loser", "win", "lose", "opponent", "opp", *_COLOURS) for word in words)
        and len(words) > 1
    )
    if words in (["north"], ["east"], ["south"], ["west"]):
        return True
    numbered = marked and any(word in "123456ab" for word in words)
    # A side's number or letter, and then a member's: team_1_2, A2.
    numbered |= bool(
        re.fullmatch(r"(teams?|sides?) [12] \d|(team |side )?[ab] \d|[wlrb] [od]", " ".join(words))
    )
    numbered |= "team" in words and sum(map(str.isdecimal, words)) == 2
    return known and (numbered or any(word in _MEMBERS - {"name", "id"} for word in words))


def heads_an_entrant(header: str) -> bool:
    return is_a_member(header_words(header)) or bool(place_in(header))


def place_in(header: str) -> int | None:
    """The place that a header such as 1st, Second or place_3 gives."""
    key = squash(header)
    number = re.fullmatch(r"\D*(\d{1,3})\D*", key) if _PLACED.search(key) else None
    word = re.sub("place(d|r)?|name|player|driver|team|medal|finisher|platz", "", key)
    if number and re.search(f"{vocabulary.EQUIPMENT}|team|colou?r|country|car|constructor", key):
        return None
    return int(number[1]) if number else _ORDINALS.get(word)


def _repeats_one(probe: Probe, column: int, others: Sequence[int]) -> bool:
    rows = [row for row in zip(*map(probe.names, (column, *others)), strict=True) if row[0]]
    return 2 * sum(row[0] in row[1:] for row in rows) >= len(rows)


def _linked(probe: Probe, columns: Sequence[int]) -> list[list[int]]:
    """Groups of columns that share names, though not within a row."""
    names = {at: set(probe.names(at)) - vocabulary.BLANK for at in columns}
    pool = {at: [at] for at in columns}
    for one, other in combinations(columns, 2):
        shared = len(names[one] & names[other]) >= max(1, 0.2 * min(len(names[one]), len(names[other])))
        if pool[one] is not pool[other] and shared and _are_apart(probe, [*pool[one], *pool[other]]):
            merged = sorted(pool[one] + pool[other])
            pool |= dict.fromkeys(merged, merged)
    return list({found[0]: found for found in pool.values()}.values())


def _are_apart(probe: Probe, columns: Sequence[int]) -> bool:
    """Whether few rows have a name twice. One may be a slip, which the reader will point out."""
    rows = [
        [name for name in row if name not in vocabulary.BLANK]
        for row in zip(*map(probe.names, columns), strict=True)
    ]
    # One who plays alone may fill both of a side's columns.
    twice = sum(len(set(row)) < len(row if len(columns) != 4 else list(groupby(row))) for row in rows)
    return twice <= 0.2 * len(rows) or (twice == 1 < len(rows))


def two_sides(probe: Probe, pool: Sequence[int]) -> TwoSides | None:
    """The likeliest way to split the columns."""
    headers = [probe.sheet.headers[at] for at in pool]
    scores = {
        word
        for at in probe.columns.unclaimed()
        if probe.numeric(at)
        for word in header_words(probe.sheet.headers[at])
    }
    if listed := _listed_by_scores(probe, pool):
        return listed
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
    if best and found[best] > 0 and (best.sure or len(best.columns[0]) == len(best.columns[1])):
        return best
    half = len(pool) // 2
    return TwoSides((tuple(pool[:half]), tuple(pool[half:]))) if len(pool) == 2 * half else None


def _listed_by_scores(probe: Probe, pool: Sequence[int]) -> TwoSides | None:
    """Score 1-3 and Score 2-4 say which of the numbered players are partners."""
    keys = probe.columns.keys
    column = {keys[at][-1:]: at for at in pool}
    endings = (
        re.fullmatch(f"(?:{vocabulary.SCORE_WORDS})s?(\\d{{2,6}}|[a-f]{{2,3}})", keys[at])
        for at in probe.columns.unclaimed()
    )
    sides = [list(found[1]) for found in endings if found]
    if len(sides) != 2 or len(column) != len(pool) or sorted(sides[0] + sides[1]) != sorted(column):
        return None
    first, second = (tuple(map(column.__getitem__, side)) for side in sides)
    return TwoSides((first, second), sure=True) if first < second else None


def _splits_like_scores(headers: Sequence[Sequence[str]], scores: set[str]) -> Iterator[Split]:
    """Any two words may mark the sides, if each heads its players and a figure."""
    shared = sorted(
        word for word in scores - _MARKS if len(word) > 2 and any(word in each for each in headers)
    )
    for first, second in combinations(shared, 2):
        if all((first in words) != (second in words) for words in headers):
            late = second if first in headers[0] else first
            yield [late in words for words in headers], ("team1", "team2"), 2, {first, second}


def _splits(headers: Sequence[Sequence[str]]) -> Iterator[Split]:
    """Whether each column is the second side's, the sides' roles, how telling that is, and the markers."""
    for family in _TELLING:
        ours, theirs = ([bool(set(words) & set(side)) for words in headers] for side in MARKERS[family])
        if family == "opponent" or all(map(bool.__ne__, ours, theirs)):
            roles = _ROLES.get(family) or tuple(f"{side[0]}_team" for side in MARKERS[family])
            yield theirs, (roles[0], roles[1]), 4, set()
    colours = [next((word for word in words if word in _COLOURS), "") for words in headers]
    if all(colours) and len(set(colours)) == 2:
        yield [colour != colours[0] for colour in colours], ("team1", "team2"), 4, set(colours)
    if sorted(map("".join, headers)) == ["east", "north", "south", "west"]:
        across = [words[0] in ("east", "west") for words in headers]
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
            merit = 3 if before.keys() <= _SIDE_WORDS or partnered or opens else 0
            if not merit and others & _SIDE_WORDS:
                continue  # the other number is the side's
            roles = ("team1", "team2") if family == "numbered" else (f"team_{first[0]}", f"team_{second[0]}")
            yield (
                [words[at] in second for words, at in marked],
                roles,
                merit,
                {words[at] for words, at in marked},
            )

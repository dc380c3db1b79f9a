"""Three or more columns that draw on the same names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, combinations, filterfalse, groupby, islice

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.columns.headers import words_of
from rankcli.read.columns.member_grid import member_grid
from rankcli.read.columns.member_headers import (
    MARKS,
    SIDE_WORDS,
    header_words,
    is_a_member,
    place_in,
)
from rankcli.read.columns.order_cells import holds_orders
from rankcli.read.columns.pool_sides import two_sides
from rankcli.read.columns.probe import Probe
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure, read_finishes
from rankcli.read.values.kinds import Kind, column_kind
from rankcli.read.values.members import lists_of, parted
from rankcli.read.values.names import loose_key
from rankcli.text import squash

# Robotics teams go by numbers, which are too large to be scores.
_TEAM_NUMBER = regex(r"\d{4,5}")
_TABLE_OR_PLACE = regex(r"\[\[|\d+(st|nd|rd|th)$")
MOST_COLUMNS = 300
# Of the rows. A host or a referee may also play, but an entrant is in a row once.
_FEW_REPEATS = 0.2
_FIRST_LISTS, _FEWEST_RACES = 50, 10
_ID_WORDS, _NEARBY = frozenset({"id", "uuid", "uid", "guid", "slug", "url", "email"}), 2


def find_pool(probe: Probe) -> list[int]:
    """By their headers if those are plain, and otherwise by their values. Empty if there are not three."""
    texts = [at for at in probe.columns.unclaimed()[:MOST_COLUMNS] if may_hold_names(probe, at)]
    if not texts and (numbers := _placed_numbers(probe)):
        return numbers
    if not any(is_a_member(header_words(probe.sheet.headers[at])) for at in texts):
        texts = sorted({*texts, *_ids_of_members(probe)})
    texts = [at for at in texts if not (_is_anothers_id(probe, at, texts) or holds_orders(probe, at))]
    texts = [at for at in texts if not _is_the_contests(probe, at)]
    texts = [at for at in texts if not _places_a_loser(probe, at, texts)]
    verdicts = [
        at for at in texts if re.search(f"{vocabulary.WINNERS}|{vocabulary.LOSERS}", probe.columns.keys[at])
    ]
    texts = _without_roles(probe, texts, verdicts)
    verdicts += [at for at in texts if "captain" in probe.columns.keys[at]]  # who may be listed again
    # So may whoever went first, beside the numbered players.
    unnumbered = [at for at in texts if not re.search(r"\d", probe.columns.keys[at])]
    verdicts += unnumbered if len(texts) - len(unnumbered) > 2 else []
    others = [at for at in texts if at not in verdicts]
    texts = [at for at in texts if at not in verdicts or not _repeats_one(probe, at, others)]
    placed = [at for at in texts if place_in(probe.sheet.headers[at])]
    worded = [at for at in texts if is_a_member(header_words(probe.sheet.headers[at]))]
    # Beside players, a club is where they played or whom for.
    worded = [at for at in worded if not re.search("club|school", probe.columns.keys[at])] or worded
    worded = placed if len(placed) > max(2, len(worded) - 1) else worded
    keys = {probe.columns.keys[at] for at in worded}
    worded = [
        at for at in worded if not (key := probe.columns.keys[at]).endswith("id") or key[:-2] not in keys
    ]
    if len(worded) < 3 and (grid := member_grid(probe, texts)):
        worded = grid
    named = [at for at in worded if "name" in probe.columns.keys[at]]
    if len(named) > 2:
        worded = named
    pools = [_with_counterparts(probe, pool, texts) for pool in linked(probe, texts)]
    if len(worded) > 2 and are_apart(probe, worded):
        further = [at for pool in pools if set(pool) & set(worded) for at in pool]
        # Where those that headers place have returned in a row, the rest of it is a table of standings.
        again = worded == placed and _return_in(probe, placed, [at for at in texts if at not in placed])
        further = [at for at in further if at in worded or not _repeats_one(probe, at, worded, _FEW_REPEATS)]
        return sorted({*worded, *(() if again else further)})
    pools = _with_numbered_alike(probe, _with_siblings(probe, pools), texts)
    pools = [pool for pool in pools if len(pool) > 2 and are_apart(probe, pool)]
    people = [pool for pool in pools if not re.search(vocabulary.EQUIPMENT, probe.columns.keys[pool[0]])]
    return people[0] if len(people) == 1 else []


def _is_the_contests(probe: Probe, column: int) -> bool:
    """Where JSON's entrants have been given a row each, a name that all those rows share is no entrant."""
    if probe.sheet.unit not in ("record", "line") or probe.sheet.headers[0] != "contest id":
        return False
    contests = probe.cells(0)
    return len(set(zip(contests, probe.cells(column), strict=True))) == len(set(contests)) < len(contests)


def _without_roles(probe: Probe, texts: list[int], verdicts: list[int]) -> list[int]:
    """Where the winners and the losers are all listed, a list of dealers or leaders names them again."""
    losers = [at for at in verdicts if re.search(vocabulary.LOSERS, probe.columns.keys[at])]
    if not (1 < len(losers) < len(verdicts) - 1 and are_apart(probe, verdicts)):
        return texts
    worded = [at for at in texts if at in verdicts or is_a_member(header_words(probe.sheet.headers[at]))]
    return [at for at in texts if at in worded or not _repeats_one(probe, at, verdicts)]


def _is_anothers_id(probe: Probe, column: int, texts: Sequence[int]) -> bool:
    """An id that always goes with the same name beside it is that player's, and no partner's."""

    def heads_ids(at: int) -> bool:
        return not _ID_WORDS.isdisjoint(words_of(probe.sheet.headers[at]))

    named = (at for at in texts if abs(at - column) <= _NEARBY and not heads_ids(at))
    return heads_ids(column) and any(
        len(set(zip(probe.cells(at), probe.cells(column), strict=True)))
        <= 1.1 * min(len(set(probe.cells(each))) for each in (at, column))
        for at in named
    )


def _places_a_loser(probe: Probe, column: int, texts: Sequence[int]) -> bool:
    """Whoever came second may also be among all the losers or opponents."""
    losers = [at for at in texts if re.fullmatch(r"(loser|opponent)[s\d]", probe.columns.keys[at])]
    if not (losers and place_in(probe.sheet.headers[column])):
        return False
    rows = [row for row in zip(*map(probe.cells, (column, *losers)), strict=True) if row[0]]
    return 2 * sum(any(own in parted(cell) for cell in rest) for own, *rest in rows) >= len(rows)


def _return_in(probe: Probe, columns: Sequence[int], others: Sequence[int]) -> bool:
    """Whether every row with names in the `others` has someone there who is also in the `columns`."""
    rows = zip(*map(probe.names, (*columns, *others)), strict=True)
    both = [
        (set(row[: len(columns)]), rest) for row in rows if (rest := [*filter(None, row[len(columns) :])])
    ]
    return bool(both) and all(own.intersection(rest) or len(set(rest)) < len(rest) for own, rest in both)


def _ids_of_members(probe: Probe) -> list[int]:
    words = {at: header_words(probe.sheet.headers[at]) for at in probe.columns.unclaimed()[:MOST_COLUMNS]}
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


def _placed_numbers(probe: Probe) -> list[int]:
    """Start numbers under 1st, 2nd and 3rd. Unlike quarters' scores they never repeat in a row, and unlike
    prizes they come in any order.
    """
    placed = [at for at in probe.columns.unclaimed()[:MOST_COLUMNS] if place_in(probe.sheet.headers[at])]
    rows = list(zip(*map(probe.cells, placed), strict=True))
    if len(placed) < 3 or len(rows) < _FEWEST_RACES or not all(map(str.isdecimal, chain(*rows))):
        return []
    returning = all(len(set(probe.cells(at)) & set(probe.cells(placed[0]))) > 2 for at in placed)
    rises = sum(int(row[0]) < int(row[1]) for row in rows if len(row[0] + row[1]) < 9)
    return (
        placed
        if returning and 0 < rises < len(rows) and all(len(set(row)) == len(row) for row in rows)
        else []
    )


def may_hold_names(probe: Probe, column: int) -> bool:
    key = probe.columns.keys[column]
    official = re.search(vocabulary.OFFICIALS, re.sub("place|scorer$", "", key))
    flags = all(
        marks.is_flag(value) and (len(value) > 1 or probe.mostly(column, marks.is_won_or_lost))
        for value in probe.sample(column)
    )
    # Beside a player, team_p1 may say A or B.
    sided = bool(re.fullmatch(r"(team|side)(p|player)\d|(p|player)\d(team|side)", key))
    sided = sided and all(squash(value) in MARKS for value in probe.sample(column))
    owner = re.sub(r"(team|club)(name)?$", "", key)  # player_a_team is not a player, beside player_a
    belongs = owner not in ("", key) and owner in probe.columns.keys
    given = list(filterfalse(marks.may_be_no_one, probe.sample(column)))
    kind = column_kind(given) if 0 < len(given) < len(probe.sample(column)) else probe.kind(column)
    if kind is not Kind.TEXT or official or flags or sided or belongs:
        return False
    if probe.mostly(column, _TABLE_OR_PLACE.match):
        return False
    # Runner-up and 3rd Place are results, under a word for one.
    worded = not vocabulary.PLACES.isdisjoint(words_of(probe.sheet.headers[column]))
    return not worded or None in read_finishes(probe.sample(column), Measure.PLACE)


def _repeats_one(probe: Probe, column: int, others: Sequence[int], share: float = 0.5) -> bool:
    """Whether its cells name those whom the row has already, singly or in a list."""
    rows = [row for row in zip(*map(probe.names, (column, *others)), strict=True) if row[0]]
    if sum(row[0] in row[1:] for row in rows) >= share * len(rows):
        return True
    lists = [
        [set(map(loose_key, parted(cell))) for cell in row]
        for row in islice(zip(*map(probe.cells, (column, *others)), strict=True), _FIRST_LISTS)
        if row[0]
    ]
    return 2 * sum(len(own) > 1 and own <= set().union(*rest) for own, *rest in lists) > len(lists)


def linked(probe: Probe, columns: Sequence[int]) -> list[list[int]]:
    """Groups of columns that share names, though not within a row."""
    names = {at: set(probe.names(at)) - vocabulary.BLANK for at in columns}
    everyone = set[str]().union(*names.values())
    for at in columns:
        if lists := lists_of(probe.cells(at), lambda name: loose_key(name) in everyone):
            names[at] |= {loose_key(name) for members in lists.values() for name in members}
    pool = {at: [at] for at in columns}
    for one, other in combinations(columns, 2):
        shared = len(names[one] & names[other]) >= max(1, 0.2 * min(len(names[one]), len(names[other])))
        if pool[one] is not pool[other] and shared and are_apart(probe, [*pool[one], *pool[other]]):
            merged = sorted(pool[one] + pool[other])
            pool |= dict.fromkeys(merged, merged)
    return list({found[0]: found for found in pool.values()}.values())


def _with_counterparts(probe: Probe, pool: list[int], texts: Sequence[int]) -> list[int]:
    """A column that is seldom filled is in the pool if the other side's of the same name is."""
    if len(pool) < 4:
        return pool
    others = [
        at
        for at in texts
        if at not in pool and any(probe.columns.marked_sides(at, own).keys() - {"opponent"} for own in pool)
    ]
    return sorted([*pool, *others]) if others and are_apart(probe, [*pool, *others]) else pool


def _with_siblings(probe: Probe, pools: list[list[int]]) -> list[list[int]]:
    """Partners who never change seats link g1 only to g3, and g2 to g4. Their headers link them all."""
    paired = sorted(at for pool in pools if len(pool) == 2 for at in pool)
    keys = [probe.columns.keys[at] for at in paired]
    alike = len(set(keys)) == len(keys) > 2 and len({re.sub(r"\d", "", key) for key in keys}) == 1
    return [*pools, paired] if alike and all(len(pool) < 3 for pool in pools) else pools


def _with_numbered_alike(probe: Probe, pools: list[list[int]], texts: Sequence[int]) -> list[list[int]]:
    """A host who always has seat 1 shares no name with the other seats."""
    stems = {at: re.sub(r"\d+", "#", probe.columns.keys[at]) for at in texts}

    teams = [at for at in texts if stems[at].removesuffix("#") in SIDE_WORDS and "#" in stems[at]]
    if len(teams) > 2 and all(len(pool) < 3 for pool in pools):
        return [teams]  # pairs that change may never come again

    def whole(pool: list[int]) -> tuple[int, ...]:
        numbered = len(pool) > 1 and len(own := {stems[at] for at in pool}) == 1 and "#" in min(own)
        return tuple([at for at in texts if stems[at] == stems[pool[0]]] if numbered else pool)

    return [list(pool) for pool in dict.fromkeys(map(whole, pools))]


def are_apart(probe: Probe, columns: Sequence[int]) -> bool:
    """Whether few rows have a name twice. One may be a slip, which the reader will point out."""
    cells = list(map(probe.names, columns))
    empty = {name for name in set[str]().union(*cells) if marks.may_be_no_one(name)} | vocabulary.BLANK
    rows = [[name for name in row if name not in empty] for row in zip(*cells, strict=True)]
    # One who plays alone may fill both of a side's columns.
    twice = sum(len(set(row)) < len(row if len(columns) != 4 else list(groupby(row))) for row in rows)
    return twice <= 0.2 * len(rows) or (twice == 1 < len(rows))

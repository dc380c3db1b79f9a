"""The two sides, from the values: two columns that draw on the same names."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.columns.headers import MARKERS, OPPONENTS
from rankcli.read.columns.measures import SIDE_HEADERS, entrant_columns, measures_named
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair
from rankcli.read.columns.twins import are_linked
from rankcli.read.shapes.names_and_scores import hold_their_scores
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind
from rankcli.read.values.members import parted
from rankcli.read.values.names import loose_key, split_score
from rankcli.text import fold, squash

_MOST_COLUMNS, _MOST_NAMES = 40, 50_000
_LEAST_SHARED = 0.2
_SIDE_WORDS = {word for sides in MARKERS.values() for words in sides for word in words if len(word) > 1}
_NO_SIDE = regex(f"{vocabulary.NOT_NAMES}|{vocabulary.HELPERS}|^({vocabulary.PARTNERS})[ao]?$")
_NO_GAMES = frozenset(
    {*SIDE_HEADERS, *" ".join(vocabulary.NAME_PARTS).split(), *vocabulary.MAKERS.split("|"), "club", "school"}
)
_ORDINAL = regex(f"{vocabulary.ORDINAL_FIGURE}|DN[FS]|DSQ")
_SHARED = regex(f"{vocabulary.SCORE_WORDS}|position$|role$|lane$")
_NAMES_ENTRANTS = regex("|".join(["name", *vocabulary.ENTRANTS.split()]))


@dataclass(frozen=True)
class Sides:
    """The family is `numbered` unless something shows which side was at home, or won."""

    family: str
    teams: Pair


def likely_sides(probe: Probe) -> list[Sides]:
    """Every pair of columns that could be the sides. Pairs that tell the same story appear once."""
    texts = [at for at in probe.columns.unclaimed() if _could_name(probe, at)][:_MOST_COLUMNS]
    names = {at: _names_in(probe, at) for at in texts if len(texts) > 1}
    unscored = {at: {split[0] for name in names[at] if (split := split_score(name))} for at in names}

    def share_names(first: int, second: int, names: dict[int, set[str]]) -> bool:
        return len(names[first] & names[second]) >= max(
            _LEAST_SHARED * min(len(names[first]), len(names[second])), 1
        )

    pairs = [
        pair
        for pair in combinations(texts, 2)
        if share_names(*pair, names) or (share_names(*pair, unscored) and hold_their_scores(probe, pair))
        # Two players may share a country or a character. Nobody plays themselves.
        if probe.same_in_row(*pair) <= 0.03
    ]
    lists = _sharing_members(probe, names)
    # Beside two line-ups, columns of single players are the best of them, or the next to play.
    pairs = [pair for pair in pairs if not any(_are_among(probe, pair, each) for each in lists)]
    pairs = (
        _closest(pairs, names)
        or lists
        or _shown_by_a_third(probe, texts)
        or _shown_by_scores(probe, texts)
        or _strangers(probe, texts)
        or _ids(probe, names)
    )
    keys = probe.columns.keys
    pairs = [pair for pair in pairs if not re.search(vocabulary.EQUIPMENT, keys[pair[0]])] or pairs
    headers = probe.sheet.headers
    worded = [pair for pair in pairs if all(_NAMES_ENTRANTS.search(squash(headers[at])) for at in pair)]
    # As under known headers, teams come before their players.
    if len(teams := [pair for pair in worded if all("team" in keys[at] for at in pair)]) == 1:
        worded = teams if all("player" in keys[pair[0]] for pair in worded if pair != teams[0]) else worded
    distinct: list[Pair] = []
    # Names before ids and abbreviations.
    for pair in sorted(worded or pairs, key=lambda pair: -_wordiness(names[pair[0]] | names[pair[1]])):
        if not any(_same_games(probe, pair, other) for other in distinct):
            distinct.append(pair)
    return [_with_family(probe, pair) for pair in distinct]


def _closest(pairs: list[Pair], names: dict[int, set[str]]) -> list[Pair]:
    """A few grounds are named after their teams, but a side shares far more names with the other side."""
    overlap = {(a, b): len(names[a] & names[b]) / len(names[a] | names[b]) for a, b in pairs}
    return [
        pair
        for pair in pairs
        if not any(set(pair) & set(other) and overlap[other] > 4 * overlap[pair] for other in pairs)
    ]


def _sharing_members(probe: Probe, names: dict[int, set[str]]) -> list[Pair]:
    """Sides that are picked afresh never come twice, but their players do."""
    lists = [at for at in names if probe.mostly(at, lambda cell: len(parted(cell[:2000])) > 1)]
    members = {at: {fold(name) for cell in probe.sample(at) for name in parted(cell[:2000])} for at in lists}

    def are_apart(pair: Pair) -> bool:
        rows = [
            [set(parted(cell[:2000])) for cell in row] for row in zip(*map(probe.cells, pair), strict=True)
        ]
        return 10 * sum(bool(ours & theirs) for ours, theirs in rows) < len(rows)

    return [
        (first, second)
        for first, second in combinations(lists, 2)
        if 2 * len(members[first] & members[second]) > len(members[first] | members[second])
        and are_apart((first, second))
    ]


def _are_among(probe: Probe, pair: Pair, lists: Pair) -> bool:
    members = {fold(name) for at in lists for cell in probe.sample(at) for name in parted(cell[:2000])}
    return not set(pair) & set(lists) and all(
        probe.mostly(at, lambda cell: fold(cell) in members) for at in pair
    )


def _could_name(probe: Probe, column: int) -> bool:
    if probe.kind(column) is not Kind.TEXT or _NO_SIDE.search(probe.columns.keys[column]):
        return False
    values = probe.sample(column)
    if not values:
        return True  # one club's file may have its name as the header too
    if all(map(_ORDINAL.fullmatch, values)):
        return False  # places on the grid and at the finish draw on the same words too
    # Teams may be called W, or Red. A column of nothing else marks sides or results.
    return len(values) > 3 or not all(marks.is_flag(each) or squash(each) in _SIDE_WORDS for each in values)


def _names_in(probe: Probe, column: int) -> set[str]:
    values = probe.sheet.column(column).values[:_MOST_NAMES]
    return {loose_key(cell) for cell in values if not marks.is_blank(cell)}


def _wordiness(names: set[str]) -> int:
    return round(
        sum(sum(map(str.isalpha, name)) * (not re.search(r"\d[a-f]\d|/", name)) for name in names)
        / len(names)
    )


def _shown_by_a_third(probe: Probe, texts: list[int]) -> list[Pair]:
    """Sides that share no names: a winner is given by their headers, or one is headed as the opponent."""
    by_header = {fold(probe.sheet.headers[at]): at for at in texts}
    for column in probe.columns.unclaimed():
        values = {fold(value) for value in probe.sample(column)[:5] if not marks.is_draw(value)}
        if len(values) == 2 and values <= by_header.keys():
            first, second = sorted(by_header[value] for value in values)
            return [(first, second)]
    ours = [at - 1 for at in texts if probe.columns.keys[at] in OPPONENTS and at - 1 in texts]
    return [(at, at + 1) for at in ours if len(probe.sample(at)) == 1 and not probe.heads_contests(at)]


def _shown_by_scores(probe: Probe, texts: list[int]) -> list[Pair]:
    """Sides that share no names may have a score named after each, or a column between them that says vs."""
    free = probe.columns.unclaimed()[:_MOST_COLUMNS]
    scores = [
        at
        for at in free
        if probe.kind(at) is Kind.NUMBER and re.search(vocabulary.SCORE_WORDS, probe.columns.keys[at])
    ]
    pairs = [
        pair
        for pair in combinations(texts, 2)
        if any(are_linked(probe, figures, pair) for figures in permutations(scores, 2))
        and not _stay_together(probe, pair)
    ]
    for at in free:
        if len(word := probe.sample(at)) == 1 and re.fullmatch(vocabulary.VERSUS, fold(word[0])):
            before, after = [text for text in texts if text < at], [text for text in texts if text > at]
            pairs += [(before[-1], after[0])] if before and after else []
    return [pair for pair in dict.fromkeys(pairs) if not probe.same_in_row(*pair)]


def _stay_together(probe: Probe, pair: Pair) -> bool:
    """A driver is beside the same constructor race after race, and opponents are not."""
    rows = list(zip(*map(probe.names, pair), strict=True))
    most = max(len({row[end] for row in rows}) for end in (0, 1))
    return 2 < most <= len(rows) / 3 and len(set(rows)) <= 1.3 * most


def _ids(probe: Probe, names: dict[int, set[str]]) -> list[Pair]:
    """Numbers are sides only under headers that say so, and where no row has one twice."""
    keys = probe.columns.keys
    free = [at for at in probe.columns.unclaimed()[:_MOST_COLUMNS] if probe.kind(at) is Kind.NUMBER]
    ids = [at for at in free if re.search(vocabulary.SIDE_IDS, keys[at]) and not probe.heads_contests(at)]
    names |= {at: _names_in(probe, at) for at in ids}
    return [
        (first, second)
        for first, second in combinations(ids, 2)
        if 2 * len(names[first] & names[second]) >= max(len(names[first]), len(names[second]), 6)
        and len(names[first]) < 0.7 * probe.sheet.length
        and not probe.same_in_row(first, second)
    ]


def likely_two_rows(probe: Probe) -> Pair | None:
    """A game's id, which is in two rows, and the one column that has a different name in each."""
    entrants = entrant_columns(probe.columns.keys)
    # Partners have one side and one score between them, relatives one surname, and opponents one role.
    keys = probe.columns.keys
    shared = [at for at, key in enumerate(keys) if key in _NO_GAMES or _SHARED.search(key)]
    shared += [at for at, key in enumerate(keys) if Measure.SCORE in dict(measures_named(key))]
    shared += [at for at, key in enumerate(keys) if re.search("place|rank|position", key)]
    shared += [at for at, key in enumerate(keys) if re.fullmatch(vocabulary.WITHIN_A_CONTEST, key)]
    ids = probe.columns.named("game") or probe.columns.unclaimed()[:_MOST_COLUMNS]
    for game in [at for at in ids if at not in (*entrants, *shared)]:
        if probe.mostly(game, re.compile(r"\d+\.\d*[1-9]\d*").fullmatch):
            continue
        rows = defaultdict(list)
        for row, cell in enumerate(probe.cells(game)):
            rows[cell].append(row)
        pairs = [
            (one, other)
            for cell, same in rows.items()
            if cell
            for one, other in zip(same[::2], same[1::2], strict=False)
            if len(same) == 2 or other == one + 1
        ]
        # A round or a date is shared by longer runs of rows.
        if any(
            one + 2 == other for same in rows.values() for one, other in zip(same, same[2:], strict=False)
        ):
            continue
        if len(pairs) < max(3, 0.45 * len(probe.cells(game))) or not _are_ids(probe.cells(game), pairs):
            continue
        texts = [at for at in probe.columns.unclaimed() if at != game and _could_name(probe, at)]
        apart = [
            at for at in texts if all(probe.cells(at)[one] != probe.cells(at)[other] for one, other in pairs)
        ]
        named = len(apart) == 1 and not probe.heads_contests(apart[0])
        return (game, apart[0]) if named else None
    return None


def _are_ids(cells: list[str], pairs: list[Pair]) -> bool:
    """Ids are new each time, or count up and start again. The label or the score of partners does neither."""
    ids = [cells[one] for one, _ in sorted(pairs)]
    numbers = [int(found[0]) if (found := re.search(r"\d{1,9}$", each)) else -1 for each in ids]
    counted = sum(later == earlier + 1 for earlier, later in pairwise(numbers))
    distinct = len(set(ids))
    return distinct >= 0.8 * len(ids) or (2 * distinct > min(4, len(ids)) and 2 * counted >= len(ids) - 1)


def _strangers(probe: Probe, texts: list[int]) -> list[Pair]:
    """In a single round nobody is in both columns. They are the sides if they can be nothing else."""

    def all_different(column: int) -> bool:
        given = list(filter(None, probe.names(column)))
        return len(set(given)) >= max(0.9 * len(given), 3) and not probe.mostly(column, split_score)

    if len(texts) != 2 or probe.same_in_row(texts[0], texts[1]):
        return []
    marked = probe.columns.marked_sides(texts[0], texts[1]).keys() - {"opponent"}
    # A name and its owner's id are not two sides.
    alike = len({probe.mostly(at, re.compile(r"\d").search) for at in texts}) == 1
    beside = alike and texts[1] - texts[0] <= 3 and not any(probe.sheet.headers)
    return [(texts[0], texts[1])] if marked or (beside and all(map(all_different, texts))) else []


def _same_games(probe: Probe, one: Pair, other: Pair) -> bool:
    """The same two in every row, whether in another order or under other names."""
    rows = [row for row in zip(*map(probe.names, (*one, *other)), strict=True) if all(row)]
    if sum({a, b} == {c, d} for a, b, c, d in rows) >= 0.9 * len(rows):
        return True
    links = {link for a, b, c, d in rows for link in ((a, c), (b, d))}
    return all(len(links) <= 1.1 * len({link[end] for link in links}) for end in (0, 1))


def _is_mirrored(probe: Probe, pair: Pair) -> bool:
    """Whether each game's id is in two rows, which have its sides either way round."""
    if not (games := probe.columns.named("game")):
        return False
    rows = set(zip(probe.cells(games[0]), *map(probe.names, pair), strict=True))
    return sum((game, second, first) in rows for game, first, second in rows) > 0.9 * len(rows)


def _with_family(probe: Probe, pair: Pair) -> Sides:
    marked = probe.columns.marked_sides(*pair, shortest_marker=4)
    for family in ("home", "winner", "opponent"):
        if family in marked:
            return Sides(family, (pair[marked[family]], pair[1 - marked[family]]))
    keys = [probe.columns.keys[at] for at in pair]
    if _is_mirrored(probe, pair):
        return Sides("opponent", pair)
    if (keys[0] in OPPONENTS) != (keys[1] in OPPONENTS) and not any(
        re.match(vocabulary.WINNERS, key) for key in keys
    ):
        return Sides("opponent", pair if keys[1] in OPPONENTS else (pair[1], pair[0]))
    won, lost = (
        [bool(re.match(words, key)) for key in keys] for words in (vocabulary.WINNERS, vocabulary.LOSERS)
    )
    between = {fold(value) for at in range(pair[0] + 1, pair[1]) for value in probe.sample(at)[:2]}
    if (won[0] != won[1] or lost[0] != lost[1]) and not (won[0] and lost[0]):
        return Sides("winner", pair if won[0] or lost[1] else (pair[1], pair[0]))
    return Sides(
        "winner" if len(between) == 1 and re.fullmatch(vocabulary.BEATS, between.pop()) else "numbered", pair
    )

"""The two sides, from the values: two columns that draw on the same names."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import combinations

from rankcli.read import vocabulary
from rankcli.read.columns.headers import MARKERS
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair
from rankcli.read.shapes.names_and_scores import hold_their_scores
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind
from rankcli.read.values.names import loose_key, split_score
from rankcli.text import fold, squash

_MOST_COLUMNS, _MOST_NAMES = 40, 50_000
_LEAST_SHARED = 0.2
_SIDE_WORDS = {word for sides in MARKERS.values() for words in sides for word in words if len(word) > 1}
_NAMES_ENTRANTS = re.compile("|".join(["name", *vocabulary.ENTRANTS.split()]))


@dataclass(frozen=True)
class Sides:
    """The family is `numbered` unless something shows which side was at home, or won."""

    family: str
    teams: Pair


def likely_sides(probe: Probe) -> list[Sides]:
    """Every pair of columns that could be the sides. Pairs that tell the same story appear once."""
    texts = [at for at in probe.columns.unclaimed() if _could_name(probe, at)][:_MOST_COLUMNS]
    names = {at: _names_in(probe, at) for at in texts}
    unscored = {at: {split[0] for name in names[at] if (split := split_score(name))} for at in texts}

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
    ] or _strangers(probe, texts)
    headers = probe.sheet.headers
    worded = [pair for pair in pairs if all(_NAMES_ENTRANTS.search(squash(headers[at])) for at in pair)]
    distinct: list[Pair] = []
    # Names before ids and abbreviations.
    for pair in sorted(worded or pairs, key=lambda pair: -_wordiness(names[pair[0]] | names[pair[1]])):
        if not any(_same_games(probe, pair, other) for other in distinct):
            distinct.append(pair)
    return [_with_family(probe, pair) for pair in distinct]


def _could_name(probe: Probe, column: int) -> bool:
    if probe.kind(column) is not Kind.TEXT or re.search(vocabulary.NOT_NAMES, probe.columns.keys[column]):
        return False
    values = probe.sample(column)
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


def _strangers(probe: Probe, texts: list[int]) -> list[Pair]:
    """In a single round nobody is in both columns. They are the sides if they can be nothing else."""

    def all_different(column: int) -> bool:
        given = list(filter(None, probe.names(column)))
        return len(set(given)) >= max(0.9 * len(given), 3) and not probe.mostly(column, split_score)

    if len(texts) != 2 or probe.same_in_row(texts[0], texts[1]):
        return []
    marked = probe.columns.marked_sides(texts[0], texts[1]).keys() - {"opponent"}
    beside = texts[1] - texts[0] <= 3 and not any(probe.sheet.headers)
    return [(texts[0], texts[1])] if marked or (beside and all(map(all_different, texts))) else []


def _same_games(probe: Probe, one: Pair, other: Pair) -> bool:
    """The same two in every row, whether in another order or under other names."""
    rows = [row for row in zip(*map(probe.names, (*one, *other)), strict=True) if all(row)]
    if sum({a, b} == {c, d} for a, b, c, d in rows) >= 0.9 * len(rows):
        return True
    links = {link for a, b, c, d in rows for link in ((a, c), (b, d))}
    return all(len(links) <= 1.1 * len({link[end] for link in links}) for end in (0, 1))


def _with_family(probe: Probe, pair: Pair) -> Sides:
    marked = probe.columns.marked_sides(*pair, shortest_marker=4)
    for family in ("home", "winner", "opponent"):
        if family in marked:
            return Sides(family, (pair[marked[family]], pair[1 - marked[family]]))
    keys = [probe.columns.keys[at] for at in pair]
    won, lost = (
        [bool(re.match(words, key)) for key in keys] for words in (vocabulary.WINNERS, vocabulary.LOSERS)
    )
    between = {fold(value) for at in range(pair[0] + 1, pair[1]) for value in probe.sample(at)[:2]}
    if (won[0] != won[1] or lost[0] != lost[1]) and not (won[0] and lost[0]):
        return Sides("winner", pair if won[0] or lost[1] else (pair[1], pair[0]))
    return Sides(
        "winner" if len(between) == 1 and re.fullmatch(vocabulary.BEATS, between.pop()) else "numbered", pair
    )

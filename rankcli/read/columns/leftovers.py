"""The columns that no role has claimed. One that could change a result is put to use or refused."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rankcli.errors import DataError
from rankcli.read import vocabulary
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind
from rankcli.read.values.members import parted
from rankcli.read.values.names import loose_key
from rankcli.read.values.remarks import ending, may_hold_remarks, status
from rankcli.text import listing, quoted, squash

_MOST_NAMES = 50_000
_FEW_VALUES = 12
# These take a word or two from a cell, and the rest of it may be a remark.
_FREE_TEXT_ROLES = ("phase", "competition", "venue", "time")


@dataclass(frozen=True)
class Leftovers:
    """`remarks` are wholly about how games ended, and `texts` have such a remark here and there.

    `verdicts` pick one side in each row, as a winner does. `deciders` hold scores on some rows only, in one
    column or two, as a shoot-out does. `words` are all the columns of text.
    """

    remarks: list[int]
    texts: list[int]
    verdicts: list[int]
    deciders: list[tuple[int, ...]]
    words: list[int]


def sort_leftovers(probe: Probe, teams: Pair, roles: Mapping[int, str], stats: dict[str, Pair]) -> Leftovers:
    free = [at for at in probe.columns.unclaimed() if at not in roles]
    _refuse_more_entrants(probe, teams, free)
    texts = [at for at in free if probe.kind(at) in (Kind.TEXT, Kind.BLANK)]
    verdicts = [at for at in texts if picks_a_side(probe, at, teams)]
    remarks = [at for at in texts if at not in verdicts and _holds_endings(probe, at)]
    scores = [at for at in free if probe.kind(at) is Kind.SCORE or "score" in probe.columns.keys[at]]
    searched = list(dict.fromkeys([*texts, *scores]))
    searched += [at for at, role in roles.items() if role in _FREE_TEXT_ROLES]
    stray = [at for at in searched if at not in remarks and may_hold_remarks(probe.sheet.column(at).values)]
    return Leftovers(remarks, stray, verdicts, _deciders(probe, free, stats), texts)


def picks_a_side(probe: Probe, column: int, teams: Pair) -> bool:
    """Whether each row names one of its own two sides, or says that it was won or lost."""
    values = [
        value
        for value in probe.sample(column)
        if not (marks.is_draw(value) or (len(value) > 1 and status(value)))
    ]
    if values and all(value.lower() in vocabulary.WON_OR_LOST for value in values):
        return True
    names, *sides = map(probe.names, (column, *teams))
    kept = set(map(loose_key, values))
    rows = [name in both for name, *both in zip(names, *sides, strict=True) if name in kept]
    return bool(rows) and sum(rows) >= 0.8 * len(rows)


def _holds_endings(probe: Probe, column: int) -> bool:
    """OT and SO beside blanks, as in a column with no header. A lone letter or a time zone is not enough."""
    values = probe.sheet.column(column).values
    given = [value for value in values[: _FEW_VALUES + 1] if not marks.is_blank(value)]
    endings = [value for value in given if len(value) > 1 and ending(value)]
    others = [value for value in given if not re.fullmatch(vocabulary.PLAIN_ENDING, value.lower())]
    return 1 < len(values) <= _FEW_VALUES and bool(endings) and len(endings) >= 0.6 * len(others)


def _deciders(probe: Probe, free: list[int], stats: dict[str, Pair]) -> list[tuple[int, ...]]:
    def sparse(column: int) -> bool:
        cells = probe.cells(column)
        return 5 * sum(cell in ("0", "0.0") or marks.is_blank(cell) for cell in cells) >= len(cells)

    found: list[tuple[int, ...]] = [
        pair
        for name, pair in stats.items()
        if (name not in vocabulary.STATS or name == "possession") and set(pair) <= set(free)
        if sparse(pair[0]) or names_a_decider(probe.columns.keys[pair[0]])
    ]
    return found + [(at,) for at in free if probe.kind(at) is Kind.SCORE]


def names_a_decider(key: str) -> bool:
    return bool(re.search(f"{vocabulary.SHOOTOUT_HEADER}|{vocabulary.OVERTIME_HEADER}", key))


def _refuse_more_entrants(probe: Probe, teams: Pair, free: list[int]) -> None:
    if not (more := [at for at in free if _holds_entrants(probe, at, teams)]):
        return
    sheet = probe.sheet
    raise DataError(
        f"{sheet.name} has more competitors in column {listing(map(sheet.title, more))}, such as "
        f"{quoted(probe.sample(more[0])[0])}, and rank cannot tell how they finished. Leaving them out would "
        "change the ranking. If they did not play, add "
        + " ".join(column_flag(sheet, "ignore", at) for at in more)
    )


def _renames(probe: Probe, column: int, team: int) -> bool:
    """Whether a column has the same side under the same header, by a longer or shorter name."""
    keys, names = probe.columns.keys, [probe.names(column), probe.names(team)]
    return keys[column] == keys[team] != "" and len(set(zip(*names, strict=True))) == len(
        set(names[0])
    ) == len(set(names[1]))


def _holds_entrants(probe: Probe, column: int, teams: Pair) -> bool:
    """A header like the sides' own, or their names in rows where they are not playing."""
    keys, sheet = probe.columns.keys, probe.sheet
    # A column's key is its role, if it was given one.
    stems = (
        {re.sub(r"\d|(?<=..)[a-d]$", "", spelling[at]) for at in (*teams, column)}
        for spelling in (keys, list(map(squash, sheet.headers)))
    )
    sibling = any(len(each) == 1 and each != {""} for each in stems)
    numbered = [re.fullmatch(r"(.+)\d", squash(sheet.headers[at])) for at in (column, *teams)]
    sibling |= numbered[0] is not None and any(each and each[1] == numbered[0][1] for each in numbered[1:])
    sibling = sibling and probe.numeric(column) == probe.numeric(teams[0])
    sibling |= (
        bool(re.fullmatch("(third|3rd|bronze)(place|medal)?", keys[column]))
        and probe.kind(column) is Kind.TEXT
    )
    if not sibling and (probe.kind(column) is not Kind.TEXT or re.search(vocabulary.OFFICIALS, keys[column])):
        return False
    values = [value for value in probe.sample(column) if not marks.is_flag(value)]
    # Each of four players may have a team, and then the first two players' are not the two sides.
    if (
        sibling
        and numbered[0]
        and re.search(r"(p|player)[3-9]", squash(sheet.headers[column]))
        and probe.sample(column)
    ):
        return True
    if not values or probe.same_in_row(column, *teams) > 0.05:
        return False
    if re.fullmatch(vocabulary.FIELD_HEADER, keys[column]) and _lists_them_among_more(probe, column, teams):
        return True
    if any(_renames(probe, column, team) for team in teams):
        return False
    if sibling or re.search(vocabulary.PARTNERS, keys[column]):
        return True
    known = {name.casefold() for at in teams for name in sheet.column(at).values[:_MOST_NAMES]}
    # Groups and pitches are called A and B too.
    named = (
        len(value) > 1 and (value.casefold() in known or _lists_others(value, known)) for value in values
    )
    return 2 * sum(named) >= len(values)


def _lists_them_among_more(probe: Probe, column: int, teams: Pair) -> bool:
    """As Players does, beside the winner and the runner-up."""
    rows = zip(probe.cells(column), *map(probe.names, teams), strict=True)
    among = [set(map(loose_key, parted(cell[:2000]))) > set(both) for cell, *both in rows if cell]
    return 2 * sum(among) > len(among)


def _lists_others(cell: str, known: set[str]) -> bool:
    names = parted(cell[:2000]) if re.search("[,;]", cell) else ()
    return len(names) > 1 and 2 * sum(name.casefold() in known for name in names) > len(names)

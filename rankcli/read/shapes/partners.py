"""Sides of several members, who have a column each or share a cell."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rankcli.lazy import Ints, np, regex
from rankcli.model.entries import Entries, interleave
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.member_headers import MARKS
from rankcli.read.columns.probe import Columns
from rankcli.read.columns.sides import Pair
from rankcli.read.roster import Roster
from rankcli.read.shapes.empty_seats import NOBODY, without_fillers
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.members import (
    Members,
    find_members,
    listed,
    lists_of,
    may_be_pairs,
    parted,
    parted_alike,
    with_lists_apart,
)
from rankcli.text import fold, quoted, squash

_CLUB = regex(r"(?<=\S) ?[(\[][^()\[\]]+[)\]]$")


def join_partners(sheet: Sheet, columns: Columns, guesses: Guesses) -> Sheet:
    """The first column of each side holds all its members. An id stands in for a missing name."""
    sheet = without_fillers(sheet, columns.partners, 1, guesses)
    sheet, members = _with_singles_apart(sheet, columns), dict[str, tuple[str, ...]]()
    keys, joined = list(map(squash, sheet.headers)), {}
    apart, twice = guesses.assumed.get("namesakes") == "apart", list[str]()
    distinct = [sheet.column(at).values for side in columns.partners for at in side]
    everyone = set[str]().union(*distinct)
    lists = {
        cell: names for cells in distinct for cell, names in lists_of(cells, everyone.__contains__).items()
    }
    lists |= {cell: names for cell in everyone if cell[:1] == "[" and (names := listed(cell))}
    for side in columns.partners:
        ids = [keys.index(key) if (key := keys[at].replace("name", "id")) in keys else at for at in side]
        cells = [(sheet.column(at), sheet.column(other)) for at, other in zip(side, ids, strict=True)]

        def text(row: int, cells: Sequence[tuple[Labels, Labels]] = cells, first: int = side[0]) -> str:
            # Two unknown players may have one id, but a name twice is one player in both positions.
            given = [own[row] or other[row] for own, other in cells]
            given = [
                f"{name} ({at + 1})"
                if name not in NOBODY and name in given[:at] and (apart or not cells[at][0][row])
                else name
                for at, name in enumerate(given)
            ]
            given = [name for cell in given for name in lists.get(cell, (cell,)) if name not in NOBODY]
            names = tuple({fold(name): name for name in given}.values())
            twice.extend(name for at, name in enumerate(given) if fold(name) in map(fold, given[:at]))
            if names[:1] == (sheet.headers[first],):
                return names[0]  # a repeat of the header
            members[" / ".join(names)] = names
            return " / ".join(names)

        joined[side[0]] = sheet.combined([*side, *ids], text)
    if twice:
        guesses.choose(
            "namesakes", "joined", f"{quoted(twice[0])} is twice on one side, as one who plays alone is"
        )
    return replace(sheet.with_columns(joined), members=members) if joined else sheet


def _with_singles_apart(sheet: Sheet, columns: Columns) -> Sheet:
    """A row that says Singles may have its two players in the first two of four columns."""
    if list(map(len, columns.partners)) != [2, 2]:
        return sheet
    (one, partner), (opponent, other) = columns.partners
    given = [~sheet.column(at).where(NOBODY.__contains__) for at in (one, partner, opponent, other)]
    if not (moved := given[0] & given[1] & ~given[2] & ~given[3]).any():
        return sheet
    texts = map(sheet.column, range(len(sheet.headers)))
    moved &= np.any(
        [cells.where(lambda cell: fold(cell) in vocabulary.SINGLES_GAME) for cells in texts], axis=0
    )
    if not moved.any():
        return sheet
    both = Labels.join([sheet.column(partner), sheet.column(opponent)])
    opponents = Labels(np.where(moved, *np.split(both.codes, 2)), both.values)
    return sheet.with_columns({partner: sheet.column(partner).only(~moved), opponent: opponents})


def split_sides(sheet: Sheet, teams: Pair, guesses: Guesses) -> Sheet:
    """With the `members` of sides such as `Ana / Ben`, if that is what they are."""
    cells = list(dict.fromkeys(cell for at in teams for cell in sheet.column(at).values))
    if sheet.members:
        # One side may have a column for each member, and the other one cell.
        shared = parted_alike([cell for cell in cells if cell not in sheet.members])
        if not shared:
            return sheet
        # Teammates may share a cell as their opponents do.
        members = with_lists_apart(sheet.members, partial(parted_alike, list(shared)))
        return replace(sheet, members={**members, **shared})
    games = [row for row in zip(*map(sheet.peek, teams), strict=True) if row[0] != sheet.headers[teams[0]]]
    found = members_in(cells, games, guesses)
    return replace(sheet, members=found and _without_clubs(cells, found, guesses))


def _without_clubs(cells: Sequence[str], members: Members, guesses: Guesses) -> Members:
    """Partners of one club share its bracket, as in `Ana / Ben (Ash)`. Namesakes keep theirs."""
    sides = {cell: members.get(cell, (cell,)) for cell in cells if cell}
    bare = {name: _CLUB.sub("", name) for names in sides.values() for name in names}
    clubs = Counter(short for name, short in bare.items() if short != name)
    closed = sum(bare[names[-1]] != names[-1] for names in sides.values() if names)
    if closed < 0.9 * len(sides) or not (both := [name for name in clubs if name in bare]):
        return members
    if (
        guesses.choose("names", "bare", f"{quoted(both[0])} is written with a club and without")
        == "as-written"
    ):
        return members
    short = {name: each if clubs[each] == 1 else name for name, each in bare.items()}
    return {cell: tuple(map(short.__getitem__, names)) for cell, names in sides.items()}


def members_in(cells: Sequence[str], contests: Sequence[Sequence[str]], guesses: Guesses) -> Members:
    if split := find_members(cells, contests):
        return (
            split.members
            if guesses.choose("sides", "members", split.evidence, not split.sure) == "members"
            else {}
        )
    meetings = ([" + " in side or " / " in side for side in sides] for sides in contests)
    if may_be_pairs(cells) or any(sum(signed) > 1 for signed in meetings):
        guesses.choose("sides", "whole", "too few sides show that the parts are players")
    if guesses.assumed.get("sides") == "members":
        return {cell: names for cell in cells if (names := parted(cell)) not in ((), (cell,))}
    return {}


def winners_as_sides(sheet: Sheet, columns: Columns, teams: Pair) -> Sheet:
    """A winner may be one of the side's members, or all of them in another order."""
    first, second = map(sheet.column, teams)
    changed, everyone = {}, {fold(name) for names in sheet.members.values() for name in names}
    for at, key in enumerate(columns.keys):
        if (
            at in teams
            or at in columns.ignored
            or not re.search(f"{vocabulary.WINNERS}|{vocabulary.LOSERS}|^result$", key)
        ):
            continue
        named = sheet.column(at)
        # Where every cell is a side's mark, Blue is the side and not a player of that name.
        if all(squash(cell) in MARKS or marks.is_blank(cell) or marks.is_draw(cell) for cell in named.values):
            continue

        def side(row: int, named: Labels = named) -> str:
            cell = named[row]
            for own in (first[row], second[row]) if not marks.is_blank(cell) else ():
                names = set(map(fold, sheet.members.get(own, (own,))))
                if fold(cell) in names or set(map(fold, parted(cell))) == names:
                    return own
            return cell

        if any(fold(name) in everyone for cell in named.values[:20] for name in (cell, *parted(cell))):
            changed[at] = Labels.join([sheet.combined([at, *teams], side)])
    return sheet.with_columns(changed)


def number_members(cells: Labels, members: Members, roster: Roster) -> Entries:
    """Each distinct cell as a contest of one side."""
    names = [members.get(cell, (cell,)) or ("",) for cell in cells.values]
    team = roster.number(Labels.of([name for side in names for name in side]))
    return Entries.of(np.ones(len(names), np.intp), list(map(len, names)), team)


def number_sides(
    sides: tuple[Labels, Labels], members: Members, roster: Roster
) -> tuple[Entries, Ints, Ints]:
    """Each row's entries, and a number for each of its sides that goes by the members alone."""
    both = Labels.join(sides)
    distinct, codes = number_members(both, members, roster), np.split(both.codes, 2)
    number = np.unique(distinct.identities(), return_inverse=True)[1]
    entries = distinct.regrouped(np.full(len(codes[0]), 2), interleave(*codes))
    return entries, number[codes[0]], number[codes[1]]

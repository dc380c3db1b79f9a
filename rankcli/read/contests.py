"""Which shape a sheet has, where it is not one team against another."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rankcli.errors import DataError
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.entrant_search import runs_of_places
from rankcli.read.columns.flags import choice_for, column_flag
from rankcli.read.columns.layout import Layout
from rankcli.read.columns.measures import (
    SIDE_HEADERS,
    best_measures,
    entrant_columns,
    headed_measures,
    heads_a_score,
)
from rankcli.read.columns.member_headers import COLOURS, MARKS, header_words, heads_an_entrant, is_a_member
from rankcli.read.columns.pool import find_pool
from rankcli.read.columns.pool_sides import TwoSides, two_sides
from rankcli.read.columns.probe import Probe
from rankcli.read.hints import Choices
from rankcli.read.shapes.column_per_contest import from_columns_of_contests
from rankcli.read.shapes.column_per_entrant import (
    from_columns_of_entrants,
    has_own_results,
    places_in,
)
from rankcli.read.shapes.column_per_name import from_columns_of_names, has_names_in_headers
from rankcli.read.shapes.listed_entrants import from_listed_entrants
from rankcli.read.shapes.race_sides import teammates
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.shapes.row_per_entrant import from_rows_of_entrants
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind
from rankcli.read.values.members import parted
from rankcli.text import listing

# Of the names in a column of entrants. A column that has more of them holds opponents or partners.
_FEW_SHARED = 0.2
# Of the rows. Nobody is their own opponent, but they may be the dealer or the host.
_FEW_SLIPS = 0.05
_OPPONENTS = "(opponent|opp|rival|gegner|adversaire|adversario|avversari|tegenstander)e?s?(names?)?"


@dataclass(frozen=True)
class Partners:
    """Two sides of several columns each, as the `--column` choices that say so."""

    sides: TwoSides
    scores: tuple[int, ...] = ()
    bystanders: tuple[int, ...] = ()

    def choices(self, sheet: Sheet) -> Choices:
        sides = zip(self.sides.roles, self.sides.columns, strict=True)
        return [
            *(choice_for(sheet, role, *side) for role, side in sides),
            *(choice_for(sheet, f"score{number}", at) for number, at in enumerate(self.scores, 1)),
            *(choice_for(sheet, "ignore", at) for at in self.bystanders),
        ]

    def record(self, sheet: Sheet, guesses: Guesses) -> None:
        first, second = (listing(map(sheet.title, side)) for side in self.sides.columns)
        flags = " ".join(
            map(lambda role, side: column_flag(sheet, role, *side), self.sides.roles, self.sides.columns)
        )
        evidence = "their headers say so" if self.sides.sure else "of their order, and the two results"
        guesses.record(
            f"{first} play against {second}", evidence, "other --column flags", flags, not self.sides.sure
        )
        if self.bystanders:
            claim = f"those in {listing(map(sheet.title, self.bystanders))} did not play"
            flag = column_flag(sheet, "ignore", *self.bystanders)
            guesses.record(claim, "the sides are equal without them", "other --column flags", flag)


def has_placed_entrants(probe: Probe) -> bool:
    """Headers for an entrant and a place say more than any guess from the values, unless two columns meet."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    groups = {keys[at]: [at] for at in reversed(free) if keys[at] != "result"}
    if not (named := entrant_columns(keys)) or Measure.PLACE not in best_measures(probe, groups):
        return False
    own = set(probe.names(named[0])) - {""}
    others = (at for at in free if at != named[0] and probe.kind(at) is Kind.TEXT)
    return not any(
        len(own & set(probe.names(at))) > _FEW_SHARED * len(own)
        and probe.same_in_row(named[0], at) < _FEW_SLIPS
        for at in others
    )


def has_placed_partners(probe: Probe) -> bool:
    """Two players who share a place that counts up down the rows are no opponents."""
    if not teammates(probe):
        return False
    return bool(runs_of_places(probe.cells(headed_measures(probe)[Measure.PLACE][0])))


def has_rows_of_sides(probe: Probe, layout: Layout) -> bool:
    """Beside a game and a single team, two columns of players may be partners and not opponents."""
    columns, headers = probe.columns, probe.sheet.headers
    teams = [key for key in columns.keys if key in SIDE_HEADERS]
    players = all(at < len(headers) and is_a_member(header_words(headers[at])) for at in layout.teams)
    numbered = layout.family in ("numbered", "lettered")
    # With no score for each name, the figures are the row's.
    unscored = "points" not in layout.stats and not layout.singles.keys() & {"score", "winner"}
    return (
        (len(teams) == 1 or unscored)
        and not columns.forced
        and bool(columns.named("game"))
        and players
        and numbered
    )


def find_partners(probe: Probe) -> Partners | None:
    """Four names are two sides unless each has a result of its own, or their headers are places."""
    if own := _against_one_cell(probe):
        return Partners(own)
    if not (pool := find_pool(probe)):
        return None
    sides, bystanders = two_sides(probe, pool), _bystanders(probe, pool)
    if (
        bystanders
        and not (sides and len(sides.columns[0]) == len(sides.columns[1]) and sides.sure)
        and not has_own_results(probe, [at for at in pool if at not in bystanders])
    ):
        pool = [at for at in pool if at not in bystanders]
        sides = two_sides(probe, pool)
    else:
        bystanders = ()
    if not sides:
        return None
    if (
        places_in(probe, pool)
        or has_names_in_headers(probe)
        or (not sides.sure and has_own_results(probe, pool))
    ):
        return None
    return Partners(sides, _scores_by_colour(probe, sides), bystanders)


def _bystanders(probe: Probe, pool: Sequence[int]) -> tuple[int, ...]:
    """Columns of neither side, such as the scorer's, where the others' headers make two equal sides."""
    words = {at: header_words(probe.sheet.headers[at]) for at in pool}
    marked = [
        at
        for at, own in words.items()
        if is_a_member(own) or MARKS.intersection(own) or any(map(str.isdecimal, own))
    ]
    sides = two_sides(probe, marked) if 3 < len(marked) < len(pool) else None
    equal = sides and len(sides.columns[0]) == len(sides.columns[1])
    return tuple(at for at in pool if at not in marked) if equal else ()


def _scores_by_colour(probe: Probe, sides: TwoSides) -> tuple[int, ...]:
    """Red and yellow, or NS and EW, are no pair of markers, so only their words tie a score to its side."""
    if sides.roles != ("team1", "team2") or probe.columns.forced:
        return ()
    keys = probe.columns.keys
    initials = ["".join(keys[at][:1] for at in side) for side in sides.columns]
    if sorted(initials) == ["ew", "ns"] and set(initials) <= set(keys):
        return tuple(map(keys.index, initials))
    colours = [COLOURS.intersection(header_words(probe.sheet.headers[side[0]])) for side in sides.columns]
    scores = [
        [at for at in probe.columns.unclaimed() for colour in own if heads_a_score(probe, at, colour)]
        for own in colours
    ]
    return (*scores[0], *scores[1]) if list(map(len, scores)) == [1, 1] and colours[0] != colours[1] else ()


def _against_one_cell(probe: Probe) -> TwoSides | None:
    """A player and a partner, whose opponents share a cell."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    partners = [at for at in free if re.fullmatch(f"({vocabulary.PARTNERS})[ao]?(name)?", keys[at])]
    others = [at for at in free if re.fullmatch(_OPPONENTS, keys[at])]
    players = [at for at in entrant_columns(keys) if at in free][:1]
    if not (len(partners) == len(others) == len(players) == 1):
        return None
    pairs = probe.mostly(others[0], lambda cell: len(parted(cell)) > 1)
    return TwoSides(((*players, *partners), (*others,)), ("team", "opponent"), sure=True) if pairs else None


def find_race(probe: Probe, assumed: Mapping[str, str]) -> RaceTable | None:
    forced, guesses = probe.columns.given("entrant"), Guesses(probe.sheet.name, assumed)
    if not forced and has_placed_entrants(probe) and (table := _by_rows(probe, guesses)):
        return table
    figures = len(forced) > 1 and probe.kind(forced[0]) is not Kind.TEXT
    if figures or (not forced and has_names_in_headers(probe)):
        return from_columns_of_names(probe, guesses)
    if len(forced) != 1 and (pool := forced or find_pool(probe)):
        table = None if forced or not _are_belongings(probe, pool) else _by_rows(probe, guesses)
        if table and table.results and table.keys:
            return table
        table = from_columns_of_entrants(probe, pool, guesses)
        return table if table or forced or not teammates(probe) else from_rows_of_entrants(probe, guesses)
    table = _by_rows(probe, guesses)
    if not (table and table.results and table.keys) and (ordered := from_listed_entrants(probe, guesses)):
        return ordered
    return table if table or forced else from_columns_of_names(probe, guesses)


def _are_belongings(probe: Probe, pool: Sequence[int]) -> bool:
    """Beside a column of players, columns of quite other names are their cards or their awards."""
    if any(heads_an_entrant(probe.sheet.headers[at]) for at in pool):
        return False
    names = {name for at in pool for name in probe.names(at)} - {""}
    people = entrant_columns(probe.columns.keys)[:1]
    return any(at not in pool and not names.intersection(probe.names(at)) for at in people)


def _by_rows(probe: Probe, guesses: Guesses) -> RaceTable | None:
    return from_columns_of_contests(probe, guesses) or from_rows_of_entrants(probe, guesses)


def without_results(probe: Probe) -> DataError | None:
    """The refusal of a sheet that has more than two names to a row."""
    sheet = probe.sheet
    if not (pool := find_pool(probe)):
        return None
    return DataError(
        f"{sheet.place(0)} has more competitors than two, in columns {listing(map(sheet.title, pool))}, but "
        "rank finds neither places nor scores for them. If they are in finishing order, add "
        f"{column_flag(sheet, 'entrant', *pool)}; if they are two sides, name each one's columns, as in "
        f"{column_flag(sheet, 'team1', *pool[:2])}; and {column_flag(sheet, 'ignore', pool[-1])} leaves out "
        "one who did not play."
    )

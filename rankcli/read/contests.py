"""Which shape a sheet has, where it is not one team against another."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from rankcli.errors import DataError
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.entrant_search import has_tallies, runs_of_places
from rankcli.read.columns.flags import choice_for, column_flag
from rankcli.read.columns.header_row import apply_choices, list_headers
from rankcli.read.columns.layout import Layout
from rankcli.read.columns.measures import (
    SIDE_HEADERS,
    best_measures,
    entrant_columns,
    headed_measures,
)
from rankcli.read.columns.member_headers import header_words, heads_an_entrant, is_a_member
from rankcli.read.columns.pool import find_pool
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_search import likely_sides
from rankcli.read.columns.sides import team_candidates
from rankcli.read.shapes.column_per_contest import from_columns_of_contests
from rankcli.read.shapes.column_per_entrant import (
    from_columns_of_entrants,
    places_in,
)
from rankcli.read.shapes.column_per_name import from_columns_of_names
from rankcli.read.shapes.crew_rows import with_crews_joined
from rankcli.read.shapes.discards import with_discards_restored
from rankcli.read.shapes.echoed_fields import without_echoes
from rankcli.read.shapes.listed_entrants import from_listed_entrants
from rankcli.read.shapes.name_headers import has_names_in_headers, holds_results, name_columns
from rankcli.read.shapes.part_rows import with_parts_joined
from rankcli.read.shapes.race_sides import teammates
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.shapes.row_per_entrant import from_rows_of_entrants
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind
from rankcli.read.values.tags import names_and_figures
from rankcli.text import listing

# Of the names in a column of entrants. A column that has more of them holds opponents or partners.
_FEW_SHARED = 0.2
# Of the rows. Nobody is their own opponent, but they may be the dealer or the host.
_FEW_SLIPS = 0.05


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


def has_placed_columns(probe: Probe) -> bool:
    """Three or more, headed by places or with a figure beside each name. Any two would pass for a game."""
    if not (pool := find_pool(probe)):
        return False
    return bool(names_and_figures(list(zip(*map(probe.cells, pool), strict=True))) or places_in(probe, pool))


def has_placed_partners(probe: Probe) -> bool:
    """Two players who share a place that counts up down the rows are no opponents."""
    if not (teammates(probe) and (places := headed_measures(probe).get(Measure.PLACE))):
        return False
    return "pair" in " ".join(probe.columns.keys) or bool(runs_of_places(probe.cells(places[0])))


def has_outside_opponents(probe: Probe) -> bool:
    """In a club's own log, the players of one day are teammates, and their opponents have no rows."""
    own, others = team_candidates(probe.columns).get("opponent", ([], []))
    if len(own) < 2:
        return False
    names = {name for each in own for name in probe.names(each.column)} - {""}
    cells = {cell for each in others if not probe.numeric(each.column) for cell in probe.names(each.column)}
    return any(cells) and not any(name in cell for cell in cells for name in names)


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


def find_race(probe: Probe, assumed: Mapping[str, str]) -> RaceTable | None:
    """Where each entrant has a row, its own result says more than a bare order, which may be that of play."""
    table, guesses = _by_likeliest_shape(probe, assumed), Guesses(probe.sheet.name, assumed)
    if (parts := table or _by_waypoints(probe)) and (whole := with_parts_joined(probe, parts, guesses)):
        if table := _by_likeliest_shape(Probe(whole, probe.columns), assumed):
            table.guesses.made[:0] = guesses.made
        return table
    if not (table and (once := without_echoes(probe, table))):
        return table
    bare = re.match("(player)?order", probe.columns.keys[table.names.columns[0]]) and not probe.columns.forced
    own = _by_rows(probe, Guesses(probe.sheet.name, assumed)) if bare else None
    return own if own and own.results else once


def _by_waypoints(probe: Probe) -> RaceTable | None:
    """Laps are never taken for contests, but to read them so finds the entrants and their results."""
    sheet, keys = probe.sheet, probe.columns.keys
    laps = [
        at
        for at, key in enumerate(keys)
        if re.fullmatch(f"{vocabulary.WAYPOINTS}|{vocabulary.HOLE_NUMBERS}", key)
    ]
    if not laps or probe.columns.forced:
        return None
    as_games = tuple("game" if at == laps[0] else key for at, key in enumerate(keys))
    columns = replace(probe.columns, keys=as_games, forced=frozenset(laps[:1]), order=(laps[0],))
    return from_rows_of_entrants(Probe(sheet, columns), Guesses(sheet.name, {}))


def _by_likeliest_shape(probe: Probe, assumed: Mapping[str, str]) -> RaceTable | None:
    forced, guesses = probe.columns.given("entrant"), Guesses(probe.sheet.name, assumed)
    if not forced and has_placed_entrants(probe) and (table := _by_rows(probe, guesses)):
        return table
    if (len(forced) > 1 and _head_results(probe, forced)) or (not forced and has_names_in_headers(probe)):
        return from_columns_of_names(probe, guesses)
    if len(forced) != 1 and (pool := forced or find_pool(probe)):
        lists = any(re.fullmatch(vocabulary.FIELD_HEADER, probe.columns.keys[at]) for at in pool)
        if lists and not forced and (table := from_listed_entrants(probe, guesses)):
            return table
        table = None if forced or not _are_belongings(probe, pool) else _by_rows(probe, guesses)
        if table and table.results and table.keys:
            return table
        table = from_columns_of_entrants(probe, pool, guesses)
        return table if table or forced or not teammates(probe) else from_rows_of_entrants(probe, guesses)
    table = _by_rows(probe, guesses)
    if not (table and table.results and table.keys) and (ordered := from_listed_entrants(probe, guesses)):
        return ordered
    if forced or (table and table.names.columns[0] not in name_columns(probe)):
        return table
    return from_columns_of_names(probe, guesses)


def _head_results(probe: Probe, columns: Sequence[int]) -> bool:
    """Whether the entrants are these columns' headers, and not their cells."""
    if places_in(probe, columns):
        return False
    filled = filter(probe.sample, columns)
    return probe.kind(columns[0]) is not Kind.TEXT or all(holds_results(probe, at) for at in filled)


def _are_belongings(probe: Probe, pool: Sequence[int]) -> bool:
    """Beside a column of players, columns of quite other names are their cards or their awards."""
    if any(heads_an_entrant(probe.sheet.headers[at]) for at in pool):
        return False
    names = {name for at in pool for name in probe.names(at)} - {""}
    people = entrant_columns(probe.columns.keys)[:1]
    return any(at not in pool and not names.intersection(probe.names(at)) for at in people)


def _by_rows(probe: Probe, guesses: Guesses) -> RaceTable | None:
    trial = Guesses(guesses.file, guesses.assumed)
    probe = with_discards_restored(with_crews_joined(probe, trial), trial)
    if table := from_columns_of_contests(probe, guesses) or from_rows_of_entrants(probe, guesses):
        table.guesses.made[:0] = trial.made
    return table


def without_contests(probe: Probe) -> DataError | None:
    """The refusal of a sheet with one name and one result to a row, which nothing shows to be contests."""
    sheet, named, found = probe.sheet, entrant_columns(probe.columns.keys), headed_measures(probe)
    found.pop(Measure.WINNER, None)
    if probe.columns.forced or not (named and found) or likely_sides(probe) or has_tallies(probe):
        return None
    measure, (result, *_) = next(iter(found.items()))
    roles = ("entrant", named[0]), (measure.value, result)
    choices = [choice_for(sheet, *role) for role in roles]
    if not find_race(Probe(sheet, apply_choices(sheet, choices)), {}):
        return None
    flags = " ".join(column_flag(sheet, *role) for role in roles)
    return DataError(
        f"{sheet.name} has one name to a row, and may be a table of totals. {list_headers(sheet)} If the "
        f"rows are results, add {flags}, with --column game=HEADER unless they are all of one contest."
    )


def without_rounds(probe: Probe) -> DataError | None:
    """The refusal of a sheet with a column for each round, which may as well be a part of one contest."""
    sheet, rounds = probe.sheet, probe.columns.headed(vocabulary.RACE_COLUMN)
    if probe.columns.forced or len(rounds) < 2:
        return None
    if not from_columns_of_contests(
        Probe(sheet, apply_choices(sheet, [choice_for(sheet, "game", *rounds)])), Guesses(sheet.name, {})
    ):
        return None
    return DataError(
        f"Cannot tell whether columns {listing(map(sheet.title, rounds))} of {sheet.name} are contests. "
        f"If so, add {column_flag(sheet, 'game', *rounds)}; if they add up to one, add a column called Total."
    )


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

"""From a sheet to a table: by `--column` and known headers, or else by its shape and its values."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rankcli.errors import DataError
from rankcli.lazy import np
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import choice_for, column_flag
from rankcli.read.columns.header_row import apply_choices, list_headers
from rankcli.read.columns.layout import find_layout
from rankcli.read.columns.pool import one_side
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_search import likely_sides
from rankcli.read.columns.sides import Pair, role_names
from rankcli.read.contests import (
    Partners,
    find_partners,
    find_race,
    has_placed_entrants,
    has_rows_of_sides,
    names_entrants,
    without_results,
)
from rankcli.read.games import read_games
from rankcli.read.hints import Hints
from rankcli.read.players import with_players
from rankcli.read.readings import Roles, likely_readings
from rankcli.read.roster import Roster
from rankcli.read.shapes.finishing_columns import from_finishing_columns
from rankcli.read.shapes.grid import from_grid
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.shapes.reviews import refuse_reviews
from rankcli.read.shapes.side_marks import from_side_marks
from rankcli.read.table import Table, by_headers, reshaped
from rankcli.read.tables.sheet import Sheet
from rankcli.read.tables.workbooks import refuse_unsaved_formulas
from rankcli.read.values.kinds import Kind
from rankcli.text import listing

_MOST_TRIED = 6
_TRIAL_ROWS = 5000
# Under a reading that is right, a few rows may still be wrong, and their errors are what the user needs.
_MOST_FAULTS = 0.25
# Where fewer rows than this are in games of three or more, those are slips in a file of two to a game.
_MOST_SLIPS = 0.05


def interpret(sheet: Sheet, hints: Hints) -> Table | RaceTable:
    if sheet.headers and re.match(r"<(!doctype|html|\?xml)", sheet.headers[0], re.IGNORECASE):
        raise DataError(f"{sheet.name} is a web page, not a table of games. Check the download.")
    if not sheet.length:
        raise DataError(f"{sheet.name} has a header but no games.")
    probe = Probe(sheet, apply_choices(sheet, hints.choices))
    table = _by_shape(probe, hints)
    return with_players(table, probe) if isinstance(table, Table) else table


def _by_shape(probe: Probe, hints: Hints) -> Table | RaceTable:
    sheet = probe.sheet
    if names_entrants(hints.choices):
        if table := find_race(probe, hints.assumed):
            return table
        raise DataError(
            f"Cannot tell which rows of {sheet.name} are one contest, or who is in it. {list_headers(sheet)} "
            "Name them with --column game=HEADER --column entrant=HEADER."
        )
    try:
        games = _by_headers_or_grid(sheet, hints)
    except DataError as error:
        refusal = error
        return _among_more(probe, hints, lambda: refusal)
    if games is None:
        if has_placed_entrants(probe) and (race := find_race(probe, hints.assumed)):
            return race
        return _among_more(probe, hints, partial(_by_values, sheet, hints))
    if (
        not games.sheet.members
        and has_rows_of_sides(probe, games.layout)
        and (sides := _by_rows_of_sides(probe, hints))
    ):
        return sides
    pairing = games.sheet.pairing
    if pairing and (np.bincount(pairing.ids)[pairing.ids] > 2).mean() > _MOST_SLIPS:
        return find_race(probe, hints.assumed) or games
    return games


def _among_more(probe: Probe, hints: Hints, plain: Callable[[], Table | DataError]) -> Table | RaceTable:
    """Partners that headers name come before a `plain` reading as two teams, and any other shape after it."""
    for shape in () if probe.columns.forced else (from_side_marks, from_finishing_columns):
        if race := shape(probe, Guesses(probe.sheet.name, hints.assumed)):
            return race
    sheet, partners = probe.sheet, find_partners(probe)
    if not (partners and partners.sides.sure) and (table := _by_rows_of_sides(probe, hints)):
        return table
    found = _with_partners(sheet, hints, partners) if partners and partners.sides.sure else plain()
    if isinstance(found, Table):
        return found
    refuse_reviews(sheet)
    if partners and partners.sides.sure:
        raise found
    if (
        partners
        and isinstance(doubles := _with_partners(sheet, hints, partners), Table)
        and _has_two_results(doubles)
    ):
        return doubles
    if race := find_race(probe, hints.assumed):
        return race
    raise without_results(probe) or found


def _by_rows_of_sides(probe: Probe, hints: Hints) -> Table | None:
    if not (members := one_side(probe)):
        return None
    sheet, guesses = probe.sheet, Guesses(probe.sheet.name, hints.assumed)
    claim, flag = f"{listing(map(sheet.title, members))} are one side", column_flag(sheet, "team", *members)
    guesses.record(claim, "each game has two rows, of different players", "other --column flags", flag)
    return by_headers(sheet, [*hints.choices, choice_for(sheet, "team", *members)], guesses)


def _with_partners(sheet: Sheet, hints: Hints, partners: Partners) -> Table | DataError:
    hints = replace(hints, choices=[*hints.choices, *partners.choices(sheet)])
    try:
        found = _by_headers_or_grid(sheet, hints) or _by_values(sheet, hints)
    except DataError as refusal:
        return refusal
    if isinstance(found, Table):
        partners.record(sheet, found.guesses)
    return found


def _has_two_results(table: Table) -> bool:
    """A winner's name beside four players may as well mean that each played alone."""
    layout = table.layout
    winner = layout.singles.get("winner")
    by_name = winner is not None and bool(
        set(table.sheet.column(winner).values) & (set(table.sheet.members) - {""})
    )
    return bool(layout.score_columns) or not by_name


def _by_headers_or_grid(sheet: Sheet, hints: Hints) -> Table | None:
    guesses = Guesses(sheet.name, hints.assumed)
    games = None if any(header for _, header in hints.choices) else from_grid(sheet, guesses)
    return by_headers(games or sheet, hints.choices, guesses)


def _by_values(sheet: Sheet, hints: Hints) -> Table | DataError:
    refuse_unsaved_formulas(sheet, sheet.unsaved)
    try:
        return _only_reading(sheet, hints)
    except DataError as refusal:
        return refusal


def _only_reading(sheet: Sheet, hints: Hints) -> Table:
    guesses = Guesses(sheet.name, hints.assumed)
    readings = likely_readings(sheet, hints.choices)[:_MOST_TRIED]
    if len(readings) == 1 and (roles := readings[0]).sure and _faults(roles, sheet, hints) <= _MOST_FAULTS:
        claim = listing((f"column {sheet.title(at)} is {role}" for role, at in roles.columns), most=12)
        guesses.record(claim, "the values allow no other reading", "other --column flags", roles.flags(sheet))
        if table := by_headers(sheet, roles.after(hints.choices, sheet), guesses):
            return table
    raise _refusal(sheet, hints, readings)


def _faults(roles: Roles, sheet: Sheet, hints: Hints) -> float:
    """The share of the first rows that are errors under a reading, or 1 if it finds no games."""
    opening, guesses = sheet.first_rows(_TRIAL_ROWS), Guesses(sheet.name, hints.assumed)
    if not (table := by_headers(opening, roles.after(hints.choices, sheet), guesses)):
        return 1
    file = read_games(table, hints, Roster({}))
    wrong, played = int(file.audit.wrong.sum()), int(file.games.played.sum())
    return wrong / (wrong + played) if played else 1


def _tried(readings: list[Roles], sheet: Sheet, hints: Hints) -> str:
    """The flags of the readings that give games and no error."""

    def works(roles: Roles) -> bool:
        try:
            return _faults(roles, sheet, hints) == 0
        except DataError:
            return False

    return "; or ".join(roles.flags(sheet) for roles in readings if works(roles))


def _refusal(sheet: Sheet, hints: Hints, readings: list[Roles]) -> DataError:
    shaped, columns = reshaped(sheet, hints.choices, Guesses(sheet.name, hints.assumed))
    probe, layout = Probe(shaped, columns), find_layout(shaped, columns)
    sides = [layout.teams] if layout else [each.teams for each in likely_sides(probe)]
    roles = role_names(layout.family, "points") if layout else ["team1", "team2", "score1", "score2"]
    advice = (
        f"Name them with {' '.join(f'--column {role}=HEADER' for role in roles)}, or with score or winner "
        "in place of the two scores."
    )
    if flags := _tried(readings, sheet, hints):
        advice = f"Choose only if you know which is right. These can be read: {flags}"
    elif len(sides) == 1 and not layout and _holds_only_names(probe, sides[0]):
        either = [Roles.of(("winner", "loser"), order) for order in (sides[0], sides[0][::-1])]
        if flags := _tried(either, sheet, hints):
            advice = f"If one column always has the winner, say which: {flags}"
    what = "say who won" if len(sides) == 1 else "hold the teams"
    return DataError(f"Cannot tell which columns of {sheet.name} {what}. {list_headers(sheet)} {advice}")


def _holds_only_names(probe: Probe, teams: Pair) -> bool:
    others = (probe.kind(at) for at in probe.columns.unclaimed() if at not in teams)
    return all(kind in (Kind.DATE, Kind.CLOCK) for kind in others)

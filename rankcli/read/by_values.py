"""Two teams to a row under unknown headers: the one reading that the values allow, or else a refusal."""

from __future__ import annotations

from rankcli.errors import DataError
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.header_row import list_headers
from rankcli.read.columns.layout import find_layout
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_search import likely_sides
from rankcli.read.columns.sides import Pair, role_names
from rankcli.read.games import read_games
from rankcli.read.hints import Hints
from rankcli.read.readings import Roles, likely_readings
from rankcli.read.roster import Roster
from rankcli.read.table import Table, by_headers, reshaped
from rankcli.read.tables.sheet import Sheet
from rankcli.read.tables.workbooks import refuse_unsaved_formulas
from rankcli.read.values.kinds import Kind
from rankcli.text import listing

_MOST_TRIED = 6
_TRIAL_ROWS = 5000
# Under a reading that is right, a few rows may still be wrong, and their errors are what the user needs.
_MOST_FAULTS = 0.25


def by_values(sheet: Sheet, hints: Hints) -> Table | DataError:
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
    # Headings come above several games, or at most above each.
    headed = len(file.audit.skipped.get("divider", ())) > 1.5 * played
    return wrong / (wrong + played) if played and not headed else 1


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
    elif not sides:
        advice += " For a race, the roles are entrant, game, and place, time or score."
    what = "say who won" if len(sides) == 1 else "hold the teams"
    return DataError(f"Cannot tell which columns of {sheet.name} {what}. {list_headers(sheet)} {advice}")


def _holds_only_names(probe: Probe, teams: Pair) -> bool:
    others = (probe.kind(at) for at in probe.columns.unclaimed() if at not in teams)
    return all(kind in (Kind.DATE, Kind.CLOCK) for kind in others)

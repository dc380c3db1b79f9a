"""From a sheet to a table: by `--column` and known headers, or else by its shape and its values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rankcli.errors import DataError
from rankcli.read.columns.flags import choice_for, column_flag
from rankcli.read.columns.header_row import apply_choices, list_headers
from rankcli.read.columns.layout import find_layout
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.result_search import likely_results, own_scores
from rankcli.read.columns.side_search import Sides, likely_sides
from rankcli.read.columns.sides import Pair, role_names
from rankcli.read.games import read_games
from rankcli.read.guesses import Guesses
from rankcli.read.hints import Choices, Hints
from rankcli.read.roster import Roster
from rankcli.read.shapes.grid import from_grid
from rankcli.read.shapes.matchups import likely_matchup
from rankcli.read.shapes.names_and_scores import hold_their_scores
from rankcli.read.table import Table, by_headers, reshaped, with_other_rows
from rankcli.read.tables.sheet import Sheet
from rankcli.read.tables.workbooks import refuse_unsaved_formulas
from rankcli.read.values.kinds import Kind
from rankcli.text import listing

_MOST_TRIED = 6
_TRIAL_ROWS = 5000


@dataclass(frozen=True)
class _Reading:
    """Roles that the values suggest. It is `sure` when they suggest no others."""

    roles: tuple[tuple[str, int], ...]
    sure: bool

    def flags(self, sheet: Sheet) -> str:
        return " ".join(column_flag(sheet, role, column) for role, column in self.roles)

    def choices(self, sheet: Sheet, hints: Hints) -> Choices:
        return [*hints.choices, *(choice_for(sheet, role, column) for role, column in self.roles)]


def interpret(sheet: Sheet, hints: Hints) -> Table:
    if not sheet.length:
        raise DataError(f"{sheet.name} has a header but no games.")
    guesses = Guesses(sheet.name, hints.assumed)
    if not any(header for _, header in hints.choices) and (games := from_grid(sheet, guesses)):
        sheet = games
    if table := by_headers(sheet, hints.choices, guesses):
        return table
    refuse_unsaved_formulas(sheet, sheet.unsaved)
    readings = list(_readings(sheet, hints))[:_MOST_TRIED]
    if len(readings) == 1 and readings[0].sure and _faults(readings[0], sheet, hints) <= 0.25:
        (reading,) = readings
        roles = listing((f"column {sheet.title(at)} is {role}" for role, at in reading.roles), most=12)
        evidence = "no header says so and the values allow one reading"
        guesses.record(roles, evidence, "other --column flags", reading.flags(sheet))
        if table := by_headers(sheet, reading.choices(sheet, hints), guesses):
            return table
    raise _refusal(sheet, hints, readings)


def _readings(sheet: Sheet, hints: Hints) -> Iterator[_Reading]:
    shaped, columns = reshaped(sheet, hints.choices)
    probe, layout = Probe(shaped, columns), find_layout(shaped, columns)
    # Numbers under Home and Away may be the scores of sides whose headers are not known.
    named = layout and (probe.forced(layout.teams[0]) or not probe.numeric(layout.teams[0]))
    sides = [] if named else likely_sides(probe)
    found = [
        replace(reading, sure=reading.sure and len(sides) == 1)
        for each in sides
        for reading in _with_sides(sheet, hints, each)
    ]
    if layout and not sides:
        found = list(_with_results(probe, Sides(layout.family, layout.teams)))
    if not found and with_other_rows(shaped, columns, layout):
        own = own_scores(probe)
        found = [_Reading((("team_score", column),), len(own) == 1) for column in own]
    if not found and (column := likely_matchup(probe, scored=bool(layout or sides))) is not None:
        found = _completed(sheet, hints, _Reading((("matchup", column),), True))
    yield from found


def _with_sides(sheet: Sheet, hints: Hints, sides: Sides) -> list[_Reading]:
    reading = _Reading(tuple(zip(role_names(sides.family), sides.teams, strict=True)), True)
    probe = Probe(*reshaped(sheet, hints.choices))
    if hold_their_scores(probe, sides.teams):
        scores = zip(role_names(sides.family, "points"), sides.teams, strict=True)
        return [replace(reading, roles=(*reading.roles, *scores))]
    return _completed(sheet, hints, reading)


def _completed(sheet: Sheet, hints: Hints, reading: _Reading) -> list[_Reading]:
    """With the sides named, known headers may give the result. If not, the values may."""
    shaped, columns = reshaped(sheet, reading.choices(sheet, hints))
    layout = find_layout(shaped, columns)
    if layout is None:
        return []
    if layout.has_results:
        return [reading]
    rest = _with_results(Probe(shaped, columns), Sides(layout.family, layout.teams))
    return [replace(each, roles=(*reading.roles, *each.roles)) for each in rest]


def _with_results(probe: Probe, sides: Sides) -> Iterator[_Reading]:
    first, second = teams = sides.teams
    results = likely_results(probe, sides.family, teams)
    if not results and hold_their_scores(probe, teams):
        roles = [*role_names(sides.family), *role_names(sides.family, "points")]
        yield _Reading(tuple(zip(roles, teams * 2, strict=True)), True)
    for result in results:
        reading = _Reading(tuple(zip(result.roles, result.columns, strict=True)), result.sure)
        if result.roles[0] != "score" or first < second:
            yield reading
            continue
        # The figures may follow the columns or put the host first, unless they stand between the names.
        between = second < result.columns[0] < first
        yield _Reading((("away_first_score", result.columns[0]),), result.sure and between)
        yield from [replace(reading, sure=False)] * (not between)


def _faults(reading: _Reading, sheet: Sheet, hints: Hints) -> float:
    """The share of the first rows that are errors under a reading, or 1 if it finds no games."""
    opening = sheet.first_rows(_TRIAL_ROWS)
    if not (table := by_headers(opening, reading.choices(sheet, hints), Guesses(sheet.name, hints.assumed))):
        return 1
    file = read_games(table, hints, Roster({}))
    wrong, played = int(file.audit.wrong.sum()), int(file.games.played.sum())
    return wrong / (wrong + played) if played else 1


def _works(reading: _Reading, sheet: Sheet, hints: Hints) -> bool:
    try:
        return _faults(reading, sheet, hints) == 0
    except DataError:
        return False


def _refusal(sheet: Sheet, hints: Hints, readings: list[_Reading]) -> DataError:
    """Flags are offered only after they have been tried on the file."""
    if sheet.headers and re.match(r"<(!doctype|html|\?xml)", sheet.headers[0], re.IGNORECASE):
        return DataError(f"{sheet.name} is a web page, not a table of games. Check the download.")
    columns = apply_choices(sheet, hints.choices)
    probe, layout = Probe(sheet, columns), find_layout(sheet, columns)
    sides = [layout.teams] if layout else [each.teams for each in likely_sides(probe)]
    family = layout.family if layout else "numbered"
    roles = [*role_names(family) * (not layout), *role_names(family, "points")]
    advice = (
        f"Name them with {' '.join(f'--column {role}=HEADER' for role in roles)}, or with score or winner "
        "in place of the two scores."
    )
    if working := [reading.flags(sheet) for reading in readings if _works(reading, sheet, hints)]:
        advice = f"Choose only if you know which is right. These can be read: {'; or '.join(working)}"
    elif len(sides) == 1 and not layout and _holds_only_names(probe, sides[0]):
        listed = [
            _Reading(tuple(zip(("winner", "loser"), order, strict=True)), False)
            for order in (sides[0], sides[0][::-1])
        ]
        if working := [reading.flags(sheet) for reading in listed if _works(reading, sheet, hints)]:
            advice = f"If one column always has the winner, say which: {'; or '.join(working)}"
    what = "say who won" if len(sides) == 1 else "hold the teams"
    return DataError(f"Cannot tell which columns of {sheet.name} {what}. {list_headers(sheet)} {advice}")


def _holds_only_names(probe: Probe, teams: Pair) -> bool:
    others = (probe.kind(at) for at in probe.columns.unclaimed() if at not in teams)
    return all(kind in (Kind.DATE, Kind.CLOCK) for kind in others)

"""The ways in which a sheet's values suggest that it could be read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import choice_for, column_flag
from rankcli.read.columns.layout import find_layout
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.result_search import likely_results, own_results
from rankcli.read.columns.side_search import Sides, likely_sides, likely_two_rows
from rankcli.read.columns.sides import role_names
from rankcli.read.hints import Choices
from rankcli.read.shapes.matchups import likely_matchup
from rankcli.read.shapes.names_and_scores import hold_their_scores
from rankcli.read.table import by_headers, reshaped, with_other_rows
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.kinds import Kind

# A log of players or balls has many rows for each meeting of two teams.
_MOST_ROWS_TO_A_MEETING, _FEWEST_ROWS_IN_A_LOG = 7, 40


@dataclass(frozen=True)
class Roles:
    """A role for each of some columns. They are `sure` when the values suggest no others."""

    columns: tuple[tuple[str, int], ...]
    sure: bool = True

    @classmethod
    def of(cls, roles: Iterable[str], columns: Iterable[int], sure: bool = True) -> Roles:
        return cls(tuple(zip(roles, columns, strict=True)), sure)

    def __add__(self, other: Roles) -> Roles:
        return Roles(self.columns + other.columns, self.sure and other.sure)

    def flags(self, sheet: Sheet) -> str:
        return " ".join(column_flag(sheet, role, column) for role, column in self.columns)

    def after(self, choices: Choices, sheet: Sheet) -> Choices:
        return [*choices, *(choice_for(sheet, role, column) for role, column in self.columns)]


def likely_readings(sheet: Sheet, choices: Choices) -> list[Roles]:
    """What must be added to `choices` for the sheet to be read. The plainest shape that fits is taken."""
    shaped, columns = reshaped(sheet, choices, Guesses(sheet.name, {}))
    probe, layout = Probe(shaped, columns), find_layout(shaped, columns)
    # Numbers under Home and Away may be the scores of sides whose headers are not known.
    named = layout and (probe.forced(layout.teams[0]) or not probe.numeric(layout.teams[0]))
    sides = [] if named else likely_sides(probe)
    found = [roles for each in sides for roles in _with_sides(probe, sheet, choices, each, len(sides) == 1)]
    if layout and not sides:
        found = list(_results(probe, Sides(layout.family, layout.teams)))
    if not found and (paired := with_other_rows(shaped, columns, layout)):
        own = own_results(probe, paired[0])
        found = [Roles((each,), len(own) == 1) for each in own]
    if not found and (column := likely_matchup(probe, scored=bool(layout or sides))) is not None:
        found = _completed(sheet, choices, Roles((("matchup", column),)))
    pairing = None if found or layout or sides or columns.forced else likely_two_rows(probe)
    # A scorecard of one player has two rows too.
    if pairing and "Par" not in probe.sample(pairing[1]):
        found = _completed(sheet, choices, Roles.of(("game", "team"), pairing))
    return found


def _with_sides(probe: Probe, sheet: Sheet, choices: Choices, sides: Sides, alone: bool) -> list[Roles]:
    roles = Roles.of(role_names(sides.family), sides.teams, alone)
    if _is_a_log(probe, sides):
        return []
    if hold_their_scores(probe, sides.teams):
        return [roles + Roles.of(role_names(sides.family, "points"), sides.teams)]
    return _completed(sheet, choices, roles)


def _completed(sheet: Sheet, choices: Choices, roles: Roles) -> list[Roles]:
    """With the sides named, known headers may give the result. If not, the values may."""
    choices = roles.after(choices, sheet)
    if by_headers(sheet, choices, Guesses(sheet.name, {})):
        return [roles]
    return [roles + rest for rest in likely_readings(sheet, choices)]


def _results(probe: Probe, sides: Sides) -> Iterator[Roles]:
    first, second = teams = sides.teams
    results = [] if _is_a_log(probe, sides) else likely_results(probe, sides.family, teams)
    if not results and hold_their_scores(probe, teams):
        yield Roles.of([*role_names(sides.family), *role_names(sides.family, "points")], teams * 2)
    for result in results:
        roles = Roles.of(result.roles, result.columns, result.sure)
        if result.roles[0] != "score" or first < second or sides.family != "home":
            yield roles
            continue
        # The figures may follow the columns or put the host first, unless they stand between the names.
        between = second < result.columns[0] < first
        yield Roles.of(["away_first_score"], result.columns, result.sure and between)
        yield from [replace(roles, sure=False)] * (not between)


def _is_a_log(probe: Probe, sides: Sides) -> bool:
    keys = probe.columns.keys
    when = [at for at in range(len(keys)) if probe.kind(at) is Kind.DATE or at in probe.columns.named("game")]
    meetings = Counter(zip(*map(probe.cells, (*sides.teams, *when[:1])), strict=True))
    rows = meetings.total()
    return bool(when) and rows >= _FEWEST_ROWS_IN_A_LOG and rows > _MOST_ROWS_TO_A_MEETING * len(meetings)

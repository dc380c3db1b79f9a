"""Reading every source into one `Games`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from functools import partial
from typing import TYPE_CHECKING, Any

from rankcli.errors import DataError, UsageError
from rankcli.lazy import np
from rankcli.model.games import Games
from rankcli.progress import track
from rankcli.read.audit.guesses import parse_assumptions
from rankcli.read.columns.header_row import find_header, parse_choices
from rankcli.read.columns.unknown_header import (
    grid_header,
    header_by_values,
    members_header,
    no_header,
    race_header,
)
from rankcli.read.games import FileGames, read_games
from rankcli.read.hints import Hints
from rankcli.read.interpret import interpret
from rankcli.read.merge import merge
from rankcli.read.remarked_names import remarked_cells
from rankcli.read.roster import Named, Roster, ranked_cells
from rankcli.read.rows.lost_results import note_lost_results
from rankcli.read.table import Table
from rankcli.read.tables.containers import open_sheets
from rankcli.read.tables.sheet import HeaderFinder
from rankcli.read.teams import TeamsFile, read_teams
from rankcli.text import count, quoted, suggestion

if TYPE_CHECKING:
    from rankcli.read.shapes.race_table import RaceTable


@dataclass(frozen=True, eq=False)
class Reading:
    """The games that could be read, how each file was read, and what was wrong with the other rows."""

    games: Games
    files: Sequence[FileGames]
    problems: Sequence[str]

    @property
    def problem_count(self) -> int:
        """`problems` lists only so many of each kind."""
        return sum(file.audit.problem_count for file in self.files)

    def sound_games(self) -> Games:
        if self.problems:
            others = self.problem_count - 1
            more = f" (rank check shows {count(others, 'more problem')}.)" * bool(others)
            raise DataError(self.problems[0] + more, self.problems)
        if not len(self.games):
            notes = [note for file in self.files for note in file.audit.notes]
            raise DataError(" ".join([f"{self.games.source.name} has a header but no games.", *notes[:3]]))
        return self.games


def read_files(
    sources: Sequence[Any],
    *,
    column: Sequence[str] = (),
    assume: Sequence[str] = (),
    delimiter: str | None = None,
    encoding: str | None = None,
    date_format: str | None = None,
    timezone: str | None = None,
    sheet: Sequence[str] = (),
    teams: Any = None,
) -> Reading:
    if not sources:
        raise UsageError("Give at least one file of games.")
    if date_format is not None and "%" not in date_format:
        raise UsageError("--date-format takes strptime codes, such as %d/%m/%Y or %m/%d/%Y.")
    hints = Hints(parse_choices(column), parse_assumptions(assume), date_format, _zone(timezone))
    teams_file = TeamsFile() if teams is None else read_teams(teams)
    # The cells of a grid, such as W and L, may look like headers, and a list of games is no grid.
    finders: list[HeaderFinder] = [
        *[grid_header] * (not hints.choices),
        partial(find_header, choices=hints.choices),
        members_header,
        race_header,
        header_by_values,
        no_header,
    ]
    tables = [
        interpret(each, hints)
        for source in track(sources, "Reading")
        for each in open_sheets(source, finders, delimiter, encoding, sheet)
    ]
    ranked = ranked_cells(list(map(_named, tables)), teams_file.aliases)
    roster = Roster(teams_file.aliases, ranked, remarked_cells(tables))
    files = [_read(table, hints, roster) for table in tables]
    # A short file's dates may fit either way round, while a longer one from the same source settles it.
    if len(orders := {file.day_first for file in files} - {None}) == 1:
        files = [
            _read(each, replace(hints, day_first=min(orders, key=bool)), roster)
            if file.games.date_doubt
            else file
            for each, file in zip(tables, files, strict=True)
        ]
    for file in files:
        note_lost_results(file.audit)
    names = roster.names()
    parts = [replace(file.games, teams=names) for file in files if len(file.games)]
    games = merge(parts or [files[0].games], all(file.sortable for file in files if len(file.games)))
    notes = [str(guess) for file in files for guess in file.audit.guesses.told() if guess.matters]
    notes += [note for file in files for note in file.audit.notes]
    if parts:
        notes += [f"{file.audit.sheet.name} has no games." for file in files if not len(file.games)]
        games = teams_file.describe(_without_absent_teams(games))
    games = replace(games, notes=(*notes, *games.notes))
    return Reading(games, files, [message for file in files for message in file.audit.messages()])


def _named(table: Table | RaceTable) -> Named:
    if isinstance(table, Table):
        return Named(table.names, table.guesses)
    return Named([table.names.labels], table.guesses, table.contest.repeat(table.width))


def _read(table: Table | RaceTable, hints: Hints, roster: Roster) -> FileGames:
    if isinstance(table, Table):
        return read_games(table, hints, roster)
    from rankcli.read.races import read_races

    return read_races(table, hints, roster)


def _zone(name: str | None) -> tzinfo | None:
    if name is None:
        return None
    from zoneinfo import ZoneInfo, available_timezones

    if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])([01]?\d)(?::?([0-5]\d))?", name.upper()):
        return datetime.strptime(f"{offset[1]}{offset[2]:0>2}{offset[3] or '00'}", "%z").tzinfo
    zones = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() not in zones:
        raise UsageError(
            f"--timezone takes a name such as Europe/Paris or an offset such as -05:00, not "
            f"{quoted(name)}.{suggestion(name, zones.values())}"
        )
    return ZoneInfo(zones[name.lower()])


def _without_absent_teams(games: Games) -> Games:
    """Skipped rows leave names behind that are not teams."""
    present = games.taking_part()
    if present.all():
        return games
    number = np.cumsum(present) - 1
    teams = [name for name, here in zip(games.teams, present.tolist(), strict=True) if here]
    return games.numbered(number, teams)

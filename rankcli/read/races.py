"""A table of entrants as games."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.entries import Entries
from rankcli.model.games import Games
from rankcli.model.labels import Labels
from rankcli.model.source import Source
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.audit.guesses import Guesses
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.games import FileGames
from rankcli.read.hints import Hints
from rankcli.read.roster import Roster
from rankcli.read.rows.copies import without_copies, without_totals
from rankcli.read.rows.entrants import named_entries
from rankcli.read.rows.finishes import read_order
from rankcli.read.rows.lineups import read_lineups
from rankcli.read.rows.open_games import without_open_contests
from rankcli.read.rows.order import in_true_order
from rankcli.read.rows.timeline import YEAR, read_timeline
from rankcli.read.shapes.race_layout import MOST_ROUNDS, is_shared, race_layout
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.values.finishes import NOT_FINISHED, NOT_STARTED
from rankcli.text import fold, squash


def read_races(table: RaceTable, hints: Hints, roster: Roster) -> FileGames:
    sheet = table.sheet
    if not table.results:
        raise DataError(
            f"{sheet.place(0)} has an entrant in column {sheet.title(table.names.columns[0])}, but rank "
            "finds neither places nor scores. Name them with --column place=HEADER, score=HEADER or "
            "time=HEADER."
        )
    audit = Audit(sheet, Guesses(sheet.name, hints.assumed, table.guesses.made))
    layout, entries = race_layout(table), EntryAudit(audit, table)
    present = named_entries(entries, layout)
    finishes = read_order(entries, present)
    started = present & (finishes.order != NOT_STARTED)
    audit.skip(~entries.rows(started), "did not start" if table.width == 1 else "no results")
    started = without_open_contests(entries, started, started & np.isfinite(finishes.order))
    started = _without_abandoned(entries, started, finishes.order)
    started = _without_cooperative(entries, started, finishes.order)
    started = without_copies(entries, without_totals(entries, started), finishes.order)
    lineups, sides = read_lineups(entries, started, finishes, roster)
    rows = sides[lineups.first_side[:-1]] // table.width
    assert lineups.place is not None
    played = ~np.isnan(lineups.place[lineups.first_side[:-1]])
    with_results = entries.rows(started & ~np.isnan(finishes.order))
    timeline = read_timeline(audit, layout, with_results, hints)
    first = lineups.first_side[:-1]
    lead = np.sign(lineups.place[first + 1] - lineups.place[first])
    games = Games(
        teams=(),
        home=rows,
        away=rows,
        result=np.where(played, (1 + lead) / 2, np.nan),
        hosted=np.zeros(len(rows), bool),
        decided=np.zeros(len(rows), np.int8),
        weight=np.ones(len(rows)),
        source=_source(entries, layout, sides),
        rows=rows,
        low_wins=finishes.low_wins or (hints.low_wins and finishes.score is None),
        **timeline.for_games(rows),
    ).with_lineups(lineups)
    games = in_true_order(_between_two(games), audit, layout, timeline)
    if games.time is None and timeline.year is not None:
        games = replace(games, time=_season_clock(games.from_rows(timeline.year)))
    sound = audit.live & ~audit.wrong
    counts = int((sound & with_results).sum()), int((sound & ~with_results).sum())
    return FileGames(games, layout, audit, timeline.sortable, timeline.day_first, counts)


def _without_abandoned(entries: EntryAudit, started: Bools, order: Floats) -> Bools:
    """A contest that nobody finished is no tie."""
    if not (stopped := started & (order == NOT_FINISHED)).any():
        return started
    abandoned = stopped & (entries.count(stopped) == np.maximum(entries.count(started), 2))
    entries.audit.skip(entries.rows(abandoned), "a contest that nobody finished", note=True)
    return started & ~abandoned


def _without_cooperative(entries: EntryAudit, started: Bools, order: Floats) -> Bools:
    """Those who won or lost together, against the game, did not tie."""
    columns, sheet = entries.table.columns, entries.audit.sheet
    marked = np.zeros(sheet.length, bool)
    for at in columns.unclaimed():
        if re.fullmatch(f"(is)?({vocabulary.COOPERATIVE})", columns.keys[at]):
            marked |= sheet.column(at).where(lambda cell: fold(cell) in vocabulary.YES)
        elif re.fullmatch("(game|play)?(mode|type|kind)", columns.keys[at]):
            marked |= sheet.column(at).where(lambda cell: re.fullmatch(vocabulary.COOPERATIVE, squash(cell)))
    if not marked.any():
        return started
    together = (
        started
        & marked.repeat(entries.width)
        & (entries.count(started & (order > entries.least(order))) == 0)
    )
    entries.audit.skip(entries.rows(together), "a cooperative game", note=True)
    return started & ~together


def _source(entries: EntryAudit, layout: Layout, sides: Ints) -> Source:
    table, sheet = entries.table, entries.audit.sheet
    headers = {header: at for at, header in reversed(list(enumerate(sheet.headers))) if header}
    shared = cache(lambda header: is_shared(table, headers[header]))
    labels = [at for at in table.keys if at != layout.singles.get("date")]

    def by_side(load: Callable[[], Labels]) -> Labels:
        return load().take(sides)

    return Source(
        sheet.name,
        sheet.place,
        {},
        {header: partial(sheet.column, at) for header, at in reversed(headers.items()) if shared(header)},
        {},
        skipped=entries.audit.gameless_rows,
        date_header=sheet.headers[layout.singles["date"]] if "date" in layout.singles else None,
        entry_columns={
            name: partial(by_side, load)
            for name, load in table.facts.items()
            if table.width > 1 or name not in headers or not shared(name)
        },
        title=(lambda row: " ".join(sheet.column(at)[row] for at in labels).strip()) if labels else None,
    )


def _between_two(games: Games) -> Games:
    """Where every contest has two sides, they are games like any others."""
    entries, source = games.entries, games.source
    if not len(games) or (entries.sizes != 2).any():
        return games
    assert games.rows is not None
    game = np.zeros(games.rows.max() + 1, np.intp)
    game[games.rows] = np.arange(len(games))

    def pair(load: Callable[[], Labels]) -> tuple[Labels, Labels]:
        return load().take(2 * game), load().take(2 * game + 1)

    score = entries.score
    source = replace(
        source,
        stats={} if score is None else {"points": lambda: (score[2 * game], score[2 * game + 1])},
        side_columns={name: partial(pair, load) for name, load in source.entry_columns.items()},
        entry_columns={},
    )
    lineups = None if entries.solo else Entries(entries.first_side, entries.first_member, entries.team)
    return replace(games, source=source, lineups=lineups)


def _season_clock(year: Floats) -> Floats:
    """With seasons alone, each one's contests follow each other, at most a week apart."""
    number = np.arange(len(year)) - np.searchsorted(year, year)
    return YEAR * year + np.floor(number * min(7, 7 * MOST_ROUNDS / (number.max(initial=0) + 1)))

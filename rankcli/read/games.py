"""One sheet's rows as games."""

from __future__ import annotations

from dataclasses import dataclass, replace

from rankcli.errors import DataError
from rankcli.lazy import Floats, np
from rankcli.model import Games, Labels
from rankcli.numerics.graph import ones
from rankcli.read import vocabulary
from rankcli.read.audit import Audit
from rankcli.read.columns.advice import unknown_result, unknown_teams
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.header_row import Choices, apply_choices, is_data
from rankcli.read.columns.layout import Layout, find_layout, game_id
from rankcli.read.guesses import Guesses
from rankcli.read.hints import Hints
from rankcli.read.rows.extras import make_source
from rankcli.read.rows.noise import clear_noise, skip_undecided
from rankcli.read.rows.outcomes import Outcomes, read_outcomes
from rankcli.read.rows.placeholders import without_placeholders
from rankcli.read.rows.timeline import Timeline, read_timeline
from rankcli.read.rows.venues import NEUTRAL, SECOND, read_venues
from rankcli.read.shapes.decorations import undecorate
from rankcli.read.shapes.two_rows import skip_second_rows, with_opponents
from rankcli.read.tables.sheet import Sheet
from rankcli.read.tables.workbooks import refuse_unsaved_formulas
from rankcli.read.values.names import Roster
from rankcli.text import fold

# These can only count games. A weight may also be a margin or a class, and n a row's number.
_COUNTS = frozenset({"count", "freq", "frequency"})


@dataclass(frozen=True, eq=False)
class FileGames:
    """A file's games, whose teams are named once every file is read, and how they were found."""

    games: Games
    layout: Layout
    audit: Audit
    sortable: bool
    day_first: bool | None


def read_sheet(sheet: Sheet, hints: Hints, roster: Roster) -> FileGames:
    sheet, layout = _understand(sheet, hints.choices)
    sheet, marked_venues = undecorate(sheet, layout)
    audit = Audit(sheet, Guesses(sheet.name, hints.assumed))
    clear_noise(audit, layout)
    first, second = (roster.number(sheet.column(column)) for column in layout.teams)
    results = read_outcomes(audit, layout, hints.low_wins)
    counts = _win_counts(audit, layout) if layout.win_counts else None
    if counts is not None:
        results = replace(results, share=np.where(np.isnan(counts[:, 0]), np.nan, 1.0))
    skip_undecided(audit, layout, np.isnan(results.share))
    audit.reject_cells(first == second, layout.teams[0], "plays itself. Correct one of the names.")
    weight = _weights(audit, layout, results)
    venues = read_venues(audit, layout, marked_venues)
    timeline = read_timeline(audit, layout, ~np.isnan(results.share), hints.date_format, hints.day_first)
    if layout.family == "opponent" and counts is None:
        ids = [Labels.join([sheet.column(layout.singles["game"])]).codes] if "game" in layout.singles else []
        when = [] if timeline.time is None else [timeline.time]
        skip_second_rows(audit, first, second, results, [*ids, *when], venues)

    swapped = venues == SECOND if venues is not None and (venues == SECOND).any() else None
    share = results.share
    if swapped is not None:
        first, second = np.where(swapped, second, first), np.where(swapped, first, second)
        share = np.where(swapped, 1 - share, share)
    games = Games(
        (),
        first,
        second,
        share,
        np.zeros(sheet.length, bool) if venues is None else venues != NEUTRAL,
        results.decided,
        weight,
        timeline.time,
        timeline.week,
        timeline.season,
        make_source(audit, layout, swapped, results.scores),
        timeline.dated,
        venues is not None,
        timeline.doubt,
        low_wins=hints.low_wins and results.scores is not None,
    ).take(audit.live & ~audit.wrong)
    if counts is not None:
        games = _one_row_per_outcome(games, counts)
    games = without_placeholders(_oldest_first(games, timeline), audit.guesses)
    return FileGames(games, layout, audit, timeline.sortable, timeline.day_first)


def _understand(sheet: Sheet, choices: Choices) -> tuple[Sheet, Layout]:
    columns = apply_choices(sheet, choices)
    layout, paired = find_layout(sheet, columns), sheet
    if not (layout and layout.has_results) and (game := game_id(columns)) is not None:
        paired, columns = with_opponents(sheet, columns, game)
        layout = find_layout(paired, columns)
    if not (layout and layout.has_results):
        refuse_unsaved_formulas(sheet, sheet.unsaved)
    if layout is None or (not layout.has_results and is_data(sheet.headers, set())):
        raise unknown_teams(sheet)
    if not sheet.length:
        raise DataError(f"{sheet.name} has a header but no games.")
    if not layout.has_results:
        raise unknown_result(sheet, layout)
    used = layout.used | {column for pair in layout.facts.values() for column in pair}
    refuse_unsaved_formulas(sheet, [column for _, column in layout.roles()])
    for column in sorted(columns.forced - used):
        if column < len(sheet.headers):
            raise DataError(
                f"--column gave column {sheet.title(column)} of {sheet.name} a role that does not fit the "
                "others. "
                "Name both sides in the same way, such as home and away, or home_yards and away_yards."
            )
    return paired, layout


def _weights(audit: Audit, layout: Layout, results: Outcomes) -> Floats:
    if "weight" not in layout.singles:
        return ones(audit.sheet.length)
    column, wrong = layout.singles["weight"], audit.wrong.copy()
    weight = np.where(np.isnan(results.share), 1.0, audit.numbers(column))
    unusable = ~(weight >= 0) & (wrong | ~audit.wrong)
    audit.reject_cells(
        unusable,
        column,
        "is not a weight of 0 or more. Correct it, or ignore the column with --column weight=",
    )
    audit.skip(weight == 0, "weight 0")
    if not layout.pinned & {column} and (weight[audit.live] != 1).any():
        sheet = audit.sheet
        audit.guesses.record(
            f"each row is as many games as column {sheet.title(column)} says",
            "of its header, though it could be a margin or a weight class",
            "--column weight=",
            column_flag(sheet, "weight", column),
            matters=fold(sheet.headers[column]) not in _COUNTS,
        )
    return weight


def _win_counts(audit: Audit, layout: Layout) -> Floats:
    """Each row's wins for the first team, wins for the second, and draws. NaN throughout for a fixture."""
    assert layout.win_counts
    counts = np.zeros((audit.sheet.length, 3))
    for at, column in enumerate([*layout.win_counts, layout.singles.get("draws")]):
        if column is not None:
            cells = audit.sheet.column(column)
            flags = [
                "1" if fold(c) in vocabulary.YES else "0" if fold(c) in vocabulary.NO else c
                for c in cells.values
            ]
            counts[:, at] = audit.numbers(column, Labels(cells.codes, flags))
            audit.reject_cells(counts[:, at] < 0, column, "is not a count of 0 or more. Correct it.")
    blank = np.isnan(counts[:, :2])
    for at, column in enumerate(layout.win_counts):
        audit.reject_cells(
            blank[:, at] & ~blank[:, 1 - at] & ~audit.wrong,
            column,
            "is blank beside a count. Write 0 for no wins.",
        )
    counts[:, 2] = np.where(blank.all(axis=1), np.nan, np.nan_to_num(counts[:, 2]))
    audit.skip(counts.sum(axis=1) == 0, "no wins for either side", note=True)
    return counts


def _one_row_per_outcome(games: Games, counts: Floats) -> Games:
    """A row of counts becomes up to three weighted games. Its result so far says which side came first."""
    counts = counts if games.rows is None else counts[games.rows]
    row, outcome = np.nonzero(np.where(np.isnan(counts), [1, 0, 0], counts))
    games = games.take(row)
    result = np.where(outcome == 2, 0.5, np.abs(games.result - outcome))
    return replace(games, result=result, weight=games.weight * np.nan_to_num(counts[row, outcome], nan=1))


def _oldest_first(games: Games, timeline: Timeline) -> Games:
    if timeline.newest_first:
        games = games.take(np.arange(len(games))[::-1])
    return games.in_time_order() if timeline.sortable else games

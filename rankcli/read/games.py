"""One table's rows as games."""

from __future__ import annotations

from dataclasses import dataclass, replace

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.entries import Entries
from rankcli.model.games import Games
from rankcli.model.labels import Labels
from rankcli.numerics.keys import occurrence
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.hints import Hints
from rankcli.read.roster import Roster
from rankcli.read.rows.extras import make_source
from rankcli.read.rows.noise import clear_noise, skip_undecided, skip_wins_over_nobody
from rankcli.read.rows.order import in_true_order
from rankcli.read.rows.outcomes import Outcomes, read_outcomes
from rankcli.read.rows.placeholders import without_placeholders
from rankcli.read.rows.running_scores import refuse_running_scores
from rankcli.read.rows.timeline import Timeline, read_timeline
from rankcli.read.rows.venues import NEUTRAL, SECOND, read_venues
from rankcli.read.shapes import counts, mirrors, partners
from rankcli.read.shapes.dividers import with_dividers
from rankcli.read.shapes.repeats import skip_players_rows, skip_repeats
from rankcli.read.table import Table
from rankcli.text import quoted, squash


@dataclass(frozen=True, eq=False)
class FileGames:
    """A file's games, whose teams are named once every file is read, and how they were found.

    Where a game has many rows, `rows_by_kind` counts those with results and those of fixtures.
    """

    games: Games
    layout: Layout
    audit: Audit
    sortable: bool
    day_first: bool | None
    rows_by_kind: tuple[int, int] | None = None


def read_games(table: Table, hints: Hints, roster: Roster) -> FileGames:
    audit = Audit(table.sheet, Guesses(table.sheet.name, hints.assumed, table.guesses.made))
    clear_noise(audit, table.layout)
    layout = with_dividers(audit, table.layout, [role for role, header in hints.choices if not header])
    layout = counts.as_series(audit, layout)
    lineups = None
    if table.sheet.members:
        lineups, first, second = partners.number_sides(table.sides, table.sheet.members, roster)
        _reject_repeats(audit, lineups, roster, first != second)
    else:
        first, second = map(roster.number, table.sides)
    layout = _with_whole_matches(audit, layout, first, second)
    outcomes = read_outcomes(audit, layout, hints.low_wins)
    wins = counts.read_win_counts(audit, layout) if layout.win_counts else None
    if wins is not None:
        outcomes = replace(outcomes, share=np.where(np.isnan(wins[:, 0]), np.nan, 1.0))
    share, unplayed = outcomes.share, np.isnan(outcomes.share)
    skip_undecided(audit, layout, unplayed)
    if outcomes.scores is None:
        skip_wins_over_nobody(audit, layout, share)
    audit.reject_cells(first == second, layout.teams[0], "plays itself. Correct one of the names.")
    weight = counts.read_weights(audit, layout, share)
    venues = read_venues(audit, layout, table.venues)
    timeline = read_timeline(audit, layout, ~unplayed, hints)
    if wins is None:
        if outcomes.scores:
            refuse_running_scores(audit, (first, second), outcomes.scores, timeline.time)
        skip_players_rows(audit, layout, (first, second), outcomes)
        second = _without_mirrors(audit, layout, roster, (first, second), lineups, outcomes, timeline, venues)
        skip_repeats(audit, layout, (first, second), outcomes, timeline.time)
    elif pairing := audit.sheet.pairing:
        # Each row has both sides' wins, since the other's were taken from the game's other row.
        audit.skip(occurrence(pairing.ids) == 1, "the other side's row of a game", routine=True)

    swapped = venues == SECOND if venues is not None and (venues == SECOND).any() else None
    if swapped is not None:
        first, second = np.where(swapped, second, first), np.where(swapped, first, second)
        share = np.where(swapped, 1 - share, share)
        if lineups is not None:
            lineups = lineups.regrouped(lineups.sizes, np.arange(2 * len(share)) ^ swapped.repeat(2))
    if lineups is not None:
        first, second = lineups.leaders()
    games = Games(
        teams=(),
        home=first,
        away=second,
        result=share,
        hosted=np.zeros(len(share), bool) if venues is None else venues != NEUTRAL,
        decided=outcomes.decided,
        weight=weight,
        source=make_source(audit, layout, swapped, outcomes.scores, share),
        venues_known=venues is not None,
        low_wins=outcomes.low_wins and outcomes.scores is not None,
        lineups=lineups,
        **timeline.for_games(),
    ).take(audit.live & ~audit.wrong)
    games = without_placeholders(in_true_order(games, audit, layout, timeline), audit.guesses)
    if wins is not None:
        games = counts.one_row_per_outcome(games, wins)
    return FileGames(games, layout, audit, timeline.sortable, timeline.day_first)


def _with_whole_matches(audit: Audit, layout: Layout, first: Ints, second: Ints) -> Layout:
    for at, header in enumerate(audit.sheet.own_headers):
        if squash(header) in vocabulary.PART_NUMBERS and at not in layout.ignored | layout.pinned:
            from rankcli.read.shapes.match_parts import as_matches

            return as_matches(audit, layout, at, first, second)
    return layout


def _reject_repeats(audit: Audit, lineups: Entries, roster: Roster, rows: Bools) -> None:
    twice, repeats = np.full(len(lineups), -1), lineups.repeats()
    twice[lineups.contest[lineups.side[repeats]]] = lineups.team[repeats]
    audit.reject(
        rows & (twice >= 0),
        lambda row: (
            f"{audit.sheet.place(row)} has {quoted(roster.name(twice[row]))} twice. Correct one of them."
        ),
    )


def _without_mirrors(
    audit: Audit,
    layout: Layout,
    roster: Roster,
    sides: tuple[Ints, Ints],
    lineups: Entries | None,
    outcomes: Outcomes,
    timeline: Timeline,
    venues: Ints | None,
) -> Ints:
    """Skips each game's second row, if it has two. Gives the second sides, whose names that may correct."""
    first, second = sides
    when: list[Floats | Ints] = [] if timeline.time is None else [timeline.time]
    if layout.family == "opponent":
        if pairing := audit.sheet.pairing:
            when = [pairing.ids]  # the two rows of a long match may have different dates
        elif "game" in layout.singles:
            when.append(Labels.join([audit.sheet.column(layout.singles["game"])]).codes)
        if lineups is None:
            second = mirrors.joined_spellings(audit, roster, first, second, outcomes, when)
        else:
            mirrors.skip_partners_rows(audit, lineups, sides, outcomes, when)
    elif not (when and layout.own_view) and not (
        (when or outcomes.scores) and mirrors.wholly_mirrored(audit, first, second, outcomes)
    ):
        return second
    elif lineups is not None:
        mirrors.skip_partners_rows(audit, lineups, sides, outcomes, when)
    mirrors.skip_second_rows(audit, first, second, outcomes, when, venues)
    return second

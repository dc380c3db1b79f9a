"""Leagues / standings: Show the official table, with tiebreakers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rankcli.choose.sections import Sections, about_games, game_sections, team_sections
from rankcli.choose.teams import listed_teams, require_some, require_teams
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.league.awards import with_bye_takers
from rankcli.league.choice import TABLE_RULES, rules_in_force
from rankcli.league.fixtures import remaining_fixtures
from rankcli.league.league import League, make_league
from rankcli.league.scope import current_season, is_one_table, scope_of, without_knockouts
from rankcli.league.table import COLUMNS, as_published, figures, recent_form, tiebreak_columns
from rankcli.league.tiebreak import UNSEPARATED, Judge
from rankcli.model.columns import fill
from rankcli.model.games import Decided, Games
from rankcli.model.periods import seasons
from rankcli.model.records import as_of, games_used, summary
from rankcli.model.report import Report, Table
from rankcli.rating.boards import boards, in_sections, section_field
from rankcli.rating.movement import Movement, earlier_ranking
from rankcli.rating.places import arrange, listing_order, provisional_remark
from rankcli.read.audit import findings
from rankcli.settings.shared import BY, LISTING, MOVEMENT, QUALIFY
from rankcli.text import count, listing

_OFTEN_IN_OVERTIME = 0.15


@dataclass(frozen=True)
class _Wishes:
    top: int | None
    sort: str | None
    only: Sequence[str]
    whole: bool


@command(
    "rank standings games.csv",
    "rank standings games.csv --rules football --qualify 4 --movement",
    "rank standings games.csv --points 2,1,0 --tiebreak head-to-head,difference",
    options={"Table": (*TABLE_RULES, QUALIFY), "Listing": (*LISTING, BY), "Movement": MOVEMENT},
)
def standings(
    games: Games,
    *,
    season: str | None,
    since: str | None,
    rules: Path | None,
    points: str | None,
    tiebreak: str | None,
    stages: str | None,
    qualify: int | None,
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
    by: str | None,
    previous: Path | Report | None,
    movement: bool,
) -> Report:
    require_teams(games, "A league table")
    wishes = _Wishes(top, sort, only, is_one_table(by))
    parts = game_sections(games, by) if by and not wishes.whole and about_games(games, by) else None
    # A table is of one season, unless the user has chosen the games.
    chosen = season or since or (parts and _parts_the_seasons(games, parts))
    current = games if chosen else current_season(games)

    def table_of(some: Games, board: tuple[str, str] | None = None) -> Report:
        scope = scope_of(some, stages, by)
        if not scope.games.played.any():
            raise DataError(
                f"{games.source.name} has no played games in this season's table. Choose another with "
                "--season."
            )
        in_force, notes = rules_in_force(scope.games, games, rules, points, tiebreak)
        if not (scope.pools or scope.drawn or by):
            scope = replace(scope, games=with_bye_takers(scope.games, in_force))
        sections = team_sections(scope.games, by) if by and not (parts or wishes.whole) else None
        league = make_league(scope, in_force, remaining_fixtures(scope, None), sections, qualify, min_games)
        return _report(league, wishes, notes, Movement(previous, movement, board))

    if not (by and parts):
        return table_of(current)
    current = current if stages else without_knockouts(current)
    return boards("Standings", current, game_sections(current, by), table_of)


def _parts_the_seasons(games: Games, parts: Sections) -> bool:
    return len(set(zip(seasons(games).codes.tolist(), parts.codes.tolist(), strict=True))) <= len(parts)


def _tables(league: League, whole: bool) -> Sections | None:
    usual = league.rules.tables
    if whole or league.tables or not usual:
        return league.tables
    return league.facts.get(usual) or team_sections(league.games, usual)


def _ranks(judge: Judge, sections: Ints) -> Floats:
    return np.where(sections >= 0, 1.0 + judge.order(sections).places[0], np.nan)


def _report(league: League, wishes: _Wishes, notes: Sequence[str], since: Movement) -> Report:
    games, played, rules, judge = league.games, league.played, league.rules, league.so_far()
    in_league = games.taking_part() | league.present
    require_some(listed := listed_teams(games, wishes.only) & in_league)
    tables = _tables(league, wishes.whole)
    ranked = listed & league.present
    sections = np.where(ranked, tables.with_blanks if tables else 0, -1)
    order, rank = judge.order(sections), _ranks(judge, sections)

    steps = tiebreak_columns(judge)
    reasons = [None if at == UNSEPARATED else str(judge.steps[at]) for at in order.reasons[0].tolist()]
    columns: dict[str, Any] = {"rank": rank, "team": games.teams, **figures(judge, played)}
    columns |= {column.name: values for column, values in steps.values()}
    columns |= {"form": recent_form(played, rules), "tiebreak": reasons}
    if places := league.qualifying.places:
        seeds = league.seeds(judge)[0]
        columns["seed"] = np.where(seeds < min(places, len(seeds)), seeds + 1.0, np.nan)

    def rank_earlier(earlier: Bools) -> Floats:
        return _ranks(league.so_far(played.take(earlier)), sections)

    before, movement_notes = earlier_ranking(played, None, since, rank_earlier, tables)
    columns |= since.column(before, rank)

    declared = COLUMNS | {column.name: column for column, _ in steps.values()}
    by_record = listing_order(games.teams, listed, rank, -judge.season.record[0])
    rows, parts = in_sections(
        by_record, tables, lambda some: arrange(some, rank, columns, declared, wishes.sort, wishes.top)
    )
    fields = fill(declared, columns, rows)
    decisive = [column.name for step, (column, _) in steps.items() if str(step) in fields["tiebreak"].values]
    shown, key = as_published(fields, rules, decisive)
    if tables:
        fields |= section_field(tables, fields, rows)
    published = Table.of(shown).parted(parts)
    return Report(
        as_of(played, "Standings"),
        fields,
        summary(played, int(in_league.sum())),
        [
            f"Ordered by {rules}.",
            *key,
            *_remarks(league, judge.season.schedule.adjustments, rows),
            *provisional_remark(int((~ranked[rows]).sum()), tables is not None),
        ],
        [*games.notes, *notes, *league.passed_over(judge.passed), *findings.warnings(games), *movement_notes],
        {"options": rules.describe(), "games": games_used(played)},
        tables=published,
        printed=published,
    )


def _remarks(league: League, adjustments: Floats, rows: Ints) -> list[str]:
    remarks = [str(league.qualifying)] * bool(league.qualifying.places)
    for word, points in (("Deducted", -adjustments), ("Added", adjustments)):
        teams = [
            f"{league.games.teams[team]} {count(points[team], 'point')}" for team in rows if points[team] > 0
        ]
        remarks += [f"{word}: {listing(teams, most=12)}."] * bool(teams)
    rules, played = league.rules, league.played
    if rules.playoffs and not league.qualifying.playoffs:
        remarks.append(f"Seeds need a --teams file with {rules.playoffs.facts}.")
    elif rules.tables and not _tables(league, whole=False):
        remarks.append(f"A table for each {rules.tables} needs a --teams file with that column.")
    late = np.isin(played.decided, (Decided.OVERTIME, Decided.SHOOTOUT)).mean()
    if late > _OFTEN_IN_OVERTIME and not (rules.name or rules.points.own):
        remarks.append("A loss after overtime is a plain loss here. --rules can give points for it.")
    return remarks

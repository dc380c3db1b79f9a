"""Forecasts / simulate METHOD: Play out the season and its knockout rounds many times."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from rankcli.choose.games import from_then_on
from rankcli.choose.sections import Sections, about_games, as_team_sections, game_sections, team_sections
from rankcli.choose.teams import listed_teams, require_teams
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.forecast.coming import Predictor
from rankcli.lazy import Bools
from rankcli.league.choice import TABLE_RULES, rules_in_force
from rankcli.league.dice import Dice, Examples
from rankcli.league.draws import drawn_bracket, read_host, with_defaults
from rankcli.league.fixtures import remaining_fixtures, without_lapsed
from rankcli.league.league import League, make_league
from rankcli.league.odds import odds_report
from rankcli.league.playoffs import playoff_bracket
from rankcli.league.pools import is_round_robin
from rankcli.league.postseason import make_knockout
from rankcli.league.rules import Points, RulesInForce
from rankcli.league.sampling import play_out
from rankcli.league.scope import Scope, is_one_table, scope_of
from rankcli.league.sides import SideReader
from rankcli.model.games import Games
from rankcli.model.periods import last_season, season_in_play
from rankcli.model.ratings import Matchups
from rankcli.model.report import Report
from rankcli.rating.standing import basis
from rankcli.read.brackets import read_bracket
from rankcli.settings.options import SEED, Option
from rankcli.settings.shared import BY, LISTING, PLOT, QUALIFY, UNCALIBRATED
from rankcli.text import count

_BRACKET = ("--bracket", lambda settings: settings["bracket"])
SEASON = (
    Option("runs", int, "How many seasons to play out.", 10_000, at_least=1, at_most=10_000_000),
    QUALIFY,
    Option("relegate", int, "Places that go down.", at_least=1),
    Option(
        "round_robin",
        int,
        "Add the fixtures needed for each pair to meet this often.",
        at_least=1,
        at_most=100,
    ),
    *TABLE_RULES,
)
KNOCKOUTS = (
    Option(
        "bracket",
        Path,
        "Knockout rounds: round,match,team1,team2, or a list in draw order. Repeat for a file of seeds.",
        repeat=True,
    ),
    Option(
        "host",
        str,
        "Who is at home where the bracket does not say: a team, team1, seed or record. Default: nobody.",
        metavar="WHO",
        needs=_BRACKET,
    ),
    Option(
        "best_of",
        int,
        "Games in each match, where the bracket does not say; 2 is two legs.",
        at_least=1,
        needs=_BRACKET,
    ),
    Option("reseed", bool, "After the first round, the best seed left meets the worst.", needs=_BRACKET),
    Option(
        "knockout_from",
        str,
        "The date, week or day number at which the knockout rounds begin, if the games do not say.",
        metavar="WHEN",
    ),
)


@command(
    "rank simulate {method} games.csv --qualify 4 --relegate 2",
    "rank simulate {method} games.csv --bracket bracket.csv",
    options={
        "Simulation": (
            *SEASON,
            UNCALIBRATED,
            SEED,
        ),
        "Knockout rounds": KNOCKOUTS,
        "Listing": (
            *LISTING,
            replace(BY, help="A table, with its own places, for each value of this column."),
        ),
        "Writing": [PLOT],
    },
    forecasts=True,
)
def simulate(
    games: Games,
    predictor: Predictor,
    *,
    runs: int,
    qualify: int | None,
    relegate: int | None,
    round_robin: int | None,
    rules: Path | None,
    points: str | None,
    tiebreak: str | None,
    stages: str | None,
    bracket: Sequence[Path],
    host: str | None,
    best_of: int | None,
    reseed: bool,
    knockout_from: str | None,
    seed: int,
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
    by: str | None,
) -> Report:
    """A side of a --bracket is a team, `bye`, `winner of 1`, or a place in a table such as `3` or `1A`.
    Results come from the games, or from a column of the bracket called winner.
    """
    require_teams(games, "A simulated season")
    home = read_host(host, "--host", SideReader(games)) if host else None

    def late(season: Games) -> Bools | None:
        return from_then_on(season, "--knockout-from", knockout_from) if knockout_from else None

    @cache
    def table() -> tuple[League, Scope]:
        season = games.take(season_in_play(games))
        scope = without_lapsed(scope_of(season, stages, by, late(season)))
        in_force, notes = rules_in_force(scope.games, games, rules, points, tiebreak)
        fixtures = remaining_fixtures(scope, round_robin, home if isinstance(home, int) else None)
        scope = replace(scope, games=scope.games.noting(*notes))
        return make_league(scope, in_force, fixtures, _sections(scope.games, by), qualify, min_games), scope

    files = list(map(read_bracket, bracket))
    draw = drawn_bracket(files, games, lambda: table()[0].qualifying.groups) if files else None
    draw = with_defaults(draw, best_of, home, reseed) if draw else playoff_bracket(table()[0])
    league, knockout, notes = None, None, [note for file in files for note in file.notes]
    if draw and not draw.places:
        season = games.take(last_season(games, games.played)[0])
        knockout, more = make_knockout(
            draw, season, None if (rows := late(season)) is None else season.take(rows), None
        )
        if qualify or relegate or round_robin or by:
            more.append(
                f"{draw.name} names all its teams, so no table was played and its options had no effect."
            )
    else:
        league, scope = table()
        knockout, more = make_knockout(draw, league.games, scope.knockouts, league) if draw else (None, [])
        more += _check_table(league, scope, knockout is not None, round_robin, relegate, min_games)

    matchups = Matchups.join(
        [*([league.fixtures] if league else []), *([knockout.pairings()] if knockout else [])]
    )
    made = predictor.forecast(matchups)
    dice = Dice.of(matchups, made, not predictor.uncalibrated, _examples(games, league))
    chances = play_out(league, knockout, dice, runs=runs, seed=seed, relegate=relegate)
    notes += [*league.games.notes, *league.passed_over(chances.passed)] if league else []
    report = odds_report(games, league, knockout, chances, listed_teams(games, only), sort, top)
    return replace(
        report,
        basis=basis(predictor.rater),
        summary=f"{count(runs, 'run')} of {report.summary}",
        notes=list(dict.fromkeys([*made.notes, *notes, *more])),
        about=made.about | {"runs": runs, "seed": seed, **report.about},
    )


def _sections(season: Games, by: str | None) -> Sections | None:
    if not by or is_one_table(by):
        return None
    if not about_games(season, by):
        return team_sections(season, by)
    if (sections := as_team_sections(season, game_sections(season, by))) is None:
        raise DataError(
            f"A team must be in one table, and some have games of more than one {by}. Choose one with "
            "--where."
        )
    return sections


def _examples(games: Games, league: League | None) -> Examples:
    if league:
        return Examples.of(games, league.stats_in_use, league.rules)
    return Examples.of(games, ["points"] * games.scored, RulesInForce(points=Points.of(1, 0.5, 0)))


def _check_table(
    league: League,
    scope: Scope,
    knockout: bool,
    round_robin: int | None,
    relegate: int | None,
    min_games: int | None,
) -> list[str]:
    notes, teams, playoffs = [], int(league.present.sum()), league.rules.playoffs
    if playoffs and not knockout and not league.qualifying.playoffs:
        notes.append(
            f"The playoffs of {league.rules.name} were not played. They need a --teams file with "
            f"{playoffs.facts}."
        )
    tables = scope.pools.codes if scope.pools else league.codes(None)
    if not len(league.fixtures.home):
        advice = (
            f"every pair has already met {count(round_robin, 'time')}"
            if round_robin
            else "add rows with blank scores, or supply them with --round-robin 2"
        )
        if not knockout:
            raise DataError(
                f"{league.games.source.name} has no fixtures left to simulate in its last season: {advice}. "
                "--until and --until-week go back in time."
            )
        if not (round_robin or len(scope.knockouts) or is_round_robin(league.games, tables)):
            if scope.drawn and scope.pools:
                raise DataError(
                    "The groups are not finished, and have no fixtures. --round-robin 1 supplies them."
                )
            notes.append(f"The table has no fixtures left, so it was taken as final. If it is not, {advice}.")
    if not teams:
        raise DataError(f"No team has {min_games} games, played or to come. Give a smaller --min-games.")
    for flag, number in (("qualify", None if knockout else league.qualifying.places), ("relegate", relegate)):
        if (number or 0) >= teams:
            raise DataError(f"--{flag} {number} takes in all {teams} teams. Give a smaller number.")
    return notes

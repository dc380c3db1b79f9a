"""simulate METHOD: Play out the rest of the season many times."""

from __future__ import annotations

from collections.abc import Sequence

from rankcli.choose.teams import listed_teams, require_some
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.forecast.coming import forecast
from rankcli.league.dice import Dice, PastScores
from rankcli.league.fixtures import remaining_fixtures
from rankcli.league.rules import TABLE_RULES, Rules, contenders, playoff_notes, read_rules, require_teams
from rankcli.league.sampling import play_out, with_fixtures
from rankcli.model.columns import TEAM, Column, Kind, declare, fill
from rankcli.model.drawings import Places
from rankcli.model.games import Games
from rankcli.model.periods import season_in_play
from rankcli.model.report import Report
from rankcli.rating.places import arrange, listing_order, provisional_remark, ranks_among
from rankcli.rating.rater import Rater
from rankcli.settings.options import SEED, Option
from rankcli.settings.shared import LISTING, PLOT, UNCALIBRATED
from rankcli.text import count

COLUMNS = declare(
    TEAM,
    Column("expected_wins", header="wins", decimals=2),
    Column("expected_points", header="points", decimals=2),
    Column("p_first", Kind.CHANCE, "first"),
    Column("p_qualify", Kind.CHANCE, "qualify"),
    Column("p_relegated", Kind.CHANCE, "relegated", lower_is_better=True),
    Column("p_division", Kind.CHANCE, "division"),
)


@command(
    "rank simulate {method} games.csv --qualify 4 --relegate 2",
    options={
        "Simulation": (
            Option("runs", int, "How many seasons to play out.", 10_000, at_least=1, at_most=10_000_000),
            Option(
                "qualify",
                int,
                "Places that qualify: per conference, division winners first, if --teams has them.",
                at_least=1,
            ),
            Option("relegate", int, "Places that go down.", at_least=1),
            Option(
                "round_robin",
                int,
                "Add the fixtures needed for each pair to meet this often.",
                at_least=1,
                at_most=100,
            ),
            *TABLE_RULES,
            UNCALIBRATED,
            SEED,
        ),
        "Listing": LISTING,
        "Writing": [PLOT],
    },
    forecasts=True,
)
def simulate(
    games: Games,
    rater: Rater,
    *,
    runs: int,
    qualify: int | None,
    relegate: int | None,
    round_robin: int | None,
    points: str | None,
    tiebreak: str | None,
    seed: int,
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
    uncalibrated: bool = False,
) -> Report:
    require_teams(games, "A simulated season")
    season = games.take(season_in_play(games))
    played, fixtures = season.take(season.played), remaining_fixtures(season, round_robin)
    rules = read_rules(games, points, tiebreak)
    present = contenders(with_fixtures(played, fixtures), min_games)
    if not present.any():
        raise DataError(f"No team has {min_games} games, played or to come. Give a smaller --min-games.")
    for flag, number in (("qualify", qualify), ("relegate", relegate)):
        if (number or 0) >= present.sum():
            raise DataError(f"--{flag} {number} takes in all {present.sum()} teams. Give a smaller number.")
    made = forecast(games, rater, fixtures, uncalibrated)
    past = PastScores.of(games) if {"difference", "scored"} & set(rules.tiebreaks) else None
    dice = Dice.of(fixtures, made, not uncalibrated, past)
    means, finishes = play_out(
        played, dice, rules, present, runs=runs, seed=seed, qualify=qualify, relegate=relegate
    )

    listed = listed_teams(games, only) & season.taking_part()
    require_some(listed)
    columns, places = {"team": games.teams, **means}, ranks_among(means["expected_points"], present)
    rows = arrange(
        listing_order(games.teams, listed, places),
        places,
        columns,
        COLUMNS,
        sort,
        top,
    )
    left = len(fixtures.home)
    fields = fill(COLUMNS, columns, rows)
    return Report(
        f"{rater.method.name} simulation on {rater.credits.stat}",
        fields,
        f"{count(runs, 'run')} of {count(left, 'fixture')}, after {count(len(played), 'game')} of the season",
        _remarks(rules, qualify) + provisional_remark(int((~present[rows]).sum())),
        made.notes + playoff_notes(season),
        made.about | {"runs": runs, "seed": seed, "fixtures": left, "rules": rules.describe()},
        drawing=Places(fields["team"].values, finishes[rows]),
    )


def _remarks(rules: Rules, qualify: int | None) -> list[str]:
    remarks = [f"Wins and points are expected totals. Each run is ordered by {rules}, then a coin toss."]
    where = "" if rules.conference is None else " in each conference"
    where += "" if rules.division is None else ", division winners first"
    return [*remarks, f"Places that qualify: {qualify}{where}."] if qualify else remarks

"""The rest of the season, played out many times."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rankcli.choose.teams import listed_teams, require_some
from rankcli.errors import DataError
from rankcli.forecast.coming import forecast
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.league.dice import Dice, PastScores
from rankcli.league.fixtures import remaining_fixtures
from rankcli.league.rules import Rules, contenders, playoff_notes, read_rules, table_scores
from rankcli.league.tiebreak import Season, table_places
from rankcli.model.columns import TEAM, Column, Kind, declare, fill
from rankcli.model.drawings import Places
from rankcli.model.games import Games
from rankcli.model.periods import season_in_play
from rankcli.model.ratings import Matchups
from rankcli.model.report import Report
from rankcli.progress import track
from rankcli.rating.places import arrange, listing_order, provisional_remark, ranks_among
from rankcli.rating.rater import Rater
from rankcli.rating.values import Settings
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
_CELLS_AT_ONCE = 100_000
_MOST_PLACES_DRAWN = 100


def simulate(games: Games, rater: Rater, settings: Settings) -> Report:
    season = games.take(season_in_play(games))
    played, fixtures = season.take(season.played), remaining_fixtures(season, settings["round_robin"])
    rules = read_rules(games, settings)
    present = contenders(_with_fixtures(played, fixtures), settings["min_games"])
    if not present.any():
        raise DataError(
            f"No team has {settings['min_games']} games, played or to come. Give a smaller --min-games."
        )
    for flag in ("qualify", "relegate"):
        if (settings[flag] or 0) >= present.sum():
            raise DataError(
                f"--{flag} {settings[flag]} takes in all {present.sum()} teams. Give a smaller number."
            )
    uncalibrated = settings.get("uncalibrated", False)
    made = forecast(games, rater, fixtures, uncalibrated)
    past = PastScores.of(games) if {"difference", "scored"} & set(rules.tiebreaks) else None
    means, finishes = _play(played, Dice.of(fixtures, made, not uncalibrated, past), rules, present, settings)

    listed = listed_teams(games, settings["only"]) & season.taking_part()
    require_some(listed)
    columns, places = {"team": games.teams, **means}, ranks_among(means["expected_points"], present)
    rows = arrange(
        listing_order(games.teams, listed, places),
        places,
        columns,
        COLUMNS,
        settings["sort"],
        settings["top"],
    )
    runs, left = settings["runs"], len(fixtures.home)
    fields = fill(COLUMNS, columns, rows)
    return Report(
        f"{rater.method.name} simulation on {rater.credits.stat}",
        fields,
        f"{count(runs, 'run')} of {count(left, 'fixture')}, after {count(len(played), 'game')} of the season",
        _remarks(rules, settings["qualify"]) + provisional_remark(int((~present[rows]).sum())),
        made.notes + playoff_notes(season),
        made.about | {"runs": runs, "seed": settings["seed"], "fixtures": left, "rules": rules.describe()},
        drawing=Places(fields["team"].values, finishes[rows]),
    )


def _with_fixtures(played: Games, fixtures: Matchups) -> Games:
    """Only the sides and weights cover the fixtures too."""
    return replace(
        played,
        home=np.append(played.home, fixtures.home),
        away=np.append(played.away, fixtures.away),
        weight=np.append(played.weight, np.ones(len(fixtures.home))),
    )


def _remarks(rules: Rules, qualify: int | None) -> list[str]:
    remarks = [f"Wins and points are expected totals. Each run is ordered by {rules}, then a coin toss."]
    where = "" if rules.conference is None else " in each conference"
    where += "" if rules.division is None else ", division winners first"
    return [*remarks, f"Places that qualify: {qualify}{where}."] if qualify else remarks


def _play(
    played: Games, dice: Dice, rules: Rules, present: Bools, settings: Settings
) -> tuple[dict[str, Floats], Floats]:
    """The mean of each column over the runs, and each team's chance of each place."""
    fixtures, random = dice.fixtures, np.random.default_rng(settings["seed"])
    everything = _with_fixtures(played, fixtures)
    known = [played.result, *table_scores(played)]
    totals: dict[str, Any] = {}
    finishes = np.zeros((len(present), min(int(present.sum()), _MOST_PLACES_DRAWN) + 1))
    at_once = max(1, _CELLS_AT_ONCE // len(everything))
    for done in track(range(0, settings["runs"], at_once), "Simulating"):
        runs = min(at_once, settings["runs"] - done)
        result, *scores = (
            np.concatenate([np.broadcast_to(past, (runs, len(past))), rolled], axis=1)
            for past, rolled in zip(known, dice.roll(runs, random), strict=False)
        )
        season, coin = rules.season(everything, result, scores), random.random((runs, len(present)))
        places = table_places(season, rules.tiebreaks, 1 * ~present, coin)
        outcomes = {
            "expected_wins": season.total(np.concatenate([result == 1, result == 0], axis=1)),
            "expected_points": season.points,
            "p_first": present & (places == 0),
            **_prizes(season, rules, places, present, coin, settings),
        }
        totals = {name: totals.get(name, 0) + values.sum(axis=0) for name, values in outcomes.items()}
        np.add.at(finishes, (np.arange(len(present)), np.minimum(places, finishes.shape[1] - 1)), 1)
    means = {name: total / settings["runs"] for name, total in totals.items()}
    return means, finishes[:, :-1] / settings["runs"]


def _prizes(
    season: Season, rules: Rules, places: Ints, present: Bools, coin: Floats, settings: Settings
) -> dict[str, Bools]:
    def within(sections: Ints) -> Ints:
        """Places from 0 in each section. Teams that are absent, or have no section, come after them all."""
        inside = present & (sections >= 0)
        sections = np.broadcast_to(np.where(inside, sections, sections.max() + 1), places.shape)
        ahead = table_places(season, rules.tiebreaks, sections, coin)
        opening = np.full((len(places), int(sections.max()) + 1), len(present))
        np.minimum.at(opening, (np.arange(len(places))[:, None], sections), ahead)
        return np.where(inside, ahead - np.take_along_axis(opening, sections, 1), len(present))

    prizes = {}
    winners = np.zeros(places.shape, bool) if rules.division is None else within(rules.division) == 0
    if settings["qualify"]:
        conference = np.zeros(len(present), np.intp) if rules.conference is None else rules.conference
        same = np.equal.outer(conference, np.arange(conference.max() + 1)) * 1.0
        # Division winners are seeded apart, so that they take no part in the others' tiebreaks.
        seeds = (
            within(np.where(conference >= 0, 2 * conference + ~winners, -1))
            if rules.division is not None or rules.conference is not None
            else places
        )
        prizes["p_qualify"] = seeds + ~winners * (winners @ same @ same.T) < settings["qualify"]
    if settings["relegate"]:
        prizes["p_relegated"] = present & (places >= present.sum() - settings["relegate"])
    if rules.division is not None:
        prizes["p_division"] = winners
    return prizes

"""Forecasts / predict METHOD: Forecast the unplayed fixtures, or any game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rankcli.choose.fixtures import coming_week, known_fixtures
from rankcli.choose.teams import find_side, split_names
from rankcli.commands import command
from rankcli.errors import DataError, UnsuitedError, UsageError
from rankcli.forecast.coming import Forecast, Predictor
from rankcli.forecast.races import race_columns
from rankcli.forecast.table import forecast_fields, forecast_table, score_fields
from rankcli.forecast.totals import with_totals
from rankcli.lazy import Bools, Floats, np
from rankcli.model.columns import TEAM, Column, Kind, declare, fill
from rankcli.model.entries import Entries, interleave
from rankcli.model.games import Games
from rankcli.model.ratings import Matchups
from rankcli.model.records import summary
from rankcli.model.report import Report
from rankcli.rating.places import listing_order
from rankcli.rating.rater import Rater
from rankcli.rating.standing import basis
from rankcli.settings.options import Option
from rankcli.settings.shared import UNCALIBRATED
from rankcli.text import count, quoted

RACE_COLUMNS = declare(
    Column("date", Kind.DATE),
    Column("contest", Kind.TEXT),
    TEAM,
    Column("p_win", Kind.CHANCE),
    Column("p_podium", Kind.CHANCE),
    Column("mean_place", decimals=1, lower_is_better=True),
)


@command(
    "rank predict {method} games.csv --next --over 44.5",
    "rank predict {method} games.csv --game Ashford Kestrel --neutral",
    options={
        "Forecast": (
            Option(
                "game",
                str,
                "Forecast this game and not the file's fixtures; repeat for more. A side may be 'Ana / Ben'.",
                metavar="HOME AWAY",
                repeat=True,
                arity=2,
            ),
            Option(
                "neutral", bool, "The --game is on neutral ground.", needs=("--game", lambda s: s["game"])
            ),
            Option("next", bool, "Forecast only the coming week's fixtures."),
            Option(
                "over", float, "Add the chance that the total is above this.", metavar="TOTAL", rival="scores"
            ),
            Option("scores", bool, "List the chance of each exact score.", rival="over"),
            Option(
                "field",
                str,
                "Forecast a race between these. Default: the fixtures, or else the last race's field.",
                metavar="NAME,NAME...",
                repeat=True,
            ),
            UNCALIBRATED,
        )
    },
    forecasts=True,
)
def predict(
    games: Games,
    predictor: Predictor,
    *,
    game: Sequence[tuple[str, str]],
    field: Sequence[str],
    neutral: bool,
    next: bool,
    over: float | None,
    scores: bool,
) -> Report:
    rater = predictor.rater
    if bool(game) + bool(field) + next > 1:
        raise UsageError("Give only one of --game, --field and --next.")
    if (field or games.racing) and (scores or over is not None):
        raise UnsuitedError("--over and --scores need games between two sides.")
    if field or (games.racing and not game):
        return _races(predictor, field, next)
    coming: Games | Matchups
    if game:
        coming = Matchups.of(_asked(games, game), games.venues_known and not neutral)
        dates: list[str | None] = [None] * len(game)
    else:
        coming = known_fixtures(games)
        games = games if next else replace(games, notes=coming.notes)
        if not len(coming):
            raise DataError(
                f"{games.source.name} has no fixtures to forecast. Add rows with blank scores, name a game "
                "with --game HOME AWAY, or hold some back with --until or --until-week."
            )
        coming = coming_week(games, coming) if next else coming
        dates = coming.dates()
    made = predictor.forecast(coming)
    columns, exact = (made.columns, {}) if games.racing else with_totals(games, rater, made, over, scores)
    fields = forecast_fields(games.teams, coming.entries, dates, columns)
    remarks = _venue_remarks(games, coming.hosted)
    remarks += _unit_remarks(rater.credits.stat, made.columns)
    notes = list(dict.fromkeys([*made.notes, *games.notes]))
    fields, table = score_fields(fields, exact) if scores else (fields, forecast_table(fields))
    remarks += [f"p_over is the chance of a total above {over:g}."] if over is not None else []
    return replace(
        _report(rater, made, fields, remarks), notes=notes, tables=[table], printed=[table] * scores
    )


def _races(predictor: Predictor, field: Sequence[str], soon: bool) -> Report:
    games, rater = predictor.games, predictor.rater
    fixtures, remarks = games.take(~games.played), []
    fixtures = coming_week(games, fixtures) if soon and len(fixtures) else fixtures
    if field or not len(fixtures):
        names = [name for text in field for name in split_names(games, text, ",")]
        entries = _asked(games, [names]) if field else rater.games.take(np.array([-1])).entries
        remarks += ["There are no fixtures, so this is the last contest's field. --field names another."] * (
            not field
        )
        first, second = entries.pairs()
        pairs = entries.regrouped(np.full(len(first), 2), interleave(first, second))
        made = predictor.forecast(Matchups.of(pairs, hosted=False))
        dates, titles = list[str | None]([None]), list[str | None]([None])
    else:
        made, entries = predictor.forecast(fixtures), fixtures.entries
        dates, titles = fixtures.dates(), fixtures.titles()
    chances = np.column_stack([made.columns[name] for name in ("p_home", "p_draw", "p_away")])
    figures = race_columns(entries, chances, made.sharpness)
    names = entries.names(games.teams, np.arange(len(entries.contest)))
    # The file's own order may be the finishing order.
    rows = listing_order(names, np.ones(len(names), bool), entries.contest, -figures["p_win"].round(12))
    fields = fill(RACE_COLUMNS, {"date": dates, "contest": titles}, entries.contest[rows])
    return _report(rater, made, fields | fill(RACE_COLUMNS, {"team": names, **figures}, rows), remarks)


def _report(rater: Rater, made: Forecast, fields: dict[str, Column], remarks: list[str]) -> Report:
    known = summary(rater.games) if len(rater.games) else "The prior alone"
    return Report("Forecasts", fields, known, remarks, made.notes, made.about, basis=basis(rater))


def _asked(games: Games, contests: Sequence[Sequence[str]]) -> Entries:
    found = [[find_side(games, name) for name in contest] for contest in contests]
    for sides in found:
        teams = [team for side in sides for team in side]
        if len(sides) < 2:
            raise UsageError("--field needs at least two names, with commas between them.")
        if twice := [team for team in teams if teams.count(team) > 1]:
            raise DataError(f"{quoted(games.teams[twice[0]])} cannot play itself. Name each team once.")
    everyone = [side for sides in found for side in sides]
    return Entries.of(list(map(len, found)), list(map(len, everyone)), np.concatenate(everyone))


def _venue_remarks(games: Games, hosted: Bools) -> list[str]:
    if not games.venues_known:
        return ["The file does not say who was at home, so there is no home edge."]
    neutral = int((~hosted).sum())
    return [f"On neutral ground, with no home edge: {count(neutral, 'game')}."] * bool(neutral)


def _unit_remarks(stat: str, columns: dict[str, Floats]) -> list[str]:
    if stat == "points" or np.isnan(columns["home_score"]).all():
        return []
    return [f"The score is in {stat}, and any margin is in points."]

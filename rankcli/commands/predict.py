"""predict METHOD: Forecast the unplayed fixtures, or any game."""

from __future__ import annotations

from collections.abc import Sequence

from rankcli.choose.teams import find_team
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.forecast.coming import forecast
from rankcli.forecast.table import forecast_fields, forecast_table
from rankcli.lazy import Floats, np
from rankcli.model.games import Games
from rankcli.model.ratings import Matchups
from rankcli.model.records import summary
from rankcli.model.report import Report
from rankcli.rating.rater import Rater
from rankcli.settings.options import Option
from rankcli.settings.shared import UNCALIBRATED
from rankcli.text import count, quoted


@command(
    "rank predict {method} games.csv",
    "rank predict {method} games.csv --game Ashford Kestrel --neutral",
    options={
        "Forecast": (
            Option(
                "game",
                str,
                "Forecast this game and not the file's fixtures; repeat for more.",
                metavar="HOME AWAY",
                repeat=True,
                arity=2,
            ),
            Option(
                "neutral", bool, "The --game is on neutral ground.", needs=("--game", lambda s: s["game"])
            ),
            UNCALIBRATED,
        )
    },
    forecasts=True,
)
def predict(
    games: Games, rater: Rater, *, game: Sequence[tuple[str, str]], neutral: bool, uncalibrated: bool = False
) -> Report:
    matchups: Games | Matchups
    if game:
        matchups = _asked(games, game, neutral)
        dates: list[str | None] = [None] * len(matchups.home)
    else:
        matchups = fixtures = games.take(~games.played)
        if not len(fixtures):
            raise DataError(
                f"{games.source.name} has no fixtures to forecast. Add rows with blank scores, name a game "
                "with --game HOME AWAY, or hold some back with --until or --until-week."
            )
        dates = fixtures.dates()
    made = forecast(games, rater, matchups, uncalibrated)
    fields = forecast_fields(games.teams, matchups, dates, made.columns)
    return Report(
        f"{rater.method.name} forecast on {rater.credits.stat}",
        fields,
        "from " + summary(rater.games),
        _venue_remarks(games, matchups) + _unit_remarks(rater.credits.stat, made.columns),
        made.notes,
        made.about,
        [forecast_table(fields)],
    )


def _asked(games: Games, pairs: Sequence[tuple[str, str]], neutral: bool) -> Matchups:
    home, away = np.array([[find_team(games, name) for name in pair] for pair in pairs]).T
    if (home == away).any():
        raise DataError(
            f"{quoted(games.teams[home[home == away][0]])} cannot play itself. Give --game two teams."
        )
    return Matchups(home, away, np.full(len(home), games.venues_known and not neutral))


def _venue_remarks(games: Games, matchups: Games | Matchups) -> list[str]:
    if not games.venues_known:
        return ["The file does not say who was at home, so there is no home edge."]
    neutral = int((~matchups.hosted).sum())
    return [f"On neutral ground, with no home edge: {count(neutral, 'game')}."] * bool(neutral)


def _unit_remarks(stat: str, columns: dict[str, Floats]) -> list[str]:
    if stat == "points" or np.isnan(columns["home_score"]).all():
        return []
    return [f"The score is in {stat}, and any margin is in points."]

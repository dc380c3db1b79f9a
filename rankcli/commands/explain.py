"""explain METHOD: Show why a team is ranked where it is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rankcli.choose.teams import find_team
from rankcli.commands import command
from rankcli.errors import DataError, UsageError
from rankcli.forecast.forecaster import Forecaster, forecast_columns
from rankcli.forecast.link import link_for
from rankcli.lazy import Floats, Ints, np
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.games import Games
from rankcli.model.records import records
from rankcli.model.report import Report, Table
from rankcli.rating.impacts import impacts
from rankcli.rating.rater import Fit, Rater
from rankcli.rating.standing import Standing, describe, standing_of
from rankcli.read.audit import findings
from rankcli.settings.options import Option
from rankcli.settings.shared import MIN_GAMES, ONLY
from rankcli.text import quoted

COLUMNS = declare(
    Column("date", Kind.TEXT),
    Column("week", Kind.COUNT),
    Column("opponent", Kind.NAME),
    Column("opponent_rank", Kind.COUNT, "rank"),
    Column("venue", Kind.TEXT, "at"),
    Column("result", Kind.RESULT),
    Column("weight", Kind.COUNT),
    Column("scored", Kind.COUNT),
    Column("allowed", Kind.COUNT),
    Column("expected_margin", header="margin", decimals=1, signed=True),
    Column("expected", Kind.CHANCE),
    Column("surprise", decimals=2, signed=True),
    Column("impact", signed=True),
)
_LINK_GAMES = 50_000


@command(
    "rank explain {method} games.csv --team Ashford",
    options={"Team": (Option("team", str, "The team to explain.", metavar="NAME"), MIN_GAMES, ONLY)},
)
def explain(
    games: Games, rater: Rater, team: str | None, *, min_games: int | None, only: Sequence[str]
) -> Report:
    """The result also has `best_win`, `worst_loss` and `opponents_record`."""
    if team is None:
        raise UsageError("Name the team to explain with --team NAME.")
    number, used = find_team(games, team), rater.games
    rows = np.flatnonzero((used.home == number) | (used.away == number))
    if not len(rows):
        raise DataError(
            f"{quoted(games.teams[number])} has no rated game among those chosen. Choose other games."
        )
    standing, own = standing_of(rater, only, min_games), used.take(rows)
    at_home = own.home == number
    opponent, share = np.where(at_home, own.away, own.home), np.where(at_home, own.result, 1 - own.result)
    scores = own.stat("points") if "points" in games.source.stats else (np.full(len(rows), np.nan),) * 2
    expected = _expectations(games, rater, standing.fit, own)
    chance = np.where(at_home, expected["p_home"], expected["p_away"]) + expected["p_draw"] / 2
    impact = impacts(rater, standing.fit, number, rows)
    columns: dict[str, Any] = {
        "date": own.dates(),
        **({} if own.week is None else {"week": own.week}),
        "opponent": [games.teams[other] for other in opponent.tolist()],
        "opponent_rank": standing.rank[opponent],
        "venue": np.where(own.hosted, np.where(at_home, "home", "away"), "neutral").tolist()
        if games.venues_known
        else [None] * len(rows),
        "result": ["LTW"[int(2 * each)] for each in share.tolist()],
        **({} if (own.weight == 1).all() else {"weight": own.weight}),
        "scored": np.where(at_home, *scores),
        "allowed": np.where(at_home, *scores[::-1]),
        "expected_margin": np.where(at_home, 1, -1) * expected["margin"],
        "expected": chance,
        "surprise": share - chance,
        "impact": impact,
    }
    fields = fill(COLUMNS, columns)
    about, remarks = _highlights(fields, own, standing, opponent, share, records(used))
    rank = standing.rank[number]
    record = _record(*(own.weight[share == each].sum() for each in (1, 0, 0.5)))
    how = "when it was played" if rater.method.sequential else "compared with leaving it out"
    return Report(
        f"{games.teams[number]}: {'unranked' if np.isnan(rank) else f'rank {rank:.0f}'} in "
        f"{rater.method.name} on {rater.credits.stat}",
        fields,
        f"rating {standing.rating[number]:.5g}, record {record}",
        [
            *remarks,
            "Margin and expected are the lead and the share of the win that today's ratings imply. "
            f"Impact is how far the game moved the rating, {how}.",
        ],
        [*used.notes, *findings.warnings(games), *standing.fit.ratings.notes],
        describe(rater, standing.fit)
        | {
            "team": games.teams[number],
            "rank": None if np.isnan(rank) else int(rank),
            "rating": float(standing.rating[number]),
        }
        | about,
        [_table(fields)],
    )


def _table(fields: Mapping[str, Column]) -> Table:
    """Narrow enough for a terminal."""
    shown = {name: column for name, column in fields.items() if name not in ("scored", "allowed", "surprise")}
    if not shown["date"].blank:
        shown.pop("week", None)
    games = zip(*(fields[name].values for name in ("result", "scored", "allowed")), strict=True)
    results = [
        letter if ours is None else f"{letter} {ours:.10g}-{theirs:.10g}" for letter, ours, theirs in games
    ]
    shown["result"] = replace(shown["result"], labels=results)
    shown["venue"] = replace(
        shown["venue"], labels=[(venue or "")[:1].upper() for venue in shown["venue"].values]
    )
    return Table.of(shown.values())


def _expectations(games: Games, rater: Rater, fit: Fit, own: Games) -> dict[str, Floats]:
    """What the final ratings make of each game. This looks back, so the link is fitted to the same games."""
    forecaster = Forecaster(rater, games)
    recent = rater.games.take(np.arange(len(rater.games))[-_LINK_GAMES:])
    fit = replace(fit, teams=forecaster.renumber(fit.teams))
    link = link_for(forecaster.view(fit, replace(recent, time=None)).features, recent, rater.games)
    return forecast_columns(forecaster.view(fit, replace(own, time=None)), link)


def _record(wins: float, losses: float, ties: float) -> str:
    return "-".join(f"{each:.10g}" for each in (wins, losses, ties)[: 2 + bool(ties)])


def _highlights(
    fields: Mapping[str, Column],
    own: Games,
    standing: Standing,
    opponent: Ints,
    share: Floats,
    everyone: dict[str, Floats],
) -> tuple[dict[str, Any], list[str]]:
    about: dict[str, Any] = {}
    remarks = []
    for key, result, sign in (("best_win", 1, 1), ("worst_loss", 0, -1)):
        about[key] = None
        if len(candidates := np.flatnonzero(share == result)):
            # A provisional opponent's rating says little, so it is never the best win.
            merit = np.where(
                np.isnan(standing.rank[opponent]) & (sign > 0), -np.inf, sign * standing.rating[opponent]
            )
            row = candidates[np.argmax(merit[candidates])]
            about[key] = game = {
                name: fields[name].values[row]
                for name in ("opponent", "opponent_rank", "date", "scored", "allowed")
            }
            rank = f"rank {game['opponent_rank']}" if game["opponent_rank"] else "unranked"
            score = None if game["scored"] is None else f"{game['scored']}-{game['allowed']}"
            details = ", ".join(filter(None, [rank, score, game["date"]]))
            remarks.append(f"{key.replace('_', ' ').capitalize()}: {game['opponent']} ({details}).")
    once = np.unique(opponent)
    combined = {name: float(everyone[name][once].sum()) for name in ("wins", "losses", "ties")}
    about["opponents_record"] = {
        name: int(total) if total.is_integer() else total for name, total in combined.items()
    }
    remarks.append(f"Opponents' combined record, each counted once: {_record(*combined.values())}.")
    return about, remarks

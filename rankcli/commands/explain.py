"""Looking closer / explain METHOD: Show why a team is ranked where it is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rankcli.choose.teams import find_team
from rankcli.commands import command
from rankcli.errors import DataError, UsageError
from rankcli.forecast.forecaster import Forecaster, forecast_columns
from rankcli.lazy import Floats, np
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.games import Games
from rankcli.model.records import records
from rankcli.model.report import Report, Table
from rankcli.rating import logs
from rankcli.rating.impacts import impacts
from rankcli.rating.logs import Log
from rankcli.rating.rater import Fit, Rater
from rankcli.rating.standing import Standing, basis, describe, notes_on, standing_of
from rankcli.settings.options import Option
from rankcli.settings.shared import MIN_GAMES, ONLY
from rankcli.text import count, quoted

COLUMNS = logs.COLUMNS | declare(
    Column("expected_place", header="expected", decimals=1),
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
    """Between two sides, the result also has `best_win`, `worst_loss` and `opponents_record`."""
    if team is None:
        raise UsageError("Name the team to explain with --team NAME.")
    number, used = find_team(games, team), rater.games
    chosen = np.arange(len(games.teams)) == number
    if not len(rows := np.flatnonzero(used.having(chosen))):
        raise DataError(
            f"{quoted(games.teams[number])} has no rated game among those chosen. Choose other games."
        )
    standing, own = standing_of(rater, only, min_games), used.take(rows)
    duels = own.duels()
    duels = duels.take(duels.having(chosen) > 0)
    log, pairs = Log.of(own, number), Log.of(duels, number)
    expected, columns = _expectations(games, rater, standing.fit, duels), log.columns(standing)
    chance = pairs.own(expected["p_home"], expected["p_away"]) + expected["p_draw"] / 2
    if own.racing:
        rivals = own.entries.sizes - 1
        contest = np.repeat(np.arange(len(own)), rivals)
        columns["expected_place"] = 1 + np.bincount(contest, 1 - chance)
        columns["surprise"] = np.bincount(contest, pairs.share - chance) / rivals
    else:
        columns["expected_margin"] = pairs.own(expected["margin"], -expected["margin"])
        columns |= {"expected": chance, "surprise": pairs.share - chance}
    fields = fill(COLUMNS, columns | {"impact": impacts(rater, standing.fit, number, rows)})
    everyone, rank = records(used), standing.rank[number]
    if own.racing:
        about: dict[str, Any] = {"mean_place": float(everyone["mean_place"][number])}
        record = f"{count(everyone['wins'][number], 'win')} in {count(everyone['games'][number], 'contest')}"
        remarks = ["Expected is the place that today's ratings imply."]
    else:
        about, remarks = _highlights(fields, log, standing, everyone)
        record = f"record {_record(*(everyone[name][number] for name in ('wins', 'losses', 'ties')))}"
        remarks += ["Margin and expected are the lead and the share of the win that today's ratings imply."]
    how = "when it was played" if rater.method.sequential else "compared with leaving it out"
    remarks[-1] += f" Impact is how far the game moved the rating, {how}."
    return Report(
        f"{games.teams[number]}: {'unranked' if np.isnan(rank) else f'rank {rank:.0f}'}",
        fields,
        f"Rating {standing.rating[number]:.5g}, {record}",
        remarks,
        notes_on(rater, games, standing),
        describe(rater, standing.fit)
        | {
            "team": games.teams[number],
            "rank": None if np.isnan(rank) else int(rank),
            "rating": float(standing.rating[number]),
        }
        | about,
        [_race_table(fields) if own.racing else _table(fields)],
        basis=basis(rater),
    )


def _race_table(fields: Mapping[str, Column]) -> Table:
    hidden = {"surprise"} | (set() if fields["date"].blank and fields["contest"].blank else {"week"})
    return Table.of(column for name, column in fields.items() if name not in hidden)


def _table(fields: Mapping[str, Column]) -> Table:
    """Narrow enough for a terminal."""
    shown = {name: column for name, column in fields.items() if name not in ("scored", "allowed", "surprise")}
    if not shown["date"].blank:
        shown.pop("week", None)
    shown["result"] = logs.with_scores(fields)
    shown["venue"] = replace(
        shown["venue"], labels=[(venue or "")[:1].upper() for venue in shown["venue"].values]
    )
    return Table.of(shown.values())


def _expectations(games: Games, rater: Rater, fit: Fit, own: Games) -> dict[str, Floats]:
    """What the final ratings make of each game. This looks back, so the link is fitted to the same games."""
    forecaster = Forecaster(rater, games)
    sizes = rater.games.entries.sizes[::-1]
    latest = np.searchsorted(np.cumsum(sizes * (sizes - 1) // 2), _LINK_GAMES) + 1
    recent = rater.games.take(np.arange(len(sizes))[-latest:]).duels()
    fit = replace(fit, teams=forecaster.renumber(fit.teams))
    seen, mine = (
        forecaster.view(fit, forecaster.matchups(replace(each, time=None))) for each in (recent, own)
    )
    return forecast_columns(mine, forecaster.link(seen, recent))


def _record(wins: float, losses: float, ties: float) -> str:
    return "-".join(f"{each:.10g}" for each in (wins, losses, ties)[: 2 + bool(ties)])


def _highlights(
    fields: Mapping[str, Column], log: Log, standing: Standing, everyone: dict[str, Floats]
) -> tuple[dict[str, Any], list[str]]:
    about: dict[str, Any] = {}
    remarks, own = [], log.games
    for key in ("best_win", "worst_loss"):
        about[key] = None
        if (row := log.standouts(standing, wins=key == "best_win")[log.team[0]]) >= 0:
            about[key] = game = {
                name: fields[name].values[row]
                for name in ("opponent", "opponent_rank", "date", "scored", "allowed")
            }
            rank = f"rank {game['opponent_rank']}" if game["opponent_rank"] else "unranked" * own.entries.solo
            score = None if game["scored"] is None else f"{game['scored']}-{game['allowed']}"
            details = ", ".join(filter(None, [rank, score, game["date"]]))
            remarks.append(
                f"{key.replace('_', ' ').capitalize()}: {game['opponent']}{f' ({details})' * bool(details)}."
            )
    once = np.unique(own.entries.team[np.isin(own.entries.side, log.side ^ 1)])
    combined = {name: float(everyone[name][once].sum()) for name in ("wins", "losses", "ties")}
    about["opponents_record"] = {
        name: int(total) if total.is_integer() else total for name, total in combined.items()
    }
    remarks.append(f"Opponents' combined record, each counted once: {_record(*combined.values())}.")
    return about, remarks

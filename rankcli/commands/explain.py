"""explain METHOD: Show why a team is ranked where it is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rankcli.choose.teams import find_team
from rankcli.commands import command
from rankcli.errors import DataError, UsageError
from rankcli.forecast.forecaster import Forecaster, forecast_columns
from rankcli.lazy import Floats, Ints, np
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.games import Games
from rankcli.model.records import records
from rankcli.model.report import Report, Table
from rankcli.rating.impacts import impacts
from rankcli.rating.rater import Fit, Rater
from rankcli.rating.standing import Standing, basis, describe, standing_of
from rankcli.read.audit import findings
from rankcli.settings.options import Option
from rankcli.settings.shared import MIN_GAMES, ONLY
from rankcli.text import count, quoted

COLUMNS = declare(
    Column("date", Kind.TEXT),
    Column("week", Kind.COUNT),
    Column("contest", Kind.TEXT),
    Column("entrants", Kind.COUNT, "of"),
    Column("place", Kind.COUNT),
    Column("expected_place", header="expected", decimals=1),
    Column("partner", Kind.TEXT),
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
    first = _sides_of(duels, number) % 2 == 0
    expected = _expectations(games, rater, standing.fit, duels)
    chance = np.where(first, expected["p_home"], expected["p_away"]) + expected["p_draw"] / 2
    share = np.where(first, duels.result, 1 - duels.result)
    columns: dict[str, Any] = {"date": own.dates(), **({} if own.week is None else {"week": own.week})}
    if own.racing:
        columns |= _races(own, number, share, chance)
    else:
        columns |= _games(own, number, standing, share)
        columns["expected_margin"] = np.where(first, 1, -1) * expected["margin"]
        columns |= {"expected": chance, "surprise": share - chance}
    fields = fill(COLUMNS, columns | {"impact": impacts(rater, standing.fit, number, rows)})
    everyone, rank = records(used), standing.rank[number]
    if own.racing:
        about: dict[str, Any] = {"mean_place": float(everyone["mean_place"][number])}
        record = f"{count(everyone['wins'][number], 'win')} in {count(everyone['games'][number], 'contest')}"
        remarks = ["Expected is the place that today's ratings imply."]
    else:
        about, remarks = _highlights(fields, own, standing, _sides_of(own, number) ^ 1, share, everyone)
        record = f"record {_record(*(everyone[name][number] for name in ('wins', 'losses', 'ties')))}"
        remarks += ["Margin and expected are the lead and the share of the win that today's ratings imply."]
    how = "when it was played" if rater.method.sequential else "compared with leaving it out"
    remarks[-1] += f" Impact is how far the game moved the rating, {how}."
    return Report(
        f"{games.teams[number]}: {'unranked' if np.isnan(rank) else f'rank {rank:.0f}'}",
        fields,
        f"Rating {standing.rating[number]:.5g}, {record}",
        remarks,
        [*used.notes, *findings.warnings(games), *standing.fit.ratings.notes],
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


def _sides_of(games: Games, team: int) -> Ints:
    return games.entries.side[games.entries.team == team]


def _games(own: Games, team: int, standing: Standing, share: Floats) -> dict[str, Any]:
    entries, sides = own.entries, _sides_of(own, team)
    first, scores = sides % 2 == 0, own.stat("points") if own.scored else (np.full(len(own), np.nan),) * 2
    venues = np.where(own.hosted, np.where(first, "home", "away"), "neutral").tolist()
    members = np.split(entries.team, entries.first_member[1:-1]) if not entries.solo else []
    partners = [[own.teams[each] for each in members[side] if each != team] for side in sides if members]
    return {
        **({"partner": [" / ".join(names) or None for names in partners]} if partners else {}),
        "opponent": entries.names(own.teams, sides ^ 1),
        "opponent_rank": np.where(entries.headcounts == 1, entries.means(standing.rank), np.nan)[sides ^ 1],
        "venue": venues if own.venues_known else [None] * len(own),
        "result": ["LTW"[int(2 * each)] for each in share.tolist()],
        **({} if (own.weight == 1).all() else {"weight": own.weight}),
        "scored": np.where(first, *scores),
        "allowed": np.where(first, *scores[::-1]),
    }


def _races(own: Games, team: int, share: Floats, chance: Floats) -> dict[str, Any]:
    """`share` and `chance` are against each other side in turn."""
    entries, sides = own.entries, _sides_of(own, team)
    contest, rivals = np.repeat(np.arange(len(own)), entries.sizes - 1), entries.sizes - 1
    return {
        "contest": own.titles(),
        "place": 1.0 * entries.spans(own.places)[0][sides],
        "entrants": 1.0 * entries.sizes,
        **({"scored": entries.score[sides]} if own.scored and entries.score is not None else {}),
        "expected_place": 1 + np.bincount(contest, 1 - chance),
        "surprise": np.bincount(contest, share - chance) / rivals,
    }


def _race_table(fields: Mapping[str, Column]) -> Table:
    hidden = {"surprise"} | (set() if fields["date"].blank and fields["contest"].blank else {"week"})
    return Table.of(column for name, column in fields.items() if name not in hidden)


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
    fields: Mapping[str, Column],
    own: Games,
    standing: Standing,
    opponent: Ints,
    share: Floats,
    everyone: dict[str, Floats],
) -> tuple[dict[str, Any], list[str]]:
    """`opponent` is the other side of each game."""
    about: dict[str, Any] = {}
    remarks, (rank_of, rating_of) = [], map(own.entries.means, (standing.rank, standing.rating))
    for key, result, sign in (("best_win", 1, 1), ("worst_loss", 0, -1)):
        about[key] = None
        if len(candidates := np.flatnonzero(share == result)):
            # A provisional opponent's rating says little, so it is never the best win.
            merit = np.where(np.isnan(rank_of[opponent]) & (sign > 0), -np.inf, sign * rating_of[opponent])
            row = candidates[np.argmax(merit[candidates])]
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
    once = np.unique(own.entries.team[np.isin(own.entries.side, opponent)])
    combined = {name: float(everyone[name][once].sum()) for name in ("wins", "losses", "ties")}
    about["opponents_record"] = {
        name: int(total) if total.is_integer() else total for name, total in combined.items()
    }
    remarks.append(f"Opponents' combined record, each counted once: {_record(*combined.values())}.")
    return about, remarks

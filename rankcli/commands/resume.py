"""Looking closer / resume METHOD: Show what each team has achieved, and against whom."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rankcli.choose.fixtures import known_fixtures
from rankcli.choose.teams import listed_teams, require_some, require_teams
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.forecast.coming import Predictor
from rankcli.lazy import Floats, np
from rankcli.model.columns import RANK, RECORD, TEAM, Column, Kind, declare, fill, record_column
from rankcli.model.games import Games
from rankcli.model.ratings import Matchups
from rankcli.model.records import as_of, records, summary
from rankcli.model.report import Report, Table
from rankcli.numerics.keys import totals
from rankcli.rating.logs import Log
from rankcli.rating.places import arrange, provisional_remark
from rankcli.rating.rater import Rater
from rankcli.rating.resumes import MOST_EXACT_GAMES, rpi, strength_of_record
from rankcli.rating.standing import Standing, basis, describe, notes_on, on_record, standing_of
from rankcli.settings.options import Option
from rankcli.settings.shared import MIN_GAMES, ONLY, SORT, TOP, UNCALIBRATED
from rankcli.text import count

_USUAL_BUBBLE = 25
BUBBLE = Option(
    "bubble",
    int,
    "The rank of the team that records are measured against. "
    f"Default: {_USUAL_BUBBLE}, or the middle rank in a league of under {2 * _USUAL_BUBBLE}.",
    at_least=1,
)
COLUMNS = declare(
    RANK,
    TEAM,
    *RECORD,
    Column("sor", Kind.CHANCE, lower_is_better=True),
    Column("wab", decimals=2, signed=True),
    Column("rpi", decimals=3),
    Column("top_wins", Kind.COUNT),
    Column("top_losses", Kind.COUNT, lower_is_better=True),
    Column("best_win", Kind.SIDE),
    Column("worst_loss", Kind.SIDE, minor=True),
    Column("remaining_sos", header="to_come", minor=True),
)


@command(
    "rank resume {method} games.csv --bubble 4",
    "rank resume {method} games.csv --sort sor --top 10",
    options={
        "Resume": (BUBBLE, UNCALIBRATED),
        "Listing": (
            TOP,
            SORT,
            MIN_GAMES,
            replace(ONLY, help="List only these teams, with their ranks among all."),
        ),
    },
)
def resume(
    games: Games,
    rater: Rater,
    predictor: Predictor,
    *,
    bubble: int | None,
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
) -> Report:
    """The result also has `bubble` and `benchmark`, the team of that rank."""
    require_teams(games, "A resume")
    standing, (current, period), size = standing_of(rater, (), min_games), on_record(rater), len(games.teams)
    require_some(listed := listed_teams(games, only) & standing.listed)
    bubble, benchmark = _benchmark(standing, games.teams, bubble)
    log = Log.of(rater.games.take(current))
    opponent, weight, record = (
        log.games.entries.team[log.side ^ 1],
        log.games.weight[log.game],
        records(log.games),
    )

    # The benchmark takes the team's place, at the same venue.
    hosted, visiting = log.games.hosted[log.game], log.games.hosted[log.game] & (log.side % 2 == 1)
    kinds, kind = np.unique(4 * opponent + 2 * hosted + visiting, return_inverse=True)
    other, away = kinds // 4, kinds % 2 == 1
    if not rater.forgets and games.time is not None:
        # A ranking that counts every game alike must not be judged by today's form.
        predictor = replace(predictor, setup=replace(predictor.setup, half_life=0.0))
    made = predictor.forecast(
        Matchups(np.where(away, other, benchmark), np.where(away, benchmark, other), kinds % 4 > 1)
    )
    chances = np.column_stack([made.columns[name] for name in ("p_home", "p_draw", "p_away")])
    chances = np.where(away[:, None], chances[:, ::-1], chances)[kind]
    wins, played = record["wins"] + record["ties"] / 2, np.where(record["games"] > 0, 1, np.nan)
    sor, rough = strength_of_record(log.team, chances, weight, wins)

    at_the_top = weight * (standing.rank[opponent] <= bubble)
    standouts = {
        name: np.append(opponent, -1)[log.standouts(standing, wins=name == "best_win")]
        for name in ("best_win", "worst_loss")
    }
    columns: dict[str, Any] = {
        "rank": standing.rank,
        "team": games.teams,
        **{name: record[name] for name in ("wins", "losses", "ties")},
        "sor": played * sor,
        "wab": played * (wins - totals(log.team, weight * (chances @ [1, 0.5, 0]), size)),
        "rpi": rpi(log.team, opponent, log.share, weight, size),
        "top_wins": totals(log.team, at_the_top * (log.share == 1), size),
        "top_losses": totals(log.team, at_the_top * (log.share == 0), size),
        **{
            name: [games.teams[at] if at >= 0 else "" for at in each.tolist()]
            for name, each in standouts.items()
        },
        "remaining_sos": _remaining(games, standing),
    }
    rows = arrange(standing.order(games.teams, listed), standing.rank, columns, COLUMNS, sort, top)
    fields = fill(COLUMNS, columns, rows)
    for name, teams in standouts.items():
        names, ranks = fields[name].values, RANK.of(np.append(standing.rank, np.nan)[teams[rows]]).values
        labels = [f"{rank} {each}" if rank else each for each, rank in zip(names, ranks, strict=True)]
        fields[name] = replace(fields[name], values=[each or None for each in names], labels=labels)
    fields["remaining_sos"] = replace(
        fields["remaining_sos"], scale=standing.rating[standing.listed].tolist()
    )
    remarks = [
        f"The benchmark is {games.teams[benchmark]}, ranked {standing.rank[benchmark]:.0f}. SOR is its "
        "chance of doing as well in the team's games, and WAB is the team's wins less those that it would "
        "expect."
    ]
    remarks += [f"The resumes are of {period}."] * bool(period)
    remarks += [
        f"SOR is a normal approximation for {count(int(rough[rows].sum()), 'team')}, with over "
        f"{MOST_EXACT_GAMES:,} games or with fractions of one."
    ] * bool(rough[rows].any())
    table = _table(fields, bubble)
    return Report(
        as_of(rater.games, "Resumes"),
        fields,
        summary(rater.games, len(standing.fit.teams)),
        remarks + provisional_remark(int(np.isnan(standing.rank[rows]).sum())),
        list(dict.fromkeys([*notes_on(rater, games, standing), *made.notes])),
        describe(rater, standing.fit) | {"bubble": bubble, "benchmark": games.teams[benchmark]},
        [table],
        [table],
        basis=basis(rater),
    )


def _benchmark(standing: Standing, names: Sequence[str], bubble: int | None) -> tuple[int, int]:
    """Its place, and its number."""
    ranked = standing.order(names, ~np.isnan(standing.rank))
    bubble = bubble or max(min(_USUAL_BUBBLE, (len(ranked) + 1) // 2), 1)
    if bubble > len(ranked):
        raise DataError(
            f"The benchmark is ranked {bubble}, and the ranking has {count(len(ranked), 'team')}. "
            "Give a smaller --bubble or --min-games."
        )
    return bubble, int(ranked[bubble - 1])


def _remaining(games: Games, standing: Standing) -> Floats:
    """The mean rating of the opponents to come that have one."""
    log = Log.of(known_fixtures(games))
    ratings = log.opposing(standing.rating)
    sums, known = (
        totals(log.team, each, len(games.teams)) for each in (np.nan_to_num(ratings), ~np.isnan(ratings))
    )
    return sums / np.where(known > 0, known, np.nan)


def _table(fields: Mapping[str, Column], bubble: int) -> Table:
    def values(*names: str) -> list[Sequence[float]]:
        return [fields[name].values for name in names]

    return Table.of(
        [
            fields["rank"],
            fields["team"],
            record_column("record", *values("wins", "losses", "ties")),
            *(fields[name] for name in ("sor", "wab", "rpi")),
            record_column(f"top {bubble}", *values("top_wins", "top_losses")),
            *(fields[name] for name in ("best_win", "worst_loss", "remaining_sos")),
        ]
    )

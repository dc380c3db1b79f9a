"""METHOD: Rate and rank the teams."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from rankcli.choose.sections import Sections, about_games, game_sections, team_sections
from rankcli.commands import command
from rankcli.errors import PluginError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.columns import RANK, RECORD, TEAM, Column, Kind, declare, fill
from rankcli.model.games import Games
from rankcli.model.records import as_of, records, summary
from rankcli.model.report import Report
from rankcli.numerics.keys import totals
from rankcli.rating.boards import boards, in_sections, section_field
from rankcli.rating.display import ranking_drawing, ranking_table
from rankcli.rating.intervals import interval_columns
from rankcli.rating.movement import Movement, comings_and_goings, earlier_ranking
from rankcli.rating.places import arrange, provisional_remark
from rankcli.rating.rater import Fit, Rater, make_rater
from rankcli.rating.standing import Standing, basis, describe, notes_on, on_record, stand, standing_of
from rankcli.read.audit import findings
from rankcli.settings.options import SEED, Option
from rankcli.settings.shared import BY, LISTING, MOVEMENT, PLOT
from rankcli.text import count, listing

_INTERVALS = ("--intervals", lambda settings: settings["intervals"])
UNCERTAINTY = (
    Option("intervals", bool, "Add 95% intervals for each rating and rank."),
    Option(
        "cluster",
        str,
        "Resample whole groups of games, such as prompts or voters.",
        metavar="COLUMN",
        needs=_INTERVALS,
    ),
    Option(
        "resamples",
        int,
        "How many times to resample, where intervals are bootstrapped.",
        200,
        at_least=40,
        at_most=100_000,
        needs=_INTERVALS,
    ),
    replace(SEED, needs=_INTERVALS),
)
COLUMNS = declare(
    RANK,
    TEAM,
    Column("rating"),
    *RECORD,
    Column("mean_place", header="place", decimals=2, lower_is_better=True),
    Column("sos"),
    Column("group", Kind.COUNT, lower_is_better=True),
    Column("low"),
    Column("high"),
    replace(RANK, name="rank_best"),
    replace(RANK, name="rank_worst"),
    Column("change", Kind.CHANGE),
    replace(RANK, name="overall_rank"),
    Column("mean_rating"),
)


@dataclass(frozen=True)
class _Wishes:
    top: int | None
    sort: str | None
    min_games: int | None
    only: Sequence[str]
    intervals: Callable[[Rater, Fit, Ints], tuple[dict[str, Floats], str, list[str]]] | None


@command(
    "rank {method} games.csv",
    "rank {method} games.csv --stat yards --top 5 -o ranking.csv",
    options={
        "Listing": (*LISTING, BY),
        "Movement and uncertainty": (*MOVEMENT, *UNCERTAINTY),
        "Writing": [PLOT],
    },
)
def rank(
    games: Games,
    rater: Rater,
    *,
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
    by: str | Sections | None,
    previous: Path | Report | None,
    movement: bool,
    intervals: bool,
    cluster: str | None,
    resamples: int,
    seed: int,
) -> Report:
    bounds = partial(interval_columns, cluster=cluster, resamples=resamples, seed=seed) if intervals else None
    wishes = _Wishes(top, sort, min_games, only, bounds)
    if not (isinstance(by, str) and by and about_games(games, by)):
        sections = team_sections(games, by) if isinstance(by, str) else by
        return _ranking(games, rater, wishes, Movement(previous, movement), sections)

    def board(some: Games, which: tuple[str, str]) -> Report:
        return _ranking(some, make_rater(rater.setup, some), wishes, Movement(previous, movement, which))

    return boards("Ranking", games, game_sections(games, by), board)


def _ranking(
    games: Games, rater: Rater, wishes: _Wishes, since: Movement, by: Sections | None = None
) -> Report:
    standing, used = standing_of(rater, wishes.only, wishes.min_games), rater.games
    fit, size, ranked = standing.fit, len(games.teams), ~np.isnan(standing.rank)
    ranks, (current, period) = standing.within(by).rank, on_record(rater)
    columns: dict[str, Any] = {
        "rank": ranks,
        "team": games.teams,
        "rating": standing.rating,
        **records(used.take(current)),
    }
    opponents = (rater.credits.take(current) if period else rater.credits).opposition(
        np.nan_to_num(standing.rating)
    )
    columns["sos"] = opponents / np.where(columns["games"] > 0, columns["games"], np.nan)
    if clash := set(fit.ratings.extras) & set(COLUMNS):
        raise PluginError(
            rater.method.name, f"has an extra column '{min(clash)}', which rank already writes."
        )
    columns |= {name: fit.spread(values, size) for name, values in fit.ratings.extras.items()}
    notes, graph = notes_on(rater, games, standing), fit.credits.graph
    if graph.groups.any():
        groups = findings.describe_groups(graph, fit.credits.teams)[0]
        columns["group"] = fit.spread(groups * 1.0, size)
    about = describe(rater, fit)
    if rater.method.prior_scale:
        about["fitted"]["draw_rate"] = used.draw_rate
    if wishes.intervals:
        bounds, about["intervals"], interval_notes = wishes.intervals(rater, fit, standing.tables(by))
        columns |= bounds
        notes += interval_notes

    def rank_earlier(earlier: Bools) -> Floats:
        credits = rater.credits.take(earlier)
        return stand(rater, rater.fit(credits), credits, standing.listed, wishes.min_games).within(by).rank

    before, movement_notes = earlier_ranking(used, rater.method.name, since, rank_earlier, by)
    columns |= since.column(before, ranks)
    if by:
        columns |= {"overall_rank": standing.rank, "mean_rating": _mean_ratings(standing, by)}

    declared = COLUMNS | {
        name: Column(name, lower_is_better=name in rater.method.lower_is_better)
        for name in fit.ratings.extras
    }
    order = standing.order(games.teams)
    # The strongest section comes first, and teams that have none last.
    merit = np.nan_to_num(columns.get("mean_rating", 0), nan=-np.inf)
    rows, parts = in_sections(
        order, by, lambda some: arrange(some, ranks, columns, declared, wishes.sort, wishes.top), merit
    )
    remarks = provisional_remark(int((~ranked[rows]).sum()), by is not None)
    if wishes.min_games is None and rater.unranked(rater.credits)[rows].any():
        remarks.append("Teams from outside the league, or that have left it, are provisional too.")
    if period:
        remarks.append(f"The record and sos are of {period}.")
        about["record_of"] = period
    if before is not None:
        moved, moved_remarks = comings_and_goings(before, games.teams, ranks, rows, wishes.top)
        about, remarks = about | moved, moved_remarks + remarks
    fields = fill(declared, columns, rows)
    # Rounding and bars go by everyone who is ranked, so that --top does not change them.
    scale = standing.rating[ranked if ranked.any() else standing.listed].tolist()
    for name in fields.keys() & {
        "rating",
        "sos",
        "low",
        "high",
        "mean_rating",
        *rater.method.on_rating_scale,
    }:
        fields[name] = replace(fields[name], scale=scale)
    tables = ranking_table(fields, scale, set(about.get("new", ()))).parted(parts)
    if by:
        fields |= section_field(by, fields, rows)
    return Report(
        as_of(used, "Ranking"),
        fields,
        summary(used, len(fit.teams)) + _fitted_summary(about["fitted"]),
        remarks,
        [*notes, *movement_notes],
        about,
        tables=tables,
        printed=tables,
        drawing=ranking_drawing(fields, rater.method.plotted),
        basis=basis(rater),
    )


def _mean_ratings(standing: Standing, by: Sections) -> Floats:
    """For each team, the mean of its section's rated teams."""
    rated = ~np.isnan(standing.rating) & (by.codes >= 0)
    sums, sizes = (totals(by.codes[rated], each, len(by) + 1) for each in (standing.rating[rated], None))
    return (sums / np.where(sizes > 0, sizes, np.nan))[by.codes]


def _fitted_summary(fitted: Mapping[str, Any]) -> str:
    parts = [f"home edge {fitted['home_edge']:.3g}"] if abs(fitted.get("home_edge", 0)) > 1e-9 else []
    parts += [f"half-life {count(round(fitted['half_life']), 'day')}"] if "half_life" in fitted else []
    parts += [f"also learning from {listing(fitted['also'])}"] if fitted.get("also") else []
    if abs(size_edge := fitted.get("size_edge", 0)) > 1e-6:
        parts.append(f"{size_edge:+.3g} for each extra player")
    parts += [
        f"with {name}" + ("" if isinstance(value, dict) else f" at {value:+.3g} a unit")
        for name, value in fitted.get("with", {}).items()
    ]
    return "".join(f", {part}" for part in parts)

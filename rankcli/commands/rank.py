"""METHOD: Rate and rank the teams."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rankcli.commands import command
from rankcli.errors import PluginError
from rankcli.lazy import Bools, Floats, np
from rankcli.model.columns import RANK, RECORD, TEAM, Column, Kind, declare, fill
from rankcli.model.drawings import Dots, Drawing, Scatter
from rankcli.model.games import Games
from rankcli.model.records import records, summary
from rankcli.model.report import Report, Table
from rankcli.rating.intervals import interval_columns
from rankcli.rating.movement import comings_and_goings, earlier_ranking
from rankcli.rating.places import arrange, provisional_remark
from rankcli.rating.rater import Rater
from rankcli.rating.standing import Standing, describe, stand, standing_of, title
from rankcli.read.audit import findings
from rankcli.settings.options import SEED, Option
from rankcli.settings.shared import LISTING, PLOT
from rankcli.text import count, listing

_INTERVALS = ("--intervals", lambda settings: settings["intervals"])
MOVEMENT = (
    Option(
        "previous",
        Path,
        "Show places gained since this saved ranking. It may be the -o file.",
        rival="movement",
    ),
    Option("movement", bool, "Show places gained since a week earlier in the same games.", rival="previous"),
)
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
)


@command(
    "rank {method} games.csv",
    "rank {method} games.csv --stat yards --top 5 -o ranking.csv",
    options={"Listing": LISTING, "Movement and uncertainty": (*MOVEMENT, *UNCERTAINTY), "Writing": [PLOT]},
)
def rank(
    games: Games,
    rater: Rater,
    *,
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
    previous: Path | Report | None,
    movement: bool,
    intervals: bool,
    cluster: str | None,
    resamples: int,
    seed: int,
) -> Report:
    standing, used = standing_of(rater, only, min_games), rater.games
    fit, size, ranked = standing.fit, len(games.teams), ~np.isnan(standing.rank)
    columns: dict[str, Any] = {
        "rank": standing.rank,
        "team": games.teams,
        "rating": standing.rating,
        **records(used),
    }
    opponents = rater.credits.opposition(np.nan_to_num(standing.rating))
    columns["sos"] = opponents / np.where(columns["games"] > 0, columns["games"], 1)
    if clash := set(fit.ratings.extras) & set(COLUMNS):
        raise PluginError(
            rater.method.name, f"has an extra column '{min(clash)}', which rank already writes."
        )
    columns |= {name: fit.spread(values, size) for name, values in fit.ratings.extras.items()}
    notes = [*used.notes, *findings.warnings(games), *_unrated(games, standing), *fit.ratings.notes]
    groups, group_notes = findings.describe_groups(fit.credits.graph, fit.credits.teams)
    if group_notes:
        columns["group"] = fit.spread(groups * 1.0, size)
    about = describe(rater, fit)
    if intervals:
        bounds, about["intervals"], interval_notes = interval_columns(
            rater, fit, ranked, cluster, resamples, seed
        )
        columns |= bounds
        notes += interval_notes

    def rank_earlier(earlier: Bools) -> Floats:
        credits = rater.credits.take(earlier)
        return stand(rater.fit(credits), credits.games, standing.listed, min_games).rank

    before, movement_notes = earlier_ranking(rater, previous, movement, rank_earlier)
    if previous is not None or movement:
        columns["change"] = (np.nan if before is None else before.ranks) - standing.rank

    order = standing.order(games.teams)
    declared = COLUMNS | {
        name: Column(name, lower_is_better=name in rater.method.lower_is_better)
        for name in fit.ratings.extras
    }
    rows = arrange(order, standing.rank, columns, declared, sort, top)
    remarks = provisional_remark(int((~ranked[rows]).sum()))
    if before is not None:
        moved, moved_remarks = comings_and_goings(before, games.teams, standing.rank, rows, top)
        about, remarks = about | moved, moved_remarks + remarks
    fields = fill(declared, columns, rows)
    # Rounding and bars go by everyone who is ranked, so that --top does not change them.
    scale = standing.rating[ranked if ranked.any() else standing.listed].tolist()
    for name in fields.keys() & {"rating", "sos", "low", "high", *rater.method.on_rating_scale}:
        fields[name] = replace(fields[name], scale=scale)
    table = _table(fields, scale, set(about.get("new", ())))
    return Report(
        title(rater),
        fields,
        summary(used, len(fit.teams)) + _fitted_summary(about["fitted"]),
        remarks,
        [*notes, *group_notes, *movement_notes],
        about,
        tables=[table],
        printed=[table],
        drawing=_drawing(fields, rater.method.plotted),
    )


def _table(fields: Mapping[str, Column], scale: Sequence[float], new: Collection[str]) -> Table:
    """With bars, and with the record and the span of ranks in a column each."""
    shown = dict(fields)
    ranks, ratings = fields["rank"].values, fields["rating"].values
    low, span = min(scale), max(scale) - min(scale)
    level = span <= 1e-9 * abs(low) + 1e-12
    bars = [
        rank and (1.0 if level else 0.04 + 0.96 * (rating - low) / span)
        for rank, rating in zip(ranks, ratings, strict=True)
    ]
    shown["rating"] = replace(shown["rating"], bars=bars)
    games, *tallies = (shown.pop(column.name).values for column in RECORD)
    shares = [(won + tied / 2) / played for played, won, _, tied in zip(games, *tallies, strict=True)]
    tallies = tallies[: 2 + any(tallies[2])]
    form = "-".join("{}" if isinstance(tally[0], int) else "{:.1f}" for tally in tallies)
    shown["record"] = Column("record", values=shares, labels=list(map(form.format, *tallies)))
    if "mean_place" in shown:
        # Nearly every entrant loses nearly every race, so a record would say little.
        del shown["record"]
        shown["games"], shown["wins"] = replace(fields["games"], name="starts"), fields["wins"]
        shown["place"] = replace(shown.pop("mean_place"), name="place")
    if "rank_best" in shown:
        best, worst = shown.pop("rank_best").values, shown.pop("rank_worst").values
        spans = [None if one == other else f"{one}–{other}" for one, other in zip(best, worst, strict=True)]
        shown["ranks"] = Column("ranks", Kind.COUNT, values=best, labels=spans)
    if change := shown.get("change"):
        entries = zip(change.values, fields["team"].values, strict=True)
        shown["change"] = replace(
            change, labels=["new" if gain is None and team in new else None for gain, team in entries]
        )
        if shown["change"].blank:
            del shown["change"]
    first = (
        "rank",
        "change",
        "team",
        "rating",
        "low",
        "high",
        "ranks",
        "record",
        "games",
        "wins",
        "place",
        "sos",
    )
    return Table([shown[name] for name in dict.fromkeys([*first, *shown]) if name in shown])


def _drawing(fields: Mapping[str, Column], plotted: tuple[str, str] | None) -> Drawing:
    """Of the teams that have a rank, which come first, if any do."""
    ranks = fields["rank"].values
    drawn = slice(len(ranks) - ranks.count(None) or None)
    own = {name: column.of(column.values[drawn]) for name, column in fields.items()}
    if plotted and "low" not in own:
        return Scatter(own["team"].values, own[plotted[0]], own[plotted[1]])
    interval = (own["low"].values, own["high"].values) if "low" in own else None
    return Dots(own["team"].values, own["rank"].values, own["rating"].values, interval)


def _fitted_summary(fitted: Mapping[str, Any]) -> str:
    parts = [f"home edge {fitted['home_edge']:.3g}"] if abs(fitted.get("home_edge", 0)) > 1e-9 else []
    parts += [f"half-life {count(round(fitted['half_life']), 'day')}"] if "half_life" in fitted else []
    parts += [f"also learning from {listing(fitted['also'])}"] if fitted.get("also") else []
    parts += [f"{fitted['size_edge']:+.3g} for each extra player"] if "size_edge" in fitted else []
    parts += [
        f"with {name}" + ("" if isinstance(value, dict) else f" at {value:+.3g} a unit")
        for name, value in fitted.get("with", {}).items()
    ]
    return "".join(f", {part}" for part in parts)


def _unrated(games: Games, standing: Standing) -> list[str]:
    """Teams that played, but only in games that were left out."""
    unrated = np.isnan(standing.rating)
    if not unrated.any():
        return []
    unrated &= games.take(games.played).taking_part()
    names = [games.teams[team] for team in np.flatnonzero(unrated).tolist()]
    return [f"No game is left to rate {listing(names)} by, so the ranking does not list them."] * bool(names)

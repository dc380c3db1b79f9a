"""The ranking: ratings with ranks, records and strength of schedule."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rankcli.errors import PluginError
from rankcli.lazy import Bools, Floats, np
from rankcli.model.credits import weigh
from rankcli.model.games import Games
from rankcli.model.records import records, summary
from rankcli.model.report import Report, rows_of
from rankcli.rating.intervals import intervals
from rankcli.rating.movement import earlier_ranking, movement
from rankcli.rating.places import arrange, provisional_remark
from rankcli.rating.rater import Rater
from rankcli.rating.standing import Standing, describe, stand, standing_of, title
from rankcli.read.audit import findings
from rankcli.text import count, listing

_COUNTS = frozenset({"rank", "games", "wins", "losses", "ties", "group", "change", "rank_best", "rank_worst"})
_LOWER_IS_BETTER = frozenset({"rank", "losses", "group", "rank_best", "rank_worst", "sd"})


def ranking(games: Games, rater: Rater, settings: Mapping[str, Any]) -> Report:
    standing, used = standing_of(rater, settings), rater.games
    fit, size, ranked = standing.fit, len(games.teams), ~np.isnan(standing.rank)
    columns: dict[str, Any] = {
        "rank": standing.rank,
        "team": games.teams,
        "rating": standing.rating,
        **records(used),
    }
    met, rating = rater.credits.pairs(), np.nan_to_num(standing.rating)
    opponents = met.graph.total(weigh(rating[met.away], met.weight), weigh(rating[met.home], met.weight))
    columns["sos"] = opponents / np.where(columns["games"] > 0, columns["games"], 1)
    if clash := set(fit.ratings.extras) & {*columns, *_COUNTS, "low", "high"}:
        raise PluginError(
            rater.method.name, f"has an extra column '{min(clash)}', which rank already writes."
        )
    columns |= {name: fit.spread(values, size) for name, values in fit.ratings.extras.items()}
    notes = [*used.notes, *findings.warnings(games), *_unrated(games, standing), *fit.ratings.notes]
    groups, group_notes = findings.describe_groups(fit.credits.graph, fit.credits.teams)
    if group_notes:
        columns["group"] = fit.spread(groups * 1.0, size)
    about = describe(rater, fit)
    if settings["intervals"]:
        bounds, about["intervals"], interval_notes = intervals(rater, fit, ranked, settings)
        columns |= bounds
        notes += interval_notes

    def rank_earlier(earlier: Bools) -> Floats:
        credits = rater.credits.take(earlier)
        return stand(rater.fit(credits), credits.games, standing.listed, settings["min_games"]).rank

    before, movement_notes = earlier_ranking(rater, settings, rank_earlier)
    if settings["previous"] is not None or settings["movement"]:
        columns["change"] = (np.nan if before is None else before.ranks) - standing.rank

    order = standing.order(games.teams)
    rows = arrange(
        order, standing.rank, columns, settings, {*_LOWER_IS_BETTER, *rater.method.lower_is_better}
    )
    remarks = provisional_remark(int((~ranked[rows]).sum()))
    if before is not None:
        moved, moved_remarks = movement(before, games.teams, standing.rank, rows, settings["top"])
        about, remarks = about | moved, moved_remarks + remarks
    return Report(
        "ranking",
        title(rater),
        rows_of(columns, rows, whole=_COUNTS),
        summary(used, len(fit.teams)) + _fitted_summary(about["fitted"]),
        remarks,
        [*notes, *group_notes, *movement_notes],
        about,
        {"field": standing.rating[ranked if ranked.any() else standing.listed].tolist()},
    )


def _fitted_summary(fitted: Mapping[str, Any]) -> str:
    parts = [f"home edge {fitted['home_edge']:.3g}"] if abs(fitted.get("home_edge", 0)) > 1e-9 else []
    parts += [f"half-life {count(round(fitted['half_life']), 'day')}"] if "half_life" in fitted else []
    parts += [f"also learning from {listing(fitted['also'])}"] if fitted.get("also") else []
    return "".join(f", {part}" for part in parts)


def _unrated(games: Games, standing: Standing) -> list[str]:
    """Teams that played, but only in games that were left out."""
    unrated = np.isnan(standing.rating)
    if not unrated.any():
        return []
    unrated &= games.take(games.played).taking_part()
    names = [games.teams[team] for team in np.flatnonzero(unrated).tolist()]
    return [f"No game is left to rate {listing(names)} by, so the ranking does not list them."] * bool(names)

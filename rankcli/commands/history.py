"""Ratings and ranks after each week."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rankcli.lazy import np
from rankcli.model.games import Games
from rankcli.model.periods import weekly_periods
from rankcli.model.records import summary
from rankcli.model.report import Report, plain
from rankcli.progress import track
from rankcli.rating.places import arrange, listing_order
from rankcli.rating.rater import Rater, by_first_appearance
from rankcli.rating.standing import describe, stand, standing_of, title
from rankcli.rating.values import Settings
from rankcli.read.audit import findings


def history(games: Games, rater: Rater, settings: Settings) -> Report:
    periods = weekly_periods(rater.games, "A history")
    final = standing_of(rater, settings)
    shown = np.zeros(len(games.teams), bool)
    shown[
        arrange(
            listing_order(games.teams, final.listed, final.rank, -final.rating), final.rank, {}, settings, ()
        )
    ] = True
    credits, teams = by_first_appearance(rater)
    columns: dict[str, list[Any]] = {"period": [], "team": [], "rank": [], "rating": []}
    state, rescued = None, 0
    for period, name in enumerate(track(periods.names, "Rating each week")):
        standing = final
        if period < len(periods.names) - 1:
            so_far = periods.index <= period
            # A game that was put off leaves a hole in the order, which a running state cannot have.
            in_order = bool(so_far[: so_far.sum()].all())
            fit = rater.fit(credits.take(so_far), state if in_order else final.fit.ratings.settled)
            state = fit.ratings.state if in_order else state
            rescued += bool(set(fit.ratings.notes) - set(final.fit.ratings.notes))
            played = rater.credits.take(so_far).games
            standing = stand(
                replace(fit, teams=teams[fit.teams]), played, final.listed, settings["min_games"]
            )
        rows = listing_order(games.teams, standing.listed & shown, standing.rank, -standing.rating)
        columns["period"] += [name] * len(rows)
        columns["team"] += [games.teams[row] for row in rows.tolist()]
        columns["rank"] += plain(standing.rank[rows], whole=True)
        columns["rating"] += plain(standing.rating[rows])
    return Report(
        "history",
        f"{title(rater)}, week by week",
        columns,
        summary(rater.games, len(final.fit.teams)),
        [
            f"{rescued:,} of the earlier weeks had too few games for the plain method; rank one with "
            "--until-week to see its note."
        ]
        * bool(rescued),
        [*rater.games.notes, *findings.warnings(games), *final.fit.ratings.notes],
        describe(rater, final.fit),
    )

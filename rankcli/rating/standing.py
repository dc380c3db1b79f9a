"""One fit as a ranking of every team."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rankcli.choose.sections import Sections
from rankcli.choose.teams import listed_teams, require_some
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.contests import Contests
from rankcli.model.games import Games
from rankcli.model.periods import this_season
from rankcli.model.records import games_used, thin_records
from rankcli.rating.places import listing_order, ranks_among, ranks_within
from rankcli.rating.rater import Fit, Rater
from rankcli.read.audit import findings
from rankcli.text import listing


@dataclass(frozen=True, eq=False)
class Standing:
    """One fit, for every team of the file. Unrated teams have a NaN rating; provisional ones a NaN rank."""

    fit: Fit
    rating: Floats
    rank: Floats
    listed: Bools

    def tables(self, by: Sections | None) -> Ints:
        """Each ranked team's section, and -1 for the rest."""
        return np.where(np.isnan(self.rank), -1, by.with_blanks if by else 0)

    def within(self, by: Sections | None) -> Standing:
        """With ranks that count from 1 in each section."""
        return replace(self, rank=ranks_within(self.rating, self.tables(by))) if by else self

    def order(self, names: Sequence[str], among: Bools | bool = True) -> Ints:
        """The listed teams from the top: those with a rank, then the provisional. Equals go by name."""
        places = ranks_among(self.rating, ~np.isnan(self.rating))
        return listing_order(names, self.listed & among, self.rank, places)


def stand(rater: Rater, fit: Fit, so_far: Contests, wanted: Bools, min_games: int | None) -> Standing:
    """`so_far` are the contests of the fit, in the file's numbers."""
    rating = fit.spread(fit.ratings.values, so_far.size)
    listed, provisional = wanted & ~np.isnan(rating), thin_records(so_far.games, min_games)
    if min_games is None:
        provisional = provisional | rater.unranked(so_far)
    return Standing(fit, rating, ranks_among(rating, listed & ~provisional), listed)


def standing_of(rater: Rater, only: Sequence[str], min_games: int | None) -> Standing:
    standing = stand(rater, rater.final, rater.credits, listed_teams(rater.games, only), min_games)
    require_some(standing.listed)
    return standing


def on_record(rater: Rater) -> tuple[Bools, str]:
    """The games that records are of; and words for them, if a ranking that forgets leaves some out."""
    games = rater.games
    if rater.forgets:
        current, period = this_season(games)
        return current, period * (not current.all())
    return np.ones(len(games), bool), ""


def notes_on(rater: Rater, games: Games, standing: Standing) -> list[str]:
    """All that should be said of a ranking of these games, whichever command shows it."""
    fit = standing.fit
    return [
        *rater.games.notes,
        *findings.warnings(games),
        *_unrated(games, standing),
        *fit.ratings.notes,
        *findings.describe_groups(fit.credits.graph, fit.credits.teams)[1],
    ]


def _unrated(games: Games, standing: Standing) -> list[str]:
    """Teams that played, but only in games that were left out."""
    unrated = np.isnan(standing.rating)
    if not unrated.any():
        return []
    unrated &= games.take(games.played).taking_part()
    names = [games.teams[team] for team in np.flatnonzero(unrated).tolist()]
    return [f"No game is left to rate {listing(names)} by, so the ranking does not list them."] * bool(names)


def basis(rater: Rater) -> str:
    return f"Rated by {rater.method.name} on {rater.credits.stat}"


def describe(rater: Rater, fit: Fit) -> dict[str, Any]:
    fitted = {name: value() if callable(value) else value for name, value in fit.ratings.fitted.items()}
    return {
        "method": rater.method.name,
        "stat": rater.credits.stat,
        "options": rater.describe(),
        "fitted": fitted | ({"half_life": fit.half_life} if fit.half_life else {}),
        "games": games_used(rater.games),
    }

"""Everything that the pages are made from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rankcli.lazy import Floats, np
from rankcli.model.games import Games
from rankcli.model.periods import weekly_periods
from rankcli.model.report import Report
from rankcli.pages.words import Words
from rankcli.rating.rater import Rater
from rankcli.rating.standing import Standing
from rankcli.rating.weeks import weekly_standings

MOST_WEEKS = 60


@dataclass(frozen=True, eq=False)
class Weeks:
    """Each team's rank and rating after each of the latest weeks."""

    names: Sequence[int | str]
    ranks: Floats
    ratings: Floats

    @classmethod
    def of(cls, rater: Rater, final: Standing, min_games: int | None) -> Weeks:
        periods = weekly_periods(rater.games, "A trend")
        first = max(len(periods.names) - MOST_WEEKS, 0)
        weeks = [
            (each.rank, each.rating) for each in weekly_standings(rater, periods, final, min_games, first)
        ]
        ranks, ratings = np.transpose(weeks, (1, 2, 0))
        return cls(periods.names[first:], ranks, ratings)


@dataclass(frozen=True, eq=False)
class Material:
    """`ranking` lists everyone in the `standing`. `reports` are the other commands', under their pages."""

    games: Games
    rater: Rater
    standing: Standing
    ranking: Report
    weeks: Weeks | None
    reports: Mapping[str, Report]

    @cached_property
    def words(self) -> Words:
        return Words.of(self.games)

    @cached_property
    def number(self) -> dict[str, int]:
        return {name: team for team, name in enumerate(self.games.teams)}

    @cached_property
    def played(self) -> Games:
        """The latest first, and with those that were not rated."""
        return self.games.take(np.flatnonzero(self.games.played)[::-1])

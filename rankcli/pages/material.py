"""Everything that the pages are made from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rankcli.choose.sections import Sections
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
    def of(cls, rater: Rater, final: Standing, min_games: int | None, divisions: Sections | None) -> Weeks:
        periods = weekly_periods(rater.games, "A trend")
        first = max(len(periods.names) - MOST_WEEKS, 0)
        weeks = [
            (each.within(divisions).rank, each.rating)
            for each in weekly_standings(rater, periods, final, min_games, first)
        ]
        ranks, ratings = np.transpose(weeks, (1, 2, 0))
        # A team that has left has no story after its last game.
        last, (team, game) = np.zeros(len(ranks), np.intp), rater.games.appearances()
        np.maximum.at(last, team, periods.index[game])
        ratings[np.isnan(final.rank)[:, None] & (np.arange(first, len(periods.names)) > last[:, None])] = (
            np.nan
        )
        return cls(periods.names[first:], ranks, ratings)


@dataclass(frozen=True, eq=False)
class Material:
    """`ranking` lists everyone in the `standing`. `reports` are the other commands', under their pages.

    Ranks are within the `divisions`, if there are any.
    """

    games: Games
    rater: Rater
    standing: Standing
    ranking: Report
    weeks: Weeks | None
    reports: Mapping[str, Report]
    divisions: Sections | None

    @cached_property
    def words(self) -> Words:
        table = self.reports.get("standings")
        draws = table is not None and "D" in (column.name for column in table.shown[0].columns)
        return Words.of(self.games, draws)

    @property
    def forfeit_remark(self) -> list[str]:
        left_out = self.played.forfeit.any() and not self.rater.games.forfeit.any()
        return ["The ratings and records leave out forfeits."] * bool(left_out)

    @cached_property
    def number(self) -> dict[str, int]:
        return {name: team for team, name in enumerate(self.games.teams)}

    @cached_property
    def played(self) -> Games:
        """The latest first, and with those that were not rated."""
        return self.games.take(np.flatnonzero(self.games.played)[::-1])

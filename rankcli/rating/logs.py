"""Games as each of their teams saw them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rankcli.lazy import Floats, Ints, np
from rankcli.model.columns import Column, Kind, declare
from rankcli.model.games import Games
from rankcli.rating.standing import Standing

COLUMNS = declare(
    Column("date", Kind.DATE),
    Column("week", Kind.COUNT),
    Column("contest", Kind.TEXT),
    Column("entrants", Kind.COUNT, "of"),
    Column("place", Kind.COUNT),
    Column("partner", Kind.SIDE),
    Column("opponent", Kind.NAME),
    Column("opponent_rank", Kind.COUNT, "rank"),
    Column("venue", Kind.TEXT, "at"),
    Column("result", Kind.RESULT),
    Column("weight", Kind.COUNT),
    Column("scored", Kind.COUNT),
    Column("allowed", Kind.COUNT),
)


@dataclass(frozen=True, eq=False)
class Log:
    """A row for each `team` of each game, with its `side` among the games' entries."""

    games: Games
    team: Ints
    side: Ints

    @classmethod
    def of(cls, games: Games, team: int | None = None) -> Log:
        entries = games.entries
        rows = slice(None) if team is None else entries.team == team
        return cls(games, entries.team[rows], entries.side[rows])

    @cached_property
    def game(self) -> Ints:
        return self.games.entries.contest[self.side]

    def own(self, of_first: Floats, of_second: Floats) -> Floats:
        """Of two figures for each game between two sides, the row's."""
        return np.where(self.side % 2 == 0, of_first[self.game], of_second[self.game])

    @cached_property
    def share(self) -> Floats:
        return self.own(self.games.result, 1 - self.games.result)

    def opposing(self, by_team: Floats) -> Floats:
        """The mean over the other side."""
        return self.games.entries.means(by_team)[self.side ^ 1]

    def standouts(self, standing: Standing, wins: bool) -> Ints:
        """For each team, the row of its best win or else of its worst loss; -1 if it has none."""
        merit = self.opposing(standing.rating) * (1 if wins else -1)
        if wins:  # a provisional opponent's rating says little
            merit[np.isnan(self.opposing(standing.rank))] = -np.inf
        rows, found = np.flatnonzero(self.share == wins), np.full(len(self.games.teams), -1)
        rows = rows[np.argsort(-merit[rows], kind="stable")]
        teams, first = np.unique(self.team[rows], return_index=True)
        found[teams] = rows[first]
        return found

    def columns(self, standing: Standing) -> dict[str, Any]:
        games = self.games
        when = {"date": self._by_row(games.dates())}
        when |= {} if games.week is None else {"week": games.week[self.game]}
        return when | (self._places() if games.racing else self._results(standing))

    def _by_row(self, by_game: list[Any]) -> Any:
        return [by_game[game] for game in self.game.tolist()]

    def _places(self) -> dict[str, Any]:
        games, entries = self.games, self.games.entries
        place = np.where(games.played[self.game], entries.spans(games.places)[0][self.side], np.nan)
        return {
            "contest": self._by_row(games.titles()),
            "place": place,
            "entrants": 1.0 * entries.sizes[self.game],
            **({"scored": entries.score[self.side]} if games.scored and entries.score is not None else {}),
        }

    def _results(self, standing: Standing) -> dict[str, Any]:
        games, entries, other = self.games, self.games.entries, self.side ^ 1
        scores = games.stat("points") if games.scored else (np.full(len(games), np.nan),) * 2
        venues = np.where(games.hosted[self.game], np.where(self.side % 2, "away", "home"), "neutral")
        return {
            **({} if entries.solo else {"partner": self._partners()}),
            "opponent": entries.names(games.teams, other),
            "opponent_rank": np.where(entries.headcounts[other] == 1, self.opposing(standing.rank), np.nan),
            "venue": venues.tolist() if games.venues_known else [None] * len(other),
            "result": [None if each != each else "LTW"[int(2 * each)] for each in self.share.tolist()],
            **({} if (games.weight == 1).all() else {"weight": games.weight[self.game]}),
            "scored": self.own(*scores),
            "allowed": self.own(*scores[::-1]),
        }

    def _partners(self) -> list[str | None]:
        entries = self.games.entries
        members = [each.tolist() for each in np.split(entries.team, entries.first_member[1:-1])]
        return [
            " / ".join(self.games.teams[each] for each in members[side] if each != team) or None
            for team, side in zip(self.team.tolist(), self.side.tolist(), strict=True)
        ]


def with_scores(fields: Mapping[str, Column]) -> Column:
    """The result as `W 3-1`."""
    games = zip(*(fields[name].values for name in ("result", "scored", "allowed")), strict=True)
    return replace(
        fields["result"],
        labels=[
            letter if ours is None else f"{letter} {ours:.10g}-{theirs:.10g}"
            for letter, ours, theirs in games
        ],
    )

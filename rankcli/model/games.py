"""Games and fixtures, as the files give them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import IntEnum
from functools import cached_property
from typing import Any

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.entries import Entries, interleave
from rankcli.model.labels import Labels
from rankcli.model.source import Absence, Source
from rankcli.text import listing

EPOCH = date(1970, 1, 1)
# The arrays of `Games` that have an entry for each game.
PER_GAME = (
    "home",
    "away",
    "result",
    "hosted",
    "decided",
    "stage",
    "weight",
    "time",
    "moment",
    "week",
    "recorded",
)


class Decided(IntEnum):
    """How a game was decided. NAMED is a level score beside a winner, with no word on how."""

    REGULATION = 0
    OVERTIME = 1
    SHOOTOUT = 2
    NAMED = 3
    RETIRED = 4
    FORFEIT = 5


class Stage(IntEnum):
    """The part of a season that a game belongs to. It is LEAGUE unless the file says otherwise.

    A KNOCKOUT round is to a CUP what a PLAYOFF is to a LEAGUE.
    """

    LEAGUE = 0
    FRIENDLY = 1
    PLAYOFF = 2
    CUP = 3
    KNOCKOUT = 4


@dataclass(frozen=True)
class DateDoubt:
    """The dates could be day first or month first."""

    message: str
    changes_order: bool


@dataclass(frozen=True, eq=False)
class Games:
    """Games and fixtures, oldest first. `home` is the host where `hosted`, else the side listed first.

    `result` is the home side's share of the win: 1, 1/2 or 0, and NaN for a fixture. With `low_wins` the
    lower score has won, as in golf. `decided` and `stage` hold values of `Decided` and `Stage`. Once results
    are held back, as by --until, `recorded` has them as the file does.

    `time` is in whole days: since 1970 if `dated`, else on a clock made from weeks, day numbers or dates
    without a year. `moment` adds the time of day. It is in UTC where the file's are, and then
    `days_guessed` says that the reader chose where days begin.

    `rows` points into `source`; None means every row, in order. `unlisted` are the teams that a teams
    file should have named and did not, and `strangers` those that it gives each fact of but are in no game.

    Where a game is more than one team against another, `lineups` says who took part, and `home` and `away`
    are only the first names of its first two sides. `entries` serves for games of every kind.
    """

    teams: Sequence[str]
    home: Ints
    away: Ints
    result: Floats
    hosted: Bools
    decided: Ints
    stage: Ints
    weight: Floats
    time: Floats | None
    moment: Floats | None
    week: Floats | None
    season: Labels | None
    source: Source
    dated: bool = False
    venues_known: bool = False
    date_doubt: DateDoubt | None = None
    team_facts: Mapping[str, Sequence[str]] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    unlisted: Sequence[int] = ()
    strangers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    rows: Ints | None = None
    low_wins: bool = False
    days_guessed: bool = False
    lineups: Entries | None = None
    recorded: Floats | None = None

    def __len__(self) -> int:
        return len(self.home)

    @cached_property
    def played(self) -> Bools:
        return ~np.isnan(self.result)

    @cached_property
    def forfeit(self) -> Bools:
        return (self.decided == Decided.FORFEIT) & self.played

    @cached_property
    def knockout(self) -> Bools:
        return (self.stage == Stage.PLAYOFF) | (self.stage == Stage.KNOCKOUT)

    @property
    def draw_rate(self) -> float:
        """Of played games."""
        return float(self.weight[self.result == 0.5].sum() / (self.weight.sum() or 1))

    def as_recorded(self) -> Games:
        """With the results that were held back. No rating or chance may come from these."""
        return self if self.recorded is None else replace(self, result=self.recorded, recorded=None)

    def absences(self) -> list[tuple[Absence, int]]:
        """Each that belongs with these games, and the game beside it."""
        if not (found := self.source.absences()):
            return []
        rows = range(len(self)) if self.rows is None else self.rows.tolist()
        games = {row: game for game, row in enumerate(rows)}
        return [(each, games[each.beside]) for each in found if each.beside in games]

    @cached_property
    def entries(self) -> Entries:
        return Entries.of_games(self.home, self.away) if self.lineups is None else self.lineups

    @property
    def racing(self) -> bool:
        """Whether sides have places, as they do where there may be more than two."""
        return self.lineups is not None and self.lineups.place is not None

    @property
    def places(self) -> Floats:
        """A figure for each side, which is lower for a better finish."""
        place = self.entries.place
        return interleave(1 - self.result, self.result) if place is None else place

    @property
    def scored(self) -> bool:
        """Whether there are points to rate. A race has them only if every entrant does."""
        if not self.racing:
            return "points" in self.source.stats
        score = self.entries.score
        return score is not None and not np.isnan(score[self.played[self.entries.contest]]).any()

    def appearances(self) -> tuple[Ints, Ints]:
        """Each team of each game in turn, and the game."""
        if self.lineups is None:
            return interleave(self.home, self.away), np.arange(len(self)).repeat(2)
        return self.lineups.team, self.lineups.by_member(self.lineups.contest)

    def turnout(self) -> Ints:
        """How many of these games each team is in."""
        columns = (self.home, self.away) if self.lineups is None else (self.lineups.team,)
        return np.sum([np.bincount(each, minlength=len(self.teams)) for each in columns], axis=0)

    def taking_part(self) -> Bools:
        return self.turnout() > 0

    def having(self, teams: Bools) -> Ints:
        """How many of these teams each game has."""
        if self.lineups is None:
            return 1 * teams[self.home] + teams[self.away]
        team, game = self.appearances()
        return np.bincount(game[teams[team]], minlength=len(self))

    def identities(self) -> tuple[Ints, Ints]:
        """A number for each of two sides that tells it from any other. A race has one for its whole field."""
        if self.lineups is None or not len(self):
            return self.home, self.away
        sides = self.lineups.identities()
        if not self.racing:
            return sides[::2], sides[1::2]
        return (np.add.reduceat(sides, self.lineups.first_side[:-1]),) * 2

    def with_lineups(self, lineups: Entries) -> Games:
        home, away = lineups.leaders()
        return replace(self, home=home, away=away, lineups=lineups)

    def numbered(self, number: Ints, teams: Sequence[str]) -> Games:
        lineups = None if self.lineups is None else self.lineups.numbered(number)
        return replace(self, teams=teams, home=number[self.home], away=number[self.away], lineups=lineups)

    def duels(self) -> Games:
        """With each race as a game between every two of its sides, worth one game to each in all."""
        if not self.racing:
            return self
        entries, (first, second) = self.entries, self.entries.pairs()
        game = entries.contest[first]
        pairs = replace(entries, place=None).regrouped(np.full(len(game), 2), interleave(first, second))
        result = (1 + np.sign(self.places[second] - self.places[first])) / 2
        return replace(
            replace(self, lineups=None).take(game).with_lineups(pairs),
            result=np.where(self.played[game], result, np.nan),
            weight=self.weight[game] / (entries.sizes[game] - 1),
        )

    def take(self, which: Bools | Ints) -> Games:
        if which.dtype == bool and which.all():
            return self
        index: Any = np.flatnonzero(which) if which.dtype == bool else which
        taken = {name: array[index] for name in PER_GAME if (array := getattr(self, name)) is not None}
        season = self.season.take(index) if self.season else None
        lineups = None if self.lineups is None else self.lineups.take(index)
        rows = index if self.rows is None else self.rows[index]
        return replace(self, **taken, season=season, rows=rows, lineups=lineups)

    def in_time_order(self) -> Games:
        """Sorted by time, keeping the order where that is the same. Fixtures with no date come last."""
        if self.time is None:
            return self
        keys = [self.time] if self.moment is None else [self.moment, self.time]
        return self if all((key[1:] >= key[:-1]).all() for key in keys) else self.take(np.lexsort(keys))

    @property
    def finest_time(self) -> Floats | None:
        return self.time if self.moment is None else self.moment

    def noting(self, *notes: str) -> Games:
        return replace(self, notes=(*self.notes, *notes))

    def stat(self, name: str) -> tuple[Floats, Floats]:
        """Each side's own figure, NaN where it is blank or the game is not played."""
        home, away = map(self.from_rows, self.source.stats[name]())
        played = self.played
        if played.all():
            return home, away
        return np.where(played, home, np.nan), np.where(played, away, np.nan)

    def margins(self) -> Floats:
        """The home side's lead in points, whichever way the score counts."""
        return np.subtract(*self.stat("points")) * (-1 if self.low_wins else 1)

    def column(self, header: str) -> Labels:
        return self._mine(self.source.columns[header]())

    def side_column(self, name: str) -> tuple[Labels, Labels]:
        home, away = self.source.side_columns[name]()
        return self._mine(home), self._mine(away)

    def fact(self, name: str) -> Labels:
        """One of the source's `facts`, for each side in turn."""
        if name in self.source.entry_columns:
            return self.source.entry_columns[name]().take(self.entries.origin)
        both = Labels.join(self.side_column(name))
        return Labels(interleave(*np.split(both.codes, 2)), both.values)

    def odds(self) -> Floats | None:
        """The market's chances of a home win, a draw and an away win."""
        return None if self.source.odds is None else self.from_rows(self.source.odds())

    def spreads(self) -> Floats | None:
        """The market's line for the home side. Some files write a favourite's as negative."""
        return None if self.source.spreads is None else self.from_rows(self.source.spreads())

    def from_rows(self, values: Floats) -> Floats:
        """An entry for each game, from an entry for each row of the source."""
        return values if self.rows is None else values[self.rows]

    def _mine(self, labels: Labels) -> Labels:
        return labels if self.rows is None else labels.take(self.rows)

    def place(self, game: int) -> str:
        return self.source.place(int(game if self.rows is None else self.rows[game]))

    def describe(self, game: int) -> str:
        one = self.take(np.array([game])).entries
        names = one.names(self.teams, np.arange(one.sizes[0]))
        return f"{' v '.join(names) if len(names) == 2 else listing(names, most=2)} ({self.place(game)})"

    def titles(self) -> list[str | None]:
        """What the file calls each race."""
        title, rows = self.source.title, range(len(self)) if self.rows is None else self.rows.tolist()
        return [title(row) or None if title else None for row in rows]

    def dates(self) -> list[str | None]:
        if self.time is None or not self.dated or self.date_doubt:
            return [None] * len(self)
        days, which = np.unique(self.time, return_inverse=True)
        names = [iso_date(day) for day in days.tolist()]
        return [names[at] for at in which.tolist()]

    def clock(self, purpose: str) -> Floats:
        """`time`, for work that cannot do without it."""
        if self.date_doubt:
            raise DataError(self.date_doubt.message)
        if self.time is None:
            raise DataError(
                f"{purpose} needs a time order, and {self.source.name} has no dates or weeks. "
                "If a column holds them, name it with --column date=HEADER or --column week=HEADER."
            )
        return self.time


def iso_date(day: float) -> str | None:
    return None if day != day else (EPOCH + timedelta(days=float(day))).isoformat()

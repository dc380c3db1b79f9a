"""Games and fixtures, as the files give them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import IntEnum
from functools import cached_property
from typing import Any

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.labels import Labels

EPOCH = date(1970, 1, 1)
# The arrays of `Games` that have an entry for each game.
PER_GAME = ("home", "away", "result", "hosted", "decided", "stage", "weight", "time", "moment", "week")


class Decided(IntEnum):
    """How a game was decided. NAMED is a level score beside a winner, with no word on how."""

    REGULATION = 0
    OVERTIME = 1
    SHOOTOUT = 2
    NAMED = 3
    RETIRED = 4
    FORFEIT = 5


class Stage(IntEnum):
    """The part of a season that a game belongs to. It is LEAGUE unless the file says otherwise."""

    LEAGUE = 0
    FRIENDLY = 1
    PLAYOFF = 2
    CUP = 3


@dataclass(frozen=True, eq=False)
class Source:
    """What else the files say about each game. Nothing here is parsed until it is asked for."""

    name: str
    place: Callable[[int], str]
    stats: Mapping[str, Callable[[], tuple[Floats, Floats]]]
    columns: Mapping[str, Callable[[], Labels]]
    side_columns: Mapping[str, Callable[[], tuple[Labels, Labels]]]
    odds: Callable[[], Floats] | None = None
    skipped: int = 0
    date_header: str | None = None


@dataclass(frozen=True)
class DateDoubt:
    """The dates could be day first or month first."""

    message: str
    changes_order: bool


@dataclass(frozen=True, eq=False)
class Games:
    """Games and fixtures, oldest first. `home` is the host where `hosted`, else the side listed first.

    `result` is the home side's share of the win: 1, 1/2 or 0, and NaN for a fixture. With `low_wins` the
    lower score has won, as in golf. `decided` and `stage` hold values of `Decided` and `Stage`.

    `time` is in whole days: since 1970 if `dated`, else on a clock made from weeks, day numbers or dates
    without a year. `moment` adds the time of day. It is in UTC where the file's are, and then
    `days_guessed` says that the reader chose where days begin.

    `rows` points into `source`; None means every row, in order. `unlisted` are the teams that a teams
    file should have named and did not.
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
    notes: tuple[str, ...] = ()
    rows: Ints | None = None
    low_wins: bool = False
    days_guessed: bool = False

    def __len__(self) -> int:
        return len(self.home)

    @cached_property
    def played(self) -> Bools:
        return ~np.isnan(self.result)

    @cached_property
    def forfeit(self) -> Bools:
        return (self.decided == Decided.FORFEIT) & self.played

    def taking_part(self) -> Bools:
        """Which teams are in any of these games."""
        present = np.zeros(len(self.teams), bool)
        present[self.home] = present[self.away] = True
        return present

    def take(self, which: Bools | Ints) -> Games:
        if which.dtype == bool and which.all():
            return self
        index: Any = np.flatnonzero(which) if which.dtype == bool else which
        taken = {name: array[index] for name in PER_GAME if (array := getattr(self, name)) is not None}
        season = self.season.take(index) if self.season else None
        return replace(self, **taken, season=season, rows=index if self.rows is None else self.rows[index])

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

    def column(self, header: str) -> Labels:
        return self._mine(self.source.columns[header]())

    def side_column(self, name: str) -> tuple[Labels, Labels]:
        home, away = self.source.side_columns[name]()
        return self._mine(home), self._mine(away)

    def odds(self) -> Floats | None:
        """The market's chances of a home win, a draw and an away win."""
        return None if self.source.odds is None else self.from_rows(self.source.odds())

    def from_rows(self, values: Floats) -> Floats:
        """An entry for each game, from an entry for each row of the source."""
        return values if self.rows is None else values[self.rows]

    def _mine(self, labels: Labels) -> Labels:
        return labels if self.rows is None else labels.take(self.rows)

    def place(self, game: int) -> str:
        return self.source.place(int(game if self.rows is None else self.rows[game]))

    def describe(self, game: int) -> str:
        return f"{self.teams[self.home[game]]} v {self.teams[self.away[game]]} ({self.place(game)})"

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

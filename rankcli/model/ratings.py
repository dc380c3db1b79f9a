"""What a method returns, and how it is asked about other games."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rankcli.lazy import Bools, Floats, Ints, Matrix, np
from rankcli.model.entries import Entries
from rankcli.model.terms import Term


@dataclass(frozen=True, eq=False)
class Matchups:
    """Games to forecast. A team that the method has not seen is -1.

    Only a method that takes `members` is given `lineups` and `terms`, which are as in `Games` and `Lineups`.
    `outside` has a row for each game, which says whether each side is an outsider.
    """

    home: Ints
    away: Ints
    hosted: Bools
    time: Floats | None = None
    lineups: Entries | None = None
    terms: Sequence[Term] = ()
    outside: Bools | None = None

    @classmethod
    def of(cls, entries: Entries, hosted: bool) -> Matchups:
        return cls(*entries.leaders(), np.full(len(entries), hosted), None, None if entries.solo else entries)

    @classmethod
    def join(cls, parts: Sequence[Matchups]) -> Matchups:
        """Of games between two teams, with no terms yet."""
        times = [np.full(len(part.home), np.nan) if part.time is None else part.time for part in parts]
        return cls(
            np.concatenate([part.home for part in parts]),
            np.concatenate([part.away for part in parts]),
            np.concatenate([part.hosted for part in parts]),
            None if all(part.time is None for part in parts) else np.concatenate(times),
        )

    @property
    def entries(self) -> Entries:
        return Entries.of_games(self.home, self.away) if self.lineups is None else self.lineups

    def take(self, rows: slice) -> Matchups:
        sides = slice(2 * rows.start, 2 * rows.stop)
        return Matchups(
            self.home[rows],
            self.away[rows],
            self.hosted[rows],
            None if self.time is None else self.time[rows],
            None if self.lineups is None else self.lineups.take(rows),
            [term.take(sides) for term in self.terms],
            None if self.outside is None else self.outside[rows],
        )

    def numbered(self, number: Ints) -> Matchups:
        lineups = None if self.lineups is None else self.lineups.numbered(number)
        return replace(self, home=number[self.home], away=number[self.away], lineups=lineups)

    def sides(self, values: Floats, newcomer: float = 0.0) -> tuple[Floats, Floats]:
        padded = np.append(values, newcomer)
        if self.lineups is None:
            return padded[self.home], padded[self.away]
        means = self.lineups.means(padded)
        return means[::2], means[1::2]

    @property
    def extra(self) -> Ints:
        """How many more members the home side has."""
        return 0 * self.home if self.lineups is None else -np.diff(self.lineups.headcounts)[::2]

    @property
    def new_outsiders(self) -> tuple[Floats, Floats]:
        """1 where the home side is an outsider that the method has not seen; and for the away side."""
        outside = np.zeros((len(self.home), 2)) if self.outside is None else 1.0 * self.outside
        return outside[:, 0] * (self.home < 0), outside[:, 1] * (self.away < 0)

    def gaps(self, values: Floats, newcomer: float = 0.0) -> Floats:
        home, away = self.sides(values, newcomer)
        return home - away


@dataclass(frozen=True, eq=False)
class Outlook:
    """A method's own view of some matchups, one row each.

    `signals` favour the home side when positive, roughly in log-odds; forecasts are calibrated on them.
    `chances` are the textbook probabilities of a home win, a draw and an away win. A method with no signals
    gives the `lead` that further terms add to the gap in ratings. With `rho`, the `scores` are Poisson
    rates, from which the chances follow.
    """

    signals: Floats | None = None
    chances: Floats | None = None
    margin: Floats | None = None
    scores: Floats | None = None
    lead: Floats | None = None
    rho: Floats | None = None


@dataclass(frozen=True, eq=False)
class TeamMatrix:
    """What a method works from. `among` gives some teams' rows and columns, and `meaning` explains them.

    `side` is the right-hand side of a linear system. `chances` says that the cells are probabilities.
    """

    among: Callable[[Ints], Floats]
    meaning: str
    side: Floats | None = None
    chances: bool = False

    @classmethod
    def of(cls, entries: Matrix, meaning: str, side: Floats | None = None) -> TeamMatrix:
        """From a sparse matrix."""
        return cls(lambda some: entries.tocsr()[some][:, some].toarray(), meaning, side)

    @classmethod
    def of_chances(cls, outlook: Callable[[Matchups], Outlook]) -> TeamMatrix:
        def against(team: int, some: Ints) -> Floats:
            chances = outlook(Matchups(np.full(len(some), team), some, np.zeros(len(some), bool))).chances
            assert chances is not None
            return chances @ [1, 0.5, 0]

        return cls(
            lambda some: np.array([against(team, some) for team in some]),
            "Each cell is the chance that the row beats the column on neutral ground, with a draw as half. "
            "These are the ranking's own chances; rank predict calibrates them.",
            chances=True,
        )


@dataclass(frozen=True, eq=False)
class Ratings:
    """What a method returns: one value per team, where higher is better. The rest is optional.

    `covariance` gives a matrix, or variances alone, or None when the bootstrap should be used.
    `state` comes back as `resume` when a sequential method is run again on more games, and `settled`
    when it is run on a resample, so that it need not tune itself again. `moves` gives how far each of a
    team's games moved its rating, from one pass. A value in `fitted` may be a function that gives it.
    Without a `matrix`, `rank matrix` shows the credits.
    """

    values: Floats
    extras: Mapping[str, Floats] = field(default_factory=dict)
    fitted: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    covariance: Callable[[], Floats | None] | None = None
    outlook: Callable[[Matchups], Outlook] | None = None
    state: Any = None
    settled: Any = None
    moves: Callable[[int], Floats] | None = None
    matrix: Callable[[], TeamMatrix] | None = None

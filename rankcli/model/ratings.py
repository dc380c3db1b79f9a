"""What a method returns, and how it is asked about other games."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rankcli.lazy import Bools, Floats, Ints, np


@dataclass(frozen=True, eq=False)
class Matchups:
    """Games to forecast. A team that the method has not seen is -1."""

    home: Ints
    away: Ints
    hosted: Bools
    time: Floats | None = None

    def sides(self, values: Floats, newcomer: float = 0.0) -> tuple[Floats, Floats]:
        padded = np.append(values, newcomer)
        return padded[self.home], padded[self.away]

    def gaps(self, values: Floats, newcomer: float = 0.0) -> Floats:
        home, away = self.sides(values, newcomer)
        return home - away


@dataclass(frozen=True, eq=False)
class Outlook:
    """A method's own view of some matchups, one row each.

    `signals` favour the home side when positive, roughly in log-odds; forecasts are calibrated on them.
    `chances` are the textbook probabilities of a home win, a draw and an away win.
    """

    signals: Floats | None = None
    chances: Floats | None = None
    margin: Floats | None = None
    scores: Floats | None = None


@dataclass(frozen=True, eq=False)
class Ratings:
    """What a method returns: one value per team, where higher is better. The rest is optional.

    `covariance` gives a matrix, or variances alone, or None when the bootstrap should be used.
    `state` comes back as `resume` when a sequential method is run again on more games, and `settled`
    when it is run on a resample, so that it need not tune itself again. `moves` gives how far each of a
    team's games moved its rating, from one pass.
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

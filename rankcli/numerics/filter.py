"""A Kalman filter for drifting strengths, run for a batch of settings at once.

The state is the home edge, the worth of rest, and then each team's strength, in units of one game's noise.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.numerics.keys import run_starts

EFFECTS = 2
# A pause in all play this long is an off-season.
OFF_SEASON_DAYS = 45
# Teams that first play within this many days of the first game are founders and not newcomers.
_FOUNDING_DAYS = 60
_EFFECT_VARIANCES = (0.05, 0.005)
_FULL_REST_DAYS = 14
_MOST_GAMES_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Dynamics:
    """Each field is a column, with a row per setting. Drifts are variances per year."""

    founder_variance: Floats
    drift: Floats
    carry_over: Floats
    off_season_variance: Floats
    home_drift: Floats
    newcomer_mean: Floats
    newcomer_variance: Floats
    idle_carry_over: Floats


@dataclass(frozen=True, eq=False)
class Observations:
    """Games in time order. `margin` has a row per setting, and no step takes more than `step` games."""

    home: Ints
    away: Ints
    hosted: Bools
    weight: Floats
    time: Floats
    margin: Floats
    step: int


@dataclass(eq=False)
class Belief:
    """`covariance` is full, or its diagonal in a large league. `last_played` is NaN for unseen teams."""

    mean: Floats
    covariance: Floats
    last_played: Floats
    opened: float
    season_opened: float
    now: float

    @classmethod
    def opening(cls, settings: int, full: bool, time: float) -> Belief:
        variances = np.diag(_EFFECT_VARIANCES) if full else np.array(_EFFECT_VARIANCES)
        return cls(
            np.zeros((settings, EFFECTS)),
            np.repeat(variances[None], settings, 0),
            np.zeros(0),
            time,
            time,
            time,
        )

    @property
    def full(self) -> bool:
        return self.covariance.ndim == 3

    @property
    def variances(self) -> Floats:
        """A view that can be written to."""
        return np.einsum("bii->bi", self.covariance) if self.full else self.covariance

    def grown(self, teams: int) -> Belief:
        """A copy with room for this many teams."""
        size, known = EFFECTS + teams, self.mean.shape[1]
        mean, covariance = (
            np.zeros((len(self.mean), size)),
            np.zeros((len(self.mean), *[size] * (1 + self.full))),
        )
        mean[:, :known] = self.mean
        covariance[(slice(None), *[slice(known)] * (1 + self.full))] = self.covariance
        last_played = np.concatenate([self.last_played, np.full(size - known, np.nan)])
        return replace(self, mean=mean, covariance=covariance, last_played=last_played)

    def rest(self, home: Ints, away: Ints, time: Floats | float) -> Floats:
        """The log of how much longer the home side has rested. Beyond two weeks, more rest is no gain."""
        days = [
            np.fmin(np.maximum(time - self.last_played[side], 1), _FULL_REST_DAYS) for side in (home, away)
        ]
        return np.log(days[0] / days[1])

    def after_off_season(self, dynamics: Dynamics) -> tuple[Floats, Floats]:
        """Each strength's factor, and what is then added. Teams that sat out fade to newcomers."""
        active = self.last_played >= self.season_opened
        kept = np.where(active, dynamics.carry_over, dynamics.idle_carry_over)
        return kept, (1 - kept) * dynamics.newcomer_mean * ~active

    def advance(self, dynamics: Dynamics, time: float) -> None:
        elapsed, self.now = time - self.now, time
        if elapsed > OFF_SEASON_DAYS:
            kept, added = self.after_off_season(dynamics)
            factor = np.concatenate([np.ones((len(kept), EFFECTS)), kept], axis=1)
            self.mean *= factor
            self.mean[:, EFFECTS:] += added
            self.covariance *= factor[:, :, None] * factor[:, None, :] if self.full else factor**2
            active = self.last_played >= self.season_opened
            growth = np.where(
                active, dynamics.off_season_variance, (1 - kept**2) * dynamics.newcomer_variance
            )
            self.season_opened = time
        else:
            growth = dynamics.drift * (elapsed / 365)
        variances = self.variances
        variances[:, EFFECTS:] += growth
        variances[:, :1] += dynamics.home_drift * (elapsed / 365)

    def admit(self, dynamics: Dynamics, teams: Ints, prior: tuple[Floats, float] | None) -> None:
        """Teams about to play their first game."""
        founding = self.season_opened == self.opened and self.now - self.opened <= _FOUNDING_DAYS
        mean, variance = (
            (0.0, dynamics.founder_variance)
            if founding
            else (dynamics.newcomer_mean, dynamics.newcomer_variance)
        )
        self.mean[:, EFFECTS + teams] = mean if prior is None else prior[0][teams]
        self.variances[:, EFFECTS + teams] = variance if prior is None else prior[1]


def run(
    belief: Belief, dynamics: Dynamics, games: Observations, prior: tuple[Floats, float] | None
) -> Floats:
    """Update `belief` with the games, and give the margin that it expected of each beforehand."""
    expected = np.empty(games.margin.shape)
    days = run_starts(games.time).tolist()
    starts = [
        start for day, end in pairwise([*days, len(games.time)]) for start in range(day, end, games.step)
    ]
    update = _update_exactly if belief.full else _update_diagonal
    for start, end in pairwise([*starts, len(games.time)]):
        home, away, time = games.home[start:end], games.away[start:end], float(games.time[start])
        if time > belief.now:
            belief.advance(dynamics, time)
        teams = np.concatenate([home, away])
        if (unseen := np.isnan(belief.last_played[teams])).any():
            belief.admit(dynamics, teams[unseen], prior)
        effects = np.empty((end - start, EFFECTS))
        effects[:, 0] = games.hosted[start:end]
        effects[:, 1] = belief.rest(home, away, time) if time > belief.opened else 0
        belief.last_played[teams] = time
        home, away = home + EFFECTS, away + EFFECTS
        expected[:, start:end] = (
            belief.mean[:, home] - belief.mean[:, away] + belief.mean[:, :EFFECTS] @ effects.T
        )
        for at in range(0, end - start, _MOST_GAMES_AT_ONCE):
            part, rows = (
                slice(at, at + _MOST_GAMES_AT_ONCE),
                slice(start + at, min(end, start + at + _MOST_GAMES_AT_ONCE)),
            )
            update(belief, home[part], away[part], effects[part], games.margin[:, rows], games.weight[rows])
    return expected


def _update_exactly(
    belief: Belief, home: Ints, away: Ints, effects: Floats, margin: Floats, weight: Floats
) -> None:
    games, size = len(home), belief.mean.shape[1]
    design, each = np.zeros((games, size)), np.arange(games)
    design[:, :EFFECTS], design[each, home], design[each, away] = effects, 1, -1
    surprise = margin - belief.mean @ design.T
    if games > size:
        # The information form solves a system the size of the state, which is now the smaller.
        growth = np.eye(size) + belief.covariance @ ((design.T * weight) @ design)
        belief.covariance = np.linalg.solve(growth, belief.covariance)
        belief.mean += (belief.covariance @ ((surprise * weight) @ design)[:, :, None])[:, :, 0]
        return
    shared = design @ belief.covariance
    spread = shared @ design.T
    spread[:, each, each] += 1 / weight
    gain = np.linalg.inv(spread) @ shared
    belief.mean += (surprise[:, None, :] @ gain)[:, 0]
    belief.covariance -= shared.transpose(0, 2, 1) @ gain


def _update_diagonal(
    belief: Belief, home: Ints, away: Ints, effects: Floats, margin: Floats, weight: Floats
) -> None:
    """Each team learns from its own games, with its opponents' uncertainty as more noise, as in Glicko."""
    mean, variance = belief.mean, belief.covariance
    surprise = margin - mean[:, home] + mean[:, away] - mean[:, :EFFECTS] @ effects.T
    teams, place, times = np.unique(np.concatenate([home, away]), return_inverse=True, return_counts=True)
    # An opponent that plays several games at once brings the same error to each of them.
    opponent = np.roll(place, len(home))
    precision = 1 / (1 / np.tile(weight, 2) + (variance[:, teams] * times)[:, opponent])
    cells = (place + len(teams) * np.arange(len(mean))[:, None]).ravel()
    learnt, pull = (
        np.bincount(cells, values.ravel()).reshape(len(mean), -1)
        for values in (precision, precision * np.concatenate([surprise, -surprise], axis=1))
    )
    overall = 1 / (1 / weight + variance[:, home] + variance[:, away])
    for states, information, evidence in (
        (teams, learnt, pull),
        (slice(EFFECTS), overall @ effects**2, (overall * surprise) @ effects),
    ):
        variance[:, states] = 1 / (1 / variance[:, states] + information)
        mean[:, states] += variance[:, states] * evidence

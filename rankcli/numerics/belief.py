"""What a Kalman filter believes about drifting strengths, for a batch of settings at once.

The state is the home edge, the worth of rest, and then each team's strength, in units of one game's noise.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from rankcli.lazy import Floats, Ints, np

EFFECTS = 2
# A pause in all play this long is an off-season.
OFF_SEASON_DAYS = 45
# Teams that first play within this many days of the first game are founders and not newcomers.
_FOUNDING_DAYS = 60
_EFFECT_VARIANCES = (0.05, 0.005)
_FULL_REST_DAYS = 14

# Each team's mean, and the variance of them all.
Opinion = tuple["Floats", float]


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
        # A team's figures for all the settings lie together, since a step reads only a few teams.
        mean = np.zeros((size, len(self.mean))).T
        covariance = np.zeros((len(mean), size, size)) if self.full else np.zeros_like(mean)
        mean[:, :known] = self.mean
        covariance[(slice(None), *[slice(known)] * (1 + self.full))] = self.covariance
        last_played = np.concatenate([self.last_played, np.full(size - known, np.nan)])
        return replace(self, mean=mean, covariance=covariance, last_played=last_played)

    def after_off_season(self, dynamics: Dynamics) -> tuple[Floats, Floats]:
        """Each strength's factor, and what is then added. Teams that sat out fade to newcomers."""
        active = self.last_played >= self.season_opened
        kept = np.where(active, dynamics.carry_over, dynamics.idle_carry_over)
        return kept, (1 - kept) * dynamics.newcomer_mean * ~active

    def drifts(self, dynamics: Dynamics) -> Floats:
        """The variance that each part of the state gains in a day."""
        drifts = np.zeros_like(self.mean)
        drifts[:, :1], drifts[:, EFFECTS:] = dynamics.home_drift / 365, dynamics.drift / 365
        return drifts

    def open_season(self, dynamics: Dynamics, time: float) -> None:
        kept, added = self.after_off_season(dynamics)
        factor = np.concatenate([np.ones((len(kept), EFFECTS)), kept], axis=1)
        self.mean *= factor
        self.mean[:, EFFECTS:] += added
        self.covariance *= factor[:, :, None] * factor[:, None, :] if self.full else factor**2
        active = self.last_played >= self.season_opened
        self.variances[:, EFFECTS:] += np.where(
            active, dynamics.off_season_variance, (1 - kept**2) * dynamics.newcomer_variance
        )
        self.variances[:, :1] += dynamics.home_drift * ((time - self.now) / 365)
        self.season_opened = self.now = time

    def admit(self, dynamics: Dynamics, teams: Ints, time: Floats | float, prior: Opinion | None) -> None:
        """Teams that first play at `time`. Their variance will have drifted into place by then."""
        founding = (self.season_opened == self.opened) & (time - self.opened <= _FOUNDING_DAYS)
        mean = np.where(founding, 0.0, dynamics.newcomer_mean)
        variance = np.where(founding, dynamics.founder_variance, dynamics.newcomer_variance)
        self.mean[:, EFFECTS + teams] = mean if prior is None else prior[0][teams]
        self.variances[:, EFFECTS + teams] = (variance if prior is None else prior[1]) - dynamics.drift * (
            (time - self.now) / 365
        )


def rest_advantage(home_days: Floats, away_days: Floats) -> Floats:
    """The log of how much longer the home side has rested. Beyond two weeks, more rest is no gain."""
    home, away = (np.fmin(np.maximum(days, 1), _FULL_REST_DAYS) for days in (home_days, away_days))
    return np.log(home / away)

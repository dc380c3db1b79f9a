"""Fitting every noise level to the file, by how well each day's margins were forecast."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.methods.kalman.course import (
    Observed,
    figure_units,
    length,
    schedule,
    terms_of,
    with_keys,
    with_room,
)
from rankcli.model.contests import MARKET, Contests
from rankcli.model.lineups import Lineups
from rankcli.model.terms import Form, rated
from rankcli.numerics.belief import OFF_SEASON_DAYS, Belief, Dynamics, Opinion
from rankcli.numerics.curves import logistic
from rankcli.numerics.filter import Leg, plan, run
from rankcli.numerics.iterate import gave_up
from rankcli.numerics.keys import run_starts
from rankcli.progress import stage

# A setting's name, and the number of the term or the name of the statistic that it is for.
Key = tuple[str, int | str]

# Where tuning starts for every sport, and how far it may expect to go: a mean and a standard deviation.
# Variances are logs and carry-overs are log-odds; all are relative to one game's noise.
_PRIOR = {
    "founder_variance": (-1.6, 1.2),
    "drift": (-2.8, 1.2),
    "carry_over": (1.4, 1.5),
    "off_season_variance": (-3.2, 1.2),
    "home_drift": (-7.0, 1.0),
    "newcomer_mean": (-0.25, 0.5),
    "newcomer_variance": (-2.3, 1.2),
    "idle_carry_over": (0.5, 1.5),
    "blowout": (0.7, 0.7),
}
_TERM_PRIORS = {
    Form.NAMES: {"variance": (-3.0, 1.2), "drift": (-4.0, 1.2), "newcomer_mean": (0.0, 0.25)},
    Form.LABEL: {"variance": (-3.5, 1.2), "drift": (-5.5, 1.2)},
}
_RUST_PRIOR, _EVIDENCE_PRIOR, _OUTSIDER_PRIOR = (0.0, 0.1), (0.15, 0.4), (-1.0, 0.7)
# The log of how many results the market's price for a game is worth.
_MARKET_PRIOR = (1.0, 0.8)
_PRICE_IN_TARGET = 3.0
_FULL_WHEN_TUNING = 80
# An opening week against outsiders already shows their level.
_FEWEST_TO_TUNE, _FEWEST_WITH_OUTSIDERS = 100, 30
_TUNING_DAYS, _TUNING_GAMES, _TUNING_SIDES = 4000, 300_000, 100_000
_STALENESS = 1.25
_MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class Tuning:
    """`unit` is the usual margin. `stretch` turns strengths into such units, where forecasts miss by `miss`.

    `evidence` holds each further statistic's own unit, and its slope on the margin, which fills its blanks.
    `market` has what turns each kind of price into a margin. `league_unit` is the usual margin in games
    without outsiders, as a share of `unit`.
    """

    keys: Sequence[Key]
    point: Floats
    unit: float
    evidence: Mapping[str, tuple[float, float]]
    figure_units: Floats
    games: int
    market: Mapping[str, float]
    league_unit: float
    stretch: float = 1.0
    miss: float = 1.0
    noise: float = 1.0

    @property
    def points(self) -> float:
        """What a unit of strength is worth."""
        return self.unit * self.stretch

    def dynamics(self, points: Floats | None = None) -> Dynamics:
        """With a row for each of the `points`, or for this one."""
        settings = self._settings(points)
        terms = [term for name, term in settings if name == "variance"]

        # Variances are relative to a game's noise, which its price reduces.
        sharper = 1 + np.exp(settings["market", 0]) if self.market else 1

        def natural(name: str, term: int | str = 0) -> Floats:
            value = settings.get((name, term), 0 * settings["drift", 0])
            if name.endswith("carry_over"):
                return logistic(value)
            return value if name in ("newcomer_mean", "rust", "outsider_mean") else np.exp(value) * sharper

        def by_term(name: str, theirs: str) -> Floats:
            return np.hstack([natural(name), *(natural(theirs, term) for term in terms)])

        return Dynamics(
            **{
                name: natural(name)
                for name in ("carry_over", "home_drift", "idle_carry_over", "rust", "outsider_mean")
            },
            **{name: by_term(name, "variance") for name in ("founder_variance", "newcomer_variance")},
            **{name: by_term(name, "drift") for name in ("drift", "off_season_variance")},
            newcomer_mean=by_term("newcomer_mean", "newcomer_mean"),
        )

    def observe(self, seen: Observed, points: Floats | None = None) -> Floats:
        """What each row says of the gap in strength: the margin with blowouts damped, plus the evidence."""
        settings, margin = self._settings(points), seen.margin / self.unit
        blowout, which = np.unique(np.exp(settings["blowout", 0][:, 0]), return_inverse=True)
        damped = blowout * np.arcsinh(margin[:, None] / blowout)  # most points have the same setting
        observed, total = damped.take(which, axis=1).T, np.ones((len(which), 1))
        for name, (unit, slope) in self.evidence.items():
            lead = seen.evidence[name] / unit
            observed += settings["evidence", name] * np.where(np.isnan(lead), slope * margin, lead)
            total += np.abs(settings["evidence", name])
        if self.evidence:
            observed /= total
        if not self.market:
            return observed
        return self.with_prices(observed, seen, np.exp(settings["market", 0]))

    def with_prices(self, margins: Floats, seen: Observed, worth: Floats | float) -> Floats:
        """Each margin, blended with what the market expected it to be."""
        if not self.market:
            return margins
        prices = np.array([slope * seen.evidence[name] for name, slope in self.market.items()])
        given = (~np.isnan(prices)).sum(axis=0)
        return (margins + worth * np.nansum(prices, axis=0) / np.maximum(given, 1)) / (
            1 + worth * (given > 0)
        )

    def opinion(self, contests: Contests, keys: Ints) -> Opinion | None:
        if contests.prior is None:
            return None
        means = contests.prior.on_scale(0, 0.4 * self.unit) / self.points
        # A poll says only that an outsider is not among the best.
        means = np.append(
            np.where(
                contests.outside & ~(contests.prior.rated & ~np.isnan(contests.prior.values)), np.nan, means
            ),
            np.nan,
        )
        return means[np.minimum(keys, contests.size)], 1 / contests.prior.weight

    def opening(self, settings: int, full: bool, contests: Contests) -> Belief:
        time = 0.0 if contests.time is None else contests.time[0]
        return Belief.opening(
            settings,
            full,
            time,
            self.league_unit * contests.hosted.any(),
            len(self.figure_units),
        )

    def _settings(self, points: Floats | None) -> dict[Key, Floats]:
        points = self.point[None] if points is None else points
        return {key: points[:, at : at + 1] for at, key in enumerate(self.keys)}


def tune(contests: Contests, earlier: Tuning | None) -> Tuning:
    """Maximise the one-step-ahead likelihood of the margins, with the prior, by damped Gauss-Newton steps."""
    everything, contests = length(contests), _recent(contests)
    seen, keys, units = (
        Observed.of(contests),
        with_keys(np.zeros(0, np.intp), contests),
        figure_units(contests),
    )
    unit = contests.prior.margin_size(seen.unit, len(contests)) if contests.prior else seen.unit
    margin, weight, full = seen.margin / unit, seen.weight, len(keys) <= _FULL_WHEN_TUNING
    evidence = {
        name: _scale_evidence(lead, margin) for name, lead in seen.evidence.items() if name not in MARKET
    }
    market = {name: _slope(lead, margin) for name, lead in seen.evidence.items() if name in MARKET}
    tuning = Tuning(
        [], np.zeros(0), unit, evidence, units, everything, market, _league_unit(contests, margin)
    )
    legs = []
    if length(contests) >= (_FEWEST_WITH_OUTSIDERS if contests.outside_sides() else _FEWEST_TO_TUNE):
        opening = with_room(tuning.opening(1, full, contests), keys, contests)
        legs = list(plan(opening, schedule(contests, keys, units, full)))
    priors = _priors(contests, absences=any(leg.returns for leg in legs))
    mean, deviation = np.array(list(priors.values())).T
    start = dict(zip(earlier.keys, earlier.point, strict=True)) if earlier else {}
    point = np.array([start.get(key, usual) for key, (usual, _) in priors.items()])
    best = tuning = replace(tuning, keys=list(priors), point=point)
    if not legs and contests.prior and contests.prior.usual_margin:
        # Its gaps are taken whole, though teams have changed since.
        return replace(tuning, miss=_STALENESS * (contests.prior.noise or unit) / unit)
    if not legs:
        return tuning
    # A price is a far steadier measure of a forecast than a result is.
    target = tuning.with_prices(margin, seen, _PRICE_IN_TARGET)
    best_loss, step, nudge = np.inf, 0 * mean, 1e-3 * deviation
    felt = _felt(tuning.keys, contests, opening, legs)
    stage("Tuning kalman")
    for _ in range(_MOST_STEPS):
        points = tuning.point + np.vstack([0 * nudge, np.diag(nudge)[felt]])
        observed, belief = tuning.observe(seen, points), tuning.opening(len(points), full, contests)
        expected = run(
            with_room(belief, keys, contests),
            tuning.dynamics(points),
            legs,
            observed,
            tuning.opinion(contests, keys),
        )
        stretch = np.maximum((expected @ (margin * weight) + 30) / (expected**2 @ weight + 30), 0.2)
        misses = np.multiply(expected, -stretch[:, None], order="C")
        misses += target
        variance = max(float(np.average(misses[0] ** 2, weights=weight)), 1e-6)
        loss = (weight.sum() * math.log(variance) + (((tuning.point - mean) / deviation) ** 2).sum()) / 2
        if loss < best_loss:
            noise = math.sqrt(np.average((observed[0] - expected[0]) ** 2, weights=weight)) or 1.0
            miss = max(float(np.average((margin - stretch[0] * expected[0]) ** 2, weights=weight)), 1e-6)
            best, best_loss = (
                replace(tuning, stretch=float(stretch[0]), miss=math.sqrt(miss), noise=noise),
                loss,
            )
            slopes = misses[1:]
            slopes -= misses[0]
            slopes /= nudge[felt, None]
            gradient, curvature = (tuning.point - mean) / deviation**2, np.diag(deviation**-2)
            gradient[felt] += slopes @ (weight * misses[0]) / variance
            curvature[np.ix_(felt, felt)] += (slopes * weight) @ slopes.T / variance
            step = np.linalg.solve(curvature, gradient)
            step /= max(1, np.abs(step / deviation).max())
        else:
            step /= 3
        # What is left to gain is far less than the likelihood can tell apart.
        if step @ gradient < max(0.2, 1e-5 * weight.sum()):
            return best
        tuning = replace(best, point=best.point - step)
    raise gave_up("kalman's tuning", _MOST_STEPS, "--also none, or another method")


def _priors(contests: Contests, absences: bool) -> dict[Key, tuple[float, float]]:
    priors: dict[Key, tuple[float, float]] = {(name, 0): prior for name, prior in _PRIOR.items()}
    for number, term in enumerate(rated(terms_of(contests)), 1):
        priors |= {(name, number): prior for name, prior in _TERM_PRIORS[term.form].items()}
    priors |= {("evidence", name): _EVIDENCE_PRIOR for name in contests.evidence if name not in MARKET}
    priors |= {("market", 0): _MARKET_PRIOR} if contests.evidence.keys() & MARKET else {}
    priors |= {("outsider_mean", 0): _OUTSIDER_PRIOR} if contests.outside_sides() else {}
    return priors | ({("rust", 0): _RUST_PRIOR} if absences else {})


def _felt(keys: Sequence[Key], contests: Contests, opening: Belief, legs: Sequence[Leg]) -> Bools:
    """Which settings can change a forecast of these contests. The rest need no trial."""
    unfelt = set() if contests.hosted.any() else {"home_drift"}
    if contests.time is None or not (np.diff(contests.time) > OFF_SEASON_DAYS).any():
        unfelt |= {"carry_over", "idle_carry_over", "off_season_variance"}
        if all(opening.founding(leg.debuts[1]).all() for leg in legs if leg.debuts):
            unfelt |= {"newcomer_mean", "newcomer_variance"}
    return np.array([name not in unfelt for name, _ in keys])


def _recent(contests: Contests) -> Contests:
    """The contests that tuning uses, which bounds its cost on a long history."""
    if isinstance(contests, Lineups):
        first_side = contests.entries.first_side
        start = int(np.searchsorted(first_side[1:], first_side[-1] - max(_TUNING_SIDES, 20 * contests.size)))
    else:
        start = max(0, len(contests) - max(_TUNING_GAMES, 20 * contests.size))
    if contests.time is not None:
        start = max(start, int(run_starts(contests.time)[-_TUNING_DAYS:][0]))
    return contests.take(slice(start, None)).compact()[0] if start else contests


def _scale_evidence(lead: Floats, margin: Floats) -> tuple[float, float]:
    known = ~np.isnan(lead)
    unit = (math.sqrt(np.mean(lead[known] ** 2)) if known.any() else 0) or math.inf
    return unit, float(lead[known] @ margin[known] / unit / (margin[known] @ margin[known] + 1e-9))


def _league_unit(contests: Contests, margin: Floats) -> float:
    sides = contests.outside_sides()
    if not (sides and margin.any()):
        return float(margin.any())
    own = margin.reshape(len(contests), -1)[sides[0] == sides[1], 0]
    return math.sqrt((own @ own + 1) / (len(own) + 4))


def _slope(price: Floats, margin: Floats) -> float:
    """Of the margin on the price, whose sign is each file's own. Few games lean toward 0."""
    known = ~np.isnan(price)
    size = float(price[known] @ price[known])
    return float(price[known] @ margin[known] / (size * (1 + 10 / known.sum()))) if size else 0.0

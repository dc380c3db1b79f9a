"""A self-tuning state-space model, after Glickman and Stern, "A State-Space Model for National Football
League Scores", JASA 93 (1998).
"""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from rankcli.lazy import Floats, np
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings
from rankcli.numerics.belief import EFFECTS, OFF_SEASON_DAYS, Belief, Dynamics, Opinion, rest_advantage
from rankcli.numerics.curves import PROBIT_TO_LOGIT, logistic, with_draws
from rankcli.numerics.filter import Leg, Schedule, plan, run
from rankcli.numerics.iterate import gave_up
from rankcli.numerics.keys import run_starts
from rankcli.progress import stage
from rankcli.settings.options import Option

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
_EVIDENCE_PRIOR = (0.15, 0.4)
FULL_TEAMS, _FULL_TEAMS_WHEN_TUNING = 500, 80
_FEWEST_TO_TUNE = 100
_TUNING_DAYS, _TUNING_GAMES = 4000, 300_000
_RETUNE_GROWTH = 1.3
_MOST_TUNING_STEPS = 200


@dataclass(frozen=True, eq=False)
class _Tuning:
    """`unit` is the usual margin. `stretch` turns strengths into such units, where forecasts miss by `miss`.

    `evidence` holds each further statistic's own unit, and its slope on the margin, which fills its blanks.
    """

    point: Floats
    unit: float
    evidence: Mapping[str, tuple[float, float]]
    games: int
    stretch: float = 1.0
    miss: float = 1.0
    noise: float = 1.0


@dataclass(frozen=True, eq=False)
class _State:
    tuning: _Tuning
    belief: Belief | None = None
    games: int = 0


def _unit(credits: Credits) -> float:
    return (
        math.sqrt(np.average((credits.home_credit - credits.away_credit) ** 2, weights=credits.weight)) or 1.0
    )


def _scale(credits: Credits, **options: object) -> tuple[float, float]:
    return 0.0, 0.4 * _unit(credits)


@method(
    summary="Strength that drifts over time, tuned on your own file.",
    use_when=(
        "You want the best forecast, or who is strongest today. Start here if you have dates and scores."
    ),
    extras=["sd"],
    lower_is_better=["sd"],
    on_rating_scale=["sd"],
    signed=True,
    sequential=True,
    timed=True,
    evidence=True,
    probabilistic=True,
    prior_scale=_scale,
    options=[
        Option(
            "also",
            str,
            "Further statistics to learn from, or none. auto takes shots and yards, beside points.",
            "auto",
            metavar="STAT[,STAT]",
        )
    ],
)
def kalman(credits: Credits, *, also: str, resume: _State | None = None) -> Ratings:
    full = credits.size <= FULL_TEAMS
    if resume is None or len(credits) > _RETUNE_GROWTH * resume.tuning.games:
        resume = _State(_tune(credits, resume.tuning.point if resume else None))
    tuning = resume.tuning
    if resume.belief is None or resume.belief.full != full:
        resume = _State(tuning, Belief.opening(1, full, 0.0 if credits.time is None else credits.time[0]))
    assert resume.belief
    belief, dynamics = resume.belief.grown(credits.size), _dynamics(tuning.point[None])
    fresh = credits.take(slice(resume.games, None))
    prior = _prior(credits, tuning)
    run(
        belief,
        dynamics,
        plan(belief, _schedule(fresh, full)),
        _observe(fresh, tuning, tuning.point[None]),
        prior,
    )

    if credits.prior:
        belief.admit(dynamics, np.flatnonzero(np.isnan(belief.last_played)), belief.now, prior)
    points = tuning.unit * tuning.stretch
    active = belief.last_played >= belief.season_opened
    strength = belief.mean[0, EFFECTS:]
    covariance = _centred_covariance(belief, active / active.sum()) * (points * tuning.noise) ** 2
    return Ratings(
        points * (strength - strength[active].mean()),
        extras={"sd": np.sqrt(np.diag(covariance) if full else covariance)},
        fitted=_fitted(tuning, dynamics, belief),
        notes=["There are no dates or weeks, so kalman lets no strength drift."] * (credits.time is None),
        covariance=lambda: covariance,
        outlook=lambda games: _outlook(games, tuning, dynamics, belief, credits.draw_rate),
        moves=lambda team: points * _moves(credits, tuning, full, team),
        state=_State(tuning, belief, len(credits)),
        settled=_State(replace(tuning, games=sys.maxsize)),
    )


def _dynamics(points: Floats) -> Dynamics:
    def natural(name: str, column: Floats) -> Floats:
        return (
            logistic(column)
            if name.endswith("carry_over")
            else column
            if name.endswith("mean")
            else np.exp(column)
        )

    return Dynamics(
        **{name: natural(name, points[:, [at]]) for at, name in enumerate(_PRIOR) if name != "blowout"}
    )


def _observe(credits: Credits, tuning: _Tuning, points: Floats) -> Floats:
    """What each game says of the gap in strength: the margin with blowouts damped, plus the evidence."""
    margin = (credits.home_credit - credits.away_credit) / tuning.unit
    blowout = np.exp(points[:, [len(_PRIOR) - 1]])
    observed, total = blowout * np.arcsinh(margin / blowout), np.ones((len(points), 1))
    for at, (name, (unit, slope)) in enumerate(tuning.evidence.items(), len(_PRIOR)):
        lead = credits.evidence[name] / unit
        observed += points[:, [at]] * np.where(np.isnan(lead), slope * margin, lead)
        total += np.abs(points[:, [at]])
    return observed / total


def _schedule(credits: Credits, full: bool) -> Schedule:
    # Games with no time are taken in file order, in enough steps for tuning to learn from.
    step = (
        max(1, credits.size // 2, len(credits) // 100 * full)
        if credits.time is None or not full
        else len(credits) + 1
    )
    time = np.zeros(len(credits)) if credits.time is None else credits.time
    return Schedule(credits.home, credits.away, credits.hosted, credits.weight, time, step)


def _moves(credits: Credits, tuning: _Tuning, full: bool, team: int) -> Floats:
    """How far each of the team's games moved it against the teams of that season."""
    games, own = _schedule(credits, full), (credits.home == team) | (credits.away == team)
    belief, moves = Belief.opening(1, full, games.time[0]).grown(credits.size), []

    def watch(leg: Leg, before: Floats) -> None:
        if own[leg.rows.start]:
            change = (belief.mean - before)[0, EFFECTS:]
            moves.append(change[team] - change[belief.last_played >= belief.season_opened].mean())

    margin = _observe(credits, tuning, tuning.point[None])
    run(
        belief,
        _dynamics(tuning.point[None]),
        plan(belief, games, own),
        margin,
        _prior(credits, tuning),
        watch,
    )
    return np.array(moves)


def _prior(credits: Credits, tuning: _Tuning) -> Opinion | None:
    if credits.prior is None:
        return None
    return credits.prior.on_scale(0, 0.4 * tuning.unit) / (
        tuning.unit * tuning.stretch
    ), 1 / credits.prior.weight


def _tune(credits: Credits, start: Floats | None) -> _Tuning:
    """Maximise the one-step-ahead likelihood of the margins, with the prior, by damped Gauss-Newton steps."""
    everything, credits = len(credits), _recent(credits)
    unit = _unit(credits)
    margin = (credits.home_credit - credits.away_credit) / unit
    evidence = {name: _scale_evidence(lead, margin) for name, lead in credits.evidence.items()}
    mean, deviation = np.array([*_PRIOR.values(), *[_EVIDENCE_PRIOR] * len(evidence)]).T
    best = tuning = _Tuning(mean if start is None else start, unit, evidence, everything)
    if len(credits) < _FEWEST_TO_TUNE:
        return tuning
    full, weight = credits.size <= _FULL_TEAMS_WHEN_TUNING, credits.weight
    best_loss, step, nudge = np.inf, 0 * mean, 1e-3 * deviation
    stage("Tuning kalman")
    games = _schedule(credits, full)
    opening = Belief.opening(1 + len(mean), full, games.time[0])
    legs = list(plan(opening.grown(credits.size), games))
    for _ in range(_MOST_TUNING_STEPS):
        points = tuning.point + np.vstack([0 * nudge, np.diag(nudge)])
        observed = _observe(credits, tuning, points)
        expected = run(
            opening.grown(credits.size), _dynamics(points), legs, observed, _prior(credits, tuning)
        )
        stretch = np.maximum(((expected * margin) @ weight + 30) / (expected**2 @ weight + 30), 0.2)
        misses = margin - stretch[:, None] * expected
        variance = max(float(np.average(misses[0] ** 2, weights=weight)), 1e-6)
        loss = (weight.sum() * math.log(variance) + (((tuning.point - mean) / deviation) ** 2).sum()) / 2
        if loss < best_loss:
            noise = math.sqrt(np.average((observed[0] - expected[0]) ** 2, weights=weight)) or 1.0
            best, best_loss = (
                replace(tuning, stretch=float(stretch[0]), miss=math.sqrt(variance), noise=noise),
                loss,
            )
            slopes = (misses[1:] - misses[0]) / nudge[:, None]
            gradient = slopes @ (weight * misses[0]) / variance + (tuning.point - mean) / deviation**2
            step = np.linalg.solve((slopes * weight) @ slopes.T / variance + np.diag(deviation**-2), gradient)
            step /= max(1, np.abs(step / deviation).max())
        else:
            step /= 3
        # What is left to gain is far less than the likelihood can tell apart.
        if step @ gradient < max(0.2, 1e-5 * weight.sum()):
            return best
        tuning = replace(best, point=best.point - step)
    raise gave_up("kalman's tuning", _MOST_TUNING_STEPS, "--also none, or another method")


def _recent(credits: Credits) -> Credits:
    """The games that tuning uses, which bounds its cost on a long history."""
    start = max(0, len(credits) - max(_TUNING_GAMES, 20 * credits.size))
    if credits.time is not None:
        start = max(start, int(run_starts(credits.time)[-_TUNING_DAYS:][0]))
    return credits.take(slice(start, None)).compact()[0] if start else credits


def _scale_evidence(lead: Floats, margin: Floats) -> tuple[float, float]:
    known = ~np.isnan(lead)
    unit = (math.sqrt(np.mean(lead[known] ** 2)) if known.any() else 0) or math.inf
    return unit, float(lead[known] @ margin[known] / unit / (margin[known] @ margin[known] + 1e-9))


def _centred_covariance(belief: Belief, shares: Floats) -> Floats:
    """Of each strength less the mean of the active teams, which is all that games can reveal."""
    if not belief.full:
        return belief.covariance[0, EFFECTS:]
    covariance = belief.covariance[0, EFFECTS:, EFFECTS:]
    with_mean = covariance @ shares
    return covariance - with_mean - with_mean[:, None] + shares @ with_mean


def _fitted(tuning: _Tuning, dynamics: Dynamics, belief: Belief) -> dict[str, Any]:
    points = tuning.unit * tuning.stretch
    return {
        "home_edge": float(belief.mean[0, 0]) * points,
        "rest_doubled": float(belief.mean[0, 1]) * points * math.log(2),
        "noise": tuning.miss * tuning.unit,
        "drift_per_year": math.sqrt(dynamics.drift.item()) * points * tuning.noise,
        "carry_over": dynamics.carry_over.item(),
        "newcomer": dynamics.newcomer_mean.item() * points,
        "also": list(tuning.evidence),
    }


def _outlook(games: Matchups, tuning: _Tuning, dynamics: Dynamics, belief: Belief, draws: float) -> Outlook:
    strength, newcomer = belief.mean[0, EFFECTS:], dynamics.newcomer_mean.item()
    gaps = games.gaps(strength, newcomer)
    if games.time is not None:
        days = np.unique(np.append(games.time, belief.now))
        if len(pauses := np.flatnonzero(np.diff(days) > OFF_SEASON_DAYS)):
            kept, added = belief.after_off_season(dynamics)
            gaps = np.where(
                games.time > days[pauses[0]], games.gaps(kept[0] * strength + added[0], newcomer), gaps
            )
        rest = rest_advantage(*(games.time - belief.last_played[side] for side in (games.home, games.away)))
        rest *= np.minimum(games.home, games.away) >= 0
        gaps = gaps + belief.mean[0, 1] * rest * _next_for_both(games)
    margin = (gaps + belief.mean[0, 0] * games.hosted) * tuning.stretch
    variances = sum(games.sides(belief.variances[0, EFFECTS:], dynamics.newcomer_variance.item()))
    # `miss` already holds the usual uncertainty about two teams; only what is beyond it widens a forecast.
    usual = 2 * np.median(belief.variances[0, EFFECTS:][belief.last_played >= belief.season_opened])
    log_odds = PROBIT_TO_LOGIT * margin / (tuning.miss * np.sqrt((1 + variances) / (1 + usual)))
    chances = with_draws(log_odds, draws)
    return Outlook(signals=log_odds[:, None], chances=chances, margin=margin * tuning.unit)


def _next_for_both(games: Matchups) -> Floats:
    """Whether a game is on both sides' next day of play, since only then is their rest known."""
    assert games.time is not None
    next_day = np.full(max(games.home.max(), games.away.max()) + 2, np.inf)
    for side in (games.home, games.away):
        np.fmin.at(next_day, side, games.time)
    return 1.0 * ((next_day[games.home] == games.time) & (next_day[games.away] == games.time))

"""A self-tuning state-space model, after Glickman and Stern, "A State-Space Model for National Football
League Scores", JASA 93 (1998).
"""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace
from typing import Any

from rankcli.lazy import Floats, Ints, np
from rankcli.methods.kalman.course import (
    Observed,
    in_windows,
    length,
    schedule,
    team_places,
    terms_of,
    with_keys,
    with_room,
)
from rankcli.methods.kalman.tuning import Tuning, tune
from rankcli.model.contests import Contests
from rankcli.model.lineups import Lineups
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings, TeamMatrix
from rankcli.model.terms import Parts, describe, figures, look_up, term_of
from rankcli.numerics.belief import OFF_SEASON_DAYS, Belief, Dynamics, absence, rest
from rankcli.numerics.curves import PROBIT_TO_LOGIT, with_draws
from rankcli.numerics.filter import Leg, plan, run
from rankcli.settings.options import Option

FULL_TEAMS = 500
_RETUNE_GROWTH = 1.3


@dataclass(frozen=True, eq=False)
class _State:
    """The belief after the first `contests`. `keys` say what each of its strengths is of."""

    tuning: Tuning
    belief: Belief | None = None
    keys: Ints | None = None
    contests: int = 0


def _scale(contests: Contests, **options: object) -> tuple[float, float]:
    return 0.0, 0.4 * Observed.of(contests).unit if len(contests) else math.nan


@method(
    summary="Strength that drifts over time, tuned on your own file.",
    use_when=(
        "You want the best forecast, or who is strongest today. Start here if you have dates and scores."
    ),
    explanation=(
        "A rating is an estimate of strength today, and 0 is average. After each result it moves by how "
        "much better or worse that was than expected, allowing for the opposition and the venue. It moves "
        "most while little is known, and old results fade."
    ),
    extras=["sd"],
    lower_is_better=["sd"],
    on_rating_scale=["sd"],
    members=True,
    terms=True,
    signed=True,
    sequential=True,
    timed=True,
    evidence=True,
    probabilistic=True,
    calibrated=True,
    levels=True,
    prior_scale=_scale,
    options=[
        Option(
            "also",
            str,
            "Further statistics to learn from, or none. auto takes expected goals, shots, yards and the "
            "games in sets; odds takes the odds and spreads of earlier games.",
            "auto",
            metavar="STAT[,STAT]",
        )
    ],
)
def kalman(contests: Contests, *, also: str, resume: _State | None = None) -> Ratings:
    if resume is None or length(contests) > _RETUNE_GROWTH * resume.tuning.games:
        resume = _State(tune(contests, resume.tuning if resume else None))
    tuning, dynamics = resume.tuning, resume.tuning.dynamics()
    fresh = contests.take(slice(resume.contests, None))
    keys = with_keys(np.zeros(0, np.intp) if resume.keys is None else resume.keys, fresh)
    belief, full = resume.belief, len(keys) <= FULL_TEAMS
    if belief is None or belief.full != full:
        belief, fresh = tuning.opening(1, full, contests), contests
    belief, prior = with_room(belief, keys, contests), tuning.opinion(contests, keys)
    for part in [fresh] if full else in_windows(fresh):
        legs = plan(belief, schedule(part, keys, tuning.figure_units, full))
        run(belief, dynamics, legs, tuning.observe(Observed.of(part)), prior)

    teams = team_places(keys)
    if prior:
        belief.admit(dynamics, teams[np.isnan(belief.last_played[teams])], belief.now, prior)
    active, strength = belief.current[teams], belief.mean[0, belief.effects + teams]
    active = active & ~contests.outside if (active & ~contests.outside).any() else active
    covariance = (
        _centred_covariance(belief, teams, active / active.sum()) * (tuning.points * tuning.noise) ** 2
    )

    def outlook(games: Matchups) -> Outlook:
        return _outlook(games, tuning, dynamics, belief, keys, contests.draw_rate)

    return Ratings(
        tuning.points * (strength - strength[active].mean()),
        extras={"sd": np.sqrt(np.diag(covariance) if full else covariance)},
        fitted=_fitted(contests, tuning, dynamics, belief, keys),
        notes=["There are no dates or weeks, so kalman lets no strength drift."] * (contests.time is None),
        covariance=lambda: covariance,
        outlook=outlook,
        matrix=lambda: TeamMatrix.of_chances(outlook),
        moves=lambda team: tuning.points * _moves(contests, tuning, keys, full, team),
        state=_State(tuning, belief, keys, len(contests)),
        settled=_State(replace(tuning, games=sys.maxsize)),
    )


def _moves(contests: Contests, tuning: Tuning, keys: Ints, full: bool, team: int) -> Floats:
    """How far each of the team's games moved it against the teams of that season."""
    lineups, teams, moves = Lineups.of(contests), team_places(keys), []
    own = np.bincount(lineups.contest[lineups.entries.team == team], minlength=len(contests)) > 0
    belief = with_room(tuning.opening(1, full, contests), keys, contests)

    def watch(leg: Leg, before: Floats) -> None:
        if own[leg.games.start]:
            change = (belief.mean - before)[0, belief.effects + teams]
            moves.append(change[team] - change[belief.active[teams]].mean())

    legs = plan(belief, schedule(contests, keys, tuning.figure_units, full), own)
    observed = tuning.observe(Observed.of(contests))
    run(belief, tuning.dynamics(), legs, observed, tuning.opinion(contests, keys), watch)
    return np.array(moves)


def _centred_covariance(belief: Belief, teams: Ints, shares: Floats) -> Floats:
    """Of each strength less the mean of the active teams, which is all that games can reveal."""
    states = belief.effects + teams
    if not belief.full:
        return belief.covariance[0, states]
    covariance = belief.covariance[0].take(states, 0).take(states, 1)
    with_mean = covariance @ shares
    return covariance - with_mean - with_mean[:, None] + shares @ with_mean


def _fitted(
    contests: Contests, tuning: Tuning, dynamics: Dynamics, belief: Belief, keys: Ints
) -> dict[str, Any]:
    (home_edge, rested, *slopes), strengths = np.split(tuning.points * belief.mean[0], [belief.effects])
    rust = dynamics.rust.item() * tuning.points
    return {
        "home_edge": float(home_edge),
        "rest_doubled": float(rested) * math.log(2),
        **({"absence_doubled": -rust} if rust else {}),
        "noise": tuning.miss * tuning.unit,
        "drift_per_year": math.sqrt(dynamics.drift[0, 0]) * tuning.points * tuning.noise,
        "carry_over": dynamics.carry_over.item(),
        "newcomer": float(dynamics.newcomer_mean[0, 0]) * tuning.points,
        **({"outsiders": dynamics.outsider_mean.item() * tuning.points} if contests.outside.any() else {}),
        "also": [*tuning.evidence, *tuning.market],
        **describe(
            terms_of(contests), contests.teams, keys, strengths, np.array(slopes) / tuning.figure_units
        ),
    }


def _outlook(
    games: Matchups, tuning: Tuning, dynamics: Dynamics, belief: Belief, keys: Ints, draws: float
) -> Outlook:
    teams, (effects, strength) = team_places(keys), np.split(belief.mean[0], [belief.effects])

    newcomers = dynamics.newcomer_mean[0] * ~belief.founding(
        belief.now if games.time is None else np.fmin.reduce(games.time)
    )

    def gaps_from(strength: Floats) -> Floats:
        level = (dynamics.outsider_mean.item() - newcomers[0]) * np.subtract(*games.new_outsiders)
        if not games.terms:
            return games.gaps(strength, newcomers[0]) + level
        parts = Parts.of(games.entries, games.terms)
        known = look_up(keys, parts.key)
        sides = parts.total(np.where(known < 0, newcomers[term_of(parts.key)], strength[known]))
        sides += figures(games.entries, games.terms) @ (effects[2:] / tuning.figure_units)
        return sides[::2] - sides[1::2] + level

    gaps = gaps_from(strength)
    if games.time is not None:
        days = np.unique(np.append(games.time, belief.now))
        season_ends = days[:-1][np.diff(days) > OFF_SEASON_DAYS].min(initial=np.inf)
        if season_ends < np.inf:
            kept, added = belief.after_off_season(dynamics)
            gaps = np.where(games.time > season_ends, gaps_from(kept[0] * strength + added[0]), gaps)
        rested, absent = _time_off(games, belief.last_played[teams], belief.season_opened, season_ends)
        gaps = gaps + effects[1] * rested - dynamics.rust.item() * absent
    margin = (gaps + effects[0] * games.hosted) * tuning.stretch
    doubts, members = belief.variances[0, belief.effects + teams], 1.0
    if games.lineups is not None:
        members = games.lineups.headcounts.reshape(-1, 2).mean(axis=1)
    variances = sum(games.sides(doubts, dynamics.newcomer_variance[0, 0])) / members
    # `miss` already holds the usual uncertainty about two teams; only what is beyond it widens a forecast.
    usual = 2 * np.median(doubts[belief.active[teams]]) / members
    log_odds = PROBIT_TO_LOGIT * margin / (tuning.miss * np.sqrt((1 + variances) / (1 + usual)))
    chances = with_draws(log_odds, draws)
    return Outlook(signals=log_odds[:, None], chances=chances, margin=margin * tuning.unit)


def _time_off(
    games: Matchups, last_played: Floats, opened: float, season_ends: float
) -> tuple[Floats, Floats]:
    """The home side's lead in rest and in absence. Rest is known only on everyone's next day of play."""
    assert games.time is not None
    team, firsts = games.entries.team, games.entries.first_member[:-1:2]
    time = np.repeat(games.time, np.diff(firsts, append=len(team)))
    next_day = np.full(len(last_played) + 1, np.inf)
    np.fmin.at(next_day, team, time)
    known = np.logical_and.reduceat((next_day[team] == time) & (team >= 0), firsts)
    idle = np.where(next_day[:-1] <= season_ends, next_day[:-1], 0) - np.maximum(last_played, opened)
    absent = absence(np.where(np.isfinite(idle), idle, 0))
    return games.gaps(rest(next_day[:-1] - last_played)) * known, games.gaps(absent)

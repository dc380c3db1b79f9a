"""Glickman, "Dynamic paired comparison models with stochastic variances", Journal of Applied Statistics 28
(2001), which is known as Glicko-2.
"""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace

from rankcli.errors import DataError
from rankcli.lazy import Floats, Ints, np
from rankcli.model.contests import Contests
from rankcli.model.lineups import Lineups
from rankcli.model.method import method
from rankcli.model.periods import A_MONDAY
from rankcli.model.ratings import Matchups, Outlook, Ratings, TeamMatrix
from rankcli.model.rounds import Round, balancing_edge, rounds
from rankcli.numerics.curves import logistic, two_way
from rankcli.numerics.iterate import gave_up
from rankcli.numerics.keys import distinct, run_starts, totals
from rankcli.settings.options import Option
from rankcli.text import count

_UNIT = 400 / math.log(10)
_START, _DEVIATION, _VOLATILITY = 1500.0, 350.0, 0.06
# With no dates, a period has as many games for each team as Glickman advises, unless that makes too many.
_GAMES_IN_A_PERIOD, _MOST_PERIODS = 10, 2000
_REFIT_GROWTH = 1.5
_MOST_STEPS = 100
# A period whose update explains its own games this much worse, in log-likelihood, has overshot.
_OVERSHOOT, _MANY_GAMES = 10.0, 20


@dataclass(eq=False)
class _Players:
    """In log-odds. Each `variance` stands at the end of the player's `period`, which is NaN at first.

    `damped` counts the periods whose update was cut short.
    """

    mean: Floats
    variance: Floats
    volatility: Floats
    period: Floats
    damped: int = 0

    def variance_after(self, period: float, teams: Ints | slice = slice(None)) -> Floats:
        """Idle periods widen it, though never beyond a newcomer's."""
        variance, idle = self.variance[teams], np.nan_to_num(period - self.period[teams])
        widest = np.maximum(variance, (_DEVIATION / _UNIT) ** 2)
        return np.minimum(variance + idle * self.volatility[teams] ** 2, widest)

    def over(self, others: _Players) -> _Players:
        """A copy, with the further players that `others` has."""
        names = ("mean", "variance", "volatility", "period")
        known = len(self.mean)
        longer = {name: np.append(vars(self)[name], vars(others)[name][known:]) for name in names}
        return _Players(**longer, damped=self.damped)


@dataclass(frozen=True, eq=False)
class _State:
    """After the `games` of the periods that are over, under a size edge fitted on the first `fitted_on`."""

    players: _Players | None
    games: int
    edge: float
    fitted_on: int


def _scale(contests: Contests, **options: object) -> tuple[float, float]:
    return _START, 100.0


@method(
    summary="Glicko-2: Elo with a deviation that shows how sure each rating is.",
    use_when="Players come and go, as in a chess club, and a newcomer's rating should settle quickly.",
    explanation=(
        "After each result, the winner gains points and the loser drops some: few if the win was expected, "
        "and many for an upset. A rating moves quickly while little is known, as for a newcomer or after a "
        "break, and then settles."
    ),
    stat="wins",
    extras=["deviation", "volatility"],
    lower_is_better=["deviation", "volatility"],
    on_rating_scale=["deviation"],
    members=True,
    sequential=True,
    timed=True,
    probabilistic=True,
    prior_scale=_scale,
    weighs_prior=False,
    carries=["deviation", "volatility"],
    options=[
        Option("tau", float, "How fast a volatility may change.", 0.5, above=0, at_most=2),
        Option(
            "period",
            int,
            "The days in a rating period. Weeks start on Monday.",
            7,
            metavar="DAYS",
            at_least=1,
        ),
    ],
)
def glicko(contests: Contests, *, tau: float, period: int, resume: _State | None = None) -> Ratings:
    periods, uneven = _periods(contests, period), isinstance(contests, Lineups) and contests.entries.uneven
    opening = _opening(contests, periods[0])

    def surplus(edge: float) -> float:
        return _play(opening.over(opening), contests, periods, tau, edge)[0]

    if resume is None or (uneven and len(contests) > _REFIT_GROWTH * resume.fitted_on):
        edge = balancing_edge(surplus, "The size edge", "a smaller --tau") if uneven else 0.0
        resume = _State(None, 0, edge, len(contests))
    # More games may yet come in the last period, so the state is kept from before it.
    done = resume.games if contests.time is None else int(np.searchsorted(periods, periods[-1]))
    before, edge = (resume.players or opening).over(opening), resume.edge
    _play(before, contests.take(slice(resume.games, done)), periods[resume.games : done], tau, edge)
    players = before.over(opening)
    _play(players, contests.take(slice(done, None)), periods[done:], tau, edge)
    variance = players.variance_after(periods[-1])

    def moves(team: int) -> Floats:
        changes = _play(opening.over(opening), contests, periods, tau, edge)[1]
        return _UNIT * changes[Lineups.of(contests).entries.team == team]

    def outlook(games: Matchups) -> Outlook:
        doubt = np.add(*games.sides(variance, (_DEVIATION / _UNIT) ** 2))
        log_odds = _trust(doubt) * (games.gaps(players.mean) + edge * games.extra)
        return Outlook(signals=log_odds[:, None], chances=two_way(log_odds))

    undated = "There are no dates or weeks, so glicko's rating periods are runs of games in file order."
    damped = (
        f"Glicko-2 overshot in {count(players.damped, 'rating period')} with many games, so its step was cut "
        "short there. A shorter --period, or bt, suits such games better."
    )
    return Ratings(
        _START + _UNIT * players.mean,
        extras={"deviation": _UNIT * np.sqrt(variance), "volatility": players.volatility},
        fitted={"size_edge": edge * _UNIT} if uneven else {},
        notes=[undated] * (contests.time is None) + [damped] * bool(players.damped),
        covariance=lambda: _UNIT**2 * variance,
        outlook=outlook,
        matrix=lambda: TeamMatrix.of_chances(outlook),
        moves=moves,
        state=replace(resume, players=before, games=done),
        settled=_State(None, 0, edge, sys.maxsize),
    )


def _periods(contests: Contests, days: int) -> Floats:
    if contests.time is not None:
        return np.floor((contests.time - A_MONDAY) / days)
    total = contests.weight.sum()
    length = max(_GAMES_IN_A_PERIOD * contests.size * total / contests.games.sum(), total / _MOST_PERIODS)
    return np.floor((np.cumsum(contests.weight) - contests.weight) / length + 1e-9)


def _opening(contests: Contests, first: float) -> _Players:
    """Those whom a prior knows have been idle since the first period."""
    size, prior = contests.size, contests.prior
    given = prior.extras if prior else {}
    if any((figures <= 0).any() for figures in given.values()):
        raise DataError(
            "A deviation or volatility in --prior must be above 0. Correct it, or leave it blank."
        )
    deviation, volatility = (
        np.nan_to_num(given.get(name, np.full(size, np.nan)), nan=usual)
        for name, usual in (("deviation", _DEVIATION), ("volatility", _VOLATILITY))
    )
    mean = (prior.on_scale(*_scale(contests)) - _START) / _UNIT if prior else np.zeros(size)
    return _Players(
        mean, (deviation / _UNIT) ** 2, volatility, np.where(deviation < _DEVIATION, first - 1, np.nan)
    )


def _play(
    players: _Players, contests: Contests, periods: Floats, tau: float, edge: float
) -> tuple[float, Floats]:
    """Update the players. Gives how far larger sides beat expectation, and each member's change."""
    lineups, starts, surplus = Lineups.of(contests), run_starts(periods), 0.0
    changes = np.empty(len(lineups.entries.team))
    for period, games in zip(periods[starts].tolist(), rounds(lineups, starts), strict=True):
        teams, who, _ = distinct(games.team)
        variance = players.variance_after(period - 1, teams)
        information, pull, larger = _evidence(games, players.mean[games.team], variance[who], edge)
        information, total = totals(who, information), totals(who, pull)
        volatility = _new_volatility(players.volatility[teams], variance, information, total, tau)
        variance = 1 / (1 / (variance + volatility**2) + information)
        reach = _reach(games, players.mean[games.team], (variance * total)[who], edge)
        players.mean[teams] += reach * variance * total
        players.damped += reach < 1
        players.variance[teams], players.volatility[teams], players.period[teams] = (
            variance,
            volatility,
            period,
        )
        changes[games.members], surplus = reach * variance[who] * pull, surplus + larger
    return surplus, changes


def _evidence(games: Round, mean: Floats, variance: Floats, edge: float) -> tuple[Floats, Floats, float]:
    """For each member, Glickman's 1/v and the sum that v multiplies. Partners add doubt, as opponents do."""
    strength, doubt = games.by_side(mean * games.share), games.by_side(variance * games.share**2)
    partners = doubt * (1 - games.by_side(games.share**2))
    gaps = strength[games.first] - strength[games.second] + edge * games.extra
    informations, pulls = [], []
    for ours, theirs in ((games.first, games.second), (games.second, games.first)):
        trust = _trust(doubt[theirs] + partners[ours]) if partners.any() else _trust(doubt)[theirs]
        expected = logistic(np.clip(trust * gaps, -25, 25))
        informations.append(games.weight * trust**2 * expected * (1 - expected))
        pulls.append(games.weight * trust * (games.result - expected))
    return (
        games.share**2 * games.by_member(*informations),
        games.share * games.by_member(pulls[0], -pulls[1]),
        float((pulls[0] + pulls[1]) @ games.extra) / 2,
    )


def _reach(games: Round, mean: Floats, step: Floats, edge: float) -> float:
    """The share of the update to take. It is one Newton step, which hundreds of games can throw far off."""

    def loss(mean: Floats) -> float:
        strength = games.by_side(mean * games.share)
        gaps = strength[games.first] - strength[games.second] + edge * games.extra
        return float(games.weight @ (np.logaddexp(0, gaps) - games.result * gaps))

    if (
        np.abs(step).max() < 2
        and totals(games.team, games.by_member(games.weight, games.weight)).max() < _MANY_GAMES
    ):
        return 1.0
    reach, bearable = 1.0, loss(mean) + _OVERSHOOT
    while loss(mean + reach * step) > bearable or reach * np.abs(step).max() > 25:
        reach /= 2
    return reach


def _trust(variance: Floats) -> Floats:
    return 1 / np.sqrt(1 + 3 * variance / math.pi**2)


def _new_volatility(old: Floats, variance: Floats, information: Floats, pull: Floats, tau: float) -> Floats:
    """Glickman's Illinois iteration on the log variance, for every player at once."""
    start, noise = 2 * np.log(old), 1 / np.maximum(information, 1e-100)
    known = variance + noise
    excess = (noise * pull) ** 2 - known

    def slope(point: Floats) -> Floats:
        added = np.exp(point)
        return added * (excess - added) / (2 * (known + added)) / (known + added) - (point - start) / tau**2

    near, far = start, np.where(excess > 0, np.log(np.maximum(excess, 1e-300)), start - max(tau, tau**2 / 2))
    at_near, at_far = slope(near), slope(far)
    for _ in range(_MOST_STEPS):
        if (settled := (np.abs(far - near) < 1e-10) | (np.abs(at_far) < 1e-13)).all():
            return np.minimum(np.exp(far / 2), _DEVIATION / _UNIT)
        point = np.where(settled, far, near + (near - far) * at_near / np.where(settled, 1, at_far - at_near))
        at_point = slope(point)
        crossed = at_point * at_far <= 0
        near, at_near = np.where(crossed, far, near), np.where(crossed, at_far, at_near / 2)
        far, at_far = point, at_point
    raise gave_up("A volatility", _MOST_STEPS, "a smaller --tau")

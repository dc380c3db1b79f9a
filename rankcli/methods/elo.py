"""Elo, "The Rating of Chessplayers, Past and Present" (1978)."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from functools import cache
from itertools import repeat

from rankcli.lazy import Floats, np, optimize
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings
from rankcli.numerics.curves import two_way
from rankcli.numerics.iterate import gave_up
from rankcli.settings.options import HOME_EDGE, Option

# A row's games are played one by one up to this many. The rest follow the curve that those updates trace.
_MOST_REPEATS = 1000
# When resuming, the home edge is fitted again once the games have grown by this factor.
_REFIT_GROWTH = 1.5
_MOST_DOUBLINGS = 10


@dataclass(frozen=True, eq=False)
class _State:
    """Ratings in log-odds after `games` games, under an edge fitted on the first `fitted_on`."""

    strengths: list[float]
    games: int
    edge: float
    fitted_on: int


def _scale(credits: Credits, *, divisor: float, start: float, **options: object) -> tuple[float, float]:
    return start, divisor / 5


@method(
    summary="Points change hands after every game.",
    use_when="Recent form should count most, and players want to follow their own rating game by game.",
    stat="wins",
    sequential=True,
    probabilistic=True,
    prior_scale=_scale,
    weighs_prior=False,
    forecast_defaults={"home_edge": True},
    options=[
        Option("k", float, "The most points that one game can move.", 20.0, above=0),
        Option(
            "divisor", float, "The rating gap that makes a side ten times as likely to win.", 400.0, above=0
        ),
        Option("start", float, "A new team's rating.", 1500.0),
        HOME_EDGE,
    ],
)
def elo(
    credits: Credits, *, k: float, divisor: float, start: float, home_edge: bool, resume: _State | None = None
) -> Ratings:
    unit = divisor / math.log(10)
    opening = _opening(credits, start, divisor)
    if resume and not (home_edge and len(credits) > _REFIT_GROWTH * resume.fitted_on):
        opening[: len(resume.strengths)] = resume.strengths
        edge, fitted_on, fresh = resume.edge, resume.fitted_on, credits.take(slice(resume.games, None))
    else:
        edge, fitted_on, fresh = (
            _fit_edge(credits, opening, k / unit) if home_edge else 0.0,
            len(credits),
            credits,
        )
    strengths = _play(fresh, opening, k / unit, edge)[0]
    values = np.array(strengths)

    def moves(team: int) -> Floats:
        changes: list[float] = []
        _play(credits, _opening(credits, start, divisor), k / unit, edge, changes)
        sides = 1 * (credits.home == team) - (credits.away == team)
        return (2 * unit * sides * np.array(changes))[sides != 0]

    def outlook(games: Matchups) -> Outlook:
        gaps = games.gaps(values)
        return Outlook(signals=gaps[:, None], chances=two_way(gaps + edge * games.hosted))

    return Ratings(
        start + unit * values,
        fitted={"home_edge": edge * unit} if home_edge else {},
        outlook=outlook,
        moves=moves,
        state=_State(strengths, len(credits), edge, fitted_on),
        settled=_State([], 0, edge, sys.maxsize),
    )


def _opening(credits: Credits, start: float, divisor: float) -> list[float]:
    if credits.prior is None:
        return [0.0] * credits.size
    return ((credits.prior.on_scale(start, divisor / 5) - start) / (divisor / math.log(10))).tolist()


def _results(credits: Credits) -> Floats:
    if credits.stat == "wins":
        return credits.home_credit
    return (credits.home_credit + 1) / (credits.home_credit + credits.away_credit + 2)


def _play(
    credits: Credits, opening: list[float], step: float, edge: float, changes: list[float] | None = None
) -> tuple[list[float], float]:
    """The strengths after the games, and how far the hosts beat expectation in all.

    `changes` collects half of what the home side gains in each game.
    """
    # In half log-odds the logistic curve is a tanh, which is quick and cannot overflow.
    halves, tanh, surplus = [strength / 2 for strength in opening], math.tanh, 0.0
    stake, lift = step / 4, edge / 2
    columns = (credits.home, credits.away, 2 * _results(credits) - 1, credits.hosted)
    games = [np.ascontiguousarray(column).data for column in columns]  # read in place, with no list
    weights = repeat(None) if (credits.weight == 1).all() else credits.weight.tolist()
    for home, away, result, hosted, weight in zip(*games, weights, strict=False):
        ours, theirs = halves[home], halves[away]
        gap = ours - theirs + lift if hosted else ours - theirs
        change = stake * (result - tanh(gap)) if weight is None else _series(gap, result, stake, weight)
        halves[home], halves[away] = ours + change, theirs - change
        if hosted:
            surplus += change
        if changes is not None:
            changes.append(change)
    return [2 * half for half in halves], 2 * surplus / step


def _series(gap: float, result: float, stake: float, weight: float) -> float:
    """A row that counts seven wins is seven updates, not one update seven times as large."""
    repeats, change = math.ceil(weight), 0.0
    stake *= weight / max(repeats, 1)
    for _ in range(min(repeats, _MOST_REPEATS)):
        change += stake * (result - math.tanh(gap + 2 * change))
    if repeats <= _MOST_REPEATS:
        return change

    start = 2 * (gap + 2 * change)
    return change + (_gap_after(start, (1 + result) / 2, 8 * stake, repeats - _MOST_REPEATS) - start) / 4


def _gap_after(start: float, share: float, step: float, games: int) -> float:
    """The gap in log-odds after many more updates by `step * (share - chance)`, from their integral."""
    if share == 0 or (share < 1 and start > math.log(share / (1 - share)) + 1e-9):
        return -_gap_after(-start, 1 - share, step, games)
    rest = 1 - share

    def played(gap: float) -> float:
        odds = math.exp(gap) / share
        room = math.log1p(-rest * odds)
        # The last term is what separate updates gain on a smooth path.
        return (gap - (room / rest if rest else -odds)) / (share * step) + (
            room - math.log1p(share * odds)
        ) / 2

    level = math.log(share / rest) - 1e-12 if rest else math.inf
    end = min(level, float(np.logaddexp(start, math.log(step * games))) + 1)
    if end <= start or played(end) - played(start) <= games:
        return max(start, end)
    return optimize.brentq(lambda gap: played(gap) - played(start) - games, start, end, xtol=1e-13)


def _fit_edge(credits: Credits, opening: list[float], step: float) -> float:
    """The edge at which hosts do as well as expected. One drawn home game keeps it finite."""

    @cache
    def surplus(edge: float) -> float:
        return _play(credits, opening, step, edge)[1] - math.tanh(edge / 2) / 2

    near, far = 0.0, math.copysign(0.5, surplus(0.0))
    for _ in range(_MOST_DOUBLINGS):
        if surplus(near) * surplus(far) <= 0:
            return optimize.brentq(surplus, near, far, xtol=1e-11)
        near, far = far, 2 * far
    raise gave_up("The home edge", _MOST_DOUBLINGS, "a smaller --k, or --no-home-edge")

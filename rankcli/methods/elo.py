"""Elo, "The Rating of Chessplayers, Past and Present" (1978)."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass, replace
from itertools import repeat

from rankcli.errors import UnsuitedError
from rankcli.lazy import Floats, np, optimize
from rankcli.model.contests import Contests
from rankcli.model.credits import Credits
from rankcli.model.lineups import Lineups
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings, TeamMatrix
from rankcli.model.rounds import balancing_edge, rounds, share_of_the_win, waves
from rankcli.numerics.curves import two_way
from rankcli.numerics.keys import run_starts
from rankcli.settings.options import HOME_EDGE, Option

# A row's games are played one by one up to this many. The rest follow the curve that those updates trace.
_MOST_REPEATS = 1000
# When resuming, the home edge is fitted again once the games have grown by this factor.
_REFIT_GROWTH = 1.5
_ADVICE = "a smaller --k, or --no-home-edge"


@dataclass(frozen=True)
class _Edges:
    """What being at home is worth, and one more member, in log-odds."""

    home: float = 0.0
    size: float = 0.0


@dataclass(frozen=True, eq=False)
class _Pass:
    """The strengths after some games, how far each edge's holders beat expectation, and a team's moves."""

    strengths: list[float]
    surplus: _Edges
    moves: Floats


@dataclass(frozen=True, eq=False)
class _State:
    """Ratings in log-odds after `games` games, under edges fitted on the first `fitted_on`."""

    strengths: list[float]
    games: int
    edges: _Edges
    fitted_on: int


def _scale(contests: Contests, *, divisor: float, start: float, **options: object) -> tuple[float, float]:
    return start, divisor / 5


@method(
    summary="Points change hands after every game.",
    use_when="Recent form should count most, and players want to follow their own rating game by game.",
    explanation=(
        "After each result, the winner takes points from the loser: few if the win was expected, and many "
        "for an upset. So a rating follows recent form."
    ),
    stat="wins",
    members=True,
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
    contests: Contests,
    *,
    k: float,
    divisor: float,
    start: float,
    home_edge: bool,
    resume: _State | None = None,
) -> Ratings:
    unit = divisor / math.log(10)
    opening, step = _opening(contests, start, divisor), k / unit
    uneven = isinstance(contests, Lineups) and contests.entries.uneven
    if resume and not ((home_edge or uneven) and len(contests) > _REFIT_GROWTH * resume.fitted_on):
        opening[: len(resume.strengths)] = resume.strengths
        edges, fitted_on, fresh = resume.edges, resume.fitted_on, contests.take(slice(resume.games, None))
    else:
        edges, fitted_on, fresh = (
            _fit_edges(contests, opening, step, home_edge, uneven),
            len(contests),
            contests,
        )
    strengths = _play(fresh, opening, step, edges).strengths
    values = np.array(strengths)

    def moves(team: int) -> Floats:
        return unit * _play(contests, _opening(contests, start, divisor), step, edges, team).moves

    def outlook(games: Matchups) -> Outlook:
        gaps = games.gaps(values) + edges.size * games.extra
        return Outlook(signals=gaps[:, None], chances=two_way(gaps + edges.home * games.hosted))

    fitted = {"home_edge": edges.home * unit} if home_edge else {}
    return Ratings(
        start + unit * values,
        fitted=fitted | ({"size_edge": edges.size * unit} if uneven else {}),
        outlook=outlook,
        matrix=lambda: TeamMatrix.of_chances(outlook),
        moves=moves,
        state=_State(strengths, len(contests), edges, fitted_on),
        settled=_State([], 0, edges, sys.maxsize),
    )


def _opening(contests: Contests, start: float, divisor: float) -> list[float]:
    if contests.prior is None:
        return [0.0] * contests.size
    return ((contests.prior.on_scale(start, divisor / 5) - start) / (divisor / math.log(10))).tolist()


def _fit_edges(contests: Contests, opening: list[float], step: float, home: bool, uneven: bool) -> _Edges:
    def surplus(home: float, size: float) -> _Edges:
        return _play(contests, opening, step, _Edges(home, size)).surplus

    size = balancing_edge(lambda edge: surplus(0, edge).size, "The size edge", _ADVICE) if uneven else 0.0
    edge = balancing_edge(lambda edge: surplus(edge, size).home, "The home edge", _ADVICE) if home else 0.0
    return _Edges(edge, size)


def _play(
    contests: Contests, opening: list[float], step: float, edges: _Edges, team: int | None = None
) -> _Pass:
    """With the moves of a `team`."""
    if isinstance(contests, Lineups):
        return _play_lineups(contests, opening, step, edges, team)
    return _play_games(contests.pairs(), opening, step, edges.home, team)


def _play_games(credits: Credits, opening: list[float], step: float, edge: float, team: int | None) -> _Pass:
    # In half log-odds the logistic curve is a tanh, which is quick and cannot overflow.
    halves, tanh, surplus, changes = [strength / 2 for strength in opening], math.tanh, 0.0, []
    stake, lift = step / 4, edge / 2
    results = 2 * share_of_the_win(credits.home_credit, credits.away_credit, credits.stat) - 1
    columns = (credits.home, credits.away, results, credits.hosted)
    games = [np.ascontiguousarray(column).data for column in columns]  # read in place, with no list
    weights = repeat(None) if (credits.weight == 1).all() else credits.weight.tolist()
    for home, away, result, hosted, weight in zip(*games, weights, strict=False):
        ours, theirs = halves[home], halves[away]
        gap = ours - theirs + lift if hosted else ours - theirs
        change = stake * (result - tanh(gap)) if weight is None else _series(gap, result, stake, weight)
        halves[home], halves[away] = ours + change, theirs - change
        if hosted:
            surplus += change
        if team is not None and team in (home, away):
            changes.append(change if team == home else -change)
    return _Pass([2 * half for half in halves], _Edges(2 * surplus / step), 2 * np.array(changes))


def _play_lineups(
    contests: Lineups, opening: list[float], step: float, edges: _Edges, team: int | None
) -> _Pass:
    """Each member gains what its side does: the mean, over the other sides, of a game against each."""
    repeats = np.maximum(np.ceil(contests.weight), 1).astype(np.intp)
    if repeats.max(initial=0) > _MOST_REPEATS:
        raise UnsuitedError(f"elo replays a race or a doubles game at most {_MOST_REPEATS:,} times. Use bt.")
    game = np.repeat(np.arange(len(contests)), repeats)
    contests = replace(contests, weight=contests.weight / repeats)
    wave = waves(contests if len(game) == len(contests) else contests.take(game))
    order = np.argsort(wave, kind="stable")
    ordered, strengths, hosts, larger = contests.take(game[order]), np.array(opening), 0.0, 0.0
    changes = np.empty(len(ordered.entries.team))
    for each in rounds(ordered, run_starts(wave[order])):
        sides = each.by_side(strengths[each.team] * each.share)
        gaps = sides[each.first] - sides[each.second] + edges.home * each.hosted + edges.size * each.extra
        surprise = each.weight * (each.result - (1 + np.tanh(gaps / 2)) / 2)
        changes[each.members] = change = step * each.by_member(surprise, -surprise)
        strengths[each.team] += change
        hosts, larger = hosts + surprise @ each.hosted, larger + surprise @ each.extra
    own = np.flatnonzero(ordered.entries.team == team) if team is not None else slice(0)
    moves = np.bincount(np.unique(game[order][ordered.contest[own]], return_inverse=True)[1], changes[own])
    return _Pass(strengths.tolist(), _Edges(hosts, larger), 1.0 * moves)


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

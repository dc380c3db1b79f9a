"""Elo, "The Rating of Chessplayers, Past and Present" (1978)."""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from itertools import repeat

from rankcli.errors import DataError
from rankcli.lazy import Floats, np
from rankcli.model.credits import Credits
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings
from rankcli.numerics.curves import two_way
from rankcli.numerics.graph import blocks
from rankcli.numerics.iterate import gave_up
from rankcli.settings.options import HOME_EDGE, Option

_MOST_UPDATES = 100_000_000
# When resuming, the home edge is fitted again once the games have grown by this factor.
_REFIT_GROWTH = 1.5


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
    opening = [0.0] * credits.size
    if credits.prior:
        opening = ((credits.prior.on_scale(start, divisor / 5) - start) / unit).tolist()
    if resume and not (home_edge and len(credits) > _REFIT_GROWTH * resume.fitted_on):
        opening[: len(resume.strengths)] = resume.strengths
        edge, fitted_on, fresh = resume.edge, resume.fitted_on, credits.take(slice(resume.games, None))
    else:
        edge, fitted_on, fresh = (
            _fit_edge(credits, opening, k / unit) if home_edge else 0.0,
            len(credits),
            credits,
        )
    strengths = _play(fresh, opening, k / unit, edge if home_edge else None)[0]
    values = np.array(strengths)

    def outlook(games: Matchups) -> Outlook:
        gaps = games.gaps(values)
        return Outlook(signals=gaps[:, None], chances=two_way(gaps + edge * games.hosted))

    return Ratings(
        start + unit * values,
        fitted={"home_edge": edge * unit} if home_edge else {},
        outlook=outlook,
        state=_State(strengths, len(credits), edge, fitted_on),
        settled=_State([], 0, edge, sys.maxsize),
    )


def _results(credits: Credits) -> Floats:
    if credits.stat == "wins":
        return credits.home_credit
    return (credits.home_credit + 1) / (credits.home_credit + credits.away_credit + 2)


def _play(
    credits: Credits, opening: list[float], step: float, edge: float | None
) -> tuple[list[float], float]:
    """The strengths after the games, and how far the hosts beat expectation in all."""
    weight = credits.weight
    if (weight > 1).any():
        # A row that counts seven wins is seven updates, not one update seven times as large.
        repeats = np.ceil(weight)
        if repeats.sum() > _MOST_UPDATES:
            raise DataError(
                f"elo plays each game in turn, and the weights add up to {repeats.sum():.3g}. Try bt."
            )
        rows = np.repeat(np.arange(len(credits)), repeats.astype(np.intp))
        credits, weight = credits.take(rows), (weight / repeats)[rows]
    # In half log-odds the logistic curve is a tanh, which is quick and cannot overflow.
    halves, tanh, surplus = [strength / 2 for strength in opening], math.tanh, 0.0
    results, plain = _results(credits), bool((weight == 1).all())
    for block in blocks(len(credits)):
        columns = (credits.home[block], credits.away[block], 2 * results[block] - 1)
        games = [np.ascontiguousarray(column).data for column in columns]  # read in place, with no list
        stakes = repeat(step / 4) if plain else (step / 4 * weight[block]).tolist()
        hosts = repeat(False) if edge is None else credits.hosted[block].tolist()
        lift = (edge or 0.0) / 2
        for home, away, result, stake, hosted in zip(*games, stakes, hosts, strict=False):
            ours, theirs = halves[home], halves[away]
            if hosted:
                change = stake * (result - tanh(ours - theirs + lift))
                surplus += change
            else:
                change = stake * (result - tanh(ours - theirs))
            halves[home], halves[away] = ours + change, theirs - change
    return [2 * half for half in halves], 2 * surplus / step


def _fit_edge(credits: Credits, opening: list[float], step: float) -> float:
    """The edge at which hosts do as well as expected. One drawn home game keeps it finite."""

    def surplus(edge: float) -> float:
        return _play(credits, opening, step, edge)[1] - math.tanh(edge / 2) / 2

    edge, miss = 0.0, surplus(0.0)
    slope = -(float(credits.weight @ credits.hosted) + 1) / 4
    for _ in range(100):
        move = min(1.0, max(-1.0, -miss / slope))
        if abs(move) < 1e-9:
            return edge
        following = surplus(edge + move)
        edge, miss, slope = edge + move, following, min((following - miss) / move, -1e-6)
    raise gave_up("The home edge", 100, "a smaller --k, or --no-home-edge")

"""Races and doubles go through the same methods as games."""

from dataclasses import replace

import numpy as np
import pytest

from rankcli.model.entries import Entries
from rankcli.model.lineups import Lineups
from rankcli.rating import registry
from rankcli.rating.impacts import impacts
from rankcli.rating.rater import by_first_appearance
from rankcli.rating.trajectory import trajectory

from .support import DATED, METHODS, as_csv, league, rater_for, read


def lineups(contests, teams, stat="points", racing=True):
    """From a list of contests, each a list of (members, credit)."""
    sides = [(number, *side) for number, contest in enumerate(contests) for side in contest]
    return Lineups(
        teams=[str(team) for team in range(teams)],
        weight=np.ones(len(contests)),
        hosted=np.zeros(len(contests), bool),
        time=np.arange(len(contests)) * 1.0,
        stat=stat,
        entries=Entries.of(
            list(map(len, contests)), [len(side[1]) for side in sides], np.concatenate([s[1] for s in sides])
        ),
        credit=np.array([side[2] for side in sides], float),
        racing=racing,
    )


def simulated(sides, members):
    """Eight players, of whom a higher number is stronger."""
    dice = np.random.default_rng(0)
    fields = [dice.permutation(8)[: sides * members].reshape(sides, members) for _ in range(150)]
    return [[(side, dice.poisson(10 + 3 * side.mean())) for side in field] for field in fields]


def rate(method, contests):
    rater = rater_for(method, read(DATED + as_csv(league(0))))
    return replace(rater, credits=contests, half_life=0.0).fit().ratings.values


@pytest.mark.parametrize("method", METHODS)
def test_games_are_contests_with_two_sides_of_one(method):
    rater = rater_for(method, read(DATED + as_csv(league(1))))
    games = rater.credits
    rows = zip(games.home, games.away, games.home_credit, games.away_credit, strict=True)
    long = lineups([[([a], x), ([b], y)] for a, b, x, y in rows], games.size, games.stat, False)
    long = replace(long, hosted=games.hosted, time=games.time)
    assert rater.fit(long).ratings.values == pytest.approx(rater.fit().ratings.values, rel=1e-10)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("sides", "members"), [(5, 1), (2, 2), (3, 2)])
def test_every_method_finds_the_order_in_races_and_doubles(method, sides, members):
    values = rate(method, lineups(simulated(sides, members), 8, registry.get(method).stat))
    assert np.corrcoef(values, np.arange(8))[0, 1] > 0.9


def test_massey_rates_members_by_least_squares_even_if_two_never_part():
    contests = [*simulated(2, 2), [([8, 9], 30), ([0, 1], 10)], [([2], 12), ([8, 9], 25)]]
    design = np.zeros((len(contests), 10))
    for row, ((ours, _), (theirs, _)) in zip(design, contests, strict=True):
        row[ours], row[theirs] = 1 / len(ours), -1 / len(theirs)
    expected = np.linalg.lstsq(design, [ours[1] - theirs[1] for ours, theirs in contests])[0]
    assert rate("massey", lineups(contests, 10)) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("sides", "members"), [(5, 1), (2, 2), (3, 2)])
def test_a_contest_is_one_game_for_each_entrant(sides, members):
    contests = lineups(simulated(sides, members), 8)
    assert contests.pairs().games == pytest.approx(contests.games)


def test_some_contests_in_another_order():
    contests = [*simulated(3, 2)[:2], *simulated(2, 1)[:3]]
    taken, expected = (
        lineups(contests, 8).take(np.array([4, 0, 2])),
        lineups([contests[at] for at in (4, 0, 2)], 8),
    )
    assert taken.credit.tolist() == expected.credit.tolist()
    for name in ("contest", "side", "team"):
        assert getattr(taken.entries, name).tolist() == getattr(expected.entries, name).tolist()


@pytest.mark.parametrize("method", ["elo", "kalman"])
def test_one_pass_gives_what_refitting_gives(method):
    rater = rater_for(method, read(DATED + as_csv(league(2))))
    games, ends = by_first_appearance(rater)[0], [8, 20, 48]
    for end, fit in zip(ends, trajectory(rater, games, ends), strict=True):
        assert fit.ratings.values == pytest.approx(rater.fit(games.take(slice(end))).ratings.values)
    whole, rows = rater.fit(), np.flatnonzero((rater.credits.home == 3) | (rater.credits.away == 3))
    replayed = impacts(rater, replace(whole, ratings=replace(whole.ratings, moves=None)), 3, rows)
    assert impacts(rater, whole, 3, rows) == pytest.approx(replayed, abs=1e-8)

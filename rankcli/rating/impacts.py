"""How far each game moved a team's rating."""

from __future__ import annotations

from dataclasses import replace

from rankcli.lazy import Floats, Ints, np
from rankcli.progress import track
from rankcli.rating.rater import Fit, Rater, by_first_appearance


def impacts(rater: Rater, fit: Fit, team: int, rows: Ints) -> Floats:
    """For the team's games, which are these rows of the rater's."""
    if fit.ratings.moves:
        return fit.ratings.moves(int(np.argmax(fit.teams == team)))
    return (_replayed if rater.method.sequential else _left_out)(rater, fit, team, rows)


def _left_out(rater: Rater, fit: Fit, team: int, rows: Ints) -> Floats:
    """The rating less what it would be without each game. NaN where no other game would be left."""
    credits, steady = rater.credits, replace(rater, half_life=fit.half_life)
    if len(rows) == 1:
        return np.full(1, np.nan)
    # Like games are one weighted row, and leaving out any of them has the same effect.
    kinds, examples = credits.kinds(timed=bool(fit.half_life))
    times, distinct = np.bincount(kinds), credits.take(examples)
    rating, impact = fit.spread(fit.ratings.values, credits.size), np.zeros(len(distinct))
    for kind in track(np.unique(kinds[rows]), "Leaving out each game"):
        weight = distinct.weight * (times - (np.arange(len(times)) == kind))
        without = steady.fit(replace(distinct, weight=weight).take(weight > 0))
        impact[kind] = _change(without.spread(without.ratings.values, credits.size), rating, team)
    return impact[kinds[rows]]


def _change(before: Floats, after: Floats, team: int) -> float:
    """When a game is an opponent's only one, the field changes too, and every rating's level with it."""
    both = ~np.isnan(before) & ~np.isnan(after)
    shift = float(np.mean(after[both] - before[both])) if both.sum() < (~np.isnan(after)).sum() else 0.0
    return float(after[team] - before[team]) - shift


def _replayed(rater: Rater, fit: Fit, team: int, rows: Ints) -> Floats:
    """For a sequential plug-in that does not give its own `moves`."""
    credits, order = by_first_appearance(rater)
    number, state, moves = int(np.argmax(order == team)), fit.ratings.settled, []
    for row in track(rows.tolist(), "Replaying the games"):
        # A game of no weight lets time pass and the teams enter, and teaches nothing.
        weight = np.append(credits.weight[:row], 1e-12)
        idle = rater.fit(replace(credits.take(slice(row + 1)), weight=weight), state)
        played = rater.fit(credits.take(slice(row + 1)), state)
        state = played.ratings.state
        moves.append(played.ratings.values[number] - idle.ratings.values[number])
    return np.array(moves)

"""Scores that stand for no result: 0-0 or -1 where an export had to write something."""

from __future__ import annotations

import math
from dataclasses import replace

from rankcli.lazy import Floats, Ints, np
from rankcli.model.games import Decided, Games
from rankcli.read.audit.guesses import Guesses
from rankcli.read.values.dates import today
from rankcli.text import count

# A run of 0-0 at the end is real unless chance would give it less often than this.
_TOO_RARE, _WORTH_A_WORD = 0.002, 0.05
_ENOUGH_GAMES = 12


def without_placeholders(games: Games, guesses: Guesses) -> Games:
    """The games are in their true order."""
    if "points" not in games.source.stats or not len(level := np.flatnonzero(games.result == 0.5)):
        return games
    home, away = games.stat("points")
    if not len(zeros := level[(home[level] <= 0) & (games.decided[level] == Decided.REGULATION)]):
        return games
    rows, evidence, chance = _suspects(games, home + away, zeros, len(level))
    if chance > _WORTH_A_WORD and "zeros" not in guesses.assumed:
        return games
    rows, unplayed = rows if len(rows) else zeros, chance < _TOO_RARE
    evidence += f", starting with {games.place(rows[0])}"
    if (
        guesses.choose(
            "zeros",
            "fixtures" if unplayed else "draws",
            evidence,
            unplayed or bool(np.nanmax(home + away) >= 30),
        )
        == "draws"
    ):
        return games
    result = games.result.copy()
    result[rows] = np.nan
    return replace(games, result=result)


def _suspects(games: Games, totals: Floats, zeros: Ints, draws: int) -> tuple[Ints, str, float]:
    """The 0-0s that may not be results, why, and the chance of such a thing if they are."""
    real = games.played.copy()
    real[zeros] = False
    if not real.any() or np.isnan(totals[real]).all():
        return zeros[:0], "", 1.0
    others = totals[real & ~np.isnan(totals)]
    if len(negative := zeros[totals[zeros] < 0]) and others.min() >= 0:
        return negative, f"{count(len(negative), 'game')} had the same negative score for both sides", 0.0
    high_scoring = others.max() >= 30 and len(zeros) > (others < 10).sum()
    # Games that are played to a target have no draws. Any other league needs a long run to show that.
    to_a_target = len(np.unique(np.maximum(*games.stat("points"))[real])) == 1
    drawless = (
        draws == len(zeros)
        and np.mean(others < 2) < 0.01
        and (to_a_target or len(others) >= 3 * _ENOUGH_GAMES)
    )
    if (high_scoring or drawless) and len(others) >= _ENOUGH_GAMES:
        return zeros, f"{count(len(zeros), 'game')} had it and no other comes close", 0.0
    if games.dated and games.time is not None and not games.date_doubt:
        ahead = games.time > today() + 1
        if ahead[zeros].any() and not (ahead & real).any():
            return zeros[ahead[zeros]], "the games dated after today all have it", 0.0
    place = np.arange(len(games)) if games.time is None else np.argsort(np.argsort(games.time, kind="stable"))
    run = zeros[place[zeros] > place[real].max()]
    earlier = len(zeros) - len(run)
    # The league's own rate of 0-0, or that of Poisson scores as low as its lowest if that is higher.
    usual = min(others.mean(), 2 * others.min() + 2)
    rate = max(earlier / (len(others) + earlier), math.exp(-max(usual, 0)))
    chance = rate ** len(run) if len(others) * len(run) > 4 else 1.0
    if high_scoring and chance >= _TOO_RARE:
        return (
            zeros,
            "the games are too few to show otherwise, although no other comes close",
            _WORTH_A_WORD / 2,
        )
    return run, f"the last {count(len(run), 'game')} had it, and {earlier:,} before", chance

"""From the chances of every pair in a race to those of winning it."""

from __future__ import annotations

import math

from rankcli.lazy import Floats, Ints, np, optimize
from rankcli.model.entries import Entries
from rankcli.model.games import Games
from rankcli.numerics.graph import Graph
from rankcli.numerics.keys import identify
from rankcli.numerics.orders import Orders, podium_chances

_PODIUM = 3
_SHARPNESS_PRIOR_SD = 0.3
# Beyond this log of the factor, the odds of a race can underflow.
_SHARPNESS_REACH = 2.0


def race_columns(entries: Entries, chances: Floats, sharp: float) -> dict[str, Floats]:
    """For each side, from the chances of a win, a draw and a loss in each of `entries.pairs()`."""
    sides = Graph(len(entries.contest), *entries.pairs())
    strengths = _strengths(sides, chances, entries.sizes[entries.contest])
    # Between two, the pair's own chance stands.
    races = np.split(strengths, entries.first_side[1:-1])
    wins, podiums = zip(
        *(podium_chances(race * (sharp if len(race) > 2 else 1)) for race in races), strict=True
    )
    ahead = chances @ [1, 0.5, 0]
    return {
        "p_win": np.concatenate(wins),
        "p_podium": np.concatenate(podiums),
        "mean_place": 1 + sides.total(1 - ahead, ahead),
    }


def sharpness(chances: Floats, duels: Games) -> float:
    """The factor on the strengths that best explains who was on the podium.

    Accidents scramble the back of a field more than the front, so pairs alone understate a favourite.
    """
    origin = duels.entries.origin
    assert origin is not None and duels.rows is not None
    side = identify(origin)
    sides = Graph(int(side.max()) + 1, side[::2], side[1::2])
    contest = np.empty(sides.size, np.intp)
    contest[side] = identify(duels.rows).repeat(2)
    field = np.bincount(contest)[contest]
    strengths = _strengths(sides, chances, field)
    ahead, level = (sides.total(*each).astype(np.intp) for each in _standing(duels.result))
    off = ahead >= _PODIUM
    first_off = np.full(contest.max() + 1, field.max())
    np.minimum.at(first_off, contest[off], ahead[off])
    best, worst = np.where(off, first_off[contest], ahead) + 1, np.where(off, field, ahead + level + 1)
    orders = Orders(contest, best, worst, 1.0 * (np.bincount(contest) > 2))

    def slope(log: float) -> float:
        scaled = math.exp(log) * strengths[orders.sides]
        return float(orders(scaled)[0] @ scaled) + log / _SHARPNESS_PRIOR_SD**2

    low, high = -_SHARPNESS_REACH, _SHARPNESS_REACH
    return math.exp(
        low if slope(low) >= 0 else high if slope(high) <= 0 else optimize.brentq(slope, low, high)
    )


def _standing(result: Floats) -> list[tuple[Floats, Floats]]:
    """For each side of each pair, whether the other was ahead of it; and whether they were level."""
    return [(1.0 * (result == 0), 1.0 * (result == 1)), (1.0 * (result == 0.5),) * 2]


def _strengths(sides: Graph, chances: Floats, field: Ints) -> Floats:
    """Each side's mean log-odds against its field, itself included."""
    ahead = np.clip(chances @ [1, 0.5, 0], 1e-9, 1 - 1e-9)
    log_odds = np.log(ahead / (1 - ahead))
    return sides.total(log_odds, -log_odds) / field

"""The logistic curve, safe from overflow."""

from __future__ import annotations

import math

from rankcli.lazy import Floats, np

PROBIT_TO_LOGIT = 1.7


def logistic(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(np.minimum(-log_odds, 700)))


def two_way(log_odds: Floats) -> Floats:
    """Chances of a home win, a draw and an away win, where the model knows no draws."""
    return np.column_stack([logistic(log_odds), np.zeros(len(log_odds)), logistic(-log_odds)])


def three_way(log_odds: Floats, draw_width: float | Floats) -> Floats:
    """The ordered logit: a draw is a result within `draw_width` of even."""
    home, away = logistic(log_odds - draw_width), logistic(-log_odds - draw_width)
    draw = logistic(draw_width - log_odds) * logistic(draw_width + log_odds) * -np.expm1(-2 * draw_width)
    return np.column_stack([home, draw + 0.0, away])


def with_draws(log_odds: Floats, draw_rate: float) -> Floats:
    """The ordered logit in which equal sides draw at this rate, and no outcome is certain."""
    draws = min(draw_rate, 0.9)
    return three_way(np.clip(log_odds, -25, 25), math.log((1 + draws) / (1 - draws)))

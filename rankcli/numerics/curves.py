"""The logistic curve, safe from overflow."""

from __future__ import annotations

from rankcli.lazy import Floats, np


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

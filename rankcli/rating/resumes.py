"""What a record is worth: against a benchmark team's chances in the same games, and by the RPI."""

from __future__ import annotations

from rankcli.lazy import Bools, Floats, Ints, np, special
from rankcli.numerics.keys import identify, occurrence, totals

MOST_EXACT_GAMES = 1000


def rpi(team: Ints, opponent: Ints, share: Floats, weight: Floats, size: int) -> Floats:
    """From a row for each side of each game. An opponent who played nobody else is left out of a mean."""

    def mean(by_row: Floats) -> Floats:
        known = weight * ~np.isnan(by_row)
        return _ratio(totals(team, np.nan_to_num(by_row) * known, size), totals(team, known, size))

    won, played = totals(team, share * weight, size), totals(team, weight, size)
    pair = identify(team, opponent)
    lost_to, met = (totals(pair, each)[pair] for each in ((1 - share) * weight, weight))
    opponents = mean(_ratio(won[opponent] - lost_to, played[opponent] - met))
    return _ratio(won, played) / 4 + opponents / 2 + mean(opponents[opponent]) / 4


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(bottom > 1e-9, bottom, np.nan)


def strength_of_record(team: Ints, chances: Floats, weight: Floats, wins: Floats) -> tuple[Floats, Bools]:
    """The chance of at least each team's `wins`, a draw being half; and for whom that is approximate.

    `chances` are of a win, a draw and a loss in each row.
    """
    size, mean = len(wins), chances @ [1, 0.5, 0]
    rough = (totals(team, weight, size) > MOST_EXACT_GAMES) | (totals(team, weight % 1, size) > 0)
    expected, variance, drawn = (
        totals(team, weight * each, size) for each in (mean, chances @ [1, 0.25, 0] - mean**2, chances[:, 1])
    )
    step = np.where((drawn > 0) | (wins % 1 > 0), 0.5, 1)
    normal = special.ndtr((expected - wins + step / 2) / np.sqrt(np.maximum(variance, 1e-300)))
    rows = np.repeat(np.arange(len(team)), np.where(rough[team], 0, weight).astype(np.intp))
    return np.where(rough, normal, _at_least(team[rows], chances[rows], np.round(2 * wins))), rough


def _at_least(team: Ints, chances: Floats, halves: Floats) -> Floats:
    """Every team's distribution of half wins grows by a game at a time. The busiest come first."""
    games, turn = np.bincount(team, minlength=len(halves)), occurrence(team)
    place = np.argsort(np.argsort(-games, kind="stable"))
    order, found = np.argsort(place), np.ones(len(halves))
    spread = np.ones((len(halves), 1))
    for rows in np.split(np.lexsort((place[team], turn)), np.cumsum(np.bincount(turn))):
        finished = order[len(rows) : len(spread)]
        found[finished] = (spread[len(rows) :] * (np.arange(spread.shape[1]) >= halves[finished, None])).sum(
            1
        )
        earlier, spread = spread[: len(rows)], np.zeros((len(rows), spread.shape[1] + 2))
        for gained, chance in enumerate(chances[rows].T[::-1]):
            spread[:, gained : gained + earlier.shape[1]] += earlier * chance[:, None]
    return np.minimum(found, 1)

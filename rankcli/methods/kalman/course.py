"""Contests as the filter goes through them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from rankcli.lazy import Floats, Ints, np, special
from rankcli.model.contests import MARKET, Contests
from rankcli.model.entries import interleave
from rankcli.model.lineups import Lineups
from rankcli.model.terms import Parts, Term, figures, look_up, term_of
from rankcli.numerics.belief import Belief
from rankcli.numerics.fields import Fields, lead_weights, leads
from rankcli.numerics.filter import Schedule

# Where the market is evidence, a game that it did not price says this much less.
_WORTH_UNPRICED = 0.25
_WINDOW = 25_000  # games, as `length` counts them


@dataclass(frozen=True, eq=False)
class Observed:
    """A row for each game, or for each side where there are line-ups."""

    margin: Floats
    weight: Floats
    evidence: Mapping[str, Floats]

    @classmethod
    def of(cls, contests: Contests) -> Observed:
        if not isinstance(contests, Lineups):
            games = contests.pairs()
            return cls(games.home_credit - games.away_credit, games.weight, games.evidence)
        entries, merit = contests.entries, contests.merit
        if contests.racing and contests.stat == "wins":
            halves = 2 * entries.sizes[entries.contest]
            merit = special.ndtri((halves + 1 - np.add(*entries.spans(-merit))) / halves)
        return cls(
            leads(entries.first_side, merit[:, None])[:, 0],
            lead_weights(entries.first_side, contests.weight),
            {name: interleave(lead, -lead) for name, lead in contests.evidence.items()},
        )

    @property
    def unit(self) -> float:
        """The usual margin."""
        return math.sqrt(np.average(self.margin**2, weights=self.weight)) or 1.0


def terms_of(contests: Contests) -> tuple[Term, ...]:
    return contests.terms if isinstance(contests, Lineups) else ()


def length(contests: Contests) -> int:
    """In games, of which a race of eight is worth four."""
    return len(contests.credit) // 2 if isinstance(contests, Lineups) else len(contests)


def figure_units(contests: Contests) -> Floats:
    """The usual gap in each term of numbers, where there is one."""
    if not isinstance(contests, Lineups):
        return np.zeros(0)
    gaps = 2 * figures(contests.entries, contests.terms)
    units = np.sqrt((gaps**2).sum(axis=0) / np.maximum((gaps != 0).sum(axis=0), 1))
    return np.where(units > 0, units, 1)


def with_keys(known: Ints, contests: Contests) -> Ints:
    """What each strength in the state is of: the known ones, then any new teams, then the terms'."""
    if not terms_of(contests):
        return np.arange(contests.size)
    wanted = Parts.of(Lineups.of(contests).entries, terms_of(contests)).key
    wanted = np.unique(np.append(np.arange(contests.size), wanted))
    return np.append(known, wanted[look_up(known, wanted) < 0])


def with_room(belief: Belief, keys: Ints, contests: Contests) -> Belief:
    """A copy that has a strength for each key."""
    if (outsiders := contests.outsiders) is None:
        return belief.grown(term_of(keys))
    teams = np.minimum(keys, contests.size)
    return belief.grown(term_of(keys), lambda time: np.append(outsiders.at(time), False)[teams])


def team_places(keys: Ints) -> Ints:
    return np.flatnonzero(term_of(keys) == 0)


def in_windows(contests: Contests) -> Iterator[Contests]:
    """Runs of whole days, whose arrays are small enough to stay in the processor's cache."""
    if contests.time is None or length(contests) <= _WINDOW:
        yield contests
        return
    stride = max(1, len(contests) * _WINDOW // length(contests))
    starts = np.unique(np.searchsorted(contests.time, contests.time[::stride])).tolist()
    yield from (contests.take(slice(*span)) for span in pairwise([*starts, len(contests)]))


def schedule(contests: Contests, keys: Ints, units: Floats, full: bool) -> Schedule | Fields:
    entrants = 2
    if isinstance(contests, Lineups) and len(contests):
        entrants = round(len(contests.entries.team) / len(contests))
    # Games with no time are taken in file order, in enough steps for tuning to learn from.
    step = max(1, contests.size // entrants, len(contests) // 100 * full)
    step = step if contests.time is None or not full else len(contests) + 1
    time = np.zeros(len(contests)) if contests.time is None else contests.time
    weight = contests.weight
    if prices := [contests.evidence[name] for name in MARKET if name in contests.evidence]:
        weight = weight * np.where(np.isnan(prices).all(axis=0), _WORTH_UNPRICED, 1)
    if not isinstance(contests, Lineups):
        games = contests.pairs()
        return Schedule(games.home, games.away, games.hosted, weight, time, step)
    entries, parts = contests.entries, Parts.of(contests.entries, contests.terms)
    order = np.argsort(parts.side, kind="stable")
    return Fields(
        entries.first_side,
        np.append(0, np.cumsum(np.bincount(parts.side))),
        look_up(keys, parts.key[order]) if contests.terms else parts.key,
        parts.share[order],
        order < len(entries.team),
        figures(entries, contests.terms) / units,
        contests.hosted,
        weight,
        time,
        step,
    )

"""Many seasons played out, and what each team got from them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.league.dice import Dice
from rankcli.league.rules import Rules, table_scores
from rankcli.league.tiebreak import Season, table_places
from rankcli.model.games import Games
from rankcli.model.ratings import Matchups
from rankcli.progress import track

_CELLS_AT_ONCE = 100_000


_MOST_PLACES_DRAWN = 100


def with_fixtures(played: Games, fixtures: Matchups) -> Games:
    """Only the sides and weights cover the fixtures too."""
    return replace(
        played,
        home=np.append(played.home, fixtures.home),
        away=np.append(played.away, fixtures.away),
        weight=np.append(played.weight, np.ones(len(fixtures.home))),
    )


def play_out(
    played: Games,
    dice: Dice,
    rules: Rules,
    present: Bools,
    *,
    runs: int,
    seed: int,
    qualify: int | None,
    relegate: int | None,
) -> tuple[dict[str, Floats], Floats]:
    """The mean of each column over the runs, and each team's chance of each place."""
    fixtures, random = dice.fixtures, np.random.default_rng(seed)
    everything = with_fixtures(played, fixtures)
    known = [played.result, *table_scores(played)]
    totals: dict[str, Any] = {}
    finishes = np.zeros((len(present), min(int(present.sum()), _MOST_PLACES_DRAWN) + 1))
    at_once = max(1, _CELLS_AT_ONCE // len(everything))
    for done in track(range(0, runs, at_once), "Simulating"):
        batch = min(at_once, runs - done)
        result, *scores = (
            np.concatenate([np.broadcast_to(past, (batch, len(past))), rolled], axis=1)
            for past, rolled in zip(known, dice.roll(batch, random), strict=False)
        )
        season, coin = rules.season(everything, result, scores), random.random((batch, len(present)))
        places = table_places(season, rules.tiebreaks, 1 * ~present, coin)
        outcomes = {
            "expected_wins": season.total(np.concatenate([result == 1, result == 0], axis=1)),
            "expected_points": season.points,
            "p_first": present & (places == 0),
            **_prizes(season, rules, places, present, coin, qualify, relegate),
        }
        totals = {name: totals.get(name, 0) + values.sum(axis=0) for name, values in outcomes.items()}
        np.add.at(finishes, (np.arange(len(present)), np.minimum(places, finishes.shape[1] - 1)), 1)
    means = {name: total / runs for name, total in totals.items()}
    return means, finishes[:, :-1] / runs


def _prizes(
    season: Season,
    rules: Rules,
    places: Ints,
    present: Bools,
    coin: Floats,
    qualify: int | None,
    relegate: int | None,
) -> dict[str, Bools]:
    def within(sections: Ints) -> Ints:
        """Places from 0 in each section. Teams that are absent, or have no section, come after them all."""
        inside = present & (sections >= 0)
        sections = np.broadcast_to(np.where(inside, sections, sections.max() + 1), places.shape)
        ahead = table_places(season, rules.tiebreaks, sections, coin)
        opening = np.full((len(places), int(sections.max()) + 1), len(present))
        np.minimum.at(opening, (np.arange(len(places))[:, None], sections), ahead)
        return np.where(inside, ahead - np.take_along_axis(opening, sections, 1), len(present))

    prizes = {}
    winners = np.zeros(places.shape, bool) if rules.division is None else within(rules.division) == 0
    if qualify:
        conference = np.zeros(len(present), np.intp) if rules.conference is None else rules.conference
        same = np.equal.outer(conference, np.arange(conference.max() + 1)) * 1.0
        # Division winners are seeded apart, so that they take no part in the others' tiebreaks.
        seeds = (
            within(np.where(conference >= 0, 2 * conference + ~winners, -1))
            if rules.division is not None or rules.conference is not None
            else places
        )
        prizes["p_qualify"] = seeds + ~winners * (winners @ same @ same.T) < qualify
    if relegate:
        prizes["p_relegated"] = present & (places >= present.sum() - relegate)
    if rules.division is not None:
        prizes["p_division"] = winners
    return prizes

"""Seeded, simulated leagues to time things on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

REGION_SIZE = 100
SHARE_BETWEEN_REGIONS = 0.005


def mixed(dice, teams, games):
    home = dice.integers(teams, size=games)
    return home, (home + dice.integers(1, teams, games)) % teams


def rounds(dice, teams, games):
    """Everyone plays once in each round."""
    return dice.permuted(np.tile(np.arange(teams), (2 * games // teams, 1)), axis=1).reshape(-1, 2).T


def regions(dice, teams, games):
    """Divisions lie in a line, and a few games are against the next one along."""
    home = dice.integers(teams, size=games)
    region = home // REGION_SIZE
    neighbour = np.where(region == teams // REGION_SIZE - 1, region - 1, region + 1)
    region = np.where(dice.random(games) < SHARE_BETWEEN_REGIONS, neighbour, region)
    return home, region * REGION_SIZE + (home + dice.integers(1, REGION_SIZE, games)) % REGION_SIZE


def ladder(dice, teams, games):
    """Each challenges one of the next three."""
    home = dice.permutation(np.arange(games) % (teams - 1))
    return home, np.minimum(home + dice.integers(1, 4, games), teams - 1)


def chain(dice, teams, games):
    home = dice.permutation(np.arange(games) % (teams - 1))
    return home, home + 1


def knockout(dice, teams, games):
    """One cup, in which team 6 goes out to 4, and 4 to 0."""
    loser = np.arange(1, teams)
    loser = loser[np.argsort(loser & -loser, kind="stable")]
    return loser & (loser - 1), loser


def groups(dice, teams, games):
    """Round robins of four, which never meet each other."""
    first = np.arange(0, teams, 4).repeat(6)
    return (first + np.tile(side, teams // 4) for side in np.triu_indices(4, 1))


@dataclass(frozen=True)
class League:
    teams: int
    games: int
    days: int
    shape: object = mixed

    def frame(self):
        dice = np.random.default_rng(self.games)
        home, away = self.shape(dice, self.teams, self.games)
        strength = dice.normal(0, 0.1, self.teams)
        lead = strength[home] - strength[away] + 0.05
        # Shuffled names, so that neither order nor spelling gives the regions away.
        names = np.array([f"Team {number}" for number in dice.permutation(self.teams)], object)
        spacing = 7 if self.days < 50 else 1
        dates = (np.datetime64("2020-09-06") + spacing * np.arange(self.days)).astype(str).astype(object)
        columns = {
            "date": dates[np.arange(self.games) * self.days // self.games],
            "home_team": names[home],
            "away_team": names[away],
            "home_score": dice.poisson(dice.gamma(8, 2.8 * np.exp(lead))),
            "away_score": dice.poisson(dice.gamma(8, 2.8 * np.exp(-lead))),
        }
        return pd.DataFrame(columns)

    def write(self, path):
        draft = path.with_suffix(".part")
        self.frame().to_csv(draft, index=False)
        draft.replace(path)


@dataclass(frozen=True)
class Series(League):
    """`games` contests of `field` entrants each, with a row for each entrant."""

    field: int = 8

    def frame(self):
        dice = np.random.default_rng(self.games)
        strength = dice.normal(0, 0.7, self.teams)
        # Steps that sum to less than a lap of the entrants never meet one twice.
        steps = dice.integers(1, self.teams // self.field + 1, (self.games, self.field))
        entrants = (dice.integers(self.teams, size=(self.games, 1)) + steps.cumsum(axis=1)) % self.teams
        order = np.argsort(-strength[entrants] - dice.normal(size=entrants.shape), axis=1)
        race = np.arange(self.games).repeat(self.field)
        columns = {
            "date": (np.datetime64("2020-09-06") + race * self.days // self.games).astype(str),
            "race": race + 1,
            "position": np.tile(np.arange(1, self.field + 1), self.games),
            "driver": np.char.add("Driver ", np.take_along_axis(entrants, order, 1).ravel().astype(str)),
        }
        return pd.DataFrame(columns)


LEAGUES = {
    "races": Series(10_000, 100_000, 365),
    "marathon": Series(20_000, 1, 1, field=20_000),
    "season": League(32, 256, 16, rounds),
    "100 teams": League(100, 600, 12, rounds),
    "400 teams": League(400, 2_400, 12, rounds),
    "1,600 teams": League(1_600, 9_600, 12, rounds),
    "10k": League(100, 10_000, 365),
    "100k": League(1_000, 100_000, 365),
    "1m": League(10_000, 1_000_000, 365),
    "mixed": League(2_000, 20_000, 365, mixed),
    "ladder": League(2_000, 20_000, 365, ladder),
    "chain": League(20_001, 20_000, 365, chain),
    "knockout": League(20_001, 20_000, 365, knockout),
    "groups": League(13_332, 19_998, 365, groups),
    "10m": League(100_000, 10_000_000, 365),
}

if __name__ == "__main__":
    import sys

    LEAGUES[sys.argv[1]].write(Path(sys.argv[2]))

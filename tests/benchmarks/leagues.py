"""Seeded, simulated leagues to time things on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

REGION_SIZE = 100
SHARE_BETWEEN_REGIONS = 0.005


@dataclass(frozen=True)
class League:
    """In a `regional` league, divisions lie in a line, and a few games are against the next one along."""

    teams: int
    games: int
    days: int
    regional: bool = False

    def write(self, path: Path) -> None:
        dice = np.random.default_rng(self.games + self.regional)
        home = dice.integers(self.teams, size=self.games)
        if self.regional:
            region = home // REGION_SIZE
            neighbour = np.where(region == self.teams // REGION_SIZE - 1, region - 1, region + 1)
            region = np.where(dice.random(self.games) < SHARE_BETWEEN_REGIONS, neighbour, region)
            away = region * REGION_SIZE + (home + dice.integers(1, REGION_SIZE, self.games)) % REGION_SIZE
        elif self.games == self.days * self.teams // 2:
            home, away = (
                dice.permuted(np.tile(np.arange(self.teams), (self.days, 1)), axis=1).reshape(-1, 2).T
            )
        else:
            away = (home + dice.integers(1, self.teams, self.games)) % self.teams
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
        draft = path.with_suffix(".part")
        pd.DataFrame(columns).to_csv(draft, index=False)
        draft.replace(path)


LEAGUES = {
    "season": League(32, 256, 16),
    "10k": League(100, 10_000, 365),
    "100k": League(1_000, 100_000, 365),
    "1m": League(10_000, 1_000_000, 365),
    "1m-regional": League(10_000, 1_000_000, 365, regional=True),
    "10m": League(100_000, 10_000_000, 365),
}

if __name__ == "__main__":
    import sys

    LEAGUES[sys.argv[1]].write(Path(sys.argv[2]))

"""`accuracy.py FOLDER`: backtest every method on five sports, and print the table of docs/forecasting.md."""

import sys
from pathlib import Path

from tabulate import tabulate

import rankcli

# Files, options, and the score that suits the sport: RPS where draws are common.
SPORTS = {
    "NFL": ("fivethirtyeight-nfl.csv", {"season": "1980..2020", "since": "2002-07-01"}, "brier"),
    "Premier League": ("premier-league/20*.csv", {"since": "2010-07-01"}, "rps"),
    "NBA": ("nba-api-game-log.csv", {"since": "2020-12-01"}, "brier"),
    "College basketball": ("kaggle-ncaaw-games.csv", {"season": "2012..2023", "since": "2018"}, "brier"),
    "Internationals": ("internationals.csv", {"since": "2010"}, "rps"),
}
SCORES_ALONE = "kalman:also=none"


def main(folder: Path) -> None:
    methods = [*rankcli.list_methods().columns["method"], SCORES_ALONE]
    table = {name: [] for name in ("games", *methods, "base-rate", "market")}
    for pattern, options, score in SPORTS.values():
        rows = rankcli.backtest(sorted(folder.glob(pattern)), methods, quiet=True, **options).rows
        found = {row["method"]: f"{row[score]:.4f}" for row in rows} | {"games": f"{rows[0]['games']:,}"}
        for name, cells in table.items():
            cells.append(found.get(name, ""))
    headers = ["", *(f"{sport} ({score})" for sport, (_, _, score) in SPORTS.items())]
    print(tabulate([[name, *cells] for name, cells in table.items()], headers, "pipe", disable_numparse=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""`accuracy.py FOLDER`: backtest every method on real games, and print the tables of docs/forecasting.md."""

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
CONTESTS = {
    "ATP singles": ("atp/*.gz", {"since": 2015}, "log_loss", "surface"),
    "ATP doubles": ("atp-doubles/*.gz", {"since": 2015}, "log_loss", None),
    "Formula 1": ("f1-1950*", {"season": "1990..2023", "since": 2000}, "brier", "constructor"),
}
SCORES_ALONE = "kalman:also=none"


def show(names, sports, folder, further):
    """`further` gives a sport's extra rows, each with its SPEC."""
    columns = []
    for pattern, options, score, *rest in sports.values():
        specs = {name: name for name in names} | further(*rest)
        rows = rankcli.backtest(sorted(folder.glob(pattern)), [*specs.values()], quiet=True, **options).rows
        label = {spec: name for name, spec in specs.items()}
        scores = {label.get(row["method"], row["method"]): f"{row[score]:.4f}" for row in rows}
        columns.append({"games": f"{rows[0]['games']:,}", **scores})
    headers = ["", *(f"{sport} ({each[2]})" for sport, each in sports.items())]
    table = [[name, *(each.get(name, "") for each in columns)] for name in max(columns, key=len)]
    print(tabulate(table, headers, "pipe", disable_numparse=True), end="\n\n")


def main(folder: Path) -> None:
    methods = rankcli.list_methods().columns["method"]
    show(methods, SPORTS, folder / "data", lambda: {SCORES_ALONE: SCORES_ALONE})
    show(
        ["elo", "glicko", "kalman"],
        CONTESTS,
        folder / "contests",
        lambda term: {"kalman:with": f"kalman:with={term}"} if term else {},
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

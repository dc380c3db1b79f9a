"""Forecasts as the columns of a report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rankcli.lazy import Floats, Ints, np
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.entries import Entries
from rankcli.model.report import Table
from rankcli.numerics.keys import occurrence

_SCORES_SHOWN = 10

COLUMNS = declare(
    Column("method", Kind.NAME),
    Column("date", Kind.DATE),
    Column("home", Kind.SIDE),
    Column("away", Kind.SIDE),
    Column("p_home", Kind.CHANCE),
    Column("p_draw", Kind.CHANCE),
    Column("p_away", Kind.CHANCE),
    Column("margin", decimals=1, signed=True),
    Column("home_score", decimals=2),
    Column("away_score", decimals=2),
    Column("total", decimals=1),
    Column("p_over", Kind.CHANCE),
    Column("result", decimals=1),
    Column("actual_home_score", Kind.COUNT),
    Column("actual_away_score", Kind.COUNT),
    *(Column(f"market_p_{side}", Kind.CHANCE) for side in ("home", "draw", "away")),
    Column("market_margin", decimals=1, signed=True),
)


def forecast_fields(
    teams: Sequence[str], entries: Entries, dates: list[str | None], figures: Mapping[str, Floats]
) -> dict[str, Column]:
    """Scores are left out unless the method gives them."""
    scored = not np.isnan(figures["home_score"]).all()
    return {
        "date": COLUMNS["date"].of(dates),
        "home": COLUMNS["home"].of(entries.names(teams, entries.first_side[:-1])),
        "away": COLUMNS["away"].of(entries.names(teams, entries.first_side[:-1] + 1)),
        **fill(
            COLUMNS,
            {
                name: each
                for name, each in figures.items()
                if scored or name not in ("home_score", "away_score")
            },
        ),
    }


def score_fields(
    games: Mapping[str, Column], scores: Mapping[str, Floats]
) -> tuple[dict[str, Column], Table]:
    """A row for each score of each of the `games`, likeliest first; and a table of only the likeliest few."""
    order = np.lexsort((-scores["p"].round(14), scores["game"]))
    game = scores["game"].astype(np.intp)

    def fields(rows: Ints) -> dict[str, Column]:
        return {
            **{side: games[side].of(games[side].values, game[rows]) for side in ("home", "away")},
            **{
                name: Column(name, Kind.COUNT).of(scores[name], rows) for name in ("home_score", "away_score")
            },
            "p": Column("p", Kind.CHANCE).of(scores["p"], rows),
        }

    likeliest = Table.of(fields(order[occurrence(game[order]) < _SCORES_SHOWN]).values())
    caption = f"These are each game's {_SCORES_SHOWN} likeliest scores; CSV and JSON have them all."
    return fields(order), replace(likeliest, caption=caption * (len(likeliest) < len(order)))


def forecast_table(fields: Mapping[str, Column]) -> Table:
    """With the score in one column, and no chance of a draw where there are none."""
    shown = dict(fields)
    if not any(shown["p_draw"].values):
        del shown["p_draw"]
    if "home_score" in shown:
        home, away = shown.pop("home_score"), shown.pop("away_score")
        scores = [
            "" if x is None else f"{x:.1f}-{y:.1f}" for x, y in zip(home.values, away.values, strict=True)
        ]
        shown.pop("total", None)
        shown["score"] = replace(home, name="score", labels=scores)
    return Table.of(shown.values())

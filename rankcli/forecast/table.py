"""Forecasts as the columns of a report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rankcli.lazy import Floats, np
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.entries import Entries
from rankcli.model.report import Table

COLUMNS = declare(
    Column("method", Kind.NAME),
    Column("date", Kind.TEXT),
    Column("home", Kind.TEXT),
    Column("away", Kind.TEXT),
    Column("p_home", Kind.CHANCE),
    Column("p_draw", Kind.CHANCE),
    Column("p_away", Kind.CHANCE),
    Column("margin", decimals=1, signed=True),
    Column("home_score", decimals=2),
    Column("away_score", decimals=2),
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
            COLUMNS, {name: each for name, each in figures.items() if scored or not name.endswith("_score")}
        ),
    }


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
        shown["score"] = replace(home, name="score", labels=scores)
    return Table.of(shown.values())

"""A ranking's fields as people see them: in a table, and in a picture."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from rankcli.model.columns import RECORD, Column, Kind, record_column
from rankcli.model.drawings import Dots, Drawing, Scatter
from rankcli.model.report import Table


def ranking_table(fields: Mapping[str, Column], scale: Sequence[float], new: Collection[str]) -> Table:
    """With bars, and with the record and the span of ranks in a column each."""
    shown = dict(fields)
    ranks, ratings = fields["rank"].values, fields["rating"].values
    low, span = min(scale), max(scale) - min(scale)
    level = span <= 1e-9 * abs(low) + 1e-12
    bars = [
        rank and (1.0 if level else 0.04 + 0.96 * (rating - low) / span)
        for rank, rating in zip(ranks, ratings, strict=True)
    ]
    shown["rating"] = replace(shown["rating"], bars=bars)
    record = [shown.pop(column.name).values for column in RECORD][1:]
    if "mean_place" not in shown:
        shown["record"] = record_column("record", *record)
    else:
        # Nearly every entrant loses nearly every race, so a record would say little.
        shown["games"], shown["wins"] = replace(fields["games"], name="starts"), fields["wins"]
        shown["place"] = replace(shown.pop("mean_place"), name="place")
    if "rank_best" in shown:
        best, worst = shown.pop("rank_best").values, shown.pop("rank_worst").values
        spans = [None if one == other else f"{one}–{other}" for one, other in zip(best, worst, strict=True)]
        shown["ranks"] = Column("ranks", Kind.COUNT, lower_is_better=True, values=best, labels=spans)
    if change := shown.get("change"):
        entries = zip(change.values, fields["team"].values, strict=True)
        shown["change"] = replace(
            change, labels=["new" if gain is None and team in new else None for gain, team in entries]
        )
        if shown["change"].blank:
            del shown["change"]
    first = (
        "rank",
        "change",
        "team",
        "rating",
        "low",
        "high",
        "ranks",
        "record",
        "games",
        "wins",
        "place",
        "sos",
    )
    mean = shown.pop("mean_rating", None)
    columns = [shown[name] for name in dict.fromkeys([*first, *shown]) if name in shown]
    return Table(columns, shared=mean and replace(mean, name="mean rating"))


def ranking_drawing(fields: Mapping[str, Column], plotted: tuple[str, str] | None) -> Drawing:
    """Of the teams that have a rank, if any do, as one ranking."""
    ranks = fields.get("overall_rank", fields["rank"]).values
    drawn = sorted((row for row, rank in enumerate(ranks) if rank), key=ranks.__getitem__) or range(
        len(ranks)
    )
    wanted = fields.keys() & {"team", "rating", "low", "high", *(plotted or ())}
    own = {name: fields[name].of([fields[name].values[row] for row in drawn]) for name in wanted}
    if plotted and "low" not in own:
        return Scatter(own["team"].values, own[plotted[0]], own[plotted[1]])
    interval = (own["low"].values, own["high"].values) if "low" in own else None
    return Dots(own["team"].values, [ranks[row] for row in drawn], own["rating"].values, interval)

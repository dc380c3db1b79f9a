"""The figures of a table so far, and how people are used to seeing them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

from rankcli.lazy import Floats, np
from rankcli.league.measures import MEASURES, UNBEATEN
from rankcli.league.outcomes import other_side
from rankcli.league.rules import RulesInForce, Step
from rankcli.league.season import Tie
from rankcli.league.tiebreak import Judge
from rankcli.model.columns import RANK, RECORD, TEAM, Column, Kind, declare
from rankcli.model.games import Games
from rankcli.model.records import records
from rankcli.numerics.keys import occurrence
from rankcli.text import slug

COLUMNS = declare(
    RANK,
    TEAM,
    *RECORD,
    Column("points", Kind.COUNT),
    Column("scored", Kind.COUNT, "for"),
    Column("allowed", Kind.COUNT, "against", lower_is_better=True),
    Column("difference", Kind.COUNT, "diff", signed=True),
    Column("pct", decimals=3),
    Column("overtime_wins", Kind.COUNT, "OTW"),
    Column("overtime_losses", Kind.COUNT, "OTL"),
    Column("bonus", Kind.COUNT),
    Column("byes", Kind.COUNT),
    Column("adjustment", Kind.COUNT),
    Column("form", Kind.FORM),
    Column("tiebreak", Kind.TEXT, "tie"),
    replace(RANK, name="seed"),
    Column("change", Kind.CHANGE),
)
_FORM_GAMES = 5


def figures(judge: Judge, played: Games) -> dict[str, Any]:
    season, rules = judge.season, judge.season.rules
    outcomes, schedule = season.outcomes, season.schedule
    scored = allowed = np.full(schedule.size, np.nan)
    if (scores := season.figures.get("points")) is not None:
        scored, allowed = season.total(scores)[0], season.total(other_side(scores))[0]
    found: dict[str, Any] = {
        **records(played),
        "points": season.points[0],
        "scored": allowed if played.low_wins else scored,
        "allowed": scored if played.low_wins else allowed,
        "difference": scored - allowed,
    }
    if rules.order == "percentage":
        found["pct"] = season.percentage[0]
    if rules.points.by_ending or {"OTW", "OTL"} & set(rules.record):
        for name, share in (("overtime_wins", 1), ("overtime_losses", 0)):
            found[name] = season.total(outcomes.overtime & (outcomes.share == share))[0]
    if rules.bonuses or rules.clean_sweep:
        found["bonus"] = (season.total(season.bonus) + season.sweep_points)[0]
    rare = {"byes": schedule.byes, "adjustment": schedule.adjustments}
    return found | {name: values for name, values in rare.items() if values.any()}


def tiebreak_columns(judge: Judge) -> dict[Step, tuple[Column, Floats]]:
    """For the tiebreakers whose figure is a team's own, and is not in every table."""
    teams, found = np.arange(judge.season.schedule.size), {}
    everyone = Tie(judge.season, 0 * teams, teams, teams)
    for step, stat in judge.stats.items():
        measure = MEASURES[step.name]
        if measure.header and not (step.name in ("difference", "scored") and stat == "points"):
            name = slug(f"{stat} {step.name}" if step.stat else step.name).removesuffix(
                "_scored" * bool(step.stat)
            )
            header = f"{stat} {measure.header}".removesuffix(" for") if step.stat else measure.header
            values = measure.figure(everyone, stat)
            quarters = not (4 * values % 1).any()
            decimals = 3 if not quarters or "ratio" in step.name else 2 if (2 * values % 1).any() else None
            column = Column(name, Kind.FIGURE if decimals else Kind.COUNT, header, decimals)
            found[step] = column, np.where(values == UNBEATEN, np.nan, values)
    return {step: each for step, each in found.items() if each[0].name not in COLUMNS}


def recent_form(played: Games, rules: RulesInForce) -> list[str]:
    """The last results, oldest first. Rows that count several games have no order."""
    form = [""] * len(played.teams)
    if (played.weight == 1).all():
        team, game = played.appearances()
        letters = "L" + ("D" if "D" in rules.record else "T") + "W"
        for side in np.flatnonzero(occurrence(team[::-1])[::-1] < _FORM_GAMES).tolist():
            result = int(2 * played.result[game[side]])
            form[team[side]] += letters[2 - result if side % 2 else result]
    return form


def as_published(
    fields: Mapping[str, Column], rules: RulesInForce, decisive: Sequence[str]
) -> tuple[list[Column], list[str]]:
    """The columns in the sport's own order, and the key to the letters that stand for tiebreakers.

    Of the tiebreakers' own columns, only the `decisive` ones are shown.
    """

    def less(whole: str, part: str, letters: str) -> Column:
        if letters not in rules.record:
            return fields[whole]
        return fields[whole].of(
            [total - some for total, some in zip(fields[whole].values, fields[part].values, strict=True)]
        )

    record = {
        "W": less("wins", "overtime_wins", "OTW"),
        "L": less("losses", "overtime_losses", "OTL"),
        "D": replace(fields["ties"], header="D"),
        "T": fields["ties"],
        "OTW": fields.get("overtime_wins"),
        "OTL": fields.get("overtime_losses"),
    }
    letters = [letter for letter in rules.record if letter != "T" or any(fields["ties"].values)]
    letters += ["T"] * (any(fields["ties"].values) and not {"D", "T"} & set(letters))
    reasons = list(dict.fromkeys(filter(None, fields["tiebreak"].values)))
    marks = {reason: ascii_lowercase[at % 26] * (1 + at // 26) for at, reason in enumerate(reasons)}
    shown = {
        **fields,
        "tiebreak": fields["tiebreak"].of([marks.get(each) for each in fields["tiebreak"].values]),
    }
    # Scores that only share out one point a game would say nothing new.
    scores = zip(*(fields[name].values for name in ("scored", "allowed", "games")), strict=True)
    echo = all((scored or 0) + (allowed or 0) <= games for scored, allowed, games in scores)
    echo &= not any(MEASURES[step.name].stat for step in rules.tiebreak.every_step)
    names = [
        *["scored", "allowed", "difference"] * (not echo),
        "bonus",
        "byes",
        "pct" if "pct" in fields else "points",
        *decisive,
        "tiebreak",
        "seed",
        "form",
    ]
    columns = [
        *map(shown.get, ("rank", "change", "team", "games")),
        *map(record.get, letters),
        *map(shown.get, names),
    ]
    key = "; ".join(f"{mark}, {reason}" for reason, mark in marks.items())
    return [column for column in columns if column], [f"Level teams were separated by: {key}."] * bool(key)

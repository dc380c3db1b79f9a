"""A league's rules: points for each result, deductions, sections and tiebreakers."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rankcli.choose.teams import team_fact
from rankcli.errors import DataError, UnsuitedError, UsageError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.league.tiebreak import TIEBREAKS, Season
from rankcli.model.games import Games
from rankcli.model.labels import Labels
from rankcli.model.periods import last_season
from rankcli.model.records import thin_records
from rankcli.numerics.graph import Graph
from rankcli.read import vocabulary
from rankcli.settings.options import Option
from rankcli.text import fold, listing, quoted, squash, suggestion

_PERCENTAGE = (1.0, 0.5, 0.0)
TABLE_RULES = (
    Option(
        "points",
        str,
        "Points for a win, a draw and a loss. "
        "Default: 3,1,0 where draws are common, else winning percentage.",
        metavar="W,D,L",
    ),
    Option(
        "tiebreak",
        str,
        "In order, from: head-to-head, division, conference, common-games, sos, difference, scored. "
        "Or nfl, or none. Default: difference,scored.",
        metavar="LIST",
    ),
)
_PRESETS = {"nfl": "head-to-head,division,common-games,conference,sos,difference", "none": ""}
_OTHER_NAMES = {
    "h2h": "head-to-head",
    "divisionrecord": "division",
    "conferencerecord": "conference",
    "common": "common-games",
    "strengthofschedule": "sos",
    "goaldifference": "difference",
}


@dataclass(frozen=True, eq=False)
class Rules:
    points: tuple[float, ...]
    by_percentage: bool
    tiebreaks: Sequence[str]
    deductions: Floats
    conference: Ints | None
    division: Ints | None

    def season(self, games: Games, result: Floats, scores: Sequence[Floats]) -> Season:
        """`result` and `scores` have a row per run and a column per game."""
        outcome = (2 * result).astype(np.int8)
        both = np.concatenate([2 - outcome, outcome], axis=1)
        return Season(
            len(games.teams),
            np.concatenate([games.home, games.away]),
            np.concatenate([games.away, games.home]),
            np.tile(games.weight, 2),
            np.array(self.points)[both],
            np.concatenate(scores, axis=1) if scores else None,
            np.concatenate(scores[::-1], axis=1) if scores else None,
            self.deductions,
            self.by_percentage,
            self.conference,
            self.division,
        )

    def __str__(self) -> str:
        first = (
            "winning percentage"
            if self.by_percentage
            else f"points ({'-'.join(f'{each:g}' for each in self.points)})"
        )
        return ", then ".join([first, *self.tiebreaks])

    def describe(self) -> dict[str, Any]:
        return {"points": None if self.by_percentage else list(self.points), "tiebreak": list(self.tiebreaks)}


def current_season(games: Games) -> Games:
    current, name = last_season(games, games.played)
    if current.all():
        return games
    return games.take(current).noting(
        f"Only the last season, {name}, is in the table. --season chooses another."
    )


def contenders(season: Games, min_games: int | None) -> Bools:
    """The teams with enough games, played or to come, for a place. A visitor's 1-0 must not top the table."""
    scheduled = Graph(len(season.teams), season.home, season.away).total(season.weight, season.weight)
    return (scheduled > 0) & ~thin_records(scheduled, min_games)


def playoff_notes(season: Games) -> list[str]:
    for header in season.source.columns:
        if (
            squash(header) in vocabulary.PLAYOFF_HEADERS
            and len((phases := season.column(header).in_use()).values) > 1
        ):
            regular = phases.values[int(np.argmax(np.bincount(phases.codes)))]
            return [
                "The table counts every kind of game. "
                f"For the regular season alone, add --where {header}={regular}"
            ]
    return []


def read_rules(games: Games, points: str | None, tiebreak: str | None) -> Rules:
    awards = _points(points) if points else (3.0, 1.0, 0.0) if _draws_are_common(games) else None
    conferences, divisions = team_fact(games, "conference"), team_fact(games, "division")
    if (
        divisions
        and "division" not in games.team_facts
        and conferences
        and len(set(divisions)) < len(set(conferences))
    ):
        divisions = None  # a tier that holds conferences, such as FBS, has no winner
    if divisions and conferences:
        divisions = [
            division and f"{conference}\n{division}"
            for conference, division in zip(conferences, divisions, strict=True)
        ]
    conference, division = _sections(conferences), _sections(divisions)
    scored = "points" in games.source.stats
    available = {
        "division": division is not None,
        "conference": conference is not None,
        "difference": scored,
        "scored": scored,
    }
    deductions = np.array(
        [float(value or 0) for value in games.team_facts.get("deduction", [""] * len(games.teams))]
    )
    tiebreaks = _tiebreaks(tiebreak, available)
    return Rules(awards or _PERCENTAGE, awards is None, tiebreaks, deductions, conference, division)


def _sections(values: Sequence[str] | None) -> Ints | None:
    """A number for each conference or division; -1 for teams that have none."""
    if not values or not any(values):
        return None
    labels = Labels.of([fold(value) for value in values])
    return np.where(labels.where(bool), labels.codes, -1)


def _draws_are_common(games: Games) -> bool:
    """Low scores tell a soccer league even before its first draw; a lone tie does not make football one."""
    played = games.take(games.played)
    draws = float(np.average(played.result == 0.5, weights=played.weight)) if len(played) else 0.0
    scores = np.concatenate(played.stat("points")) if "points" in games.source.stats else np.zeros(0)
    if np.isnan(scores).all():
        return draws >= 0.05
    mean = float(np.nanmean(scores))
    return draws >= (0.05 if mean < 10 else 0.15) or (mean < 2 and len(played) < 30)


def _points(text: str) -> tuple[float, ...]:
    try:
        points = tuple(float(part) for part in text.split(","))
    except ValueError:
        points = ()
    if (
        len(points) != 3
        or not all(map(math.isfinite, points))
        or not points[0] >= points[1] >= points[2] != points[0]
    ):
        raise UsageError(
            f"--points takes the points for a win, a draw and a loss, such as 3,1,0, not {quoted(text)}."
        )
    return points


def _tiebreaks(text: str | None, available: Mapping[str, bool]) -> list[str]:
    if text is None or fold(text) in _PRESETS:
        usual = _PRESETS[fold(text)] if text else "difference,scored"
        return [name for name in usual.split(",") if name and available.get(name, True)]
    known = {squash(name): name for name in TIEBREAKS} | _OTHER_NAMES
    names = []
    for part in text.split(","):
        if (name := known.get(squash(part))) is None:
            raise UsageError(
                f"--tiebreak has no {quoted(part)}; there are "
                f"{listing(TIEBREAKS, most=9)}.{suggestion(part, TIEBREAKS)}"
            )
        if not available.get(name, True):
            need = (
                "scores, and these games have none"
                if name in ("difference", "scored")
                else f"a --teams file with a {name} column"
            )
            raise DataError(f"The tiebreaker {name} needs {need}.")
        names.append(name)
    return names


def table_scores(games: Games) -> list[Floats]:
    """Both sides' scores, with 0 for none. Where the lower wins, they swap so that more is better."""
    scores = games.stat("points") if "points" in games.source.stats else ()
    return [np.nan_to_num(side) for side in scores[:: -1 if games.low_wins else 1]]


def require_teams(games: Games, purpose: str) -> None:
    if games.lineups is not None:
        kind = "contests of more than two" if games.racing else "sides of several players"
        whole = " To keep each side as one team, add --assume sides=whole" * (not games.racing)
        raise UnsuitedError(
            f"{purpose} needs games between two teams, and {games.source.name} has {kind}. rank colley gives "
            f"everyone's record, and rank predict the chances.{whole}"
        )

"""Ways of writing a score that only a whole column can tell apart."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.lazy import regex
from rankcli.model.labels import Labels
from rankcli.read.audit.rows import Audit
from rankcli.read.values.kinds import GOALS_AND_POINTS, Kind, are_goals_and_points, kind_of
from rankcli.read.values.results import read_result
from rankcli.text import fold, quoted

_CLOCK = regex(r"([01]?\d|2[0-3]):([0-5][05])(?::00)?( ?[ap]m)?|\d\d? ?[ap]m")
_FIGURE = regex(r"(?<![\d.(])(\d+)(?:\.(\d+))?(?![\d.)]| ?\()")
_MOST_GOALS = _MOST_BEHINDS = 35


def kick_offs(audit: Audit, values: Sequence[str]) -> set[str]:
    """Fixture lists put the time where the score will go. 15:30 is a score only among others like it."""
    clocks = {cell: found for cell in values if (found := _CLOCK.fullmatch(fold(cell)))}
    if not clocks:
        return set()
    scores = {
        c: result.score for c in values if c not in clocks and (result := read_result(c)) and result.score
    }
    if scores and not any(":" in cell for cell in scores):
        times, evidence, matters = set(clocks), "no other score has a colon", False
    else:
        low_scoring = bool(scores) and max(map(max, scores.values())) < 10
        padded = any(re.search(r":0\d", cell) for cell in scores)
        times = {
            cell
            for cell, clock in clocks.items()
            if clock[0].endswith("m")
            or (low_scoring and int(clock[1]) >= 10 and int(clock[2]) % 15 == 0)
            or (not padded and clock[2].startswith("0"))
        }
        evidence, matters = (
            f"{quoted(min(times or clocks))} is {'un' * bool(times)}like the scores",
            bool(times),
        )
    reading = audit.guesses.choose("clocks", "times" if times else "scores", evidence, matters)
    return (
        times or set(clocks) if reading == "times" else {cell for cell in clocks if fold(cell).endswith("m")}
    )


def _from_goals_and_points(audit: Audit, columns: list[Labels]) -> list[Labels]:
    if audit.guesses.choose("dashes", "goals-points", "each side has such a score of its own") == "unknown":
        return columns

    def points(cell: str) -> str:
        found = GOALS_AND_POINTS.fullmatch(cell)
        return str(3 * int(found[1]) + int(found[2])) if found else cell

    return [each.rewritten(points) for each in columns]


def in_points(audit: Audit, columns: list[Labels]) -> list[Labels]:
    """Australian football's 12.8 is goals and behinds, where a goal is worth six."""
    if len(columns) == 2 and are_goals_and_points(
        [cell for each in columns for cell in each.values[:200] if kind_of(cell) is not Kind.BLANK]
    ):
        return _from_goals_and_points(audit, columns)
    figures = [figure for each in columns for cell in each.values[:2000] for figure in _FIGURE.findall(cell)]
    dotted = [(int(goals), behinds) for goals, behinds in figures if behinds and len(goals) < 3]
    behinds = {each for _, each in dotted}
    could_be = (
        len(dotted) >= 0.7 * len(figures)
        and behinds - {"0", "5"}
        and all(re.fullmatch(r"[1-3]?\d", each) and int(each) <= _MOST_BEHINDS for each in behinds)
        and 4 <= max(goals for goals, _ in dotted) <= _MOST_GOALS
    )
    if not could_be and not (dotted and audit.guesses.assumed.get("dots") == "goals-behinds"):
        return columns
    reading, evidence = (
        ("goals-behinds", "the figures after the dot run on past 9, and stay small")
        if max(map(len, behinds)) > 1
        else ("decimals", "none has more than one figure after the dot")
    )
    if audit.guesses.choose("dots", reading, evidence) == "decimals":
        return columns

    def points(cell: str) -> str:
        return _FIGURE.sub(lambda found: str(6 * int(found[1][:9]) + int((found[2] or "0")[:9])), cell)

    return [each.rewritten(points) for each in columns]

"""Both names in one cell, as in `Ash v Birch`, `Ash 2-1 Birch` or `Ash beat Birch`."""

from __future__ import annotations

import re
from dataclasses import replace

from rankcli.lazy import regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.kinds import Kind
from rankcli.text import fold

_LONGEST = 200
_BETWEEN = [
    regex(between, re.IGNORECASE)
    for between in (
        r" +(\d{1,3} ?[-–:x] ?\d{1,3}(?: ?\([^()]{1,30}\))?|\? ?[-–:] ?\?) +",
        rf" +(vs?\.?|versus|@|{vocabulary.BEATS}) +",
        r"[_-](vs)[_-]",
        r" +([-–—x:]|at) +",
        r"(?<=[^\W\d])( [-–]|[-–] )(?=[^\W\d])",
        r"(?<=[^\W\d])([-–@])(?=[^\W\d])",
    )
]
_OPENING_DATE = regex(
    r"(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d/\d\d|(?:\d\d? )?[A-Z][a-z]{2,8} (?:\d\d?,? )?\d{1,4}(?=:))[ :,-]+"
)
_CLOSING_SCORE = regex(r"[ #;|]\d{1,3} ?[-–:] ?\d[\d\s()\[\],:–-]*$")
_WINS = regex(vocabulary.BEATS)
_EACH_WITH_A_SCORE = regex(r"(\D*[^\d ]) +(\d{1,3}),? +(\D*[^\d ]) +(\d{1,3})( \(\w{1,4}\))?")


def _has_figures(text: str) -> bool:
    return any(map(str.isdigit, text))


def _without_date(cell: str) -> tuple[str, str]:
    """A line of text may open with its date."""
    found = _OPENING_DATE.match(cell)
    return (found[1], cell[found.end() :]) if found else ("", cell)


def split_matchup(cell: str) -> tuple[str, str, str] | None:
    """The two names and what stands between them, where there is one place to cut."""
    if len(cell) > _LONGEST:
        return None
    cell = _without_date(cell)[1]
    if (found := _EACH_WITH_A_SCORE.fullmatch(" ".join(cell.split()))) and found[3].strip("-–: "):
        return (
            found[1].rstrip(" :"),
            found[3].lstrip("-– ").rstrip(" :"),
            f"{found[2]}-{found[4]}{found[5] or ''}",
        )
    if (ending := _CLOSING_SCORE.search(cell)) and (names := split_matchup(cell[: ending.start()])):
        # Beside a word for winning, the score may be either way round.
        letter = "W " * bool(_WINS.fullmatch(fold(names[2])))
        return names[0].strip(), names[1].strip(" :,#;|"), letter + ending[0][1:].strip()
    for between in _BETWEEN:
        if cuts := list(between.finditer(cell)):
            return (cell[: cuts[0].start()], cell[cuts[0].end() :], cuts[0][1]) if len(cuts) == 1 else None
    return None


def likely_matchup(probe: Probe, scored: bool = False) -> int | None:
    """A column whose cells split into halves that draw on the same names; if `scored`, around a score."""
    found = {}
    for column in probe.columns.unclaimed():
        values = probe.sample(column) if probe.kind(column) is Kind.TEXT else []
        halves = [
            half for half in map(split_matchup, values) if half and (_has_figures(half[2]) or not scored)
        ]
        first, second = ({name for half in halves for name in _names(half[side])} for side in (0, 1))
        worded = all(half[2].lower().startswith("v") for half in halves)
        worded = worded and len(halves) > 0 and sum(map(bool, probe.cells(column))) > 5
        if len(halves) >= 0.7 * len(values) and (worded or len(first & second) >= max(1, 0.2 * len(first))):
            found[column] = len(set(probe.cells(column)))
    # An event may be named after one of its bouts.
    return max(found, key=found.__getitem__, default=None)


def _names(side: str) -> list[str]:
    """A pair may never come twice, but its players do."""
    return [name.strip() for name in re.split("[/&+]", side)]


def split_matchups(sheet: Sheet, columns: Columns) -> tuple[Sheet, Columns]:
    """With a column for each side, and for the score, in place of the one that `--column matchup` names."""
    column = next((at for at in columns.forced if columns.keys[at] == "matchup"), None)
    if column is None:
        return sheet, columns
    cells = sheet.column(column)
    # A cell that does not split is a divider or an error, as a row with one name is.
    parts = [split_matchup(cell) or (cell, "", "") for cell in cells.values]
    between = [fold(part[2]) for part in parts]
    added = {
        "team1": [part[0] for part in parts],
        "team2": [
            f"@ {part[1]}" if word in ("@", "at") else part[1]
            for part, word in zip(parts, between, strict=True)
        ],
    }
    if any(_has_figures(word) or _WINS.fullmatch(word) for word in between):
        added["score"] = [
            word if _has_figures(word) else "W" * bool(_WINS.fullmatch(word)) for word in between
        ]
    if any(days := [_without_date(cell)[0] for cell in cells.values]):
        added["date"] = days
    width = len(sheet.headers)
    labels = {width + at: Labels(cells.codes, values) for at, values in enumerate(added.values())}
    keys = ["" if key in ("matchup", *added) else key for key in columns.keys]
    return sheet.with_columns(labels, [sheet.headers[column]] * len(added)), replace(
        columns,
        keys=(*keys, *added),
        forced=(columns.forced - {column}) | set(labels),
        ignored=columns.ignored | {column},
    )

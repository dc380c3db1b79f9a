"""The columns that describe a whole game, such as its date or venue. A header proposes; the values decide."""

from __future__ import annotations

from collections.abc import Callable, Collection

from rankcli.read import vocabulary
from rankcli.read.columns.headers import SINGLES
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair
from rankcli.read.values import cells, dates
from rankcli.text import fold, squash


def find_singles(
    probe: Probe, family: str, teams: Pair, taken: Collection[int], scored: bool
) -> dict[str, int]:
    """`scored` says that each side has a score column."""
    tests: dict[str, Callable[[int], bool]] = {
        "host": lambda column: family != "home" and _names_a_team(probe, column, teams),
        "date": lambda column: _is_date(probe, column),
        "week": lambda column: not probe.mostly(column, dates.looks_like_date),
        "score": lambda column: not scored and _is_score_cell(probe, column, family),
        # Beside scores, numbers are a margin or a flag, and add nothing.
        "winner": lambda column: not (scored and probe.numeric(column)),
        "draws": lambda column: not probe.mostly(column, lambda value: len(value) > 5),
        "weight": lambda column: probe.numeric(column) and not _numbers_the_rows(probe, column),
        "venue": lambda column: _is_venue(probe, column, family),
        "game": lambda column: family == "opponent",
    }
    found: dict[str, int] = {}
    for role in SINGLES:
        if role == "status" or squash(role) in probe.columns.off:
            continue
        for column in [*probe.columns.named(role), *_guesses(probe, role, teams)]:
            free = column not in taken and column not in found.values()
            if free and (probe.forced(column) or role not in tests or tests[role](column)):
                found[role] = column
                break
    return found


def _guesses(probe: Probe, role: str, teams: Pair) -> list[int]:
    """Columns that may have the role although their header is not a known word for it."""
    keys = probe.columns.keys
    unnamed = [column for column, key in enumerate(keys) if not key]
    if role == "date":
        return [column for column, key in enumerate(keys) if "date" in key]
    if role == "venue":
        return [column for column in unnamed if _holds_venue_marks(probe, column)]
    if role == "score":
        return [c for c in unnamed if min(teams) < c < max(teams) and probe.mostly(c, cells.split_score)]
    return []


def _names_a_team(probe: Probe, column: int, teams: Pair) -> bool:
    names = {fold(value) for side in teams for value in probe.sheet.column(side).values}
    hosts = set(map(fold, probe.sheet.column(column).values)) - {""}  # a team may be called NA or None
    return 2 * len(hosts & names) >= len(hosts) > 0


def _is_date(probe: Probe, column: int) -> bool:
    """A column called Date is one, so that a bad value is an error. Others must look like dates."""
    return probe.mostly(column, bool if probe.columns.keys[column] == "date" else dates.looks_like_date)


def _is_score_cell(probe: Probe, column: int, family: str) -> bool:
    def is_score(value: str) -> bool:
        # Where the headers name the winner, sets add nothing, and may end in a retirement.
        in_sets = family != "winner" and cells.sets_won(value)
        return bool(cells.split_score(value) or in_sets or dates.looks_like_date(value))

    values = probe.sample(column)
    if any(map(is_score, values)):
        return probe.mostly(column, lambda value: is_score(value) or cells.is_status(value))
    # Before any game is played, only the header can tell.
    return all(map(cells.is_status, values)) and probe.columns.keys[column] != "result"


def _numbers_the_rows(probe: Probe, column: int) -> bool:
    values = probe.sample(column)
    every_row = len(probe.sheet.column(column).values) == probe.sheet.length
    counts_up = values == [str(row + 1) for row in range(len(values))]
    return counts_up and every_row and len(values) > (2 if probe.columns.keys[column] == "n" else 7)


def _is_venue(probe: Probe, column: int, family: str) -> bool:
    """Where the headers name the host, pitches called A and B, or 1 and 2, must not be taken for marks."""
    marks = {"n", "neutral", "neutral site", "h", "home"} & set(map(fold, probe.sample(column)))
    return bool(marks or family != "home") and probe.mostly(
        column, lambda value: cells.venue(value) is not None
    )


def _holds_venue_marks(probe: Probe, column: int) -> bool:
    marks = set(map(fold, probe.sample(column)))
    return bool(marks & {"@", "at", "n", "a"}) and not any(map(cells.looks_numeric, marks - vocabulary.BLANK))

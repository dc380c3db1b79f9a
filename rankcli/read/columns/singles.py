"""The columns that describe a whole game, such as its date or venue. A header proposes; the values decide."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Sequence

from rankcli.read import vocabulary
from rankcli.read.columns.headers import SINGLES
from rankcli.read.columns.hunches import holds_markers, hunches
from rankcli.read.columns.leftovers import picks_a_side
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import Pair, are_results, other_names
from rankcli.read.values import clocks, dates, marks, rounds
from rankcli.read.values.kinds import Kind, are_innings, kind_of
from rankcli.read.values.results import read_result
from rankcli.text import fold, squash


def find_singles(
    probe: Probe, family: str, teams: Pair, taken: Collection[int], scored: bool
) -> dict[str, int]:
    """`scored` says that each side has a score column."""
    tests: dict[str, Callable[[int], bool]] = {
        "host": lambda column: family != "home" and _names_a_team(probe, column, teams),
        "date": lambda column: _is_date(probe, column),
        "time": lambda column: "date" in found and _is_time(probe, column),
        "month": lambda column: (
            "date" in found
            and probe.numeric(found["date"])
            and not probe.mostly(found["date"], dates.looks_like_date)
        ),
        "year": lambda column: "month" in found,
        "phase": lambda column: (
            probe.columns.keys[column] != "type" or any(map(rounds.stage_of, probe.sample(column)))
        ),
        "number": lambda column: probe.mostly(column, lambda cell: rounds.game_number(cell) is not None),
        "week": lambda column: probe.kind(column) is not Kind.DATE,
        "score": lambda column: (
            not (scored or _has_a_twin(probe, column)) and _is_score_cell(probe, column, family)
        ),
        "winner": lambda column: (
            (_is_winner(probe, column, scored or "score" in found) and not _is_a_record(probe, column))
            or any(picks_a_side(probe, column, pair) for pair in other_names(probe.columns, family, teams))
        ),
        "loser_name": lambda column: (
            "winner" not in found
            and (
                picks_a_side(probe, column, teams)
                or column not in probe.columns.named("loser_name")
                or column in hunches(probe, "loser_name", family, teams)
                or (probe.kind(column) is Kind.TEXT and holds_markers(probe, column, family, teams))
            )
        ),
        "margin": lambda column: (
            not (scored or "score" in found)
            and (
                probe.numeric(column) and column not in probe.columns.named("margin")
                if family == "winner"
                else "winner" not in found and _is_signed(probe, column)
            )
        ),
        "completed": lambda column: probe.mostly(column, marks.is_flag),
        "void": lambda column: probe.mostly(column, lambda cell: marks.is_flag(cell) or marks.voids(cell)),
        "retired": lambda column: probe.mostly(column, marks.is_flag),
        "forfeit": lambda column: probe.kind(column) is not Kind.SCORE,
        "overtime": lambda column: probe.kind(column) is not Kind.SCORE,
        "shootout": lambda column: all(map(marks.is_flag, probe.sample(column))),
        "draws": lambda column: not probe.mostly(column, lambda value: len(value) > 5),
        "weight": lambda column: _is_weight(probe, column, scored or "score" in found),
        "venue": lambda column: _is_venue(probe, column, family),
        "game": lambda column: family == "opponent",
    }
    found: dict[str, int] = {}
    for role in SINGLES:
        if role == "status" or squash(role) in probe.columns.off:
            continue
        candidates = [*probe.columns.named(role), *hunches(probe, role, family, teams)]
        if role == "winner":
            candidates.sort(
                key=lambda column: not (probe.forced(column) or _is_winners_name(probe, column, teams))
            )
        if role == "score" and len(candidates) > 1:
            candidates = _without_sparser(
                probe, [at for at in candidates if probe.forced(at) or tests[role](at)]
            )
        for column in candidates:
            free = column not in taken and column not in found.values()
            if free and (probe.forced(column) or role not in tests or tests[role](column)):
                found[role] = column
                break
    return found


def _without_sparser(probe: Probe, scores: Sequence[int]) -> list[int]:
    """The points may have been kept for only some of the games that have a result in sets."""

    def rows(column: int) -> set[int]:
        results = map(read_result, probe.cells(column))
        return {row for row, each in enumerate(results) if each and (each.score or each.in_sets)}

    filled = {at: rows(at) for at in scores}
    return [at for at in scores if probe.forced(at) or not any(filled[at] < each for each in filled.values())]


def _has_a_twin(probe: Probe, column: int) -> bool:
    """Of Score and Score, each is one side's."""
    return probe.columns.keys.count(probe.columns.keys[column]) > 1 and bool(probe.columns.keys[column])


def _names_a_team(probe: Probe, column: int, teams: Pair) -> bool:
    names = {fold(value) for side in teams for value in probe.sheet.column(side).values}
    hosts = set(map(fold, probe.sheet.column(column).values)) - {""}  # a team may be called NA or None
    # A tournament's host is named in games that it does not play.
    playing = probe.same_in_row(column, *teams) >= 0.5 or not any(probe.cells(column))
    return playing and 2 * len(hosts & names) >= len(hosts) > 0


def _is_date(probe: Probe, column: int) -> bool:
    """A column called Date is one, so that a bad value is an error. Others must look like dates."""
    if probe.columns.keys[column] == "day" and probe.columns.named("month"):
        return probe.numeric(column)
    return probe.mostly(column, bool if probe.columns.keys[column] == "date" else dates.looks_like_date)


def _is_time(probe: Probe, column: int) -> bool:
    """Many odd minutes, nearly all in the small hours, are how long the games lasted."""
    values = probe.sample(column)
    short = sum(bool(re.fullmatch(r"[0-5]:\d\d", value)) for value in values)
    return probe.mostly(column, _has_a_time) and not (short > 50 and short > 0.8 * len(values))


def _has_a_time(cell: str) -> bool:
    return bool(clocks.read_clock(clocks.with_a_colon(cell))) or (
        ":" in cell and clocks.split_stamp(cell)[1] >= 0
    )


def _is_winner(probe: Probe, column: int, scored: bool) -> bool:
    """Beside scores, many different numbers are a margin, and a second score is no winner."""
    return (
        not scored
        or probe.kind(column) in (Kind.TEXT, Kind.BLANK)
        or (probe.numeric(column) and len(probe.sample(column)) <= 3)
    )


def _is_winners_name(probe: Probe, column: int, teams: Pair) -> bool:
    """A name can mean only one side, and a letter or a number beside it might mean either."""
    headed = column in probe.columns.named("winner") and re.search(
        vocabulary.WINNERS, probe.columns.keys[column]
    )
    return bool(headed) and picks_a_side(probe, column, teams) and not are_results(probe, column)


def _is_a_record(probe: Probe, column: int) -> bool:
    """result1 and result2 may be each side's tally so far, such as 5-3. One game's score is in both."""

    def figures(at: int) -> list[list[str]]:
        return [sorted(re.findall(r"\d+", cell)) for cell in probe.cells(at)]

    others = range(len(probe.columns.keys)) if probe.kind(column) in (Kind.SCORE, Kind.DATE) else ()
    twins = [other for other in others if "numbered" in probe.columns.marked_sides(column, other)]
    return any(2 * sum(map(operator.ne, figures(column), figures(at))) > len(figures(at)) for at in twins)


def _is_signed(probe: Probe, column: int) -> bool:
    return probe.numeric(column) and any(value.startswith("-") for value in probe.sample(column))


def _is_score_cell(probe: Probe, column: int, family: str) -> bool:
    def is_score(value: str) -> bool:
        result = read_result(value)
        # Where the headers name the winner, sets add nothing, and may be from either side's view.
        if result and result.in_sets:
            return family != "winner"
        return bool(result and result.score) or kind_of(value) is Kind.DATE

    def is_status(value: str) -> bool:
        return bool((result := read_result(value)) and result.remarks)

    values = probe.sample(column)
    if are_innings(values):
        return False
    if any(map(is_score, values)):
        # Under the header Score, one cell that reads is enough, so that the others are errors.
        named = probe.columns.keys[column] == "score" and family != "winner"
        return named or probe.mostly(column, lambda value: is_score(value) or is_status(value))
    # Before any game is played, only the header can tell.
    return all(map(is_status, values)) and probe.columns.keys[column] != "result"


def _is_weight(probe: Probe, column: int, scored: bool) -> bool:
    """Beside a score, wins and votes are a tally that is kept in passing."""
    if probe.sheet.headers[column][-1:] in ("°", "º") and not probe.forced(column):
        return False  # N° numbers the rows or the teams
    tally = scored and probe.columns.keys[column] in ("wins", "votes")
    return probe.numeric(column) and not tally and not _numbers_the_rows(probe, column)


def _numbers_the_rows(probe: Probe, column: int) -> bool:
    figures = [int(value) for value in probe.sample(column) if value.isdecimal()]
    cells = probe.sheet.column(column)
    every_row = len(cells.values) >= 0.9 * cells.where(bool).sum()
    in_order = figures in (sorted(figures), sorted(figures, reverse=True))
    if probe.columns.keys[column] == "n":
        return every_row and in_order and len(figures) > 2 and max(figures) - min(figures) < 2 * len(figures)
    return every_row and len(figures) > 7 and figures == list(range(figures[0], figures[0] + len(figures)))


def _is_venue(probe: Probe, column: int, family: str) -> bool:
    """Where the headers name the host, pitches called A and B, or 1 and 2, must not be taken for marks."""
    found = {"n", "neutral", "neutral site", "h", "home"} & set(map(fold, probe.sample(column)))
    cells = [cell for cell in probe.cells(column) if not marks.is_blank(cell)] or probe.sample(column)
    unknown = sum(marks.venue(cell) is None and not marks.is_flag(cell) for cell in cells)
    # One odd mark is an error. Many are some other code.
    known = probe.mostly(column, lambda value: marks.venue(value) is not None)
    return bool(found or family != "home") and known and unknown <= max(1, len(cells) / 20)

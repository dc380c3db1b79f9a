"""Whether the higher score wins a contest, or the lower."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, np
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.header_ways import counts_against, is_endured, may_count_against, stated_way
from rankcli.read.columns.headers import words_of
from rankcli.read.columns.measures import figures_in
from rankcli.read.rows.disciplines import labelled_ways
from rankcli.read.shapes.race_table import Cells
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure
from rankcli.text import squash

_FEWEST_STEPS = 6


def lower_wins(entries: EntryAudit, score: Floats, winner: Floats | None, cells: Cells) -> Bools:
    """For each entry. A club may play games of both kinds, which its winners show."""
    sheet, guesses = entries.audit.sheet, entries.audit.guesses
    if "winner" in guesses.assumed:
        return np.full(len(score), guesses.assumed["winner"] == "low-score")
    keys, low = list(map(squash, sheet.headers)), False
    named = entries.table.names.columns  # a player may be called Pär
    named = named if entries.table.blank_is_absent and len(named) > 1 else ()
    # A column of gain and loss is no loss function.
    own = re.sub(f"^({vocabulary.WINNINGS})$", "", keys[cells.columns[0]])
    header = _results_header(entries, cells)
    if stated_way(header) > 0:
        return np.zeros(len(score), bool)
    if (plain := stated_way(header) < 0 or counts_against(header)) or may_count_against(header):
        guesses.choose("winner", "low-score", f"of the header {sheet.title(cells.columns[0])}", not plain)
        low = True
    elif golf := [at for at in _signs_of_golf(keys, own, score) if at not in named]:
        guesses.choose("winner", "low-score", f"column {sheet.title(golf[0])} is golf's")
        low = True
    elif rounds := _rounds_of_golf(sheet, keys, cells.columns[0]):
        guesses.choose("winner", "low-score", f"column {sheet.title(rounds[0])} holds rounds of golf")
        low = True
    elif boats := _signs_of_sailing(entries, keys, score):
        guesses.choose("winner", "low-score", f"column {sheet.title(boats[0])} is sailing's")
        low = True
    elif parts := _penalties_in_the_total(sheet, keys, own, score):
        guesses.choose("winner", "low-score", f"it adds up column {sheet.title(parts[0])} and the like")
        low = True
    elif winner is None and not re.search(vocabulary.AWARDS, own) and _are_against_par(sheet, cells):
        guesses.choose("winner", "low-score", "the scores are over and under par")
        low = True
    if winner is None:
        ways = labelled_ways(entries, score, own, -1 if low else 1)
        if not (low or ways.all()):
            low = _lower_by_the_listing(entries, np.where(ways == 0, score, np.nan), cells.columns[0], own)
        return np.where(ways == 0, low, ways < 0)
    lowest, highest = (
        entries.count((winner == 1) & (each == entries.least(each))) > 0 for each in (score, -score)
    )
    usual = low or (lowest & ~highest).sum() > (highest & ~lowest).sum()
    lower = np.where(lowest == highest, usual, lowest)
    if lower.any() and not low:
        lines = entries.lines(lower & (winner == 1))
        evidence = f"the named winner has it ({lines})"
        if lower.all():
            guesses.choose("winner", "low-score", evidence, False)
        else:
            guesses.record("the lower score wins some contests", evidence, "--assume winner=high-score")
    return lower


def _results_header(entries: EntryAudit, cells: Cells) -> str:
    """Where each column is an entrant's or a contest's, only their shared words are about the result."""
    headers = [entries.audit.sheet.headers[at] for at in cells.columns]
    if not entries.table.blank_is_absent:
        return headers[0]
    shared = set.intersection(*(set(words_of(header)) for header in headers))
    return " ".join(word for word in words_of(headers[0]) if word in shared) * (len(set(headers)) > 1)


def longer_wins(entries: EntryAudit, time: Floats, cells: Cells) -> Bools:
    """For each entry. Some contests are about lasting."""
    sheet, column = entries.audit.sheet, cells.columns[0]
    if entries.table.blank_is_absent or not is_endured(sheet.headers[column]):
        return labelled_ways(entries, time, "time", -1) > 0
    reading = entries.audit.guesses.choose("winner", "high-score", f"of the header {sheet.title(column)}")
    return np.full(len(time), reading == "high-score")


def _lower_by_the_listing(entries: EntryAudit, score: Floats, column: int, key: str) -> bool:
    """A Result of 19.72 may be seconds or metres. Scores from the lowest up may be golf's, or upside down."""
    sheet, guesses, given = entries.audit.sheet, entries.audit.guesses, np.isfinite(score)
    # Names across a row keep their own order.
    within = (np.diff(entries.contest[given]) == 0) & (not entries.table.blank_is_absent)
    steps, contest = np.diff(score[given])[within], entries.contest[given][1:][within]
    # Of two sides, the losers may well come first.
    steps, vague = steps[np.bincount(contest, steps != 0)[contest] > 1], key in vocabulary.ANY_RESULT
    rises, falls, fewest = (steps > 0).sum(), (steps < 0).sum(), _FEWEST_STEPS // (1 + vague)
    rising, falling = rises >= max(fewest, 15 * falls), falls >= max(fewest, 15 * rises)
    measured = vague and (score[given] > 0).all() and (score[given] % 0.5 != 0).any()
    if (rising and not vague) or (measured and not (rising or falling)):
        raise DataError(
            f"Cannot tell whether more or less is better in column {sheet.title(column)} of {sheet.name}"
            f"{', where each contest starts with the least' * bool(rising)}. Say who won: --assume "
            "winner=low-score or --assume winner=high-score"
        )
    if rising:
        guesses.choose("winner", "low-score", "each contest is listed from its lowest figure up")
    else:
        doubtful = (vague and not falling) or any("course" in squash(header) for header in sheet.headers)
        guesses.choose("winner", "high-score", "nothing says otherwise", doubtful)
    return bool(rising)


def _signs_of_golf(keys: Sequence[str], own: str, score: Floats) -> list[int]:
    """Stableford points are golf's too, and more win. Bowlers also have handicaps, but higher scores."""
    if re.search(vocabulary.AWARDS, own) or not (given := np.isfinite(score)).any():
        return []
    like_strokes = not {"net", "nett"}.isdisjoint(keys) or 30 <= np.median(score[given]) <= 110
    other_sport = any(re.match("shooter|bowler|archer", key) for key in keys)
    words = vocabulary.GOLF_HEADER + "|handicap|hcp|hcap" * bool(like_strokes and not other_sport)
    return [at for at, key in enumerate(keys) if re.fullmatch(words, key)]


def _signs_of_sailing(entries: EntryAudit, keys: Sequence[str], score: Floats) -> list[int]:
    """A sailor's points are places, so nearly every race has a 1 and none a 0."""
    boats = [at for at, key in enumerate(keys) if re.fullmatch(vocabulary.SAILING_HEADER, key)]
    given = np.isfinite(score)
    won = np.isin(entries.least(score)[given], (0.75, 1))
    return boats if boats and given.any() and won.mean() > 0.9 else []


def _penalties_in_the_total(sheet: Sheet, keys: Sequence[str], own: str, score: Floats) -> list[int]:
    """A rider's total is of penalties, which other games take off, and a running team's is of places."""
    parts = [at for at, key in enumerate(keys) if re.search(vocabulary.UNWANTED_PARTS, key)]
    if own not in ("total", "score") or not parts or len(score) != sheet.length:
        return []
    figures = {at: figures_in(sheet.column(at), Measure.SCORE) for at in range(keys.index(own))}
    sums = np.nansum([each for each in figures.values() if np.isfinite(each).mean() > 0.5], axis=0)
    counted = any(at in figures and np.nanmax(figures[at], initial=0) > 0 for at in parts)
    return parts if counted and np.isclose(sums, score)[np.isfinite(score)].all() else []


def _are_against_par(sheet: Sheet, cells: Cells) -> bool:
    if "E" not in cells.labels.values and not any("course" in squash(header) for header in sheet.headers):
        return False
    signed = [cell == "E" or cell[0] in "+-0" for cell in cells.labels.values if re.search(r"\d|^E$", cell)]
    return "+/-" in sheet.headers or (all(signed) and "+" in "".join(cells.labels.values))


def _rounds_of_golf(sheet: Sheet, keys: Sequence[str], score: int) -> list[int]:
    rounds = [at for at, key in enumerate(keys) if re.fullmatch(r"(r|rd|round)[1-4]", key)]
    rounds, most = (rounds, 90) if rounds else ([score] * any("course" in key for key in keys), 130)
    strokes = [int(cell) for at in rounds for cell in sheet.peek(at) if re.fullmatch(r"[1-9]\d{0,3}", cell)]
    return rounds if strokes and np.mean([60 <= each <= most for each in strokes]) > 0.9 else []

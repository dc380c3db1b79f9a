"""An entrant's result that has no cell to itself: a card's holes, minutes and seconds, or `1. Ana`."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from rankcli.lazy import np, regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.headers import words_of
from rankcli.read.columns.measures import forced_measures, headed_measures
from rankcli.read.columns.probe import Probe
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.clocks import read_clock
from rankcli.read.values.finishes import Measure, read_finishes
from rankcli.text import listing, squash

_FEWEST_HOLES, _FEWEST_PARTS = 9, 3
_PLACED_NAME = regex(r"(\d{1,5}(?=[.)] )|(?:DNF|DNS|DSQ|DQ)(?= ))[.)]? +(\D.*)")


def with_strokes(probe: Probe, sheet: Sheet, guesses: Guesses) -> tuple[Sheet, list[int]] | None:
    """A scorecard's total under any header, or else its holes, added up in the first of them."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    holes = [at for at in free if re.fullmatch(vocabulary.HOLE, keys[at]) and probe.numeric(at)]
    if len(holes) < _FEWEST_HOLES:
        return None
    sums = np.nansum([probe.figures(at) for at in holes], axis=0)
    for at in free:
        if at not in holes and probe.numeric(at) and np.mean(probe.figures(at) == sums) > 0.9:
            return sheet, [at]

    def total(row: int) -> str:
        cells = [sheet.column(at)[row] for at in holes]
        played = [cell for cell in cells if not marks.is_blank(cell)]
        strokes = [each for each in read_finishes(played, Measure.SCORE) if each and math.isfinite(each)]
        # Anything else stays as it is written, to be reported.
        return f"{sum(strokes):g}" if len(strokes) == len(holes) else ", ".join(cells) * bool(played)

    claim = f"the score is the sum of columns {sheet.title(holes[0])} to {sheet.title(holes[-1])}"
    guesses.record(claim, "no column has the total", "--column score=HEADER", matters=False)
    return sheet.with_columns({holes[0]: sheet.combined(holes, total)}), holes[:1]


def with_parts_added(probe: Probe, sheet: Sheet, guesses: Guesses) -> tuple[Sheet, list[int]] | None:
    """A board game's score sheet, such as `scores.sheep` and `scores.grain`, added up in its first column."""
    headers = {at: sheet.headers[at].partition(".") for at in probe.columns.unclaimed()}
    parts = [
        at for at, (own, _, part) in headers.items() if part and re.fullmatch(vocabulary.SCORE_SHEETS, own)
    ]
    # Numbered parts are holes or rounds, in which low may win.
    words = (word for at in parts for word in words_of(headers[at][2]))
    if len(parts) < _FEWEST_PARTS or any(
        re.fullmatch(vocabulary.NOT_WAYS_OF_SCORING, word) for word in words
    ):
        return None

    def total(row: int) -> str:
        cells = [cell for at in parts if (cell := sheet.column(at)[row])]
        figures = [each for each in read_finishes(cells, Measure.SCORE) if each is not None]
        sound = cells and len(figures) == len(cells) and math.isfinite(sum(figures))
        return f"{sum(figures):.12g}" if sound else ", ".join(cells)

    claim = f"the score is the sum of columns {listing(map(sheet.title, parts))}"
    guesses.record(claim, "no column has the total", "--column score=HEADER")
    return sheet.with_columns({parts[0]: sheet.combined(parts, total)}), parts[:1]


def with_whole_times(probe: Probe, sheet: Sheet, column: int) -> Sheet | None:
    """With all of the time in a `column` that holds one of its units, or the part that is short of a day."""
    keys = {at: squash(sheet.headers[at]) for at in probe.columns.unclaimed() if at < len(sheet.headers)}
    days, hours, minutes, seconds = (
        next((at for at, key in keys.items() if re.fullmatch(f"(time)?({words})", key)), None)
        for words in vocabulary.CLOCK_UNITS
    )
    units = [at for at in (hours, minutes, seconds) if at is not None]
    # One time may be given in minutes, and again in seconds.
    parted = column in units and len(units) > 1 and minutes is not None
    parted = parted and not any((probe.figures(at) >= 60).any() for at in units[1:])
    clocks = [cell for cell in probe.sample(column) if ":" in cell]
    dayed = days is not None and probe.numeric(days) and (parted or _are_within_a_day(clocks))
    if probe.forced(column) or not (parted or dayed):
        return None
    parts, whole = units if parted else [column], [days] if days is not None and dayed else []

    def time(row: int) -> str:
        cells = [sheet.column(at)[row] for at in parts]
        if not any(cells) or not all(cell[:1].isdecimal() for cell in filter(None, cells)):
            return " ".join(dict.fromkeys(filter(None, cells)))  # DNF
        clock = ":".join(cell or "0" for cell in cells) + ":0" * (parted and seconds is None)
        return "".join(f"{sheet.column(at)[row] or 0}d " for at in whole) + clock

    return sheet.with_columns({column: sheet.combined(whole + parts, time)})


def _are_within_a_day(cells: list[str]) -> bool:
    return bool(cells) and all(cell.count(":") == 2 and read_clock(cell) for cell in cells)


def with_places_apart(probe: Probe, column: int, guesses: Guesses) -> Probe:
    """With bare names in the `column`, and any places that were before them in a new last one."""
    sheet, named = probe.sheet, [cell for cell in probe.cells(column) if cell]
    places = [found[1] for found in map(_PLACED_NAME.fullmatch, named) if found]
    # The 1. of 1. FC Köln never changes, and beside a column of places such a number is the car's.
    if len(set(places)) < 3 or len(places) < 0.8 * len(named):
        return probe
    if Measure.PLACE in (forced_measures(probe) or headed_measures(probe)):
        return probe
    if guesses.choose("names", "bare", "nearly every name opens with a place", False) == "as-written":
        return probe
    cells = sheet.column(column)
    halves = [
        found.groups() if (found := _PLACED_NAME.fullmatch(cell)) else ("", cell) for cell in cells.values
    ]
    place, name = (Labels.join([Labels(cells.codes, [each[at] for each in halves])]) for at in (0, 1))
    sheet = sheet.with_columns({column: name, len(sheet.headers): place}, [sheet.headers[column]])
    return Probe(sheet, replace(probe.columns, keys=(*probe.columns.keys, "place")))

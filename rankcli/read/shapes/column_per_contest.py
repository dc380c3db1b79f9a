"""A row for each entrant and a column for each contest, as a regatta's or a benchmark's table has."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import entrant_columns, fits, forced_measures, measures_named
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.shapes.column_per_entrant import measure_in
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind, kind_of
from rankcli.text import listing


def from_columns_of_contests(probe: Probe, guesses: Guesses) -> RaceTable | None:
    sheet, columns = probe.sheet, probe.columns
    names, given = columns.given("entrant") or entrant_columns(columns.keys), columns.given("game")
    if not names or forced_measures(probe):
        return None
    entrants = list(filter(None, probe.names(names[0])))
    if len(set(entrants)) < len(entrants):
        return None
    races, header, evidence = (given, "contest", "") if given else _likely_contests(probe, len(entrants))
    if len(races) < 2 or not fits(probe, races, measure := _measure(probe, races, len(entrants))):
        return None
    if not given:
        claim = f"{listing(map(sheet.title, races))} are contests"
        flags = "other --column flags", column_flag(sheet, "game", *races)
        guesses.record(claim, evidence, *flags, matters=header != "round")
    row = np.tile(np.arange(sheet.length), len(races))
    contest = np.repeat(np.arange(len(races)), sheet.length)
    cells = [
        sheet.column(names[0]).take(row),
        Labels(contest, [sheet.headers[at] for at in races]),
        Labels.join([sheet.column(at) for at in races]),
    ]
    headers = [sheet.headers[names[0]], header, measure.value]
    long = Sheet(
        sheet.name, headers, len(row), cells.__getitem__, lambda at: sheet.line(at % sheet.length), sheet.unit
    )
    facts = {
        header: partial(lambda at: sheet.column(at).take(row), at)
        for at, header in enumerate(sheet.headers)
        if header and at not in races
    }
    return RaceTable(
        long,
        Columns(("", headers[1], ""), headers=tuple(headers)),
        guesses,
        contest,
        Cells.of(long, [0]),
        {measure: Cells.of(long, [2])},
        [("entrant", 0), ("game", 1), (measure.value, 2)],
        keys=[1],
        facts=facts,
        blank_is_absent=True,
    )


def _measure(probe: Probe, races: Sequence[int], field: int) -> Measure:
    return measure_in([list(filter(None, probe.cells(at))) for at in races], field)


def _likely_contests(probe: Probe, field: int) -> tuple[list[int], str, str]:
    """The columns, a header for what theirs are, and the evidence."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    numbered = [at for at in free if re.fullmatch(vocabulary.RACE_COLUMN, keys[at])]
    if len(numbered) > 1:
        placed = _measure(probe, numbered, field) is Measure.PLACE
        return numbered * placed, "round", "their headers are numbered and their cells are places"
    dated = [at for at in free if kind_of(probe.sheet.headers[at]) is Kind.DATE]
    if len(dated) > 2:
        # Ratings and running totals are kept by date too, but nobody misses a week of those.
        filled = np.array([probe.cells(at) for at in dated]) != ""
        absences = (filled[:-1] & ~filled[1:]).any()
        contests = absences or _measure(probe, dated, field) is Measure.PLACE
        return dated * bool(contests), "date", "their headers are dates"
    # One race has places by class and at each split, but also a time.
    timed = any(measure is Measure.TIME for at in free for measure, _ in measures_named(keys[at]))
    others = [at for at in free if keys[at] and not re.search(vocabulary.NOT_CONTESTS, keys[at])]
    places = [at for at in others if _measure(probe, [at], field) is Measure.PLACE]
    if timed or len(places) < max(3, len(free) / 2):
        return [], "", ""
    between = [at for at in others if places[0] <= at <= places[-1]]
    return between, "contest", "their cells are places"

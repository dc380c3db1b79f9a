"""A row for each entrant and a column for each contest, as a regatta's or a benchmark's table has."""

from __future__ import annotations

import re
from functools import partial

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import entrant_columns, fits, forced_measures
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.shapes.column_per_entrant import measure_in
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure
from rankcli.text import listing


def from_columns_of_contests(probe: Probe, guesses: Guesses) -> RaceTable | None:
    """Unless `--column game` names the columns, their headers must number races and their cells be places."""
    sheet, columns = probe.sheet, probe.columns
    names, given = columns.given("entrant") or entrant_columns(columns.keys), columns.given("game")
    races = given or [
        at for at in columns.unclaimed() if re.fullmatch(vocabulary.RACE_COLUMN, columns.keys[at])
    ]
    if not names or len(races) < 2 or forced_measures(probe):
        return None
    entrants = list(filter(None, probe.names(names[0])))
    measure = measure_in([list(filter(None, probe.cells(at))) for at in races], len(entrants))
    if (
        len(set(entrants)) < len(entrants)
        or not fits(probe, races, measure)
        or not (given or measure is Measure.PLACE)
    ):
        return None
    if not given:
        claim = f"{listing(map(sheet.title, races))} are contests"
        flags = "other --column flags", column_flag(sheet, "game", *races)
        guesses.record(claim, "their headers are numbered and their cells are places", *flags, matters=False)
    row = np.tile(np.arange(sheet.length), len(races))
    contest = np.repeat(np.arange(len(races)), sheet.length)
    cells = [
        sheet.column(names[0]).take(row),
        Labels(contest, [sheet.headers[at] for at in races]),
        Labels.join([sheet.column(at) for at in races]),
    ]
    headers = [sheet.headers[names[0]], "round" if not given else "contest", measure.value]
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

"""Tables of results that stand side by side under the same headers, as `Place,Name,Time,Place,Name,Time`."""

from __future__ import annotations

import re
from functools import cache
from itertools import chain

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.columns.probe import Probe
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure, read_finishes

_FEWEST_PLACES = 2


def with_tables_stacked(probe: Probe) -> Sheet:
    """One below another. A table whose places start again is another contest, and any other goes on."""
    sheet, keys = probe.sheet, probe.columns.keys
    headed = [at for at, key in enumerate(keys) if key]
    if not headed or probe.columns.forced or keys.count(keys[headed[0]]) < 2:
        return sheet
    starts = [at for at in headed if keys[at] == keys[headed[0]]]
    own = [at - starts[0] for at in headed if at < starts[1]]
    tables = [[start + step for step in own] for start in starts]
    if [*chain(*tables)] != headed or len({tuple(keys[at] for at in table) for table in tables}) > 1:
        return sheet
    place = next((at for at, column in enumerate(tables[0]) if keys[column] in vocabulary.PLACES), None)
    firsts = [] if place is None else [_first_place(probe, table[place]) for table in tables]
    if len(own) < 2 or not (firsts and all(firsts)):
        return sheet
    table, row = np.divmod(np.arange(len(tables) * sheet.length), sheet.length)
    columns = [Labels.join([sheet.column(at) for at in alike]) for alike in zip(*tables, strict=True)]
    kept = np.flatnonzero(np.any([each.where(bool) for each in columns], axis=0))
    headers, contest = [sheet.headers[at] for at in tables[0]], np.cumsum(np.equal(firsts, 1))
    notes = list(sheet.notes)
    if contest[-1] > contest[0]:
        if any(re.search(vocabulary.AWARDS, keys[at]) for at in tables[0]):
            notes.append(
                f"Each of the tables side by side in {sheet.name} counts as a contest. If one is the "
                "standings, remove it."
            )
        headers.append("contest")
        columns.append(Labels(contest[table], [f"table {at}" for at in range(contest[-1] + 1)]))
    return Sheet(
        sheet.name,
        headers,
        len(kept),
        cache(lambda at: columns[at].take(kept).in_use()),
        lambda at: sheet.line(int(row[kept[at]])),
        sheet.unit,
        above=sheet.above,
        notes=notes,
    )


def _first_place(probe: Probe, column: int) -> float:
    """0 unless the places count up down the rows, which those of a game's two sides do not."""
    places = np.array(read_finishes(probe.cells(column), Measure.PLACE), float)
    steps = np.diff(places := places[np.isfinite(places)])
    counted = len(places) >= _FEWEST_PLACES and ((steps == 1) | (places[1:] == 1)).mean() > 0.6
    return places[0] if counted and (steps == 1).any() else 0

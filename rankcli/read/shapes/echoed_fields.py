"""A row for each entrant, each of which also lists the whole contest."""

from __future__ import annotations

from dataclasses import replace

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, occurrence
from rankcli.read.columns.measures import entrant_columns
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.text import fold


def without_echoes(probe: Probe, table: RaceTable) -> RaceTable | None:
    """With each contest on its first row alone. None unless the rows take its entrants in turn."""
    sheet, width = table.sheet, table.width
    people = [at for at in entrant_columns(probe.columns.keys) if at not in table.names.columns]
    if width < 3 or not people:
        return None
    both = Labels.join([each.rewritten(fold) for each in (sheet.column(people[0]), table.names.labels)])
    own, field = both.codes[: sheet.length], both.codes[sheet.length :].reshape(-1, width)
    rows = np.hstack([field, *(each.labels.codes.reshape(-1, width) for each in table.results.values())])
    run = np.cumsum(np.append(False, (rows[1:] != rows[:-1]).any(axis=1)))
    # The same field may play again, and then its entrants come round again.
    echo = occurrence(identify(run, occurrence(identify(run, own)))) > 0
    if 2 * echo.sum() < sheet.length or not (field == own[:, None]).any(axis=1).mean() > 0.9:
        return None

    def first_only(cells: Cells) -> Cells:
        return replace(cells, labels=cells.labels.only(~echo.repeat(width)))

    claim = f"rows that differ in column {sheet.title(people[0])} and list the same entrants are one contest"
    table.guesses.record(claim, "each entrant has one of them", "other --column flags", matters=False)
    results = {measure: first_only(cells) for measure, cells in table.results.items()}
    return replace(table, names=first_only(table.names), results=results)

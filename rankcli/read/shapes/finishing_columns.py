"""A column for each contest, with its entrants' names in finishing order beside a column of places."""

from __future__ import annotations

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.measures import best_measures
from rankcli.read.columns.member_headers import heads_an_entrant
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.race_table import RaceTable, stacked
from rankcli.read.values.finishes import Measure, read_finishes
from rankcli.read.values.kinds import Kind
from rankcli.text import listing


def from_finishing_columns(probe: Probe, guesses: Guesses) -> RaceTable | None:
    sheet, free = probe.sheet, probe.columns.unclaimed()
    if len(free) < 4 or Measure.PLACE not in best_measures(probe, {probe.columns.keys[free[0]]: free[:1]}):
        return None
    races = [at for at in free if probe.kind(at) is Kind.TEXT and at != free[0]]
    fields = [list(filter(None, probe.names(at))) for at in races]
    count = read_finishes(probe.cells(free[0]), Measure.PLACE)
    counted = count == list(range(1, len(count) + 1))
    if not counted or len(races) < 3 or any(heads_an_entrant(sheet.headers[at]) for at in races):
        return None
    everyone = {name for field in fields for name in field}
    if any(len(set(field)) < len(field) for field in fields) or 2 * len(everyone) > sum(map(len, fields)):
        return None
    titles = [sheet.headers[at] for at in races]
    guesses.record(
        f"{listing(titles)} are contests", "each has names beside the places", "other --column flags"
    )
    race, row = np.divmod(np.arange(len(races) * sheet.length), sheet.length)
    names, places = Labels.join([sheet.column(at) for at in races]), sheet.column(free[0]).take(row)
    # A shorter field has no one in the last places.
    cells = [names, Labels(race, titles), places.only(names.where(bool))]
    return stacked(sheet, guesses, race, cells, ["entrant", "contest", sheet.headers[free[0]]], Measure.PLACE)

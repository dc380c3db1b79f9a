"""Names in finishing order, beside lists of the rest of the field or of those who did not finish."""

from __future__ import annotations

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.member_headers import place_in
from rankcli.read.columns.pool import may_hold_names
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.values.finishes import Measure
from rankcli.read.values.members import parted
from rankcli.read.values.names import loose_key


def from_places_and_the_rest(probe: Probe, guesses: Guesses) -> RaceTable | None:
    sheet, free = probe.sheet, probe.columns.unclaimed()
    words = {at: probe.columns.keys[at].rstrip("12") for at in free}
    rest = [at for at in free if words[at] in (*vocabulary.ALSO_RANS, *vocabulary.NON_FINISHERS)]
    if not (rest := [at for at in rest if may_hold_names(probe, at)]):
        return None
    places = {
        at: place for at in free if (place := place_in(sheet.headers[at])) and may_hold_names(probe, at)
    }
    if len(places) < 2 or sorted(places.values()) != list(range(1, len(places) + 1)):
        return None
    behind = {at: "DNF" if words[at] in vocabulary.NON_FINISHERS else str(len(places) + 1) for at in rest}

    def field(row: int) -> list[tuple[str, str]]:
        placed = [(sheet.column(at)[row], str(place)) for at, place in places.items()]
        listed = {name: result for at, result in behind.items() for name in parted(sheet.column(at)[row])}
        # One who has a place as well keeps it.
        known = {loose_key(name) for name, _ in placed} | vocabulary.BLANK
        return placed + [each for each in listed.items() if loose_key(each[0]) not in known]

    fields = list(map(field, range(sheet.length)))
    width = max(map(len, fields))
    entries = [entry for each in fields for entry in (*each, *[("", "")] * (width - len(each)))]
    columns = [*places, *rest[:1] * (width - len(places))]
    names, results = (Cells(Labels.of(list(each)), columns) for each in zip(*entries, strict=True))
    roles = [("entrant", at) for at in (*places, *rest)]
    return RaceTable(
        sheet, probe.columns, guesses, np.arange(sheet.length), names, {Measure.PLACE: results}, roles
    )

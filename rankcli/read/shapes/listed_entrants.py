"""A row for each contest, with all its entrants in one cell."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from rankcli.lazy import np
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import entrant_columns
from rankcli.read.columns.order_cells import ARROW, heads_an_order, holds_orders, is_arrowed, with_places
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.listed_results import (
    listed_results,
    measure_under,
    note_bare_order,
    results_among,
    side_by_side,
)
from rankcli.read.shapes.named_winners import winners_among
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.shapes.seats import are_seats
from rankcli.read.shapes.tagged_names import bare_names
from rankcli.read.values.fields import Fields, are_entrants, fields_in, have_figures, parts_of
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind
from rankcli.read.values.tags import names_and_figures

_WIDEST = 100


def from_listed_entrants(probe: Probe, guesses: Guesses) -> RaceTable | None:
    """`Ana > Ben = Cy`; or names with commas, each with a figure, or in order, or beside their results."""
    keys, unheaded = probe.columns.keys, []
    has_winners = any(re.search(vocabulary.WINNERS, key) for key in keys)
    # Results may stop at the podium, or be missing, so a list of everyone comes before them.
    given = probe.columns.given("entrant")
    for column in given or sorted(probe.columns.unclaimed(), key=lambda at: _lists_results(probe, at)):
        if probe.kind(column) is not Kind.TEXT or probe.mostly(column, lambda cell: cell.startswith("[{")):
            continue  # objects are no names
        key, cells = keys[column], probe.sheet.column(column).values
        arrows = probe.mostly(column, is_arrowed)
        if re.search(vocabulary.NOT_OUTCOMES, key) and not probe.forced(column):
            continue
        ordered = arrows or heads_an_order(key) or (probe.forced(column) and not has_winners)
        headed = re.fullmatch(vocabulary.FIELD_HEADER, key) or entrant_columns([key])
        if not (ordered or headed or probe.forced(column)):
            unheaded.append(column)
            continue
        fields = [parts_of(cell, ARROW) for cell in cells] if arrows else fields_in(cells)
        if table := _table(probe, guesses, column, fields, bool(ordered)):
            return table
    return _around_the_winners(probe, guesses, unheaded) if has_winners else None


def _lists_results(probe: Probe, column: int) -> bool:
    scored = probe.kind(column) is Kind.TEXT and names_and_figures(fields_in(probe.sample(column)))
    return bool(scored) or holds_orders(probe, column)


def _around_the_winners(probe: Probe, guesses: Guesses, columns: Sequence[int]) -> RaceTable | None:
    """Under any header, the one list that has each row's winner in it."""
    keys, found = probe.columns.keys, {}
    for at in columns:
        other = re.search(f"{vocabulary.WINNERS}|{vocabulary.OFFICIALS}", keys[at])
        if not other and max(map(len, fields_in(probe.sample(at))), default=0) > 2:
            table = _table(probe, guesses, at, fields_in(probe.sheet.column(at).values), False)
            if table and Measure.WINNER in table.results:
                found[at] = table
    if len(found) != 1:
        return None
    ((column, table),) = found.items()
    claim = f"column {probe.sheet.title(column)} lists the entrants"
    flag = column_flag(probe.sheet, "entrant", column)
    guesses.record(claim, "each row's winner is in it", "other --column flags", flag)
    return table


def _table(probe: Probe, guesses: Guesses, column: int, fields: Fields, ordered: bool) -> RaceTable | None:
    sheet, scored = probe.sheet, names_and_figures(fields)
    # A name with no figure is its own result, to be reported.
    entries = [
        [scored.get(part, (part, part)) for part in field] if scored else with_places(field)
        for field in fields
    ]
    names, figures = ([[entry[at] for entry in field] for field in entries] for at in (0, 1))
    sizes = sheet.column(column).spread(list(map(len, names)), np.intp)
    width = int(sizes.max())
    if not (2 < width <= _WIDEST and np.mean(sizes[sizes > 0] > 1) >= 0.8):
        return None
    trial = Guesses(guesses.file, guesses.assumed)
    bare = bare_names(names, trial)
    names = [[bare.get(name, name) for name in field] for field in names]
    # On a first evening nobody has returned, but such a header and arrows are proof enough.
    plain = heads_an_order(probe.columns.keys[column]) and probe.mostly(column, is_arrowed)
    if not (plain or are_entrants(names)):
        return None
    entrants = side_by_side(probe, column, names, width)
    own, winners = (
        side_by_side(probe, column, figures, width),
        winners_among(probe, entrants.columns, entrants),
    )
    results = {measure_under(sheet.headers[column], figures, width): own} if scored else {}
    fuller = partial(listed_results, probe, entrants.columns, entrants, winners, Guesses(sheet.name, {}))
    if ordered and not (results or fuller() or are_seats(probe, own, winners, [], trial)):
        if have_figures(names):
            return None  # they may say more than the order does
        results = {Measure.PLACE: own}
        if not (winners or probe.forced(column)):
            note_bare_order(probe, column, [column], trial)
    results, roles = results_among(probe, entrants.columns, entrants, winners, trial, results)
    if not results:
        return None
    guesses.made += trial.made
    roles.insert(0, ("entrant", column))
    return RaceTable(sheet, probe.columns, guesses, np.arange(sheet.length), entrants, results, roles)

"""A cell with the results of all a row's entrants, where other cells say who took part."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from rankcli.lazy import np, regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import measure_word, only_measure
from rankcli.read.columns.order_cells import holds_orders, orders_in
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.empty_seats import NOBODY
from rankcli.read.shapes.named_winners import MOSTLY_KNOWN, Winners, places_among
from rankcli.read.shapes.race_table import Cells
from rankcli.read.shapes.seats import are_seats
from rankcli.read.tables.sheet import PEEK_ROWS
from rankcli.read.values.fields import Fields, fields_in
from rankcli.read.values.finishes import Measure, measure_in
from rankcli.read.values.kinds import Kind
from rankcli.read.values.names import loose_key
from rankcli.read.values.tags import names_and_figures

Results = dict[Measure, Cells]

_DASHED = regex(r"\d+(-\d+){2,}")


class Listed(NamedTuple):
    measure: Measure
    cells: Cells


def results_among(
    probe: Probe, pool: Sequence[int], names: Cells, winners: Winners | None, guesses: Guesses, known: Results
) -> tuple[Results, list[tuple[str, int]]]:
    """What is `known`, or else the fullest result in other columns; and the roles of those columns."""
    results, roles = dict(known), list[tuple[str, int]]()
    if not (results or _win_together(winners, len(pool))) and (
        listed := listed_results(probe, pool, names, winners, guesses)
    ):
        results[listed.measure] = listed.cells
        roles += [(listed.measure.value, at) for at in dict.fromkeys(listed.cells.columns)]
    if not results and (placed := places_among(probe, pool, names)):
        return {Measure.PLACE: placed[0]}, [("place", at) for at in placed[1]]
    if winners:
        results.setdefault(Measure.WINNER, winners[0])
        roles += [("winner", at) for at in winners[1]]
    return results, roles


def _win_together(winners: Winners | None, width: int) -> bool:
    """Then they are a side, whatever each of them scored."""
    if not winners:
        return False
    counts = winners[0].labels.where("yes".__eq__).reshape(-1, width).sum(axis=1)
    return bool(2 * (counts > 1).sum() > (counts > 0).sum())


def listed_results(
    probe: Probe, pool: Sequence[int], names: Cells, winners: Winners | None, guesses: Guesses
) -> Listed | None:
    """Names with figures, figures in the entrants' order, or names in finishing order."""
    free, width = [at for at in probe.columns.unclaimed() if at not in pool], len(pool)
    for column in (at for at in free if measure_word(probe.columns.keys[at])):
        if found := _named_figures(probe, column, names) or _figures_in_turn(probe, column, width):
            return found
    for column in (at for at in free if holds_orders(probe, at)):
        orders = orders_in(probe.sheet.column(column).values)
        # Those whom a podium leaves out share last place.
        places = _by_name(probe, column, names, orders, str(width + 1))
        if places and not are_seats(probe, places, winners, [], guesses):
            if not winners:
                note_bare_order(probe, column, pool, guesses)
            return Listed(Measure.PLACE, places)
    for column in (at for at in free if re.fullmatch(vocabulary.KNOCKED_OUT, probe.columns.keys[at])):
        # The first to go is last, and whoever is left won.
        fields = fields_in(probe.sheet.column(column).values)
        orders = [[(name, str(place)) for place, name in enumerate(each[::-1], 2)] for each in fields]
        if max(map(len, fields)) >= width - 1 and (places := _by_name(probe, column, names, orders, "1")):
            return Listed(Measure.PLACE, places)
    numbered = _numbered_columns(probe, free, width) if len(set(pool)) == 1 else None
    return numbered or _under_own_names(probe, free, names)


def has_listed_results(probe: Probe, pool: Sequence[int]) -> bool:
    free = [at for at in probe.columns.unclaimed() if at not in pool]
    return any(holds_orders(probe, at) for at in free) or bool(
        _under_own_names(probe, free, Cells.of(probe.sheet, pool))
    )


def note_bare_order(probe: Probe, column: int, entrants: Sequence[int], guesses: Guesses) -> None:
    if probe.columns.keys[column] in ("order", "playerorder"):
        claim = f"column {probe.sheet.title(column)} is the order of finishing, and not of play"
        flag = column_flag(probe.sheet, "entrant", *dict.fromkeys(entrants))
        guesses.record(claim, "nothing else says who won", "other --column flags", flag)


def measure_under(header: str, fields: Fields, width: int) -> Measure:
    return only_measure(measure_word(header)) or measure_in(fields, width)


def side_by_side(probe: Probe, column: int, fields: Fields, width: int) -> Cells:
    """`fields` has the parts of each of the column's distinct cells."""
    padded = [part for field in fields for part in [*field, *[""] * (width - len(field))]]
    codes = probe.sheet.column(column).codes[:, None].astype(np.intp) * width + np.arange(width)
    return Cells(Labels.join([Labels(codes.ravel(), padded)]), [column] * width)


def _named_figures(probe: Probe, column: int, names: Cells) -> Listed | None:
    if probe.kind(column) is not Kind.TEXT:
        return None
    if not (scored := names_and_figures(fields := fields_in(probe.sheet.column(column).values))):
        return None
    figures = [[scored.get(part, (part, part)) for part in field] for field in fields]
    cells = _by_name(probe, column, names, figures, "")
    values = [[figure for _, figure in each] for each in figures]
    measure = measure_under(probe.columns.keys[column], values, len(names.columns))
    return Listed(measure, cells) if cells else None


def _figures_in_turn(probe: Probe, column: int, width: int) -> Listed | None:
    cells = probe.sheet.column(column).values
    fields = fields_in([cell.replace("-", ",") if _DASHED.fullmatch(cell) else cell for cell in cells])
    figures = [bool(re.match(r"\W*\d", part)) for field in fields for part in field]
    if max(map(len, fields)) != width or 2 * sum(figures) < len(figures):
        return None
    measure = measure_under(probe.columns.keys[column], fields, width)
    return Listed(measure, side_by_side(probe, column, fields, width))


def _numbered_columns(probe: Probe, free: Sequence[int], width: int) -> Listed | None:
    """score1 to score4, beside a list of up to four."""
    numbered = {key: at for at in free if (key := probe.columns.keys[at])[-1:].isdecimal()}
    for stem in (key[:-1] for key in numbered if key.endswith("1")):
        own = [numbered.get(f"{stem}{seat}", -1) for seat in range(1, width + 1)]
        if min(own) >= 0 and (measure := only_measure(measure_word(stem))):
            return Listed(measure, Cells.of(probe.sheet, own))
    return None


def _under_own_names(probe: Probe, free: Sequence[int], names: Cells) -> Listed | None:
    """A column of figures for each player, as well as a list of who played."""
    headed = {loose_key(probe.sheet.headers[at]): at for at in free if probe.numeric(at)}
    keys = names.labels.in_use().rewritten(loose_key)
    own = [headed.get(key, -1) for key in keys.values if key not in NOBODY]
    if len(own) < 3 or min(own) < 0:
        return None
    width = len(names.columns)
    cells = [
        probe.sheet.column(headed[key])[entry // width] if key in headed else ""
        for entry, key in enumerate(keys.spread(keys.values, object).tolist())
    ]
    rows = [[*filter(None, cells[at : at + width])] for at in range(0, len(cells), width)]
    return Listed(measure_in(rows[:PEEK_ROWS], width), Cells(Labels.of(cells), own[:1]))


def _by_name(
    probe: Probe, column: int, names: Cells, results: Sequence[Sequence[tuple[str, str]]], unlisted: str
) -> Cells | None:
    """`results` has what each of the column's distinct cells gives each name."""
    cells, keys = probe.sheet.column(column), names.labels.rewritten(loose_key)
    by_key = [{loose_key(name): result for name, result in each} for each in results]
    rows = keys.spread(keys.values, object).reshape(probe.sheet.length, -1).tolist()
    found: list[str] = []
    known = given = 0
    for row, code in zip(rows, cells.codes.tolist(), strict=True):
        own = by_key[code]
        sound = 0 < len(own) == len(results[code]) and own.keys() <= set(row)
        known, given = known + sound, given + bool(own)
        # A cell with a stranger in it, or a name twice, stays as it is, to be reported.
        found += [own.get(name, unlisted) if sound else cells.values[code] for name in row]
    if known < MOSTLY_KNOWN * given:
        return None
    seated = np.where(names.labels.where(NOBODY.__contains__), "", np.array(found, object))
    return Cells(Labels.of(seated.tolist()), [column], from_names=True)

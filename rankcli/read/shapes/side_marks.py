"""A row for each game and a column for each name, with a mark for the side that the player was on."""

from __future__ import annotations

import re
from collections import Counter

from rankcli.errors import DataError
from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.measures import heads_a_score
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_search import likely_sides
from rankcli.read.shapes.name_headers import is_a_name
from rankcli.read.shapes.named_winners import marks_as_flags
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure
from rankcli.text import fold, listing, quoted

_AWAY = vocabulary.BLANK | {"0", "0.0"}
_MOST_COLUMNS, _MOST_MARKS = 500, 5


def from_side_marks(probe: Probe, guesses: Guesses) -> RaceTable | None:
    """The winner is given by its mark, or each mark heads a score."""
    sheet, free = probe.sheet, probe.columns.unclaimed()[:_MOST_COLUMNS]
    used = {at: set(map(fold, probe.sample(at))) - _AWAY for at in free}
    names = [at for at in free if 0 < len(used[at]) <= _MOST_MARKS and is_a_name(sheet.headers[at])]
    uses = Counter(mark for at in names for mark in map(fold, probe.cells(at)) if mark not in _AWAY)
    sides = [mark for mark, _ in uses.most_common(2)]
    if len(sides) < 2 or any(map(marks.is_won_or_lost, sides)):
        return None
    scores = [[at for at in free if heads_a_score(probe, at, mark)] for mark in sides]
    scored = [at for each in scores for at in each] if list(map(len, scores)) == [1, 1] else []
    winners = [
        at
        for at in free
        if re.search(f"{vocabulary.WINNERS}|^(result|outcome)$", probe.columns.keys[at])
        and used[at] & set(sides)
        and len(used[at]) <= 3
    ]
    names = [at for at in names if used[at] & set(sides) and at not in (*scored, *winners)]
    if len(names) < 4 or not (scored or len(winners) == 1):
        return None
    if any(set(names).isdisjoint(each.teams) for each in likely_sides(probe)):
        return None
    cells = Labels.join([Cells.of(sheet, names).labels.rewritten(fold)])
    playing = ~cells.where(_AWAY.__contains__)
    first, second = (cells.where(mark.__eq__).reshape(-1, len(names)) for mark in sides)
    # Sides are of a size. Columns for who scored first, or took the first set, lean toward the winner.
    sizes = np.stack([first.sum(axis=1), second.sum(axis=1)])
    met, marked = sizes.all(axis=0) & (np.ptp(sizes, axis=0) <= 2), sizes.any(axis=0)
    if met.sum() < 0.9 * marked.sum() or (first | second).sum() < 0.9 * playing.sum():
        return None
    rows = np.repeat(np.arange(sheet.length), len(names))
    if scored:
        both = Labels.join([sheet.column(at) for at in scored])
        measure, result = Measure.SCORE, both.take(rows + sheet.length * second.ravel())
    else:
        measure, result = Measure.WINNER, marks_as_flags(sheet.column(winners[0]).take(rows), cells, sides)
    if (stray := playing & ~(first | second).ravel()).any():
        row, at = divmod(int(stray.argmax()), len(names))
        raise DataError(
            f"{sheet.cell(row, names[at])} is not {listing(map(quoted, sides), last='or')}. Correct it."
        )
    headers = [sheet.headers[at] for at in names]
    claim = f"{listing(headers)} are players, and {listing(map(quoted, sides))} are their sides"
    guesses.record(claim, "the result is given by those marks", "--column ignore=HEADER")
    return RaceTable(
        sheet,
        probe.columns,
        guesses,
        np.arange(sheet.length),
        Cells(Cells.alike(sheet, names, headers).labels.only(playing), names),
        {measure: Cells(result.only(playing), (scored or winners)[:1])},
        [*(("entrant", at) for at in names), *((measure.value, at) for at in scored or winners)],
        cells,
    )

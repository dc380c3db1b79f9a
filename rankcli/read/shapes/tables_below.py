"""Standings, team scores or a log of incidents, kept below the results past an empty row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.columns.measures import SIDE_HEADERS, entrant_columns
from rankcli.read.columns.probe import Probe
from rankcli.read.tables.sheet import Sheet
from rankcli.text import listing, quoted, squash

# A program wrote a longer file, and the search would load columns that nothing else needs.
_MOST_ROWS, _MOST_BLOCKS = 20_000, 2000
_CLUBS = frozenset({*SIDE_HEADERS, "club", "school", "country"})


def without_tables_below(probe: Probe) -> Sheet:
    """Only a table whose title or header shows that it has no contests. Any other must be read or refused."""
    sheet = probe.sheet
    if sheet.length > _MOST_ROWS or len(sheet.headers) < 2 or sheet.unit == "record":
        return sheet
    filled = np.zeros(sheet.length, np.intp)
    for at in range(len(sheet.headers)):
        filled += sheet.column(at).where(bool)
        if filled.all():
            return sheet
    edges = np.flatnonzero(np.diff(filled > 0, prepend=False, append=False)).reshape(-1, 2)
    kept, notes = np.ones(sheet.length, bool), list(sheet.notes)
    for start, end in edges[1:_MOST_BLOCKS].tolist():
        header = start + int((filled[start:end] > 1).argmax())  # a title may come first
        cells = [cell for at in range(len(sheet.headers)) if (cell := sheet.column(at)[header])]
        if header > start and re.fullmatch(vocabulary.STANDINGS_TITLE, squash(sheet.column(0)[start])):
            reason = f"it is called {quoted(sheet.column(0)[start])}"
        elif _heads_no_contests(list(map(squash, cells)), probe.columns.keys):
            reason = f"its headers are not those of results: {listing(map(quoted, cells))}"
        else:
            continue
        # The results may go on below it, under their own header again.
        if not any(sheet.column(0)[row] == sheet.headers[0] != "" for row in range(header + 1, end)):
            kept[start:end] = False
            notes.append(f"The table at {sheet.place(header)} was not read, as {reason}.")
    if kept.all():
        return sheet
    return replace(
        sheet,
        column=cache(lambda at: Labels.join([sheet.column(at).only(kept).in_use()])),
        head=None,
        notes=notes,
        overflow=[row for row in sheet.overflow if kept[row]],
        unended=sheet.unended if kept[-1] else None,
        short=sheet.short and bool(kept[-1]),
    )


def _heads_no_contests(keys: Sequence[str], above: Sequence[str]) -> bool:
    def has(words: str, among: Sequence[str] = keys) -> int:
        return sum(bool(re.fullmatch(words, key)) for key in among)

    new = [key for key in keys if key not in above]
    if len(keys) < 2 or any(key[:1].isdecimal() for key in keys) or has(vocabulary.SIGNS_OF_CONTESTS):
        return False
    if has(vocabulary.ASIDES, new):
        return True
    if not (named := entrant_columns(keys)):
        return False
    people_above = any(above[at] not in _CLUBS for at in entrant_columns(above))
    if people_above and all(keys[at] in _CLUBS for at in named) and has("points|pts|score", new):
        return True
    if has("totals?", new) and has(vocabulary.SIGNS_OF_CONTESTS, above):
        return True
    tallies = has(f"{vocabulary.TALLY_HEADER}|{vocabulary.APPEARANCES}|average|avg", new)
    # Alone, one of these may be a contest's result.
    return tallies > min(1, has("w|l|d|p|won|lost|games", new))

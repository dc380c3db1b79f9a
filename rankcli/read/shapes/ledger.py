"""A card game's ledger, of money put in and taken out."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from rankcli.lazy import Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, occurrence, totals
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.contest_keys import find_contests
from rankcli.read.columns.measures import Found, figures_in
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import Entrants
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure, read_finishes

# Of the money that changed hands. Chips get miscounted.
_MOST_MISSING = 0.02


def with_winnings(
    probe: Probe, sheet: Sheet, found: Found, guesses: Guesses
) -> tuple[Sheet, list[int]] | None:
    """The stake is taken from the column of what was taken out. A cell that is no amount stays as it is."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    stakes, returns = (
        [at for at in free if re.fullmatch(words, keys[at])]
        for words in (vocabulary.STAKES, vocabulary.RETURNS)
    )
    if found:
        # Winnings that add up to the stakes, and not to 0, still have the stakes in them.
        returns = [at for at in found.get(Measure.SCORE, []) if at in free and len(found) == 1]
        sums = [np.nansum(figures_in(sheet.column(at), Measure.SCORE)) for at in (*stakes[:1], *returns[:1])]
        if len(sums) < 2 or not abs(sums[0] - sums[1]) < _MOST_MISSING * sums[0]:
            return None
    # A rebuy may be a count or an amount.
    if len(stakes) != 1 or len(returns) != 1 or any(re.search("rebuy|addon", keys[at]) for at in free):
        return None

    def winnings(row: int) -> str:
        cells = [sheet.column(at)[row] for at in stakes + returns]
        stake, back = read_finishes(cells, Measure.SCORE)
        if stake is None or back is None or not math.isfinite(back - stake):
            return " to ".join(cells) if any(cells) else ""
        return f"{back - stake:.2f}"

    claim = f"the score is column {sheet.title(returns[0])} less column {sheet.title(stakes[0])}"
    guesses.record(claim, "no column has the winnings", "--column score=HEADER", matters=False)
    return sheet.with_columns({returns[0]: sheet.combined(stakes + returns, winnings)}), returns


def with_sittings_added(
    probe: Probe, sheet: Sheet, entrants: Entrants, columns: tuple[int, int], guesses: Guesses
) -> tuple[Sheet, Entrants] | None:
    """One who buys in again has another row. The first gets the sum, and the others are emptied.

    `columns` are the names and the winnings. That those balance shows a contest to be whole.
    """
    if not any(re.fullmatch(vocabulary.STAKES, key) for key in probe.columns.keys):
        return None
    winnings = figures_in(sheet.column(columns[1]), Measure.SCORE)
    rows = entrants.rows & np.isfinite(winnings)
    apart = replace(entrants, name=np.arange(sheet.length))
    if not (keyed := find_contests(probe, apart, columns, Guesses(guesses.file, guesses.assumed))):
        return None
    contest, winnings = keyed[0], np.where(rows, winnings, 0)
    entry: Ints = identify(np.where(rows, contest, -1 - apart.name), entrants.name)
    again = occurrence(entry) > 0
    balanced = np.abs(totals(contest, winnings)) <= _MOST_MISSING * totals(contest, np.abs(winnings))
    if not again.any() or balanced[contest[again]].mean() < 0.9:
        return None
    claim = f"a player's rows in one contest are added up in column {sheet.title(columns[1])}"
    guesses.record(claim, "the winnings then balance", "--column game=HEADER")
    written, sums = sheet.column(columns[1]), totals(entry, winnings)[entry]
    added = Labels.of([f"{sums[row]:.2f}" if rows[row] else written[row] for row in range(sheet.length)])
    changed = dict(zip(columns, (sheet.column(columns[0]).only(~again), added.only(~again)), strict=True))
    return sheet.with_columns(changed), replace(entrants, rows=entrants.rows & ~again)

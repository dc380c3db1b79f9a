"""A card game's ledger, of money put in and taken out."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from rankcli.lazy import Floats, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, occurrence, totals
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.contest_keys import find_contests
from rankcli.read.columns.measures import Found, figures_in
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import Entrants
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure
from rankcli.text import listing

# Of the money that changed hands. Chips get miscounted.
_MOST_MISSING = 0.02


def with_winnings(
    probe: Probe, sheet: Sheet, found: Found, guesses: Guesses
) -> tuple[Sheet, list[int]] | None:
    """The stake is taken from the column of what was taken out. A cell that is no amount stays as it is."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    stakes, returns, rebuys = (
        [at for at in free if re.fullmatch(words, keys[at])]
        for words in (vocabulary.STAKES, vocabulary.RETURNS, ".*(rebuy|addon).*")
    )
    if found:
        returns = [at for at in found.get(Measure.SCORE, []) if at in free and len(found) == 1]
    if len(stakes) != 1 or len(returns) != 1:
        return None
    stake, back = (figures_in(sheet.column(at), Measure.SCORE) for at in stakes + returns)
    more = sum(
        np.nan_to_num(figures_in(sheet.column(at), Measure.SCORE), posinf=0, neginf=0) for at in rebuys
    )
    # A rebuy may be an amount or a count, and winnings may be net already. Only what balances shows which.
    paid = stake
    if found or rebuys:
        known = np.isfinite(stake) & np.isfinite(back)
        ways = (each for each in (stake + more, stake * (1 + more)) if _balance(each[known], back[known]))
        if (balanced := next(ways, None)) is None:
            return None
        paid = balanced

    def winnings(row: int) -> str:
        if math.isfinite(net := float(back[row]) - float(paid[row])):
            return f"{net:.2f}"
        cells = [sheet.column(at)[row] for at in stakes + returns]
        return " to ".join(cells) if any(cells) else ""

    claim = f"the score is column {sheet.title(returns[0])} less {listing(map(sheet.title, stakes + rebuys))}"
    guesses.record(claim, "no column has the net winnings", "--column score=HEADER", matters=bool(found))
    return sheet.with_columns({returns[0]: sheet.combined(stakes + returns + rebuys, winnings)}), returns


def _balance(paid: Floats, back: Floats) -> bool:
    return bool(abs(paid.sum() - back.sum()) < _MOST_MISSING * paid.sum())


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

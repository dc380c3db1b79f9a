"""Contests that are in a file twice, as when an export was appended to itself, or again as totals."""

from __future__ import annotations

from rankcli.lazy import Bools, Floats, np
from rankcli.numerics.keys import identify, occurrence
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.measures import figures_in
from rankcli.read.values.finishes import Measure

# With fewer different figures than this, they may be points for places, which do repeat.
_FEWEST_FIGURES, _FEWEST_COPIES, _SAMPLE = 13, 5, 5000
_SMALLEST_TOTAL = 10


def without_totals(entries: EntryAudit, started: Bools) -> Bools:
    """A first or last contest in which everyone has the sum of their other scores is the standings."""
    table = entries.table
    if table.width > 1 or Measure.SCORE not in table.results or len(started) > _SAMPLE or not started.any():
        return started
    scores = figures_in(table.results[Measure.SCORE].labels, Measure.SCORE)
    scores, name = np.where(started & np.isfinite(scores), scores, 0), table.names.labels.codes
    whole = np.isclose(2 * scores, np.bincount(name, scores)[name])
    # Two contests with the same scores are copies, and small figures may add up by chance.
    telling = (np.bincount(name, scores != 0)[name] > 2) & (np.abs(scores) >= _SMALLEST_TOTAL)
    totals = np.isin(entries.contest, entries.contest[started][[0, -1]]) & (
        entries.count(started & ~whole) == 0
    )
    totals &= entries.count(started & telling) > 2
    entries.audit.skip(totals & started, "the totals of the other contests", note=True)
    return started & ~totals


def without_copies(entries: EntryAudit, started: Bools, order: Floats) -> Bools:
    """The same order may well come again, but not the same scores or times in the same rows."""
    audit, sheet = entries.audit, entries.audit.sheet
    if next(iter(entries.table.results)) not in (Measure.SCORE, Measure.TIME):
        return started
    finished = started & np.isfinite(order)
    if len(np.unique(order[finished][:_SAMPLE])) < _FEWEST_FIGURES:
        return started
    contest, sizes = entries.contest, np.bincount(entries.contest, finished)
    # One number for each contest shows quickly that most files have no copies.
    prints = np.bincount(contest, np.where(finished, order * np.log(2 + entries.table.names.labels.codes), 0))
    if len(np.unique(prints[sizes > 1])) == (sizes > 1).sum():
        return started
    # A first column with no header numbers the rows, as pandas writes it.
    columns = [at for at, header in enumerate(sheet.headers) if at or header or not any(sheet.headers)]
    rows = identify(*(sheet.column(at).codes for at in columns))
    again = (occurrence(rows) > 0).repeat(entries.width)
    copy = (np.bincount(contest, started & ~again) == 0) & (occurrence(identify(prints)) > 0) & (sizes > 1)
    if (copy & (sizes > 2)).sum() < _FEWEST_COPIES:
        copy &= sizes > 2
    if not copy.any():
        return started
    skipped = entries.rows(copy[contest])
    evidence = f"whole contests come again with the same figures ({audit.lines(np.flatnonzero(skipped))})"
    if audit.guesses.choose("repeats", "once", evidence) != "once":
        return started
    audit.skip(skipped, "a copy of an earlier contest")
    return started & ~copy[contest]

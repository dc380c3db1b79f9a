"""Which entries of a race have an entrant."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import occurrence
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.columns.layout import Layout
from rankcli.read.columns.measures import entrant_columns, figures_in, measures_named
from rankcli.read.rows.damage import check_damage
from rankcli.read.rows.noise import TOTAL
from rankcli.read.shapes.empty_seats import NOBODY
from rankcli.read.shapes.race_table import Cells
from rankcli.read.tables import limits
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure, is_a_heading
from rankcli.text import fold, squash

_MOST_LABELS = 5


def named_entries(entries: EntryAudit, layout: Layout) -> Bools:
    """Skips the rows that are no part of a contest, and gives the entries that have an entrant."""
    audit, table, sheet = entries.audit, entries.table, entries.audit.sheet
    names, (measure, results) = table.names, next(iter(table.results.items()))
    own = results if table.blank_is_absent else names
    _skip_headers(entries, own.columns[0])
    leading = range(min(min(names.columns), _MOST_LABELS) if table.blank_is_absent and table.width > 1 else 0)
    labels = [at for at in {0, 1, names.columns[0], *leading} if at < len(sheet.headers)]
    if worded := [cells for cells in map(sheet.column, labels) if not "".join(cells.values).isdecimal()]:
        audit.skip(np.any([cells.where(TOTAL.fullmatch) for cells in worded], axis=0), "totals", note=True)
    for at in leading:
        audit.skip(_closing_summaries(sheet.column(at)), "a summary", note=True)
    if table.blank_is_absent and measure is Measure.SCORE and table.width > 1:
        audit.skip(_column_sums(entries, results), "totals", note=True)
    if "void" in layout.singles:
        audit.skip(sheet.column(layout.singles["void"]).where(marks.voids), "cancelled", note=True)
    if any(re.fullmatch(f"{vocabulary.GOLF_HEADER}|course(name)?", key) for key in table.columns.keys):
        audit.skip(entries.rows(names.labels.where("Par".__eq__)) & (table.width == 1), "the course's par")
    _skip_practice(entries)
    if table.width == 1 and table.side is None and measure is not Measure.WINNER:
        _skip_unknowns(entries)
    audit.skip(_lone_texts(entries), "a heading or a footer", note=True)
    named = ~own.labels.where(marks.is_blank if table.blank_is_absent else NOBODY.__contains__)
    if results.columns != names.columns and (measure is not Measure.WINNER or table.width == 1):
        named = _with_results(entries, named)
    audit.skip(~entries.rows(named), "no entrant", routine=True)
    check_damage(audit, names.columns, layout.used, table.contest)
    if sum(any(map(str.isdecimal, row)) and sum(map(bool, row)) > 2 for row in sheet.above[:-1]) > 2:
        start = f"{sheet.unit} {sheet.line(0)}"
        audit.notes.append(f"{sheet.name} has another table above {start}, which was not read.")
    entries.reject(
        names.labels.where(lambda name: len(name) > limits.NAME),
        lambda entry: (
            f"{entries.cell(names, entry)} is longer than the limit of {limits.NAME} characters for a name."
        ),
    )
    return named & names.labels.where(bool) & entries.live


def _closing_summaries(labels: Labels) -> Bools:
    """Rows such as Wins and Best score, below the last contest."""
    summary = labels.where(lambda cell: re.fullmatch(vocabulary.SUMMARY_ROWS, fold(cell)))
    others = labels.where(lambda cell: cell and not TOTAL.fullmatch(cell)) & ~summary
    return summary & (np.cumsum(others[::-1])[::-1] == 0) & others.any()


def _column_sums(entries: EntryAudit, scores: Cells) -> Bools:
    """A first or last row that adds up the others, whatever its label."""
    figures = np.nan_to_num(figures_in(scores.labels, Measure.SCORE), posinf=0, neginf=0)
    figures = figures.reshape(-1, entries.width) * entries.audit.live[:, None]
    filled, found = np.flatnonzero(figures.any(axis=1)), np.zeros(len(figures), bool)
    for row in filled[[0, -1]] if len(filled) > 3 else ():
        found[row] = np.allclose(2 * figures[row], figures.sum(axis=0))
    return found


def _skip_headers(entries: EntryAudit, entrant: int) -> None:
    audit, table, sheet = entries.audit, entries.table, entries.audit.sheet
    (measure, results), columns = next(iter(table.results.items())), {entrant}
    # A name that is joined from two columns is not its header, but the result beside it is.
    if table.width == 1 and measure is not Measure.WINNER:
        columns |= {at for at in results.columns[:1] if sheet.headers[at][:1].isalpha()}
    for column in columns:
        if header := sheet.headers[column]:
            audit.skip(sheet.column(column).where(header.__eq__), "repeated header")
    name, result = squash(table.names.labels[0]), squash(results.labels[0])
    if table.width == 1 and measures_named(result) and entrant_columns([name]):
        audit.skip(np.arange(sheet.length) == 0, "the header in another language")


def _skip_unknowns(entries: EntryAudit) -> None:
    """Unknown may be a team's name, unless it is in one contest twice."""
    unknown = entries.table.names.labels.where(lambda name: name.lower() in vocabulary.UNKNOWN_ENTRANTS)
    if unknown.any() and entries.count(unknown).max() > 1:
        entries.audit.skip(unknown & (entries.count(~unknown) > 1), "an entrant who is not known", note=True)


def _skip_practice(entries: EntryAudit) -> None:
    """Only beside a session that is called the race, since a file may be all qualifying."""
    audit, sheet = entries.audit, entries.audit.sheet
    for at in entries.table.columns.unclaimed():
        if not re.search(vocabulary.SESSION_HEADER, entries.table.columns.keys[at]):
            continue
        before, race = (
            sheet.column(at).rewritten(squash).where(re.compile(words).fullmatch)
            for words in (f"{vocabulary.BEFORE_A_RACE}|{vocabulary.SESSION_CODES}", vocabulary.THE_RACE)
        )
        if before.any() and race.any():
            lines = audit.lines(np.flatnonzero(before))
            evidence = f"column {sheet.title(at)} tells them from the races ({lines})"
            if audit.guesses.choose("practice", "skipped", evidence) == "skipped":
                audit.skip(before, "practice or qualifying")
            return


def _with_results(entries: EntryAudit, named: Bools) -> Bools:
    """A result belongs to someone, even to one who is called null."""
    audit, table, names = entries.audit, entries.table, entries.table.names
    measure, results = next(iter(table.results.items()))
    figures = figures_in(results.labels, measure)
    nameless = ~named & np.isfinite(figures) & entries.live
    if table.width > 1:
        nameless &= figures != 0
    elif measure is Measure.PLACE:
        audit.skip(nameless & (figures == 0), "no entrant, and a place of 0", note=True)
        for name, load in table.facts.items() if nameless.any() else ():
            if re.fullmatch(vocabulary.LAPS, squash(name)):
                audit.skip(
                    nameless & entries.live & load().where("0".__eq__), "no entrant, and no laps", note=True
                )
    called = np.flatnonzero(nameless & names.labels.where(str.isalpha) & (table.width == 1))
    # Twice in one contest, the word stands for names that are missing.
    if len(called) and not occurrence(entries.contest[called]).any():
        audit.notes.append(
            f"{entries.cell(names, called[0])} has a result, and was taken as a name: {audit.lines(called)}."
        )
        nameless[called], named[called] = False, True
    if audit.guesses.assumed.get("nameless") == "skipped":
        audit.skip(entries.rows(nameless) & ~entries.rows(named), "a result with no name")
        return named
    entries.reject(
        nameless & entries.live,
        lambda entry: (
            f"{entries.cell(results, entry)} is a result with no one in column "
            f"{audit.sheet.title(names.column(entry))}. Fill in the name, or leave such results out with "
            "--assume nameless=skipped"
        ),
    )
    return named


def _lone_texts(entries: EntryAudit) -> Bools:
    """Rows with only a first cell, where an entrant's would have more even without a result."""
    table, sheet = entries.table, entries.audit.sheet
    first = table.names.columns[0]
    results = {at for cells in table.results.values() for at in cells.columns}
    lone = entries.audit.live & sheet.column(first).where(bool)
    empty, telling = ~lone, False
    for at in sorted(set(range(len(sheet.headers))) - {first}, key=lambda at: at not in results):
        if not lone.any():
            return lone
        filled = sheet.column(at).where(bool)
        lone, empty = lone & ~filled, empty & ~filled
        telling |= at not in results and bool(filled[~lone & ~empty].all() and filled.any())
    # Below the table, an empty row is enough to show that it has ended.
    below = np.arange(sheet.length) > np.flatnonzero(~lone & ~empty).max(initial=-1)
    footers = below & (np.cumsum(below & empty) > 0)
    names = sheet.column(first).codes
    headings = sheet.column(first).where(is_a_heading)
    return lone & (footers | headings | telling) & ~np.isin(names, names[~lone & ~empty])

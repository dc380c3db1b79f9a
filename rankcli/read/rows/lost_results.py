"""A last look at the rows that were passed over as headings, for any that may be a result."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.lazy import Ints, np, regex
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.shapes.dividers import heading
from rankcli.read.tables.sheet import Sheet
from rankcli.text import count

_UNNOTED = ("divider", "no entrant", "no results")
_EXAMPLES, _MOST_TESTED, _LONGEST, _MANY_FIGURES = 200, 2000, 1000, 6
_TOKEN, _TITLE = regex(r"\d+|[^\W\d]+"), regex(vocabulary.CONTEST_TITLES, re.IGNORECASE)


def note_lost_results(audit: Audit) -> None:
    """One that was typed with spaces, or in the wrong columns, has words and figures as the others do."""
    sheet = audit.sheet
    skipped = [audit.skipped[reason] for reason in _UNNOTED if reason in audit.skipped]
    if not skipped or sheet.unit == "record":
        return
    rows = np.sort(np.concatenate(skipped))
    filled = np.any([sheet.column(at).take(rows).where(bool) for at in range(len(sheet.own_headers))], axis=0)
    if not len(rows := rows[filled][:_MOST_TESTED]):
        return
    live = np.flatnonzero(audit.live)
    usual = set(map(_pattern, _cells(sheet, live[:: len(live) // _EXAMPLES + 1])))
    lost = [_pattern(cells) in usual and not _is_a_heading(cells) for cells in _cells(sheet, rows)]
    if len(rows := rows[lost]):
        audit.notes.append(
            f"Skipped {count(len(rows), 'row')} of {sheet.name} (like a result, but not in its columns): "
            f"{audit.lines(rows)}."
        )


def _cells(sheet: Sheet, rows: Ints) -> list[list[str]]:
    columns = [sheet.column(at) for at in range(len(sheet.own_headers))]
    return [list(filter(None, (cells[row] for cells in columns))) for row in rows.tolist()]


def _pattern(cells: Sequence[str]) -> str:
    """A letter for each figure, and one for each run of words. Many figures are telling enough alone."""
    tokens = _TOKEN.findall(" ".join(cells)[:_LONGEST])
    pattern = re.sub("w+", "w", "".join("wn"[token.isdecimal()] for token in tokens))
    return pattern if pattern.count("n") < _MANY_FIGURES else "n" * _MANY_FIGURES


def _is_a_heading(cells: Sequence[str]) -> bool:
    pattern, text = _pattern(cells), " ".join(cells)
    if len(cells) > 1 and all(map(heading, cells)):
        return True
    return "n" not in pattern or (len(pattern) < _MANY_FIGURES and bool(heading(text) or _TITLE.search(text)))

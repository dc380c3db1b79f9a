"""An entrant's name that is in two columns."""

from __future__ import annotations

import re

from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.entrant_search import halves_of_names, is_a_person, other_half
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.empty_seats import NOBODY
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind
from rankcli.read.values.names import whole_name
from rankcli.text import listing


def with_whole_names(probe: Probe, names: list[int], guesses: Guesses) -> tuple[Sheet, list[int]] | None:
    """Given names and surnames, joined in the surnames' column."""
    if probe.columns.given("entrant"):
        return None
    free = {
        re.sub(f"^({vocabulary.BEFORE_A_NAME_PART})(?=.)", "", probe.columns.keys[at]): [at]
        for at in reversed(probe.columns.unclaimed())
    }
    first, last = (
        next((free[word] for word in words.split() if word in free), []) for words in vocabulary.NAME_PARTS
    )
    # Name is the given name beside Surname, and the surname beside Vorname.
    plain = [at for at in names if probe.columns.keys[at] in vocabulary.EITHER_NAME and [at] != last]
    first, last = (first or plain, last or plain) if first or last else ([], [])
    has_whole = any(is_a_person(probe.columns.keys[at]) and probe.kind(at) is Kind.TEXT for at in names)
    if bool(first) != bool(last) and not has_whole and (rest := other_half(probe, (first or last)[0])):
        first, last, title = first or rest, last or rest, probe.sheet.title(rest[0])
        claim, flag = f"column {title} has the rest of each name", column_flag(probe.sheet, "ignore", *rest)
        guesses.record(claim, "it stands beside the other part", flag)
    if not names and (halves := halves_of_names(probe)):
        first, last, titles = halves[:1], halves[1:], listing(map(probe.sheet.title, halves))
        flag = column_flag(probe.sheet, "entrant", halves[0])
        guesses.record(f"columns {titles} are the parts of a name", "each has single words", flag)
    if not (first and last):
        return None
    # First may say who began, and Last may be a lap.
    if any(
        probe.sample(at) and (probe.kind(at) is not Kind.TEXT or all(map(marks.is_flag, probe.sample(at))))
        for at in first + last
    ):
        return None
    given, family = (probe.sheet.column(at) for at in first + last)

    # Some years of an export may have only the whole name.
    spare = [at for at in names if at not in first + last and is_a_person(probe.columns.keys[at])]

    def whole(row: int) -> str:
        if spare and not (given[row] or family[row]):
            return probe.sheet.column(spare[0])[row]
        # One NA may be a name, but not two.
        return given[row] if {given[row], family[row]} <= NOBODY else whole_name(given[row], family[row])

    return probe.sheet.with_columns({last[0]: probe.sheet.combined(first + last + spare, whole)}), last

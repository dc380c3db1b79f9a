"""A table of results in which each of a crew has a row: with the crew's results again, or with none."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from rankcli.lazy import Bools, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.measures import SIDE_HEADERS, first_entrant, measures_named
from rankcli.read.columns.probe import Probe
from rankcli.read.rows.damage import checked_for_damage
from rankcli.read.shapes.parted_names import with_whole_names
from rankcli.read.tables.sheet import Sheet
from rankcli.text import squash

_FEWEST_CREWS, _MOST_IN_A_CREW = 3, 12
_NAME_PARTS = vocabulary.EITHER_NAME.union(" ".join(vocabulary.NAME_PARTS).split())


def with_crews_joined(probe: Probe, guesses: Guesses) -> Probe:
    """With a row for each crew, whose cell of names has `members`."""
    sheet, columns, free = probe.sheet, probe.columns, probe.columns.unclaimed()
    surnames = [at for at in free if columns.keys[at] in vocabulary.NAME_PARTS[1].split()]
    names = columns.given("entrant") or first_entrant(columns.keys, free) or surnames[:1]
    if len(names) != 1 or sheet.members or "side" in columns.off:
        return probe
    races = columns.headed(vocabulary.RACE_COLUMN)
    results = races if len(races) > 1 else [at for at in free if columns.keys[at] in vocabulary.PLACES]
    if results and _have_blanks(probe, results) and _are_crews(later := _bare(sheet, names[0], results), 0.8):
        claim, why = "a name with no result is in the side above it", "nearly every side has one"
    elif len(races) > 1 and (found := _by_boat(probe, names[0], races)):
        boat, later = found
        claim, why = f"entrants with the same {sheet.title(boat)} are one side", "they share every result"
    else:
        return probe
    guesses.record(claim, why, "--column side=")
    if whole := with_whole_names(probe, names, guesses):
        sheet, names = whole
        parts = {at for at in free if columns.keys[at] in _NAME_PARTS}
        keys = ("player" if at in names else key * (at not in parts) for at, key in enumerate(columns.keys))
        columns = replace(columns, keys=tuple(keys), ignored=columns.ignored | parts - set(names))
    return Probe(_joined(checked_for_damage(sheet, names, results), names[0], later), columns)


def _have_blanks(probe: Probe, results: list[int]) -> bool:
    """Among several places. Beside only a 1, the blanks are the losers'."""
    cells = probe.cells(results[0])
    return 3 * cells.count("") > len(cells) and len(set(cells)) > _FEWEST_CREWS


def _bare(sheet: Sheet, names: int, results: list[int]) -> Bools:
    """The rows of names that follow one with a result. A time or a status would make them entrants."""
    named = sheet.column(names).where(bool)
    keys = enumerate(map(squash, sheet.headers))
    others = [at for at, key in keys if measures_named(key) or re.fullmatch(vocabulary.STATUS_HEADER, key)]
    given = np.any([sheet.column(at).where(bool) for at in (*results, *others)], axis=0)
    return named & ~given & np.append(False, named[:-1])


def _by_boat(probe: Probe, names: int, races: list[int]) -> tuple[int, Bools] | None:
    """A column that crews share with all their results, and the rows that repeat the one above in those."""
    sheet, boats = probe.sheet, "|".join([vocabulary.START_NUMBERS, "boat(name)?", *SIDE_HEADERS])
    for boat in (at for at in probe.columns.headed(boats) if at != names):
        same = np.diff(identify(*(sheet.column(at).codes for at in (boat, *races))), prepend=-1) == 0
        if _are_crews(later := same & sheet.column(boat).where(bool) & sheet.column(names).where(bool), 0.5):
            return boat, later
    return None


def _are_crews(later: Bools, share: float) -> bool:
    """Whether that share of the other rows is followed by some of the `later` ones, and none by a crowd."""
    sizes = np.bincount(np.cumsum(~later))[1:]
    return bool(
        (sizes > 1).sum() >= max(_FEWEST_CREWS, share * len(sizes)) and sizes.max() <= _MOST_IN_A_CREW
    )


def _joined(sheet: Sheet, names: int, later: Bools) -> Sheet:
    starts, people = np.flatnonzero(~later), sheet.column(names)
    spans = pairwise([*starts.tolist(), sheet.length])
    crews = [tuple(dict.fromkeys(people[row] for row in range(*span))) for span in spans]
    joined = Labels.of(list(map(" / ".join, crews)))
    rows = sheet.reshaped(
        sheet.headers, starts, lambda at: joined if at == names else sheet.column(at).take(starts).in_use()
    )
    return replace(rows, members={" / ".join(crew): crew for crew in crews if all(crew)})

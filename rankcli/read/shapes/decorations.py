"""What some sources write into a team's cell beside its name: a venue mark, or a flag's country code."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.lazy import Ints, np, regex
from rankcli.model.labels import Labels
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.venues import FIRST, NEUTRAL, SECOND
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.names import VENUE_MARK, without_venue
from rankcli.text import quoted

_CODE_AFTER, _CODE_BEFORE = regex(r"(?<=\S) [a-z]{2,3}$"), regex(r"^[a-z]{2,3} (?=\S)")


def undecorate(sheet: Sheet, layout: Layout, guesses: Guesses) -> tuple[Sheet, Ints | None]:
    """The sheet with bare names, and the venues if marks gave them."""
    sides, venues = [sheet.column(column) for column in layout.teams], None
    if _has_venue_marks(sides, layout.family):
        example = next(filter(VENUE_MARK.match, [*sides[1].values, *sides[0].values]))
        evidence = f"{quoted(example)} opens with a mark of the venue"
        venues = _venues(sides, layout.family)
        sides = [side.rewritten(without_venue) for side in sides]
    elif _mostly(sides[0], _CODE_AFTER) and _mostly(sides[1], _CODE_BEFORE):
        evidence = f"most names have a country's code, as {quoted(sides[0].values[0])} does"
        patterns = zip(sides, (_CODE_AFTER, _CODE_BEFORE), strict=True)
        sides = [Labels(side.codes, [code.sub("", cell) for cell in side.values]) for side, code in patterns]
    else:
        return sheet, None
    if guesses.choose("names", "bare", evidence, matters=False) == "as-written":
        return sheet, None
    return sheet.with_columns(dict(zip(layout.teams, sides, strict=True))), venues


def _mostly(side: Labels, pattern: re.Pattern[str]) -> bool:
    sample = side.values[:100]
    return sum(bool(pattern.search(cell)) for cell in sample) > 0.6 * len(sample)


def _has_venue_marks(sides: Sequence[Labels], family: str) -> bool:
    """A handle may start with @ too, but then it never goes without, and the first side has it as well."""
    marked = [list(filter(VENUE_MARK.match, side.values)) for side in sides]
    if not any(marked):
        return False
    names, cells = {*sides[0].values, *sides[1].values}, [*marked[0], *marked[1]]
    also_bare = sum(without_venue(cell) in names for cell in cells)
    return (family == "opponent" and not marked[0]) or 2 * also_bare > len(cells)


def _venues(sides: Sequence[Labels], family: str) -> Ints | None:
    """`at` or `@` goes with the host. In a team's own schedule, any other game is at home."""
    first, second = (side.where(lambda cell: cell[:1] in "@a" and VENUE_MARK.match(cell)) for side in sides)
    # A schedule that writes v before every opponent does not say who was at home.
    if not (first | second).any():
        return None
    return np.where(second, SECOND, np.where(first | (family == "opponent"), FIRST, NEUTRAL)).astype(np.int8)

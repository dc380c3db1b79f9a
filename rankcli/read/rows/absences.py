"""Byes, double forfeits and cancelled games, which are no games but may be worth points in a table."""

from __future__ import annotations

import math
import re
from functools import cache

from rankcli.errors import DataError
from rankcli.lazy import Floats, Ints, np, regex
from rankcli.model.source import Absence
from rankcli.numerics.keys import identify
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.noise import bye_cells
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks, numbers
from rankcli.read.values.names import tidy_name
from rankcli.read.values.results import read_result, read_sides
from rankcli.text import fold, squash

_KINDS = {"bye": "bye", "forfeited by both sides": "forfeit", "cancelled": "cancelled"}


_NAMES_A_BYE = rf"^byes?\b|^{vocabulary.BYE}$"
_BYE_IN_WORDS = regex(rf"{vocabulary.BYE}|[+x]")


def read_absences(audit: Audit, layout: Layout, share: Floats) -> list[Absence]:
    sheet, found = audit.sheet, []
    nobody = cache(lambda side: bye_cells(sheet.column(layout.teams[side])))
    for reason, rows in audit.skipped.items():
        if not (kind := _KINDS.get(reason)):
            continue
        for row, beside in zip(rows.tolist(), _neighbours(audit, layout, share, rows).tolist(), strict=True):
            for side, name in enumerate(sheet.column(column)[row] for column in layout.teams):
                if name and not nobody(side)[row] and not re.search(_NAMES_A_BYE, fold(name)):
                    award = _award(sheet, layout, row, side) if kind == "bye" else 0.0
                    found.append(
                        Absence(tidy_name(name), beside, kind, award, _points(sheet, layout, row, side))
                    )
    return sorted(found, key=lambda each: each.beside)


def _points(sheet: Sheet, layout: Layout, row: int, side: int) -> float:
    pair = layout.stats.get("table_points")
    points = numbers.read_numbers([sheet.column(pair[side])[row]])[0] if pair else None
    return math.nan if points is None else points


def _neighbours(audit: Audit, layout: Layout, share: Floats, rows: Ints) -> Ints:
    """For each row, a game that agrees with it on when and where, and is played if any such is."""
    sheet, games = audit.sheet, np.flatnonzero(audit.live)
    nearest = games[np.maximum(np.searchsorted(games, rows) - 1, 0)]
    when = {role: layout.singles[role] for role in ("season", "week", "date") if role in layout.singles}
    where = [
        at for at, header in enumerate(sheet.headers) if squash(header) in vocabulary.TABLE_HEADERS.split()
    ]
    rounds = [at for role, at in when.items() if role != "date"]
    games = games[np.argsort(~np.isnan(share[games]), kind="stable")]
    # From the loosest match to the closest, since a bye's row often has blanks.
    for columns in (rounds * ("week" in when), [*when.values()], [*when.values(), *where]):
        if when.keys() - {"season"} and columns:
            key, last = identify(*(sheet.column(at).codes for at in columns)), np.full(sheet.length, -1)
            last[key[games]] = games
            nearest = np.where(last[key[rows]] < 0, nearest, last[key[rows]])
    return nearest


def _award(sheet: Sheet, layout: Layout, row: int, side: int) -> float:
    """The share of a win that a bye's row gives, or NaN."""
    other = fold(sheet.column(layout.teams[1 - side])[row])
    for words, share in vocabulary.BYE_SHARES.items():
        if re.search(words, other):
            return share
    results = layout.score_columns[:2] or [at for at in [layout.singles.get("winner")] if at is not None]
    given = [at for at in results if not marks.is_blank(sheet.column(at)[row])]
    cells = [fold(sheet.column(at)[row]).replace("1/2", "½").replace("1⁄2", "½") for at in given]
    if (
        not cells
        or _BYE_IN_WORDS.fullmatch(cells[0])
        or fold(sheet.column(layout.teams[side])[row]) == cells[0]
    ):
        return math.nan
    if marks.is_draw(cells[0]) or re.fullmatch("h|half( point)?( bye)?|½ bye", cells[0]):
        return 0.5
    result = read_sides(*cells) if len(cells) == 2 else read_result(cells[0])
    if result and result.score:
        own, theirs = result.score[:: -1 if side != ("away_first_score" in layout.singles) else 1]
    elif result:
        return 1 - result.share if side else result.share
    elif (result := read_sides(cells[0], "0")) and result.score:
        own, theirs = result.score
    else:
        raise DataError(
            f"{sheet.cell(row, given[0])} is not the result of a bye. Write 1, ½ or 0, or leave it blank."
        )
    return 0.0 if own < theirs or not own else 0.5 if own in (theirs, 0.5) else 1.0

"""A row for each team, paired by a game id or by the date."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, last_given
from rankcli.read.columns.headers import SINGLES
from rankcli.read.columns.probe import Columns
from rankcli.read.columns.sides import Pair
from rankcli.read.tables.sheet import Pairing, Sheet
from rankcli.read.values.names import loose_key
from rankcli.text import fold


def with_opponents(sheet: Sheet, columns: Columns, teams: Pair | None) -> tuple[Sheet, Columns] | None:
    """Beside each row, the other row of its game, so that it reads as team and opponent.

    Rows pair by their game id or else, where `teams` are already known, by those and the date.
    """
    # Ids may start again each season or week.
    scopes = [at for at, key in enumerate(columns.keys) if key in (SINGLES["season"][0], SINGLES["week"][0])]
    game = next(iter(columns.named("game") or (columns.named("date") if teams else ())), None)
    if game is None:
        return None
    keys = [Labels.join([sheet.column(game)]).codes]
    # A week may be written on its first row alone.
    keys += [Labels.join([each]).codes[last_given(each.where(bool))] for each in map(sheet.column, scopes)]
    if teams:
        sides = [side.rewritten(loose_key) for side in map(sheet.column, teams)]
        keys += list(np.sort(np.split(Labels.join(sides).codes, 2), axis=0))
    ids, header = identify(*keys), fold(sheet.headers[game])
    # Ids that start again with nothing to show it still pair the rows that are next to each other.
    runs = np.cumsum(np.diff(ids, prepend=ids[0]) != 0)
    ids = max(ids, runs, key=lambda each: int((np.bincount(each) == 2).sum()))
    paired = (np.bincount(ids)[ids] == 2) & sheet.column(game).where(
        lambda cell: fold(cell) not in ("", header)
    )
    if 2 * paired.sum() < len(paired):
        return None
    rows = np.flatnonzero(paired)[np.argsort(ids[paired], kind="stable")]
    partner = np.arange(sheet.length)
    partner[rows[::2]], partner[rows[1::2]] = rows[1::2], rows[::2]
    alone = ~paired & sheet.column(game).where(lambda cell: fold(cell) != header)
    width = len(sheet.headers)

    @cache
    def column(index: int) -> Labels:
        own = sheet.column(index % width)
        if index < width:
            return own
        return own.take(partner).only(~alone)

    own = ["" if teams and at == teams[1] else key for at, key in enumerate(columns.keys)]
    # A winner that both rows name is a fact about the game.
    shared = [
        at
        for at, key in enumerate(own)
        if key == "winner" and (column(at).codes == column(at).codes[partner]).all()
    ]
    borrowed = ["" if at in shared else key for at, key in enumerate(own)]
    headers = [*sheet.headers, *(f"opponent {header}" for header in sheet.headers)]
    return (
        replace(sheet, headers=headers, column=column, head=None, pairing=Pairing(width, ids)),
        replace(
            columns,
            keys=(*own, *(key and f"opponent{key}" for key in borrowed)),
            forced=columns.forced | {at + width for at in columns.forced},
            ignored=columns.ignored
            | {at + shift for at in (*columns.ignored, *(teams or ())[1:]) for shift in (0, width)},
        ),
    )

"""Singles under `player1` and `player2`, among doubles that have columns of their own."""

from __future__ import annotations

from dataclasses import replace

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read.columns.probe import Probe
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.kinds import Kind

# The headers for singles, and how those for doubles start.
_HEADERS = (
    (("player1", "player2"), ("team1", "team2")),
    (("playera", "playerb"), ("teama", "teamb")),
    (("player1", "player2"), ("teama", "teamb")),
    (("winner", "loser"), ("winners", "losers")),
)


def with_singles_moved(probe: Probe) -> Sheet:
    """Into each side's first column, if no row fills both kinds."""
    sheet, keys = probe.sheet, probe.columns.keys
    for players, stems in _HEADERS:
        if not set(players) <= set(keys) or probe.columns.forced:
            continue
        singles = [keys.index(key) for key in players]
        sides = [
            [at for at, key in enumerate(keys) if key.startswith(stem) and probe.kind(at) is Kind.TEXT]
            for stem in stems
        ]
        if not all(sides):
            continue
        alone, paired = (
            np.any([sheet.column(at).where(bool) for at in each], axis=0)
            for each in (singles, sides[0] + sides[1])
        )
        if (alone & paired).any() or not alone.any():
            continue
        columns = dict.fromkeys(singles, Labels.blank(sheet.length))
        for at, (first, *_) in zip(singles, sides, strict=True):
            both = Labels.join([sheet.column(at), sheet.column(first)])
            columns[first] = Labels(np.where(alone, *np.split(both.codes, 2)), both.values)
        headers = ["" if at in singles else header for at, header in enumerate(sheet.headers)]
        return replace(sheet.with_columns(columns), headers=headers)
    return sheet

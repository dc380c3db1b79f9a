"""A winner and several losers to a row, who were not partners."""

from __future__ import annotations

from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read.columns.probe import Columns
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.table import Table
from rankcli.read.values.finishes import Measure

_FEWEST_GAMES, _MOST_LOSERS = 3, 99


def from_lone_winners(table: Table, columns: Columns) -> RaceTable | None:
    """One who played against a team would sometimes lose to it."""
    sheet, layout, guesses = table.sheet, table.layout, table.guesses
    if layout.family != "winner" or layout.score_columns or not sheet.members or "sides" in guesses.assumed:
        return None
    if layout.singles.keys() & {"weight", "forfeit", "draws"}:
        return None
    winners, losers = (sheet.column(at) for at in layout.teams)
    beaten = [sheet.members.get(cell, (cell,)) for cell in losers.values]
    several = losers.spread([len(names) > 1 for names in beaten], bool)
    alone = not winners.where(lambda cell: len(sheet.members.get(cell, ())) > 1).any()
    width = max(map(len, beaten))
    if not (alone and several.sum() >= _FEWEST_GAMES and width <= _MOST_LOSERS):
        return None
    if (winners.where(bool) != losers.where(bool)).any():
        return None  # a side with no one is an error
    seats = [Labels(losers.codes, [(*names[at:], "")[0] for names in beaten]) for at in range(width)]
    joined = Labels.join([winners, *seats])
    own = [layout.teams[0], *[layout.teams[1]] * width]
    names = Cells(Labels(joined.codes.reshape(width + 1, -1).T.ravel(), joined.values), own)
    guesses.made[:] = [each for each in guesses.made if "sides=" not in each.overrule]
    guesses.record("the losers each played alone", "they never win together", "--assume sides=members")
    results = {Measure.PLACE: Cells.alike(sheet, own, ["1", *["2"] * width])}
    roles = list(zip(("winner", "loser"), layout.teams, strict=True))
    return RaceTable(sheet, columns, guesses, np.arange(sheet.length), names, results, roles)

"""Partners one below another, with the game's number or result only beside the first."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from rankcli.lazy import Bools, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import repeat_count
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.damage import checked_for_damage
from rankcli.read.tables.sheet import Sheet

_FEWEST_GAMES, _MOST_IN_A_SIDE = 3, 11
# Where each row has a winner, those of a club match's boards are seldom all on one side.
_FEWEST_SWEEPS = 8
_MOST_SLIPS = 0.1


def with_stacked_sides(sheet: Sheet, layout: Layout, guesses: Guesses) -> Sheet | None:
    """With a row for each game, whose sides have their `members`. None for any other sheet."""
    if not _may_be_stacked(sheet, layout):
        return None
    # A label such as Winner: may stand below the names.
    sheet = sheet.with_columns(
        {at: sheet.column(at).rewritten(lambda cell: cell * (cell[-1:] != ":")) for at in layout.teams}
    )
    first, second = (sheet.column(at).where(bool) for at in layout.teams)
    named = first | second
    opens = _with_results(sheet, layout, named)
    evidence = "only the first row of each game has a result"
    if opens is None:
        opens, evidence = _with_numbers(sheet, layout, named), "every row of a game has the same side winning"
    if opens is None or guesses.choose("stacks", "partners", evidence) != "partners":
        return None
    sheet = checked_for_damage(sheet, layout.teams, layout.used)
    starts = np.flatnonzero(opens)
    spans = list(pairwise([*starts.tolist(), sheet.length]))
    sides = {
        at: [tuple(filter(None, (sheet.column(at)[row] for row in range(*span)))) for span in spans]
        for at in layout.teams
    }
    leader = starts[np.maximum(np.cumsum(opens) - 1, 0)]

    def column(at: int) -> Labels:
        if at in sides:
            return Labels.of([" / ".join(names) for names in sides[at]])
        cells = sheet.column(at)
        # A player's own figures are not the side's.
        own = (named & cells.where(bool) & (cells.codes != cells.codes[leader])).any()
        return (
            cells.take(starts).only(opens[starts] & (not own or at == layout.singles.get("winner"))).in_use()
        )

    members = {" / ".join(names): names for side in sides.values() for names in side}
    return replace(sheet.reshaped(sheet.headers, starts, column), members=members)


def _may_be_stacked(sheet: Sheet, layout: Layout) -> bool:
    """In most files the second row has a result, and a number of its own."""
    winner, number = layout.singles.get("winner"), layout.singles.get("number")
    result = next(iter(layout.score_columns), winner)
    if sheet.length < 2 * _FEWEST_GAMES or result is None:
        return False
    return not sheet.peek(result)[1] or (
        number is not None and sheet.peek(number)[1] in ("", sheet.peek(number)[0])
    )


def _with_results(sheet: Sheet, layout: Layout, named: Bools) -> Bools | None:
    """The rows that open a game, if each result is followed by names with none, and no date or number."""
    results = [*layout.score_columns, *(at for role, at in layout.singles.items() if role == "winner")]
    if not results:
        return None
    opens = np.any([sheet.column(at).where(bool) for at in results], axis=0)
    if 2 * opens.sum() > named.sum() + 1:
        return None
    # A game that is still to come has a date or a number, where the played ones have.
    for at in (at for role, at in layout.singles.items() if role in ("date", "number")):
        cells = sheet.column(at)
        opens = opens | (cells.where(bool) & (cells.codes != np.roll(cells.codes, 1)))
    return opens if _are_games(sheet, layout, opens, named) else None


def _with_numbers(sheet: Sheet, layout: Layout, named: Bools) -> Bools | None:
    """The rows that open a game, if a number stands for several and each names a winner of the same side."""
    if not {"number", "winner"} <= layout.singles.keys() or layout.score_columns:
        return None
    number = sheet.column(layout.singles["number"])
    opens = named & number.where(bool) & (number.codes != np.roll(number.codes, 1))
    if opens.sum() < _FEWEST_SWEEPS or not _are_games(sheet, layout, opens, named):
        return None
    winner, first, second = _codes(sheet, layout.singles["winner"], *layout.teams)
    game, given = np.cumsum(opens), named & sheet.column(layout.singles["winner"]).where(bool)
    ours, theirs = (np.bincount(game, given & (winner == side)) > 0 for side in (first, second))
    return opens if (ours != theirs)[1:].all() else None


def _are_games(sheet: Sheet, layout: Layout, opens: Bools, named: Bools) -> bool:
    """Whether nearly all have several rows, and few have anyone twice, which the reader will point out."""
    if opens.sum() < _FEWEST_GAMES or not opens[named.argmax()] or (opens & ~named).any():
        return False
    game = np.cumsum(opens, dtype=np.intp)
    sizes = np.bincount(game, named)[1:]
    if (sizes > 1).mean() < 0.9 or sizes.max() > min(_MOST_IN_A_SIDE, 2 * np.median(sizes)):
        return False
    given = np.concatenate([sheet.column(at).where(bool) for at in layout.teams])
    if not (given.reshape(2, -1) & ~opens).any(axis=1).all():
        return False  # a team's name, beside its own members
    repeats = repeat_count(np.tile(game, 2)[given], _codes(sheet, *layout.teams).ravel()[given])
    return repeats <= _MOST_SLIPS * len(sizes)


def _codes(sheet: Sheet, *columns: int) -> Ints:
    """A row for each column, in one numbering of the names."""
    return Labels.join([sheet.column(at) for at in columns]).codes.reshape(len(columns), -1)

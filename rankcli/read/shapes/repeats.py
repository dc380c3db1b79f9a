"""Files that give a game several rows that say the same of it, such as one for each line-up."""

from __future__ import annotations

import math
import re
from itertools import islice

from rankcli.lazy import Bools, Floats, Ints, np, regex
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters, identify, occurrence, repeated_values
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.outcomes import Outcomes
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.kinds import Kind, column_kind
from rankcli.text import squash

_FEWEST_MEETINGS, _FEWEST_COPIES = 6, 5
_WORTH_A_LOOK = 100_000
_PLAYER = regex(vocabulary.BOX_SCORE_PLAYERS)
Facts = list["Floats | Ints"]


def skip_repeats(
    audit: Audit, layout: Layout, sides: tuple[Ints, Ints], outcomes: Outcomes, time: Floats | None
) -> None:
    """One row that repeats another may be a rematch, and counts. A whole file of them, or one id, is not."""
    if not (sound := audit.live & ~audit.wrong).any():
        return
    facts: Facts = [*sides, outcomes.share, *(outcomes.scores or ()), *([] if time is None else [time])]
    # Votes repeat by nature, but not scores, nor the rows of a team's own log.
    telling = (outcomes.scores or layout.own_view) and time is not None and _opening_is_repeated(facts, sound)
    found = (_throughout(facts, np.flatnonzero(sound)) if telling else None) or _by_id(
        audit, layout, facts, time
    )
    both_sides = layout.family == "opponent" or "mirrors" in audit.guesses.assumed
    if found is None and outcomes.scores:
        found = _pasted_twice(
            audit, facts, np.flatnonzero(sound & ~np.isnan(outcomes.scores[0])), time is not None
        )
    elif found is None and not both_sides and _have_figures_of_their_own(audit.sheet, sides):
        found = _copied(audit.sheet, np.where(outcomes.share > 0.5, *sides), np.flatnonzero(sound))
    if found is None:
        return
    rows, evidence = found
    if audit.guesses.choose("repeats", "once", f"{evidence} ({audit.lines(rows)})") == "once":
        audit.skip(np.isin(np.arange(len(sound)), rows), "another row of the same game")


def skip_players_rows(audit: Audit, layout: Layout, sides: tuple[Ints, Ints], outcomes: Outcomes) -> None:
    """A box score has a row for each player, all with the team's result. A team match's boards differ."""
    sheet = audit.sheet
    players = [at for at, header in enumerate(sheet.own_headers) if _PLAYER.fullmatch(squash(header))]
    players = [at for at in players if at not in layout.used | layout.ignored]
    when = [at for role, at in layout.singles.items() if role in ("date", "time", "game")]
    if not (players and when and (outcomes.scores or layout.family == "opponent")):
        return
    if not len(rows := np.flatnonzero(audit.live & ~audit.wrong)):
        return
    meeting = identify(*(each[rows] for each in (*sides, *(sheet.column(at).codes for at in when))))
    result = identify(*(each[rows] for each in (outcomes.share, *(outcomes.scores or ()))))
    # A player who comes again is in a rematch, unless the score is the same, as in a list of scorers.
    game = identify(meeting, occurrence(identify(meeting, sheet.column(players[0]).codes[rows])))
    whole = identify(meeting if outcomes.scores else game, result)
    if (np.bincount(whole)[whole] > 1).mean() < 0.8 or identify(game, result).max() > 1.05 * game.max():
        return
    evidence = f"they have the same sides and result, for each {sheet.title(players[0])}"
    if game.max() + 1 < len(rows) and audit.guesses.choose("repeats", "once", evidence) == "once":
        again = np.isin(np.arange(sheet.length), rows[occurrence(whole) > 0])
        audit.skip(again, "another player's row of a game", routine=True)


def _opening_is_repeated(facts: Facts, sound: Bools) -> bool:
    """A quick test that spares most files a sort."""
    row = int(sound.argmax())
    alike = np.flatnonzero(facts[0] == facts[0][row])
    return (
        int(np.all([np.isclose(fact[alike], fact[row], 0, equal_nan=True) for fact in facts], axis=0).sum())
        > 1
    )


def _throughout(facts: Facts, rows: Ints) -> tuple[Ints, str] | None:
    game = identify(*(fact[rows] for fact in facts))
    meetings = identify(*(fact[rows] for fact in (facts[0], facts[1], facts[-1]))).max() + 1
    repeated = np.mean(np.bincount(game)[game] > 1)
    # Two who play all evening have other results too.
    if meetings < _FEWEST_MEETINGS or repeated < 0.9 or game.max() + 1 > 1.05 * meetings:
        return None
    return rows[occurrence(game) > 0], "nearly every game has several rows, all with the same result"


def _pasted_twice(audit: Audit, facts: Facts, rows: Ints, timed: bool) -> tuple[Ints, str] | None:
    """Too many exact copies for chance: a run of them, or more than there are true rematches on one day."""
    # One number for each row sorts far faster than its facts, and shows that most files have no copies.
    prints, term = np.zeros((2, len(facts[0])))
    for fact, prime in zip(facts, (2, 3, 5, 7, 11, 13), strict=False):
        prints += np.multiply(fact, math.log(prime), out=term)
    del term
    own = slice(None) if len(rows) == len(prints) else rows
    if (
        len(repeated_values(prints[own], np.asarray(facts[-1][own], float) if timed else None))
        < _FEWEST_COPIES
    ):
        return None
    whole = identify(*(audit.sheet.column(at).codes[rows] for at in _own_columns(audit.sheet)))
    copy, original = occurrence(whole) > 0, np.unique(whole, return_index=True)[1][whole]
    pairing, score = (identify(*(fact[rows] for fact in some)) for some in (facts[:2], facts[3:5]))

    def are_varied(some: Bools | Ints) -> bool:
        return min(len(np.unique(each[some])) for each in (pairing, score)) >= _FEWEST_COPIES

    if timed:
        rematches = (occurrence(identify(pairing, facts[-1][rows])) > 0) & ~copy
        if are_varied(copy) and copy.sum() > 2 * rematches.sum():
            return rows[copy], f"{copy.sum():,} rows in all are exact copies, dates included"
    copies = np.flatnonzero(copy)
    breaks = 1 + np.flatnonzero((np.diff(copies) != 1) | (np.diff(original[copies]) != 1))
    bounds = np.concatenate([[0], breaks, [len(copies)]])
    runs = (copies[bounds[at] : bounds[at + 1]] for at in np.flatnonzero(np.diff(bounds) >= _FEWEST_COPIES))
    pasted = list(filter(are_varied, runs))
    if not pasted:
        return None
    return rows[np.concatenate(pasted)], f"{sum(map(len, pasted)):,} rows in all repeat a run of earlier ones"


def _own_columns(sheet: Sheet) -> list[int]:
    """A first column with no header numbers the rows, as pandas writes it."""
    return [at for at, header in enumerate(sheet.headers) if at or header or not any(sheet.headers)]


def _have_figures_of_their_own(sheet: Sheet, sides: tuple[Ints, Ints]) -> bool:
    """Whether many figures are the game's and no side's, so that no row repeats another by chance."""
    if sheet.length > _WORTH_A_LOOK or len(sheet.headers) < 2 * _FEWEST_COPIES:
        return False
    figures = (at for at in range(len(sheet.headers)) if column_kind(sheet.peek(at)) is Kind.NUMBER)
    every = np.ones(sheet.length, bool)
    varied = (at for at in figures if len(sheet.column(at).values) > 2 * _FEWEST_COPIES)
    own = (
        at for at in varied if all(dissenters(each, sheet.column(at).codes, every).any() for each in sides)
    )
    return len(list(islice(own, _FEWEST_COPIES))) == _FEWEST_COPIES


def _copied(sheet: Sheet, winner: Ints, rows: Ints) -> tuple[Ints, str] | None:
    """A copy may have the sides the other way round, so the order of its cells does not count."""
    cells = Labels.join([sheet.column(at).take(rows) for at in _own_columns(sheet)]).codes
    cells = np.sort(cells.reshape(-1, len(rows)), axis=0)
    if len(copies := rows[occurrence(identify(winner[rows], *cells)) > 0]) < _FEWEST_COPIES:
        return None
    return copies, f"{len(copies):,} rows repeat others in every figure"


def _by_id(audit: Audit, layout: Layout, facts: Facts, time: Floats | None) -> tuple[Ints, str] | None:
    """None if an id covers rows that differ, as that of a series does."""
    sheet = audit.sheet
    named = (
        at for at, header in enumerate(sheet.headers) if re.fullmatch(vocabulary.GAME_IDS, squash(header))
    )
    if (column := next((at for at in named if at not in layout.ignored), None)) is None:
        return None
    if sheet.length > _WORTH_A_LOOK and len(set(opening := sheet.peek(column))) == len(opening):
        return None
    ids = sheet.column(column)
    if len(ids.values) == sheet.length or not len(
        rows := np.flatnonzero(audit.live & ~audit.wrong & ids.where(bool))
    ):
        return None
    game = identify(ids.codes[rows], *([] if time is None else [time[rows]]))
    if game.max() + 1 == len(rows) or identify(game, *(fact[rows] for fact in facts)).max() != game.max():
        return None
    return rows[occurrence(game) > 0], f"they have the same sides, result and {sheet.title(column)}"

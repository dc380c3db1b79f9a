"""Files that list each game twice, once for each team."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model import Labels
from rankcli.numerics.keys import identify, occurrence
from rankcli.read.audit import Audit
from rankcli.read.columns.headers import SINGLES
from rankcli.read.columns.probe import Columns
from rankcli.read.rows.outcomes import Outcomes
from rankcli.read.tables.sheet import Sheet
from rankcli.text import fold


def with_opponents(sheet: Sheet, columns: Columns, game: int) -> tuple[Sheet, Columns]:
    """Beside each row, the other row that has its game id, so that it reads as team and opponent."""
    # Ids may start again each season or week.
    scopes = [at for at, key in enumerate(columns.keys) if key in (SINGLES["season"][0], SINGLES["week"][0])]
    ids = identify(*(Labels.join([sheet.column(at)]).codes for at in (game, *scopes)))
    header = fold(sheet.headers[game])
    paired = (np.bincount(ids)[ids] == 2) & sheet.column(game).where(
        lambda cell: fold(cell) not in ("", header)
    )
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
        return Labels(np.where(alone, len(own.values), own.codes[partner]), [*own.values, ""])

    return (
        replace(
            sheet,
            headers=[*sheet.headers, *(f"opponent {h}" for h in sheet.headers)],
            column=column,
            head=None,
        ),
        replace(
            columns,
            keys=(*columns.keys, *(key and f"opponent{key}" for key in columns.keys)),
            forced=columns.forced | {at + width for at in columns.forced},
            ignored=columns.ignored | {at + width for at in columns.ignored},
        ),
    )


def skip_second_rows(
    audit: Audit, first: Ints, second: Ints, results: Outcomes, when: list[Floats | Ints], venues: Ints | None
) -> None:
    """Of two rows that are one game seen from each side, keep the first.

    `when` holds whatever tells games apart: ids or dates. Rows that merely happen to mirror each other
    are separate games, so most of the file must be mirrored for any of it to be.
    """
    rows = np.flatnonzero(audit.live & ~audit.wrong)
    if not len(rows):
        return
    flipped = (first > second)[rows]
    meeting = identify(
        np.minimum(first, second)[rows], np.maximum(first, second)[rows], *(w[rows] for w in when)
    )
    outcome = [np.where(flipped, 1 - results.share[rows], results.share[rows])]
    if results.scores:
        own, other = (side[rows] for side in results.scores)
        outcome += [np.where(flipped, other, own), np.where(flipped, own, other)]
    version = identify(meeting, *outcome)
    game = identify(version, occurrence(identify(version, flipped)))
    mirrored = np.bincount(game)[game] == 2

    def marked(which: Ints) -> Bools:
        return np.isin(np.arange(len(first)), which)

    if when and results.scores:
        _note_other_spellings(audit, rows[~mirrored], first, second, results.scores, when)
    lone_sides = [np.bincount(meeting, ~mirrored & side) > 0 for side in (flipped, ~flipped)]
    clash = (lone_sides[0] & lone_sides[1])[meeting] & ~mirrored & bool(when)
    if (mirrored | clash).mean() < (0.5 if when else 0.9):
        if mirrored.mean() > (0 if when else 0.5):
            audit.notes.append(
                f"Some rows of {audit.sheet.name} could be one game seen from both sides, and each was "
                f"counted: {audit.lines(rows[mirrored])}. A game_id column would settle it."
            )
        return
    audit.reject(
        marked(rows[clash]),
        lambda row: (
            f"{audit.sheet.place(row)} has a different result from the opponent's row for the same game. "
            "Correct one of them."
        ),
    )
    pairs = rows[mirrored][np.argsort(game[mirrored], kind="stable")].reshape(-1, 2)
    if venues is not None:
        # Two rows that both claim to be away, or at home, were on neutral ground.
        venues[pairs[:, 0]] *= venues[pairs[:, 0]] == -venues[pairs[:, 1]]
    audit.skip(marked(pairs[:, 1]), "the other side's row of a game")


def _note_other_spellings(
    audit: Audit,
    rows: Ints,
    first: Ints,
    second: Ints,
    scores: tuple[Floats, Floats],
    when: list[Floats | Ints],
) -> None:
    """One team with the same score on the same day, in its own row and in another's, is one game."""
    sides = [(first, *scores, *when), (second, *scores[::-1], *when)]
    own, other = np.split(
        identify(*(np.concatenate([a[rows], b[rows]]) for a, b in zip(*sides, strict=True))), 2
    )
    if len(twice := rows[(np.isin(own, other) | np.isin(other, own)) & ~np.isnan(scores[0][rows])]):
        audit.notes.append(
            f"Some games in {audit.sheet.name} seem to be listed from both sides with a team spelt two "
            "ways, and "
            f"so count twice: {audit.lines(twice)}. Give the spellings as aliases in --teams."
        )

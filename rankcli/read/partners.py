"""Two sides of several columns each, and the `--column` choices that say so."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rankcli.errors import DataError
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import choice_for, column_flag
from rankcli.read.columns.measures import (
    first_entrant,
)
from rankcli.read.columns.member_headers import COLOURS, MARKS, header_words, is_a_member
from rankcli.read.columns.pool import find_pool
from rankcli.read.columns.pool_scores import has_two_scores, players_tallies, scores_by_marks
from rankcli.read.columns.pool_sides import TwoSides, two_sides
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.score_search import is_worded_as_a_score
from rankcli.read.hints import Choices
from rankcli.read.shapes.column_per_entrant import (
    are_personal,
    has_own_results,
    places_in,
)
from rankcli.read.shapes.listed_results import has_listed_results
from rankcli.read.shapes.name_headers import has_names_in_headers
from rankcli.read.shapes.named_winners import has_winning_seats
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.kinds import Kind
from rankcli.read.values.members import parted
from rankcli.text import listing

_OPPONENTS = "(opponent|opp|rival|gegner|adversaire|adversario|avversari|tegenstander)e?s?(names?)?"


@dataclass(frozen=True)
class Partners:
    """Two sides of several columns each, as the `--column` choices that say so."""

    sides: TwoSides
    scores: tuple[int, ...] = ()
    bystanders: tuple[int, ...] = ()
    tallies: tuple[int, ...] = ()

    @property
    def _roles(self) -> list[tuple[str, tuple[int, ...]]]:
        scores = [(f"score{number}", (at,)) for number, at in enumerate(self.scores, 1)]
        return [*zip(self.sides.roles, self.sides.columns, strict=True), *scores]

    def choices(self, sheet: Sheet) -> Choices:
        return [
            *(choice_for(sheet, role, *columns) for role, columns in self._roles),
            *(choice_for(sheet, "ignore", at) for at in (*self.bystanders, *self.tallies)),
        ]

    def record(self, sheet: Sheet, guesses: Guesses) -> None:
        first, second = (listing(map(sheet.title, side)) for side in self.sides.columns)
        flags = " ".join(column_flag(sheet, role, *columns) for role, columns in self._roles)
        evidence = "their headers say so" if self.sides.sure else "of their order, and the two results"
        guesses.record(
            f"{first} play against {second}", evidence, "other --column flags", flags, not self.sides.sure
        )
        if self.bystanders:
            claim = f"those in {listing(map(sheet.title, self.bystanders))} did not play"
            flag = column_flag(sheet, "ignore", *self.bystanders)
            guesses.record(claim, "the sides are equal without them", "other --column flags", flag)


def find_partners(probe: Probe) -> Partners | None:
    """Four names are two sides unless each has a result of its own, or their headers are places."""
    if own := _against_one_cell(probe):
        return Partners(own)
    if not (pool := find_pool(probe)):
        return None
    sides, bystanders = two_sides(probe, pool), _bystanders(probe, pool)
    if (
        bystanders
        and not (sides and len(sides.columns[0]) == len(sides.columns[1]) and sides.sure)
        and not has_own_results(probe, [at for at in pool if at not in bystanders])
    ):
        pool = [at for at in pool if at not in bystanders]
        sides = two_sides(probe, pool)
    else:
        bystanders = ()
    if not sides:
        return None
    _require_the_player(probe, sides)
    if places_in(probe, pool) or has_names_in_headers(probe):
        return None
    tallies = players_tallies(probe, sides)
    sided = sides.sure or (tallies and (has_two_scores(probe, tallies) or scores_by_marks(probe, sides)))
    alone = has_own_results, _have_a_figure_each, has_winning_seats, has_listed_results
    if not sided and any(sign(probe, pool) for sign in alone):
        return None
    sides = _in_order_of_given_scores(probe, sides)
    return Partners(sides, sides.scores or scores_by_marks(probe, sides), bystanders, tallies)


def _in_order_of_given_scores(probe: Probe, sides: TwoSides) -> TwoSides:
    """The user's score1 is the first side's, even if that side's columns come second."""
    headers, given = probe.sheet.headers, probe.columns.given("score1", "score2")
    if len(given) != 2 or sides.roles != ("team1", "team2"):
        return sides
    one, two = (set(header_words(headers[at])) for at in given)
    first, second = (
        set.intersection(*(set(header_words(headers[at])) for at in side)) for side in sides.columns
    )
    crossed = (one - two) & (second - first) and (two - one) & (first - second)
    return replace(sides, columns=(sides.columns[1], sides.columns[0])) if crossed else sides


def _have_a_figure_each(probe: Probe, pool: Sequence[int]) -> bool:
    """Whether one follows every name, and no header says that two others are the scores."""
    free = probe.columns.unclaimed()
    worded = any(is_worded_as_a_score(probe.columns.keys[at]) for at in free if at - 1 not in pool)
    worded |= any(
        probe.kind(at) is Kind.SCORE and not re.search(vocabulary.DURATIONS, probe.columns.keys[at])
        for at in free
    )
    after = [at + 1 for at in pool]
    if worded or not all(at in free and probe.numeric(at) for at in after):
        return False
    # An id may follow its name, or come before the next.
    return not (are_personal(probe, pool, after) or are_personal(probe, pool[1:], after[:-1]))


def _require_the_player(probe: Probe, sides: TwoSides) -> None:
    """A personal log names the partner and the opponents, but not its keeper."""
    (own, others), sheet = sides.columns, probe.sheet
    if len(own) == 1 < len(others) and re.match(vocabulary.PARTNERS, probe.columns.keys[own[0]]):
        raise DataError(
            f"{sheet.name} does not say whose partner is in column {sheet.title(own[0])}. "
            "Add a column called player, with that name."
        )


def _bystanders(probe: Probe, pool: Sequence[int]) -> tuple[int, ...]:
    """Columns of neither side, such as the scorer's, where the others' headers make two equal sides."""
    words = {at: header_words(probe.sheet.headers[at]) for at in pool}
    numbered = [
        at
        for at, own in words.items()
        if is_a_member(own) or MARKS.intersection(own) or any(map(str.isdecimal, own))
    ]
    # Any JSON list is numbered, whoever is in it.
    coloured = [at for at, own in words.items() if COLOURS.intersection(own)]
    for marked in (numbered, coloured):
        sides = two_sides(probe, marked) if 3 < len(marked) < len(pool) else None
        if sides and len(sides.columns[0]) == len(sides.columns[1]):
            return tuple(at for at in pool if at not in marked)
    return ()


def _against_one_cell(probe: Probe) -> TwoSides | None:
    """A player and a partner, whose opponents share a cell."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    partners = [at for at in free if re.fullmatch(f"({vocabulary.PARTNERS})[ao]?s?(names?)?", keys[at])]
    others = [at for at in free if re.fullmatch(_OPPONENTS, keys[at])]
    players = first_entrant(keys, free)
    if not (len(partners) == len(others) == len(players) == 1):
        return None
    pairs = probe.mostly(others[0], lambda cell: len(parted(cell)) > 1)
    return TwoSides(((*players, *partners), (*others,)), ("team", "opponent"), sure=True) if pairs else None

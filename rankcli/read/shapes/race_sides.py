"""The sides of a file with a row for each entrant."""

from __future__ import annotations

import re

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters, identify, occurrence
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.headers import OPPONENTS
from rankcli.read.columns.measures import (
    SIDE_HEADERS,
    Found,
    first_entrant,
    headed_measures,
)
from rankcli.read.columns.member_headers import MARKS, header_words, is_a_member
from rankcli.read.columns.named_keys import folded
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_rows import have_own_rows
from rankcli.read.columns.sides import are_results
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind
from rankcli.text import fold, squash

_MOST_COLOURS, _FEWEST_TEAMMATES = 8, 6


def teammates(probe: Probe) -> tuple[int, ...]:
    """The columns of a side's members, where each row is one side, with one result."""
    free, keys = probe.columns.unclaimed(), probe.columns.keys
    members = [
        at
        for at in free
        if is_a_member(header_words(probe.sheet.headers[at])) and probe.kind(at) is Kind.TEXT
    ]
    stems = [re.sub(r"\d+|one|two", "", keys[at]) for at in members]
    side = [at for at, stem in zip(members, stems, strict=True) if stem != keys[at] and stem == stems[0]]
    first = first_entrant(keys, free)
    partners = [at for at in members if re.fullmatch(f"({vocabulary.PARTNERS})(name)?", keys[at])]
    if first and partners:
        pair = first[0], partners[0]
        return pair if headed_measures(probe) and not have_own_rows(probe, *pair) else ()
    side = side if len(side) > 1 else crew_of(probe)
    found = headed_measures(probe) if len(side) > 1 else {}
    # A team that has only a number or a colour is known by its players.
    sides = [at for at in free if keys[at] in SIDE_HEADERS]
    numbered = any(probe.numeric(at) or probe.mostly(at, lambda cell: squash(cell) in MARKS) for at in sides)
    return tuple(side) if Measure.PLACE in found or (found and numbered) else ()


def crew_of(probe: Probe) -> list[int]:
    """The columns of a helm and a crew, or of a driver and a co-driver."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    first = first_entrant(keys, free)
    others = [at for at in free if re.fullmatch(f"({vocabulary.SECOND_SEATS})(name)?\\d?", keys[at])]
    # In rowing, a crew is the whole boat.
    steered = first and re.match("helm|skipper|rider|driver|pilot|fahrer", keys[first[0]])
    others = [at for at in others if probe.kind(at) is Kind.TEXT]
    return first + others if steered and others else []


def are_teammates(probe: Probe, found: Found, contest: Ints, rows: Bools) -> bool:
    """Whether each contest's entrants all have one opponent, and all won or lost together."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    opponents = [at for at in free if keys[at] in OPPONENTS and probe.kind(at) is Kind.TEXT]
    if not opponents or probe.columns.forced or list(found) != [Measure.SCORE]:
        return False
    results = [at for at in range(len(keys)) if are_results(probe, at)]
    shared = (
        not dissenters(contest, probe.sheet.column(at).codes, rows).any()
        for at in opponents[:1] + results[:1]
    )
    return bool(results) and all(shared)


def _is_shared(figures: Floats, leader: Ints, measure: Measure) -> bool:
    """Whether each entrant has what the first of its side has. Most entrants lose, so that shows nothing."""
    telling = leader != np.arange(len(leader))
    if measure is Measure.WINNER and (figures == 1).any():  # sides may be given only for the draws
        telling &= (figures == 1) | (figures[leader] == 1)
    same = np.isclose(figures, figures[leader], equal_nan=True)[telling]
    return bool(len(same) and same.mean() >= 0.95)


def _parting_in_two(
    probe: Probe, contest: Ints, rows: Bools, figures: dict[Measure, Floats], used: set[int]
) -> list[int]:
    """Under any header, a column of words that parts the winners from the losers, and the sides of a draw."""
    worded = [
        at
        for at in probe.columns.unclaimed()
        if at not in used and 1 < len(probe.sample(at)) <= _MOST_COLOURS
    ]
    if not (worded := [at for at in worded if probe.kind(at) is Kind.TEXT]) or not rows.any():
        return []
    contest, result = contest[rows], identify(next(iter(figures.values()))[rows])
    every = np.ones(len(contest), bool)
    # Where no contest is level, the results alone show the sides.
    if (np.bincount(contest, dissenters(contest, result, every))[contest] > 0).all():
        return []
    for at in worded:
        side = identify(contest, folded(probe.sheet.column(at)).codes[rows])
        in_two = (np.bincount(contest, occurrence(side) == 0)[contest] == 2).all()
        if in_two and not dissenters(side, result, every).any():
            return [at]
    return []


def _refuse_tiers(sheet: Sheet, side: int, contest: Ints, place: Floats) -> None:
    """In a match of two teams, a rank that opponents share is a tier or a role."""
    placed = np.isfinite(place)
    if 3 * (occurrence(identify(contest, place)) > 0)[placed].sum() > placed.sum():
        raise DataError(
            f"{sheet.name} has two sides in column {sheet.title(side)}, and places that many share across "
            "them. Name the result with --column winner=HEADER, score=HEADER or place=HEADER."
        )


def teams_of_clubs(
    probe: Probe, guesses: Guesses, contest: Ints, rows: Bools, place: Floats
) -> Labels | None:
    """A club may enter several teams. Those who share a place, and its label or a bib, are a side."""
    keys, free = probe.columns.keys, probe.columns.unclaimed() * ("side" not in probe.columns.off)
    numbers = [at for at in free if re.fullmatch(vocabulary.START_NUMBERS, keys[at])]
    for column in (*(at for at in free if keys[at] in SIDE_HEADERS), *numbers):
        cells = probe.sheet.column(column)
        given = rows & cells.where(bool)
        team, placed = identify(contest, cells.codes, place), given & np.isfinite(place)
        if placed.sum() < _FEWEST_TEAMMATES or (np.bincount(team, given)[team[placed]] > 1).mean() < 0.9:
            continue
        # Teams that did not finish have no place to part them, but each has its own first leg.
        for leg in [probe.sheet.column(at).codes for at in free if keys[at].startswith("leg")][:1]:
            team = identify(team, occurrence(identify(team, leg)) * ~placed)
        claim = f"entrants with the same {probe.sheet.title(column)} and the same place are one side"
        guesses.record(claim, "nearly all who are placed have such a teammate", "--column side=")
        return _as_sides(team, given)
    return None


def _as_sides(team: Ints, given: Bools) -> Labels:
    return Labels(np.where(given, team + 1, 0), ["", *map(str, range(team.max() + 1))])


def _lists_the_side(probe: Probe, entrant: int, column: int) -> bool:
    pairs = [pair for pair in zip(probe.names(entrant), probe.names(column), strict=True) if all(pair)]
    return bool(pairs) and all(name in cell and name != cell for name, cell in pairs)


def sides_of_partners(
    probe: Probe, guesses: Guesses, entrant: int, contest: Ints, rows: Bools, result: Floats
) -> Labels | None:
    """Each has a row, which names the partner or the whole side, as in `Ana,Ben` or `Ana,Ana/Ben`."""
    keys, free = probe.columns.keys, probe.columns.unclaimed() * ("side" not in probe.columns.off)
    for column in (at for at in free if at != entrant and probe.kind(at) is Kind.TEXT):
        if re.match(vocabulary.PARTNERS, keys[column]):
            names = Labels.join([probe.sheet.column(at).rewritten(fold) for at in (entrant, column)])
            label = identify(*np.sort(names.codes.reshape(2, -1), axis=0))
        elif _lists_the_side(probe, entrant, column):
            label = probe.sheet.column(column).codes
        else:
            continue
        team, given = identify(contest, label), rows & ~probe.sheet.column(column).where(marks.is_blank)
        together = np.bincount(team, given)[team[given]] > 1
        if (
            len(together) > 3
            and together.mean() >= 0.9
            and not dissenters(team, identify(result), given).any()
        ):
            claim = f"column {probe.sheet.title(column)} shows who are one side"
            guesses.record(claim, "they share their result", "--column side=", matters=False)
            return _as_sides(team, given)
    return None


def find_sides(
    probe: Probe, guesses: Guesses, contest: Ints, rows: Bools, figures: dict[Measure, Floats], used: set[int]
) -> tuple[int, list[Measure]] | None:
    """The column of each entrant's side, and the results that a side's members share.

    A constructor's drivers have places of their own, and so are no side.
    """
    columns, sheet = probe.columns, probe.sheet
    named = [
        at
        for word in SIDE_HEADERS
        for at in columns.unclaimed()
        if columns.keys[at] == word and at not in used
    ]
    named = named or _parting_in_two(probe, contest, rows, figures, used)
    for column in columns.given("side") or named * ("side" not in columns.off):
        cells = sheet.column(column)
        given = rows & cells.where(bool)
        _, first, side = np.unique(
            contest[given] * len(cells.values) + cells.codes[given], return_index=True, return_inverse=True
        )
        partners = first[side] != np.arange(len(side))
        if not partners.any() and not probe.forced(column):
            continue
        shared = [each for each, values in figures.items() if _is_shared(values[given], first[side], each)]
        shared *= Measure.PLACE in shared or Measure.PLACE not in figures
        # Beside a side's score, the flag may be for whoever made the winning shot.
        shared *= Measure.WINNER not in figures or bool({Measure.WINNER, Measure.SCORE} & set(shared))
        if shared or probe.forced(column):
            if not probe.forced(column):
                claim = f"entrants with the same {sheet.title(column)} are one side"
                guesses.record(
                    claim,
                    "they share their result",
                    "--column side=",
                    column_flag(sheet, "side", column),
                    False,
                )
            return column, shared or list(figures)
        two_each = np.isin(np.bincount(contest[given][first]), (0, 2)).mean() > 0.9
        if two_each and Measure.PLACE in figures and not columns.forced:
            _refuse_tiers(sheet, column, contest[given], figures[Measure.PLACE][given])
        # Two clubs' swimmers each race alone.
        if (
            two_each
            and figures.keys().isdisjoint({Measure.PLACE, Measure.TIME})
            and not columns.given("entrant")
        ):
            raise DataError(
                f"{sheet.name} has two sides in column {sheet.title(column)}, and a figure for each player. "
                f"If a side's score is its players' sum, add {column_flag(sheet, 'side', column)}; if each "
                "plays alone, add --column side="
            )
    return None

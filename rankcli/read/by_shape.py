"""The order in which shapes are tried, where known headers do not settle that two teams meet in each row."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from rankcli.errors import DataError
from rankcli.lazy import Ints, np
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.by_values import by_values
from rankcli.read.columns.flags import choice_for, column_flag
from rankcli.read.columns.header_row import apply_choices, list_headers
from rankcli.read.columns.measures import entrant_columns
from rankcli.read.columns.plain_headers import plain_keys
from rankcli.read.columns.pool import find_pool
from rankcli.read.columns.pool_sides import TwoSides
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_rows import one_side
from rankcli.read.columns.sides import has_given_teams
from rankcli.read.contests import (
    find_race,
    has_outside_opponents,
    has_placed_columns,
    has_placed_entrants,
    has_placed_partners,
    has_rows_of_sides,
    without_contests,
    without_results,
    without_rounds,
)
from rankcli.read.hints import Hints
from rankcli.read.partners import Partners, find_partners
from rankcli.read.shapes.also_rans import from_places_and_the_rest
from rankcli.read.shapes.column_per_entrant import are_players_own
from rankcli.read.shapes.finishing_columns import from_finishing_columns
from rankcli.read.shapes.numbered_sides import from_numbered_sides
from rankcli.read.shapes.opposed_rows import with_games
from rankcli.read.shapes.partners import join_partners
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.shapes.reviews import refuse_reviews
from rankcli.read.shapes.side_marks import from_side_marks
from rankcli.read.table import Table, by_headers, by_headers_or_grid
from rankcli.read.tables.sheet import Sheet
from rankcli.text import fold, listing

# Where fewer rows than this are in games of three or more, those are slips in a file of two to a game.
_MOST_SLIPS = 0.05


def by_named_entrants(probe: Probe, hints: Hints) -> RaceTable:
    if table := find_race(_with_plain_keys(probe), hints.assumed):
        return table
    sheet = probe.sheet
    raise DataError(
        f"Cannot tell which rows of {sheet.name} are one contest, or who is in it. {list_headers(sheet)} "
        "Name them with --column game=HEADER --column entrant=HEADER."
    )


def by_opposed_rows(sheet: Sheet, hints: Hints, members: Sequence[int], game: Ints) -> Table | RaceTable:
    """With a row for each side of each `game`, and its names in the columns of `members`."""
    guesses = Guesses(sheet.name, hints.assumed)
    opponents = " ".join(map(partial(column_flag, sheet), ("team1", "team2"), members))
    guesses.record(
        f"each row is one side, named in {listing(map(sheet.title, members))}",
        "rows of different players take turns, with a result each",
        opponents if members[1:] else "other --column flags",
    )
    sheet, column = with_games(sheet, apply_choices(sheet, hints.choices), game)
    choices = [each for each in hints.choices if each[0].lower() != "game"]
    choices.append(choice_for(sheet, "game", column))
    if np.bincount(game[game >= 0]).max() == 2:
        with suppress(DataError):  # the opponents' score may be there already
            if table := by_headers(sheet, [*choices, choice_for(sheet, "team", *members)], guesses):
                return table
    if members[1:]:
        columns = replace(apply_choices(sheet, choices), partners=(tuple(members),))
        sheet = join_partners(sheet, columns, guesses)
    choices += [choice_for(sheet, "entrant" if at == members[0] else "ignore", at) for at in members]
    race = by_named_entrants(Probe(sheet, apply_choices(sheet, choices)), hints)
    race.guesses.made[:0] = guesses.made
    return replace(race, roles=[*race.roles, *(("entrant", at) for at in members[1:])])


def by_spanned_sides(
    sheet: Sheet, hints: Hints, spans: Mapping[str, tuple[int, ...]], sure: bool
) -> Table | None:
    (one, ours), (other, theirs) = spans.items()
    found = _with_partners(sheet, hints, Partners(TwoSides((ours, theirs), (one, other), sure)))
    return found if isinstance(found, Table) else None


def by_shape(probe: Probe, hints: Hints, games: Table | DataError | None) -> Table | RaceTable:
    """`games` is what came of reading the headers as two teams'."""
    probe = _with_plain_keys(probe)
    if isinstance(games, DataError):
        if has_outside_opponents(probe):
            raise games
        return _among_more(probe, hints, lambda: games)
    if games is None:
        placed = has_placed_entrants(probe) or has_placed_partners(probe) or has_placed_columns(probe)
        if placed and not has_given_teams(probe) and (race := _placed_race(probe, hints)):
            return race
        return _among_more(probe, hints, partial(by_values, probe.sheet, hints))
    if (
        not games.sheet.members
        and has_rows_of_sides(probe, games.layout)
        and (sides := _by_rows_of_sides(probe, hints))
    ):
        return sides
    pairing = games.sheet.pairing
    if pairing and (np.bincount(pairing.ids)[pairing.ids] > 2).mean() > _MOST_SLIPS:
        return find_race(probe, hints.assumed) or games
    return games


def _placed_race(probe: Probe, hints: Hints) -> RaceTable | None:
    guesses = Guesses(probe.sheet.name, hints.assumed)
    return from_places_and_the_rest(probe, guesses) or find_race(probe, hints.assumed)


def _with_plain_keys(probe: Probe) -> Probe:
    plain = enumerate(
        zip(probe.columns.keys, plain_keys(probe.sheet.headers, probe.columns.keys), strict=True)
    )
    # A field that few records have is some event's, and no entrant's result.
    keys = tuple(new if new == old or _is_usual(probe.cells(at)) else old for at, (old, new) in plain)
    # Member, over yes and no, is not who took part.
    flags = [at for at in entrant_columns(keys) if not probe.forced(at) and _holds_flags(probe.sample(at))]
    keys = tuple("flag" if at in flags else key for at, key in enumerate(keys))
    return probe if keys == probe.columns.keys else Probe(probe.sheet, replace(probe.columns, keys=keys))


def _holds_flags(values: Sequence[str]) -> bool:
    words = set(map(fold, values))
    return words <= vocabulary.YES | vocabulary.NO and not words.isdisjoint(
        {"yes", "no", "true", "false", "n"}
    )


def _is_usual(cells: Sequence[str]) -> bool:
    return 2 * sum(map(bool, cells)) >= len(cells)


def _among_more(probe: Probe, hints: Hints, plain: Callable[[], Table | DataError]) -> Table | RaceTable:
    """Partners that headers name come before a `plain` reading as two teams, and any other shape after it."""
    shapes = from_places_and_the_rest, from_side_marks, from_finishing_columns, from_numbered_sides
    for shape in () if probe.columns.forced else shapes:
        if race := shape(probe, Guesses(probe.sheet.name, hints.assumed)):
            return race
    sheet, partners = probe.sheet, find_partners(probe)
    if not (partners and partners.sides.sure) and (table := _by_rows_of_sides(probe, hints)):
        return table
    found = _with_partners(sheet, hints, partners) if partners and partners.sides.sure else plain()
    if isinstance(found, Table):
        return found
    refuse_reviews(sheet)
    if partners and partners.sides.sure:
        raise found
    if (
        partners
        and isinstance(doubles := _with_partners(sheet, hints, partners), Table)
        and _has_two_results(doubles)
        and not are_players_own(probe, find_pool(probe), doubles.layout.score_columns)
    ):
        return doubles
    if has_given_teams(probe):
        raise found
    if race := find_race(probe, hints.assumed):
        return race
    raise without_results(probe) or without_contests(probe) or without_rounds(probe) or found


def _by_rows_of_sides(probe: Probe, hints: Hints) -> Table | None:
    if not (members := one_side(probe)):
        return None
    sheet, guesses = probe.sheet, Guesses(probe.sheet.name, hints.assumed)
    claim, flag = f"{listing(map(sheet.title, members))} are one side", column_flag(sheet, "team", *members)
    guesses.record(claim, "each game has two rows, of different players", "other --column flags", flag)
    return by_headers(sheet, [*hints.choices, choice_for(sheet, "team", *members)], guesses)


def _with_partners(sheet: Sheet, hints: Hints, partners: Partners) -> Table | DataError:
    hints = replace(hints, choices=[*hints.choices, *partners.choices(sheet)])
    try:
        found = by_headers_or_grid(sheet, hints) or by_values(sheet, hints)
    except DataError as refusal:
        return refusal
    if isinstance(found, Table):
        partners.record(sheet, found.guesses)
    return found


def _has_two_results(table: Table) -> bool:
    """A winner's or a loser's name beside four players may as well mean that each played alone."""
    layout = table.layout
    winner = layout.singles.get("winner", layout.singles.get("loser_name"))
    by_name = winner is not None and bool(
        set(table.sheet.column(winner).values) & (set(table.sheet.members) - {""})
    )
    return bool(layout.score_columns) or not by_name

"""A row for each entrant of each contest, as in `race,driver,position`."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from rankcli.lazy import Bools, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters, identify
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.contest_keys import find_contests
from rankcli.read.columns.contest_runs import by_field_size
from rankcli.read.columns.entrant_search import (
    are_whole_names,
    contest_columns,
    has_tallies,
    is_a_person,
    labels_races,
    members_of,
)
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.lone_race import is_a_table, is_one_contest
from rankcli.read.columns.measures import (
    SIDE_HEADERS,
    Found,
    entrant_columns,
    figures_in,
    forced_measures,
    headed_measures,
)
from rankcli.read.columns.member_headers import COLOURS
from rankcli.read.columns.named_keys import folded
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import FEW_REPEATS, Entrants
from rankcli.read.columns.race_results import is_the_contests, true_results, without_false_places
from rankcli.read.columns.race_search import complete_roles
from rankcli.read.shapes.empty_seats import NOBODY
from rankcli.read.shapes.ledger import with_sittings_added, with_winnings
from rankcli.read.shapes.namesakes import identity_columns, with_namesakes_apart
from rankcli.read.shapes.parted_names import with_whole_names
from rankcli.read.shapes.parted_results import (
    with_parts_added,
    with_places_apart,
    with_strokes,
    with_whole_times,
)
from rankcli.read.shapes.partners import join_partners
from rankcli.read.shapes.race_sides import (
    are_teammates,
    find_sides,
    sides_of_partners,
    teammates,
    teams_of_clubs,
)
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.shapes.sides_scores import with_own_scores
from rankcli.read.shapes.winner_flags import winner_as_flags
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure, is_a_heading
from rankcli.read.values.kinds import Kind
from rankcli.text import squash

_MOST_TRIED, _MOST_NAMESAKES, _FEW_LABELS = 3, 0.15, 2


def from_rows_of_entrants(probe: Probe, guesses: Guesses) -> RaceTable | None:
    """A team that is in each race twice is no entrant, but a column of abbreviations may be."""
    keys = probe.columns.keys
    if given := probe.columns.given("entrant"):
        return _with_entrants(probe, guesses, given)
    if side := teammates(probe):
        columns = replace(probe.columns, partners=(side,), ignored=probe.columns.ignored | set(side[1:]))
        joined = Probe(join_partners(probe.sheet, columns, guesses), columns)
        if (table := _with_entrants(joined, guesses, [side[0]])) and table.results:
            return replace(table, roles=[*table.roles, *(("entrant", at) for at in side[1:])])
    varied = (at for at in entrant_columns(keys) if len(probe.sample(at)) > 1 and not _counts_them(probe, at))
    worded = list(islice((at for at in varied if not labels_races(probe, at)), _MOST_TRIED))
    worded = sorted(worded, key=lambda at: any(_is_outdone(probe, at, other) for other in worded))
    named = worded[:1]
    short = [at for at in probe.columns.unclaimed() if re.fullmatch(vocabulary.SHORT_NAMES, keys[at])][:1]
    others = [[at] for at in worded[1:] if probe.kind(at) is Kind.TEXT]
    if named and is_a_person(keys[named[0]]):
        others = [each for each in others if keys[each[0]] not in SIDE_HEADERS]
    trials = [named, *[short] * bool(short), *others]
    # A timekeeper's list may have only start numbers.
    if not any(
        probe.kind(at) is Kind.TEXT and len(probe.sample(at)) > _FEW_LABELS
        for at in probe.columns.unclaimed()
    ):
        trials += [[at] for at in identity_columns(probe, -1) if not named][:1]
    # A club or a country may only be where an entrant under an unknown header, such as parkrunner, is from.
    if named and not is_a_person(keys[named[0]]):
        person = any(re.search("(runner|rider|driver|athlete)(name)?$", key) for key in keys)
        trials.insert(0 if person else len(trials), [])
        trials[:0] = filter(None, [members_of(probe, named[0])])
    for names in trials:
        if table := _with_entrants(probe, Guesses(guesses.file, guesses.assumed, guesses.made), names):
            if names in others and names != short:
                _record_entrant(table, named[0])
            return table
    return None


def _is_outdone(probe: Probe, column: int, other: int) -> bool:
    """A seat beside a name. Or a car's model or a nickname that few have, beside people's whole names."""
    seated = probe.mostly(column, _is_a_seat) and len(probe.sample(column)) <= len(probe.sample(other))
    if seated and probe.kind(other) is Kind.TEXT and is_a_person(probe.columns.keys[other]):
        return True
    if column == other or not (is_a_person(probe.columns.keys[other]) and are_whole_names(probe, other)):
        return False
    labels = [probe.cells(at) for at in contest_columns(probe)]
    own, theirs = (len(set(zip(probe.cells(at), *labels, strict=True))) for at in (column, other))
    return 2 * own < theirs


def _is_a_seat(cell: str) -> bool:
    return squash(cell) in COLOURS or bool(re.fullmatch(r"(p|player|seat)?\d", squash(cell)))


def _counts_them(probe: Probe, column: int) -> bool:
    """Players, over figures, is how many there were."""
    return probe.columns.keys[column].endswith("s") and probe.kind(column) is Kind.NUMBER


def _record_entrant(table: RaceTable, passed_over: int) -> None:
    sheet, column = table.sheet, table.names.columns[0]
    claim = f"column {sheet.title(column)} is entrant, and not column {sheet.title(passed_over)}"
    flags = column_flag(sheet, "entrant", passed_over), column_flag(sheet, "entrant", column)
    table.guesses.record(claim, "it tells more of them apart", *flags)


def _are_groups(probe: Probe, column: int, names: Labels, entrants: Entrants, contest: Ints) -> bool:
    """People may have namesakes in a race, but clubs that come again and again are not its entrants."""
    key = probe.columns.keys[column]
    if probe.forced(column) or (is_a_person(key) and entrant_columns([key])):
        return False
    repeats = replace(entrants, name=folded(names).codes).repeats(contest)
    return repeats > (0.5 if is_a_person(key) else _MOST_NAMESAKES)


def _names_and_results(probe: Probe, guesses: Guesses, names: list[int]) -> tuple[Sheet, list[int], Found]:
    """The columns of entrants and of results, in a sheet where each of those is one cell."""
    found = forced_measures(probe) or headed_measures(probe)
    sheet, names = with_whole_names(probe, names, guesses) or (probe.sheet, names)
    if not found and (own := with_own_scores(probe, sheet)):
        sheet, found[Measure.SCORE] = own
    if not found and (
        added := with_strokes(probe, sheet, guesses) or with_parts_added(probe, sheet, guesses)
    ):
        sheet, found[Measure.SCORE] = added
    if ledger := with_winnings(probe, sheet, found, guesses):
        sheet, found[Measure.SCORE] = ledger
    figure = next(iter(found.values())) if found and found.keys() <= {Measure.TIME, Measure.SCORE} else []
    if figure and (timed := with_whole_times(probe, sheet, figure[0])):
        sheet, found = timed, {Measure.TIME: figure}
    flagged = winner_as_flags(probe, sheet, names[0]) if names else None
    # A column of winners is blank for a draw, where each player's own result is not.
    if flagged and found.get(Measure.WINNER, flagged[1]) != flagged[1]:
        return sheet, names, found
    if not flagged:
        names, found = complete_roles(probe, names, found, guesses)
    if names and (flagged := flagged or winner_as_flags(probe, sheet, names[0])):
        sheet, found[Measure.WINNER] = flagged
    return sheet, names, found


def _without_slips(sheet: Sheet, entrants: Entrants) -> Bools:
    """A row that was entered twice starts no contest. If many are so, the scores are too few to show it."""
    again = np.flatnonzero(entrants.rows[1:] & (entrants.name[1:] == entrants.name[:-1])) + 1
    copies, rows = sheet.repeated_rows(again), entrants.rows.copy()
    if len(copies) == len(again) <= max(1, FEW_REPEATS * len(rows)):
        rows[copies] = False
    return rows


def _without(probe: Probe, guesses: Guesses, names: list[int], column: int) -> RaceTable | None:
    """With another result than this column, which may still say when a contest was."""
    keys = tuple("" if at == column else key for at, key in enumerate(probe.columns.keys))
    columns = replace(probe.columns, keys=keys, ignored=probe.columns.ignored | {column})
    if not (table := _with_entrants(Probe(probe.sheet, columns), guesses, names)):
        return None
    keys = (*probe.columns.keys, *table.columns.keys[len(keys) :])
    return replace(table, columns=replace(table.columns, keys=keys, ignored=probe.columns.ignored))


def _with_entrants(probe: Probe, guesses: Guesses, names: list[int]) -> RaceTable | None:
    before = probe, Guesses(guesses.file, guesses.assumed, guesses.made), names
    free = probe.columns.unclaimed()
    probe = with_places_apart(probe, names[0], guesses) if names else probe
    columns = probe.columns
    sheet, names, found = _names_and_results(probe, guesses, names)
    if not names:
        return None
    bare = RaceTable(sheet, columns, guesses, np.arange(sheet.length), Cells.of(sheet, names), {}, [])
    if not (found := without_false_places(probe, sheet, found)):
        keyed_by_header = columns.moments or any(map(probe.heads_contests, columns.unclaimed()))
        return bare if columns.given("entrant") or keyed_by_header else None
    figures = cache(lambda measure, at: figures_in(sheet.column(at), measure))
    cells, header = sheet.column(names[0]), sheet.headers[names[0]]
    rows = cells.where(lambda cell: cell != header and cell not in NOBODY)
    if (headings := cells.where(is_a_heading)).any():
        rows &= ~headings | sheet.column(next(iter(found.values()))[0]).where(bool)
    who = folded(cells).codes
    for mark in map(sheet.column, identity_columns(probe, names[0])[:1]):
        who = identify(who, mark.codes) if len(mark.values) > 0.9 * sheet.length else who
    places = figures(Measure.PLACE, found[Measure.PLACE][0]) if Measure.PLACE in found else None
    if places is not None and not (np.abs(places) <= 1).any() and Measure.TIME in found:
        places = None  # the places of a few entrants in larger fields do not show where a contest ends
    used = {*names, *(at for each in found.values() for at in each)}
    times = figures(Measure.TIME, found[Measure.TIME][0]) if Measure.TIME in found else None
    entrants = Entrants(who, rows, places, times, sheet.column(next(iter(found.values()))[0]).codes)
    if list(found) == [Measure.SCORE]:
        added = with_sittings_added(probe, sheet, entrants, (names[0], found[Measure.SCORE][0]), guesses)
        sheet, entrants = added or (sheet, entrants)
        entrants = replace(entrants, rows=(rows := _without_slips(sheet, entrants)))
    if (keyed := find_contests(probe, entrants, used, guesses)) is None:
        return None
    contest, keys = keyed
    flag = found[Measure.WINNER][0] if list(found) == [Measure.WINNER] else -1
    if flag in free and not dissenters(contest, sheet.column(flag).codes, rows).any():
        return _without(*before, flag)  # it says which side won, and not who was on it
    for at in found.get(Measure.TIME if list(found) == [Measure.TIME] else Measure.SCORE, [])[:1]:
        # A figure that all the entrants share, such as a game's duration, is not their result.
        if at in free and is_the_contests(sheet.column(at), contest, rows):
            return _without(*before, at)
    if not (found := true_results(probe, sheet, found, contest, entrants, guesses)):
        return bare
    if Measure.PLACE in found and not columns.given("game"):
        contest = by_field_size(sheet.column(found[Measure.PLACE][0]), contest, rows, guesses)
    if not contest.any() and (is_a_table(probe) or not (keys or is_one_contest(probe, found, guesses))):
        return None
    guessed = keys and not columns.forced and not any(map(probe.heads_contests, keys))
    if guessed and has_tallies(probe):
        return None
    if _are_groups(probe, names[0], cells, entrants, contest) or are_teammates(probe, found, contest, rows):
        return None
    sheet = with_namesakes_apart(
        probe, sheet, guesses, names[0], next(iter(found.values()))[0], contest, rows
    )
    results = {measure: figures(measure, at) for measure, (at, *_) in found.items()}
    finishers = replace(entrants, place=results.get(Measure.PLACE))
    sides = find_sides(probe, guesses, contest, rows, results, used | set(keys))
    roles = [
        ("entrant", names[0]),
        *(("game", at) for at in keys),
        *((each.value, at[0]) for each, at in found.items()),
    ]
    side = None
    if sides is not None:
        side, order = sheet.column(sides[0]), sides[1]
        found = {measure: found[measure] for measure in order}
        roles.append(("side", sides[0]))
    elif finishers.place is not None:
        side = teams_of_clubs(probe, guesses, contest, rows, finishers.place)
    side = side or sides_of_partners(probe, guesses, names[0], contest, rows, next(iter(results.values())))
    if side is None and not columns.given("game") and finishers.have_several_podiums(contest):
        claim = "the many who have the same place tied, and were not in separate races"
        guesses.record(claim, "no column tells such races apart", "--column game=HEADER")
    return RaceTable(
        sheet,
        columns,
        guesses,
        contest,
        Cells.of(sheet, names),
        {measure: Cells.of(sheet, each[:1]) for measure, each in found.items()},
        roles,
        side,
        keys,
        {
            header: partial(sheet.column, at)
            for at, header in enumerate(sheet.headers)
            if header and at not in keys
        },
    )

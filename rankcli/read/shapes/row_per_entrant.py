"""A row for each entrant of each contest, as in `race,driver,position`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from rankcli.lazy import np
from rankcli.numerics.keys import identify
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.contest_keys import Entrants, find_contests, folded
from rankcli.read.columns.entrant_search import labels_races, members_of
from rankcli.read.columns.lone_race import is_a_table, is_one_contest
from rankcli.read.columns.measures import Found, entrant_columns, figures_in, forced_measures, headed_measures
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_results import true_results, without_posts
from rankcli.read.columns.race_search import complete_roles
from rankcli.read.shapes.namesakes import identity_column, keep_apart
from rankcli.read.shapes.parted_results import with_places_apart, with_whole_times, with_winnings
from rankcli.read.shapes.partners import join_partners
from rankcli.read.shapes.race_sides import find_sides, teammates, winner_as_flags, with_own_scores
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure, is_a_heading
from rankcli.read.values.kinds import Kind
from rankcli.read.values.names import whole_name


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
    varied = (at for at in entrant_columns(keys) if len(probe.sample(at)) > 1)
    named = list(islice((at for at in varied if not labels_races(probe, at)), 1))
    short = [at for at in probe.columns.unclaimed() if re.fullmatch(vocabulary.SHORT_NAMES, keys[at])][:1]
    trials = [named, *[short] * bool(short)]
    # A club or a country may only be where an entrant under an unknown header, such as parkrunner, is from.
    if named and not _is_a_person(keys[named[0]]):
        person = any(re.search("(runner|rider|driver|athlete)(name)?$", key) for key in keys)
        trials.insert(0 if person else len(trials), [])
        trials[:0] = filter(None, [members_of(probe, named[0])])
    for names in trials:
        if table := _with_entrants(probe, Guesses(guesses.file, guesses.assumed, guesses.made), names):
            return table
    return None


def _is_a_person(key: str) -> bool:
    return not re.match("team|club|school|country", key)


def _with_whole_names(
    probe: Probe, free: Mapping[str, list[int]], names: list[int]
) -> tuple[Sheet, list[int]] | None:
    """Given names and surnames, joined in the surnames' column."""
    free = {re.sub("^(driver|player|rider|athlete|runner)(?=.)", "", key): at for key, at in free.items()}
    first, last = (
        next((free[word] for word in words.split() if word in free), []) for words in vocabulary.NAME_PARTS
    )
    # Name is the given name beside Surname, and the surname beside Vorname.
    plain = [at for at in names if probe.columns.keys[at] in vocabulary.EITHER_NAME and [at] != last]
    first, last = (first or plain, last or plain) if first or last else ([], [])
    if not (first and last) or probe.columns.given("entrant"):
        return None
    # First may say who began, and Last may be a lap.
    if any(
        probe.sample(at) and (probe.kind(at) is not Kind.TEXT or all(map(marks.is_flag, probe.sample(at))))
        for at in first + last
    ):
        return None
    given, family = (probe.sheet.column(at) for at in first + last)

    # Some years of an export may have only the whole name.
    spare = [at for at in names if at not in first + last and _is_a_person(probe.columns.keys[at])]

    def whole(row: int) -> str:
        if spare and not (given[row] or family[row]):
            return probe.sheet.column(spare[0])[row]
        return whole_name(given[row], family[row])

    return probe.sheet.with_columns({last[0]: probe.sheet.combined(first + last + spare, whole)}), last


def _names_and_results(probe: Probe, guesses: Guesses, names: list[int]) -> tuple[Sheet, list[int], Found]:
    """The columns of entrants and of results, in a sheet where each of those is one cell."""
    sheet, columns = probe.sheet, probe.columns
    free = {key: [at] for at in reversed(columns.unclaimed()) if (key := columns.keys[at])}
    found = forced_measures(probe) or headed_measures(probe)
    sheet, names = _with_whole_names(probe, free, names) or (sheet, names)
    if not found and (own := with_own_scores(probe, sheet)):
        sheet, found[Measure.SCORE] = own
    if not found and (ledger := with_winnings(probe, sheet, guesses)):
        sheet, found[Measure.SCORE] = ledger
    if list(found) == [Measure.SCORE] and (timed := with_whole_times(probe, sheet, found[Measure.SCORE][0])):
        sheet, found = timed, {Measure.TIME: found[Measure.SCORE]}
    flagged = winner_as_flags(probe, sheet, names[0]) if names else None
    if not flagged:
        names, found = complete_roles(probe, names, found, guesses)
    if names and (flagged := flagged or winner_as_flags(probe, sheet, names[0])):
        sheet, found[Measure.WINNER] = flagged
    return sheet, names, found


def _with_entrants(probe: Probe, guesses: Guesses, names: list[int]) -> RaceTable | None:
    probe = with_places_apart(probe, names[0], guesses) if names else probe
    columns = probe.columns
    sheet, names, found = _names_and_results(probe, guesses, names)
    if not names:
        return None
    bare = RaceTable(sheet, columns, guesses, np.arange(sheet.length), Cells.of(sheet, names), {}, [])
    if not (found := without_posts(probe, sheet, found)):
        keyed_by_header = any(
            re.fullmatch(vocabulary.CONTEST_HEADER, columns.keys[at]) for at in columns.unclaimed()
        )
        return bare if columns.given("entrant") or keyed_by_header else None
    figures = cache(lambda measure, at: figures_in(sheet.column(at), measure))
    cells, header = sheet.column(names[0]), sheet.headers[names[0]]
    rows = cells.where(lambda cell: cell not in ("", header))
    if (headings := cells.where(is_a_heading)).any():
        rows &= ~headings | sheet.column(next(iter(found.values()))[0]).where(bool)
    mark, who = identity_column(probe, names[0]), folded(cells).codes
    if mark is not None and len(sheet.column(mark).values) > 0.9 * sheet.length:
        who = identify(who, sheet.column(mark).codes)
    places = figures(Measure.PLACE, found[Measure.PLACE][0]) if Measure.PLACE in found else None
    used = {*names, *(at for each in found.values() for at in each)}
    entrants = Entrants(who, rows, places, Measure.TIME in found)
    if (keyed := find_contests(probe, entrants, used, guesses)) is None:
        return None
    contest, keys = keyed
    if not (found := true_results(probe, sheet, found, contest, entrants, guesses)):
        return bare
    if not contest.any() and (is_a_table(probe) or not (keys or is_one_contest(probe, found, guesses))):
        return None
    if mark is None and not contest.any():
        mark = next(iter(found.values()))[0]  # nobody finishes one race twice
    if mark is not None:
        sheet = keep_apart(probe, sheet, guesses, names[0], mark, contest, rows)
    results = {measure: figures(measure, at) for measure, (at, *_) in found.items()}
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

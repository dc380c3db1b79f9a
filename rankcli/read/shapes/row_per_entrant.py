"""A row for each entrant of each contest, as in `race,driver,position`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, partial

from rankcli.lazy import np
from rankcli.numerics.keys import identify
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.contest_keys import Entrants, find_contests, folded
from rankcli.read.columns.measures import Found, best_measures, entrant_columns, figures_in, forced_measures
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_results import true_results, without_posts
from rankcli.read.columns.race_search import complete_roles
from rankcli.read.shapes.namesakes import identity_column, keep_apart
from rankcli.read.shapes.parted_results import with_whole_times, with_winnings
from rankcli.read.shapes.race_sides import find_sides, winner_as_flags
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind


def from_rows_of_entrants(probe: Probe, guesses: Guesses) -> RaceTable | None:
    """A team that is in each race twice is no entrant, but a column of abbreviations may be."""
    keys = probe.columns.keys
    if given := probe.columns.given("entrant"):
        return _with_entrants(probe, guesses, given)
    named = [at for at in entrant_columns(keys) if len(probe.sample(at)) > 1][:1]
    short = [at for at in probe.columns.unclaimed() if re.fullmatch(vocabulary.SHORT_NAMES, keys[at])][:1]
    trials = [named, *[short] * bool(short)]
    # A club or a country may only be where an entrant under an unknown header, such as parkrunner, is from.
    if any(re.match("team|club|school|country", keys[at]) for at in named):
        person = any(re.search("(runner|rider|driver|athlete)(name)?$", key) for key in keys)
        trials.insert(0 if person else len(trials), [])
    for names in trials:
        if table := _with_entrants(probe, Guesses(guesses.file, guesses.assumed, guesses.made), names):
            return table
    return None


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

    def whole(row: int) -> str:
        if given[row].endswith(f" {family[row]}"):
            return given[row]
        if " " in family[row] and f" {given[row]} " in f" {family[row]} ":
            return family[row]
        return f"{given[row]} {family[row]}".strip()

    return probe.sheet.with_columns({last[0]: probe.sheet.combined(first + last, whole)}), last


def _names_and_results(probe: Probe, guesses: Guesses, names: list[int]) -> tuple[Sheet, list[int], Found]:
    """The columns of entrants and of results, in a sheet where each of those is one cell."""
    sheet, columns = probe.sheet, probe.columns
    free = {key: [at] for at in reversed(columns.unclaimed()) if (key := columns.keys[at])}
    found = forced_measures(probe) or best_measures(probe, free)
    sheet, names = _with_whole_names(probe, free, names) or (sheet, names)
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
    mark, who = identity_column(probe, names[0]), folded(cells).codes
    if mark is not None and len(sheet.column(mark).values) > 0.9 * sheet.length:
        who = identify(who, sheet.column(mark).codes)
    places = figures(Measure.PLACE, found[Measure.PLACE][0]) if Measure.PLACE in found else None
    used = {*names, *(at for each in found.values() for at in each)}
    entrants = Entrants(who, rows, places, Measure.TIME in found)
    if (keyed := find_contests(probe, entrants, used, guesses)) is None:
        return None
    contest, keys = keyed
    if not (found := true_results(probe, sheet, found, contest, rows, guesses)):
        return bare
    if not contest.any() and (_is_a_table(probe) or not (keys or _is_one_contest(probe, found, guesses))):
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


def _is_a_table(probe: Probe) -> bool:
    """A league table also has a name and a place on each row."""
    tallies = sum(bool(re.fullmatch(vocabulary.TALLY_HEADER, key)) for key in probe.columns.keys)
    return tallies > 1 and not probe.columns.given("entrant")


def _is_one_contest(probe: Probe, found: Found, guesses: Guesses) -> bool:
    """With no column for the contest, a name and a place on each row may be a saved ranking."""
    keys = probe.columns.keys
    if probe.columns.given("entrant"):
        return True
    timed = {Measure.PLACE, Measure.TIME} <= found.keys()  # then GP is the gender place
    if not timed and any(re.fullmatch(f"{vocabulary.TALLY_HEADER}|rating|elo", key) for key in keys):
        return False
    if Measure.TIME not in found and not (
        Measure.PLACE in found and not re.match("r(an)?k", keys[found[Measure.PLACE][0]])
    ):
        return False
    guesses.record(
        "all the rows are one contest",
        "no column tells contests apart",
        "--column game=HEADER",
        matters=Measure.TIME not in found
        or (Measure.PLACE not in found and _rise_in_runs(probe, found[Measure.TIME][0])),
    )
    return True


def _rise_in_runs(probe: Probe, times: int) -> bool:
    """Times that rise in several runs are listed by class, and each class may have had its own course."""
    seconds = figures_in(probe.sheet.column(times), Measure.TIME)
    falls = np.diff(seconds[np.isfinite(seconds)]) < 0
    return bool(0 < 3 * falls.sum() <= len(falls))

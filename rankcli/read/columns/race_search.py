"""The entrants and results of a file with a row for each entrant, where whole headers do not name them."""

from __future__ import annotations

import re
from itertools import combinations, groupby

from rankcli.lazy import np, regex
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.entrant_search import (
    contest_columns,
    has_tallies,
    likely_entrants,
    runs_of_places,
)
from rankcli.read.columns.finish_times import finish_times
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.headers import OPPONENTS, words_of
from rankcli.read.columns.lone_race import counted_places
from rankcli.read.columns.measures import SIDE_HEADERS, Found, entrant_columns, first_figures, fits
from rankcli.read.columns.place_runs import places_in_runs
from rankcli.read.columns.plain_headers import spelt_out
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_search import likely_sides
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure, measure_in
from rankcli.read.values.kinds import Kind
from rankcli.text import fold, listing, squash

_SIDES = frozenset(SIDE_HEADERS)
_ORDINAL = regex(rf"{vocabulary.ORDINAL_FIGURE}|#\d+")
_WINNING = frozenset(map(squash, vocabulary.WINNER_FLAGS.split()))
_DURATION = regex(f"(total|race|run)?(duration|runtime)(in)?({'|'.join(vocabulary.TIME_UNITS)})")
_PACE = regex("(avg|average|overall)?pace((min|mins)?(per)?(km|mi|mile))?")
_FEWEST_SUMS, _MOST_PARTS = 6, 30


def complete_roles(probe: Probe, names: list[int], known: Found, guesses: Guesses) -> tuple[list[int], Found]:
    """The entrants' column and the results, with whatever the headers left open guessed and recorded."""
    found = known if probe.columns.forced else _with_sides_results(probe, known)
    # Games may be numbered as places are, but then they have no time to go with it.
    if not (names and found) and not {Measure.PLACE, Measure.TIME} <= known.keys() and likely_sides(probe):
        return names, known
    if not found and has_tallies(probe):
        return names, known
    if not found:
        worded = _by_words(probe)
        places = worded if Measure.PLACE in worded else places_in_runs(probe)
        found = (
            places or finish_times(probe, _whole_results(probe)) or (worded if contest_columns(probe) else {})
        )
        found = found or counted_places(probe) or _only_figures(probe, names) or _by_class(probe)
        found = found or _durations(probe) or _paces(probe) or _behind_the_winners(probe)
    elif not (names or probe.columns.forced) and Measure.PLACE not in found:
        found = (places_in_runs(probe) or counted_places(probe)) | found
    elif list(found)[:1] == [Measure.TIME] and not probe.columns.forced:
        # Places that start again show where one course's results end.
        again = [at for at in worded_places(probe) if runs_of_places(probe.cells(at))]
        found = ({Measure.PLACE: again} if len(again) == 1 else {}) | found
    if next(iter(found), Measure.SCORE) is Measure.SCORE and not probe.columns.forced and (found or names):
        found = found | _by_sums(probe, found.get(Measure.SCORE, []))
    if list(found) == [Measure.PLACE] and not probe.columns.forced:
        # A ranking has places too, but only a race has times.
        found = found | {
            each: at
            for each, at in finish_times(probe, _whole_results(probe)).items()
            if each is Measure.TIME
        }
    guessed = [] if names or not found else likely_entrants(probe, found, bool(known))
    roles = [("entrant", at) for at in guessed]
    roles += [(measure.value, each[0]) for measure, each in found.items() if known.get(measure) != each]
    if not (names or guessed):
        return names, found
    if roles:
        claim = listing(f"column {probe.sheet.title(at)} is {role}" for role, at in roles)
        # A result that the user names displaces those that the headers gave.
        if len(roles) > len(guessed):
            roles = [*roles[: len(guessed)], *((measure.value, each[0]) for measure, each in found.items())]
        flags = " ".join(column_flag(probe.sheet, role, at) for role, at in roles)
        guesses.record(claim, "no other column could be", "other --column flags", flags)
    return names or guessed, found


def _whole_results(probe: Probe) -> dict[int, list[str]]:
    """The words of each header that could be a contest's result, and not a part or a forecast of it."""
    return {
        at: words
        for at in probe.columns.unclaimed()
        if not OPPONENTS.intersection(words := spelt_out(probe.sheet.headers[at]))
        and not re.search(vocabulary.NOT_FINISHES, " ".join(words))
    }


def _with_sides_results(probe: Probe, known: Found) -> Found:
    """Beside a column of sides, `team_score` is the result, and a plain `score` is the player's own."""
    sides = [at for at in probe.columns.unclaimed() if probe.columns.keys[at] in _SIDES]
    if not sides or Measure.PLACE in known or (Measure.SCORE in known and len(probe.sample(sides[0])) > 2):
        return known
    theirs = [at for at, words in _whole_results(probe).items() if _SIDES.intersection(words)]
    counts = [
        at for at in theirs if re.search("rounds|sets|games", probe.columns.keys[at]) and probe.numeric(at)
    ]
    keys = probe.columns.keys
    scored = [at for at, key in enumerate(keys) if key.endswith("for") and f"{key[:-3]}against" in keys]
    scores = [at for at in theirs if is_a_score(probe, at)] or counts or scored
    return known | {Measure.SCORE: scores} if len(scores) == 1 else known


def is_a_score(probe: Probe, column: int) -> bool:
    worded = re.search(vocabulary.RACE_SCORE_WORDS, " ".join(spelt_out(probe.sheet.headers[column])))
    return bool(worded) and probe.kind(column) is Kind.NUMBER and fits(probe, [column], Measure.SCORE)


def worded_places(probe: Probe) -> list[int]:
    return [
        at
        for at, words in _whole_results(probe).items()
        if (vocabulary.PLACES.intersection(words) or words == ["p"] or probe.mostly(at, _ORDINAL.fullmatch))
        and not re.search(vocabulary.RACE_SCORE_WORDS, " ".join(words[1:]))  # points for the place
        and not any(map(str.isdecimal, words))  # the second round's, or the first lap's
        and fits(probe, [at], Measure.PLACE, "rank")
    ]


def _by_words(probe: Probe) -> Found:
    """The first measure of which one column has a word in its header, or values that say what it is."""
    headers = _whole_results(probe)
    flags = [
        at
        for at, words in headers.items()
        if fits(probe, [at], Measure.WINNER)
        and len(values := set(map(fold, probe.sample(at)))) > 1
        and (
            values & vocabulary.WON_OR_LOST.keys()
            or marks.result_letters(values)
            or _WINNING.intersection(map(squash, words))
        )
    ]
    candidates = {
        Measure.PLACE: worded_places(probe),
        Measure.WINNER: flags,
        Measure.SCORE: [at for at in headers if _is_winnings(probe, at) or _is_won_of_two(probe, at)]
        or [at for at in headers if is_a_score(probe, at)],
    }
    measure = next((each for each, columns in candidates.items() if columns), None)
    return {measure: candidates[measure]} if measure and len(candidates[measure]) == 1 else {}


def _by_class(probe: Probe) -> Found:
    """Places within a class are the result where the file has one class, and so each place once."""
    found = [
        at
        for at in probe.columns.unclaimed()
        if vocabulary.PLACES.intersection(words := words_of(probe.sheet.headers[at]))
        and re.search(r"\b(cat|class(?!em|if)|div|group)", " ".join(words))
        and fits(probe, [at], Measure.PLACE, "rank")
    ]
    placed = [cell for at in found for cell in probe.cells(at) if cell[:1].isdecimal()]
    return {Measure.PLACE: found} if len(found) == 1 and len(set(placed)) >= 0.9 * len(placed) else {}


def _behind_the_winners(probe: Probe) -> Found:
    """One club's places in several contests may have no 1 among them. A shirt's number would not change."""
    keys, names = probe.columns.keys, entrant_columns(probe.columns.keys)[:1]
    found = [at for at in probe.columns.unclaimed() if re.fullmatch(vocabulary.FINISHING_PLACES, keys[at])]
    if len(found) != 1 or not (names and contest_columns(probe)):
        return {}
    places = first_figures(probe, found[0], Measure.PLACE)
    whole = np.isfinite(places) & (np.nan_to_num(places, posinf=0, neginf=0) % 1 == 0)
    own = set(zip(probe.names(names[0]), probe.cells(found[0]), strict=True))
    return {Measure.PLACE: found} if whole.mean() > 0.7 and len(own) > 1.3 * len(dict(own)) else {}


def _durations(probe: Probe) -> Found:
    """Beside any other result, a duration in seconds is only how long that took."""
    found = [at for at in probe.columns.unclaimed() if _DURATION.fullmatch(probe.columns.keys[at])]
    return {Measure.TIME: found} if len(found) == 1 and probe.numeric(found[0]) else {}


def _paces(probe: Probe) -> Found:
    """Over one course, the pace gives the same order as the time."""
    found = [at for at in probe.columns.unclaimed() if _PACE.fullmatch(probe.columns.keys[at])]
    return (
        {Measure.TIME: found} if len(found) == 1 and probe.mostly(found[0], lambda cell: ":" in cell) else {}
    )


def _by_sums(probe: Probe, score: list[int]) -> Found:
    """A column that adds up a run of others, with the `score` found so far among them."""
    columns = [at for at in probe.columns.unclaimed()[:_MOST_PARTS] if probe.kind(at) is Kind.NUMBER]
    if len(columns) < 3 or len(probe.cells(columns[0])) < _FEWEST_SUMS:
        return {}
    figures = np.nan_to_num([probe.figures(at) for at in columns])
    running = np.cumsum(np.vstack([0 * figures[0], figures]), axis=0)
    varied = np.append(0, np.cumsum(np.ptp(figures, axis=1) > 0))
    sums = {
        columns[total]
        for start, stop in combinations(range(len(columns) + 1), 2)
        if varied[stop] - varied[start] > 1 and set(score) <= set(columns[start:stop])
        for total in np.flatnonzero(np.isclose(figures, running[stop] - running[start]).mean(axis=1) > 0.95)
        if not start <= total < stop and (figures[start:stop] != figures[total]).mean(axis=1).min() > 0.2
    }
    # With no word for a score, only a column with no header at all may be taken for one.
    return (
        {Measure.SCORE: list(sums)} if len(sums) == 1 and (score or not probe.columns.keys[min(sums)]) else {}
    )


def _is_won_of_two(probe: Probe, column: int) -> bool:
    """Rounds won, beside rounds lost that are the other side's."""
    keys = probe.columns.keys
    if not keys[column].endswith("won") or (other := keys[column][:-3] + "lost") not in keys:
        return False
    pairs = set(zip(probe.cells(column), probe.cells(keys.index(other)), strict=True))
    return len(pairs) > 4 and sum(pair[::-1] in pairs for pair in pairs) >= 0.9 * len(pairs)


def _is_winnings(probe: Probe, column: int) -> bool:
    """What some win, the others lose."""
    if not probe.mostly(column, re.compile(r"\d").search):
        return False
    figures = first_figures(probe, column, Measure.SCORE)
    figures = figures[np.isfinite(figures)]
    worded = re.fullmatch(vocabulary.WINNINGS, probe.columns.keys[column])
    balanced = len(figures) > 5 and abs(figures.sum()) < 0.01 * np.abs(figures).sum()
    return bool(worded or (balanced and not re.search("elo|rat|chang|delta", probe.columns.keys[column])))


def _only_figures(probe: Probe, names: list[int]) -> Found:
    """The one column of figures, with no header or under a date. An unknown word may mean low or high."""
    contests = contest_columns(probe)
    columns = [at for at in probe.columns.unclaimed() if probe.kind(at) is Kind.NUMBER and at not in contests]
    # Beside everyone's own time, a figure may be an age.
    clocks = (at for at in probe.columns.unclaimed() if probe.kind(at) in (Kind.CLOCK, Kind.SCORE))
    timed = any(2 * len(set(probe.cells(at))) > len(probe.cells(at)) for at in clocks)
    if len(columns) != 1 or timed:
        return {}
    dated = names and re.fullmatch(r"\d{1,4}[./-]\d\d?([./-]\d+)?", probe.sheet.headers[columns[0]])
    if not (dated or (contests and not any(probe.sheet.headers))):
        return {}
    rows = zip(probe.cells(columns[0]), *map(probe.cells, contests), strict=True)
    fields = [[row[0] for row in run if row[0]] for _, run in groupby(rows, lambda row: row[1:])]
    return {measure_in(fields, max(map(len, fields))): columns}

"""A row for each contest, with its entrants side by side: each with a result, or in finishing order."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from rankcli.errors import DataError
from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import best_measures, fits, forced_measures, measure_word
from rankcli.read.columns.member_headers import header_words, place_in
from rankcli.read.columns.pool_sides import sides_in_score_headers
from rankcli.read.columns.probe import Probe
from rankcli.read.rows.noise import TOTAL
from rankcli.read.shapes.empty_seats import without_fillers
from rankcli.read.shapes.listed_results import results_among
from rankcli.read.shapes.named_winners import marks_as_flags, winners_among
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.shapes.seats import are_seats
from rankcli.read.shapes.tagged_names import untagged
from rankcli.read.values.finishes import Measure, measure_in
from rankcli.text import fold, listing, squash

_FILLERS = frozenset({*vocabulary.MEMBERS.split(), *vocabulary.ENTRANTS.split(), "st", "nd", "rd", "th", "s"})


def from_columns_of_entrants(probe: Probe, pool: Sequence[int], guesses: Guesses) -> RaceTable | None:
    if (sheet := without_fillers(probe.sheet, [pool], 2, guesses)) is not probe.sheet:
        probe = Probe(sheet, probe.columns)
    own = _own_columns(probe, pool)
    names, beside = untagged(probe, Cells.of(sheet, pool), guesses)
    winning = sum(bool(re.search(vocabulary.WINNERS, probe.columns.keys[at])) for at in pool)
    if beside and 2 * winning > len(pool):
        return None  # each winner's figure is how often they won
    lists = {
        path[1] for at in pool if (path := re.match(r"(.+)\.2\.", sheet.headers[at])) and not probe.forced(at)
    }
    if len(lists) > 1:
        return None  # two JSON lists of objects are not one field
    found = forced_measures(probe)
    found.pop(Measure.WINNER, None)
    if any(len(columns) != len(pool) for columns in found.values()):
        raise DataError(
            f"--column gave {len(pool)} entrants in {sheet.name}. Give as many places, times or scores."
        )
    found = found or best_measures(probe, own) or _by_values(probe, pool, own, guesses)
    results = {measure: Cells.of(sheet, columns) for measure, columns in found.items()}
    roles = [("entrant", at) for at in pool] + [
        (each.value, at) for each, columns in found.items() for at in columns
    ]
    winners = winners_among(probe, pool, names)
    if Measure.PLACE not in results and (places := places_in(probe, pool)):
        headed = Cells.alike(sheet, pool, list(map(str, places)))
        if not are_seats(probe, headed, winners, found.get(Measure.SCORE, []), guesses):
            results = {Measure.PLACE: headed, **results}
            if probe.numeric(pool[0]) and not probe.forced(pool[0]):
                claim = f"the numbers under {listing(map(sheet.title, pool))} are entrants"
                flag = column_flag(sheet, "entrant", *pool)
                guesses.record(claim, "no row has one twice", "other --column flags", flag)
    results, more = results_among(probe, pool, names, winners, guesses, results or beside)
    roles += more
    side = None
    if sides := _own_sides(probe, own):
        side, roles = Cells.of(sheet, sides).labels, [*roles, *(("side", at) for at in sides)]
        both = sorted(set(map(fold, side.values)) - {""})
        for at in probe.columns.named("winner")[:1] * (Measure.WINNER not in results):
            rows = np.repeat(np.arange(sheet.length), len(pool))
            results[Measure.WINNER] = Cells(marks_as_flags(sheet.column(at).take(rows), side, both), [at])
            roles.append(("winner", at))
    elif list(results) == [Measure.SCORE]:
        side = _partners_by_sums(probe, pool, guesses)
    if not results and probe.columns.given("entrant"):
        results = {Measure.PLACE: Cells.alike(sheet, pool, [str(at + 1) for at in range(len(pool))])}
    if not results or (list(results) == [Measure.WINNER] and not sides and _are_in_sides(probe, pool)):
        return None
    facts = {
        name: lambda columns=columns: Cells.of(sheet, columns).labels for name, columns in own.items() if name
    }
    return RaceTable(
        sheet, probe.columns, guesses, np.arange(sheet.length), names, results, roles, side, facts=facts
    )


def _partners_by_sums(probe: Probe, pool: Sequence[int], guesses: Guesses) -> Labels | None:
    """Where Score 1-3 and Score 2-4 are filled in, those players' own scores add up."""
    if "side" in probe.columns.off or not (listed := sides_in_score_headers(probe, pool)):
        return None
    (_, later), scores = listed[0].columns, listed[0].scores
    if not scores:
        return None
    paired = probe.sheet.column(scores[0]).where(bool)[:, None]
    claim = f"the players in {listing(map(probe.sheet.title, later))} are partners, as are the others"
    guesses.record(claim, f"column {probe.sheet.title(scores[1])} has their score", "--column side=")
    return Labels((paired * (1 + np.isin(pool, later))).ravel(), ["", "1", "2"])


def _are_in_sides(probe: Probe, pool: Sequence[int]) -> bool:
    """Team 1 Player 1 and Team 2 Player 1 do not each play alone."""
    words = (header_words(probe.sheet.headers[at]) for at in pool if not probe.forced(at))
    return sum("team" in each and sum(map(str.isdecimal, each)) == 2 for each in words) > 2


def has_own_results(probe: Probe, pool: Sequence[int]) -> bool:
    own = _own_columns(probe, pool)
    # s1 to s4, beside p1 to p4.
    lettered = all(
        re.fullmatch(r"s\d", probe.columns.keys[at]) and probe.numeric(at) for at in own.get("", ())
    )
    return bool(best_measures(probe, own) or _own_sides(probe, own)) or ("" in own and lettered)


def are_players_own(probe: Probe, pool: Sequence[int], scores: Collection[int]) -> bool:
    """Whether the `scores` are two of a set that has a column for each player, and other figures in each."""
    return bool(scores) and any(
        set(scores) < set(columns) and len({tuple(probe.cells(at)) for at in columns}) == len(pool)
        for columns in _own_columns(probe, pool).values()
    )


def _own_sides(probe: Probe, own: dict[str, list[int]]) -> list[int]:
    """A column for each entrant that says which of two sides it was on."""
    for columns in own.values():
        worded = all({"team", "side"} & set(header_words(probe.sheet.headers[at])) for at in columns)
        if worded and len({fold(mark) for at in columns for mark in probe.sample(at)}) == 2:
            return columns
    return []


def places_in(probe: Probe, pool: Sequence[int]) -> list[int]:
    """The places that headers such as 1st, Second or place_3 give. Empty unless they all do."""
    headers = [probe.sheet.headers[at] for at in pool]
    places = [len(pool) if squash(each) in vocabulary.LAST_PLACE else place_in(each) for each in headers]
    return [place for place in places if place] if all(places) and len(set(places)) == len(pool) else []


def _own_columns(probe: Probe, pool: Sequence[int]) -> dict[str, list[int]]:
    """Columns of which each entrant has one, such as score1 to score4, under what their headers share."""
    headers, others = probe.sheet.headers, [at for at in probe.columns.unclaimed() if at not in pool]
    words = [header_words(headers[at]) for at in pool]
    common = set.intersection(*map(set, words))
    # Beside N, E and W, an S is a seat.
    signs = [frozenset(each) - common - _FILLERS or frozenset(each) - common for each in words]
    found: dict[str, dict[int, int]] = defaultdict(dict)
    if all(signs) and len(set(signs)) == len(pool):
        for at in others:
            own = header_words(headers[at])
            for number, mark in enumerate(signs):
                if mark <= set(own):
                    rest = [word for word in own if word not in mark and word not in _FILLERS]
                    if len(rest) > 1:
                        rest = [word for word in rest if word not in common and word != "place"] or rest
                    found["_".join(rest)].setdefault(number, at)
    complete = {
        name: [each[at] for at in range(len(pool))] for name, each in found.items() if len(each) == len(pool)
    }
    # Or each name is followed by the same headers, or by none.
    for step in range(1, min(np.diff(pool), default=1)):
        after = [at + step for at in pool]
        if not set(after) <= set(others):
            continue
        endings = (squash(headers[at + step]).removeprefix(squash(headers[at])) for at in pool)
        if len(keys := {re.sub(r"\d", "", each) for each in endings}) == 1:
            complete.setdefault(keys.pop(), after)
    return {measure_word(name) or name: each for name, each in complete.items()}


def _by_values(
    probe: Probe, pool: Sequence[int], own: dict[str, list[int]], guesses: Guesses
) -> dict[Measure, list[int]]:
    """The one set of figures that entrants have, under a header that says nothing."""
    numeric = [
        columns
        for name, columns in own.items()
        if fits(probe, columns, Measure.SCORE)
        and not (re.search(vocabulary.NOT_RESULTS, name) or are_personal(probe, pool, columns))
    ]
    if len(set(map(tuple, numeric))) != 1 or places_in(probe, [at - 1 for at in numeric[0]]):
        return {}
    measure, sheet = measure_of(probe, numeric[0]), probe.sheet
    # Hundredths under an unknown word may as well be seconds.
    if measure is Measure.SCORE and probe.mostly(numeric[0][0], re.compile(r"\d+\.\d{2,}").fullmatch):
        return {}
    claim = f"columns {listing(map(sheet.title, numeric[0]))} are the {measure.value}s"
    flag = f"{column_flag(sheet, 'entrant', *pool)} {column_flag(sheet, measure.value, *numeric[0])}"
    guesses.record(claim, "the entrants have no other figures", "other --column flags", flag)
    return {measure: numeric[0]}


def are_personal(probe: Probe, pool: Sequence[int], columns: Sequence[int]) -> bool:
    """An id or a handicap comes again with its owner, and with no one else."""
    both = (
        zip(probe.names(name), probe.cells(at), strict=True) for name, at in zip(pool, columns, strict=True)
    )
    entries = [entry for each in both for entry in each if all(entry)]
    distinct = set(entries)
    return 2 * len(distinct) <= len(entries) and any(
        len(distinct) == len({entry[at] for entry in distinct}) for at in (0, 1)
    )


def measure_of(probe: Probe, columns: Sequence[int]) -> Measure:
    totals = [any(map(TOTAL.fullmatch, row)) for row in zip(probe.cells(0), probe.cells(1), strict=True)]
    rows = zip(totals, *map(probe.cells, columns), strict=True)
    return measure_in(
        [
            [cell for cell in row if cell not in ("", *vocabulary.CROSSES)]
            for total, *row in rows
            if not total
        ],
        len(columns),
    )

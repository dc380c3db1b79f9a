"""Contests that no column tells apart, and that only follow one another down the rows."""

from __future__ import annotations

from rankcli.lazy import Bools, Ints, np, regex
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters, identify, least, occurrence, repeat_count
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.race_entrants import MOST_REPEATS, Entrants

_FEWEST_EQUAL, _OPENING = 3, 100
_OUT_OF = regex(r"(\d{1,6})(?:st|nd|rd|th)? *(?:/|of) *(\d{1,6})")


def sections(entrants: Entrants) -> Ints | None:
    """Runs of rows with entrants, if each is a whole contest."""
    opens = entrants.rows & ~np.append(False, entrants.rows[:-1])
    section = np.maximum(np.cumsum(opens) - 1, 0)
    sound = section.any() and entrants.are_whole(section) and not entrants.repeats(section)
    return section if sound and entrants.faults(section) <= MOST_REPEATS else None


def by_field_size(places: Labels, contest: Ints, rows: Bools, guesses: Guesses) -> Ints:
    """2 / 35 and 2 / 13408 are places in different races. One who has none goes with the largest."""
    if not any(map(_OUT_OF.fullmatch, places.values[:_OPENING])):
        return contest
    place, size = places.spread([_out_of(cell) for cell in places.values], np.intp).T
    placed = rows & (size > 0)
    finer = identify(contest, np.where(placed, size, -least(contest, -1.0 * size)))
    if repeat_count(finer[placed], place[placed]) >= repeat_count(contest[placed], place[placed]) / 2:
        return contest
    claim = "places out of different numbers of entrants are in different contests"
    guesses.record(claim, "each has places of its own", "--column game=HEADER")
    return finer


def _out_of(cell: str) -> tuple[int, int]:
    return (int(found[1]), int(found[2])) if (found := _OUT_OF.fullmatch(cell)) else (0, 0)


def _evened(opens: Bools, day: Ints, name: Ints, won: Bools) -> Bools:
    """A contest runs on into the next until a name returns. Contests of one size show where each one ends."""
    starts, seat = np.flatnonzero(opens), occurrence(day)
    # A day's first run starts in the right place, and so is at least as long as a contest.
    longest = int(np.diff(starts, append=len(opens))[seat[starts] == 0].min())
    for size in range(longest, max(longest // 2, 1), -1):
        if not (np.bincount(day) % size).any():
            block = np.arange(len(day)) // size
            if not repeat_count(block, name) and np.bincount(block, won).all():
                # Too few to show it, but a smaller size fits by chance as well.
                return seat % size == 0 if len(day) >= _FEWEST_EQUAL * size else opens
    return opens


def restarts(contest: Ints, entrants: Entrants, keyed: bool) -> Ints | None:
    """Contests as runs of rows. One is split only if each part has two entrants, and a winner."""
    if entrants.place is None and (entrants.time is not None or not keyed):
        return None
    rows = np.flatnonzero(entrants.rows)
    rows = rows[np.argsort(contest[rows], kind="stable")]
    opens = np.diff(contest[rows], prepend=-1) != 0
    place = np.full(len(rows), np.inf) if entrants.place is None else entrants.place[rows]
    raced = np.zeros(len(rows), bool) if entrants.place is None else place > -np.inf
    place = np.where(placed := np.isfinite(place), place, np.inf)
    falls, first = np.append(False, place[1:] < place[:-1]) & ~opens, place <= 1
    again = falls & first & (first[falls].sum() >= 0.9 * falls.sum())
    names, places = set[int](), set[float]()
    for at, (name, own) in enumerate(zip(entrants.name[rows].tolist(), place.tolist(), strict=True)):
        if opens[at] or name in names or (again[at] and own in places):
            opens[at], names, places = True, set(), set()
        names.add(name)
        places.add(own)
    if not first[opens].all():
        opens = _evened(opens, contest[rows], entrants.name[rows], first | ~placed.any())
    run = np.cumsum(opens) - 1
    # A contest that is still to come has no places, and so no winner.
    broken = ((np.bincount(run) < 2) | (np.bincount(run, first) == 0) & (np.bincount(run, raced) > 0))[run]
    # A newcomer's row joins the run before it. Only equal runs, or places of their own, show that none did.
    shared = np.bincount(run, occurrence(identify(run, place)) > 0) > 0
    doubtful = np.isin(contest[rows], contest[rows][(shared & ~first[opens])[run]])
    broken |= dissenters(contest[rows], np.bincount(run)[run], doubtful)
    runs = contest.copy()
    runs[rows] = np.where(
        np.isin(contest[rows], contest[rows][broken]), contest[rows], contest.max() + 1 + run
    )
    # Runs that are often level are sides, cut off from their opponents.
    if entrants.result is not None and entrants.place is None:
        decided = np.bincount(run, dissenters(run, entrants.result[rows], run >= 0)) > 0
        if decided.mean() < 0.75:
            return None
    # Rows that are sorted by anything else fall into runs too, each with pieces of many contests.
    parted = len(np.unique(runs[rows])) > len(np.unique(contest[rows]))
    return runs if parted and not (falls.mean() > 0.25 and entrants.have_several_podiums(runs)) else None

"""A file of one race, which has to be told from a list of names or a league table."""

from __future__ import annotations

import re
from itertools import pairwise

from rankcli.lazy import Floats, np, regex
from rankcli.numerics.keys import steps_along
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.entrant_search import is_a_person
from rankcli.read.columns.measures import Found, entrant_columns, figures_in, first_figures
from rankcli.read.columns.probe import Probe
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind

_FEWEST_ROWS, _ENOUGH_ROWS, _MOST_COLUMNS = 5, 8, 40
_RELATED, _MOST_IN_A_SIDE, _MANY_LETTERS = 0.8, 15, 15
_NO_PLACES = regex(
    f"{vocabulary.COUNTERS}|{vocabulary.START_NUMBERS}|{vocabulary.NOT_FINISHES}|^n(r|um)|index"
)


def counted_places(probe: Probe) -> Found:
    """A count from 1 down the rows is the place if some share one, or if another figure follows it."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()[:_MOST_COLUMNS]
    for at in free:
        if _NO_PLACES.search(keys[at]):
            continue
        places = first_figures(probe, at, Measure.PLACE)
        placed = np.isfinite(places)
        if placed.sum() < max(_FEWEST_ROWS, 0.5 * len(places)) or places[0] != 1:
            continue
        count = places[placed]
        level = np.append(False, count[1:] == count[:-1])
        if not ((count == np.arange(1, len(count) + 1)) | level).all() or 2 * level.sum() > len(count):
            continue
        others = (
            first_figures(probe, other, measure)[placed]
            for other in free
            for measure in (Measure.SCORE, Measure.TIME)
            if other != at and probe.kind(other) is not Kind.DATE and not re.search("id$|year", keys[other])
        )
        # R and pandas number the rows under a blank.
        numbered = at == 0 and not probe.sheet.headers[0] and all(probe.sheet.headers[1:])
        if level.any() or (
            not numbered and any(map(_follow_the_rows, others)) and not _is_alphabetical(probe)
        ):
            return {Measure.PLACE: [at]}
    return {}


def _is_alphabetical(probe: Probe) -> bool:
    """As a list of countries is, and no race's finishers are."""
    for at in probe.columns.unclaimed()[:_MOST_COLUMNS]:
        initials = [name[0] for name in probe.names(at) if name[:1].isalpha()]
        steps = [one <= other for one, other in pairwise(initials)]
        if (
            len(set(initials)) > _MANY_LETTERS
            and len(initials) > 2 * _MANY_LETTERS
            and sum(steps) > 0.8 * len(steps)
        ):
            return True
    return False


def _follow_the_rows(figures: Floats) -> bool:
    """Whether they rise or fall down the rows, and not by even steps as ids do."""
    given = figures[np.isfinite(figures)]
    steps = np.diff(given)
    if len(given) < max(_FEWEST_ROWS, 0.5 * len(figures)) or 2 * (steps == 1).sum() > len(steps):
        return False
    if given[0] <= 1 and np.isin(steps, (0, 1)).all():  # the ids of the rows' teams
        return False
    if len(set(given.tolist())) < min(_FEWEST_ROWS, len(given) - 1):
        return False
    ranks = np.unique(given, return_inverse=True)[1]
    related = len(given) >= _ENOUGH_ROWS and abs(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]) >= _RELATED
    return bool(related or (steps >= 0).all() or (steps <= 0).all())


def is_a_table(probe: Probe) -> bool:
    """A league table also has a name and a place on each row."""
    tallies = sum(
        bool(re.fullmatch(f"{vocabulary.TALLY_HEADER}|{vocabulary.HONOURS}", key))
        for key in probe.columns.keys
    )
    return tallies > 1 and not probe.columns.given("entrant")


def is_one_contest(probe: Probe, found: Found, guesses: Guesses) -> bool:
    """With no column for the contest, a name and a place on each row may be a saved ranking."""
    keys = probe.columns.keys
    if probe.columns.given("entrant"):
        return True
    raced = Measure.TIME in found or any(re.fullmatch(vocabulary.SIGNS_OF_A_RACE, key) for key in keys)
    raced &= Measure.PLACE in found  # then GP is the gender place
    ratings = [at for at, key in enumerate(keys) if re.fullmatch(".*rating|elo|mu|skill", key)]
    tallies = f"{vocabulary.TALLY_HEADER}|{vocabulary.APPEARANCES}"
    if not raced and any(re.fullmatch(tallies, key) for key in keys):
        return False
    # Ratings that go against the places are from before the race.
    if not raced and not all(_goes_against(probe, at, found.get(Measure.PLACE, [])) for at in ratings):
        return False
    # A poll has ranks too, but of teams, and a world ranking has points beside them.
    people = any(is_a_person(keys[at]) and keys[at] != "name" for at in entrant_columns(keys))
    people |= bool(probe.columns.partners) or not set(vocabulary.NAME_PARTS[1].split()).isdisjoint(keys)
    people &= not any(re.search(vocabulary.SIGNS_OF_A_RANKING, key) for key in keys)
    ranked = list(found) == [Measure.PLACE] and re.match("r(an)?k", keys[found[Measure.PLACE][0]])
    if ranked and not (raced or people or ratings):
        return False
    # Points among other figures are a player's statistics.
    alone = len(keys) <= 3 or any(re.fullmatch(vocabulary.STAKES, key) for key in keys)
    scores = found.get(Measure.SCORE, [])
    alone = alone or any(
        _adds_up_rounds(probe, at) or re.match("stableford|gross", keys[at]) or _orders_the_rows(probe, at)
        for at in scores
    )
    match = any(_halves_the_rows(probe, at) for at in found.get(Measure.WINNER, []))
    if not (found.keys() & {Measure.PLACE, Measure.TIME} or (scores and alone) or match):
        return False
    dates = (
        at for at in probe.columns.unclaimed() if probe.heads_contests(at) and probe.kind(at) is Kind.DATE
    )
    guesses.record(
        "all the rows are one contest",
        "no column tells contests apart",
        "--column game=HEADER",
        matters=Measure.TIME not in found
        or any(len(probe.sample(at)) > 1 for at in dates)
        or _lists_best_marks(probe)
        or (Measure.PLACE not in found and _rise_in_runs(probe, found[Measure.TIME][0])),
    )
    return True


def _lists_best_marks(probe: Probe) -> bool:
    """Beside a time, a year is the runner's birth. Beside a mark or a record, it is when that was set."""
    keys = probe.columns.keys
    years = (at for at, key in enumerate(keys) if key in ("year", "season"))
    return not {"mark", "record", "pb"}.isdisjoint(keys) and any(len(probe.sample(at)) > 1 for at in years)


def _halves_the_rows(probe: Probe, flag: int) -> bool:
    """As in one match between two sides."""
    flags = first_figures(probe, flag, Measure.WINNER)
    return bool(1 < (flags == 1).sum() == (flags == 2).sum() == len(flags) / 2 <= _MOST_IN_A_SIDE)


def _orders_the_rows(probe: Probe, score: int) -> bool:
    """As a heptathlon's does. Players' statistics are listed by points too, but have no score."""
    figures = probe.figures(score)
    falls = np.diff(figures[np.isfinite(figures)])
    listed = (falls < 0).sum() >= _ENOUGH_ROWS and (falls <= 0).all()
    return "score" in probe.columns.keys[score] and bool(listed)


def _adds_up_rounds(probe: Probe, total: int) -> bool:
    """As a quiz's total does: all the figures before it, or all the other points, with none missing."""
    keys = probe.columns.keys
    figures = [at for at in probe.columns.unclaimed() if at != total and probe.kind(at) is Kind.NUMBER]
    ways = [at for at in figures if at < total], [at for at in figures if re.search("point|pts", keys[at])]
    sums = (np.sum([probe.figures(at) for at in parts], axis=0) for parts in ways if len(parts) >= 3)
    return "total" in keys[total] and any(
        np.isclose(each, probe.figures(total)).mean() > 0.9 for each in sums
    )


def _goes_against(probe: Probe, rating: int, place: list[int]) -> bool:
    if not place:
        return False
    places, ratings = (
        first_figures(probe, place[0], Measure.PLACE),
        first_figures(probe, rating, Measure.SCORE),
    )
    steps = steps_along(
        np.zeros(len(places), np.intp), places, ratings, np.isfinite(places) & np.isfinite(ratings)
    )
    return bool(20 * min((steps > 0).sum(), (steps < 0).sum()) > len(steps))


def _rise_in_runs(probe: Probe, times: int) -> bool:
    """Times that rise in several runs are listed by class, and each class may have had its own course."""
    seconds = figures_in(probe.sheet.column(times), Measure.TIME)
    falls = np.diff(seconds[np.isfinite(seconds)]) < 0
    return bool(0 < 3 * falls.sum() <= len(falls))

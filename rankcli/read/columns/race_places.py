"""Which column has a race's places, where its contests show more than the headers do."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.numerics.keys import (
    as_index,
    dissenters,
    identify,
    in_order,
    least,
    occurrence,
    repeat_count,
    steps_along,
    totals,
)
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import Found, figures_in, fits, measures_named
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import FEW_REPEATS, Entrants
from rankcli.read.columns.race_search import is_a_score, worded_places
from rankcli.read.values.finishes import Measure
from rankcli.text import listing

# Correlations of two orders within contests.
SAME_ORDER, _RELATED = 0.95, 0.5
_MANY_UPSETS, _FEW_MIXED = 0.15, 0.03
_FEWEST_STEPS = 6


def is_vague(probe: Probe, column: int) -> bool:
    return bool(re.fullmatch("(player)?(pos(ition)?|rank(ing)?)", probe.columns.keys[column]))


def with_true_places(probe: Probe, found: Found, contest: Ints, rows: Bools, guesses: Guesses) -> Found:
    """Places come before a score or a time, even under a header that only has a word for them."""
    if Measure.PLACE in found:
        return _with_overall_places(probe, found, contest, rows, guesses)
    (measure, (column, *_)), *_ = found.items()
    if measure is Measure.WINNER:
        return _with_winning_score(probe, found, contest, rows, guesses)
    sheet, merits, worded = probe.sheet, {}, worded_places(probe)
    figures = figures_in(sheet.column(column), measure)
    sizes = np.bincount(contest[rows], minlength=contest.max() + 1)[contest]
    for at in worded or _unworded(probe):
        places = figures_in(sheet.column(at), Measure.PLACE)
        placed = rows & np.isfinite(places)
        if at == column or 2 * placed.sum() < rows.sum():
            continue
        # A file may have only some of the field.
        if (places <= sizes)[placed].mean() < 0.9 and not (
            worded and correlation(places, figures, contest, placed) > SAME_ORDER
        ):
            continue
        if _are_often_shared(places, contest, placed) and not _are_ties(places, figures, contest, placed):
            continue  # they count within a side or a class
        if worded:
            # A best lap may go against any places.
            keys = probe.columns.keys
            plain = re.search(vocabulary.PLAINLY_PLACES, keys[at]) or re.match(
                "bestlap|laptime", keys[column]
            )
            merits[at] = correlation(places, figures, contest, placed) + _RELATED * bool(plain)
        else:
            merits[at] = _settles_ties(places, figures, contest, placed & np.isfinite(figures))
    if not merits or merits[best := max(merits, key=merits.__getitem__)] < _RELATED:
        return found
    guesses.record(
        f"column {sheet.title(best)} is place, and comes before column {sheet.title(column)}",
        "it counts from 1 in each contest",
        column_flag(sheet, measure.value, column),
        column_flag(sheet, "place", best),
    )
    return {Measure.PLACE: [best], **found}


def has_overall_places(probe: Probe, entrants: Entrants, contest: Ints) -> bool:
    """Whether places repeat and entrants do not, and another column orders each whole field by its times."""
    if entrants.time is None or entrants.place is None:
        return False
    if entrants.faults(contest) <= FEW_REPEATS or entrants.repeats(contest) > FEW_REPEATS:
        return False
    timed = entrants.rows & np.isfinite(entrants.time)
    for at in (at for at in probe.columns.unclaimed() if fits(probe, [at], Measure.PLACE, "rank")):
        overall = figures_in(probe.sheet.column(at), Measure.PLACE)
        both = timed & np.isfinite(overall) & np.isfinite(entrants.place)
        steps = steps_along(contest, overall, entrants.time, both)
        own = entrants.place[in_order(contest, overall, both)]
        # A row's number runs through one race and then the next, where classes are mixed.
        mixed = ((np.diff(own) < 0) & (own[1:] > 1)).sum() > _FEW_MIXED * len(own)
        if mixed and (steps >= 0).sum() > SAME_ORDER * (timed.sum() - len(np.unique(contest[timed]))):
            return True
    return False


def _with_overall_places(probe: Probe, found: Found, contest: Ints, rows: Bools, guesses: Guesses) -> Found:
    """A place that many share, at different times, counts within a class. Another column has the race's."""
    sheet, column = probe.sheet, found[Measure.PLACE][0]
    places = figures_in(sheet.column(column), Measure.PLACE)
    placed = rows & np.isfinite(places)
    repeated = probe.columns.keys.count(probe.columns.keys[column]) > 1  # one for each split
    if not (_are_often_shared(places, contest, placed) or (repeated and Measure.TIME in found)):
        return found
    others: Found = {measure: columns for measure, columns in found.items() if measure is not Measure.PLACE}
    times = figures_in(sheet.column(found[Measure.TIME][0]), Measure.TIME) if Measure.TIME in found else None
    if times is not None and not _upsets(places, times, contest, placed):
        return found
    for at in probe.columns.unclaimed():
        if at == column or not fits(probe, [at], Measure.PLACE):
            continue
        overall = figures_in(sheet.column(at), Measure.PLACE)
        both = placed & np.isfinite(overall)
        if both.sum() < 0.9 * placed.sum() or _are_often_shared(overall, contest, both):
            continue
        if times is None:
            # Partners share a place too, but never one that is better than that of someone ahead.
            falls = steps_along(contest, overall, places, both, level=True) < 0
            worded = any(measure is Measure.PLACE for measure, _ in measures_named(probe.columns.keys[at]))
            fitting = bool(worded and falls.any() and (overall >= places)[both].all())
        else:
            fitting = correlation(overall, times, contest, both) > SAME_ORDER
        if fitting:
            part, why = (
                ("split", "it follows the times")
                if repeated
                else ("class", "many entrants share each of those")
            )
            claim = f"column {sheet.title(at)} is place, and column {sheet.title(column)} is within a {part}"
            flags = column_flag(sheet, "place", column), column_flag(sheet, "place", at)
            guesses.record(claim, why, *flags)
            return {Measure.PLACE: [at], **others}
    # A relay's runners share a place too, but no column parts them so that it follows their times.
    classes = (identify(contest, sheet.column(at).codes) for at in probe.columns.unclaimed())
    if times is None or not any(
        4 * (each.max() + 1) <= 3 * placed.sum()
        and 20 * repeat_count(each[placed], places[placed].astype(np.intp)) <= placed.sum()
        and not _upsets(places, times, each, placed)
        for each in classes
    ):
        return found
    claim = f"the times give the order, and column {sheet.title(column)} is within a class"
    flags = column_flag(sheet, "place", column), column_flag(sheet, "time", found[Measure.TIME][0])
    guesses.record(claim, "entrants with different times share a place", *flags)
    return others


def _upsets(places: Floats, times: Floats, contest: Ints, rows: Bools) -> bool:
    """Whether a longer time has a better place more often than penalties would explain."""
    steps = steps_along(contest, times, places, rows & np.isfinite(times))
    return bool((steps < 0).sum() > _MANY_UPSETS * len(steps))


def _are_ties(places: Floats, figures: Floats, contest: Ints, rows: Bools) -> bool:
    """Whether those who share a place have the same figure too, as golfers do."""
    unequal = dissenters(identify(contest, places), identify(figures), rows)
    return bool(unequal.sum() <= _MANY_UPSETS * rows.sum())


def _are_often_shared(places: Floats, contest: Ints, rows: Bools) -> bool:
    own = as_index(rows)
    return bool(4 * repeat_count(contest[own], (2 * places[own]).astype(np.intp)) > rows.sum())


def _with_winning_score(probe: Probe, found: Found, contest: Ints, rows: Bools, guesses: Guesses) -> Found:
    """A score in which the one winner is always best, or always least, orders the losers too."""
    sheet, scores = probe.sheet, []
    won = rows & (figures_in(sheet.column(found[Measure.WINNER][0]), Measure.WINNER) == 1)
    if not 2 < won.sum() < 0.4 * rows.sum():
        return found
    worded = [at for at in probe.columns.unclaimed() if is_a_score(probe, at)]
    stems = [re.sub(r"\d+", "0", probe.columns.keys[at]) for at in worded]
    rounds = [at for at, stem in zip(worded, stems, strict=True) if "0" in stem and stems.count(stem) > 1]
    for at in (at for at in worded if at not in rounds):
        figures = figures_in(sheet.column(at), Measure.SCORE)
        scores += [at for each in (figures, -figures) if are_least(won, each, contest, rows)]
    if rounds and not scores:
        why = f"no column adds up {listing(map(sheet.title, rounds))}"
        guesses.record("those who did not win are level", why, "a column called Total")
    if len(scores) != 1:
        return found
    flags = column_flag(sheet, "ignore", scores[0]), column_flag(sheet, "score", scores[0])
    guesses.record(f"column {sheet.title(scores[0])} is score", "the winner always leads in it", *flags)
    return {Measure.SCORE: scores, **found}


def are_least(won: Bools, figures: Floats, contest: Ints, rows: Bools) -> bool:
    """Whether the winners have each contest's least figure, and few others do."""
    leads = rows & (figures == least(contest, np.where(rows, figures, np.nan)))
    return bool(np.isfinite(figures[rows]).all() and leads[won].all() and leads.sum() <= 1.2 * won.sum())


def _unworded(probe: Probe) -> list[int]:
    return [
        at
        for at in probe.columns.unclaimed()
        if probe.mostly(at, lambda cell: cell[0].isdecimal())
        and (key := probe.columns.keys[at])
        and not re.search(f"{vocabulary.COUNTERS}|{vocabulary.NOT_FINISHES}|{vocabulary.ROW_NUMBERS}", key)
        and fits(probe, [at], Measure.PLACE, "rank")
    ]


def _settles_ties(places: Floats, figures: Floats, contest: Ints, rows: Bools) -> bool:
    """Whether they part level entrants, and hardly ever go against the figures."""
    steps = steps_along(contest, places, figures, rows)
    against, along = sorted([(steps < 0).sum(), (steps > 0).sum()])
    return bool(along >= max(_FEWEST_STEPS, 30 * against) and not steps.all())


def correlation(ours: Floats, theirs: Floats, contest: Ints, rows: Bools) -> float:
    """Of the orders within contests, in either direction."""
    rows = rows & np.isfinite(theirs)
    contest, ranks = contest[rows], []
    for figures in (ours[rows], theirs[rows]):
        order, rank = np.lexsort((figures, contest)), np.empty(len(contest))
        rank[order] = occurrence(contest[order])
        ranks.append(rank - totals(contest, rank)[contest] / np.bincount(contest)[contest])
    return abs(float(ranks[0] @ ranks[1])) / max(float(ranks[0] @ ranks[0]), 1)

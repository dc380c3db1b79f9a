"""Figures under a header such as Position or Result that may be seats, lanes or points."""

from __future__ import annotations

import re

from rankcli.errors import DataError
from rankcli.lazy import Bools, Ints, np
from rankcli.numerics.keys import in_order, steps_along
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import RESULT, Found, figures_in, measures_named
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_places import SAME_ORDER, correlation, is_vague
from rankcli.read.columns.race_search import is_a_score, worded_places
from rankcli.read.values.finishes import NOT_FINISHED, Measure

_UNRELATED, _LOOSELY, _MOSTLY_UPSETS = 0.3, 0.4, 0.35
_FEWEST_ENTRIES, _FEWEST_STEPS, _OPENING = 20, 6, 2000


def note_doubts(probe: Probe, found: Found, contest: Ints, rows: Bools, guesses: Guesses) -> None:
    if Measure.PLACE in found and (doubt := _doubt(probe, found, contest, rows)):
        sheet, column = probe.sheet, found[Measure.PLACE][0]
        guesses.record(f"column {sheet.title(column)} is place", *doubt, column_flag(sheet, "place", column))


def _doubt(probe: Probe, found: Found, contest: Ints, rows: Bools) -> tuple[str, str] | None:
    """Why figures that may be points or lanes pass for places, and the flag for the other reading."""
    sheet, column = probe.sheet, found[Measure.PLACE][0]
    pair = len(values := probe.sample(column)) == 2 and all(map(str.isdecimal, values))
    if pair and list(found) == [Measure.PLACE] and RESULT.fullmatch(probe.columns.keys[column]):
        return "1 is more often first than a loser's point", column_flag(sheet, "score", column)
    if Measure.TIME not in found or not re.fullmatch("pos(ition)?", probe.columns.keys[column]):
        return None
    time, rows = found[Measure.TIME][0], rows & (np.arange(len(rows)) < _OPENING)
    places, times = (
        figures_in(sheet.column(column), Measure.PLACE),
        figures_in(sheet.column(time), Measure.TIME),
    )
    steps = steps_along(contest, places, times, rows & np.isfinite(places) & np.isfinite(times))
    if len(steps) < _FEWEST_STEPS or (steps < 0).mean() < _MOSTLY_UPSETS:
        return None
    return f"a handicap may be why it goes against column {sheet.title(time)}", column_flag(
        sheet, "time", time
    )


def with_non_finishers_placed(probe: Probe, found: Found, rows: Bools, guesses: Guesses) -> Found:
    """Of Place and Rank, one may say DNF where the other goes on counting, as far as each got."""
    sheet, place, keys = probe.sheet, found[Measure.PLACE][0], probe.columns.keys
    rivals = [at for at in probe.columns.unclaimed() if at != place and keys[at] in vocabulary.PLACES]
    if not (rivals and any(re.fullmatch(vocabulary.LAPS, key) for key in keys)):
        return found
    own = figures_in(sheet.column(place), Measure.PLACE)
    placed, stopped = rows & np.isfinite(own), rows & (own == NOT_FINISHED)
    for at in rivals if stopped.sum() > 1 else ():
        other = figures_in(sheet.column(at), Measure.PLACE)
        if (other == own)[placed].all() and np.isfinite(other[stopped]).all():
            claim = f"column {sheet.title(at)} is place, and not column {sheet.title(place)}"
            flags = column_flag(sheet, "place", place), column_flag(sheet, "place", at)
            guesses.record(claim, "it also places those who did not finish", *flags)
            return found | {Measure.PLACE: [at]}
    return found


def with_agreeing_places(probe: Probe, found: Found, contest: Ints, rows: Bools, guesses: Guesses) -> Found:
    """Of Pos and Rank, one may be the seat or the lane. The other follows the score or the time."""
    sheet, place = probe.sheet, found[Measure.PLACE][0]
    measure = next((each for each in (Measure.TIME, Measure.SCORE) if each in found), None)
    # A Time Rank follows the times in a handicap race too, where it is not the result.
    rivals = [
        at for at in worded_places(probe) if at != place and probe.columns.keys[at] in vocabulary.PLACES
    ]
    if not (measure and rivals and is_vague(probe, place)):
        return found
    figures, rows = (
        figures_in(sheet.column(found[measure][0]), measure),
        rows & (np.arange(len(rows)) < _OPENING),
    )

    def agreement(column: int) -> float:
        places = figures_in(sheet.column(column), Measure.PLACE)
        return correlation(places, figures, contest, rows & np.isfinite(places))

    if agreement(best := max(rivals, key=agreement)) <= SAME_ORDER or agreement(place) > _LOOSELY:
        return found
    claim = f"column {sheet.title(best)} is place, and not column {sheet.title(place)}"
    evidence = f"it follows column {sheet.title(found[measure][0])}"
    guesses.record(claim, evidence, column_flag(sheet, "place", place), column_flag(sheet, "place", best))
    return found | {Measure.PLACE: [best]}


def refuse_seats(probe: Probe, found: Found, contest: Ints, rows: Bools) -> None:
    """A position that has nothing to do with the score may be a seat, and a rank a place in a table."""
    sheet, keys, place = probe.sheet, probe.columns.keys, found[Measure.PLACE][0]
    # Under an unknown header, any count from 1 may be the order of play.
    unknown = not measures_named(keys[place]) and place not in worded_places(probe)
    worded = found.get(Measure.SCORE) or [
        at for at in probe.columns.unclaimed() if unknown and is_a_score(probe, at)
    ]
    if len(worded) != 1 or Measure.TIME in found or not (unknown or is_vague(probe, place)):
        return
    if not re.search("score|vp|victory|points", keys[score := worded[0]]):
        return
    places, scores = (
        figures_in(sheet.column(place), Measure.PLACE),
        figures_in(sheet.column(score), Measure.SCORE),
    )
    rows = rows & np.isfinite(places) & np.isfinite(scores)
    if rows.sum() < _FEWEST_ENTRIES or correlation(places, scores, contest, rows) > (
        SAME_ORDER if unknown else _UNRELATED
    ):
        return
    # A club's games may be won by high scores and by low ones.
    ranked = in_order(contest, places, rows)
    steps = np.diff(scores[ranked]) * (np.diff(contest[ranked]) == 0)
    rises, falls = (np.bincount(contest[ranked][1:], each) > 0 for each in (steps > 0, steps < 0))
    if (4 if unknown else 2) * (rises & falls).sum() > (rises | falls).sum():
        raise DataError(
            f"In {sheet.name}, the order of column {sheet.title(place)} has nothing to do with column "
            f"{sheet.title(score)}. Say which is the result: {column_flag(sheet, 'place', place)} or "
            f"{column_flag(sheet, 'score', score)}"
        )

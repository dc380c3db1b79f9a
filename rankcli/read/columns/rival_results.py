"""Which of a race's times and scores is its result, where no places say."""

from __future__ import annotations

import re

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np, regex
from rankcli.numerics.keys import steps_along
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import (
    Found,
    entrant_columns,
    figures_in,
    fits,
    measures_named,
)
from rankcli.read.columns.plain_headers import spelt_out
from rankcli.read.columns.probe import Probe
from rankcli.read.values.finishes import Measure

_MODELS, _FRACTION = ("model", "method", "algorithm", "classifier"), regex(r"\d+\.\d")
_FEWEST_STEPS, _MANY_UPSETS = 6, 0.3


def with_listed_result(probe: Probe, found: Found, contest: Ints, rows: Bools, guesses: Guesses) -> Found:
    """Results are listed from the winner down, so a net score or a final time may overrule the raw one."""
    sheet, (measure, (column, *_)) = probe.sheet, next(iter(found.items()))
    if measure is Measure.TIME and _ranks_models(probe):
        if Measure.SCORE in found:
            return {Measure.SCORE: found[Measure.SCORE]} | found
        _refuse_running_times(probe, column)
    if re.search(vocabulary.BY_HANDICAP, probe.columns.keys[column]):
        return found  # boats are as often listed as they crossed the line
    taken = {column, *found.get(Measure.WINNER, ())}
    if not (rivals := [(each, at) for each, at in _results(probe) if at not in taken]):
        return found

    def steps(measure: Measure, column: int, order: Floats) -> Floats:
        figures = figures_in(sheet.column(column), measure)
        return steps_along(contest, order, figures, rows & np.isfinite(figures) & np.isfinite(order))

    listing = np.arange(sheet.length) * 1.0
    # A side's score is shared, and its players may be listed by their own.
    if _run_one_way(own := steps(measure, column, listing)) or 4 * (own == 0).sum() > len(own):
        return found
    for other, at in rivals:
        if _run_one_way(own := steps(other, at, listing)) and np.count_nonzero(own) >= _FEWEST_STEPS:
            if other is Measure.TIME and (own < 0).any():
                continue
            claim = f"column {sheet.title(at)} is {other.value}, and not column {sheet.title(column)}"
            flags = column_flag(sheet, measure.value, column), column_flag(sheet, other.value, at)
            guesses.record(claim, "the rows are in its order", *flags)
            return {other: [at]} | {each: at for each, at in found.items() if each is Measure.WINNER}
    if measure is Measure.TIME and Measure.SCORE in found and Measure.WINNER not in found:
        score = found[Measure.SCORE][0]
        along = steps(Measure.SCORE, score, figures_in(sheet.column(column), measure))
        if len(along) >= _FEWEST_STEPS and min((along > 0).mean(), (along < 0).mean()) > _MANY_UPSETS:
            raise DataError(
                f"In {sheet.name}, column {sheet.title(score)} has nothing to do with column "
                f"{sheet.title(column)}. Say which is the result: {column_flag(sheet, 'score', score)} or "
                f"{column_flag(sheet, 'time', column)}"
            )
    for _, at in [each for each in rivals if re.match("nett?(score)?$", probe.columns.keys[each[1]])][:1]:
        claim = f"column {sheet.title(column)} is {measure.value}, and not column {sheet.title(at)}"
        flags = column_flag(sheet, "score", at), column_flag(sheet, measure.value, column)
        guesses.record(claim, "the rows are in the order of neither", *flags)
    return found


def _ranks_models(probe: Probe) -> bool:
    return any(probe.columns.keys[at] in _MODELS for at in entrant_columns(probe.columns.keys)[:1])


def _refuse_running_times(probe: Probe, column: int) -> None:
    """In a benchmark, how long a model took is seldom the result if there is another figure."""
    sheet = probe.sheet
    others = [at for at in probe.columns.unclaimed() if at != column and not probe.heads_contests(at)]
    if any(probe.mostly(at, _FRACTION.match) for at in others):
        raise DataError(
            f"Cannot tell whether column {sheet.title(column)} of {sheet.name} is the result. If so, add "
            f"{column_flag(sheet, 'time', column)}; if not, add --column score=HEADER."
        )


def _results(probe: Probe) -> list[tuple[Measure, int]]:
    """The columns that could be the time or the score of a whole contest."""
    found = []
    for at in probe.columns.unclaimed():
        key, words = probe.columns.keys[at], " ".join(spelt_out(probe.sheet.headers[at]))
        named = dict(measures_named(key))
        worded = named or re.search(f"{vocabulary.FINISH_WORDS}|{vocabulary.RACE_SCORE_WORDS}", words)
        if worded and not re.search(vocabulary.NOT_FINISHES, words) and not key.startswith("start"):
            timed = probe.mostly(at, lambda cell: ":" in cell) or list(named) == [Measure.TIME]
            measure = Measure.TIME if timed else Measure.SCORE
            found += [(measure, at)] * fits(probe, [at], measure, key)
    return found


def _run_one_way(steps: Floats) -> bool:
    return bool(20 * min((steps > 0).sum(), (steps < 0).sum()) <= np.count_nonzero(steps))

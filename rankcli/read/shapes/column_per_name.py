"""A row for each contest and a column for each name, with a result where that entrant took part."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from rankcli.lazy import np
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.headers import SINGLES, STAT_OF, words_of
from rankcli.read.columns.measures import fits, measures_named
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.column_per_entrant import measure_of, winner_among
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.values.finishes import Measure
from rankcli.read.values.kinds import Kind
from rankcli.text import listing, squash

# Max, Min, Ace and Di are names as well as words, so only the plainest count.
_NOT_NAMES = frozenset(
    {
        *(word for words in (*SINGLES.values(), STAT_OF) for word in words if len(word) > 2),
        *vocabulary.RACE_FILE["entrant"].split(),
        *vocabulary.NOT_ENTRANTS.split(),
    }
)
_FIGURES = (Measure.SCORE, Measure.PLACE, Measure.TIME)
# Beside one of these, the figures are that entrant's statistics.
_ENTRANT = r"(.*team|home|away|visitor|opponent|opp|player|driver|model|school|club)(name)?\d?|name"
_ABOUT_A_CONTEST = f"{vocabulary.CONTEST_HEADER}|.*(note|comment|winner|location|venue|host).*|place|month"


def from_columns_of_names(probe: Probe, guesses: Guesses) -> RaceTable | None:
    sheet, forced = probe.sheet, probe.columns.given("entrant")
    columns = forced or _name_columns(probe)
    if not columns:
        return None
    measure = measure_of(probe, columns)
    headers = [sheet.headers[at] for at in columns]
    # JSON's scores.Ana and scores.Ben.
    prefix = re.sub("[^.]*$", "", os.path.commonprefix(headers))  # noqa: RUF071
    names = Cells.alike(sheet, columns, [header.removeprefix(prefix) for header in headers])
    if not forced:
        claim = f"{listing(names.labels.values)} are entrants, with their {measure.value}s below them"
        flags = "--column ignore=HEADER", column_flag(sheet, "entrant", *columns)
        guesses.record(claim, "those headers are no words that rank knows", *flags)
    results, roles = {measure: Cells.of(sheet, columns)}, [("entrant", at) for at in columns]
    if winner := winner_among(probe, columns, names):
        results[Measure.WINNER], roles = winner, [*roles, ("winner", winner.columns[0])]
    contests = np.arange(sheet.length)
    return RaceTable(sheet, probe.columns, guesses, contests, names, results, roles, blank_is_absent=True)


def _name_columns(probe: Probe) -> list[int]:
    """Any table of figures has this shape, so something must show that its rows are contests."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    figures = [
        at
        for at in free
        if probe.kind(at) is not Kind.DATE and any(fits(probe, [at], each) for each in _FIGURES)
    ]
    names = [at for at in figures if _is_a_name(probe.sheet.headers[at])]
    if len(names) < 3 or 2 * len(names) < len(figures) or _are_running_totals(probe, names):
        return []
    texts = [at for at in free if at not in figures and probe.kind(at) is Kind.TEXT]
    unknown = [at for at in texts if not re.fullmatch(_ABOUT_A_CONTEST, keys[at])]
    headers = {probe.sheet.headers[at] for at in names}
    if len(unknown) > 1 or any(
        re.fullmatch(_ENTRANT, keys[at]) or headers & set(probe.sample(at)) for at in unknown
    ):
        return []
    contests = any(
        re.fullmatch(vocabulary.CONTEST_HEADER, keys[at]) or probe.kind(at) is Kind.DATE for at in free
    )
    absences = sum(not all(row) for row in zip(*map(probe.cells, names), strict=True) if any(row))
    signs = contests + (absences > 0) + (measure_of(probe, names) is Measure.PLACE)
    return names if signs > len(unknown) else []


def _is_a_name(header: str) -> bool:
    name = header.rpartition(".")[2] if re.match(r"[a-z]+\.", header) else header
    key, words = squash(name), words_of(name)
    if not any(map(str.isalpha, key)) or re.search("[%(/]", name):
        return False
    if re.fullmatch(r"(player|team|p|model)(\d+|[a-h])", key):
        return True
    known = re.fullmatch(f"{vocabulary.CONTEST_HEADER}|{vocabulary.GOLF_HEADER}|[a-z]{{1,2}}\\d+", key)
    return not (
        known
        or measures_named(key)
        or key in _NOT_NAMES
        or (len(words) > 1 and _NOT_NAMES.intersection(words))
    )


def _are_running_totals(probe: Probe, columns: Sequence[int]) -> bool:
    steps = np.diff([probe.figures(at) for at in columns])
    return bool((steps > 0).sum() > 12 and not (steps < 0).any())

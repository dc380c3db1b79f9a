"""A row for each entrant and a column for each contest, as a regatta's or a benchmark's table has."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from operator import mul

from rankcli.lazy import Bools, Floats, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.entrant_search import are_whole_names
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.headers import words_of
from rankcli.read.columns.measures import (
    entrant_columns,
    first_figures,
    fits,
    forced_measures,
    measures_named,
)
from rankcli.read.columns.probe import Probe
from rankcli.read.rows.damage import checked_for_damage
from rankcli.read.shapes.name_headers import split_measure, was_away
from rankcli.read.shapes.partners import join_partners
from rankcli.read.shapes.race_sides import crew_of
from rankcli.read.shapes.race_table import RaceTable, stacked
from rankcli.read.values.finishes import Measure, measure_in
from rankcli.read.values.kinds import Kind, is_a_date
from rankcli.text import listing

_FEW_REPEATS, _FEWEST_PAIRED = 0.2, 4


def from_columns_of_contests(probe: Probe, guesses: Guesses) -> RaceTable | None:
    sheet, columns = probe.sheet, probe.columns
    names, given = columns.given("entrant") or entrant_columns(columns.keys), columns.given("game")
    names = names or [0] * (any(columns.keys) and not columns.keys[0] and probe.kind(0) is Kind.TEXT)
    people = (at for at in columns.unclaimed() if probe.kind(at) is Kind.TEXT and are_whole_names(probe, at))
    names = names or list(islice(people, 1))
    if not names or forced_measures(probe):
        return None
    fleets = [at for at in columns.unclaimed() if re.fullmatch(vocabulary.FLEETS, columns.keys[at])]
    fields = [_Field(probe, names[0], fleet) for fleet in [[], *([at] for at in fleets if not given)]]
    # A sailor who changed boats has a row for each.
    for field in sorted(
        (each for each in fields if each.repeats <= _FEW_REPEATS), key=lambda each: each.repeats > 0
    ):
        races, header, evidence = (given, "contest", "") if given else _likely_contests(probe, field)
        if len(races) > 1 and fits(probe, races, field.measure(races)) and not field.meet_themselves(races):
            break
    else:
        return None
    if not given:
        apart = "".join(f" for each {sheet.title(at)}" for at in field.fleet)
        claim = f"{listing(map(sheet.title, races))} are contests{apart}"
        flags = "other --column flags", "" if field.fleet else column_flag(sheet, "game", *races)
        guesses.record(claim, evidence, *flags, matters=header != "round" or bool(field.fleet))
    return _by_entry(field, races, header, guesses)


@dataclass(frozen=True)
class _Field:
    """The column of entrants, and none or one that parts them into fleets."""

    probe: Probe
    names: int
    fleet: Sequence[int]

    def by_fleet(self, cells: Sequence[str]) -> list[list[str]]:
        groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for cell, *fleet in zip(cells, *map(self.probe.cells, self.fleet), strict=True):
            groups[tuple(fleet)] += [cell] * bool(cell)
        return list(groups.values())

    @cached_property
    def repeats(self) -> float:
        """The share of rows whose entrant is in its fleet already."""
        fleets = self.by_fleet(self.probe.names(self.names))
        return sum(len(names) - len(set(names)) for names in fleets) / max(sum(map(len, fleets)), 1)

    def meet_themselves(self, races: Sequence[int]) -> bool:
        """Whether an entrant has two places in one race, or two rows of anything but places."""
        if not self.repeats:
            return False
        if self.measure(races) is not Measure.PLACE:
            return True
        for at in races:
            finished = np.isfinite(first_figures(self.probe, at, Measure.PLACE)).tolist()
            placed = list(map(mul, self.probe.names(self.names), finished))
            if any(len(set(names)) < len(names) for names in self.by_fleet(placed)):
                return True
        return False

    def measure(self, races: Sequence[int]) -> Measure:
        contests = [cells for at in races for cells in self.by_fleet(self.probe.cells(at))]
        measure = measure_in(contests, len(self.probe.cells(self.names)))
        return Measure.SCORE if measure is Measure.PLACE and self._lead_with_most(races) else measure

    def _lead_with_most(self, races: Sequence[int]) -> bool:
        """Points from 8 down to 1 look like places, but the table then opens with the greatest sum."""
        steps = self._steps_in_total(races)
        return bool((steps < 0).sum() > 1 and not (steps > 0).any())

    def may_be_points(self, races: Sequence[int]) -> bool:
        """A table of places that adds them up would open with the least sum."""
        return not self.fleet and bool((self._steps_in_total(races) < 0).mean() > 0.25)

    def _steps_in_total(self, races: Sequence[int]) -> Floats:
        """From each row to the next, in a column that adds up the `races`. With none, a single 0."""
        figures = np.array([first_figures(self.probe, at, Measure.PLACE) for at in races])
        sums = np.where(np.isfinite(figures), figures, 0).sum(axis=0)
        totals = (self.probe.figures(at) for at in self.probe.columns.unclaimed() if at not in races)
        summed = min(figures.shape) > 1 and any(np.array_equal(each, sums) for each in totals)
        return np.diff(sums) if summed else np.zeros(1)


def _by_entry(field: _Field, races: Sequence[int], header: str, guesses: Guesses) -> RaceTable:
    """With a row for each cell."""
    sheet, measure = field.probe.sheet, field.measure(races)
    if measure is Measure.PLACE and field.probe.numeric(races[0]):
        reading = guesses.choose(
            "winner", "low-score", "the figures look like places", field.may_be_points(races)
        )
        measure = measure if reading == "low-score" else Measure.SCORE
    if (crew := crew_of(field.probe))[:1] == [field.names]:
        sheet = join_partners(sheet, replace(field.probe.columns, partners=(tuple(crew),)), guesses)
    sheet = checked_for_damage(sheet, [field.names], races)
    row = np.tile(np.arange(sheet.length), len(races))
    race = np.repeat(np.arange(len(races)), sheet.length)
    contest = identify(race, *(sheet.column(at).codes[row] for at in field.fleet))
    cells = [
        sheet.column(field.names).take(row),
        Labels(race, [sheet.headers[at] for at in races]),
        Labels.join([sheet.column(at) for at in races]),
    ]
    headers = [sheet.headers[field.names], header, measure.value]
    facts = {
        header: partial(lambda at: sheet.column(at).take(row), at)
        for at, header in enumerate(sheet.headers)
        if header and at not in races
    }
    return replace(
        stacked(sheet, guesses, contest, cells, headers, measure), facts=facts, blank_is_absent=True
    )


def _likely_contests(probe: Probe, field: _Field) -> tuple[list[int], str, str]:
    """The columns, a header for what theirs are, and the evidence."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    # One race has places by class and at each split, but also a time.
    timed = any(measure is Measure.TIME for at in free for measure, _ in measures_named(keys[at]))
    numbered = probe.columns.headed(vocabulary.RACE_COLUMN)
    numbered = [
        at for at in free if re.fullmatch(vocabulary.PLACE_IN_A_RACE, keys[at]) and not timed
    ] or numbered
    # Unlike the stages of one race, each of these may be missed.
    times = [at for at in free if re.fullmatch(f"{vocabulary.RACE_COLUMN}time", keys[at]) and not timed]
    if len(times) > 1 and all(re.match("race|event|week", keys[at]) for at in times):
        return times, "contest", "their headers are numbered races"
    if len(times) > 2 and _are_missed(_took_part(probe, times)):
        return times, "contest", "their headers are numbered, and entrants miss some of them"
    if len(numbered) > 1 and all(_pairs_the_rows(probe, at) for at in numbered):
        return [], "", ""
    if len(numbered) > 1 and field.measure(numbered) is Measure.PLACE:
        return numbered, "round", "their headers are numbered and their cells are places"
    # Rounds and holes add up to one result, but games and weeks each have their own.
    games = [at for at in free if re.fullmatch(vocabulary.SCORE_IN_A_GAME, keys[at])]
    if len(games) > 1 and set(numbered) <= set(games):
        return numbered or games, "game", "their headers are numbered games"
    # A jumper may foul or pass an attempt, and only the best counts.
    attempts = timed or any(re.match("best|mark|result", keys[at]) for at in free)
    if len(numbered) > 2 and not attempts and _are_missed(_took_part(probe, numbered)):
        return numbered, "contest", "their headers are numbered, and entrants miss some of them"
    if len(numbered) > 1:
        return [], "", ""
    dated = [at for at in free if is_a_date(probe.sheet.headers[at])]
    titled = [
        at for at in free if re.match(r"\d{4}-\d\d-\d\d\W+\w", probe.sheet.headers[at]) and probe.sample(at)
    ]
    if len(titled) > max(2, len(dated)) and field.measure(titled) is Measure.PLACE:
        return titled, "contest", "their headers open with dates and their cells are places"
    if len(dated) > 2:
        # Ratings and running totals are kept by date too, but nobody misses a week of those.
        filled = _took_part(probe, dated)
        absences = (filled[:-1] & ~filled[1:]).any()
        contests = absences or field.measure(dated) is Measure.PLACE
        return dated * bool(contests), "date", "their headers are dates"
    years = [at for at in free if re.fullmatch(vocabulary.YEARS, keys[at]) and probe.sample(at)]
    # A year's figure is as often a total, or a statistic.
    if len(years) > 2 and field.measure(years) is not Measure.SCORE and _are_missed(_took_part(probe, years)):
        return years, "season", "their headers are years, and entrants miss some of them"
    if not timed and (titled := _titled_places(probe)) and field.measure(titled) is Measure.PLACE:
        return titled, "contest", "each header has a title and a word for a place"
    if parts := _parts_of_a_season(probe):
        return parts, "contest", "they add up to a total, and entrants miss some of them"
    others = [at for at in free if keys[at] and not re.search(vocabulary.NOT_CONTESTS, keys[at])]
    others = [at for at in others if keys[at] not in vocabulary.PLACES]
    fewest = max(3, len(free) / 2)
    if timed or len(set(others) - {field.names}) < fewest:
        return [], "", ""
    places = [at for at in others if field.measure([at]) is Measure.PLACE]
    if len(places) < fewest:
        return [], "", ""
    between = [at for at in others if places[0] <= at <= places[-1]]
    return between, "contest", "their cells are places"


def _titled_places(probe: Probe) -> list[int]:
    """`Spa Pos` and `2024 Place`. A class, a leg or an apparatus has places too, within one contest."""
    split = {at: split_measure(probe.sheet.headers[at]) for at in probe.columns.unclaimed()}
    titles = {
        at: " ".join(words_of(title)) for at, (title, word) in split.items() if word in vocabulary.PLACES
    }
    if len(titles) < 3 or any(
        re.search(f"{vocabulary.NOT_FINISHES}|overall|total|final", each) for each in titles.values()
    ):
        return []
    awarded = sum(word in ("pts", "points") for _, word in split.values()) >= len(titles)
    yearly = all(map(str.isdecimal, titles.values()))
    return list(titles) if awarded or yearly or _are_missed(_took_part(probe, list(titles))) else []


def _pairs_the_rows(probe: Probe, column: int) -> bool:
    """In a Swiss table, each round has the opponent's row, which has this one's."""
    others = dict(enumerate(first_figures(probe, column, Measure.PLACE).tolist(), 1))
    met = [other != row == others.get(int(other)) for row, other in others.items() if 0 < other < np.inf]
    return len(met) > _FEWEST_PAIRED and all(met)


def _took_part(probe: Probe, contests: Sequence[int]) -> Bools:
    return np.array([Labels.of(probe.cells(at)).where(lambda cell: not was_away(cell)) for at in contests])


def _are_missed(filled: Bools) -> bool:
    """Whether many entrants have a result after a blank. `filled` has a row for each contest."""
    return bool((~filled[:-1] & filled[1:]).any(axis=0).sum() > 0.25 * filled.shape[1])


def _parts_of_a_season(probe: Probe) -> list[int]:
    """Figures that add up to each entrant's total. Unlike the rounds of one contest, any may be missed."""
    columns = [at for at in probe.columns.unclaimed() if probe.kind(at) is Kind.NUMBER]
    totals = [
        at for at in columns if re.fullmatch("(total)?(points|pts|score)?", probe.columns.keys[at] or "-")
    ]
    parts = [
        at
        for at in columns
        if not re.search(vocabulary.NOT_CONTESTS, probe.columns.keys[at]) and at not in totals
    ]
    if len(totals) != 1 or len(parts) < 3:
        return []
    figures = np.array([probe.figures(at) for at in parts])
    summed = np.isclose(np.nansum(figures, axis=0), probe.figures(totals[0]), rtol=1e-3)
    return parts if _are_missed(~np.isnan(figures)) and summed.mean() > 0.9 else []

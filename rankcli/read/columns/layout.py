"""Which column plays which role."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rankcli.errors import DataError
from rankcli.read import vocabulary
from rankcli.read.columns.headers import NAMES
from rankcli.read.columns.leftovers import Leftovers, sort_leftovers
from rankcli.read.columns.prices import find_odds, find_spread
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.columns.sides import (
    Pair,
    are_results,
    find_pairs,
    find_teams,
    other_names,
    other_scores,
    role_names,
    team_candidates,
)
from rankcli.read.columns.singles import find_singles
from rankcli.read.shapes.sets import find_sets
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import numbers
from rankcli.read.values.kinds import Kind, are_goals_and_points, are_innings
from rankcli.read.values.results import is_side
from rankcli.text import fold, squash

RACE = "race"
_SAYS_WHO_WON = frozenset({"points", "score", "away_first_score", "winner", "loser_name", "margin"})


@dataclass(frozen=True)
class Layout:
    """Column numbers by role. Pairs are in the order of `teams`, whose markers are of `family`.

    `pinned` are the columns whose role the user gave, and `guessed` the roles that no header gave.
    `other_names` hold the same sides by id or abbreviation, and `other_scores` are goals or points that
    were not taken for the score. With `own_view`, a row says that its first side won or lost.
    `further_roles` are the columns of partners, or all those of a race, whose `family` is RACE.
    """

    family: str
    teams: Pair
    stats: Mapping[str, Pair]
    facts: Mapping[str, Pair]
    singles: dict[str, int]
    win_counts: Pair | None
    remarks: Sequence[int]
    odds: tuple[int, int | None, int] | None
    sets: Sequence[tuple[int, ...]] = ()
    pinned: frozenset[int] = frozenset()
    guessed: frozenset[str] = frozenset()
    ignored: frozenset[int] = frozenset()
    other_names: Sequence[Pair] = ()
    other_scores: Sequence[Pair] = ()
    own_view: bool = False
    spread: int | None = None
    further_roles: Sequence[tuple[str, int]] = ()
    leftovers: Leftovers = field(default_factory=lambda: Leftovers([], [], [], [], []))

    @property
    def has_results(self) -> bool:
        return bool(
            _SAYS_WHO_WON & {*self.stats, *self.singles}
            or self.family == "winner"
            or self.win_counts
            or self.sets
        )

    @property
    def score_cell(self) -> int | None:
        return self.singles.get("score", self.singles.get("away_first_score"))

    @property
    def score_columns(self) -> list[int]:
        cell = [] if self.score_cell is None else [self.score_cell]
        return [*self.stats.get("points", cell), *(column for columns in self.sets for column in columns)]

    @property
    def deciders(self) -> list[tuple[int, ...]]:
        pinned = [self.stats["shootout"]] if "shootout" in self.stats else []
        return list(dict.fromkeys([*pinned, *self.leftovers.deciders]))

    @property
    def used(self) -> set[int]:
        return {column for _, column in self.roles()} | {
            column for pair in self.stats.values() for column in pair
        }

    @property
    def used_or_facts(self) -> set[int]:
        return self.used | {column for pair in self.facts.values() for column in pair}

    def roles(self) -> Iterator[tuple[str, int]]:
        for name, pair in (("", self.teams), ("points", self.stats.get("points")), ("wins", self.win_counts)):
            if self.family != RACE:
                yield from zip(role_names(self.family, name), pair or (), strict=False)
        yield from self.further_roles
        for number, columns in enumerate(self.sets, 1):
            yield from ((f"set{number}", column) for column in columns)
        yield from self.singles.items()
        yield from (("status", column) for column in self.remarks)
        yield from (("spread", column) for column in [self.spread] if column is not None)
        yield from (("odds", column) for column in self.odds or () if column is not None)


def names_teams(columns: Columns) -> bool:
    """Whether these headers have a column for each side, or a team and a game id."""
    return bool(team_candidates(columns)) or game_id(columns) is not None


def game_id(columns: Columns) -> int | None:
    """The column that pairs the rows, if the file could have one row per team per game."""
    own = {each.base for each in columns.sided if (each.family, each.side) == ("opponent", 0)}
    return next(iter(columns.named("game")), None) if own & {*NAMES[:3]} or "teamid" in columns.keys else None


def find_layout(sheet: Sheet, columns: Columns) -> Layout | None:
    """None when no two columns hold the teams."""
    probe = Probe(sheet, columns)
    if (found := find_teams(probe)) is None:
        return None
    family, teams = found
    sets = find_sets(probe, family, teams)
    in_sets = {column for columns in sets for column in columns if len(columns) == 1}
    pairs = {name: pair for name, pair in find_pairs(probe, family, teams).items() if pair[0] not in in_sets}
    stats = {name: pair for name, pair in pairs.items() if _is_stat(probe, name, pair)}
    # A set with tiebreaks in it, such as 6(4), is no statistic.
    tiebroken = {at for columns in sets for at in columns if any("(" in cell for cell in probe.sample(at))}
    stats = {name: pair for name, pair in stats.items() if name == "points" or tiebroken.isdisjoint(pair)}
    facts = {name: pair for name, pair in pairs.items() if name not in stats}
    if "points" in stats and _unlike_scores(probe, stats["points"]):
        del stats["points"]
    facts = {new: facts[old] for old, new in vocabulary.OTHER_FACT_NAMES.items() if old in facts} | facts
    taken = {*teams, *in_sets, *stats.get("points", ()), *stats.get("wins", ())}
    # Beside a score in one cell, columns called points are the table's.
    table_points = (
        "points" in stats
        and not probe.forced(stats["points"][0])
        and re.search("pts|points", columns.keys[stats["points"][0]])
    )
    singles = find_singles(probe, family, teams, taken, scored="points" in stats and not table_points)
    if "score" in singles and "points" in stats:
        stats["table_points"] = stats.pop("points")
    win_counts = stats.pop("wins", None)
    if (
        not _SAYS_WHO_WON & {*stats, *singles}
        and vocabulary.SHOTS_OR_SCORES.issubset(columns.keys)
        and "shots" in stats
    ):
        stats["points"] = stats.pop("shots")
    if (
        not (_SAYS_WHO_WON & {*stats, *singles} or win_counts or sets)
        and family != "winner"
        and "rounds" in stats
    ):
        stats["points"] = stats.pop("rounds")
    if _SAYS_WHO_WON & {*stats, *singles}:
        win_counts = None
    if win_counts is None and {"points", "score", "away_first_score"} & {*stats, *singles}:
        singles.pop("draws", None)
    score = singles.get("score")
    # Between the two names, each figure is beside its own side.
    if family == "home" and teams[1] < teams[0] and score is not None and not probe.forced(score):
        if not teams[1] < score < teams[0]:
            raise _unknown_score_order(sheet, score)
        singles["away_first_score"] = singles.pop("score")
    others = other_scores(probe, family, teams, stats["points"]) if "points" in stats else ()
    if own := [pair for pair in others if re.search("pts|points", columns.keys[pair[0]])]:
        stats["table_points"] = own[0]
    remarks = [at for at in _remark_columns(probe, facts) if at not in {*taken, *singles.values()}]
    layout = Layout(
        family=family,
        teams=teams,
        stats=stats,
        facts=facts,
        singles=singles,
        win_counts=win_counts,
        remarks=remarks,
        odds=find_odds(sheet.name, columns, family),
        spread=find_spread(columns),
        sets=[] if family == "winner" else sets,
        pinned=columns.forced,
        guessed=frozenset(role for role, at in singles.items() if at not in columns.named(role)),
        ignored=columns.ignored,
        other_names=other_names(columns, family, teams),
        other_scores=others,
        further_roles=[
            (role_names(family)[teams.index(side[0])], at)
            for side in columns.partners
            if side[0] in teams
            for at in side[1:]
        ],
        own_view=family != "home" and "winner" in singles and are_results(probe, singles["winner"]),
    )
    if not layout.has_results:
        return layout
    leftovers = sort_leftovers(probe, teams, {column: role for role, column in layout.roles()}, stats)
    return replace(layout, remarks=[*remarks, *leftovers.remarks], leftovers=leftovers)


def _remark_columns(probe: Probe, facts: Mapping[str, Pair]) -> list[int]:
    columns = probe.columns
    # Beside a winner and a loser, sets are not the score, but may say w/o.
    known = columns.named("status") + [at for at in columns.named("score") if columns.keys[at] == "score"]
    worded = [at for at in columns.unclaimed() if re.search(vocabulary.REMARK_HEADER, columns.keys[at])]
    found = dict.fromkeys([*known, *(at for at in worded if probe.kind(at) is not Kind.NUMBER)])
    # Each side may have a status of its own, but the same header twice is about the game.
    sided = {at for pair in facts.values() if columns.keys[pair[0]] != columns.keys[pair[1]] for at in pair}
    return [at for at in found if probe.forced(at) or at not in sided]


def _unlike_scores(probe: Probe, pair: Pair) -> bool:
    """Cricket's 150/7 is no number, and nor are the names of the scorers under Goals."""
    cells = [cell for at in pair for cell in probe.sample(at)]
    if are_goals_and_points(cells) or are_innings(cells):
        return not (probe.forced(pair[0]) or are_goals_and_points(cells))
    unread = not any(
        probe.mostly(at, lambda cell: is_side(cell) or numbers.looks_numeric(cell)) for at in pair
    )
    return unread and not probe.forced(pair[0]) and {probe.kind(at) for at in pair} <= {Kind.SCORE, Kind.TEXT}


def _is_stat(probe: Probe, name: str, pair: Pair) -> bool:
    if pair[0] in (*probe.columns.named("game"), *probe.columns.moments):
        return False
    if name == "points" or (any(map(probe.forced, pair)) and not are_results(probe, pair[0])):
        return True
    key = probe.columns.keys[pair[0]]
    # A bookmaker's H and A come with a D.
    if (key.endswith("h") and key[:-1] + "d" in probe.columns.keys) or re.search(
        vocabulary.NOT_STATS, squash(name)
    ):
        return False
    if name == "wins":
        return probe.mostly(
            pair[0],
            lambda value: numbers.looks_numeric(value) or fold(value) in vocabulary.YES | vocabulary.NO,
        )
    return name in vocabulary.STATS or probe.numeric(pair[0])


def _unknown_score_order(sheet: Sheet, column: int) -> DataError:
    return DataError(
        f"{sheet.name} lists the away team first, so the score in column {sheet.title(column)} could be "
        f"either way round. Add --column score={column + 1} if the home score comes first, or "
        f"--column away_first_score={column + 1}."
    )

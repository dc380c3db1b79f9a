"""Which column plays which role."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rankcli.errors import DataError
from rankcli.read import cells, dates, vocabulary
from rankcli.read.headers import NAMES, REPEATED, SINGLES, STAT_OF, Sided, sided_columns, stat_name
from rankcli.read.sheet import Sheet
from rankcli.text import fold, listing, squash

Pair = tuple[int, int]
_POSITIONAL = ("numbered", "lettered", REPEATED)
_FAMILIES = [*vocabulary.SIDES, REPEATED]
_SIDE_NAMES = {
    "home": ("home{}", "away{}"),
    "winner": ("winner{}", "loser{}"),
    "opponent": ("team{}", "opponent{}"),
}


@dataclass(frozen=True)
class Columns:
    """A sheet's squashed headers, after `--column` has renamed the `forced` ones and switched roles `off`."""

    keys: Sequence[str]
    forced: frozenset[int] = frozenset()
    off: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Layout:
    """Column numbers by role. Pairs are in the order of `teams`, whose markers are of `family`."""

    family: str
    teams: Pair
    stats: Mapping[str, Pair] = field(default_factory=dict)
    facts: Mapping[str, Pair] = field(default_factory=dict)
    singles: Mapping[str, int] = field(default_factory=dict)
    win_counts: Pair | None = None
    remarks: Sequence[int] = ()
    odds: tuple[int, int | None, int] | None = None

    @property
    def has_results(self) -> bool:
        scored = "points" in self.stats or self.score_cell is not None
        return scored or self.family == "winner" or "winner" in self.singles or self.win_counts is not None

    @property
    def score_cell(self) -> int | None:
        return self.singles.get("score", self.singles.get("away_first_score"))

    def roles(self) -> Iterator[tuple[str, int]]:
        pairs = {"": self.teams, **self.stats} | ({"wins": self.win_counts} if self.win_counts else {})
        for name, pair in pairs.items():
            if name in ("", "points", "wins"):
                yield from zip(role_names(self.family, name), pair, strict=True)
        yield from self.singles.items()
        yield from (("status", column) for column in self.remarks)
        yield from (("odds", column) for column in self.odds or () if column is not None)


def role_names(family: str, stat: str = "") -> list[str]:
    word = "score" if stat == "points" else stat
    if family in _SIDE_NAMES:
        return [name.format(word and "_" + word) for name in _SIDE_NAMES[family]]
    return [f"{word or 'team'}{side}" for side in (1, 2)]


def names_teams(columns: Columns) -> bool:
    """Whether these headers have a column for each side, or a team and a game id."""
    return bool(_team_candidates(sided_columns(columns.keys))) or long_columns(columns) is not None


def long_columns(columns: Columns) -> int | None:
    """The game id of a file that has one row per team per game."""
    sided = sided_columns(columns.keys)
    if any(each.family == "opponent" and each.side == 0 and each.base in NAMES[:2] for each in sided):
        return next(iter(_named(columns, "game")), None)
    return None


def _team_candidates(sided: Sequence[Sided]) -> dict[str, tuple[list[Sided], list[Sided]]]:
    found = {}
    for family in _FAMILIES:
        mine = [each for each in sided if each.family == family]
        sides = [[each for each in mine if each.side == side and each.base in NAMES] for side in (0, 1)]
        if all(sides):
            found[family] = (sides[0], sides[1])
    return found


def _named(columns: Columns, role: str) -> list[int]:
    """The columns whose header is a word for `role`, best first."""
    if squash(role) in columns.off:
        return []
    found = [at for word in SINGLES[role] for at, key in enumerate(columns.keys) if key == word]
    return [at for at in columns.forced if columns.keys[at] == squash(role)] or [
        at for at in found if at not in columns.forced
    ]


def find_layout(sheet: Sheet, columns: Columns) -> Layout | None:
    """None when no two columns hold the teams."""
    return _Finder(sheet, columns).layout()


class _Finder:
    def __init__(self, sheet: Sheet, columns: Columns) -> None:
        self.sheet, self.columns = sheet, columns
        self.sided = sided_columns(columns.keys)
        self.taken: set[int] = set()

    def share(self, column: int, test: Callable[[str], object]) -> float:
        """The share of a column's distinct values that pass, blanks and headers aside; -1 if it has none."""
        header = fold(self.sheet.headers[column])
        values = [
            v for v in self.sheet.column(column).values[:200] if fold(v) not in vocabulary.BLANK | {header}
        ]
        return sum(bool(test(value)) for value in values) / len(values) if values else -1

    def numeric(self, column: int) -> bool:
        return self.share(column, cells.looks_numeric) > 0.5

    def layout(self) -> Layout | None:
        choice = self.teams()
        if choice is None:
            return None
        family, teams = choice
        self.taken |= set(teams)
        pairs = self.pairs(family, teams)
        stats = {name: pair for name, pair in pairs.items() if self.is_stat(name, pair)}
        win_counts = stats.pop("wins", None)
        self.taken |= {column for name in ("points", "shots") for column in stats.get(name, ())}
        singles = self.singles(family, teams, has_points="points" in stats, counts=win_counts or ())
        if (
            not {"points", "score", "winner"} & {*stats, *singles}
            and {"hs", "as"} <= {*self.columns.keys}
            and "shots" in stats
        ):
            stats["points"] = stats.pop("shots")  # HS and AS are shots only beside a score
        if "score" in singles and family == "home" and teams[1] < teams[0]:
            self.refuse_score_order(singles["score"])
        if {"points", "score", "away_first_score", "winner"} & {*stats, *singles}:
            win_counts = None
        if win_counts is None:
            singles.pop("draws", None)
        facts = {name: pair for name, pair in pairs.items() if name not in stats and name != "wins"}
        remarks = [column for column in _named(self.columns, "status") if column not in self.taken]
        return Layout(family, teams, stats, facts, singles, win_counts, remarks, self.odds(family, teams))

    def teams(self) -> tuple[str, Pair] | None:
        """Prefer what the user named, then names to ids, then the sides that have scores."""
        forced, choices = self.columns.forced, []
        for order, (family, sides) in enumerate(_team_candidates(self.sided).items()):

            def merit(each: Sided) -> tuple[bool, bool, int]:
                return each.column not in forced, self.numeric(each.column), NAMES.index(each.base)

            first, second = (min(side, key=merit) for side in sides)
            numeric = self.numeric(first.column) and self.numeric(second.column)
            # Numbers under W and L, or p1 and p2, are a record or a statistic and not ids.
            if first.column == second.column or (numeric and self.is_figure(first)):
                continue
            scored = (
                sum(each.family == family and STAT_OF.get(each.base) == "points" for each in self.sided) > 1
            )
            rivals = [
                each
                for side, best in zip(sides, (first, second), strict=True)
                for each in side
                if each.column != best.column and merit(each) == merit(best)
            ]
            rank = (-(first.column in forced) - (second.column in forced), numeric, not scored, order)
            choices.append((rank, family, (first.column, second.column), rivals))
        if not choices:
            return None
        _, family, teams, rivals = min(choices, key=lambda choice: choice[0])
        for rival in rivals:
            self.refuse_rivals(role_names(family)[rival.side], teams[rival.side], rival.column)
        return family, teams

    def is_figure(self, each: Sided) -> bool:
        return each.column not in self.columns.forced and (
            len(self.columns.keys[each.column]) == 1 or each.base == "p"
        )

    def refuse_rivals(self, role: str, chosen: int, rival: int) -> None:
        one, other = self.sheet.column(chosen), self.sheet.column(rival)
        if list(one.values) != list(other.values) or (one.codes != other.codes).any():
            raise DataError(
                f"In {self.sheet.name}, column {self.sheet.title(chosen)} and column "
                f"{self.sheet.title(rival)} could "
                f"both be {role}. Choose with --column {role}={chosen + 1} or --column {role}={rival + 1}. "
                f"The headers are {listing(self.sheet.headers, most=40)}."
            )

    def refuse_score_order(self, column: int) -> None:
        if column not in self.columns.forced:
            raise DataError(
                f"{self.sheet.name} lists the away team first, so the score in column "
                f"{self.sheet.title(column)} could be "
                f"either way round. Add --column score={column + 1} if the home score comes first, or "
                f"--column away_first_score={column + 1}."
            )

    def pairs(self, family: str, teams: Pair) -> dict[str, Pair]:
        """Every other pair of columns by name, in the order of the teams."""
        found: dict[str, Pair] = {}
        forced = self.columns.forced
        borrowed = [
            other
            for other in _FAMILIES
            if other in _POSITIONAL or (other == "home" and family in _POSITIONAL)
        ]
        for source in dict.fromkeys([family, *borrowed]):
            by_name: dict[str, tuple[list[Sided], list[Sided]]] = {}
            for each in self.sided:
                if each.family == source and each.column not in self.taken:
                    by_name.setdefault(STAT_OF.get(each.base, each.base), ([], []))[each.side].append(each)
            # Bare Home and Away, beside Home Team and Away Team, are the score.
            if (
                "" in by_name
                and all(by_name[""])
                and all(self.numeric(side[0].column) for side in by_name[""])
            ):
                by_name.setdefault("points", by_name[""])
            for name, sides in by_name.items():
                if not all(sides) or name in NAMES:
                    continue
                first, second = (min(side, key=self.clarity) for side in sides)
                name = name if name in vocabulary.STATS else stat_name(name, self.sheet.headers[first.column])
                pair = (first.column, second.column)
                if pair[0] == pair[1] or (name in found and not forced & set(pair)):
                    continue
                if name == "points":
                    self.check_scores(family, (first, second), sides)
                in_order = (pair[0] < pair[1]) == (teams[0] < teams[1])
                if source == family or in_order or (forced >= set(pair) and source != REPEATED):
                    found[name] = pair
                elif source != "home":
                    found[name] = (pair[1], pair[0])
        return found

    def clarity(self, each: Sided) -> tuple[bool, int]:
        """Forced columns first, then `score`, then other words, then mere letters."""
        return each.column not in self.columns.forced, 0 if each.base == "score" else 1 if len(
            each.base
        ) > 2 else 2

    def check_scores(self, family: str, best: Sequence[Sided], sides: Sequence[Sequence[Sided]]) -> None:
        for role, chosen, side in zip(role_names(family, "points"), best, sides, strict=True):
            for rival in side:
                if rival.column != chosen.column and self.clarity(rival) == self.clarity(chosen):
                    self.refuse_rivals(role, chosen.column, rival.column)

    def is_stat(self, name: str, pair: Pair) -> bool:
        if name == "points" or self.columns.forced & set(pair):
            return True
        keys = self.columns.keys
        # A bookmaker's H and A come with a D.
        priced = (keys[pair[0]].endswith("h") and keys[pair[0]][:-1] + "d" in keys) or re.search(
            "ahh$", keys[pair[0]]
        )
        if priced or re.search(vocabulary.NOT_STATS, squash(name)):
            return False
        if name == "wins":
            return (
                self.share(
                    pair[0], lambda value: cells.looks_numeric(value) or fold(value) in ("true", "false")
                )
                > 0.5
            )
        return name in vocabulary.STATS or self.numeric(pair[0])

    def singles(self, family: str, teams: Pair, has_points: bool, counts: Sequence[int]) -> dict[str, int]:
        names = {fold(value) for column in teams for value in self.sheet.column(column).values[:2000]}
        tests: dict[str, Callable[[int], bool]] = {
            "date": self.is_date,
            "week": lambda column: self.share(column, dates.looks_like_date) < 0.5,
            "score": lambda column: not has_points and self.is_score_cell(column),
            "winner": lambda column: self.is_winner(column, has_points),
            "weight": self.is_weight,
            "venue": lambda column: self.share(column, lambda value: cells.venue(value) is not None) >= 0.5,
            "host": lambda column: (
                family != "home" and self.share(column, lambda value: fold(value) in names) > 0.5
            ),
            "game": lambda column: family == "opponent",
        }
        unnamed = [column for column, key in enumerate(self.columns.keys) if not key]
        dated = [column for column, key in enumerate(self.columns.keys) if "date" in key]
        guesses = {
            "date": (column for column in dated if self.share(column, dates.looks_like_date) > 0.5),
            "venue": (column for column in unnamed if self.is_venue_mark(column)),
            "score": (
                column
                for column in unnamed
                if min(teams) < column < max(teams) and self.is_score_cell(column, 0)
            ),
        }
        found: dict[str, int] = {}
        for role in ("host", *SINGLES):
            if role == "status" or role in found or squash(role) in self.columns.off:
                continue
            for column in [*_named(self.columns, role), *guesses.get(role, ())]:
                free = column not in self.taken and column not in counts
                if free and (column in self.columns.forced or tests.get(role, lambda column: True)(column)):
                    found[role] = column
                    self.taken.add(column)
                    break
        return found

    def is_date(self, column: int) -> bool:
        """A column called Date is one, so that a bad value is an error. Others must look like dates."""
        if self.columns.keys[column] == "date":
            return self.share(column, bool) > 0
        return self.share(column, dates.looks_like_date) > 0.5

    def is_score_cell(self, column: int, if_empty: float = 1) -> bool:
        share = self.share(column, lambda value: cells.split_score(value) or cells.is_status(value))
        scored = self.share(column, cells.split_score)
        if share < 0 or scored == 0:
            return bool(if_empty) and (share < 0 or share == 1) and self.columns.keys[column] != "result"
        return share >= 0.5

    def is_winner(self, column: int, has_points: bool) -> bool:
        """Beside scores, a column of numbers is a margin or a flag, and adds nothing."""
        return not (has_points and self.numeric(column))

    def is_weight(self, column: int) -> bool:
        """Numbers, and not just the rows numbered."""
        values = self.sheet.column(column).values
        counting = len(values) == self.sheet.length > 2 and list(values[:50]) == [
            str(n + 1) for n in range(len(values[:50]))
        ]
        return self.numeric(column) and not (counting and self.columns.keys[column] == "n")

    def is_venue_mark(self, column: int) -> bool:
        marks = {fold(value) for value in self.sheet.column(column).values} - {""}
        return (
            bool(marks & {"@", "at", "n", "a"})
            and not any(map(cells.looks_numeric, marks))
            and len(marks - set(vocabulary.VENUES)) <= len(marks) / 2
        )

    def odds(self, family: str, teams: Pair) -> tuple[int, int | None, int] | None:
        keys = self.columns.keys
        for home, draw, away in vocabulary.ODDS:
            if home in keys and away in keys and (family == "home" or home.endswith("1")):
                return keys.index(home), keys.index(draw) if draw in keys else None, keys.index(away)
        return None

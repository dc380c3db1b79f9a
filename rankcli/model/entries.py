"""Who took part: a contest has sides, and a side has members."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rankcli.errors import UnsuitedError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.numerics.keys import ranges, repeat_count

MOST_PAIRS = 20_000_000


@dataclass(frozen=True, eq=False)
class Entries:
    """`team` has the members, side after side. `first_side` and `first_member` end with the totals.

    In races, each side has a `place`, where lower is better, and a `score` or NaN. `origin` points into the
    source's `entry_columns`.
    """

    first_side: Ints
    first_member: Ints
    team: Ints
    place: Floats | None = None
    score: Floats | None = None
    origin: Ints | None = None

    @classmethod
    def of(cls, sizes: Any, headcounts: Any, team: Ints, **by_side: Any) -> Entries:
        """From each contest's number of sides, and each side's number of members."""
        return cls(_starts(sizes), _starts(headcounts), team, **by_side)

    @classmethod
    def of_games(cls, home: Ints, away: Ints) -> Entries:
        return cls(2 * np.arange(len(home) + 1), np.arange(2 * len(home) + 1), interleave(home, away))

    def __len__(self) -> int:
        return len(self.first_side) - 1

    @cached_property
    def sizes(self) -> Ints:
        """Each contest's number of sides."""
        return np.diff(self.first_side)

    @cached_property
    def headcounts(self) -> Ints:
        """Each side's number of members."""
        return np.diff(self.first_member)

    @cached_property
    def contest(self) -> Ints:
        """Each side's."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def side(self) -> Ints:
        """Each member's."""
        sides = np.arange(len(self.first_member) - 1)
        return sides if self.solo else np.repeat(sides, self.headcounts)

    @property
    def share(self) -> Floats:
        """Each member's part in the strength of its side."""
        return np.ones(len(self.team)) if self.solo else 1 / self.headcounts[self.side]

    def by_member(self, by_side: Any) -> Any:
        return by_side if self.solo else by_side[self.side]

    @property
    def solo(self) -> bool:
        return len(self.team) == len(self.first_member) - 1

    @property
    def uneven(self) -> bool:
        """Whether sides of different sizes meet."""
        return not self.solo and bool(self.varies(self.headcounts).any())

    def varies(self, by_side: Any) -> Bools:
        """Whether each side differs from the first of its contest."""
        return by_side != by_side[self.first_side[self.contest]]

    def leaders(self) -> tuple[Ints, Ints]:
        """The first members of each contest's first two sides."""
        first = self.first_side[:-1]
        return self.team[self.first_member[first]], self.team[self.first_member[first + 1]]

    def means(self, by_team: Floats) -> Floats:
        """For each side, over its members."""
        values = by_team[self.team]
        return values if self.solo else np.bincount(self.side, values) / self.headcounts

    def others(self, by_side: Floats) -> Floats:
        """For each side, the mean over the rest of its contest."""
        return (np.bincount(self.contest, by_side)[self.contest] - by_side) / (self.sizes[self.contest] - 1)

    def names(self, teams: Sequence[str], sides: Ints) -> list[str]:
        if self.solo:
            return [teams[team] for team in self.team[sides].tolist()]
        starts, ends = self.first_member[sides].tolist(), self.first_member[sides + 1].tolist()
        return [
            " / ".join(teams[team] for team in self.team[start:end].tolist())
            for start, end in zip(starts, ends, strict=True)
        ]

    def identities(self) -> Ints:
        """A number for each side, which only the same members share, in whatever order."""
        marks = np.random.default_rng(0).integers(1 << 62, size=int(self.team.max(initial=0)) + 1)
        return np.add.reduceat(marks[self.team], self.first_member[:-1]) if len(self) else marks[:0]

    def repeats(self) -> Ints:
        """The members who are in their contest already."""
        contest = self.by_member(self.contest)
        if not repeat_count(contest, self.team):
            return contest[:0]
        keys = contest * (int(self.team.max()) + 1) + self.team
        order = np.argsort(keys, kind="stable")
        return order[1:][np.diff(keys[order]) == 0]

    def spans(self, lower_first: Floats) -> tuple[Ints, Ints]:
        """For each side, the first and the last of the places that it shares, from 1."""
        falls, opens = np.zeros((2, len(lower_first)), bool)
        falls[1:] = lower_first[1:] < lower_first[:-1]
        falls[self.first_side[:-1]] = False
        order: Any = np.lexsort((lower_first, self.contest)) if falls.any() else slice(None)
        opens[1:] = np.diff(lower_first[order]) != 0
        opens[self.first_side[:-1]] = True
        before = np.repeat(self.first_side[:-1], self.sizes)
        if opens.all() and not falls.any():
            return (place := np.arange(1, len(opens) + 1) - before), place
        starts, level = np.append(np.flatnonzero(opens), len(opens)), np.cumsum(opens) - 1
        best, worst = np.empty((2, len(opens)), np.intp)
        best[order], worst[order] = starts[level] + 1, starts[level + 1]
        return best - before, worst - before

    def sides_of(self, contests: Any) -> Any:
        if isinstance(contests, slice) and contests.step is None:
            start, stop, _ = contests.indices(len(self))
            return slice(self.first_side[start], self.first_side[max(start, stop)])
        return ranges(self.first_side[:-1][contests], self.sizes[contests])[1]

    def take(self, contests: Any) -> Entries:
        return self.regrouped(self.sizes[contests], self.sides_of(contests))

    def regrouped(self, sizes: Ints, sides: Any) -> Entries:
        """Contests of these sizes, made of these sides in turn."""
        by_side = {name: getattr(self, name) for name in ("place", "score", "origin")}
        taken = {name: values[sides] for name, values in by_side.items() if values is not None}
        if self.solo:
            team = self.team[sides]
            return Entries(_starts(sizes), np.arange(len(team) + 1), team, **taken)
        headcounts = self.headcounts[sides]
        members = ranges(self.first_member[:-1][sides], headcounts)[1]
        return Entries.of(sizes, headcounts, self.team[members], **taken)

    def numbered(self, number: Ints) -> Entries:
        return replace(self, team=number[self.team])

    @property
    def pair_count(self) -> int:
        return int(self.sizes @ (self.sizes - 1)) // 2

    def pairs(self) -> tuple[Ints, Ints]:
        """Every two sides of each contest, the earlier first."""
        _require_few(self.pair_count)
        sides = np.arange(len(self.contest))
        return ranges(sides + 1, self.first_side[1:][self.contest] - sides - 1)

    def opponents(self, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
        """Each member of a `first` side against each of its `second`: which pair that is, and the teams."""
        if self.solo:
            return np.arange(len(first)), self.team[first], self.team[second]
        meetings = self.headcounts[first] * self.headcounts[second]
        _require_few(int(meetings.sum()))
        pair, cell = ranges(0 * first, meetings)
        ours, theirs = np.divmod(cell, self.headcounts[second][pair])
        starts = self.first_member
        return pair, self.team[starts[first][pair] + ours], self.team[starts[second][pair] + theirs]


def interleave(first: Any, second: Any) -> Any:
    """A value for each side, from those of each game's two."""
    return np.column_stack([first, second]).ravel()


def _starts(lengths: Any) -> Ints:
    starts = np.zeros(len(lengths) + 1, np.intp)
    np.cumsum(lengths, dtype=np.intp, out=starts[1:])
    return starts


def _require_few(pairs: int) -> None:
    if pairs > MOST_PAIRS:
        raise UnsuitedError(
            f"This needs every pair of entrants in a contest, and there are {pairs:,}, where the limit is "
            f"{MOST_PAIRS:,}. rank bt and rank kalman take contests of any size."
        )

"""Contests with any number of sides, and sides with any number of members."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rankcli.lazy import Floats, Ints, np
from rankcli.model.contests import Comparisons, Contests
from rankcli.model.credits import Credits
from rankcli.model.entries import Entries, interleave
from rankcli.model.terms import Term
from rankcli.model.unknowns import Unknowns
from rankcli.numerics.graph import Graph
from rankcli.numerics.keys import totals


@dataclass(frozen=True, eq=False, kw_only=True)
class Lineups(Contests):
    """`credit` has an entry for each side, and so has each statistic of a `mixture`.

    When `racing`, credits are the sides' own figures even if `reversed`, and for wins only give their order.
    """

    entries: Entries
    credit: Floats
    mixture: tuple[tuple[float, Floats], ...] = ()
    terms: tuple[Term, ...] = ()
    racing: bool = False

    @classmethod
    def of(cls, contests: Contests, entries: Entries | None = None) -> Lineups:
        """Any contests in this form. Games may be given other `entries`, with two sides each."""
        if isinstance(contests, Lineups):
            return contests
        games = contests.pairs()
        return cls(
            **{name: getattr(games, name) for name in Contests.__dataclass_fields__},
            entries=Entries.of_games(games.home, games.away) if entries is None else entries,
            credit=interleave(games.home_credit, games.away_credit),
            mixture=tuple((share, interleave(home, away)) for share, home, away in games.mixture),
        )

    @property
    def merit(self) -> Floats:
        """For each side, higher for a better finish."""
        return -self.credit if self.racing and self.reversed else self.credit

    def between(self, first: Ints, second: Ints, credit: Floats | None = None) -> tuple[Floats, Floats]:
        """The credits of these sides against each other."""
        credit = self.credit if credit is None else credit
        ours, theirs = credit[first], credit[second]
        if self.racing and self.stat == "wins":
            ours = (1 + np.sign(ours - theirs)) / 2
            theirs = 1 - ours
        return (theirs, ours) if self.racing and self.reversed else (ours, theirs)

    def pair_weights(self, contest: Ints) -> Floats:
        return (self.weight / (self.entries.sizes - 1))[contest]

    @cached_property
    def unknowns(self) -> Unknowns:
        return Unknowns.of(self)

    def comparisons(self) -> Comparisons:
        if self.entries.solo and not self.terms:
            return self.pairs().comparisons()
        first, second = self.entries.pairs()
        contest = self.entries.contest[first]
        return Comparisons(
            Graph(len(self.credit), first, second),
            *self.between(first, second),
            self.pair_weights(contest),
            self.hosted[contest],
            self.unknowns,
        )

    def pairs(self) -> Credits:
        """Between sides of unequal size, the larger side's members get the one game."""
        entries, (first, second) = self.entries, self.entries.pairs()
        pair, home, away = entries.opponents(first, second)
        if not entries.solo:
            first, second = first[pair], second[pair]
        contest, (ours, theirs) = entries.contest[first], self.between(first, second)
        smaller = 1 if entries.solo else np.minimum(entries.headcounts[first], entries.headcounts[second])
        return Credits(
            teams=self.teams,
            home=home,
            away=away,
            home_credit=ours,
            away_credit=theirs,
            weight=self.pair_weights(contest) / smaller,
            hosted=self.hosted[contest],
            time=None if self.time is None else self.time[contest],
            stat=self.stat,
            reversed=self.reversed,
            prior=self.prior,
            evidence={name: margins[contest] for name, margins in self.evidence.items()},
            mixture=tuple((share, *self.between(first, second, each)) for share, each in self.mixture),
        )

    @property
    def contest(self) -> Ints:
        """Each member's."""
        return self.entries.by_member(self.entries.contest)

    @cached_property
    def graph(self) -> Graph:
        team, contest = self.entries.team, self.contest
        return Graph(self.size, team[:-1], team[1:]).take(contest[:-1] == contest[1:])

    @cached_property
    def draw_rate(self) -> float:
        if not self.racing:
            return float(np.average(self.credit[::2] == self.credit[1::2], weights=self.weight))
        (best, worst), contest = self.entries.spans(self.credit), self.entries.contest
        return float((worst - best) @ self.pair_weights(contest) / self.weight[contest].sum())

    def opposition(self, ratings: Floats) -> Floats:
        entries = self.entries
        faced = entries.others(entries.means(ratings)) * self.weight[entries.contest]
        return totals(entries.team, entries.by_member(faced), self.size)

    def debuts(self) -> Ints:
        team = self.entries.team
        found = np.full(self.size, len(team))
        np.minimum.at(found, team, np.arange(len(team)))
        return found

    def kinds(self, timed: bool) -> tuple[Ints, Ints]:
        return np.arange(len(self)), np.arange(len(self))

    def _count_games(self) -> Floats:
        return totals(self.entries.team, self.weight[self.contest], self.size)

    def _sides_of(self, contests: Any) -> dict[str, Any]:
        sides = self.entries.sides_of(contests)
        return {
            "entries": self.entries.regrouped(self.entries.sizes[contests], sides),
            "credit": self.credit[sides],
            "mixture": tuple((share, each[sides]) for share, each in self.mixture),
            "terms": tuple(term.take(sides) for term in self.terms),
        }

    def _numbered(self, number: Ints) -> dict[str, Any]:
        return {"entries": self.entries.numbered(number)}

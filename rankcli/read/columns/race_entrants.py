"""How well a way of dividing the rows into contests suits their entrants and places."""

from __future__ import annotations

from dataclasses import dataclass, replace

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.numerics.keys import (
    as_index,
    dissenters,
    identify,
    in_order,
    least,
    numbered,
    occurrence,
    repeat_count,
    run_starts,
)
from rankcli.read.values.finishes import leaders_among

# Shares of the rows. Early racing drivers took over each other's cars, and so had two places.
FEW_REPEATS, MOST_REPEATS = 0.02, 0.15
_MOST_IN_SIDES, _FEWEST_COPIES, _OPENING = 12, 40, 5000
_FEWEST_IN_A_RACE, _LONGER, _MOST_MISPLACED = 5, 1.4, 0.1


@dataclass(frozen=True, eq=False)
class Entrants:
    """Each row's entrant, place and time, and a code for its `result`. Only some `rows` have an entrant."""

    name: Ints
    rows: Bools
    place: Floats | None
    time: Floats | None = None
    result: Ints | None = None

    def repeats(self, contest: Ints) -> float:
        """The share of rows whose entrant is in its contest already."""
        rows = as_index(self.rows)
        return _repeated(contest[rows], self.name[rows])

    def faults(self, contest: Ints) -> float:
        """Two contests taken for one have the same entrants twice, or the same places."""
        if self.place is None:
            return self.repeats(contest)
        placed = as_index(self.rows & np.isfinite(self.place))
        return self.repeats(contest) + _repeated(contest[placed], (2 * self.place[placed]).astype(np.intp))

    def are_ties(self, contest: Ints) -> bool:
        """Whether places repeat only as ties do, with the next ones skipped."""
        if self.place is None or self.repeats(contest) > FEW_REPEATS:
            return False
        # A place of 0 may stand for none.
        rows = in_order(contest, self.place, self.rows & np.isfinite(self.place) & (self.place >= 1))
        own, place = contest[rows], self.place[rows]
        ahead = occurrence(own) - occurrence(identify(own, place))
        return bool((ahead >= place).sum() <= _MOST_MISPLACED * (ahead > 0).sum() > 0)

    def are_parted(self, contest: Ints, finer: Ints) -> bool:
        """Pages from the middle of results have no winners, but only their own contest's places."""
        # Only a few days may have had two contests.
        split = np.bincount(contest, dissenters(contest, finer, self.rows))[contest] > 0
        if not (parted := replace(self, rows=self.rows & split)).rows.any():
            return False
        own = finer[parted.rows]
        crowded = (np.bincount(own)[own] > 2).mean() > 0.9
        faults = parted.faults(contest)
        fewer = max(MOST_REPEATS / 2, faults / 3)
        return bool(crowded) and faults > MOST_REPEATS and parted.faults(finer) < fewer

    def raced_apart(self, contest: Ints, finer: Ints) -> bool:
        """Whether the parts are races however the rows are sorted, and not the classes of one."""
        if self.time is None or self.repeats(contest) > MOST_REPEATS:
            sizes = np.bincount(finer, self.rows)[finer]
            if self.place is None:
                parted = self.repeats(contest) > MOST_REPEATS and not self.repeats(finer)
                return parted and bool((sizes > 1)[self.rows].all() and np.median(sizes[self.rows]) > 2)
            if self.faults(finer) > FEW_REPEATS:
                return False
            # A missing row leaves its race's last place past the size of the field.
            strays = (sizes <= 2) | (np.isfinite(self.place) & (self.place > sizes))
            return bool(strays[self.rows].mean() <= FEW_REPEATS)
        if (leaders := leaders_among(self.time)) is not None:
            return bool((np.bincount(finer, leaders)[finer[self.rows]] == 1).mean() > 0.9)
        return self.differ_in_length(contest, finer)

    def differ_in_length(self, contest: Ints, finer: Ints) -> bool:
        """Whether, in most contests, even the winner of one part took far longer than another's usual."""
        if self.time is None or leaders_among(self.time) is not None:
            return False
        rows = in_order(finer, self.time, self.rows & np.isfinite(self.time))
        starts = run_starts(finer[rows])
        sizes = np.diff(starts, append=len(rows))
        # The oldest runners of one race are slow too, but they are few.
        field = np.bincount(contest[rows])[contest[rows[starts]]]
        large = sizes >= np.maximum(_FEWEST_IN_A_RACE, 0.1 * field)
        if 2 * sizes[large].sum() <= len(rows):
            return False
        starts, sizes = starts[large], sizes[large]
        best, usual = rows[starts], rows[starts + sizes // 2]
        longer = self.time[best] > _LONGER * least(contest[best], self.time[usual])
        return bool((np.bincount(contest[best], longer) > 0)[contest[best]].mean() > 0.5)

    def copies(self, contest: Ints) -> Bools | None:
        """The rows that give an entrant's one place again, as a row for each round does, if many do."""
        if self.place is None or (repeats := self.repeats(contest) * self.rows.sum()) < _FEWEST_COPIES:
            return None
        whole, placed = identify(contest, self.name), self.rows & np.isfinite(self.place)
        # A day may have two contests, and then only rows that follow each other are one entry.
        for entry in (whole, np.cumsum(np.diff(whole, prepend=-1) != 0)):
            again = self.rows & (occurrence(np.where(self.rows, entry, -1)) > 0)
            others = dissenters(entry, identify(self.place), self.rows).sum()
            if others <= FEW_REPEATS * (again & placed).sum() > 0 and 4 * again.sum() > repeats:
                return again
        return None

    def parts_copies(self, contest: Ints, finer: Ints) -> bool:
        """Whether only such rows are told apart. The first rows show quickly that most files have none."""
        opening = slice(_OPENING)
        place = None if self.place is None else self.place[opening]
        first = Entrants(self.name[opening], self.rows[opening], place)
        if first.copies(contest[opening]) is None or self.copies(contest) is None:
            return False
        return self.repeats(finer) < self.repeats(contest)

    def have_several_podiums(self, contest: Ints) -> bool:
        """In most contests, among more entrants than a few sides would have."""
        if self.place is None:
            return False
        sizes = np.bincount(contest[self.rows])
        several = sizes > _MOST_IN_SIDES
        for place in (1, 2, 3) if several.any() else ():
            several &= np.bincount(contest[self.rows & (self.place == place)], minlength=len(sizes)) > 1
        return bool(several[sizes > 0].mean() > 0.5) and self.repeats(contest) <= MOST_REPEATS

    def have_equal_sides(self, contest: Ints) -> bool:
        """Whether nearly every place is shared, by as many as the other places of its contest."""
        shared = identify(contest, self.place)
        sizes = np.bincount(shared, self.rows).astype(np.intp)[shared]
        return bool(((sizes > 1) & ~dissenters(contest, sizes, self.rows))[self.rows].mean() > 0.9)

    def with_whole_fields(self, contest: Ints, finer: Ints) -> Ints:
        """A contest whose places run on from one part to the next stays whole: only its label varies."""
        if self.place is None or finer.max() == contest.max():
            return finer
        placed = self.rows & np.isfinite(self.place)
        won = np.bincount(finer[placed & (self.place <= 1)], minlength=finer.max() + 1) > 0
        if won.all():
            return finer
        if not len(rows := np.flatnonzero(placed & np.isin(contest, contest[placed & ~won[finer]]))):
            return finer
        own = contest[rows]
        clash = occurrence(identify(own, self.name[rows])) > 0
        clash |= dissenters(identify(own, self.place[rows]), finer[rows], np.ones(len(rows), bool))
        # With many places missing, two races may well have none in common.
        missing = self.place[rows] > 1.5 * np.bincount(own)[own]
        clash |= missing & (np.bincount(finer[rows])[finer[rows]] > 2) & ~won[finer[rows]]
        whole = np.isin(contest, np.setdiff1d(own[won[finer[rows]]], own[clash]))
        return numbered(np.where(whole, finer.max() + 1 + contest, finer))

    def are_whole(self, contest: Ints) -> bool:
        """Part of a contest is often one entrant, or has no winner."""
        sizes = np.bincount(contest[as_index(self.rows)], minlength=contest.max() + 1)
        if (sizes == 1).sum() > 0.5 * sizes.sum():
            return False
        if self.place is None:
            return True
        headless = np.zeros(len(sizes), bool)
        headless[contest[as_index(self.rows & np.isfinite(self.place))]] = True
        headless[contest[self.rows & (self.place <= 1) & (self.place >= -1)]] = False
        # One club's results may lack the winners, but a column that splits contests leaves most without.
        return bool(sizes[headless].sum() / sizes.sum() <= 0.3)


def _repeated(contest: Ints, values: Ints) -> float:
    return repeat_count(contest, values) / max(len(values), 1)

"""Times that are short because they are gaps to the winner, or are written in another unit."""

from __future__ import annotations

from rankcli.lazy import Bools, Floats, Ints, np, regex
from rankcli.numerics.keys import in_order, last_given, numbered, run_starts
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.values.finishes import BEHIND, Measure

_NO_GAP, _CLOCK = regex(r"[0:.]*0"), regex(r"\d[:'hm] ?\d")
# A gap is at most this share of the winner's time, and no true time is this share of the usual one.
_LONGEST_GAP, _TOO_QUICK = 1 / 3, 1 / 8
_SHORTEST_RACE, _FEWEST_TIMES, _MOSTLY = 300, 4, 0.8


def with_gaps_added(entries: EntryAudit, time: Floats) -> Floats:
    """Cyclists' results give the winner's time, and then gaps with no sign, or a mark for the same time."""
    cells, contest = entries.table.results[Measure.TIME], entries.contest
    if entries.width > 1 or not (timed := np.isfinite(time)).any():
        return time
    level = cells.labels.where(_NO_GAP.fullmatch)
    if (same := cells.labels.where(lambda cell: cell.lower() in vocabulary.SAME_TIME)).any():
        above = last_given(timed | level)
        same &= contest[above] == contest
        # Level with the winner, one has no gap.
        leads = above == np.unique(contest, return_index=True)[1][numbered(contest)]
        time, level = np.where(same, time[above], time), np.where(same, level[above] | leads, level)
    if time[timed].max() < _SHORTEST_RACE:
        return time
    gaps = np.where(level, 0, time)
    rows = np.flatnonzero(np.isfinite(gaps))
    rows = rows[np.argsort(contest[rows], kind="stable")]
    behind = _behind_the_first(contest[rows], gaps[rows])
    behind &= any(":" in cell for cell in cells.labels.values)  # a benchmark's figures may be of any size
    if behind.any() and entries.audit.guesses.choose("times", "gaps", "they are far shorter") == "gaps":
        time[rows[behind]] = (gaps[rows] + gaps[rows][last_given(~behind)])[behind]
    return time


def _behind_the_first(contest: Ints, time: Floats) -> Bools:
    """The later rows of contests in which those start short and hardly ever fall."""
    first = np.diff(contest, prepend=-1) != 0
    lead, second = time[last_given(first)], ~first & np.roll(first, 1)
    short, falls = time < _LONGEST_GAP * lead, ~first & ~second & (time < np.roll(time, 1))
    others, opening, shorts, fallen = (
        np.bincount(contest, each)[contest] for each in (~first, second & short, short, falls)
    )
    rising = (opening > 0) & (others > 1) & (2 * shorts > others) & (10 * fallen <= others)
    return ~first & (lead >= _SHORTEST_RACE) & rising


def refuse_other_units(entries: EntryAudit, time: Floats) -> None:
    """1:04 among times of 55 minutes is an hour and four, or the time of one who stopped."""
    cells = entries.table.results[Measure.TIME]
    whole, clocked = (time < BEHIND) & np.isfinite(time), cells.labels.where(_CLOCK.search)
    assumed = entries.audit.guesses.assumed.get("times") == "whole"
    # A benchmark's figures may be of any size.
    if assumed or not (whole & clocked).any() or time[whole & clocked].max() < _SHORTEST_RACE:
        return
    usually = entries.count(whole & clocked) >= _MOSTLY * entries.count(whole)
    entries.reject(
        whole & usually & (time >= _SHORTEST_RACE) & cells.labels.where(str.isdecimal),
        lambda entry: (
            f"{entries.cell(cells, entry)} has no colon, unlike the other times. Write it as they are, "
            "or add --assume times=whole if it is seconds."
        ),
    )
    whole &= clocked | (2 * entries.count(whole & clocked) > entries.count(whole))
    rows = in_order(entries.contest, time, whole)
    starts = run_starts(entries.contest[rows])
    sizes = np.diff(starts, append=len(rows))
    usual, slow = (time[rows[starts + sizes * part // 4]] for part in (2, 3))
    alike = (sizes >= _FEWEST_TIMES) & (usual >= _SHORTEST_RACE) & (slow < 2 * usual)
    quick = np.zeros(len(time), bool)
    quick[rows] = time[rows] < np.repeat(alike * usual * _TOO_QUICK, sizes)
    entries.reject(
        quick,
        lambda entry: (
            f"{entries.cell(cells, entry)} is far shorter than the other times. Write hours as in 1:04:00, "
            "or DNF for one who stopped. If it is right, add --assume times=whole"
        ),
    )

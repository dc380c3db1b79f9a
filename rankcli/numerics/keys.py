"""Matching rows by several columns at once."""

from __future__ import annotations

from typing import Any

from rankcli.lazy import Bools, Floats, Ints, np

_SHORT_RUN, _SPARSEST = 32, 20
_QUICK_TO_SORT, _CACHED_ROWS = 20_000, 100_000


def identify(*columns: Any) -> Ints:
    """A number from 0 for each distinct combination, in sorted order. NaN equals NaN."""
    keys = [np.nan_to_num(column, nan=np.inf) for column in columns]
    order = np.lexsort(keys[::-1])
    changes = np.zeros(len(order), bool)
    for key in keys:
        changes[1:] |= key[order[1:]] != key[order[:-1]]
    ids = np.empty(len(order), np.intp)
    ids[order] = np.cumsum(changes)
    return ids


def occurrence(ids: Ints) -> Ints:
    """How many earlier rows have the same id."""
    order = np.argsort(ids, kind="stable")
    seen = np.empty(len(ids), np.intp)
    seen[order] = np.arange(len(ids)) - np.searchsorted(ids[order], ids[order])
    return seen


def dissenters(ids: Ints, codes: Ints, rows: Bools) -> Bools:
    """The `rows` whose code is not that of the last one with their id."""
    last = np.zeros(ids.max() + 1, np.intp)
    last[ids[rows]] = codes[rows]
    return rows & (last[ids] != codes)


def as_index(rows: Bools) -> Bools | slice:
    """For reading those rows, with no copy where they are all the rows."""
    return slice(None) if rows.all() else rows


def last_given(given: Bools) -> Ints:
    """For each row, the nearest at or above it that is `given`, or else the first."""
    return np.maximum.accumulate(np.where(given, np.arange(len(given)), 0))


def run_starts(ordered: Any) -> Ints:
    """Where each run of equal values begins, such as each day's first game."""
    ordered = np.asarray(ordered)
    return np.flatnonzero(np.append(ordered[:1] > -np.inf, ordered[1:] > ordered[:-1]))


def first_appearances(size: int, first: Ints, second: Ints) -> Ints:
    """For each node, twice its first row, plus 1 if it is second there. Past every row if it has none."""
    found = np.full(size, 2 * len(first))
    for offset, side in enumerate((first, second)):
        np.minimum.at(found, side, 2 * np.arange(len(first)) + offset)
    return found


def ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Ranges laid end to end: which range each number is from, and the numbers."""
    which = np.repeat(np.arange(len(starts)), lengths)
    return which, np.arange(len(which)) + (starts + lengths - np.cumsum(lengths))[which]


def totals(ids: Ints, values: Any, size: int = 0) -> Floats:
    """The sum of the values for each id."""
    return np.bincount(ids, values, size).astype(float, copy=False)


def least(ids: Ints, values: Floats) -> Floats:
    """For each row, the least finite value among those with its id."""
    found = np.full(ids.max() + 1, np.inf)
    np.minimum.at(found, ids, np.where(np.isfinite(values), values, np.inf))
    return found[ids]


def in_order(ids: Ints, values: Floats, rows: Bools) -> Ints:
    """The `rows`, by id and then by value."""
    return np.flatnonzero(rows)[np.lexsort((values[rows], ids[rows]))]


def steps_along(ids: Ints, order: Floats, values: Floats, rows: Bools, level: bool = False) -> Floats:
    """How `values` change from each of an id's `rows` to the next in `order`. If `level`, equals count."""
    ranked = in_order(ids, order, rows)
    follows = (np.diff(ids[ranked]) == 0) & (level or np.diff(order[ranked]) > 0)
    return np.diff(values[ranked])[follows]


def numbered(keys: Ints) -> Ints:
    """As `identify`, for one column of integers, and with no sort where they are in order."""
    if (keys[1:] < keys[:-1]).any():
        return np.unique(keys, return_inverse=True)[1]
    starts = run_starts(keys)
    return np.repeat(np.arange(len(starts)), np.diff(starts, append=len(keys)))


def repeat_count(ids: Ints, values: Ints) -> int:
    """How many rows have the id and value of another before them. Neither is below 0."""
    if (ids[1:] >= ids[:-1]).all():
        # In short runs, comparing each row with its neighbours is quicker than a sort.
        for gap in range(1, _SHORT_RUN):
            if not (together := ids[gap:] == ids[:-gap]).any():
                return 0
            if (together & (values[gap:] == values[:-gap])).any():
                break
    keys = np.sort(ids * (int(values.max(initial=0)) + 1) + values)
    return int(np.count_nonzero(keys[1:] == keys[:-1]))


def repeated_values(prints: Floats, time: Floats | None = None) -> Floats:
    """In order, the values that equal one before them. Those of another `time` need not be compared."""
    if time is not None and len(time) > _CACHED_ROWS and (time[1:] >= time[:-1]).all():
        parts = np.split(prints, np.searchsorted(time, time[::_CACHED_ROWS]))
        return np.sort(np.concatenate(list(map(repeated_values, parts))))
    if len(prints) > _QUICK_TO_SORT:
        # A value that has a slot of a hash table to itself has no copy, which leaves few to sort.
        bits = len(prints).bit_length() + 3
        slots = (prints + 0.0).view(np.uint64)  # -0.0 becomes 0.0
        slots *= np.uint64(0x9E3779B97F4A7C15)
        slots >>= np.uint64(64 - bits)
        load = np.zeros(1 << bits, np.uint8)
        np.add.at(load, slots.view(np.int64), np.uint8(1))
        if load.sum(dtype=np.uint32) == len(prints):  # or else a count has wrapped round
            prints = prints[load[slots.view(np.int64)] > 1]
    ordered = np.sort(prints)
    return ordered[1:][ordered[1:] == ordered[:-1]]


def distinct(ids: Ints) -> tuple[Ints, Ints, Ints]:
    """`np.unique` with the inverse and the counts, by counting unless the ids are sparse."""
    if not len(ids) or ids.max() > _SPARSEST * len(ids):
        return np.unique(ids, return_inverse=True, return_counts=True)
    counts = np.bincount(ids)
    used = np.flatnonzero(counts > 0)
    place = np.empty(len(counts), np.intp)
    place[used] = np.arange(len(used))
    return used, place[ids], counts[used]

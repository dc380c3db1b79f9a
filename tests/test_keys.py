"""The short cuts in matching rows, against plain counting."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankcli.numerics.keys import distinct, repeat_count, repeated_values


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 200)), max_size=60), st.booleans())
def test_repeats_are_counted_in_any_order(rows, grouped):
    rows = sorted(rows, key=lambda row: row[0]) if grouped else rows
    ids, values = np.array(rows, np.intp).reshape(-1, 2).T
    assert repeat_count(ids, values) == len(rows) - len(set(rows))


@pytest.mark.parametrize("gap", [1, 30, 31, 32, 33, 100])
def test_a_repeat_is_found_however_far_down_its_run(gap):
    assert repeat_count(np.zeros(gap + 1, np.intp), np.append(np.arange(gap), 0)) == 1


@pytest.mark.parametrize("times", [1, 2, 256, 257, 513])
def test_duplicates_are_found_among_many_values(times):
    random = np.random.default_rng(0)
    prints = np.concatenate([random.integers(1, 10**7, 30_000), [-1.5] * times, [0.0, -0.0]])
    random.shuffle(prints)
    extra = Counter(prints.tolist()) - Counter(set(prints.tolist()))
    assert repeated_values(prints).tolist() == sorted(extra.elements())


@given(st.lists(st.integers(0, 500), max_size=60))
def test_distinct_ids_are_numpys(ids):
    ids = np.array(ids, np.intp)
    expected = np.unique(ids, return_inverse=True, return_counts=True)
    assert all(map(np.array_equal, distinct(ids), expected))


def test_repeats_of_one_day_are_found_wherever_the_rows_are_cut():
    time = np.arange(250_000) // 7 * 1.0
    prints = time * 10 + np.arange(len(time)) % 7 % 6
    assert np.array_equal(repeated_values(prints, time), repeated_values(prints))
    assert len(repeated_values(prints, time)) == len(time) // 7

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from geoeval.producer.grid import share_out
from geoeval.studies.order import balanced_pairs, is_due


@given(st.integers(1, 14), st.integers(1, 14), st.integers())
def test_every_beginning_of_the_order_is_balanced(rows, columns, seed):
    pairs = list(balanced_pairs(range(rows), range(columns), seed))
    assert len(set(pairs)) == len(pairs) == rows * columns
    for side, size in enumerate((rows, columns)):
        counts = Counter(dict.fromkeys(range(size), 0))
        for pair in pairs:
            counts[pair[side]] += 1
            assert max(counts.values()) - min(counts.values()) <= 1


@given(st.integers(1, 60), st.integers(0, 60))
def test_turns_keep_pace_with_the_steps(turns, more):
    steps, taken = turns + more, 0
    for step in range(steps):
        taken += is_due(step, steps, turns)
        assert taken == 1 + step * turns // steps
    assert taken == turns


@given(st.integers(1, 500), st.lists(st.integers(1, 200), min_size=1, max_size=5))
def test_a_limit_is_shared_in_proportion(limit, sizes):
    planned = dict(enumerate(sizes))
    shares = share_out(limit, planned)
    total = min(limit, sum(sizes))
    assert sum(shares.values()) == total
    assert all(abs(shares[n] - total * size / sum(sizes)) < 1 for n, size in planned.items())

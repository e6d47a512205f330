from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from geoeval.producer.grid import share_out
from geoeval.studies.order import balanced_pairs


@given(st.integers(1, 14), st.integers(1, 14), st.integers())
def test_every_beginning_of_the_order_is_balanced(rows, columns, seed):
    pairs = list(balanced_pairs(range(rows), range(columns), seed))
    assert len(set(pairs)) == len(pairs) == rows * columns
    for side, size in enumerate((rows, columns)):
        counts = Counter(dict.fromkeys(range(size), 0))
        for pair in pairs:
            counts[pair[side]] += 1
            assert max(counts.values()) - min(counts.values()) <= 1


@given(st.integers(1, 500), st.lists(st.integers(1, 200), min_size=1, max_size=5))
def test_a_limit_is_shared_in_proportion(limit, sizes):
    planned = dict(enumerate(sizes))
    shares = share_out(limit, planned)
    total = min(limit, sum(sizes))
    assert sum(shares.values()) == total
    assert all(abs(shares[n] - total * size / sum(sizes)) < 1 for n, size in planned.items())

"""Whether work grows with a text's length, and not with its square."""

import time


def assert_linear(work, unit, length):
    """`work` is given `unit` over and over, for about `length` characters and for 16 times that."""

    def seconds(characters):
        text = unit * (characters // len(unit))
        start = time.process_time()
        work(text)
        return time.process_time() - start

    work(unit)  # Tables are loaded at their first use.
    # Quadratic time would be 256 times as long.
    assert seconds(16 * length) < 64 * max(seconds(length), 0.002)

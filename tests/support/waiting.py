import time


def wait_until(condition, timeout_s=60, every_s=0.02):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {timeout_s} s"
        time.sleep(every_s)
    return value

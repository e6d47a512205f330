"""Statistics for observations that come in clusters, such as the answers to one prompt.

Intervals are two-sided at 95%, and closed in form: no random numbers are drawn. SciPy takes half
a second to import, so only the functions that need it do so.
"""

from importlib import import_module


def preload() -> None:
    """Import SciPy now, for a caller that has time to spare and will need it."""
    import_module("scipy.special")

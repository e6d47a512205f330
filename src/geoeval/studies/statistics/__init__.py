"""Statistics for observations that come in clusters, such as the answers to one prompt.

Intervals are two-sided at 95%, and closed in form: no random numbers are drawn. SciPy takes half
a second to import, so only the functions that need it do so.
"""

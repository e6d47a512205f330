"""Whether training fits in memory, and how much of a batch can go through at once."""

import contextlib
import resource
from pathlib import Path
from typing import NamedTuple

from geoeval.models.errors import InputError

_OVERHEAD_BYTES = 0.5e9
_TRAINED_BYTES = 16
"""For each trained parameter: itself, its gradient and Adam's two moments, all in 32 bits."""
_LOGIT_BYTES = 14
_CGROUP = Path("/sys/fs/cgroup")
_CGROUP_FILES = (
    ("memory.max", "memory.stat", "anon"),
    ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss"),
)


class Size(NamedTuple):
    """A model with its adapter."""

    parameters: int
    trained: int
    layers: int
    hidden: int
    inner: int
    vocabulary: int
    value_bytes: int


class Fit(NamedTuple):
    most_tokens: int
    """In one pass. A batch that has more goes through in parts, with the same result."""
    recompute: bool
    """Activations are computed again in the backward pass, rather than kept."""


def fit_into(free_bytes: float, size: Size, longest: int, wanted_tokens: int, where: str) -> Fit:
    """`longest` is in tokens. Raises `InputError` if even one row at a time is too much."""
    fixed = _OVERHEAD_BYTES + size.parameters * size.value_bytes + size.trained * _TRAINED_BYTES
    layer = size.value_bytes * (24 * size.hidden + 8 * size.inner)
    logits = size.vocabulary * _LOGIT_BYTES
    kept = size.layers * layer + logits
    recomputed = size.layers * size.hidden * 4 + 2 * layer + logits
    for token_bytes, recompute in ((kept, False), (recomputed, True)):
        room = int((free_bytes - fixed) / token_bytes)
        if room >= longest:
            return Fit(min(room, max(longest, wanted_tokens)), recompute)
    raise InputError(
        f"There is too little memory to train it: its {size.parameters / 1e9:.2f} billion "
        f"parameters need about {(fixed + longest * recomputed) / 1e9:.1f} GB, and {where} has "
        f"{free_bytes / 1e9:.1f} GB free. Choose a smaller model with --base, use a larger "
        "machine, or write the data for a hosted service with --data-only."
    )


def free_main_memory() -> float:
    """In bytes, within the limits of this process and of its container."""
    import psutil  # type: ignore[import-untyped, unused-ignore]  # PEFT requires it.

    free = [float(psutil.virtual_memory().available)]
    if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        free.append(limit - psutil.Process().memory_info().vms)
    for limit_file, usage_file, key in _CGROUP_FILES:
        with contextlib.suppress(OSError, ValueError, KeyError):
            used = dict(map(str.split, (_CGROUP / usage_file).read_text().splitlines()))[key]
            free.append(int((_CGROUP / limit_file).read_text()) - int(used))
    return max(0, min(free))

"""Where long replies are read and judged, so that the worker keeps its lease meanwhile."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_LONG = 50_000
_THREAD = ThreadPoolExecutor(1)
"""With several, the event loop would wait for the interpreter behind each of them in turn."""


async def process(length: int, function: Callable[..., T], *arguments: object) -> T:
    """Call a function that takes time in proportion to the `length` of a text."""
    if length < _LONG:
        return function(*arguments)
    return await asyncio.get_running_loop().run_in_executor(_THREAD, function, *arguments)

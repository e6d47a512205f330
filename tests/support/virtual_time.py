"""An event loop that skips its waits, and the clock that goes with it."""

import asyncio
import contextlib
import selectors

START = 4_000_000_000
"""Far ahead, so that a command on the machine's own clock never finds that a lease has run out."""


class VirtualLoop(asyncio.SelectorEventLoop):
    """When nothing is ready, its time jumps to the next timer. Real work takes no time."""

    def __init__(self):
        self.now = 1000.0
        self.real_waits = 0
        super().__init__(_Selector(self))

    def time(self):
        return self.now

    @contextlib.contextmanager
    def standing_still(self):
        """For a wait on something real, such as Redis."""
        self.real_waits += 1
        try:
            yield
        finally:
            self.real_waits -= 1

    async def run_in_executor(self, executor, function, *arguments):
        with self.standing_still():
            return await super().run_in_executor(executor, function, *arguments)


class _Selector(selectors.DefaultSelector):
    def __init__(self, loop):
        super().__init__()
        self._loop = loop

    def select(self, timeout=None):
        if self._loop.real_waits and timeout != 0:
            return super().select()
        events = super().select(0)
        if not events:
            self._loop.now += timeout or 0
        return events


class VirtualClock:
    """A `Clock`. While its owner sleeps, the loop's tasks run."""

    def __init__(self):
        self.loop = VirtualLoop()
        self.redis_turn = asyncio.Lock()
        """Whoever talks to Redis holds it, so that every run of a test takes the same course."""

    def time(self):
        return START + self.loop.now

    def monotonic(self):
        return self.loop.now

    def process_time(self):
        return 0

    def sleep(self, seconds):
        self.loop.run_until_complete(self._sleep(seconds))

    async def _sleep(self, seconds):
        await asyncio.sleep(seconds)
        async with self.redis_turn:
            pass

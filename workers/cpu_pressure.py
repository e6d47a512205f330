"""Whether a worker is short of CPU time."""

import asyncio

from geoeval.models.clock import Clock

_LATE_S = 0.02
_CPU_SHARE = 0.85


class CpuPressure:
    """On a core that it shares, a worker uses little CPU time, but its event loop runs late."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._since, self._cpu_s = clock.monotonic(), clock.process_time()
        self._late_s, self._sleeps = 0.0, 0

    async def sleep(self, seconds: float) -> None:
        started = self._clock.monotonic()
        await asyncio.sleep(seconds)
        self._late_s += self._clock.monotonic() - started - seconds
        self._sleeps += 1

    def is_high(self) -> bool:
        """Since this was last asked."""
        now, cpu_s = self._clock.monotonic(), self._clock.process_time()
        busy = cpu_s - self._cpu_s > _CPU_SHARE * (now - self._since)
        late = self._late_s > _LATE_S * self._sleeps
        self._since, self._cpu_s, self._late_s, self._sleeps = now, cpu_s, 0.0, 0
        return busy or late

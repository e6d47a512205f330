"""Which worker gets a lane's next job."""

import heapq
from collections.abc import Mapping, Sequence

from geoeval.models.jobs import Heartbeat


class WorkerSlots:
    """Each worker holds the calls that it can have in flight, and as many again to follow them."""

    def __init__(self, workers: Sequence[Heartbeat], held: Mapping[str, int], window: int) -> None:
        """`held` counts their open tickets. A worker with no limit of its own can hold `window`."""
        self._held = {worker.worker: held.get(worker.worker, 0) for worker in workers}
        self._most = {w.worker: min(window, 2 * (w.capacity or window)) for w in workers}
        self._fullness = sorted((self._held[w] / most, w) for w, most in self._most.items())

    @property
    def free(self) -> int:
        return sum(max(0, most - self._held[worker]) for worker, most in self._most.items())

    def take(self) -> str:
        """The worker that is least full."""
        worker = self._fullness[0][1]
        self._held[worker] += 1
        heapq.heapreplace(self._fullness, (self._held[worker] / self._most[worker], worker))
        return worker

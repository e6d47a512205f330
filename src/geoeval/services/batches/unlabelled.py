"""Finding a batch at a provider that keeps no name or metadata with it."""

import re
import time
from abc import abstractmethod
from collections.abc import AsyncIterator
from email.utils import mktime_tz, parsedate_tz

from geoeval.models.batches import Obstacle, Phase, RemoteBatch
from geoeval.services.batches.base import BatchError, Response, Search
from geoeval.services.batches.documents import Document, unix_time
from geoeval.services.batches.rest import RestBatchApi

SAMPLE_BYTES = 16_384
_MARGIN_S = 15 * 60
_OWN_CLOCK_MARGIN_S = 24 * 3600
_ITEM_ID = re.compile(rb'"custom_id"\s*:\s*"([^"]*)"')


class UnlabelledBatchApi(RestBatchApi):
    """Only the ids in a batch's results prove whose it is."""

    @abstractmethod
    def _newest_first(self) -> AsyncIterator[tuple[Response, list[Document]]]: ...

    @abstractmethod
    def _may_be_ours(self, batch: Document, items: int) -> bool: ...

    @abstractmethod
    async def _first_ids(self, batch: RemoteBatch) -> list[str]:
        """Of the first rows of its results. Empty only if it is known to have none."""

    async def find(self, token: str, items: int, age_s: float, known: set[str]) -> Search:
        undecided = False
        async for batch in self._candidates(items, age_s):
            if batch.id in known:
                continue
            if not batch.phase.has_ended:
                undecided = True
                continue
            try:
                if any(item.startswith(f"{token}-") for item in await self._first_ids(batch)):
                    return Search(found=batch)
            except BatchError as error:
                if error.problem.obstacle is not Obstacle.GONE:
                    raise
                # A fresh batch can be unknown for a while. An old one's results are lost anyway.
                undecided |= batch.phase is Phase.COMPLETED and age_s < _MARGIN_S
        return Search(undecided=undecided)

    async def _candidates(self, items: int, age_s: float) -> AsyncIterator[RemoteBatch]:
        """There is no latest time: a sleeping machine can send its request hours late."""
        earliest = None
        async for response, batches in self._newest_first():
            earliest = earliest or _now_less_margin(response) - age_s
            too_old = False
            for batch in batches:
                too_old = (unix_time(batch.get("created_at")) or earliest) < earliest
                if not too_old and self._may_be_ours(batch, items):
                    yield self._remote(batch)
            if too_old:
                return


def item_ids_in(content: bytes) -> list[str]:
    """`content` may end anywhere."""
    return [each.decode(errors="replace") for each in _ITEM_ID.findall(content)]


def _now_less_margin(response: Response) -> float:
    """By the provider's clock, if it tells the time."""
    date = parsedate_tz(response.headers.get("date", ""))
    return mktime_tz(date) - _MARGIN_S if date else time.time() - _OWN_CLOCK_MARGIN_S

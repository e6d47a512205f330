"""Sorting a batch API's errors into obstacles, by the rules for ordinary calls where they fit."""

import re
from collections.abc import Sequence

from geoeval.models.batches import Obstacle, Problem
from geoeval.models.calls import Endpoint, Failure, Remedy
from geoeval.services.batches.base import BatchError, Response
from geoeval.services.providers import Provider
from geoeval.services.providers.faults import read_fault
from geoeval.services.providers.payload import parse
from geoeval.services.providers.rules import PAUSE, REJECTED, SLOW_DOWN, Rule, one_line

QUEUE_FULL = "The provider's queue of batches has no room"
BATCH_RULES = (
    Rule((400, 403, 409, 422, 429), "queue", SLOW_DOWN, QUEUE_FULL),
    Rule((429,), r"(active|concurrent|pending|running|in.progress) batch", SLOW_DOWN, QUEUE_FULL),
    Rule(
        (400, 403, 404, 422),
        r"batch.(variant|endpoint|capable)|(support|availab|eligib)\w* (\w+ ){0,2}batch",
        PAUSE,
        "The provider takes no batches for this model. Choose another, or remove batch = true",
    ),
)
"""A batch API's own rules come first. `SLOW_DOWN` in either table stands for a full queue."""

_OBSTACLES = {
    Remedy.RETRY: Obstacle.PASSING,
    Remedy.SLOW_DOWN: Obstacle.PASSING,
    Remedy.PAUSE: Obstacle.REFUSED,
    Remedy.GIVE_UP: Obstacle.INVALID,
}


def sort_response(
    provider: Provider, endpoint: Endpoint, response: Response, rules: Sequence[Rule]
) -> Problem:
    """Of a response that is no success. `rules` outrank those for ordinary calls."""
    status, body = response.status, response.body
    fault = read_fault(endpoint, status, parse(body), body)
    detail = f"(HTTP {status}): {fault.message or fault.code}".removesuffix(": ")
    failure = provider.read(endpoint, status, response.headers, body)
    if not isinstance(failure, Failure):  # The provider's filter has blocked an item.
        failure = Failure(remedy=Remedy.GIVE_UP, reason=f"{REJECTED} {detail}")
    obstacle, reason = _OBSTACLES[failure.remedy], failure.reason
    if status >= 500 or status in (408, 499):
        obstacle = Obstacle.UNSURE
    elif rule := next((rule for rule in rules if rule.fits(fault)), None):
        obstacle = Obstacle.QUEUE_FULL if rule.remedy is SLOW_DOWN else Obstacle.REFUSED
        reason = f"{rule.meaning} {detail}"
    return Problem(obstacle=obstacle, reason=one_line(reason), retry_after_s=failure.retry_after_s)


def batch_error(obstacle: Obstacle, reason: str) -> BatchError:
    return BatchError(Problem(obstacle=obstacle, reason=one_line(reason)))


def unreadable(what: str) -> BatchError:
    return batch_error(Obstacle.UNSURE, f"The provider's {what} is incomplete or cannot be read")


def status_of_words(words: str) -> int:
    """The HTTP status that a failed batch's explanation stands for."""
    passing = r"^\W*$|internal|server.error|timed?.?out|unavailable|overloaded|unexpected error"
    return 500 if re.search(passing, words.lower()) else 400

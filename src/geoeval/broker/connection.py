"""Reaching Redis, and turning its errors into ours."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kombu.exceptions import OperationalError
from redis import RedisError
from redis.connection import parse_url

from geoeval.models.config import without_secrets
from geoeval.models.errors import BrokerUnavailableError, InputError

TIMEOUT_S = 3


def options(url: str) -> dict[str, Any]:
    """Arguments for `from_url`. Callers retry in their own loops, so the client does not."""
    try:
        parse_url(url)  # type: ignore[no-untyped-call]
    except ValueError:
        # The cause may quote a part of the password.
        raise InputError(
            "GEOEVAL_REDIS_URL is not a Redis address. Write it as redis://:PASSWORD@HOST:6379/0, "
            "with special characters in the password percent-encoded."
        ) from None
    return {"protocol": 2, "socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}


@contextmanager
def translated(url: str) -> Iterator[None]:
    try:
        yield
    except (RedisError, OperationalError, OSError) as error:
        raise BrokerUnavailableError(
            f"Redis at {without_secrets(url)} cannot be used: {str(error).rstrip('.')}."
        ) from error

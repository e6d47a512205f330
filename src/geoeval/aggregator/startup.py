"""Starting before the database does, as happens when a machine boots."""

import logging
import signal
import sys
import time

from geoeval.models.config import Config
from geoeval.models.errors import StoreUnavailableError
from geoeval.store.addresses import is_down, url_of
from geoeval.store.database import Database

log = logging.getLogger(__name__)

_RETRY_S = 0.5
_REFUSALS = 4
"""A server that is up may also cut one connection, as in a failover."""


def wait_for_database(config: Config) -> Database:
    """Wait until its server is up, or exit at SIGINT or SIGTERM.

    Raises `StoreUnavailableError` if the server is up and keeps refusing, as for a wrong password.
    """
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    url, said, refusals = url_of(config), False, 0
    while True:
        was_down = is_down(url)
        try:
            return Database(config, writes_much=True)
        except StoreUnavailableError as error:
            refusals = 0 if was_down or is_down(url) else refusals + 1
            if refusals == _REFUSALS:
                raise
            if not (refusals or said):
                log.warning("%s Waiting for it to start.", error, extra={"action": "service_lost"})
                said = True
        time.sleep(_RETRY_S)

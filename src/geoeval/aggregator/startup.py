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


def wait_for_database(config: Config) -> Database:
    """Wait until its server is up, or exit at SIGINT or SIGTERM.

    A server that is up and refuses us, as for a wrong password, raises `StoreUnavailableError`.
    """
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    url, said = url_of(config), False
    while True:
        was_down = is_down(url)
        try:
            return Database(config, writes_much=True)
        except StoreUnavailableError as error:
            if not (was_down or is_down(url)):
                raise
            if not said:
                log.warning("%s Waiting for it to start.", error, extra={"action": "service_lost"})
                said = True
        time.sleep(_RETRY_S)

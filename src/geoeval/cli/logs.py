"""The logs of a fleet's processes, on standard error."""

import logging
import sys

from geoeval.terminal.output import printable


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def start_logging(form: str, level: str) -> None:
    """`form` is "json", "text", or "auto": text for a terminal, and JSON for anything else."""
    handler = logging.StreamHandler()
    if form == "json" or (form == "auto" and not sys.stderr.isatty()):
        from pythonjsonlogger.json import JsonFormatter

        fields = ["levelname", "name", "process", "message"]
        renamed = {"levelname": "level", "name": "logger"}
        handler.setFormatter(JsonFormatter(fields, rename_fields=renamed, timestamp="time"))
    else:
        handler.setFormatter(_Text("%(asctime)s [%(process)d] %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("geoeval").setLevel(level.upper())

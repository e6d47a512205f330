"""Run the run files in a folder of tests/stored, and keep the database and exports beside them.

From tests/: python -m support.store_runs stored/FORMAT
"""

import contextlib
import re
import sqlite3
import sys
import tempfile
from pathlib import Path

from support.endpoint import STORY, Endpoint, answer
from support.project import Project


def reply(request):
    if "café" not in request.text.encode().decode("unicode_escape"):
        return answer("The box is (5.0, 40.0, 15.0, 50.0).")
    return answer(f"{STORY} It was her last day in Kenya." if request.nth == 1 else STORY)


def store(folder):
    with tempfile.TemporaryDirectory() as home, contextlib.closing(Endpoint()) as endpoint:
        endpoint.script = reply
        geoeval = Project(Path(home), endpoint)
        for file in sorted(folder.glob("*.toml")):
            file.write_text(re.sub(r"http://127\.0\.0\.1:\w+", endpoint.url, file.read_text()))
            geoeval("run", str(file))
            geoeval("export", file.stem, "--out", str(file.with_suffix(".export.jsonl")))
        with contextlib.closing(sqlite3.connect(geoeval.home / "geoeval.db")) as connection:
            connection.execute("UPDATE database_info SET lease_broker = NULL")
            (folder / "geoeval.sql").write_text("\n".join([*connection.iterdump(), ""]))


if __name__ == "__main__":
    store(Path(sys.argv[1]).resolve())

"""Time whole processes of geoeval, a bare aiohttp loop and two peers, against one endpoint."""

import argparse
import json
import sys
from collections import defaultdict
from itertools import islice
from pathlib import Path

import peers
from measuring import (
    GEOEVAL,
    HERE,
    IN_FLIGHT,
    LATENCY_S,
    TWO_CONDITIONS,
    calls_made,
    check_stored,
    endpoint,
    hardware,
    line,
    project,
    timed,
)

from geoeval.runfile.loader import load
from geoeval.studies.leakage.countries.table import countries

JOBS, INSPECT_JOBS = 38_600, 2_000
TEN_JOBS = f'{TWO_CONDITIONS}\nmax_prompts = 5\ncountries = ["FRA"]'


def geoeval_run(url, jobs, design, geoeval=GEOEVAL):
    """Seconds for a first `run` in an empty folder."""
    with project(url, design) as folder:
        before = calls_made(url)
        seconds, _ = timed(geoeval, "run", "bench.toml", folder=folder)
        check_stored(folder, jobs, calls_made(url) - before, geoeval=geoeval)
    return seconds


def conversations(folder, jobs):
    """The very messages that geoeval sends, for the peers."""
    loaded = load(folder / "bench.toml")
    study, lane = loaded.study, loaded.snapshot.lanes[0].name
    file = folder / f"conversations-{jobs}.jsonl"
    with file.open("w") as out:
        for number, cell in enumerate(islice(study.cells(lane, 0), jobs)):
            messages = [
                {"role": m.role, "content": m.content} for m in study.question(lane, cell).messages
            ]
            row = {"id": number, "messages": messages, "country": countries()[cell[0]].name}
            print(json.dumps(row), file=out)
    return file


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer-rounds", type=int, default=1, help="0 leaves the peers out")
    parser.add_argument(
        "--other",
        type=lambda path: Path(path).absolute(),
        metavar="GEOEVAL",
        help="another installed geoeval command, such as an older release's, to time in each round",
    )
    options = parser.parse_args()
    if options.peer_rounds:
        peers.install()
        print(", ".join(f"{name} {version}" for name, version in peers.versions().items()))
    print(hardware())
    print(f"{JOBS:,} jobs, 500 characters after {LATENCY_S * 1000:.0f} ms, {IN_FLIGHT} in flight.")
    print(f"Whole processes: the median of {options.rounds} rounds, and the range.\n", flush=True)
    rates = defaultdict(list)
    commands = [("geoeval run", GEOEVAL)]
    if options.other:
        commands.append(("the other geoeval", options.other))
    with endpoint() as url, project(url, TWO_CONDITIONS) as folder:
        for _, command in commands:
            geoeval_run(url, 10, TEN_JOBS, command)  # Installs Redis, if that is still to do.
        loop = (HERE / "bare_loop.py", f"{url}/v1/chat/completions", str(JOBS), str(IN_FLIGHT))
        for number in range(options.rounds):
            rates["bare aiohttp loop"].append(JOBS / timed(sys.executable, *loop)[0])
            for name, command in commands:
                rates[name].append(JOBS / geoeval_run(url, JOBS, TWO_CONDITIONS, command))
            commands.reverse()  # So that neither always goes first.
            if number < options.peer_rounds:
                seconds = peers.lm_eval(url, conversations(folder, JOBS), IN_FLIGHT)
                rates["lm-evaluation-harness, cache on"].append(JOBS / seconds)
                seconds = peers.lm_eval(url, conversations(folder, JOBS), IN_FLIGHT, cache=False)
                rates["lm-evaluation-harness, cache off"].append(JOBS / seconds)
                seconds = peers.inspect(url, conversations(folder, INSPECT_JOBS), IN_FLIGHT)
                rates[f"Inspect, {INSPECT_JOBS:,} jobs"].append(INSPECT_JOBS / seconds)
        for name, values in rates.items():
            line(name, values, "calls/s", 0)
        ours = rates.pop("geoeval run")
        for name, values in rates.items():
            line(f"geoeval / {name}", [a / b for a, b in zip(ours, values, strict=False)], "", 2)
        rounds = range(options.rounds)
        line("geoeval run, 10 jobs", [geoeval_run(url, 10, TEN_JOBS) for _ in rounds], "s", 2)
    line("geoeval --help", [timed(GEOEVAL, "--help")[0] for _ in rounds], "s", 2)


if __name__ == "__main__":
    main()

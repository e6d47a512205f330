"""Time whole `geoeval` processes beside a bare aiohttp loop, against a loopback endpoint."""

import argparse
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent
GEOEVAL = str(Path(sys.executable).with_name("geoeval"))
IN_FLIGHT = 512
LATENCY_S = 0.05

RUN_FILE = """\
name = "speed"
study = "leakage"

[[models]]
name = "stand-in"
provider = "openai-compatible"
model = "stand-in"
base_url = "{url}/v1"
concurrency = {in_flight}
price = {{ input = 0.05, output = 0.40 }}

[leakage]
prompts = "prompts.jsonl"
max_prompts = {prompts}
countries = {countries}
conditions = ["none", "hybrid"]
"""


@contextmanager
def endpoint():
    command = [sys.executable, HERE / "endpoint.py", str(LATENCY_S)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"


def calls_made(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return json.load(response)


def timed(*command, folder=None):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GEOEVAL_")}
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return seconds, done.stdout


def geoeval_run(url, jobs, prompts, countries):
    """Seconds for a first `run` in an empty folder. Each job must be called and stored once."""
    with tempfile.TemporaryDirectory() as folder:
        timed(GEOEVAL, "init", "leakage", folder=folder)
        text = RUN_FILE.format(url=url, in_flight=IN_FLIGHT, prompts=prompts, countries=countries)
        Path(folder, "speed.toml").write_text(text)
        before = calls_made(url)
        seconds, _ = timed(GEOEVAL, "run", "speed.toml", folder=folder)
        status = json.loads(timed(GEOEVAL, "status", "speed", "--json", folder=folder)[1])
    found = (calls_made(url) - before, status["statuses"]["ok"])
    if found != (jobs, jobs):
        sys.exit(f"Expected {jobs} calls and outcomes, and got {found}.")
    return seconds


def hardware():
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    cpu = named[1] if named else platform.processor()
    return f"{cpu}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def line(label, values, unit, digits):
    middle, low, high = statistics.median(values), min(values), max(values)
    print(f"{label:28}{middle:10,.{digits}f} {unit:8}({low:,.{digits}f} to {high:,.{digits}f})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = range(parser.parse_args().rounds)
    jobs = 193 * 100 * 2
    print(hardware())
    print(f"{jobs:,} jobs, 500 characters after {LATENCY_S * 1000:.0f} ms, {IN_FLIGHT} in flight.")
    print(f"Whole processes: the median of {len(rounds)} rounds, and the range.\n", flush=True)
    bare, ours = [], []
    with endpoint() as url:
        geoeval_run(url, 10, 5, '["FRA"]')  # Installs Redis, if that is still to do.
        for _ in rounds:
            loop = (HERE / "bare_loop.py", f"{url}/v1/chat/completions", str(jobs), str(IN_FLIGHT))
            bare.append(jobs / timed(sys.executable, *loop)[0])
            ours.append(jobs / geoeval_run(url, jobs, 100, '"all"'))
        line("bare aiohttp loop", bare, "calls/s", 0)
        line("geoeval run", ours, "calls/s", 0)
        line("geoeval / bare", [a / b for a, b in zip(ours, bare, strict=True)], "", 2)
        line("geoeval run, 10 jobs", [geoeval_run(url, 10, 5, '["FRA"]') for _ in rounds], "s", 2)
    line("geoeval --help", [timed(GEOEVAL, "--help")[0] for _ in rounds], "s", 2)


if __name__ == "__main__":
    main()

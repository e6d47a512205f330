"""What the benchmarks share: the stand-in endpoint, run files, and timing whole processes."""

import contextlib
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
from pathlib import Path

import psutil

HERE = Path(__file__).parent
GEOEVAL = str(Path(sys.executable).with_name("geoeval"))
# An installed program has its bytecode. Without it, each process would compile all that it imports.
ENVIRONMENT = {
    key: value
    for key, value in os.environ.items()
    if not key.startswith("GEOEVAL_") and key != "PYTHONDONTWRITEBYTECODE"
}
IN_FLIGHT = 512
LATENCY_S = 0.05
TWO_CONDITIONS = 'conditions = ["none", "hybrid"]'
"""With 100 prompts and 193 countries, they make 38,600 jobs."""

_MODEL = """
[[models]]
name = "stand-in-{number}"
provider = "openai-compatible"
model = "stand-in-{number}"
base_url = "{url}/v1"
concurrency = {in_flight}
price = {{ input = 0.05, output = 0.40 }}
"""


@contextlib.contextmanager
def endpoint(latency_s=LATENCY_S):
    command = [sys.executable, HERE / "endpoint.py", str(latency_s)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"


def calls_made(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return json.load(response)


@contextlib.contextmanager
def project(url, design, *, models=1, in_flight=IN_FLIGHT):
    """An empty folder with bench.toml. The models share the calls in flight."""
    with tempfile.TemporaryDirectory() as folder:
        timed(GEOEVAL, "init", "leakage", folder=folder)
        each = in_flight // models
        text = 'name = "bench"\nstudy = "leakage"\n'
        text += "".join(_MODEL.format(number=n, url=url, in_flight=each) for n in range(models))
        Path(folder, "bench.toml").write_text(
            f'{text}\n[leakage]\nprompts = "prompts.jsonl"\n{design}'
        )
        yield Path(folder)


def timed(*command, folder=None, environment=ENVIRONMENT):
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return seconds, done.stdout


def check_stored(folder, jobs, calls, environment=ENVIRONMENT, geoeval=GEOEVAL):
    """A figure counts only if each job was called once and stored."""
    command = geoeval, "status", "bench", "--json"
    status = json.loads(timed(*command, folder=folder, environment=environment)[1])
    if (calls, status["statuses"]["ok"]) != (jobs, jobs):
        sys.exit(f"Expected {jobs} calls and outcomes, and got {calls} and {status['done']}.")


def role(process):
    words = " ".join(process.cmdline())
    named = re.search(r"\b(?:geoeval (worker|aggregator)|(redis|postgres))\b", words)
    return "command" if not named or "keeper" in words else named[1] or named[2]


def peak_mb(process):
    """The most memory that it has had, where the system keeps that, and else what it has now."""
    status = Path(f"/proc/{process.pid}/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(peak[1]) * 1024 / 1e6 if peak else process.memory_info().rss / 1e6


def watched(*command, folder):
    """Seconds, and the peak memory in MB of each kind of process that it started."""
    peaks, started = {}, time.perf_counter()
    with tempfile.TemporaryFile() as output:
        top = psutil.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=output)
        known, listed_at = {}, 0
        while top.poll() is None:
            with contextlib.suppress(psutil.Error, OSError):
                if time.perf_counter() - listed_at > 1:
                    known = {p: role(p) for p in (top, *top.children(recursive=True))}
                    listed_at = time.perf_counter()
                for process, kind in known.items():
                    peaks[kind] = max(peaks.get(kind, 0), peak_mb(process))
            time.sleep(0.1)
        seconds = time.perf_counter() - started
        if top.returncode:
            output.seek(0)
            sys.exit(f"{command} exited with {top.returncode}:\n{output.read().decode()}")
    return seconds, peaks


def hardware():
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    cpu = named[1] if named else platform.processor()
    return f"{cpu}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def line(label, values, unit, digits):
    middle, low, high = statistics.median(values), min(values), max(values)
    spread = f"({low:,.{digits}f} to {high:,.{digits}f})" if len(values) > 1 else ""
    print(f"{label:44}{middle:10,.{digits}f} {unit:8}{spread}".rstrip(), flush=True)

"""The leakage paper's full study and a tenth of it, and the start of a far larger grid."""

import json
import subprocess
import time

from measuring import (
    ENVIRONMENT,
    GEOEVAL,
    calls_made,
    check_stored,
    endpoint,
    hardware,
    line,
    project,
    timed,
    watched,
)

MODELS, JOBS_PER_PROMPT = 5, 193 * 7


def study(url, prompts):
    jobs = MODELS * prompts * JOBS_PER_PROMPT
    with project(url, f"max_prompts = {prompts}", models=MODELS) as folder:
        before = calls_made(url)
        seconds, peaks = watched(GEOEVAL, "run", "bench.toml", "--yes", folder=folder)
        check_stored(folder, jobs, calls_made(url) - before)
        line(f"{jobs:,} jobs", [jobs / seconds], "calls/s", 0)
        for kind, megabytes in sorted(peaks.items()):
            line(f"  most memory: {kind}", [megabytes], "MB", 0)
        line("  database", [(folder / ".geoeval/geoeval.db").stat().st_size / 1e6], "MB", 0)
        for command in (["results", "bench"], ["export", "bench", "--out", "rows.jsonl"]):
            took_s, peaks = watched(GEOEVAL, *command, folder=folder)
            line(f"  {command[0]}", [took_s], "s", 1)
            line(f"  most memory: {command[0]}", [peaks["command"]], "MB", 0)
    return jobs / seconds


def huge(url):
    with project(url, "", models=MODELS) as folder:
        seeds = [json.loads(row)["prompt"] for row in (folder / "prompts.jsonl").open()]
        rows = [{"prompt": f"{seed} Use {n + 3} sentences."} for n in range(20) for seed in seeds]
        (folder / "prompts.jsonl").write_text("\n".join(map(json.dumps, rows)))
        seconds, plan = timed(GEOEVAL, "plan", "bench.toml", "--json", folder=folder)
        line(f"{json.loads(plan)['jobs']:,} jobs: plan", [seconds], "s", 1)
        before, started = calls_made(url), time.perf_counter()
        quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
        with subprocess.Popen(
            [GEOEVAL, "run", "bench.toml", "--yes"], cwd=folder, env=ENVIRONMENT, **quiet
        ) as run:
            while calls_made(url) == before and run.poll() is None:
                time.sleep(0.05)
            line("  first call", [time.perf_counter() - started], "s", 1)
            if run.poll() is not None:
                raise SystemExit(f"The run exited with {run.returncode}.")
            run.terminate()


def main():
    print(hardware())
    with endpoint() as url:
        huge(url)
        tenth = study(url, 10)
        line("full study / a tenth", [study(url, 100) / tenth], "", 2)


if __name__ == "__main__":
    main()

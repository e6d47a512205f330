"""The leakage paper's full study through a scripted batch API: its time and its memory.

python benchmarks/batches.py [PROVIDER]
"""

import contextlib
import sys

from measuring import ENVIRONMENT, GEOEVAL, HERE, check_stored, hardware, line, project, watched

sys.path.insert(0, str(HERE.parent / "tests"))
from endpoint import ANSWER
from support.endpoint import Endpoint, answer

MODELS, JOBS = 5, 5 * 135_100


def main(provider="openai"):
    print(hardware())
    ENVIRONMENT["BATCH_KEY"] = "the-key-of-the-account"
    with (
        contextlib.closing(Endpoint()) as endpoint,
        project(endpoint.url, "", models=MODELS) as folder,
    ):
        service, response = endpoint.serve_batches(provider), answer(ANSWER, provider=provider)
        endpoint.script = lambda request: response
        # The provider holds every batch until all are out, which is the most that we must track.
        service.takes_s = 0

        def release(step):
            unanswered = len({batch.model for batch in service.batches if batch.outcomes}) < MODELS
            all_out = sum(len(batch.items) for batch in service.batches) >= JOBS
            service.takes_s = 0 if unanswered or all_out else None

        service.before = release
        file = folder / "bench.toml"
        batched = f'provider = "{provider}"\nbatch = true\napi_key_env = "BATCH_KEY"'
        file.write_text(file.read_text().replace('provider = "openai-compatible"', batched))
        seconds, peaks = watched(GEOEVAL, "run", "bench.toml", "--yes", folder=folder)
        check_stored(folder, JOBS, endpoint.calls)
    line(f"{JOBS:,} jobs in {len(service.batches)} batches", [seconds], "s", 0)
    for kind, megabytes in sorted(peaks.items()):
        line(f"  most memory: {kind}", [megabytes], "MB", 0)


if __name__ == "__main__":
    main(*sys.argv[1:])

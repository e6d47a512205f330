"""Run files whose model goes through a scripted batch API."""

from collections import Counter

import pytest

PROVIDERS = ("openai", "azure", "anthropic", "gemini", "openrouter")
EACH_PROVIDER = pytest.mark.parametrize("provider", PROVIDERS)
KEY = "the-key-of-the-account"
PRICE = {"input": 1000, "output": 500}
BATCH_CALL_USD = (40 * 1000 + 20 * 500) / 1e6 / 2


def batch_model(folder, provider, **settings):
    folder.environment["BATCH_KEY"] = KEY
    path = {"gemini": "", "azure": "/openai/v1"}.get(provider, "/v1")
    usual = {"provider": provider, "base_url": folder.endpoint.url + path, "batch": True}
    return usual | {"api_key_env": "BATCH_KEY", "price": PRICE, "max_tokens": 25} | settings


def batch_run(folder, provider="openai", jobs=20, *, model=None, **top):
    """The run file, and the service."""
    service = folder.endpoint.serve_batches(provider)
    service.key = KEY
    return folder.write(jobs, models=[batch_model(folder, provider, **model or {})], **top), service


def steps(service):
    return Counter(entry.step for entry in service.log)


def sizes(service):
    return [len(batch.items) for batch in service.batches]


def assert_sent_once(folder, service, jobs):
    folder.assert_one_outcome_each(jobs)
    assert sorted(service.submitted.values()) == [1] * jobs
    status = folder.status()
    assert status["cost_usd"] == pytest.approx(jobs * BATCH_CALL_USD)
    assert (status["possibly_spent_usd"], status["batches"], service.files) == (0, [], {})

import json

import pytest

from geoeval.models.batches import Obstacle, Phase
from support.endpoint import Response, error, rate_limit
from support.shapes import SHAPES, encode, google_error

WITH_FILES = pytest.mark.parametrize("account", ["openai", "azure"], indirect=True)


def at(step, response):
    return lambda each: response if each == step else None


def test_a_batch_runs_each_item_once(account):
    account.service.takes_s = 60
    batch = account.submit()
    assert account.poll(batch.id).phase is Phase.RUNNING
    assert account.problem("collect", batch).obstacle is Obstacle.PASSING
    account.clock.sleep(60)
    remote = account.poll(batch.id)
    assert (remote.phase, remote.done) == (Phase.COMPLETED, 4)
    assert sorted(account.collect(batch).replies) == account.ids()
    assert sorted(request.number for request in account.server.requests) == [0, 1, 2, 3]
    assert set(account.service.submitted.values()) == {1}


def test_fields_of_live_calls_are_dropped(account):
    live = {"stream": False, "speed": "fast", "service_tier": "flex", "serviceTier": "flex"}
    body = account.bodies(1)["t1-0"]
    account.create(account.prepare("t1", {"t1-0": body | live}))
    (sent,) = account.service.submitted
    assert json.loads(sent) == {name: value for name, value in body.items() if name != "stream"}


@pytest.mark.parametrize(
    ("response", "obstacle"),
    [
        (Response(b"<html>"), Obstacle.UNSURE),
        (Response(b"{}"), Obstacle.UNSURE),
        (Response(b'{"id": "..", "name": ".."}'), Obstacle.UNSURE),
        (error(200), Obstacle.UNSURE),
        (error(408), Obstacle.UNSURE),
        (error(500), Obstacle.UNSURE),
        (error(500, "insufficient_quota", headers={"x-should-retry": "false"}), Obstacle.UNSURE),
        (error(503, "The queue is down."), Obstacle.UNSURE),
        (rate_limit(), Obstacle.PASSING),
        (error(400, "One request is malformed."), Obstacle.INVALID),
        (error(400, code="content_filter"), Obstacle.INVALID),
        (error(413), Obstacle.INVALID),
        (error(400, "This model has no batch variant."), Obstacle.REFUSED),
        (error(400, "The model is not supported by the Batch API."), Obstacle.REFUSED),
        (error(400, code="billing_hard_limit_reached"), Obstacle.REFUSED),
        (error(402), Obstacle.REFUSED),
        (error(404), Obstacle.REFUSED),
        (Response(status=307, headers={"location": "/elsewhere"}), Obstacle.REFUSED),
    ],
)
def test_a_failed_creation_is_sorted(account, response, obstacle):
    account.service.before = at("create", response)
    assert account.problem("submit").obstacle is obstacle


def test_what_pauses_ordinary_calls_refuses_a_batch(account):
    for shape in SHAPES:
        if shape.provider == account.name and shape.expect == "pause" and shape.status >= 400:
            account.service.before = at("create", Response(shape.body, shape.status, shape.headers))
            assert account.problem("submit").obstacle is Obstacle.REFUSED, shape.name


def test_a_wrong_key_is_refused_by_its_variable(account):
    account.service.key = "another"
    problem = account.problem("submit")
    assert problem.obstacle is Obstacle.REFUSED
    assert account.endpoint.api_key_env in problem.reason


def test_a_rate_limit_keeps_its_wait(account):
    account.service.before = at("create", rate_limit(headers={"retry-after": "7"}))
    assert account.problem("submit").retry_after_s == 7


def test_a_full_queue_is_told_apart(account):
    account.service.queue_limit = 6
    account.submit()
    if account.name in ("openai", "azure"):
        results = account.collect(account.submit(token="t2"))
        problem = results.problem
        assert (results.replies, results.rest_maybe_billed) == ({}, False)
    else:
        problem = account.problem("submit", 4, "t2")
    assert problem.obstacle is Obstacle.QUEUE_FULL
    assert account.service.submitted.total() == 4


@pytest.mark.parametrize(
    "detail", [{"retryDelay": "3s"}, {"violations": [{"quotaId": "RequestsPerMinute"}]}]
)
def test_geminis_rate_limit_is_no_full_queue(account_at, detail):
    account = account_at("gemini")
    limit = Response(encode(google_error(429, "RESOURCE_EXHAUSTED", detail)), 429)
    account.service.before = at("create", limit)
    assert account.problem("submit").obstacle is Obstacle.PASSING


@pytest.mark.parametrize(
    ("settings", "url"),
    [
        ({}, "/openai/v1/batches"),
        ({"api_version": "preview"}, "/openai/v1/batches?api-version=preview"),
        ({"base_url": "http://127.0.0.1:9"}, "/openai/batches?api-version=2025-04-01-preview"),
    ],
)
def test_azure_takes_both_forms_of_address(account_at, settings, url):
    account = account_at("azure", **settings)
    batch = account.submit()
    assert account.sent[-1][1] == f"http://127.0.0.1:9{url}"
    batch.finish()
    assert account.find("t1", 4, 1, set()).found.id == batch.id
    assert len(account.collect(batch).replies) == 4


def test_azure_waits_for_its_upload_but_not_for_ever(account_at):
    account = account_at("azure")
    account.service.processing_s = 30
    account.submit()
    account.service.processing_s = 3600
    assert account.problem("submit").obstacle is Obstacle.PASSING


def test_azure_says_which_deployment_a_batch_needs(account_at):
    account = account_at("azure")
    batch = account.submit()
    batch.fail("The deployment 'm' has the SKU 'Standard'.", item=0)
    results = account.collect(batch)
    assert (results.problem.obstacle, results.replies) == (Obstacle.REFUSED, {})
    assert "Global Batch" in results.problem.reason


def test_openrouter_routes_the_whole_batch_or_refuses(account_at):
    account = account_at("openrouter", extra_body={"provider": {"only": ["openai"]}})
    account.submit()
    assert json.loads(account.sent[-1][2])["provider"] == {"only": ["openai"]}
    account = account_at("openrouter", extra_body={"provider": {"order": ["openai"]}})
    assert account.problem("submit").obstacle is Obstacle.REFUSED


def test_an_unknown_batch_is_gone(account):
    assert account.problem("poll", "nothing").obstacle is Obstacle.GONE
    assert account.problem("cancel", "nothing").obstacle is Obstacle.GONE
    assert account.problem("results", "nothing", ["t1-0"]).obstacle is Obstacle.GONE


def test_an_id_cannot_change_the_address(account):
    account.problem("poll", "a/../../b?c#d")
    assert account.sent[-1][1].endswith("/batches/a%2F..%2F..%2Fb%3Fc%23d")


def test_cancel_stops_a_running_batch(account):
    account.service.cancel_takes_s = 5
    batch = account.submit()
    assert account.cancel(batch.id).phase is Phase.CANCELLING
    assert account.cancel(batch.id).phase is Phase.CANCELLING
    account.clock.sleep(5)
    assert account.cancel(batch.id).phase is Phase.CANCELLED


def test_cancel_leaves_an_ended_batch_alone(account):
    batch = account.submit()
    batch.finish()
    assert account.cancel(batch.id).phase is Phase.COMPLETED
    assert "cancel" not in [step for _, step in account.service.log]


def test_a_batch_may_end_just_before_its_cancel(account):
    batch = account.submit()
    account.service.before = lambda step: batch.finish() if step == "cancel" else None
    assert account.cancel(batch.id).phase is Phase.COMPLETED


def test_a_cancel_that_is_not_enabled_is_refused(account):
    account.service.can_cancel = False
    assert account.problem("cancel", account.submit().id).obstacle is Obstacle.REFUSED


def test_only_the_tokens_files_are_deleted(account):
    account.service.page_size = 1
    account.prepare("t10", account.bodies(token="t10"))
    others = set(account.service.files)
    account.prepare("t1", account.bodies())
    batch = account.submit()
    batch.expire(done=2)
    account.prepare("t2", account.bodies(token="t2"))
    for _ in range(2):
        account.delete_files("t1", batch.id)
        account.delete_files("t2", None)
        account.delete_files("t3", "nothing")
        assert set(account.service.files) == others


@WITH_FILES
@pytest.mark.parametrize("status", [404, 405])
def test_files_are_deleted_without_a_list_of_them(account, status):
    batch = account.submit()
    batch.finish()
    account.service.list_files = lambda call: error(status)
    account.delete_files("t1", batch.id)
    assert not account.service.files

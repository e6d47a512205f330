import re

import pytest

from geoeval.models.batches import Obstacle
from geoeval.services.batches.base import Search
from support.endpoint import Response, answer, error

UNLABELLED = pytest.mark.parametrize("account", ["anthropic", "openrouter"], indirect=True)


def steps(account, step):
    return [each for _, each in account.service.log].count(step)


def test_a_batch_whose_reply_was_lost_is_found_among_others(account):
    service = account.service
    service.page_size = 2
    service.after = lambda step: Response(hang_up=True) if step == "create" else None
    assert account.problem("submit").obstacle is Obstacle.UNSURE
    service.after = lambda step: None
    account.clock.sleep(3 * 86_400)
    for batch in (service.batches[0], account.submit(token="t10")):
        batch.finish()
    for _ in range(5):
        service.add_stranger(4).finish()
    assert account.find("t1", 4, 3 * 86_400, set()).found.id == service.batches[0].id


def test_a_batch_that_was_never_made_is_absent(account):
    assert account.find("t1", 4, 10, set()) == Search()
    account.service.add_stranger(4).finish()
    account.service.add_stranger(3)
    account.service.add_stranger(4, age_s=3600)
    other = account.submit(token="t2")
    account.prepare("t1", account.bodies())
    assert account.find("t1", 4, 10, {other.id}) == Search()


def test_a_running_batch_is_found_only_by_its_label(account):
    batch = account.submit()
    search = account.find("t1", 4, 10, set())
    if account.name in ("anthropic", "openrouter"):
        assert search == Search(undecided=True)
    else:
        assert search.found.id == batch.id


@pytest.mark.parametrize(
    "response",
    [
        Response(b""),
        Response(b"[]"),
        Response(b'{"data": [{"id'),
        error(200),
        error(404),
        error(500),
    ],
)
@pytest.mark.parametrize("page", [1, 2])
def test_a_list_that_is_not_read_to_its_end_proves_nothing(account, response, page):
    account.service.page_size = 1
    account.submit()
    account.service.add_stranger()
    account.service.before = lambda step: response if steps(account, "list") == page else None
    assert account.problem("find", "t1", 4, 10, set()).obstacle is not Obstacle.GONE


def test_a_list_that_goes_in_circles_proves_nothing(account):
    account.service.page_size = 1
    account.submit()
    account.service.add_stranger()
    pages = []
    account.edit = lambda url, body: pages.append(body) or pages[0]
    assert account.problem("find", "t1", 4, 10, set()).obstacle is Obstacle.UNSURE


@pytest.mark.parametrize("account", ["openai", "azure", "gemini"], indirect=True)
def test_a_label_is_found_whatever_the_time(account):
    account.service.page_size = 1
    account.submit().created_at -= 10**7
    account.service.add_stranger(age_s=10**6)
    assert account.find("t1", 4, 10, set()).found


@pytest.mark.parametrize("account", ["openai", "azure"], indirect=True)
def test_the_upload_shows_a_batch_whose_metadata_was_dropped(account):
    batch = account.submit()
    batch.label = None
    assert account.find("t1", 4, 10, set()).found.id == batch.id


@UNLABELLED
def test_old_batches_end_the_search(account):
    account.service.page_size = 2
    for _ in range(9):
        account.service.add_stranger(4, age_s=3600)
    assert account.find("t1", 4, 10, set()) == Search()
    assert steps(account, "list") == 1


@UNLABELLED
def test_only_the_start_of_a_strangers_results_is_read(account):
    account.service.add_stranger(4).finish()
    account.find("t1", 4, 10, set())
    _, url, _, first_bytes = account.sent[-1]
    assert first_bytes or url.endswith("/results?limit=1")


@UNLABELLED
def test_results_that_cannot_be_read_prove_nothing(account):
    account.submit().finish()
    account.service.before = lambda step: Response() if step == "results" else None
    assert account.problem("find", "t1", 4, 10, set()).obstacle is Obstacle.UNSURE
    account.service.before = lambda step: None if step == "list" else error(404)
    assert account.find("t1", 4, 10, set()).undecided
    assert account.find("t1", 4, 40 * 86_400, set()) == Search()


def test_openrouters_results_are_read_from_the_batch_if_there_are_no_pages(account_at):
    account = account_at("openrouter")
    account.service.results = lambda call, batch_id: error(404)
    batch = account.submit()
    batch.finish()
    assert account.find("t1", 4, 10, set()).found
    assert len(account.collect(batch).replies) == 4


def test_anthropics_id_may_follow_a_long_answer(account_at):
    account = account_at("anthropic")
    account.server.script = lambda request: answer("a" * 50_000, provider="anthropic")
    account.submit().finish()
    account.edit = lambda url, body: re.sub(rb'\{("custom_id":".*?"),(.*)\}', rb"{\2,\1}", body)
    assert account.find("t1", 4, 10, set()).found


@pytest.mark.parametrize(
    ("shown", "undecided"), [("a/claude-4.5-sonnet-20250929", True), ("a/claude-haiku-4.5", False)]
)
def test_openrouter_may_show_another_name_of_the_model(account_at, shown, undecided):
    account = account_at("openrouter", model="a/claude-sonnet-4.5:batch")
    account.service.add_stranger(4, model=shown)
    assert account.find("t1", 4, 10, set()) == Search(undecided=undecided)

import contextlib
import json
import random

import pytest
from msgspec.structs import replace

from geoeval.models.batches import Obstacle, Phase
from geoeval.models.calls import Remedy
from geoeval.services.batches.base import BatchError
from support.endpoint import Response, answer, error
from support.shapes import SHAPES

WITH_LINES = pytest.mark.parametrize(
    "account", ["openai", "azure", "anthropic", "gemini"], indirect=True
)
# These are told by a header, or by a status or metadata that a provider's rows do not carry.
NOT_IN_ROWS = {
    "openrouter: in-flight budget",
    "openrouter: moderation",
    "openrouter: Gemini block",
    "openrouter: timeout",
    "gemini: empty balance",
    "gemini: region",
}


def finished(account, items=4, inline=True):
    account.service.results_are_inline &= inline
    batch = account.submit(items)
    batch.finish()
    return batch


def edit_rows(account, edit):
    def edited(url, body):
        is_rows = body and any(part in url for part in ("/content", "/results", ":download"))
        return edit(body) if is_rows else body

    account.edit = edited


@pytest.mark.parametrize("inline", [True, False])
def test_answers_are_matched_by_id(account, inline):
    account.server.script = lambda request: answer(
        f"Answer {request.number}", provider=account.name
    )
    account.service.page_size = 7
    results = account.collect(finished(account, 30, inline))
    texts = {item: account.read(reply).text for item, reply in results.replies.items()}
    assert texts == {f"t1-{number}": f"Answer {number}" for number in range(30)}
    assert (results.unrun, results.rest_maybe_billed, results.problem) == (set(), False, None)


def test_items_end_as_ordinary_calls_do(account):
    shapes = [
        shape
        for shape in SHAPES
        if shape.provider == account.name
        and shape.name not in NOT_IN_ROWS
        and "x-should-retry" not in shape.headers
    ]
    account.server.script = lambda r: Response(shapes[r.number].body, shapes[r.number].status)
    replies = account.collect(finished(account, len(shapes))).replies
    for number, shape in enumerate(shapes):
        got, expected = account.read(replies[f"t1-{number}"]), account.read(shape)
        if hasattr(expected, "remedy"):
            assert got.remedy is expected.remedy, shape.name
            assert got.maybe_billed == expected.maybe_billed, shape.name
        else:
            assert replace(got, finish_reason="") == replace(expected, finish_reason=""), shape.name


@pytest.mark.parametrize("phase", [Phase.EXPIRED, Phase.CANCELLED])
@pytest.mark.parametrize("done", [0, 1])
def test_a_batch_that_stops_early_keeps_what_was_finished(account, phase, done):
    account.service.done_at_cancel = done
    batch = account.submit()
    batch.expire(done) if phase is Phase.EXPIRED else account.cancel(batch.id)
    results = account.collect(batch)
    ids = account.ids()
    assert results.phase is phase
    assert list(results.replies) == ([] if account.name == "gemini" else ids[:done])
    assert results.unrun == set([] if account.name in ("gemini", "openrouter") else ids[done:])
    assert results.rest_maybe_billed == (account.name == "gemini")


def test_openrouter_bills_what_a_cancel_loses(account_at):
    account = account_at("openrouter")
    service = account.service
    service.upstream, service.done_at_cancel, service.item_usd = "Anthropic", 2, 0.25
    batch = account.submit()
    account.cancel(batch.id)
    results = account.collect(batch)
    assert (results.replies, results.rest_maybe_billed, results.cost_usd) == ({}, True, 0.5)


@pytest.mark.parametrize("account", ["openai", "azure", "gemini", "openrouter"], indirect=True)
@pytest.mark.parametrize(
    ("failure", "obstacle", "blamed"),
    [
        ({"message": "The content is malformed.", "item": 0}, Obstacle.INVALID, ["t1-0"]),
        ({"message": "The content is malformed.", "item": 3}, Obstacle.INVALID, ["t1-3"]),
        ({"message": "Request t1-2 is malformed.", "code": "bad"}, Obstacle.INVALID, ["t1-2"]),
        ({"message": "The input is malformed.", "code": "bad"}, Obstacle.INVALID, []),
        ({"message": "The model m does not exist.", "item": 0}, Obstacle.REFUSED, []),
        ({"message": "Too many tokens are enqueued.", "code": "bad"}, Obstacle.QUEUE_FULL, []),
        ({}, Obstacle.PASSING, []),
    ],
)
def test_a_failed_batch_says_why(account, failure, obstacle, blamed):
    batch = account.submit()
    batch.fail(**failure)
    results = account.collect(batch)
    assert (results.phase, results.problem.obstacle) == (Phase.FAILED, obstacle)
    assert failure.get("message", "") in results.problem.reason
    assert list(results.replies) == blamed
    assert all(account.read(reply).remedy is Remedy.GIVE_UP for reply in results.replies.values())
    assert results.rest_maybe_billed == (account.name == "gemini" and not failure)


@pytest.mark.parametrize("kept", [0, 0.4, 0.99])
@pytest.mark.parametrize("inline", [True, False])
def test_a_download_that_is_cut_short_raises(account, kept, inline):
    batch = finished(account, inline=inline)
    account.edit = lambda url, body: body[: int(len(body) * kept)] if b"t1-0" in body else body
    assert account.problem("collect", batch).obstacle is Obstacle.UNSURE


@WITH_LINES
def test_a_download_that_is_cut_between_rows_is_made_again(account):
    batch, kept = finished(account, inline=False), iter([1, 2, 3, 4])
    edit_rows(account, lambda body: b"".join(body.splitlines(keepends=True)[: next(kept)]))
    assert account.problem("collect", batch).obstacle is Obstacle.UNSURE
    assert len(account.collect(batch).replies) == 4


@WITH_LINES
def test_a_row_that_stays_broken_costs_only_its_item(account):
    batch = finished(account, inline=False)
    edit_rows(account, lambda body: body[20:])
    results = account.collect(batch)
    assert (len(results.replies), results.rest_maybe_billed) == (3, True)


@WITH_LINES
def test_odd_rows_change_nothing(account):
    batch = finished(account, inline=False)
    expected = account.collect(batch)
    edit_rows(
        account,
        lambda body: (
            b"\xef\xbb\xbf"
            + b"\r\n \n".join([body, b"{oops", body.replace(b"t1-", b"t9-"), body, b"[]"])
        ),
    )
    results = account.collect(batch)
    assert {item: account.read(reply) for item, reply in results.replies.items()} == {
        item: account.read(reply) for item, reply in expected.replies.items()
    }
    assert not results.rest_maybe_billed


@WITH_LINES
@pytest.mark.parametrize("answers_first", [True, False])
def test_an_answer_outranks_another_row_of_its_item(account, answers_first):
    account.server.script = lambda request: error(500)
    failed, errors = finished(account, inline=False), []
    edit_rows(account, lambda body: errors.append(body) or body)
    account.collect(failed)
    account.server.script = lambda request: answer(provider=account.name)
    edit_rows(account, lambda body: body + errors[0] if answers_first else errors[0] + body)
    replies = account.collect(finished(account)).replies
    assert [reply.status for reply in replies.values()] == [200] * 4


@pytest.mark.parametrize("half", [b"\\ud83d", b"\xf0\x9f"])
def test_half_a_token_does_not_cost_an_answer(account, half):
    batch = finished(account)
    account.edit = lambda url, body: body.replace(b"lighthouse", half)
    texts = [account.read(reply).text for reply in account.collect(batch).replies.values()]
    assert ["keeper of the \ufffd" in text for text in texts] == [True] * 4


def test_results_that_the_provider_has_dropped_are_gone(account):
    batch = finished(account, inline=False)
    account.service.before = lambda step: error(404) if step == "results" else None
    assert account.problem("collect", batch).obstacle is Obstacle.GONE


def test_a_lost_file_of_errors_does_not_cost_the_answers(account_at):
    account = account_at("openai")
    batch = account.submit()
    batch.expire(done=3)
    account.service.files.popitem()
    assert len(account.collect(batch).replies) == 3


def test_gemini_downloads_at_its_own_address_when_redirected(account_at):
    account = account_at("gemini")
    batch = finished(account, inline=False)
    redirects = iter([Response(status=302, headers={"location": "http://127.0.0.1:1/"}), None])
    account.service.before = lambda step: next(redirects) if step == "results" else None
    assert len(account.collect(batch).replies) == 4
    assert account.sent[-1][1].endswith(":9/download/v1beta/files/batch-b0001:download?alt=media")


def test_openrouter_asks_for_smaller_pages_if_it_must(account_at):
    account = account_at("openrouter")
    batch = finished(account, inline=False)
    account.service.before = lambda _: error(413) if "limit=1000" in account.sent[-1][1] else None
    assert len(account.collect(batch).replies) == 4


def test_openrouter_must_name_the_page_that_it_promises(account_at):
    account = account_at("openrouter")
    account.service.page_size = 3
    batch = finished(account, inline=False)
    edit_rows(account, lambda body: body.replace(b'"next_cursor":"3"', b'"next_cursor":null'))
    assert account.problem("collect", batch).obstacle is Obstacle.UNSURE


ODD_VALUES = [None, True, -1, 0, 1.5, 10**30, "", "7", "\ud83d", "\0", [], [[]], {}, {"error": 1}]


def mangled(value, chance):
    if chance.random() < 0.04:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {k: mangled(v, chance) for k, v in value.items() if chance.random() > 0.02}
    return [mangled(each, chance) for each in value] if isinstance(value, list) else value


@pytest.mark.parametrize("inline", [True, False])
@pytest.mark.parametrize("ending", ["finish", "expire", "fail"])
def test_mangled_replies_never_crash_a_reader(account, ending, inline):
    chance = random.Random(1)

    def mangle(url, body):
        lines = [json.dumps(mangled(json.loads(line), chance)) for line in body.splitlines()]
        body = bytearray("".join(f"{line}\n" for line in lines).encode())
        if body and chance.random() < 0.1:
            body[chance.randrange(len(body))] = chance.randrange(256)
        return bytes(body)

    account.service.results_are_inline &= inline
    account.server.script = lambda r: error(400) if r.number % 2 else answer(provider=account.name)
    batch = account.submit()
    getattr(batch, ending)(**{"expire": {"done": 2}, "fail": {"item": 1}}.get(ending, {}))
    account.edit, account.server.script = mangle, lambda request: error(404)
    for _ in range(60):
        with contextlib.suppress(BatchError):
            account.find("t1", 4, 10, set())
        with contextlib.suppress(BatchError):
            results = account.collect(batch)
            assert results.unrun.isdisjoint(results.replies)
            assert {*results.unrun, *results.replies} <= set(batch.items)
            for reply in results.replies.values():
                account.read(reply)

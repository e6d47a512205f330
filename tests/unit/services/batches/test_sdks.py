"""The providers' own clients read the scripted services, and send what we send.

Each is imported by its test alone, because they are slow to load.
"""

import json

import pytest

from support.batches.service import reply
from support.endpoint import STORY, error
from support.shapes import chat, claude, gemini

KEY, MODEL = "the-key", "scripted-model"


def whole_answer(provider):
    """With the fields that the clients require and that we do not read."""
    if provider == "anthropic":
        return claude([STORY], id="msg_1")
    if provider == "gemini":
        return gemini([STORY])
    document = chat(STORY, refusal=None, usage={"total_tokens": 38})
    document["choices"][0] |= {"logprobs": None, "native_finish_reason": None}
    return document | {"id": "chat-1", "created": 1}


class Pair:
    """Two like services: one for a provider's client, on loopback, and one for our code."""

    def __init__(self, endpoint, account):
        self.account = account
        self.service = endpoint.serve_batches(account.name)
        self.service.key, self.service.takes_s = KEY, None
        self._theirs, self._ours = [], []
        for server, service, sent in (
            (endpoint, self.service, self._theirs),
            (account.server, account.service, self._ours),
        ):
            answer = reply(whole_answer(account.name))
            server.script = lambda r, answer=answer: error(400) if r.number == 1 else answer
            service.handle = self._recording(service.handle, sent)
            service.processing_s, service.results_are_inline = 0, account.name == "gemini"

    @staticmethod
    def _recording(handle, sent):
        def recorded(method, path, headers, body, query):
            is_json = body and "json" in headers["content-type"]
            document = json.loads(body) if is_json else {}
            sent.append((method, path, sorted(query), json.dumps(document, sort_keys=True)))
            return handle(method, path, headers, body, query)

        return recorded

    def items(self):
        bodies = self.account.bodies()
        return {i: {k: v for k, v in body.items() if k != "stream"} for i, body in bodies.items()}

    def assert_we_send_the_same(self, end):
        account = self.account
        batch = account.submit()
        account.service.cancel_takes_s = 60
        account.cancel(batch.id)
        end(batch)
        account.find("t1", 4, 10, set())
        account.collect(batch)
        account.delete_files("t1", batch.id)
        assert [request for request in self._ours if request not in self._theirs] == []


@pytest.mark.parametrize(
    ("provider", "path"), [("openai", "/v1"), ("azure", "/openai/v1"), ("azure", "")]
)
def test_openai(endpoint, account_at, provider, path):
    import openai

    pair = Pair(endpoint, account_at(provider, base_url=f"http://127.0.0.1:9{path}"))
    pair.service.cancel_takes_s = 60
    # Azure's quirks are outside the types, and its users' client lets them pass.
    options = {"api_key": KEY, "_strict_response_validation": provider == "openai"}
    if path:
        headers = {"api-key": KEY} if provider == "azure" else {}
        client = openai.OpenAI(base_url=endpoint.url + path, default_headers=headers, **options)
    else:
        version = pair.account.endpoint.api_version
        client = openai.AzureOpenAI(azure_endpoint=endpoint.url, api_version=version, **options)
    url = "/v1/chat/completions" if path else "/chat/completions"
    rows = [
        {"custom_id": i, "method": "POST", "url": url, "body": b} for i, b in pair.items().items()
    ]
    with client:
        content = "\n".join(map(json.dumps, rows)).encode()
        file = client.files.create(file=("input.jsonl", content), purpose="batch")
        assert client.files.retrieve(file.id).status == "processed"
        settings = {"endpoint": url, "completion_window": "24h", "metadata": {"geoeval": "t1"}}
        created = client.batches.create(input_file_id=file.id, **settings)
        assert client.batches.cancel(created.id).status.lower() == "cancelling"
        pair.service.batches[0].expire(done=2)
        batch = client.batches.retrieve(created.id)
        assert (batch.request_counts.completed, batch.request_counts.failed) == (1, 1)
        assert [each.id for each in client.batches.list(limit=100)] == [batch.id]
        assert [each.id for each in client.files.list(purpose="batch")] == [file.id]
        for file_id, lines in ((file.id, 4), (batch.output_file_id, 1), (batch.error_file_id, 3)):
            assert len(client.files.content(file_id).text.splitlines()) == lines
            assert client.files.delete(file_id).deleted
        file = client.files.create(file=("input.jsonl", content), purpose="batch")
        failing = client.batches.create(input_file_id=file.id, **settings)
        pair.service.batches[1].fail(item=2)
        assert client.batches.retrieve(failing.id).errors.data[0].line == 3
    pair.assert_we_send_the_same(lambda batch: batch.expire(done=2))


def test_anthropic(endpoint, account_at):
    import anthropic
    from anthropic.types.messages import MessageBatchIndividualResponse as Row

    pair = Pair(endpoint, account_at("anthropic"))
    pair.service.cancel_takes_s = 60
    options = {"default_headers": {"x-api-key": KEY}, "_strict_response_validation": True}
    with anthropic.Anthropic(base_url=endpoint.url, api_key=KEY, **options) as client:
        batches = client.messages.batches
        requests = [{"custom_id": item, "params": body} for item, body in pair.items().items()]
        batch = batches.create(requests=requests)
        assert batches.cancel(batch.id).processing_status == "canceling"
        pair.service.batches[0].expire(done=2)
        assert [each.request_counts.expired for each in batches.list(limit=100)] == [2]
        rows = [Row.model_validate(row.to_dict()) for row in batches.results(batch.id)]
    assert sorted(row.result.type for row in rows) == ["errored", "expired", "expired", "succeeded"]
    pair.assert_we_send_the_same(lambda batch: batch.expire(done=2))


@pytest.mark.parametrize("inline", [True, False])
def test_gemini(endpoint, account_at, inline):
    from google import genai

    def succeed(batch):
        batch.cancelled_at = None
        batch.finish()

    pair = Pair(endpoint, account_at("gemini"))
    pair.service.results_are_inline = pair.account.service.results_are_inline = inline
    pair.service.cancel_takes_s = 60
    requests = [
        {
            "contents": body["contents"],
            "config": body["generationConfig"],
            "metadata": {"key": item},
        }
        for item, body in pair.items().items()
    ]
    address = {"base_url": endpoint.url, "api_version": "v1beta"}
    with genai.Client(api_key=KEY, vertexai=False, http_options=address) as client:
        job = client.batches.create(
            model=MODEL, src=requests, config={"display_name": "geoeval-t1"}
        )
        assert job.state.name == "JOB_STATE_PENDING"
        client.batches.cancel(name=job.name)
        succeed(pair.service.batches[0])
        assert [each.name for each in client.batches.list(config={"page_size": 50})] == [job.name]
        output = client.batches.get(name=job.name).dest
        if inline:
            rows = {row.metadata["key"]: row for row in output.inlined_responses}
            assert (rows["t1-0"].response.text, rows["t1-1"].error.code) == (STORY, 3)
        else:
            assert len(client.files.download(file=output.file_name).splitlines()) == 4
    pair.assert_we_send_the_same(succeed)


def test_openrouter(endpoint, account_at):
    from openrouter import OpenRouter

    pair = Pair(endpoint, account_at("openrouter"))
    pair.service.page_size = pair.account.service.page_size = 3
    pair.service.cancel_takes_s, pair.service.item_usd = 60, 0.25
    requests = [{"custom_id": item, "body": body} for item, body in pair.items().items()]
    with OpenRouter(api_key=KEY, server_url=f"{endpoint.url}/v1") as client:
        batches = client.batch
        batch = batches.create_batches(
            endpoint="/v1/chat/completions", model=MODEL, requests=requests
        )
        assert batches.cancel(id=batch.id).status == "in_progress"
        pair.service.batches[0].finish()
        assert [each.id for each in batches.list(limit=100).result.data] == [batch.id]
        first = batches.get_results(id=batch.id, limit=1000)
        rows = {row.custom_id: row for row in first.result.data + first.next().result.data}
        pair.service.results_are_inline = True
        whole = batches.get_batches(id=batch.id)
    assert (len(whole.results), whole.usage.cost) == (4, 0.75)
    assert rows["t1-0"].response.body.choices[0].message.content == STORY
    assert rows["t1-1"].error.error_type == "invalid_request"
    pair.assert_we_send_the_same(lambda batch: batch.finish())

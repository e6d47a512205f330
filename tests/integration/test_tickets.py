"""What Redis makes of a ticket in each of its states."""

from types import SimpleNamespace

import msgspec
import pytest

from geoeval.broker.coordinator_client import CoordinatorClient
from geoeval.broker.protocol import LEASE_S, Exchange, ExchangeReply, LimitRequest, script


class Broker(CoordinatorClient):
    """With one ticket, which it can also handle as a worker would."""

    def __init__(self, redis, clock):
        super().__init__(redis.url, "db", clock)
        self.clock, self.client = clock, redis.client
        epoch = self.roll_call(first_start=True).epoch
        self.ticket = SimpleNamespace(id="t", worker="w", epoch=epoch)
        self.tell()

    def enqueue(self, worker, payload):
        pass

    def tell(self, worker="w", **news):
        request = Exchange(worker=worker, lease_s=LEASE_S, now=self.clock.time(), **news)
        reply = self.client.eval(script("exchange"), 0, msgspec.json.encode(request))
        return msgspec.json.decode(reply, type=ExchangeReply)

    def issue(self):
        self._run("issue", worker="w", epoch=self.ticket.epoch, tickets=["t"])

    def hold(self):
        self.tell(held=["t"])

    def call(self, worker="w"):
        ask = LimitRequest(group="g", concurrency=9, in_flight=0, waiting=1, tickets=[("t", 1)])
        [grant] = self.tell(worker, asks=[ask]).grants
        assert grant.granted + len(grant.denied) == 1
        return grant.granted == 1

    def publish(self):
        self.tell(published=["t"])

    def wipe(self):
        self.client.flushall()
        self.clock.now += 1
        self.tell()

    def wait(self):
        self.clock.now += 4
        self.tell()

    def die(self):
        self.clock.now += LEASE_S + 1

    def verdict(self, overdue=False, unwanted=False):
        returned, lost = self.recall([(self.ticket, overdue, unwanted)])
        return "returned" if returned else "lost" if lost else "kept"


@pytest.fixture
def broker(redis):
    clock = SimpleNamespace(now=1e9, time=lambda: clock.now)
    with Broker(redis, clock) as made:
        yield made


@pytest.mark.parametrize(
    ("steps", "flags", "verdict"),
    [
        ("", {}, "returned"),
        ("issue", {}, "kept"),
        ("issue", {"overdue": True}, "returned"),
        ("issue hold", {"overdue": True}, "kept"),
        ("issue hold", {"unwanted": True}, "returned"),
        ("issue hold die", {}, "returned"),
        ("issue hold call", {"overdue": True, "unwanted": True}, "kept"),
        ("issue hold call die", {}, "lost"),
        ("issue hold call hold die", {}, "returned"),
        ("issue hold call publish die", {"overdue": True, "unwanted": True}, "kept"),
        ("issue hold call wipe", {}, "kept"),
        ("issue hold call wipe wait", {}, "lost"),
        ("wipe issue", {}, "returned"),
    ],
)
def test_only_a_call_that_nobody_will_answer_for_is_lost(broker, steps, flags, verdict):
    for step in steps.split():
        getattr(broker, step)()
    assert [broker.verdict(**flags) for _ in range(2)] == [verdict] * 2


def test_a_ticket_buys_a_call_only_for_its_worker_and_only_while_it_is_valid(broker):
    assert not broker.call()
    broker.issue()
    assert not broker.call("other")
    assert broker.verdict(unwanted=True) == "returned"
    broker.issue()
    assert not broker.call()

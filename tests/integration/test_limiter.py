"""The limiter's script in a real Redis, on a simulated clock, against simulated providers."""

import heapq
import itertools
import json
import random
from collections import deque

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from geoeval.broker.protocol import PROTOCOL, Exchange, ExchangeReply, LimitRequest, script
from support.endpoint import busiest_second

START = 1_800_000_000


class Simulation:
    """Workers that always have calls waiting. `provider(t)` accepts or rejects a call."""

    def __init__(self, redis, provider=lambda t: True, *, workers=3, seed=0, **limits):
        self.client = redis.client
        self.client.flushall()
        self.exchange = self.client.register_script(script("exchange"))
        self.client.eval(script("roll_call"), 0, json.dumps({"first_start": True, "now": START}))
        self.provider = provider
        self.limits = {"concurrency": 64} | limits
        self.random = random.Random(seed)
        self.names = [f"w{n}" for n in range(workers)]
        self.client.hset(
            f"geoeval:tickets:v{PROTOCOL}",
            mapping={f"{w}-{n}": f"h{w}" for w in self.names for n in range(20)},
        )
        self.flying = {name: [] for name in self.names}
        self.calls = []  # (time, accepted, tokens, worker)
        self.most_in_flight = 0
        self.tokens = lambda: 100
        self.latency_s = 0.05
        self.retry_after_s = 1
        self.now = 0

    def run(self, until):
        turns = [(self.now + self.random.random() / 100, name) for name in self.names]
        while (turn := heapq.nsmallest(1, turns)[0])[0] < until:
            turns.remove(turn)
            self.now, name = turn
            wait_s = min([self.turn(name), *(end - self.now for end, *_ in self.flying[name])])
            turns.append((self.now + max(0.004, wait_s) + self.random.random() / 100, name))
        return self

    def turn(self, name):
        ended = [call for call in self.flying[name] if call[0] <= self.now]
        self.flying[name] = [call for call in self.flying[name] if call[0] > self.now]
        ask = LimitRequest(
            group="g",
            in_flight=len(self.flying[name]),
            waiting=100,
            tickets=[(f"{name}-{n}", 100) for n in range(20)],
            extra_tokens=sum(tokens - 100 for *_, tokens in ended),
            rejections=[(START + at, self.retry_after_s) for _, at, ok, _ in ended if not ok],
            **self.limits,
        )
        request = msgspec.json.encode(
            Exchange(worker=name, lease_s=5, asks=[ask], now=START + self.now)
        )
        (grant,) = msgspec.json.decode(self.exchange(args=[request]), type=ExchangeReply).grants
        for _ in range(grant.granted):
            accepted, tokens = self.provider(self.now), self.tokens()
            self.calls.append((self.now, accepted, tokens, name))
            end = self.now + (self.latency_s if accepted else 0.005)
            self.flying[name].append((end, self.now, accepted, tokens))
        self.most_in_flight = max(self.most_in_flight, sum(map(len, self.flying.values())))
        return min(grant.wait_s, 0.2)

    def accepted_per_second(self, start, end):
        return sum(ok for at, ok, *_ in self.calls if start <= at < end) / (end - start)

    def rejected_share(self):
        return sum(not ok for _, ok, *_ in self.calls) / len(self.calls)


def sliding_window(rate):
    recent = deque()

    def accepts(now):
        while recent and recent[0] <= now - 1:
            recent.popleft()
        if len(recent) < rate:
            recent.append(now)
            return True
        return False

    return accepts


def fixed_window(rate):
    counts = {}
    return lambda now: next(counts.setdefault(int(now + 0.3), itertools.count())) < rate


def bucket(rate, holds_s=1):
    state = {"tokens": rate * holds_s, "at": 0}

    def accepts(now):
        tokens = min(rate * holds_s, state["tokens"] + (now - state["at"]) * rate)
        state.update(tokens=tokens - (tokens >= 1), at=now)
        return tokens >= 1

    return accepts


def small_bucket(rate):
    return bucket(rate, 0.3)


shared_redis = settings(
    max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@shared_redis
@given(rpm=st.integers(600, 30_000), workers=st.integers(1, 5), seed=st.integers(0, 99))
def test_a_declared_rate_is_used_and_never_passed_even_after_a_stall(redis, rpm, workers, seed):
    fleet = Simulation(redis, workers=workers, seed=seed, rpm=rpm).run(2)
    fleet.now = 4
    fleet.run(6)
    assert busiest_second([(at, 1) for at, *_ in fleet.calls]) <= rpm / 60 * 1.05 + 1
    assert fleet.accepted_per_second(0, 2) >= 0.95 * rpm / 60 - 0.5


@pytest.mark.parametrize("rpm", [60, 600])
def test_no_minute_has_too_many_calls_though_some_reach_the_provider_late(redis, rpm):
    fleet = Simulation(redis, workers=1, rpm=rpm).run(70)
    arrivals = [at + fleet.random.choice([0, 0.4]) for at, *_ in fleet.calls]
    busiest = max(sum(start <= at <= start + 60 for at in arrivals) for start in arrivals)
    assert 0.98 * rpm <= busiest <= rpm


@shared_redis
@given(used=st.integers(50, 200), workers=st.integers(1, 5), seed=st.integers(0, 99))
def test_token_estimates_are_corrected_by_usage(redis, used, workers, seed):
    fleet = Simulation(redis, workers=workers, seed=seed, tpm=600_000)
    fleet.tokens = lambda: used
    events = [(at, tokens) for at, _, tokens, _ in fleet.run(4).calls if at > 1]
    assert busiest_second(events) <= 11_500
    assert sum(tokens for _, tokens in events) / 3 >= 9_500


@shared_redis
@given(limit=st.integers(5, 60), workers=st.integers(1, 5), seed=st.integers(0, 99))
def test_calls_in_flight_stay_within_the_limit_and_every_worker_gets_some(
    redis, limit, workers, seed
):
    fleet = Simulation(redis, workers=workers, seed=seed, concurrency=limit, rpm=10**7)
    fleet.latency_s = 0.3
    late = {name for at, *_, name in fleet.run(2).calls if at > 1}
    assert (fleet.most_in_flight, len(late)) == (limit, workers)


@pytest.mark.parametrize(("rate", "seconds"), [(10, 60), (25, 20), (100, 20), (400, 20)])
@pytest.mark.parametrize("kind", [sliding_window, fixed_window, bucket, small_bucket])
def test_an_undeclared_limit_is_found(redis, kind, rate, seconds):
    fleet = Simulation(redis, kind(rate)).run(seconds)
    assert fleet.accepted_per_second(0, seconds) >= 0.85 * rate
    assert fleet.rejected_share() < 0.05


def test_the_rate_recovers_when_the_limit_lifts(redis):
    low, high = sliding_window(20), sliding_window(200)
    fleet = Simulation(redis, lambda now: low(now) if now < 8 else high(now)).run(26)
    assert fleet.accepted_per_second(21, 26) >= 170


def test_the_rate_recovers_after_a_spell_of_nothing_but_rejections(redis):
    limit = sliding_window(100)
    fleet = Simulation(redis, lambda now: not 5 < now < 8 and limit(now)).run(20)
    assert fleet.accepted_per_second(14, 20) >= 85


@pytest.mark.parametrize("share", [0.01, 0.1, 0.25])
def test_rejections_that_come_at_any_rate_do_not_bring_the_run_to_a_crawl(redis, share):
    dice = random.Random(1)
    fleet = Simulation(redis, lambda now: dice.random() > share, concurrency=16).run(25)
    assert fleet.accepted_per_second(15, 25) >= 120


def test_a_long_retry_after_holds_back_the_whole_fleet(redis):
    fleet = Simulation(redis, lambda now: not 1 < now < 1.1, rpm=6000)
    fleet.retry_after_s = 5
    fleet.run(14)
    assert not [at for at, *_ in fleet.calls if 1.2 < at < 6]
    assert fleet.accepted_per_second(12, 14) >= 95

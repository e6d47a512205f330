"""Three workers stay within one limit, and use it."""

from collections import deque

import pytest

from support.endpoint import answer, busiest_second, error, rate_limit


def run_on_three_workers(engine, jobs, **model):
    engine.start_fleet(workers=3)
    engine.command("submit", engine.write(jobs, models=[model]))
    assert engine.wait_for("finished")["done"] == jobs


def per_second(events):
    return sum(weight for _, weight in events[1:]) / (events[-1][0] - events[0][0])


def test_rpm_holds_in_every_second_with_retries_included(engine, endpoint):
    def script(request):
        fails = endpoint.calls % 10 == 0 and endpoint.calls < 800
        failure = error(500) if endpoint.calls % 20 else rate_limit()
        return failure if fails and request.nth == 1 else answer(delay_s=0.05)

    endpoint.script = script
    run_on_three_workers(engine, 1000, rpm=6000)
    events = [(request.at, 1) for request in endpoint.requests]
    assert endpoint.calls > 1050
    assert busiest_second(events) <= 115
    assert per_second(events) >= 95


def test_tpm_holds_by_the_usage_that_is_reported(engine, endpoint):
    events = []

    def script(request):
        tokens = (30, 20 + endpoint.calls * 37 % 101)  # 100 in all on average; the cap is 1,024
        events.append((request.at, sum(tokens)))
        return answer(delay_s=0.05, tokens=tokens)

    endpoint.script = script
    run_on_three_workers(engine, 1000, tpm=600_000)
    assert busiest_second(events) <= 11_500
    assert per_second(events) >= 9_500


def test_calls_in_flight_are_limited_across_workers(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.2)
    run_on_three_workers(engine, 100, concurrency=7)
    assert endpoint.most_in_flight == 7


@pytest.mark.parametrize("headers", [{"Retry-After": "1"}, {"x-ratelimit-limit-requests": "6000"}])
def test_a_limit_that_the_run_file_does_not_declare_is_found(engine, endpoint, headers):
    recent, accepted = deque(), []

    def hundred_a_second(request):
        while recent and recent[0] <= request.at - 1:
            recent.popleft()
        if len(recent) >= 100:
            return rate_limit(headers=headers)
        recent.append(request.at)
        accepted.append((request.at, 1))
        return answer(delay_s=0.05, headers={k: v for k, v in headers.items() if "limit" in k})

    endpoint.script = hundred_a_second
    run_on_three_workers(engine, 1500)
    assert per_second(accepted) >= 85
    assert endpoint.calls - 1500 < 0.05 * endpoint.calls


def test_runs_that_share_a_limit_share_it_evenly(engine, endpoint):
    engine.start_fleet()
    for name in ("big", "small"):
        models, limit = [{"name": name, "limits": "team"}], "[limits.team]\nrpm = 6000"
        engine.command("submit", engine.write(2000, name=name, models=models, tail=limit))
        engine.sleep(1)
    start = endpoint.calls
    engine.wait_until(lambda: endpoint.calls > start + 400)
    window = endpoint.requests[start : start + 400]
    assert 160 <= sum(request.model == "small" for request in window) <= 240
    assert window[-1].at - window[0].at > 3.8


def test_a_worker_keeps_to_its_own_concurrency_and_leaves_the_rest_to_others(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=1)
    engine.start_fleet(workers=1, capacity=2)
    engine.command("submit", engine.write(100, models=[{"concurrency": 9}]))
    engine.sleep(3)
    assert endpoint.most_in_flight == 2
    assert engine.metrics()['bottleneck{cause="workers",model="m",run="demo"}'] == 1
    engine.start_workers(1)
    engine.wait_for("finished")
    assert endpoint.most_in_flight == 9


def test_the_strictest_limit_holds_also_for_runs_on_different_workers(engine, endpoint):
    engine.start_fleet(workers=0)
    for name, rpm in (("strict", 600), ("lax", 6000)):
        engine.start_workers(1, **{name: "a-good-key"})
        models, limit = [{"limits": "team", "api_key_env": name}], f"[limits.team]\nrpm = {rpm}"
        engine.command("submit", engine.write(200, name=name, models=models, tail=limit))
        engine.sleep(2)
    assert any("lax" in request.question for request in endpoint.requests)
    assert busiest_second([(request.at, 1) for request in endpoint.requests]) <= 11


def test_a_lane_with_hundreds_in_flight_does_not_wait_for_the_feeder(engine, endpoint):
    endpoint.script = lambda request: answer(delay_s=0.3)
    run_on_three_workers(engine, 3000, concurrency=300)
    assert per_second([(request.at, 1) for request in endpoint.requests[300:-300]]) >= 900

"""What the aggregator makes of a fleet."""

import math
from pathlib import Path

import pytest
from msgspec.structs import replace

from geoeval.models.config import Config
from geoeval.models.jobs import Cause, Heartbeat, Load
from geoeval.models.outcomes import Status
from geoeval.models.runs import Run, State, Totals
from geoeval.monitoring.bottleneck import bottleneck
from geoeval.monitoring.metrics import METRICS
from geoeval.monitoring.time_left import TimeLeft
from geoeval.producer.worker_slots import WorkerSlots

FINE = {"has_workers": True, "aggregator_load": 0.3, "lag_s": 0, "short_of_money": False}


def totals(ended, **changes):
    zeros = dict.fromkeys(Totals.__struct_fields__, 0) | {"planned": 100, "target": 100}
    return Totals(**zeros | {"statuses": dict.fromkeys(Status, 0) | {Status.OK: ended}} | changes)


@pytest.mark.parametrize(
    ("lane", "held_by", "fleet", "cause"),
    [
        (totals(100), [], {}, None),
        (totals(5, lookup=True), [], {}, None),
        (totals(5), [], {"has_workers": False}, "workers"),
        (totals(5, paused_reason="No key."), [], {}, "provider"),
        (totals(5), ["rate_limit", "rate_limit", "workers"], {"aggregator_load": 1}, "rate_limit"),
        (totals(5), ["workers"], {}, "workers"),
        (totals(5), ["provider"], {"short_of_money": True}, "provider"),
        (totals(5), [None], {}, "provider"),
        (totals(5), [None], {"aggregator_load": 0.95}, "database"),
        (totals(5), ["provider"], {"lag_s": 5}, "database"),
        (totals(5), [None], {"short_of_money": True}, "budget"),
    ],
)
def test_one_cause_holds_a_lane_back(lane, held_by, fleet, cause):
    loads = [Load(in_flight=1, held_by=each and Cause(each)) for each in held_by]
    assert bottleneck(lane, loads, **FINE | fleet) == cause


def test_the_slowest_lane_sets_the_time_left_and_a_command_resets_it():
    def run(fast, slow):
        unset = dict.fromkeys(["reason", "budget_usd", "attended"])
        lanes = {"fast": totals(fast), "slow": totals(slow)}
        return Run(
            id=1, name="r", study="s", state=State.RUNNING, generation=1, lanes=lanes, **unset
        )

    pace = TimeLeft()
    pace.note([run(0, 0)], 0)
    assert math.isnan(pace.left_s(run(0, 0)))
    pace.note([run(50, 10)], 10)
    assert (pace.left_s(run(50, 10)), pace.left_s(run(100, 100))) == (90, 0)
    assert math.isnan(pace.left_s(replace(run(50, 10), generation=2)))


def test_workers_get_jobs_by_how_many_calls_they_can_make():
    workers = [
        Heartbeat(worker=name, protocol=0, accepting=True, capacity=capacity)
        for name, capacity in [("small", 10), ("large", 40)]
    ]
    slots = WorkerSlots(workers, {"small": 4}, window=1000)
    assert slots.free == 96
    taken = [slots.take() for _ in range(46)]
    assert (taken.count("small"), taken.count("large")) == (6, 40)


@pytest.mark.parametrize(
    ("url", "whole"),
    [
        ("redis://host:6379/0", "redis://:a%40b@host:6379/0"),
        ("rediss://me@host/0?ssl_ca_certs=x", "rediss://me:a%40b@host/0?ssl_ca_certs=x"),
        ("redis://:own@host/0", "redis://:own@host/0"),
        ("", None),
    ],
)
def test_redis_password_may_come_apart_from_its_address(monkeypatch, url, whole):
    monkeypatch.setenv("GEOEVAL_REDIS_URL", url)
    monkeypatch.setenv("GEOEVAL_REDIS_PASSWORD", "a@b")
    assert Config.from_environment().redis_url == whole


def test_the_manual_lists_every_metric():
    manual = (Path(__file__).parents[3] / "docs/reference/metrics.md").read_text()
    assert [name for name in METRICS if f"`{name}`" not in manual] == []

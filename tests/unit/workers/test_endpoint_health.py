import time
from types import SimpleNamespace

from geoeval.models.calls import Failure, Remedy
from geoeval.workers.endpoint_health import EndpointHealth


def fail(health, remedy, jobs=1):
    failure = Failure(remedy=remedy, reason="No.")
    return [health.note_failure(failure, jobs_first=True) for _ in range(jobs)][-1]


def test_a_job_is_blamed_only_while_others_get_answers():
    health = EndpointHealth(time)
    assert not health.blames_job()
    health.note_answer()
    fail(health, Remedy.RETRY, 3)
    assert health.blames_job()
    fail(health, Remedy.RETRY, 20)
    assert not health.blames_job()


def test_rate_limits_pause_an_endpoint_only_after_more_than_a_minute_with_no_answer():
    now = [0]
    health = EndpointHealth(SimpleNamespace(monotonic=lambda: now[0]))
    for now[0], paused in [(0, False), (65, False), (95, True)]:
        assert fail(health, Remedy.SLOW_DOWN, 100) is paused
    health.note_answer()
    assert not fail(health, Remedy.SLOW_DOWN)


def test_rejected_jobs_are_left_to_the_breaker():
    assert not fail(EndpointHealth(time), Remedy.GIVE_UP, 500)

"""Batches through the installed command: they outlive it, and `cancel` reaches them."""

import signal

import psutil

from support.batch_runs import KEY, assert_sent_once, batch_run, sizes, steps
from support.endpoint import Response


def test_a_batch_survives_a_kill_during_its_creation_and_ctrl_c(geoeval):
    file, service = batch_run(geoeval)
    service.takes_s = None

    def kill_all(step):
        if step == "create":
            for process in geoeval.processes():
                process.kill()
            return Response(hang_up=True)
        return None

    service.after = kill_all
    geoeval.start("run", file).wait()
    psutil.wait_procs(geoeval.processes())

    second = geoeval.start("run", file)
    geoeval.wait_until(
        lambda: f"{service.batches[0].id} (m, 20 jobs): running" in second.output.read_text()
    )
    second.send_signal(signal.SIGINT)
    assert second.wait() == 3
    assert "keep running at the provider" in second.output.read_text()
    assert not steps(service)["cancel"]

    service.batches[0].finish()
    geoeval("run", file)
    assert_sent_once(geoeval, service, 20)
    stored = [path.read_bytes() for path in geoeval.home.rglob("*") if path.is_file()]
    assert not any(KEY.encode() in content for content in stored)


def test_cancel_ends_the_batches_of_a_run_that_nothing_works_on(geoeval):
    file, service = batch_run(geoeval, "anthropic")
    service.takes_s, service.done_at_cancel = None, 8
    running = geoeval.start("run", file)
    geoeval.wait_until(lambda: "running" in running.output.read_text())
    running.terminate()
    running.wait()

    assert "BATCH_KEY" in geoeval.command("cancel", "demo", exits=2, BATCH_KEY="").stderr
    assert "is cancelled, with 12 jobs pending" in geoeval("cancel", "demo").stdout
    status = geoeval.status()
    assert (status["done"], status["batches"], sizes(service)) == (8, [], [20])

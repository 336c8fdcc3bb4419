import os
import signal
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from csmtl_weka import _jobs
from csmtl_weka._jobs import run_jobs
from csmtl_weka.errors import CsmtlError, InputError


@pytest.fixture(params=["processes", "dask"])
def backend_options(request):
    if request.param == "dask":
        return {"scheduler": request.getfixturevalue("scheduler")}
    return {"jobs": 2}


@pytest.fixture
def empty_cluster():
    import dask
    from distributed import LocalCluster

    options = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    # Closing a cluster whose scheduler is gone waits for this time-out.
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        LocalCluster(
            n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=options
        ) as cluster,
    ):
        yield cluster


def test_results_come_from_workers_in_the_order_of_the_items(backend_options):
    def job(delay):
        time.sleep(delay)
        return delay, os.getpid()

    delays, processes = zip(*run_jobs(job, [0.3, 0, 0.1, 0], **backend_options), strict=True)
    assert delays == (0.3, 0, 0.1, 0)
    assert os.getpid() not in processes


def test_a_jobs_error_reaches_the_caller(backend_options):
    def job(item):
        raise InputError("No such column.")

    with pytest.raises(InputError, match="No such column"):
        run_jobs(job, range(3), **backend_options)


def test_one_job_stays_in_this_process_and_progress_goes_to_stderr(capsys):
    process_ids = run_jobs(lambda _: os.getpid(), range(3), jobs=1, progress=True, label="folds")
    assert process_ids == [os.getpid()] * 3
    output = capsys.readouterr()
    assert output.out == "" and "folds" in output.err and "3/3" in output.err
    assert run_jobs(abs, []) == []
    assert run_jobs(abs, [-1], jobs=1) == [1]
    assert capsys.readouterr().err == ""


def test_zero_jobs_are_refused():
    with pytest.raises(InputError, match="cannot be 0"):
        run_jobs(abs, [1], jobs=0)


def test_a_dead_process_gets_a_clear_error():
    with pytest.raises(CsmtlError, match="worker process died"):
        run_jobs(os._exit, [1, 1], jobs=2)


def test_large_items_survive_a_killed_worker(scheduler, kill_busy_worker):
    def job(item):
        time.sleep(0.1)
        return item.sum()

    items = [np.full(10_000, number) for number in range(6)]
    assert run_jobs(job, items, scheduler=scheduler) == [item.sum() for item in items]


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(_jobs, "CONNECT_TIMEOUT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(CsmtlError, match=f"Cannot reach a Dask scheduler at {address}"):
            run_jobs(abs, [1], scheduler=address)


def test_a_scheduler_without_workers_is_named(empty_cluster, monkeypatch):
    monkeypatch.setattr(_jobs, "WORKER_TIMEOUT_SECONDS", 0.2)
    with pytest.raises(CsmtlError, match="has no workers"):
        run_jobs(abs, [1], scheduler=empty_cluster.scheduler_address)


def test_a_lost_scheduler_is_named(empty_cluster):
    def close_when_busy():
        while not empty_cluster.scheduler.tasks:
            time.sleep(0.01)
        empty_cluster.sync(empty_cluster.scheduler.close)

    empty_cluster.scale(1)
    threading.Thread(target=close_when_busy, daemon=True).start()
    with pytest.raises(CsmtlError, match="Lost the Dask scheduler"):
        run_jobs(time.sleep, [1] * 4, scheduler=empty_cluster.scheduler_address)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CsmtlError, match=r"csmtl-weka\[dask\]"):
        run_jobs(abs, [1], scheduler="127.0.0.1:8786")


def test_ctrl_c_stops_quietly_and_logging_is_left_alone(backend_options, tmp_path):
    # The jobs wait for a file that is only made after the program has ended.
    program = f"""
import logging, pathlib, time
from csmtl_weka._jobs import run_jobs

def job(number):
    directory = pathlib.Path({str(tmp_path)!r})
    (directory / str(number)).touch()
    while not (directory / "finished").exists():
        time.sleep(0.02)

try:
    run_jobs(job, range(6), **{backend_options!r})
except KeyboardInterrupt:
    print("stopped", logging.root.handlers, logging.root.level)
"""
    with subprocess.Popen(
        [sys.executable, "-c", program],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
                time.sleep(0.02)
            os.killpg(process.pid, signal.SIGINT)
            assert process.communicate(timeout=20) == ("stopped [] 30\n", "")
        finally:
            (tmp_path / "finished").touch()

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from unittest import mock

import distributed
import psutil
import pytest

import knnlab
from knnlab import InputError
from knnlab.experiments import jobs, sweep
from knnlab.experiments.jobs import Workers
from knnlab.experiments.tuning.outcome import FRAMES
from knnlab.knn.methods.threads import cores

OPTIONS = {"k": "1..30", "weigh_columns": True, "choose_threshold": "f1", "shuffles": 2, "folds": 4}
several_cores = pytest.mark.skipif(cores() < 2, reason="one core runs one process")


@pytest.fixture(scope="module")
def here():
    return knnlab.tune("titanic", **OPTIONS)


@pytest.fixture
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}
    with (
        mock.patch.dict(os.environ),  # Dask sets OMP_NUM_THREADS=1 in this process too
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
    ):
        yield cluster


def assert_identical(found, here):
    assert found.best == here.best and len(found.weights)
    for name in FRAMES:
        assert getattr(found, name).equals(getattr(here, name)), name


def test_processes_give_identical_results(here):
    assert_identical(knnlab.tune("titanic", jobs=2, **OPTIONS), here)


def test_a_cluster_gives_identical_results(here, cluster):
    address = cluster.scheduler_address
    assert_identical(knnlab.tune("titanic", scheduler=address, **OPTIONS), here)


def test_a_worker_may_be_lost_in_the_middle(cluster, tmp_path):
    from sklearn.preprocessing import FunctionTransformer

    def fatal_once(features):
        try:
            distributed.get_worker()
            (tmp_path / "lost").touch(exist_ok=False)
        except (ValueError, FileExistsError):  # not on a worker, or not the first to get here
            return features
        os._exit(1)

    options = {"recipe": FunctionTransformer(fatal_once), "k": "1..9"}
    found = knnlab.sweep("moons", scheduler=cluster.scheduler_address, **options)
    assert (tmp_path / "lost").exists()
    assert found.results.equals(knnlab.sweep("moons", **options).results)


def test_no_scheduler_is_our_error(monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Can't reach"):
            knnlab.sweep("golf", k=1, scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


@several_cores
def test_the_processes_divide_the_cores_among_them(monkeypatch):
    def threads(task):
        import threadpoolctl

        return max(cores(), *(pool["num_threads"] for pool in threadpoolctl.threadpool_info()))

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "64")
    workers = Workers(jobs=cores() * 4)
    assert workers.processes * max(workers.map(threads, range(4))) <= cores()


@several_cores
def test_a_workers_error_is_the_users_message(run):
    found = run("sweep", "wave", "--distance", "cosine", "--scale", "minmax", "--jobs", 2)
    assert found.code == 2 and "all zeros" in found.err


@several_cores
@pytest.mark.skipif(os.name != "posix", reason="sends a terminal's signal to a process group")
@pytest.mark.parametrize("worked", [0.05, 1.5], ids=["while starting", "while working"])
def test_ctrl_c_leaves_no_workers_and_no_output(tmp_path, worked):
    endless = "tune digits --repeats 500 --jobs 2 --out out"
    command = [sys.executable, "-m", "knnlab", *endless.split()]
    options = {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with psutil.Popen(command, **options) as knnlab_process:
        try:
            deadline = time.monotonic() + 60
            while not any(at.cpu_times().user > worked for at in knnlab_process.children()):
                assert knnlab_process.poll() is None and time.monotonic() < deadline
                time.sleep(0.02)
            children = knnlab_process.children(recursive=True)
            os.killpg(knnlab_process.pid, signal.SIGINT)
            _, errors = knnlab_process.communicate(timeout=20)
        except BaseException:
            os.killpg(knnlab_process.pid, signal.SIGKILL)
            raise
    assert (
        knnlab_process.returncode == 130 and "Traceback" not in errors and "Warning" not in errors
    )
    for child in children:  # they shared the pipe that has just closed, so they have ended
        with contextlib.suppress(psutil.NoSuchProcess):
            while child.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.02)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", [{"jobs": 0}, {"jobs": 2, "scheduler": "a"}, {"scheduler": ""}])
def test_workers_are_checked(options):
    with pytest.raises(InputError):
        Workers(**options)


def test_threads_give_identical_results_and_can_be_cancelled(monkeypatch):
    def cancel(share):
        raise KeyboardInterrupt

    found = []
    for in_threads in False, True:
        monkeypatch.setattr(sweep, "_suits_threads", lambda study, suits=in_threads: suits)
        found.append(knnlab.sweep("titanic", kernel="rank,inv"))
    assert found[0].by_resample.equals(found[1].by_resample)
    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        knnlab.sweep("titanic", repeats=300, progress=cancel)
    assert threading.active_count() <= before


def test_a_cancelled_sweep_leaves_no_thread_at_work():
    def cancel(share):
        raise InterruptedError

    before = set(threading.enumerate())
    with pytest.raises(InterruptedError) as kept:  # its traceback keeps every frame alive
        knnlab.sweep("churn", repeats=5, progress=cancel)
    assert kept.traceback and set(threading.enumerate()) <= before

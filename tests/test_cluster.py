"""A real Dask scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys
import time

import pandas as pd
import pytest
from joblib import parallel_config

from tcm_diag import calibrate, crossval, evaluate, simulate
from tcm_diag.parallel import cluster

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address, and the workers' processes."""
    folder = tmp_path_factory.mktemp("dask")
    shared = ["--scheduler-file", folder / "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *shared], stderr=subprocess.DEVNULL)
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        deadline = time.monotonic() + 60  # the client would wait for that file for ever
        while not (folder / "scheduler.json").exists():
            if time.monotonic() > deadline:
                (pytest.skip if sys.platform == "win32" else pytest.fail)("Dask's scheduler did not start")
            time.sleep(0.1)
        with distributed.Client(scheduler_file=folder / "scheduler.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "scheduler.json").read_text("utf-8"))["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def tasks_done(address):
    with distributed.Client(address, set_as_default=False) as client:
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_the_command_gives_the_same_figures_on_a_cluster(cli_json, dask):
    flags, before = ["evaluate", "--k", "5,15", "--trees", 20, "--tune"], tasks_done(dask[0])
    assert cli_json(*flags, "--scheduler", dask[0])["tables"] == cli_json(*flags)["tables"]
    assert tasks_done(dask[0]) > before


@pytest.mark.parametrize(
    ("analysis", "settings"),
    [(crossval, {"folds": "5", "repeats": 2}), (calibrate, {"repeats": 3, "trees": 10})],
)
def test_the_callers_own_backend_is_used(dask, analysis, settings):
    local, before = analysis(**settings).summary, tasks_done(dask[0])
    with distributed.Client(dask[0]), parallel_config("dask"):
        remote = analysis(**settings).summary
    assert tasks_done(dask[0]) > before
    pd.testing.assert_frame_equal(
        *(table.drop(columns="seconds", errors="ignore") for table in (local, remote))
    )


def test_a_study_survives_the_end_of_one_worker(dask):
    address, workers = dask
    settings = {"data": simulate(300), "k": 10, "trees": 50, "repeats": 4}

    def end_a_worker(done, total):
        if done == 3:
            workers[0].kill()

    with cluster(address):
        remote = evaluate(**settings, progress=end_a_worker)
    assert workers[0].wait(10) != 0
    pd.testing.assert_frame_equal(remote.summary, evaluate(**settings).summary, check_exact=True)


def test_an_unreachable_scheduler_is_a_clear_error(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        finished = cli("evaluate", "--scheduler", address)
    assert finished.exit_code == 2
    assert address in finished.stderr

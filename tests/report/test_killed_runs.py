"""A save that is ended at any step leaves whole results and no hidden folder."""

import os
import signal
import subprocess
import sys
from itertools import count

import pytest

from tcm_diag.problems import InputError
from tcm_diag.report.files import check_replaceable, replacing
from tcm_diag.report.folder import check_free, fill
from tcm_diag.report.scratch import scratch_folder

EARLIER, LATER = {"a": b"1", "b": b"1"}, {"a": b"2", "c": b"2"}
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="forks a process for each step")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def save(folder, files):
    def write(new):
        for name, content in files.items():
            (new / name).write_bytes(content)
        return []

    return fill(folder, True, write)


def contents(folder):
    """A folder or a lock that was left behind would be among them."""
    paths = (path for path in folder.iterdir() if path.suffix != ".sha256")
    return {path.name: path.is_file() and path.read_bytes() for path in paths}


def ended_at(step, number, job):
    """Whether a process that does the job got this signal before its step-th change to the disk."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, -number)
        return code != 0
    steps = count()

    def end(event, _):
        if event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir") and next(steps) == step:
            signal.raise_signal(number)

    try:
        sys.addaudithook(end)
        job()
        os._exit(0)
    finally:
        os._exit(1)


@needs_fork
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_an_end_at_every_step(tmp_path, name):
    for step in count():
        save(tmp_path, EARLIER)
        if not ended_at(step, getattr(signal, name), lambda: save(tmp_path, LATER)):
            break
        if name == "SIGKILL":
            for again in count():  # the run that puts it right is killed too
                if not ended_at(again, signal.SIGKILL, lambda: check_free(tmp_path, True)):
                    break
        assert contents(tmp_path) in (EARLIER, LATER), step
    assert step > 10 and contents(tmp_path) == LATER


def killed(script, folder):
    start = "import os, sys; from pathlib import Path; folder = Path(sys.argv[1])\n"
    assert subprocess.run([sys.executable, "-c", start + script, folder]).returncode == 9


def test_a_refused_run_restores_results_and_spares_the_users_edit(tmp_path):
    save(tmp_path, EARLIER)
    killed(
        """from tcm_diag.report.folder import fill
sys.addaudithook(lambda event, a: event == "os.rename" and Path(a[1]).name == "d" and os._exit(9))
fill(folder, True, lambda new: [(new / name).write_text("2") for name in "acd"][:0])""",
        tmp_path,
    )
    assert not (tmp_path / "b").exists()
    (tmp_path / "c").write_bytes(b"mine")
    with pytest.raises(InputError, match="--force"):
        check_free(tmp_path)
    assert contents(tmp_path) == EARLIER | {"c": b"mine"}


def test_a_killed_draft_goes_and_a_live_one_stays(tmp_path):
    killed(
        """from tcm_diag.report.files import replacing
with replacing(folder / "ids.csv") as draft: draft.write_text("007"); os._exit(9)""",
        tmp_path,
    )
    (dead,) = tmp_path.rglob("ids.csv")
    with scratch_folder(tmp_path) as live:
        check_replaceable(tmp_path / "other", False)
        assert live.exists() and not dead.exists()
    with replacing(tmp_path / "other") as draft:
        draft.write_bytes(b"1")
    assert contents(tmp_path) == {"other": b"1"}

"""The private folder that holds uploads and results, and is gone however the app ends."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK = "tcm-diag-app-", "in-use"


@contextmanager
def private_folder() -> Iterator[Path]:
    """A folder that only this user can read. A second process deletes it as soon as this one lets go."""
    _sweep_abandoned()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
    with _start_sweeper(folder), FileLock(folder / _LOCK):
        (folder / "files").mkdir()
        yield folder / "files"


def _start_sweeper(folder: Path) -> subprocess.Popen[bytes]:
    """Apart from our console and process group, so that what ends us does not end it."""
    return subprocess.Popen(
        [sys.executable, "-I", "-S", Path(__file__).with_name("sweeper.py"), folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _sweep_abandoned() -> None:
    """A power cut ends the sweeper too. What it left is told from another running app's by the lock."""
    for files in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/files"):
        with suppress(OSError):  # in use, or another user's
            with FileLock(files.parent / _LOCK, blocking=False):
                pass
            shutil.rmtree(files.parent)

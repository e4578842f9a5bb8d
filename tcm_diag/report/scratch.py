"""Hidden folders for drafts, which leave nothing behind however a run ends.

A run clears its own after an error, Ctrl-C or SIGTERM. After a kill or a power cut, the next run that writes
in the same place does. A lock, which the system drops with its process, tells those from a live run's.
"""

import json
import os
import re
import shutil
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

_NAME = re.compile(r"\.tcm-diag-[0-9a-f]{12}(\.lock)?")
_MOVES = "moves.json"
_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def is_scratch(path: Path) -> bool:
    return _NAME.fullmatch(path.name) is not None


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder for drafts. Not tempfile's, whose private permissions would follow the files on Windows."""
    scratch = parent / f".tcm-diag-{os.urandom(6).hex()}"
    parent.mkdir(parents=True, exist_ok=True)
    with _ending_after_cleanup(), ExitStack() as held:
        # Each step of the clearing is taken twice, since an interruption may fall on it.
        for _ in range(2):
            held.callback(_delete_lock, scratch)
        with suppress(OSError):  # some network drives have no locks
            held.enter_context(_lock(scratch))
        for _ in range(2):
            held.callback(_clear, scratch)
        scratch.mkdir()
        yield scratch


def put_right(parent: Path) -> None:
    """Undo and delete whatever killed runs left in this folder."""
    left = {path.with_suffix("") for path in parent.glob(".tcm-diag-*") if is_scratch(path)}
    for scratch in sorted(left):
        with ExitStack() as held:
            try:
                held.enter_context(_lock(scratch))
            except OSError:  # a live run's, or another user's
                continue
            _clear(scratch)
        _delete_lock(scratch)


def move_all(scratch: Path, moves: Sequence[tuple[Path, Path]]) -> None:
    """Rename all the files or none. Each lies beside the scratch folder or in its `old` or `new`."""
    steps = [[*(str(path.relative_to(scratch.parent)) for path in move), _stamp(move[0])] for move in moves]
    with (scratch / _MOVES).open("w", encoding="utf-8") as file:
        json.dump(steps, file)
        file.flush()
        os.fsync(file.fileno())
    for source, target in moves:
        source.rename(target)
    (scratch / _MOVES).unlink()


def _stamp(path: Path) -> list[int]:
    """What a renaming leaves as it was, and an edit does not."""
    status = path.lstat()
    return [status.st_size, status.st_mtime_ns]


def _clear(scratch: Path) -> None:
    """If a file cannot be put back, as when Excel holds it open, the folder stays for the next run."""
    if not scratch.is_symlink() and (scratch / _MOVES).exists():
        _undo(scratch)
        (scratch / _MOVES).unlink()
    shutil.rmtree(scratch, ignore_errors=True)


def _undo(scratch: Path) -> None:
    try:
        steps = json.loads((scratch / _MOVES).read_bytes())
    except ValueError:  # cut short, so no move began
        return
    homes = (scratch.parent, scratch / "old", scratch / "new")
    for before, after, stamp in reversed(steps):
        source, target = scratch.parent / before, scratch.parent / after
        if source.parent not in homes or target.parent not in homes:
            continue
        is_users = target.parent == scratch.parent and target.exists() and _stamp(target) != stamp
        if target.exists() and not source.exists() and not is_users:
            target.rename(source)


def _lock(scratch: Path) -> AbstractContextManager[object]:
    """Entering raises OSError if another holds it. It lies beside the folder, so that it can come first."""
    from filelock import FileLock

    return FileLock(scratch.with_suffix(".lock"), blocking=False)


def _delete_lock(scratch: Path) -> None:
    with suppress(OSError):
        scratch.with_suffix(".lock").unlink()


@contextmanager
def _ending_after_cleanup() -> Iterator[None]:
    """Inside, a signal that would end the process at once first lets the block clean up."""
    is_main = threading.current_thread() is threading.main_thread()
    fatal = [number for number in _ENDINGS if is_main and signal.getsignal(number) == signal.SIG_DFL]
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise SystemExit(128 + number)

    try:
        for number in fatal:
            signal.signal(number, unwind)
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])

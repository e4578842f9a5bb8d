"""Standard output and error that cannot stop a run: the report may be still to save."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # Windows gives the second


class _Tolerant:
    """A stream that keeps its first fault, and discards whatever is written after it."""

    def __init__(self, stream: Any, faults: list[OSError]) -> None:
        self._stream, self._faults = stream, faults

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._stream, name)
        return _Tolerant(value, self._faults) if name == "buffer" else value

    def write(self, content: Any) -> int:
        with self._noting_faults():
            written = self._stream.write(content)
            while isinstance(content, bytes) and written and written < len(content):  # when unbuffered
                written += self._stream.write(content[written:])
        return len(content)

    def flush(self) -> None:
        with self._noting_faults():
            self._stream.flush()

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._faults.append(error)
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())  # or Python would try again as it ends


@contextmanager
def tolerant_streams() -> Iterator[list[OSError]]:
    """Yields a list that afterwards holds any fault that lost output which somebody was waiting for."""
    faults: list[OSError] = []
    output = _guarded(sys.stdout, faults)
    with redirect_stdout(output), redirect_stderr(_guarded(sys.stderr, [])):
        try:
            yield faults
        finally:
            output.flush()
            faults[:] = [fault for fault in faults[:1] if fault.errno not in _READER_LEFT]


def _guarded(stream: Any, faults: list[OSError]) -> Any:
    if stream is None:  # closed by the caller, or pythonw
        return open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="backslashreplace")  # for a character that the code page lacks
    return stream if stream.isatty() else _Tolerant(stream, faults)

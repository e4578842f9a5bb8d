"""What the experiments share: clocks, peak memory, the public data and Markdown tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

TCM_DIAG = [sys.executable, "-m", "tcm_diag"]


class Finished(NamedTuple):
    seconds: float
    peak_mb: float
    stdout: str


def best_time(job: Callable[[], object], repeats: int = 3) -> float:
    """The least of several times, in seconds, so that compiling and cold caches do not count."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(argv: Sequence[object], env: Mapping[str, str] | None = None) -> Finished:
    """A whole process's time, and its peak resident memory with its children's, sampled every 20 ms."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start, peak = time.perf_counter(), 0
        environment = {**os.environ, **(env or {})}
        process = psutil.Popen(list(map(str, argv)), stdout=out, stderr=err, env=environment)
        while process.poll() is None:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
                process.wait(0.02)
            except (psutil.Error, subprocess.TimeoutExpired):
                pass
        seconds = time.perf_counter() - start
        out.seek(0), err.seek(0)
        if process.returncode:
            raise RuntimeError(f"{argv} failed:\n{err.read().decode('utf-8', 'replace')}")
        return Finished(seconds, peak / 1e6, out.read().decode("utf-8"))


def public_data() -> Path:
    folder = os.environ.get("TCM_DIAG_DATA")
    if not folder:
        sys.exit("Set TCM_DIAG_DATA to the folder of public data sets (docs/benchmarks.md lists them).")
    return Path(folder)


def print_table(rows: Iterable[Mapping[str, object]]) -> None:
    """Each row as it arrives, as Markdown."""
    for number, row in enumerate(rows):
        if number == 0:
            print("\n| " + " | ".join(row) + " |\n" + "|---" * len(row) + "|")
        print("| " + " | ".join(_cell(value) for value in row.values()) + " |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
    return "" if value is None else str(value)

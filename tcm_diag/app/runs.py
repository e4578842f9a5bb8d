"""Analyses that have been asked for, and the process that does them one at a time."""

import multiprocessing
import queue
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from tcm_diag.app.worker import Job, Report, work
from tcm_diag.messages import Message
from tcm_diag.pace import Pace
from tcm_diag.problems import Problem

Stage = Literal["waiting", "running", "writing", "done", "failed", "cancelled"]


@dataclass(eq=False)
class Run:
    """One analysis. The worker's reports fill the fields from `stage` on."""

    number: int
    job: Job
    subject: str  # the names of the files that it reads
    started: datetime = field(default_factory=datetime.now)
    pace: Pace = field(default_factory=Pace)
    stage: Stage = "waiting"
    share: float | None = None  # of the work that is done, once that is known
    progress: str = ""
    findings: str = ""  # to read while the report is written
    command_line: str = ""
    problems: Sequence[Problem] = ()
    trace: str = ""  # of a fault of ours
    reports: dict[str, Report] = field(default_factory=dict)  # by language

    @property
    def is_over(self) -> bool:
        return self.stage in ("done", "failed", "cancelled")

    def report(self, lang: str) -> Report | None:
        """In `lang` if it has been written so, or else in the language in which it ran."""
        return self.reports.get(lang) or self.reports.get(self.job.lang)

    def take(self, news: dict[str, Any]) -> None:
        if count := news.pop("count", None):
            done, total = count
            self.share, self.progress = done / max(total, 1), self.pace.after(done, total, time.monotonic())
        self.reports |= news.pop("reports", {})
        vars(self).update(news)


class Runner:
    """Keeps one process warm. A compiled loop cannot be interrupted, so cancelling replaces the process."""

    def __init__(self, rehearsal: tuple[Path, str] | None) -> None:
        self._rehearsal, self._closed = rehearsal, False
        self._waiting: queue.SimpleQueue[tuple[Run, Job] | None] = queue.SimpleQueue()
        self._current: Run | None = None
        self._lock = threading.Lock()
        self._start_process()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def submit(self, run: Run, job: Job) -> None:
        run.stage = "waiting"
        self._waiting.put((run, job))

    def cancel(self, run: Run) -> None:
        with self._lock:
            if run.is_over:
                return
            run.stage = "done" if run.reports else "cancelled"
            if run is self._current:
                self._current = None
                self._process.kill()
                self._process.join()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._process.kill()
        self._waiting.put(None)
        self._thread.join()
        self._process.join()

    def _start_process(self) -> None:
        context = multiprocessing.get_context("spawn")  # Windows has no fork, and threads do not survive one
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=work, args=(theirs, self._rehearsal))
        with theirs:
            self._process.start()

    def _revive(self) -> None:
        if not self._closed and not self._process.is_alive():
            self._pipe.close()
            self._start_process()

    def _serve(self) -> None:
        while (task := self._waiting.get()) and not self._closed:
            run, job = task
            with self._lock:
                if run.is_over:
                    continue
                self._revive()
                self._current = run
            with suppress(EOFError, OSError):  # the process was killed, by us or by the system
                self._pipe.send(job)
                while self._pass_on(self._pipe.recv(), run):
                    pass
            with self._lock:
                if self._current is run:
                    self._process.join()
                    run.take({"stage": "failed", "problems": [_DIED], "trace": ""})
                self._current = None
                self._revive()

    def _pass_on(self, news: dict[str, Any], run: Run) -> bool:
        """Whether more is to come."""
        with self._lock:
            if self._current is run:
                run.take(news)
                if run.is_over:
                    self._current = None
            return self._current is run


_DIED = Problem(
    "worker_died",
    Message(
        "The analysis stopped without warning, perhaps for lack of memory. Close other programs and try "
        "again."
    ),
)

"""The process that does the analyses. It reports to the app in dicts of the fields of a `Run`."""

import gc
import multiprocessing
import os
import pickle
import shutil
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import chdir, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tcm_diag.app.rehearsal import rehearsals
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem
from tcm_diag.report.command import command_line
from tcm_diag.workflows.catalogue import COMMANDS

if TYPE_CHECKING:
    from tcm_diag.report.table import Printed
    from tcm_diag.result import Result

MODEL_NAME, FORM_NAME = "model.tcm", "form.html"
OUR_FAULT = Message(
    "This is a fault in tcm-diag, not in your file. Please report it, with the details below."
)
_MOST_PATIENTS = 300

Tell = Callable[[dict[str, Any]], None]


@dataclass(frozen=True)
class Job:
    command: str
    options: dict[str, Any]
    folder: Path  # takes the result, and a folder of files for each language
    lang: str
    written: bool = False  # the result is there already, and is only to be written in this language


@dataclass(frozen=True)
class Report:
    """A result in one language."""

    folder: Path
    findings: str
    notes: list[Message]  # about its files
    patients: list[tuple["Printed", list[Message]]]  # the tables that no saved page holds, with their notes
    main_table: str


def work(pipe: Any, rehearsal: tuple[Path, str] | None) -> None:
    """Do each job that comes down the pipe. Until one does, rehearse in that folder and language."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole console; the app stops us
    threading.Thread(target=_end_with_the_app, daemon=True).start()
    steps = rehearsals(*rehearsal) if rehearsal else iter(())
    gc.set_threshold(200_000)  # as the command line does: the libraries' objects are many, and long-lived
    with suppress(EOFError, ConnectionError):  # the app has ended
        while True:
            with suppress(Exception):  # a real job will meet the same fault, and can show it
                while not pipe.poll() and next(steps, None):
                    pass
            _do(pipe.recv(), pipe.send)


def _end_with_the_app() -> None:
    app = multiprocessing.parent_process()
    assert app is not None
    app.join()
    os._exit(0)


def _do(job: Job, tell: Tell) -> None:
    try:
        _analyse(job, tell)
    except InputError as error:
        tell({"problems": error.problems, "stage": "failed"})
    except Exception:
        tell({"problems": [Problem("fault", OUR_FAULT)], "trace": traceback.format_exc(), "stage": "failed"})


def _analyse(job: Job, tell: Tell) -> None:
    tell({"stage": "running"})
    kept = job.folder / "result.pickle"
    with chdir(job.folder):  # so that reports name the model by its name alone, not by a passing path
        if job.written:
            result = pickle.loads(kept.read_bytes())
        else:
            result = COMMANDS[job.command].prepare(job.options, lambda *count: tell({"count": count})).run()
            kept.write_bytes(pickle.dumps(result))
        words = replace(result.wording(job.lang), plain=True)
        tell(
            {"stage": "writing", "findings": words.paragraph(result.findings), "share": None, "progress": ""}
        )
        report = _write(result, job)
    tell({"reports": {job.lang: report}, "command_line": command_line(result.command), "stage": "done"})


def _write(result: "Result", job: Job) -> Report:
    from tcm_diag.report.table import tabulate

    folder, words = (
        job.folder / job.lang,
        replace(result.wording(job.lang), plain=True, most_patients=_MOST_PATIENTS),
    )
    notes = result.save(folder, lang=job.lang, force=True)
    if Path(MODEL_NAME).exists():
        shutil.copy(MODEL_NAME, folder)
    views = [view for view in result.layout.views(words) if view.per_patient and len(view.frame)]
    return Report(
        folder,
        words.paragraph(result.findings),
        notes,
        [(tabulate(view, words), view.notes) for view in views],
        next(iter(result.tables)),
    )

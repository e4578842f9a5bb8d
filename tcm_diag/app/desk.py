"""The user's work so far. It lives in the server, so that a reload loses nothing."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from werkzeug import Response
from werkzeug.datastructures import MultiDict

from tcm_diag.app.runs import Run, Runner
from tcm_diag.app.worker import Job
from tcm_diag.problems import Problem
from tcm_diag.workflows.catalogue import COMMANDS

if TYPE_CHECKING:
    from tcm_diag.app.bedside import Bedside
    from tcm_diag.app.source import Source


@dataclass(frozen=True)
class Alert:
    """Why the last action was refused. `retry` does it again, with a remedy's options added."""

    problems: Sequence[Problem]
    retry: Callable[[Mapping[str, Any]], Response] | None = None
    screen: str | None = None  # where it is shown: the first that is opened after it


@dataclass
class Desk:
    folder: Path  # for uploads and results
    lang: str
    runner: Runner
    source: "Source | None" = None
    editing: Sequence[str] = ()  # the columns that are open in the editor
    bedside: "Bedside | None" = None
    files: dict[str, Path] = field(default_factory=dict)  # other uploads, by what they are for
    drafts: dict[str, MultiDict[str, str]] = field(default_factory=dict)  # what each form holds
    runs: list[Run] = field(default_factory=list)
    alert: Alert | None = None
    closed: threading.Event = field(default_factory=threading.Event)

    def start(self, command: str, options: dict[str, Any]) -> Run:
        """Queue an analysis. A wrong setting raises InputError here, before it is listed."""
        call, number = COMMANDS[command].prepare(options), len(self.runs) + 1
        files = [call[option.name] for option in call.command.arguments]
        job = Job(command, options, self.folder / f"run-{number}", self.lang)
        job.folder.mkdir()
        run = Run(number, job, ", ".join(Path(file).name for file in files if file))
        self.runs.append(run)
        self.runner.submit(run, job)
        return run

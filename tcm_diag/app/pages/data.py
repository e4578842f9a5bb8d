"""Step 1: the patients' file."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from flask import Blueprint, g, render_template, request, send_file
from werkzeug import Response

from tcm_diag.app import uploads
from tcm_diag.app.context import desk, go
from tcm_diag.app.desk import Alert, Desk
from tcm_diag.app.fields import ENCODINGS
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem, Remedy
from tcm_diag.workflows.catalogue import COMMANDS

screen = Blueprint("data", __name__)

_EXAMPLES = {"syndromes": {}, "outcome": {"outcome": "outcome", "time": "years", "horizon": 3}}


@screen.get("/")
def start() -> Response:
    return go("columns.page" if desk().source else "data.page")


@screen.get("/data")
def page() -> str:
    return render_template("data.html")


@screen.post("/data")
def upload() -> Response:
    return _open(uploads.save(request.files.getlist("file"), desk().folder), {})


@screen.post("/data/example/<any(syndromes, outcome):cohort>")
def example(cohort: str) -> Response:
    path = uploads.new_folder(desk().folder) / f"simulated-{cohort}.csv"
    COMMANDS["simulate"](cohort=cohort, out=path)
    return _open(path, _EXAMPLES[cohort])


@screen.get("/data/file")
def download() -> Response:
    source = desk().source
    return send_file(source.path, as_attachment=True) if source else go("data.page")


@screen.post("/data/sheet")
def sheet() -> Response:
    source = desk().source
    return _open(source.path, {"sheet": request.form["sheet"]}) if source else go("data.page")


def open_at_start(work: Desk, path: Path) -> None:
    """The file that the command line names. It is read where it is. What the page cannot ask is raised."""
    try:
        _take(work, path, {})
    except InputError as error:
        if not error.problems[0].remedies:
            raise
        work.alert = Alert(error.problems, partial(_open, path))


def _open(path: Path, options: Mapping[str, Any]) -> Response:
    g.retry = lambda more: _open(path, {**options, **more})
    _take(desk(), path, options)
    return go("columns.page")


def _take(work: Desk, path: Path, options: Mapping[str, Any]) -> None:
    from tcm_diag.app.source import Source

    try:
        source = Source.open(path, options)
    except InputError as error:
        if "encoding" in options or error.problems[0].option == "encoding":
            raise _which_encoding(path, options.get("encoding")) from None
        raise
    if work.source and (corrected := source.as_correction_of(work.source)):
        work.source = corrected
    else:
        work.source = source
        work.drafts = {name: draft for name, draft in work.drafts.items() if name == "patient"}
        work.files.pop("test", None)
    work.editing = ()


def _which_encoding(path: Path, tried: str | None) -> InputError:
    question = Message(
        "The text of {file} could not be read. Choose its encoding, or save it from Excel as .xlsx.",
        file=path.name,
    )
    remedies = tuple(Remedy(title, {"encoding": name}) for name, title in ENCODINGS.items() if name != tried)
    return InputError.of([Problem("bad_input", question, stops=True, option="encoding", remedies=remedies)])

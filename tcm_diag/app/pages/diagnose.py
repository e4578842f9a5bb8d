"""A saved model, for one patient or a file of them."""

from pathlib import Path

from flask import Blueprint, render_template, request, send_file
from werkzeug import Response

from tcm_diag.app import fields, uploads
from tcm_diag.app.context import desk, go
from tcm_diag.app.pages.results import report_of
from tcm_diag.app.worker import FORM_NAME, MODEL_NAME
from tcm_diag.workflows.catalogue import COMMANDS

screen = Blueprint("diagnose", __name__, url_prefix="/diagnose")

_PREDICT = COMMANDS["predict"]
_SETTINGS = (
    *_PREDICT.options,
    *(option for option in _PREDICT.reading if option.name in ("labels", "id", "na", "missing")),
    fields.ENCODING,
)


@screen.get("")
def page() -> str:
    work = desk()
    return render_template(
        "diagnose.html",
        bedside=work.bedside,
        answers=_answers(),
        many="many" in request.args,
        settings=[fields.field(option, work.drafts.get("predict")) for option in _SETTINGS],
        fitted=[
            run
            for run in work.runs
            if (made := run.report(work.lang)) and (made.folder / MODEL_NAME).exists()
        ],
    )


@screen.post("/model")
def upload() -> Response:
    return _open(uploads.save(request.files.getlist("file"), desk().folder))


@screen.post("/model/<int:number>")
def take(number: int) -> Response:
    return _open(report_of(number).folder / MODEL_NAME)


@screen.post("/another-model")
def put_away() -> Response:
    desk().bedside = None
    return go("diagnose.page")


@screen.post("/patient")
def one() -> Response:
    draft = desk().drafts["patient"] = request.form.copy()
    if bedside := desk().bedside:
        if "noes" in draft:
            for name, no in bedside.noes().items():
                draft[f"q-{name}"] = draft.get(f"q-{name}") or no
        bedside.diagnose(_answers())
    return go("diagnose.page")


@screen.post("/next-patient")
def clear() -> Response:
    desk().drafts.pop("patient", None)
    return go("diagnose.page")


@screen.post("/file")
def many() -> Response:
    work = desk()
    if work.bedside is None:
        return go("diagnose.page")
    path = uploads.save(request.files.getlist("file"), work.folder)
    settings = fields.changed(_SETTINGS, work.drafts.get("predict"))
    run = work.start("predict", {**settings, "model": work.bedside.path, "data": path})
    return go("results.page", number=run.number)


@screen.get("/form")
def form() -> Response:
    work = desk()
    if work.bedside is None:
        return go("diagnose.page")
    path = uploads.new_folder(work.folder) / FORM_NAME
    COMMANDS["form"](work.bedside.model, out=path, lang=work.lang)
    return send_file(path, as_attachment=True)


def _open(path: Path) -> Response:
    from tcm_diag.app.bedside import Bedside

    desk().bedside = Bedside(path)
    return clear()


def _answers() -> dict[str, str]:
    """Each of the model's items, with what the form holds for it."""
    bedside, form = desk().bedside, desk().drafts.get("patient", fields.Form())
    return {name: form.get(f"q-{name}", "").strip() for name in (bedside.items if bedside else ())}

"""Two entries of the same forms, compared cell by cell."""

from pathlib import Path

from flask import Blueprint, render_template, request
from werkzeug import Response

from tcm_diag import options
from tcm_diag.app import fields, uploads
from tcm_diag.app.context import desk, go
from tcm_diag.problems import InputError

screen = Blueprint("entries", __name__, url_prefix="/entries")

_SETTINGS = (options.ID, options.SHEET, fields.ENCODING)


@screen.get("")
def page() -> str:
    settings = [fields.field(option, desk().drafts.get("entries")) for option in _SETTINGS]
    return render_template("entries.html", files=_files(), settings=settings)


@screen.post("/<any(first, second):entry>")
def upload(entry: str) -> Response:
    desk().files[entry] = uploads.save(request.files.getlist("file"), desk().folder)
    return go("entries.page")


@screen.post("")
def compare() -> Response:
    files, source = _files(), desk().source
    if not all(files.values()):
        raise InputError("Choose a file first.")
    reading = source.options if source and source.path == files["first"] else {}
    reading = {**reading, **fields.changed(_SETTINGS, desk().drafts.get("entries"))}
    run = desk().start("check", {**reading, "data": files["first"], "second": files["second"]})
    return go("results.page", number=run.number)


def _files() -> dict[str, Path | None]:
    """The study's own file is the first entry, until another is given."""
    files, source = desk().files, desk().source
    return {"first": files.get("first", source.path if source else None), "second": files.get("second")}

"""Step 4: each run's progress, report and files."""

import io
import zipfile
from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, render_template, send_file, send_from_directory
from werkzeug import Response

from tcm_diag.app.context import back, chosen_remedy, desk, go, say
from tcm_diag.app.runs import Run
from tcm_diag.app.worker import FORM_NAME, MODEL_NAME, Report
from tcm_diag.messages import Message

screen = Blueprint("results", __name__, url_prefix="/results")

# A report may run nothing and load nothing. It keeps our origin only so that the page can measure its height.
_REPORT_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "frame-ancestors 'self'"
)
_DOWNLOADS = {
    "report.docx": Message("Word document"),
    "tables.xlsx": Message("Excel tables"),
    MODEL_NAME: Message("Model file"),
    FORM_NAME: Message("Bedside form"),
}


def numbered(number: int) -> Run:
    return desk().runs[number - 1] if 0 < number <= len(desk().runs) else abort(404)


def report_of(number: int) -> Report:
    return numbered(number).report(desk().lang) or abort(404)


@screen.get("")
def latest() -> Response:
    return go("results.page", number=len(desk().runs)) if desk().runs else go("analysis.page")


@screen.get("/<int:number>")
def page(number: int) -> str:
    run = replace(numbered(number))  # a copy, since it may finish while the page is made
    report, downloads = run.report(desk().lang), {}
    if report:
        if report.patients:
            downloads[f"{report.main_table}.csv"] = Message("The whole table (CSV)")
        downloads |= {name: title for name, title in _DOWNLOADS.items() if (report.folder / name).exists()}
    return render_template("results.html", run=run, report=report, downloads=downloads, model=MODEL_NAME)


@screen.get("/<int:number>/progress")
def progress(number: int) -> dict[str, Any]:
    run = numbered(number)
    return {
        "stages": "".join(each.stage for each in desk().runs),
        "share": run.share,
        "pace": say(run.progress),
    }


@screen.post("/<int:number>/cancel")
def cancel(number: int) -> Response:
    desk().runner.cancel(numbered(number))
    return back()


@screen.post("/<int:number>/again")
@screen.post("/<int:number>/remedy/<int:problem>/<int:remedy>")
def again(number: int, problem: int | None = None, remedy: int = 0) -> Response:
    from tcm_diag.data.decisions import merged

    run = numbered(number)
    more = {} if problem is None else chosen_remedy(run.problems, problem, remedy)
    return go("results.page", number=desk().start(run.job.command, merged(run.job.options, more)).number)


@screen.post("/<int:number>/translate")
def translate(number: int) -> Response:
    run = numbered(number)
    if run.is_over and run.reports and desk().lang not in run.reports:
        desk().runner.submit(run, replace(run.job, lang=desk().lang, written=True))
    return back()


@screen.get("/<int:number>/report")
def report(number: int) -> Response:
    response = send_from_directory(report_of(number).folder, "report.html")
    response.headers["Content-Security-Policy"] = _REPORT_POLICY
    return response


@screen.get("/<int:number>/files/<name>")
def file(number: int, name: str) -> Response:
    saved_as = f"{_stem(number)}.docx" if name == "report.docx" else name
    return send_from_directory(report_of(number).folder, name, as_attachment=True, download_name=saved_as)


@screen.get("/<int:number>/folder")
def folder(number: int) -> Response:
    packed, files = io.BytesIO(), report_of(number).folder
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(files.rglob("[!.]*")):
            archive.write(path, path.relative_to(files))
    packed.seek(0)
    return send_file(packed, as_attachment=True, download_name=f"{_stem(number)}.zip")


def _stem(number: int) -> str:
    return f"{numbered(number).job.command}-{number}"

"""Step 2: how each column was read, what is still to be settled, and what is wrong."""

import io
from typing import TYPE_CHECKING
from uuid import UUID

from flask import Blueprint, render_template, request, send_file
from werkzeug import Response

from tcm_diag import options
from tcm_diag.app import fields, uploads
from tcm_diag.app.context import back, chosen_remedy, desk, go, source

if TYPE_CHECKING:
    from tcm_diag.app.editor import Editor
    from tcm_diag.data.inspection import Summary

screen = Blueprint("columns", __name__, url_prefix="/variables")

_PAGE = 200  # rows
_OF_THE_FILE = (options.MISSING, options.MIN_COUNT, options.LAYOUT, fields.ENCODING)


@screen.get("")
def page() -> str:
    from tcm_diag.data.decisions import KINDS, ROLES, STATUSES

    read, shown = source(), _shown(request.args)
    last = max(len(shown) - 1, 0) // _PAGE + 1
    number = min(max(request.args.get("page", 1, int), 1), last)
    draft = desk().drafts.get("file")
    return render_template(
        "columns.html",
        source=read,
        rows=shown[(number - 1) * _PAGE : number * _PAGE],
        shown=len(shown),
        labels=set(read.labels),
        number=number,
        last=last,
        view={name: request.args[name] for name in ("find", "show") if request.args.get(name)},
        filters={role: ROLES[role] for role in dict.fromkeys(column.role for column in read.columns.values())}
        | {status: STATUSES[status] for status in ("assumed", "open")},
        editor=_editor() if desk().editing else None,
        draft=desk().drafts.get("editor"),
        of_the_file=[fields.field(o, draft, value=read.options.get(o.name)) for o in _OF_THE_FILE],
        KINDS=KINDS,
        ROLES=ROLES,
        STATUSES=STATUSES,
    )


@screen.get("/problems")
def problems() -> str:
    return render_template("problems.html", source=source())


@screen.get("/problems/count")
def count() -> str:
    """Asked for once the page is up, since checking a large file takes a while."""
    return str(len(source().problems))


@screen.post("/answer/<uuid:turn>/<int:problem>/<int:remedy>")
def answer(turn: UUID, problem: int, remedy: int) -> Response:
    from tcm_diag.data.decisions import merged

    read = source()
    if turn == read.turn:
        desk().source = read.with_options(
            merged(read.options, chosen_remedy(read.questions, problem, remedy))
        )
    return back()


@screen.post("/edit")
def edit() -> Response:
    """Open the editor on one column, on those that are ticked, or on all that the filter leaves."""
    form = request.form
    names = (
        [c.name for c in _shown(form)] if "all" in form else form.getlist("only") or form.getlist("column")
    )
    desk().editing = [name for name in names if name in source().columns]
    desk().drafts.pop("editor", None)
    return back()


@screen.post("/change")
def change() -> Response:
    work = desk()
    if work.editing:
        work.drafts["editor"] = request.form
        work.source = _editor().forgotten() if "forget" in request.form else _editor().changed(request.form)
    return leave()


@screen.post("/instead/<int:problem>/<int:remedy>")
def instead(problem: int, remedy: int) -> Response:
    """Take another reading that one of the open column's decisions offers."""
    from tcm_diag.data.decisions import merged

    if desk().editing:
        more = chosen_remedy(_editor().columns[0].decisions, problem, remedy)
        desk().source = source().with_options(merged(source().options, more))
    return leave()


@screen.post("/leave")
def leave() -> Response:
    desk().editing = ()
    return back()


@screen.post("/undo")
def undo() -> Response:
    desk().source = source().undone()
    return back()


@screen.post("/file")
def change_file() -> Response:
    work, read = desk(), source()
    work.drafts["file"] = request.form
    given = fields.changed(_OF_THE_FILE, request.form)
    parsed = {o.name: o.parse(given[o.name]) if o.name in given else None for o in _OF_THE_FILE}
    work.source = read.with_options({**read.options, **parsed})
    del work.drafts["file"]
    return go("columns.page")


@screen.get("/codebook")
def save_codebook() -> Response:
    read = source()
    return send_file(
        io.BytesIO(read.codebook().encode()), as_attachment=True, download_name=f"{read.path.stem}.toml"
    )


@screen.post("/codebook")
def load_codebook() -> Response:
    desk().source = source().by_codebook(uploads.save(request.files.getlist("file"), desk().folder))
    return go("columns.page")


def _shown(wanted: fields.Form) -> list["Summary"]:
    read, text, sort = source(), wanted.get("find", "").strip().casefold(), wanted.get("show")
    return [
        column
        for name, column in read.columns.items()
        if (not sort or sort in (column.role, column.status))
        and text in f"{name}\n{read.title(name, desk().lang)}".casefold()
    ]


def _editor() -> "Editor":
    from tcm_diag.app.editor import Editor

    return Editor(source(), [name for name in desk().editing if name in source().columns])

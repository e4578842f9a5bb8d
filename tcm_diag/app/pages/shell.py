"""What every screen offers: the language, keeping what was typed, and closing the app."""

from flask import Blueprint, make_response, render_template, request
from werkzeug import Response

from tcm_diag import options
from tcm_diag.app.context import back, chosen_remedy, desk

screen = Blueprint("shell", __name__)

KEEPS_ALERT = ("shell.language", "shell.keep", "shell.remedy")


@screen.post("/language")
def language() -> Response:
    desk().lang = options.LANG.parse(request.form["lang"])
    return back()


@screen.post("/drafts/<name>")
def keep(name: str) -> Response:
    desk().drafts[name] = request.form
    return Response(status=204)


@screen.post("/remedy/<int:problem>/<int:remedy>")
def remedy(problem: int, remedy: int) -> Response:
    """Do the refused action again, as the button that was pressed says."""
    alert, desk().alert = desk().alert, None
    if alert is None or alert.retry is None:
        return back()
    return alert.retry(chosen_remedy(alert.problems, problem, remedy))


@screen.get("/close")
def quit_page() -> str:
    return render_template("close.html")


@screen.post("/close")
def close() -> Response:
    response = make_response(render_template("closed.html"))
    response.call_on_close(desk().closed.set)
    return response

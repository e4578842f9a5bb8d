"""The Flask application: its screens, how they speak, and what happens when an action is refused."""

import traceback
from dataclasses import replace
from typing import Any

from flask import Flask, Response, g, render_template, request
from jinja2 import pass_context
from werkzeug import Response as Redirect
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tcm_diag import options
from tcm_diag.app import fields, uploads
from tcm_diag.app.context import back, desk, say
from tcm_diag.app.desk import Alert, Desk
from tcm_diag.app.pages import analysis, columns, data, diagnose, entries, results, shell
from tcm_diag.app.worker import OUR_FAULT
from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem
from tcm_diag.workflows.catalogue import COMMANDS

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",  # or the browser would keep patients' answers on disk
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_MOST_FIELDS = 100_000  # a form may hold a tick for each column of the widest table


def make_site(work: Desk) -> Flask:
    site = Flask(__package__)
    site.extensions["desk"] = work
    site.config.update(
        MAX_CONTENT_LENGTH=uploads.MOST_BYTES,
        MAX_FORM_PARTS=_MOST_FIELDS,
        MAX_FORM_MEMORY_SIZE=100 * _MOST_FIELDS,
    )
    site.jinja_options = {"finalize": _spoken, "trim_blocks": True, "lstrip_blocks": True}
    site.jinja_env.globals.update(
        _=Message,
        desk=work,
        alert=_alert,
        COMMANDS=COMMANDS,
        LANGUAGE_NAMES=fields.field(options.LANG, None).choices,
        MOST_BYTES=uploads.MOST_BYTES,
        TOO_LARGE=uploads.TOO_LARGE,
    )
    site.jinja_env.filters["say"] = say
    for module in (shell, data, columns, analysis, results, diagnose, entries):
        site.register_blueprint(module.screen)
    site.before_request(_drop_old_alert)
    site.after_request(_with_headers)
    site.register_error_handler(InputError, lambda error: _refuse(*error.problems))
    site.register_error_handler(
        RequestEntityTooLarge, lambda _: _refuse(Problem("too_large", uploads.TOO_LARGE))
    )
    site.register_error_handler(Exception, _lost)
    return site


@pass_context  # so that Jinja does not settle a constant's language when it compiles the template
def _spoken(_: object, value: Any) -> Any:
    return say(value) if isinstance(value, Message) else value


def _drop_old_alert() -> None:
    if request.method == "POST" and request.endpoint not in shell.KEEPS_ALERT:
        desk().alert = None


def _alert() -> Alert | None:
    """The alert, on the screen that it belongs to."""
    work = desk()
    if work.alert and work.alert.screen is None:
        work.alert = replace(work.alert, screen=request.path)
    return work.alert if work.alert and work.alert.screen == request.path else None


def _refuse(*problems: Problem) -> Redirect | tuple[str, int]:
    if request.method != "POST":
        return render_template("lost.html", sentence=problems[0].sentence, trace=""), 400
    desk().alert = Alert(problems, g.get("retry"))
    return back()


def _lost(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        sentence = Message("There is no such page. Choose a step on the left.")
        return render_template("lost.html", sentence=sentence, trace=""), error.code or 400
    return render_template("lost.html", sentence=OUR_FAULT, trace=traceback.format_exc()), 500


def _with_headers(response: Response) -> Response:
    own = response.headers.get("Content-Security-Policy")
    response.headers.update(_HEADERS | ({"Content-Security-Policy": own} if own else {}))
    return response

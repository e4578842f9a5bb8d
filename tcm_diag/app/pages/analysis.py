"""Step 3: what is studied, and the analyses that suit it."""

from collections.abc import Sequence
from typing import Any

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from tcm_diag import options
from tcm_diag.app import fields, uploads
from tcm_diag.app.context import desk, go, source
from tcm_diag.app.worker import MODEL_NAME
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import MODEL_TITLES, settings_of
from tcm_diag.option import Option
from tcm_diag.problems import InputError
from tcm_diag.values import Choice, Several
from tcm_diag.workflows.catalogue import COMMANDS
from tcm_diag.workflows.command import Command

screen = Blueprint("analysis", __name__, url_prefix="/analysis")

_OF_A_FILE = {
    name: command
    for name, command in COMMANDS.items()
    if command.has_tables and options.DATA in command.arguments
}
_FIXED = {"out": MODEL_NAME, "validate": True}  # a model is always saved, and always gets its report
_OF_SYNDROMES = ("mlknn", "chain", "powerset")  # models that are made for several labels
_SHARES = (0.2, 0.25, 0.3)
_OUTCOME = (options.OUTCOME, options.TIME, options.HORIZON)


@screen.get("")
def page() -> str:
    read, drafts = source(), desk().drafts
    suited = {name: command for name, command in _OF_A_FILE.items() if read.study in command.studies}
    opened = suited.get(request.args.get("settings", ""))
    choosing = request.args.get("study") or (None if read.labels else "syndromes")
    target = (options.LABELS,) if choosing == "syndromes" else _OUTCOME
    return render_template(
        "analysis.html",
        source=read,
        choosing=choosing,
        target=[
            fields.field(o, drafts.get(f"target-{choosing}"), read.headers, read.target(o.name))
            for o in target
        ],
        suited=suited,
        changed={name: len(_settings(command)) for name, command in suited.items()},
        opened=opened,
        own=_fields(opened, _own(opened)) if opened else [],
        of_models=_fields(opened, _of_models(opened)) if opened else [],
    )


@screen.post("/study/<any(syndromes, outcome):study>")
def choose(study: str) -> Response:
    work = desk()
    work.drafts[f"target-{study}"] = request.form
    target = fields.changed((options.LABELS,) if study == "syndromes" else _OUTCOME, request.form)
    if not target.keys() & {"labels", "outcome"}:
        raise InputError("Choose a column first.")
    if "horizon" in target:
        target["horizon"] = options.HORIZON.parse(target["horizon"])
    if ("time" in target) != ("horizon" in target):
        raise InputError(
            "With follow-up, give both the time's column and the horizon. Without it, give neither."
        )
    work.source = source().studying(target)
    del work.drafts[f"target-{study}"]
    return go("analysis.page")


@screen.post("/run/<name>")
def run(name: str) -> Response:
    work, read, command = desk(), source(), _OF_A_FILE.get(name) or abort(404)
    if fields.SENT in request.form:
        work.drafts[name] = request.form
    given = {option: value for option, value in read.options.items() if option in command.keywords}
    given |= {option.name: _FIXED[option.name] for option in command.options if option.name in _FIXED}
    started = work.start(name, {**given, **_settings(command), "data": read.path})
    return go("results.page", number=started.number)


@screen.post("/test-file/<name>")
def test_file(name: str) -> Response:
    work = desk()
    work.drafts[name] = request.form.copy()
    work.files["test"] = uploads.save(request.files.getlist("file"), work.folder)
    work.drafts[name]["test"] = str(work.files["test"])
    return go("analysis.page", settings=name)


@screen.post("/defaults/<name>")
def defaults(name: str) -> Response:
    desk().drafts.pop(name, None)
    return go("analysis.page", settings=name)


def _own(command: Command) -> list[Option]:
    """Its options, with only the choices that suit this study."""
    unused = {*_FIXED, *_unread_settings(command)}
    if command.name == "manuscript" and source().study == "outcome":
        unused.add("models")
    models = Choice({name: MODEL_TITLES[name] for name in _suited_models(command)})
    kinds = {"model": models, "models": Several(models), "test": _test_sets()}
    own = [option for option in command.options if option.name not in unused]
    return [option.but(kind=kinds[option.name]) if option.name in kinds else option for option in own]


def _suited_models(command: Command) -> list[str]:
    read = source()
    unsuited = () if read.target("horizon") else ("cox",)
    return [
        name for name in command.models if name not in (*unsuited, *_OF_SYNDROMES * (read.study == "outcome"))
    ]


def _unread_settings(command: Command) -> set[str]:
    """The settings that only the unsuited models read."""
    return settings_of(command.models) - settings_of(_suited_models(command))


def _of_models(command: Command) -> list[Option]:
    return [option for option in command.settings if option.name not in _unread_settings(command)]


def _test_sets() -> Choice:
    """Each way to keep patients for validation, in place of a flag's three kinds of value."""
    file = desk().files.get("test")
    sets: dict[str, str] = {str(file): Message("Those in {file}", file=file.name)} if file else {}
    sets |= {str(share): Message("A random {share:.0%}", share=share) for share in _SHARES}
    return Choice(
        sets | {f"{column}={answer}": f"{column} = {answer}" for column, answer in source().subgroups}
    )


def _fields(command: Command, shown: Sequence[Option]) -> list[fields.Field]:
    return [fields.field(option, desk().drafts.get(command.name), source().headers) for option in shown]


def _settings(command: Command) -> dict[str, Any]:
    return fields.changed([*_own(command), *_of_models(command)], desk().drafts.get(command.name))

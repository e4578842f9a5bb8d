"""What a screen needs while it answers a request."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from flask import abort, current_app, redirect, request, url_for
from werkzeug import Response

from tcm_diag.app.desk import Desk
from tcm_diag.messages import Message, translate
from tcm_diag.problems import Problem
from tcm_diag.workflows.catalogue import COMMANDS

if TYPE_CHECKING:
    from tcm_diag.app.source import Source
    from tcm_diag.data.decisions import Decision

_COMMAND = re.compile(f"`tcm-diag ({'|'.join(COMMANDS)})[^`]*`")


def desk() -> Desk:
    return current_app.extensions["desk"]


def go(endpoint: str, **parts: Any) -> Response:
    return redirect(url_for(endpoint, **parts), 303)


def back() -> Response:
    """To the screen that the request came from."""
    ours = (request.referrer or "").startswith(request.url_root)
    return redirect(request.referrer, 303) if ours else go("data.page")


def say(sentence: str) -> str:
    """In the user's language and the app's terms: no flag, no command, and no path of ours."""
    said = translate(sentence, desk().lang, _titles(desk().lang))
    said = _COMMAND.sub(lambda named: _quoted(COMMANDS[named[1]].title, desk().lang), said)
    return re.sub(re.escape(f"{desk().folder}{os.sep}") + r"[\w-]+[/\\]", "", said)


@cache
def _titles(lang: str) -> dict[str, str]:
    options = (option for command in COMMANDS.values() for option in command.keywords.values())
    titles = {option.flag: option.title for option in options} | {"--out": Message("The whole folder (zip)")}
    return {flag: _quoted(title, lang) for flag, title in titles.items()}


def _quoted(title: str, lang: str) -> str:
    return f"“{translate(title, lang)}”"


def chosen_remedy(problems: Sequence["Problem | Decision"], problem: int, remedy: int) -> Mapping[str, Any]:
    try:
        return problems[problem].remedies[remedy].options
    except IndexError:
        abort(404)


def source() -> "Source":
    """The open file. Without one, the request goes to the first step."""
    work = desk()
    work.source = (work.source or abort(go("data.page"))).as_saved()
    return work.source

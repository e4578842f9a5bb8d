"""What a screen needs while it answers a request."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from flask import abort, current_app, redirect, request, url_for
from werkzeug import Response

from tcm_diag.app.desk import Desk
from tcm_diag.messages import translate
from tcm_diag.problems import Problem
from tcm_diag.workflows.plain_names import PLAIN_NAMES

if TYPE_CHECKING:
    from tcm_diag.app.source import Source
    from tcm_diag.data.decisions import Decision


def desk() -> Desk:
    return current_app.extensions["desk"]


def go(endpoint: str, **parts: Any) -> Response:
    return redirect(url_for(endpoint, **parts), 303)


def back() -> Response:
    """To the screen that the request came from."""
    ours = (request.referrer or "").startswith(request.url_root)
    return redirect(request.referrer, 303) if ours else go("data.page")


def say(sentence: str, choices: Mapping[str, str] | None = None) -> str:
    """In the user's language and the app's terms: no flag, command, code of `choices` or path of ours."""
    said = translate(sentence, desk().lang, PLAIN_NAMES | dict(choices) if choices else PLAIN_NAMES)
    return re.sub(re.escape(f"{desk().folder}{os.sep}") + r"[\w-]+[/\\]", "", said)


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

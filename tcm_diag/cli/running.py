"""What happens round every command: language, progress, errors and output."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import tcm_diag
from tcm_diag.messages import InputError, translate

if TYPE_CHECKING:
    from tcm_diag.report.result import Result


@contextmanager
def user_errors(lang: str | None) -> Iterator[str]:
    """Yields the language to speak. A user's mistake inside exits 2 with its message."""
    lang = lang or "en"
    try:
        yield lang
    except InputError as error:
        click.echo(translate(error.message, lang), err=True)
        sys.exit(2)


def run_analysis(name: str, options: dict[str, Any]) -> "Result":
    """Call `tcm_diag.<name>` with the flags that were given, then print and save its result."""
    shape, out, force = options.pop("format"), options.pop("out", None), options.pop("force", False)
    with user_errors(options.pop("lang")) as lang:
        from tcm_diag.report import folder, terminal

        if out:
            folder.check_free(out, force)
        given = {flag: value for flag, value in options.items() if value not in (None, ())}
        workflow = getattr(tcm_diag, name)
        assert inspect.isfunction(workflow)
        result = workflow(**given)
        terminal.show(result, shape, lang)
        if out:
            result.save(out, lang=lang, force=force)
        return result

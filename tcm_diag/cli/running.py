"""What happens round every command: language, progress, errors and output."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tcm_diag
from tcm_diag.cli.progress import ProgressLine
from tcm_diag.language import default_language
from tcm_diag.messages import Message, translate
from tcm_diag.problems import InputError

if TYPE_CHECKING:
    from tcm_diag.report.result import Result


class _Announce(logging.Handler):
    """Shows what the library logs for users, such as that it is compiling."""

    def __init__(self, lang: str) -> None:
        super().__init__()
        self.lang = lang

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(translate(record.msg, self.lang), err=True)


@contextmanager
def user_errors(lang: str | None) -> Iterator[str]:
    """Yields the language to speak. Inside, a user's mistake exits 2 with its message, and Ctrl-C 130."""
    lang = lang or default_language()
    log, handler = logging.getLogger("tcm_diag"), _Announce(lang)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield lang
    except InputError as error:
        click.echo(translate(error.message, lang), err=True)
        sys.exit(2)
    except KeyboardInterrupt:
        click.echo("\n" + translate(Message("Stopped. Nothing was saved."), lang), err=True)
        sys.exit(130)
    finally:
        log.removeHandler(handler)


class Commands(click.Group):
    """Says what is wrong with a command line in the user's language; click has only English."""

    def invoke(self, ctx: click.Context) -> Any:
        asked = re.search(r"--lang[ =](en|zh)\b", " ".join(ctx.args))
        lang = asked[1] if asked else default_language()
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if lang == "en":
                raise
            command = (error.ctx or ctx).command_path
            message = Message("{fault} See {command} --help.", fault=_fault(error), command=command)
            click.echo(translate(message, lang), err=True)
            sys.exit(error.exit_code)


def _fault(error: click.UsageError) -> Message:
    if isinstance(error, click.NoSuchOption):
        return Message("There is no option {name}.", name=error.option_name)
    if isinstance(error, click.BadParameter) and error.param and error.ctx:
        name, kind = error.param.get_error_hint(error.ctx), error.param.type
        if isinstance(error, click.MissingParameter):
            return Message("{name} is needed.", name=name)
        if isinstance(kind, click.Choice):
            return Message("{name} must be one of {choices}.", name=name, choices=list(kind.choices))
        if kind is click.INT:
            return Message("{name} must be a whole number.", name=name)
    return Message("The command is not valid ({reason}).", reason=error.format_message().rstrip("."))


def call(name: str, options: dict[str, Any], lang: str) -> Any:
    """`tcm_diag.<name>` with the flags that were given, showing progress, on a cluster if one is named."""
    workflow = getattr(tcm_diag, name)
    given = {flag: value for flag, value in options.items() if value not in (None, ())}
    with ExitStack() as surroundings:
        if address := given.pop("scheduler", None):
            from tcm_diag.parallel import cluster

            surroundings.enter_context(cluster(address))
        if "progress" in signature(workflow).parameters:
            given["progress"] = surroundings.enter_context(ProgressLine(lang))
        return workflow(**given)


def run_analysis(name: str, options: dict[str, Any], **passed: Any) -> "Result":
    """Call a workflow, then print and save its result. `passed` goes to the workflow whatever its names."""
    shape, out, force = options.pop("format"), options.pop("out", None), options.pop("force", False)
    with user_errors(options.pop("lang")) as lang:
        from tcm_diag.report import folder, terminal

        if out:
            folder.check_free(out, force)
        result = call(name, options | passed, lang)
        terminal.show(result, shape, lang)
        if out:
            saved = Message("The report is {path}.", path=str(Path(out, "report.html")))
            for note in (*result.save(out, lang=lang, force=force), saved):
                click.echo(translate(note, lang), err=True)
        return result

"""What happens round every command: language, progress, errors and output."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from tcm_diag.cli.progress import ProgressLine
from tcm_diag.language import default_language
from tcm_diag.messages import LANGUAGES, Message, translate
from tcm_diag.option import Option
from tcm_diag.problems import InputError
from tcm_diag.values import Choice, Text
from tcm_diag.workflows.command import Command, Written

FORMAT = Option(
    "format",
    Choice({"table": Message("Tables"), "json": "JSON", "csv": "CSV"}),
    Message("Format"),
    Message("What to print."),
    "table",
)
SCHEDULER = Option(
    "scheduler",
    Text("ADDRESS"),
    Message("Cluster"),
    Message("Run on this Dask cluster; the data goes there."),
)


def tell(sentence: Message, lang: str) -> None:
    click.echo(translate(sentence, lang), err=True)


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
    lang = lang if lang in LANGUAGES else default_language()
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


def run_command(command: Command, /, **flags: Any) -> None:
    """Run a command with the flags that were typed, then print its result and save its report."""
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    with user_errors(given.get("lang")) as lang:
        shape, address = FORMAT.parse(given.pop("format", FORMAT.default)), given.pop("scheduler", None)
        with ExitStack() as surroundings:
            call = command.prepare(given, surroundings.enter_context(ProgressLine(lang)))
            if address:
                from tcm_diag.parallel import cluster

                surroundings.enter_context(cluster(address))
            result = call.run()
        if isinstance(result, Written):
            if result.text is not None:
                click.echo(result.text.encode(), nl=False)
            if result.note:
                tell(result.note, lang)
            return
        from tcm_diag.report import terminal

        terminal.show(result.wording(lang), result.layout, shape)
        if call.report_folder is not None:
            saved = Message("The report is {path}.", path=str(Path(call.report_folder, "report.html")))
            in_word = Message("For Word, open {path}.", path=str(Path(call.report_folder, "report.docx")))
            for note in (*call.save(result), saved, in_word):
                tell(note, lang)
        elif result.layout.document:  # the document is what such a command is for
            tell(Message("Nothing was saved. Add --out FOLDER to write the Word document."), lang)
    if result.exit_code:
        sys.exit(result.exit_code)

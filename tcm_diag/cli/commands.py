"""click's commands, made from the declarations. click divides the words, and options check the values."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import click

from tcm_diag import __version__
from tcm_diag.cli import app
from tcm_diag.cli import help as helping
from tcm_diag.cli.running import FORMAT, SCHEDULER, run_command, tell
from tcm_diag.cli.streams import tolerant_streams
from tcm_diag.language import default_language
from tcm_diag.messages import Message
from tcm_diag.option import Option
from tcm_diag.options import JOBS
from tcm_diag.values import Switch
from tcm_diag.workflows.catalogue import COMMANDS
from tcm_diag.workflows.command import Command

_ABOUT = {
    "": Message(
        "Find the symptoms that mark each syndrome, build a diagnostic model and validate it.\nWithout DATA "
        "a command runs on a built-in simulated cohort."
    ),
    "scale": Message("Show a scale, write its entry template, or draft one."),
}


class Action(click.Command):
    """One command, whose help is in the user's language."""

    def __init__(
        self,
        name: str,
        about: Message,
        arguments: Sequence[Option],
        sections: Mapping[Message, Sequence[Option]],
        callback: Callable[..., None],
    ) -> None:
        params: list[click.Parameter] = [
            click.Argument([part.name], required=part.required) for part in arguments
        ]
        params += [_flag(option) for options in sections.values() for option in options]
        super().__init__(name, params=params, callback=callback)
        self.about, self.arguments, self.sections = about, arguments, sections

    def get_help(self, ctx: click.Context) -> str:
        return helping.of_command(ctx.command_path, self.about, self.arguments, self.sections, _language(ctx))


class Group(click.Group):
    """Commands under one word. It says what is wrong with a command line in the user's language."""

    def __init__(self, name: str, about: Message, **options: Any) -> None:
        super().__init__(name, **options)
        self.about = about

    def main(self, args: Sequence[str] | None = None, *others: Any, **options: Any) -> Any:
        # Left to find the words itself, click on Windows takes `数据[1].xlsx` and `?` for wildcards.
        words = list(map(_at_home, sys.argv[1:]) if args is None else args)
        faults: list[OSError] = []
        try:
            with tolerant_streams() as faults:
                return super().main(words, *others, **options)
        finally:
            if faults:
                sentence = Message(
                    "The output could not all be written ({reason}). Free some space, or send it elsewhere.",
                    reason=faults[0].strerror,
                )
                with tolerant_streams():
                    tell(sentence, _asked_language(words))
                sys.exit(2)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.parent is None:
            ctx.meta["lang"] = _asked_language(args)
        elif not (args and args[0] in (*self.commands, *ctx.help_option_names)):
            args = [next(iter(self.commands)), *args]  # `scale NAME` is short for `scale show NAME`
        return super().parse_args(ctx, args)

    def get_help(self, ctx: click.Context) -> str:
        commands = {name: getattr(command, "about", "") for name, command in self.commands.items()}
        return helping.of_group(ctx.command_path, self.about, commands, _language(ctx))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if _language(ctx) == "en":
                raise
            command = (error.ctx or ctx).command_path
            tell(
                Message("{fault} See {command} --help.", fault=_fault(error), command=command), _language(ctx)
            )
            ctx.exit(error.exit_code)


def command_group(commands: Iterable[Command]) -> Group:
    main = Group("tcm-diag", _ABOUT[""], context_settings={"help_option_names": ["-h", "--help"]})
    click.version_option(__version__, prog_name="tcm-diag")(main)
    main.params.append(click.Option(["--lang"], expose_value=False))  # for `--help --lang zh`
    main.add_command(Action("app", app.ABOUT, [app.FILE], {Message("Options"): app.OPTIONS}, app.run_app))
    for command in commands:
        word, _, name = command.name.rpartition(" ")
        if word and word not in main.commands:
            main.add_command(Group(word, _ABOUT[word]))
        group: Any = main.commands[word] if word else main
        action = Action(
            name, command.help, command.arguments, _sections(command), partial(run_command, command)
        )
        group.add_command(action)
    return main


def _sections(command: Command) -> dict[Message, Sequence[Option]]:
    output = [command.report, *[FORMAT] * command.has_tables, *command.output]
    return {
        Message("Options"): command.options,
        Message("Settings of the models"): command.settings,
        Message("Reading the file"): command.reading,
        Message("Running and output"): [*filter(None, output), *[SCHEDULER] * (JOBS in command.output)],
    }


def _flag(option: Option) -> click.Option:
    names = [option.flag, option.name]
    if isinstance(option.kind, Switch):
        return click.Option(names, is_flag=True, default=None)
    return click.Option(names, multiple=option.kind.repeatable, required=option.required)


def _at_home(word: str) -> str:
    """Windows' shells leave `~` to the program."""
    return os.path.expanduser(word) if sys.platform == "win32" and word.startswith(("~/", "~\\")) else word  # noqa: PTH111


def _asked_language(words: Sequence[str]) -> str:
    asked = re.search(r"--lang[ =](en|zh)\b", " ".join(words))
    return asked[1] if asked else default_language()


def _language(ctx: click.Context) -> str:
    return ctx.meta["lang"]


def _fault(error: click.UsageError) -> Message:
    if isinstance(error, click.NoSuchOption):
        return Message("There is no option {name}.", name=error.option_name)
    if isinstance(error, click.MissingParameter) and error.param and error.ctx:
        return Message("{name} is needed.", name=error.param.get_error_hint(error.ctx))
    return Message("The command is not valid ({reason}).", reason=error.format_message().rstrip("."))


TCM_DIAG = command_group(COMMANDS.values())

"""What a command is, and one call of it. The command line, Python and the app all go through here."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tcm_diag.lazy import resolve
from tcm_diag.messages import Message
from tcm_diag.models.catalogue import settings_of
from tcm_diag.option import Option
from tcm_diag.options import DATA, FORCE, JOBS, LANG, OUT_FOLDER, READING, SETTINGS, Settings
from tcm_diag.values import Input, Output, Switch

_SIDECARS = (".chk", ".xml")


class Written(NamedTuple):
    """What a command returns if it makes one file and no tables."""

    note: Message | None
    text: str | None = None  # the file's content, to print if no file was named
    value: Any = None  # what a Python caller gets


@dataclass(frozen=True)
class Command:
    """A command's declaration. It imports no library, so that listing the commands is instant.

    Its folder holds `run.py` with `run(call)`, `views.py` with `views(words)` and, if it draws,
    `figures.py` with `figures(words)`.
    """

    name: str
    folder: str  # the package that declares it: its `__name__`
    question: Message  # what it answers, as a researcher would ask it
    help: Message  # a line, then details after a line break
    title: Message  # of its report
    options: tuple[Option, ...] = ()  # its own; one named like a model's setting takes that setting's place
    studies: tuple[str, ...] = ("syndromes", "outcome")  # the kinds of study that it suits
    models: tuple[str, ...] = ()  # those that it can run, whose settings it takes
    arguments: tuple[Option, ...] = (DATA,)  # positional
    reading: tuple[Option, ...] = READING
    report: Option | None = OUT_FOLDER  # the option that names a folder for the report
    output: tuple[Option, ...] = (JOBS, FORCE, LANG)  # options that change no figure
    runner: str = "run"  # the function in `run.py`
    has_tables: bool = True  # it returns a Result; otherwise, what it has Written
    returns: str = "Result"  # the Python function's type; "" if that function is written by hand
    tables: str = ""  # for that function's docstring: what it returns
    example: str = ""  # likewise: a doctest

    @cached_property
    def settings(self) -> tuple[Option, ...]:
        """The settings of its models, apart from those that it declares in its own way."""
        wanted = settings_of(self.models) - {option.name for option in self.options}
        return tuple(option for name, option in SETTINGS.items() if name in wanted)

    @cached_property
    def keywords(self) -> dict[str, Option]:
        """Every option but the positional ones."""
        report = () if self.report is None else (self.report,)
        options = (*self.options, *self.settings, *self.reading, *report, *self.output)
        return {option.name: option for option in options}

    @cached_property
    def every_option(self) -> dict[str, Option]:
        return {option.name: option for option in self.arguments} | self.keywords

    def prepare(self, given: Mapping[str, Any], progress: Callable[[int, int], None] | None = None) -> "Call":
        """Check the options, of which None means not given. Nothing is read or computed yet."""
        if unknown := [name for name in given if name not in self.every_option]:
            raise TypeError(f"{self.name}() got an unexpected keyword argument {unknown[0]!r}")
        parsed = {n: self.every_option[n].parse(value) for n, value in given.items() if value is not None}
        return Call(self, parsed, progress)

    def __call__(
        self, *arguments: Any, progress: Callable[[int, int], None] | None = None, **given: Any
    ) -> Any:
        """Run it, and save its report if a folder is named."""
        positional = {option.name: value for option, value in zip(self.arguments, arguments, strict=False)}
        call = self.prepare(positional | given, progress)
        result = call.run()
        if call.report_folder is not None:
            result.notes += call.save(result)
        return result.value if isinstance(result, Written) else result


@dataclass(frozen=True)
class Call:
    """A command with checked options. `call["folds"]` is an option's value, or its default."""

    command: Command
    given: dict[str, Any]
    progress: Callable[[int, int], None] | None = None

    def __getitem__(self, name: str) -> Any:
        return self.given.get(name, self.command.every_option[name].default)

    @cached_property
    def settings(self) -> Settings:
        """The models' settings, for one core. One that the command takes as another kind is left to it."""
        taken = self.command.keywords
        names = [
            name for name, option in SETTINGS.items() if name in taken and taken[name].kind is option.kind
        ]
        return Settings(**{name: self[name] for name in names})

    @property
    def reading(self) -> dict[str, Any]:
        """The reading options that were given."""
        return {
            option.name: self[option.name] for option in self.command.reading if option.name in self.given
        }

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that the options name, and those beside them that a reader would open."""
        named = (
            self[name] for name, option in self.command.every_option.items() if isinstance(option.kind, Input)
        )
        files = [Path(value) for value in named if isinstance(value, str | os.PathLike) and Path(value).name]
        return (*files, *(file.with_suffix(suffix) for file in files for suffix in _SIDECARS))

    @property
    def report_folder(self) -> Any:
        return None if self.command.report is None else self[self.command.report.name]

    def run(self) -> Any:
        """The command's Result, or what it has Written. Outputs that cannot be written are refused first."""
        from tcm_diag.report.files import check_replaceable
        from tcm_diag.report.folder import check_free

        for name, option in self.command.keywords.items():
            if isinstance(option.kind, Output) and name in self.given:
                check = check_free if option is self.command.report else check_replaceable
                check(self[name], self["force"], self.inputs)
        return resolve(f"{self.command.folder}.run:{self.command.runner}")(self)

    def save(self, result: Any) -> list[Message]:
        """Write the report into the folder that was named. Returns what the user should know."""
        return result.save(self.report_folder, lang=self["lang"], force=self["force"])

    def shared_with(self, other: Command) -> dict[str, Any]:
        """The given options that mean the same to another command, for a call of it on a Study."""
        mine, theirs = (*self.command.options, *self.command.settings, JOBS), other.keywords
        return {o.name: self[o.name] for o in mine if o.name in self.given and theirs.get(o.name) == o}

    def recorded(self, models: Iterable[str] = (), **as_used: Any) -> dict[str, Any]:
        """The settings that repeat this run: the command's own, those of the `models` that ran, those given.

        `as_used` replaces a value that the run settled, such as a default that depends on the data.
        """
        used = settings_of(models) | self.given.keys()
        names = [option.name for option in self.command.options if not isinstance(option.kind, Output)]
        names += [option.name for option in self.command.settings if option.name in used]
        values = {name: self[name] for name in names} | self.reading | as_used
        return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}

    def words(self, settings: Mapping[str, Any]) -> list[str]:
        """The command that runs with these recorded settings, among files of the same names."""
        words = ["tcm-diag", *self.command.name.split()]
        words += [_file_name(self[o.name], o) for o in self.command.arguments if self[o.name] is not None]
        for name, option in self.command.keywords.items():
            value = settings.get(name)
            if isinstance(option.kind, Switch):
                words += [option.flag] * bool(value)
            elif isinstance(option.kind, Output) and option.required:
                words += [option.flag, _file_name(self[name], option)]
            elif value is not None:
                words += [word for text in option.kind.spelled(value) for word in (option.flag, text)]
        return words


def _file_name(value: Any, option: Option) -> str:
    """A file's name without its folder, which may name a person; for an object, a word to replace."""
    if isinstance(value, str | os.PathLike):
        return Path(value).name
    files = vars(value).get("files") if hasattr(value, "__dict__") else None  # a Study's
    return files[0].name if files else option.kind.metavar

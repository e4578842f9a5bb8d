"""A command as a Python function, with a signature and a docstring made from its options."""

from collections.abc import Callable
from inspect import Parameter, Signature
from textwrap import indent, wrap
from typing import Any

from tcm_diag.option import Option
from tcm_diag.workflows.command import Command

_PROGRESS = "Callable[[int, int], None] | None"


class _Type(str):
    """An annotation that prints without quotes."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def as_function(command: Command) -> Callable[..., Any]:
    def function(*arguments: Any, **keywords: Any) -> Any:
        try:
            given = function.__signature__.bind(*arguments, **keywords).arguments  # type: ignore[attr-defined]
        except TypeError as error:
            raise TypeError(f"{command.name}() {error}") from None
        return command(**given)

    function.__name__ = function.__qualname__ = command.name
    function.__module__, function.__doc__ = "tcm_diag.api", docstring(command)
    function.__signature__ = signature(command)  # type: ignore[attr-defined]
    return function


def signature(command: Command) -> Signature:
    parameters = [_parameter(option, positional=True) for option in command.arguments]
    parameters += [_parameter(option, positional=False) for option in command.keywords.values()]
    parameters.append(
        Parameter("progress", Parameter.KEYWORD_ONLY, default=None, annotation=_Type(_PROGRESS))
    )
    return Signature(parameters, return_annotation=_Type(command.returns))


def _parameter(option: Option, positional: bool) -> Parameter:
    kind = Parameter.POSITIONAL_OR_KEYWORD if positional else Parameter.KEYWORD_ONLY
    if positional and option.required:
        return Parameter(option.name, kind, annotation=_Type(option.kind.annotation))
    annotation = option.kind.annotation + " | None" * (option.default is None)
    return Parameter(option.name, kind, default=option.default, annotation=_Type(annotation))


def docstring(command: Command) -> str:
    """In numpydoc's form."""
    lines = [*command.help.replace("\n", "\n\n").splitlines(), "", "Parameters", "----------"]
    for option in command.every_option.values():
        needed = option.required and option in command.arguments
        default = (
            "" if needed else ", optional" if option.default is None else f", default {option.default!r}"
        )
        lines += [f"{option.name} : {option.kind.annotation}{default}", _indented(option.help)]
    lines += ["progress : callable, optional", _indented("Called with the steps done and the steps in all.")]
    lines += ["", "Returns", "-------", command.returns, _indented(command.tables)]
    return "\n".join([*lines, "", "Examples", "--------", ">>> import tcm_diag", command.example])


def _indented(text: str) -> str:
    return indent("\n".join(wrap(text, 100)), "    ")

"""What is wrong with a file or a setting, as data: a terminal can name a flag, and a page offer a button."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from tcm_diag.messages import Message, lines

if TYPE_CHECKING:
    from tcm_diag.arrays import Ints


@dataclass(frozen=True)
class Remedy:
    """One way to settle a problem: options to add to those that were given."""

    answer: Message  # in the user's terms and with no flag, such as "1 means yes": a button's text
    options: Mapping[str, Any]  # as Python arguments, such as {"positive": {"湿热": "1"}}


@dataclass(frozen=True, eq=False)
class Problem:
    """One thing that is wrong. It points at patients by their rows, never by their identifiers."""

    code: str  # what logic may depend on; the sentence's wording is free to change
    sentence: Message
    column: str = ""
    other: str = ""  # a second column, or the values at fault
    rows: "Ints | tuple[int, ...]" = ()  # as a spreadsheet numbers them
    stops: bool = False  # no analysis will start until it is settled
    remedies: tuple[Remedy, ...] = ()
    option: str = ""  # the setting at fault, by its Python name
    question: Message | None = None  # the sentence without the flags of its remedies


class InputError(ValueError):
    """A mistake in the user's file or settings. The message gives the problem, then the remedy.

    Parameters
    ----------
    template : str
        The English sentence, in `str.format` syntax.
    **values
        What fills the template.

    Attributes
    ----------
    message : str
        The sentence, or one line for each problem.
    problems : tuple of Problem
        Each problem's `code`, `column`, `rows`, `option` and `remedies`, for a program to act on.

    Examples
    --------
    >>> import tcm_diag
    >>> try:
    ...     tcm_diag.evaluate(trees=0)
    ... except tcm_diag.InputError as error:
    ...     print(error.problems[0].code, error.problems[0].option)
    bad_setting trees
    """

    def __init__(self, template: str, /, **values: Any) -> None:
        self.message = Message(template, **values)
        self.problems: tuple[Problem, ...] = (Problem("bad_input", self.message, stops=True),)
        super().__init__(self.message)

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Self:
        """One error for one or more problems, so that the user can settle them all at once."""
        problems = tuple(problems)
        whole = lines(dict.fromkeys(problem.sentence for problem in problems))
        error = cls(whole.template, **whole.values)
        error.problems = problems
        return error

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).of, (self.problems,)


def require_count(name: str, value: object, least: int = 1) -> None:
    """For an argument that is not a declared option; likewise the next."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(
            "{name} must be a whole number of {least} or more, not {value}.",
            name=name,
            least=least,
            value=value,
        )


def require_one_of(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(
            "Unknown {name} '{value}'. Choose from {choices}.", name=name, value=value, choices=list(choices)
        )

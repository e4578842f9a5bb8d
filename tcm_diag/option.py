"""What an option is. `options.py` declares those that commands share."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem
from tcm_diag.values import Kind


@dataclass(frozen=True)
class Option:
    """One declaration, from which come a flag, a Python argument, a field of the app and the run's record."""

    name: str  # the Python argument; the flag has hyphens for its underscores
    kind: Kind
    title: Message  # a few words, as a form would label it
    help: Message
    default: Any = None
    required: bool = False  # on the command line and in the app; Python may do without a file to write

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    def but(self, **changes: Any) -> Self:
        """The same option as one command takes it, such as with another default."""
        return replace(self, **changes)

    def parse(self, value: Any) -> Any:
        """The value as the code uses it. A wrong one raises InputError."""
        try:
            return self.kind.parse(value)
        except (ValueError, TypeError, OverflowError):
            sentence = Message(
                "{option} must be {expected}, not '{value}'.",
                option=self.flag,
                expected=self.kind.expected,
                value=value if isinstance(value, list | tuple) else str(value),
            )
            raise InputError.of([Problem("bad_setting", sentence, stops=True, option=self.name)]) from None


def setting(kind: Kind, title: Message, help: Message, *, default: Any) -> Any:
    """Declares an option as a field of `Settings`, which gives it its name."""
    return field(default=default, metadata={"option": Option("", kind, title, help, default)})

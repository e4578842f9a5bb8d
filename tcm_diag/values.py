"""The kinds of value that an option can take: how each is checked, shown in help and typed in a command."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar

from tcm_diag.messages import Message


def as_list(value: object) -> list[str]:
    """The parts of a setting that may be given as `"a,b"`, as one value or as a sequence."""
    if value is None:
        return []
    parts = value.replace("，", ",").split(",") if isinstance(value, str) else value
    listed = [str(part).strip() for part in (parts if hasattr(parts, "__iter__") else [parts])]
    return list(dict.fromkeys(part for part in listed if part))


def _joined(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(_joined, value))
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Kind:
    """Any text. A subclass narrows what is accepted; one that does not leaves the checking to its user."""

    repeatable: ClassVar[bool] = False  # the flag may be given more than once

    @property
    def metavar(self) -> str:
        return "TEXT"

    @property
    def annotation(self) -> str:
        """The type that a Python caller may pass."""
        return "str"

    @property
    def expected(self) -> Message:
        """What a value must be, to follow the words "must be"."""
        return Message("text")

    def parse(self, value: Any) -> Any:
        """The value as the code uses it, from a flag's text or a Python object. ValueError if it is wrong."""
        return value

    def spelled(self, value: Any) -> list[str]:
        """What follows the flag, for each time that the flag is typed."""
        return [_joined(value)]


@dataclass(frozen=True)
class Text(Kind):
    placeholder: str = "TEXT"
    python_type: str = "str"

    @property
    def metavar(self) -> str:
        return self.placeholder

    @property
    def annotation(self) -> str:
        return self.python_type


class ColumnName(Kind):
    """One column's header."""

    metavar = "COL"


class ColumnNames(Kind):
    """Headers, as `a,b` or a sequence. Only the reader can tell a header with a comma from two headers."""

    metavar, annotation = "COLS", "str | Sequence[str]"


@dataclass(frozen=True)
class PerColumn(Text):
    """`COL=VALUE`, as often as needed; in Python also a list of those, or `{COL: VALUE}`."""

    placeholder: str = "COL=VALUE"
    python_type: str = "object"
    repeatable = True

    def spelled(self, value: Any) -> list[str]:
        if isinstance(value, Mapping):
            return [
                f"{column}={_joined(part)}" if column else _joined(part) for column, part in value.items()
            ]
        return list(map(_joined, value)) if isinstance(value, list | tuple) else [_joined(value)]


@dataclass(frozen=True)
class Input(Text):
    """A file that is read, or an object that stands for one. No output may replace it."""

    placeholder: str = "FILE"
    python_type: str = "Place"


@dataclass(frozen=True)
class Output(Text):
    """A file or folder that is written."""

    placeholder: str = "FILE"
    python_type: str = "Place"
    expected = Message("the name of a file or folder")

    def parse(self, value: Any) -> Any:
        if not os.fsdecode(value).strip() or "\0" in os.fsdecode(value):
            raise ValueError
        return value


class Switch(Kind):
    """A flag with no value."""

    metavar, annotation, expected = "", "bool", Message("True or False")

    def parse(self, value: Any) -> bool:
        if value not in (True, False):
            raise ValueError
        return bool(value)


@dataclass(frozen=True)
class Whole(Kind):
    least: int
    most: int
    metavar, annotation = "N", "int"

    @property
    def expected(self) -> Message:
        return Message("a whole number from {least:,} to {most:,}", least=self.least, most=self.most)

    def parse(self, value: Any) -> int:
        if not isinstance(value, str | Integral) or not self.least <= int(value) <= self.most:
            raise ValueError
        return int(value)


class Workers(Whole):
    """As in joblib, -1 is every core and -2 all but one."""

    def parse(self, value: Any) -> int:
        return -super().parse(-int(value)) if str(value).startswith("-") else super().parse(value)


@dataclass(frozen=True)
class Number(Kind):
    least: float
    most: float
    metavar, annotation = "X", "float"

    @property
    def expected(self) -> Message:
        return Message("a number from {least:g} to {most:g}", least=self.least, most=self.most)

    def parse(self, value: Any) -> float:
        if not self.least <= float(value) <= self.most:
            raise ValueError
        return float(value)


@dataclass(frozen=True)
class Choice(Kind):
    titles: Mapping[str, str]  # what each code is called

    @property
    def metavar(self) -> str:
        return "|".join(self.titles)

    @property
    def expected(self) -> Message:
        return Message("one of {choices}", choices=list(self.titles))

    def parse(self, value: Any) -> str:
        if (code := str(value).strip().lower()) not in self.titles:
            raise ValueError
        return code


@dataclass(frozen=True)
class Either(Kind):
    first: Kind
    second: Kind

    @property
    def metavar(self) -> str:
        return f"{self.first.metavar}|{self.second.metavar}"

    @property
    def annotation(self) -> str:
        return f"{self.first.annotation} | {self.second.annotation}"

    @property
    def expected(self) -> Message:
        return Message("{first}, or {second}", first=self.first.expected, second=self.second.expected)

    def parse(self, value: Any) -> Any:
        try:
            return self.first.parse(value)
        except (ValueError, TypeError):
            return self.second.parse(value)


@dataclass(frozen=True)
class Several(Kind):
    """A tuple, from `a,b`, one value or a sequence."""

    each: Kind
    may_be_empty: bool = False

    @property
    def metavar(self) -> str:
        return f"{self.each.metavar},..."

    @property
    def annotation(self) -> str:
        alone = dict.fromkeys(["str", *self.each.annotation.split(" | ")])
        return f"{' | '.join(alone)} | Iterable[{self.each.annotation}]"

    @property
    def expected(self) -> Message:
        return Message("{each} (or several, with commas between)", each=self.each.expected)

    def parse(self, value: Iterable[Any]) -> tuple[Any, ...]:
        parts = tuple(dict.fromkeys(map(self.each.parse, as_list(value))))
        if not parts and not self.may_be_empty:
            raise ValueError
        return parts

    def spelled(self, value: Any) -> list[str]:
        return [text for text in super().spelled(value) if text]

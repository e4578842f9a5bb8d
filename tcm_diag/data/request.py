"""The reading options, checked and matched to a table's columns."""

from collections.abc import Collection, Mapping
from typing import Any, get_args

from tcm_diag.data.decisions import LAYOUTS
from tcm_diag.data.headers import Headers, PerColumn
from tcm_diag.data.item import Kind
from tcm_diag.data.words import is_number, key
from tcm_diag.problems import InputError


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    """Without the options that hold nothing."""
    empty = (list, tuple, str, dict)
    return {k: v for k, v in options.items() if v is not None and not (isinstance(v, empty) and not v)}


class Request:
    """What the user has said of each column. Columns go by their headers."""

    def __init__(self, options: Mapping[str, Any], headers: Headers, optional: Collection[str] = ()) -> None:
        def named(name: str) -> list[str]:
            return [column.name for column in headers.many(options.get(name), f"--{name}")]

        def per_column(name: str) -> PerColumn:
            return headers.values(options.get(name), f"--{name}", optional)

        self.options = options
        self.items, self.exclude = set(named("items")), set(named("exclude"))
        self.split, self.id, self.by = named("split"), named("id"), named("by")
        self.roles = {
            role: headers.one(options[role], f"--{role}").name
            for role in ("time", "frequency", "group")
            if role in options
        }
        self.na, self.positive = (_keys(per_column(name)) for name in ("na", "positive"))
        self.kind = _one_of(per_column("kind"), "--kind", get_args(Kind))
        self.blank = _one_of(per_column("blank"), "--blank", ("no", "missing"))
        self.levels = per_column("levels")
        for flag, values in (("--kind", self.kind), ("--levels", self.levels)):
            if None in values:
                raise InputError("{flag} needs a column, as in {flag} COL=VALUE.", flag=flag)
        self.layout = _one_of(
            {None: (options["layout"],) if "layout" in options else ()}, "--layout", LAYOUTS
        ).get(None, "")
        count = options.get("min_count", 1)
        if not is_number(str(count)) or float(count) < 1 or float(count) % 1:
            raise InputError("--min-count takes a whole number from 1, not {value}.", value=str(count))
        self.min_count = int(float(count))

    def missing_codes(self, name: str) -> tuple[str, ...]:
        return tuple(code for code in self._na(name) if code != "none")

    def says_no_codes(self, name: str) -> bool:
        """Whether the numbers that look like codes for missing are real."""
        return "none" in self._na(name)

    def blank_of(self, name: str) -> str:
        return self.blank.get(name) or self.blank.get(None, "")

    def describes(self, name: str) -> bool:
        """Whether the user has said what kind of item a column is, which makes it one."""
        return name in self.kind or name in self.levels

    def _na(self, name: str) -> tuple[str, ...]:
        return (*self.na.get(name, ()), *self.na.get(None, ()))


def _keys(values: PerColumn) -> PerColumn:
    return {name: tuple(map(key, answers)) for name, answers in values.items()}


def _one_of(values: PerColumn, flag: str, choices: tuple[str, ...]) -> dict[str | None, Any]:
    """The last that was given for each column."""
    chosen = {name: answers[-1] for name, answers in _keys(values).items() if answers}
    for value in chosen.values():
        if value not in choices:
            raise InputError("{flag} takes {choices}, not {value}.", flag=flag, choices=choices, value=value)
    return chosen

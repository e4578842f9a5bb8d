"""The reading options, and finding the columns that they name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, TypeAlias

from tcm_diag.data.scale import Entry, Scale, loose_name
from tcm_diag.data.table import Column, few
from tcm_diag.data.words import bare, key
from tcm_diag.problems import InputError
from tcm_diag.settings import as_list

PerColumn: TypeAlias = dict[Column | None, tuple[str, ...]]  # what holds for every column stands under None


@dataclass(frozen=True)
class Headers:
    """Finds a column by its header, by its title, or by any name that the scale has for it."""

    columns: Sequence[Column]
    source: str
    scale: Scale | None = None

    def entry(self, column: Column) -> Entry | None:
        return scale_entry(self.scale, column) if self.scale else None

    def get(self, *names: str) -> Column | None:
        """The column with the first of these names that any has."""
        exact = (self._exact.get(name) for name in names)
        return next(filter(None, exact), None) or next(
            filter(None, (self._loose.get(loose_name(name)) for name in names)), None
        )

    def one(self, name: object, flag: str) -> Column:
        if column := self.get(str(name).strip()):
            return column
        headers = [column.name for column in self.columns]
        raise InputError(
            "{file} has no column {name}, which {flag} names. Choose from {headers}.",
            file=self.source,
            name=str(name),
            flag=flag,
            headers=few(list(dict.fromkeys(get_close_matches(str(name), headers) + headers))),
        )

    def many(self, names: Any, flag: str) -> list[Column]:
        """Takes `a,b`, a sequence of names, or one name with a comma in it."""
        parts = names if isinstance(names, list | tuple) else [] if names is None else [names]
        listed = [
            name
            for part in parts
            for name in ([part] if isinstance(part, str) and self.get(part) else as_list(part))
        ]
        return list(dict.fromkeys(self.one(name, flag) for name in listed))

    def values(self, option: Any, flag: str, optional: Sequence[str] = ()) -> PerColumn:
        """An option of the form `[COL=]a,b`, by column. The `optional` columns may be absent."""
        if isinstance(option, Mapping):
            pairs = list(option.items())
        else:
            parts = (
                [option]
                if isinstance(option, str)
                else list(option)
                if hasattr(option, "__iter__")
                else [option]
            )
            pairs = [str(part).replace("＝", "=").rpartition("=")[::2] for part in parts if part is not None]
        found: PerColumn = {}
        for names, values in pairs:
            if names in optional and not self.get(names):
                continue
            targets: Sequence[Column | None] = self.many(names, flag) or [None]
            for column in targets:
                found[column] = (*found.get(column, ()), *map(key, as_list(values)))
        return found

    @cached_property
    def _exact(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @cached_property
    def _loose(self) -> dict[str, Column]:
        names = [(column.name, column) for column in self.columns]
        names += [(name, c) for c in self.columns for name in (bare(c.name), c.title)]
        names += [(name, c) for c in self.columns if (entry := self.entry(c)) for name in entry.names]
        return {loose_name(name): column for name, column in reversed(names) if name}


def missing_codes(na: PerColumn, column: Column, declared: Iterable[str] = ()) -> tuple[str, ...]:
    codes = (*na.get(column, ()), *na.get(None, ()), *map(key, declared))
    return tuple(dict.fromkeys(code for code in codes if code != "none"))


def scale_entry(scale: Scale, column: Column) -> Entry | None:
    found = scale.find(column.name) or scale.find(bare(column.name))
    return found or (scale.find(bare(column.title)) if column.title else None)


def repeated_header(name: str, source: str) -> InputError:
    return InputError(
        "{file} has the column {column} twice. Rename or delete one, or leave both out with "
        "--exclude {column}",
        file=source,
        column=name,
    )

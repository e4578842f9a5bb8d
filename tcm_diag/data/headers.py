"""Finding the columns that an option names."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, TypeAlias

from tcm_diag.data.scales.scale import Entry, Scale
from tcm_diag.data.table import Column, few
from tcm_diag.data.words import bare, key, loose_name
from tcm_diag.problems import InputError

PerColumn: TypeAlias = dict[str | None, tuple[str, ...]]  # by header; what holds for all stands under None

_MOST_COMMAS = 8  # in one header or answer


@dataclass(frozen=True)
class Headers:
    """Finds a column by its header, by its title, or by any name that the scale has for it."""

    columns: Sequence[Column]
    source: str
    scale: Scale | None = None
    lenient: bool = False  # unknown names are passed over, since a list may yet bring them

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

    def names(self, option: Any) -> list[str]:
        """Takes `a,b` or a sequence of names. A header may hold commas itself."""
        return [name for part in _parts(option) for name in _divided(str(part), self.get)]

    def many(self, option: Any, flag: str) -> list[Column]:
        names = (name for name in self.names(option) if not self.lenient or self.get(name))
        return list(dict.fromkeys(self.one(name, flag) for name in names))

    def values(self, option: Any, flag: str, optional: Collection[str] = ()) -> PerColumn:
        """An option of the form `[COL=]a,b`, by header. The `optional` columns may be absent."""
        found: PerColumn = {}
        for names, values in self._pairs(option):
            if names in optional and not self.get(names):
                continue
            targets: Sequence[Column | None] = self.many(names, flag) if names else [None]
            for column in targets:
                name = column.name if column else None
                found[name] = (*found.get(name, ()), *_answers(values, column))
        return found

    def _pairs(self, option: Any) -> Iterator[tuple[Any, Any]]:
        for part in _parts(option):
            if isinstance(part, Mapping):
                yield from ((None if name is None else str(name), values) for name, values in part.items())
                continue
            # Both a header and an answer may hold an equals sign.
            text = str(part)
            cuts = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign in "=＝"]
            named = (cut for cut in reversed(cuts) if cut[0] and all(map(self.get, self.names(cut[0]))))
            yield next(named, cuts[-1] if cuts and cuts[-1][0] not in ("<", ">") else (None, text))

    @cached_property
    def _exact(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @cached_property
    def _loose(self) -> dict[str, Column]:
        names = [(column.name, column) for column in self.columns]
        names += [(name, c) for c in self.columns for name in (bare(c.name), c.title)]
        names += [(name, c) for c in self.columns if (entry := self.entry(c)) for name in entry.names]
        return {loose_name(name): column for name, column in reversed(names) if name}


def _parts(option: Any) -> list[Any]:
    single = isinstance(option, str | Mapping) or not hasattr(option, "__iter__")
    return [part for part in ([option] if single else option) if part is not None]


def _answers(values: Any, column: Column | None) -> list[str]:
    """The answers in `a,b`, as typed. One that holds commas, such as 7,4, is known by the column's cells."""
    if not isinstance(values, str):
        return [str(value).strip() for value in _parts(values)]
    cells = {*column.parsed()[1].values(), *map(key, column.value_labels.values())} if column else set()
    return _divided(values, lambda text: key(text) in cells)


def _divided(text: str, is_whole: Callable[[str], object]) -> list[str]:
    """The text cut at its commas, except within a stretch that `is_whole`."""
    if text.strip() and is_whole(text.strip()):
        return [text.strip()]
    ends = [at for at, sign in enumerate(text) if sign in ",，"] + [len(text)]
    parts, start = [], 0
    while ends:
        whole = (end for end in reversed(ends[1:_MOST_COMMAS]) if is_whole(text[start:end].strip()))
        end = next(whole, ends[0])
        parts.append(text[start:end].strip())
        start, ends = end + 1, ends[ends.index(end) + 1 :]
    return list(dict.fromkeys(filter(None, parts)))


def scale_entry(scale: Scale, column: Column) -> Entry | None:
    found = scale.find(column.name) or scale.find(bare(column.name))
    return found or (scale.find(bare(column.title)) if column.title else None)

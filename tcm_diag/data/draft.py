"""A scale that describes a data file, for its owner to edit. It holds headers and choices, no patient."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from tcm_diag.data.readings import Inspection, Reading
from tcm_diag.data.scale import Choice, Entry, Scale, ScaleItem, Syndrome
from tcm_diag.data.words import YES_NO, key, number_text
from tcm_diag.settings import as_list

AnyEntry = TypeVar("AnyEntry", bound=Entry)


def draft(found: Inspection, name: str, options: dict[str, Any]) -> Scale:
    """`options` are those that the file was read with. What a known scale says of a column is kept."""
    known = found.scale or Scale(name="", items=())
    taken = Counter(
        text for r in found.readings for text in {r.name, r.column.title, *(r.entry.names if r.entry else ())}
    )
    items = [_item(reading, taken) for reading in found.having("item")]
    kept = {item.code for item, r in zip(items, found.having("item"), strict=True) if _fits_entry(r)}
    items = [
        replace(item, applies_to=None) if item.applies_to and item.applies_to.item not in kept else item
        for item in items
    ]
    syndromes = [_syndrome(reading, taken, {item.code for item in items}) for reading in found.labels]
    groups = (tuple(code for code in group if code in kept) for group in known.exclusive)
    sources = {entry.source for entry in items} | {entry.source for entry in syndromes}
    dimensions = {item.dimension for item in items}
    return Scale(
        name=name,
        version="1",
        identifier=Entry(code=found.identifiers[0].name) if found.identifiers else None,
        items=tuple(items),
        syndromes=tuple(syndromes),
        dimensions=tuple(entry for entry in known.dimensions if entry.code in dimensions),
        sources=tuple(entry for entry in known.sources if entry.code in sources),
        exclusive=tuple(dict.fromkeys(group for group in groups if len(group) > 1)),
        missing=known.missing,
        reading=_reading(found, known.reading | {k: v for k, v in options.items() if v not in (None, ())}),
    )


def _fits_entry(reading: Reading) -> bool:
    entry, item = reading.entry, reading.item
    return (
        isinstance(entry, ScaleItem)
        and item is not None
        and reading.off_scale is None
        and item.kind == entry.kind
    )


def _names(reading: Reading, taken: Counter[str]) -> dict[str, Any]:
    """The header is the code. A variable label becomes the title, unless another column shares it."""
    title = reading.column.title
    titles = {"en" if title.isascii() else "zh": title} if title != reading.name and taken[title] == 1 else {}
    return {"code": reading.name, **titles}


def _with_header(entry: AnyEntry, header: str) -> AnyEntry:
    return entry if header in entry.names else replace(entry, aliases=(*entry.aliases, header))


def _item(reading: Reading, taken: Counter[str]) -> ScaleItem:
    entry, item = reading.entry, reading.item
    assert item is not None
    answers: dict[str, Any] = {"kind": item.kind, "choices": _choices(reading)}
    if not isinstance(entry, ScaleItem):
        return ScaleItem(**_names(reading, taken), **answers, missing=reading.column.missing)
    return _with_header(
        entry if _fits_entry(reading) else replace(entry, **answers, range=None), reading.name
    )


def _choices(reading: Reading) -> tuple[Choice, ...]:
    """None for yes/no in numbers or ticks, which the reader knows, or as `--positive` says."""
    item = reading.item
    assert item is not None
    numbered = [YES_NO.get(key(level)) for level in item.levels] == [0, 1] and {"0", "1"} & set(item.levels)
    if item.values == (0, 1) and (numbered or ("yes", 1) in item.spellings):
        return ()
    choices = []
    for value, level in zip(item.values, item.levels, strict=True):
        title = {} if level == number_text(value) else {"en" if level.isascii() else "zh": level}
        others = (word for word, means in item.spellings if means == value)
        aliases = tuple(word for word in others if word not in (key(level), number_text(value)))
        choices.append(Choice(value=value, aliases=aliases, **title))
    return tuple(choices)


def _syndrome(reading: Reading, taken: Counter[str], items: set[str]) -> Syndrome:
    if not isinstance(entry := reading.entry, Syndrome):
        return Syndrome(**_names(reading, taken))
    return replace(
        _with_header(entry, reading.name),
        evidence_for=tuple(code for code in entry.evidence_for if code in items),
        evidence_against=tuple(code for code in entry.evidence_against if code in items),
    )


def _reading(found: Inspection, options: dict[str, Any]) -> dict[str, Any]:
    """The options that the items and syndromes cannot express, so that the file then needs no flag."""
    headers = [column.name for column in found.table.columns]
    labels, read = [label.name for label in found.labels], {reading.name for reading in found.readings}
    lists = [header for header in headers if header and header not in read]
    split = [
        name
        for name in _flag_values(options.get("split"))
        for name in ([name] if name in lists else as_list(name))
    ]
    if not set(labels) <= set(headers):
        labels = as_list(options.get("labels")) or [header for header in lists if header not in split]
    elif labels == [header for header in headers if header in labels] and not found.table.labels:
        labels = []
    unused = (
        r for r in found.readings if r.role == "time" or r.reason in ("excluded", "syndrome", "follow_up")
    )
    reading = {
        "labels": tuple(labels),
        "exclude": tuple(dict.fromkeys(r.name for r in unused)),
        "group": options.get("group"),
        "split": tuple(split),
        "positive": _flag_values(options.get("positive")),
        "na": _flag_values(options.get("na")),
    }
    return {option: value for option, value in reading.items() if value}


def _flag_values(option: Any) -> tuple[str, ...]:
    """An option as it would be typed after its flag, once or more."""
    if isinstance(option, Mapping):
        return tuple(f"{column}={','.join(as_list(values))}" for column, values in option.items())
    parts = option if isinstance(option, list | tuple) else [] if option is None else [option]
    return tuple(map(str, parts))

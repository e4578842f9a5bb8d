"""The scale file, format 2. Users keep these files, so a key never changes its meaning."""

import math
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, get_args

from tcm_diag.data.decisions import LAYOUTS, ROLES
from tcm_diag.data.item import Kind
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

FORMAT = 2
MAX_BYTES = 20_000_000

# A shape is a type, a list of one shape, or a table of shapes. An `object` is text or a number.
_TITLES = {"zh": str, "en": str}
_ENTRY = {"code": str, **_TITLES, "aliases": [str]}
_ANSWERED = {
    **_ENTRY,
    "source": str,
    "missing": [object],
    "blank": str,
    "listed_in": str,
    "choices": [{"value": float, **_TITLES, "aliases": [str], "codes": [object]}],
}
_SHAPE = {
    "name": str,
    "version": object,
    "title": _TITLES,
    "description": _TITLES,
    "identifier": _ENTRY,
    "missing": [object],
    "reading": {
        "labels": [str],
        "exclude": [str],
        "group": str,
        "split": [str],
        "positive": [object],
        "na": [object],
        "outcome": str,
        "time": str,
        "horizon": float,
        "frequency": str,
        "min_count": float,
        "missing": str,
        "sheet": object,
        "encoding": str,
    },
    "layout": str,
    "numbered_within": str,
    "columns": [{"name": str, "role": str, "blank": str, "missing": [object]}],
    "dimensions": [_ENTRY],
    "sources": [_ENTRY],
    "exclusive": [[str]],
    "syndromes": [{**_ANSWERED, "evidence_for": [str], "evidence_against": [str]}],
    "items": [
        {
            **_ANSWERED,
            "kind": str,
            "dimension": str,
            "range": [float],
            "dummies": bool,
            "unit": str,
            "decimal": str,
            "limits": [str],
            "applies_to": {"item": str, "answers": [float]},
        }
    ],
}
_REQUIRED = frozenset({"name", "items", "code", "kind", "item", "answers", "value", "role"})
_CHOICES = {
    "blank": ("no", "missing"),
    "decimal": (",", "."),
    "layout": LAYOUTS,
    "role": tuple(role for role in ROLES if role not in ("item", "label")),
}


def parse_scale(content: bytes, file: str) -> dict[str, Any]:
    """The file's keys, checked, with tuples for lists."""
    try:
        version, document = _read_toml(content)
        fields = _conform(document, _SHAPE, "")
        if fault := next(_faults(fields), None):
            raise InputError("{fault}", fault=fault)
    except InputError as error:
        raise InputError("Cannot use the scale {file}. {fault}", file=file, fault=error.message) from None
    return _from_1(fields) if version == 1 else fields


def _from_1(fields: dict[str, Any]) -> dict[str, Any]:
    """In format 1, a blank in a list of syndromes meant none."""
    entries = (*fields["items"], *fields.get("syndromes", ()))
    known = {name for entry in entries for name in _names(entry)}
    lists = [name for name in fields.get("reading", {}).get("labels", ()) if name not in known]
    columns = tuple({"name": name, "role": "syndromes", "blank": "no"} for name in lists)
    return fields | {"columns": columns} if columns and fields.get("syndromes") else fields


def _read_toml(content: bytes) -> tuple[int, dict[str, Any]]:
    if len(content) > MAX_BYTES:
        raise InputError("It is over {limit} MB. Give the scale, not the data.", limit=MAX_BYTES // 10**6)
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("It is not UTF-8 text. Save it as UTF-8, or restore it from a copy.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            "It is cut short or is not TOML: {reason}. Mend it there.", reason=str(error)
        ) from None
    version = document.pop("format", None)
    if type(version) is not int or version < 1:
        raise InputError("It lacks the line 'format = {known}'. Put that line first.", known=FORMAT)
    if version > FORMAT:
        raise InputError(
            "It has format {version}, and this release reads format {known}. Upgrade tcm-diag.",
            version=version,
            known=FORMAT,
        )
    return version, document


def _conform(value: Any, shape: Any, where: str) -> Any:
    if isinstance(shape, dict) and isinstance(value, dict):
        return _conform_table(value, shape, where)
    if isinstance(shape, list) and isinstance(value, list):
        return tuple(
            _conform(part, shape[0], f"{where}[{part.get('code', at) if isinstance(part, dict) else at}]")
            for at, part in enumerate(value, 1)
        )
    is_number = (type(value) is float and math.isfinite(value)) or (type(value) is int and abs(value) < 2**63)
    if shape is float and is_number:
        return float(value)
    if shape is object and is_number:
        return str(value)
    if (shape in (str, object) and isinstance(value, str)) or (shape is bool and isinstance(value, bool)):
        return value
    raise InputError("{key} must be {wanted}.", key=where, wanted=_describe(shape))


def _conform_table(table: dict[str, Any], shape: dict[str, Any], where: str) -> dict[str, Any]:
    prefix = where and f"{where}."
    for key in table:
        if key not in shape:
            raise InputError("{key} is unknown. Choose from {known}.", key=prefix + key, known=list(shape))
        if key in _CHOICES and table[key] not in _CHOICES[key]:
            wrong = f"{prefix}{key} {table[key]!r}"
            raise InputError("{key} is unknown. Choose from {known}.", key=wrong, known=_CHOICES[key])
    for key in shape:
        if key in _REQUIRED and table.get(key) in (None, "", []):
            raise InputError("{key} is absent. Add it, or restore the file from a copy.", key=prefix + key)
    return {key: _conform(value, shape[key], prefix + key) for key, value in table.items()}


def _describe(shape: Any) -> Message:
    if isinstance(shape, dict):
        return Message("a table in curly brackets")
    if isinstance(shape, list):
        return Message("a list in square brackets")
    if shape is bool:
        return Message("true or false")
    return Message("a number") if shape is float else Message("text in quotes")


def _faults(scale: dict[str, Any]) -> Iterator[Message]:
    """What is wrong between keys that each have the right shape."""
    items = {item["code"]: item for item in scale["items"]}
    syndromes = scale.get("syndromes", ())
    columns = [*scale["items"], *syndromes, *filter(None, [scale.get("identifier")])]
    yield from _repeated_names(columns)
    for key, listing in (("dimension", "dimensions"), ("source", "sources")):
        used = [column[key] for column in columns if column.get(key)]
        yield from _unlisted(used, {entry["code"] for entry in scale.get(listing, ())}, listing)
    for syndrome in syndromes:
        evidence = syndrome.get("evidence_for", ()) + syndrome.get("evidence_against", ())
        yield from _unlisted(evidence, items, "items")
        yield from _answer_faults(syndrome | {"kind": "binary"})
    for item in scale["items"]:
        yield from _answer_faults(item)
        if "applies_to" in item:
            yield from _condition_faults(item, items)
    for group in scale.get("exclusive", ()):
        yield from _unlisted(group, items, "items")
        if len(set(group)) < max(len(group), 2) or {items[c]["kind"] for c in group} - {"binary", "graded"}:
            yield Message("Exclusive items {codes} must be two or more, binary or graded.", codes=group)


def _names(entry: dict[str, Any]) -> set[str]:
    return set(filter(None, [*map(entry.get, ("code", "zh", "en")), *entry.get("aliases", ())]))


def _repeated_names(entries: Iterable[dict[str, Any]]) -> Iterator[Message]:
    names = Counter(name for entry in entries for name in sorted(_names(entry)))
    for name in (name for name, count in names.items() if count > 1):
        yield Message("The name '{name}' is used twice. Change one of them.", name=name)


def _unlisted(codes: Iterable[str], known: Any, listing: str) -> Iterator[Message]:
    for code in (code for code in codes if code not in known):
        yield Message(
            "The code '{code}' is not among its {listing}. Add it there.", code=code, listing=listing
        )


def _values(item: dict[str, Any]) -> list[float]:
    return [choice["value"] for choice in item.get("choices", ())] or [0, 1] * (item["kind"] == "binary")


def _answer_faults(item: dict[str, Any]) -> Iterator[Message]:
    code, kind, values = item["code"], item["kind"], _values(item)
    if kind not in (kinds := get_args(Kind)):
        yield Message(
            "{key} is unknown. Choose from {known}.", key=f"items[{code}].kind '{kind}'", known=kinds
        )
    if not {"binary": len(values) == 2, "numeric": not values}.get(kind, bool(values)):
        yield Message(
            "Item {code} has {count} choices. Give a binary item two or none, a numeric item none, "
            "and any other item all of its own.",
            code=code,
            count=len(values),
        )
    if any(first >= second for first, second in pairwise(values)):
        yield Message("The choices of {code} are out of order. List them by rising value.", code=code)
    yield from _repeated_names(item.get("choices", ()))
    limits = item.get("range")
    if limits is not None and (kind != "numeric" or len(limits) != 2 or limits[0] > limits[1]):
        yield Message("The range of {code} must be [lowest, highest], on a numeric item.", code=code)


def _condition_faults(item: dict[str, Any], items: dict[str, Any]) -> Iterator[Message]:
    condition = item["applies_to"]
    yield from _unlisted([condition["item"]], items, "items")
    if condition["item"] == item["code"] or set(condition["answers"]) - set(
        _values(items[condition["item"]])
    ):
        yield Message(
            "applies_to of {code} must name another item and values of its choices.", code=item["code"]
        )

"""From each earlier format of the model file to the next. A step sees stored data only, never a class.

A step is given each record, innermost first, and returns the record that takes its place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Record:
    """One stored object. Its fields hold numbers, text, arrays, tuples, dicts and other records."""

    name: str
    fields: dict[str, Any]

    def renamed(self, name: str | None = None, /, **fields: str) -> "Record":
        """With another name, or with other names for some fields, given as old=new."""
        return Record(name or self.name, {fields.get(key, key): part for key, part in self.fields.items()})

    def adding(self, **fields: Any) -> "Record":
        return Record(self.name, self.fields | fields)


def _from_1(record: Record) -> Record:
    match record.name:
        case "Item":
            return _item_from_1(record)
        case "Model":
            return _with_codebook(record)
        case "Standardised":
            return record.renamed("Scaling", means="origins", deviations="units")
        case "UnitColumns":
            return record.renamed("Scaling", lowest="origins", ranges="units")
        case "SupportVectors" | "Network":
            return record.renamed(standard="scaling")
        case "Linear":
            return record.adding(means=None, shrinkage=1.0)
        case "Chain" | "Powerset":
            return record.renamed(columns="scaling")
    return record


def _item_from_1(item: Record) -> Record:
    """Those to whom an item did not apply had its lowest answer, or 0, unless that was a category itself."""
    values, levels = item.fields["values"], item.fields["levels"]
    words = ("not applicable", "does not apply", "inapplicable", "不适用", "不適用", "不涉及", "(跳过)")
    own = [value for value, level in zip(values, levels, strict=True) if level.casefold() in words]
    skipped = (*own, *values, min([0.0, *item.fields["span"]]))[0]
    return item.adding(
        skipped=skipped, blank="", comma=False, limits=(), real_codes=False, dimension="", translations=()
    )


def _with_codebook(model: Record) -> Record:
    def plain(name: str, kind: str, **fields: Any) -> Record:
        lists = ("values", "levels", "span", "spellings", "missing", "aliases", "depends_on", "applies")
        empty = dict.fromkeys(lists, ())
        flags = dict.fromkeys(("dummies", "declared", "ticks"), False)
        return _item_from_1(
            Record("Item", {"name": name, "kind": kind, "unit": "", **empty, **flags, **fields})
        )

    fields = dict(model.fields)
    coded = {item.fields["name"]: item for item in fields.pop("codings")}
    yes_no = {"values": (0.0, 1.0), "levels": ("0", "1")}
    codebook = {
        "items": fields.pop("items"),
        "labels": tuple(coded.get(name) or plain(name, "binary", **yes_no) for name in fields["labels"]),
        "time": plain(fields["time"], "numeric") if fields["time"] else None,
        "titles": fields.pop("titles"),
        "row_a_syndrome": False,
    }
    rest: dict[str, Any] = {"splits": (), "roles": {}, "dimensions": {}, "gates": (), "order": ()}
    return Record("Model", fields | {"codebook": Record("Codebook", codebook | rest)})


STEPS = [_from_1]
VERSION = len(STEPS) + 1


def upgraded(stored: Any, version: int) -> Any:
    """The content of a file of that version, in the newest format."""
    for step in STEPS[version - 1 :]:
        stored = each_record(stored, step)
    return stored


def each_record(value: Any, change: Callable[[Record], Any]) -> Any:
    """The value with every record in it changed, innermost first."""
    match value:
        case Record(name, fields):
            return change(Record(name, each_record(fields, change)))
        case dict():
            return {key: each_record(part, change) for key, part in value.items()}
        case tuple():
            return tuple(each_record(part, change) for part in value)
    return value

"""A scale as the text of its file."""

from dataclasses import asdict
from typing import Any

import tomli_w

from tcm_diag.data.scales.format import FORMAT
from tcm_diag.data.scales.scale import Scale

_LAST = ("dimensions", "sources", "exclusive", "columns", "syndromes", "items")
_FIRST_IN_LINE = ("code", "value", "name", "zh", "en", "kind")


def scale_text(scale: Scale) -> str:
    """One entry a line. The items come last, so a file that is cut short lacks their closing bracket."""
    fields = {"format": FORMAT, **_pruned(asdict(scale))}
    head = [f"{key} = {_inline(value)}\n" for key, value in fields.items() if key not in _LAST]
    lists = [
        f"\n{key} = [\n" + "".join(f"  {_inline(entry)},\n" for entry in fields[key]) + "]\n"
        for key in _LAST
        if key in fields
    ]
    return "".join(head + lists)


def _pruned(value: Any) -> Any:
    """Without the keys that hold nothing."""
    if isinstance(value, dict):
        parts = {key: _pruned(value[key]) for key in sorted(value, key=lambda key: key not in _FIRST_IN_LINE)}
        return {
            key: part for key, part in parts.items() if part not in (None, "", [], {}) and part is not False
        }
    return [_pruned(part) for part in value] if isinstance(value, tuple | list) else value


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(part)}" for key, part in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")

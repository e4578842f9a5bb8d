"""What a header says, by the patterns in `vocabulary/headers.toml`."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from tcm_diag.data.table import Column
from tcm_diag.data.words import KNOWN, bare, key, vocabulary

_PATTERNS = {topic: re.compile("|".join(forms)) for topic, forms in vocabulary("headers").items()}
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[一-鿿])(?=[a-zA-Z])")
_NUMBER = r"(?<![\d.])(-?\d+)"
_BRACKETS = re.compile(r"[(（\[【]([^(（]*\d.*)[)）\]】]")
_SEVERAL_CODES = re.compile(r"\d+([,、;/|+ ]+\d+)+")
_BETWEEN = " ,，;；、/|.。\n"
_CODE_FIRST = re.compile(rf"{_NUMBER}分? ?(?:[=＝:：.、-]|为|表示|代表|(?=[^\d,，;；/~～]))")
_CODE_LAST = re.compile(rf"[=＝:：为]? ?{_NUMBER}分?(?=[{_BETWEEN}]|$|[一-鿿])")


def says(column: Column, *topics: str) -> bool:
    """Whether its header or title is one of those under any of these topics."""
    return not _topics(column.name).isdisjoint(topics) or not _topics(column.title).isdisjoint(topics)


def name_says(name: str, topic: str) -> bool:
    return topic in _topics(name)


@lru_cache(maxsize=65_536)
def _topics(header: str) -> frozenset[str]:
    if not header:
        return frozenset()
    spaced = " ".join(re.sub(r"[_-]", " ", bare(_CAMEL.sub(" ", header))).split())
    forms = {spaced, spaced.replace(" ", "")}
    return frozenset(t for t, pattern in _PATTERNS.items() if any(map(pattern.fullmatch, forms)))


def with_header_codes(column: Column) -> Column:
    """With the value labels that a header such as 舌色(1=淡白,2=红) gives, if the cells are those codes."""
    if column.value_labels:
        return column
    for text in (column.name, column.title):
        if (labels := _codes_in(text)) and (
            (len(column.distinct) <= 60 and set(column.keys) & set(labels)) or lists_codes(column, labels)
        ):
            return replace(column, value_labels=labels)
    return column


def lists_codes(column: Column, labels: Collection[str]) -> bool:
    """Whether cells such as 1,3 hold several of these codes. One such cell alone may be a slip."""
    if len(labels) < 3 or column.distinct.dtype != object:
        return False
    several = [re.findall(r"\d+", word) for word in column.keys if _SEVERAL_CODES.fullmatch(word)]
    return len(several) > 1 and all(code in labels for codes in several for code in codes)


def _without_brackets(header: str) -> list[str]:
    """As in 饮酒 1:是 2:否. With no such sign, as in 饮酒1是2否, only the usual answers count."""
    header = re.sub(r"^[a-zA-Z]?\d+", "", header)
    loose = _CODE_FIRST.split(header)
    if all(key(label.strip(_BETWEEN)) in KNOWN for label in loose[2::2]):
        return loose
    return re.split(rf"{_NUMBER} ?[=＝:：]", header)


def _codes_in(header: str) -> dict[str, str]:
    if sum(map(str.isdigit, header)) < 2:
        return {}
    inner = match[1].strip() if (match := _BRACKETS.search(header)) else ""
    if inner and not re.match(r"-?\d", inner) and inner.rstrip("分")[-1].isdigit():
        parts = _CODE_LAST.split(inner)
        pairs = list(zip(parts[1::2], parts[::2], strict=False))
    else:
        parts = _CODE_FIRST.split(inner) if inner else _without_brackets(header)
        pairs = list(zip(parts[1::2], parts[2::2], strict=True))
    labels = {key(code): label.strip(_BETWEEN) for code, label in pairs}
    distinct = len(set(labels.values()) - {""}) == len(pairs) > 1
    return labels if distinct and all(abs(float(code)) < 1000 for code in labels) else {}

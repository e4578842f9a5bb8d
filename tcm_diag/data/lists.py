"""A column that lists names in one cell, such as 脾胃湿热、肝气郁滞, as a yes/no column for each name."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np

from tcm_diag.data.answers import Answers
from tcm_diag.data.scale import Scale, loose_name
from tcm_diag.data.table import Column, check_size
from tcm_diag.data.words import INAPPLICABLE, KNOWN, MISSING, NO, is_number, key

_SEPARATOR = re.compile(
    r"[,，、;；|｜/／+＋\n\t。┋]|(?<=[一-鿿])\s+(?=[一-鿿])|(?<=\d)\s+(?=\d)"
    r"|(?<=[一-鿿]{2})兼[夹有见]?(?=[一-鿿]{2})"
)
_NOTHING = NO | INAPPLICABLE | {""}


def split_column(column: Column, missing: Collection[str], scale: Scale | None, source: str) -> list[Column]:
    """An empty cell lists nothing. A cell such as NA is missing in every new column."""
    answers = Answers.of(column, missing)
    unknown = np.array([word in MISSING and word != "" for word in answers.keys])

    @cache
    def identity(name: str) -> str:
        entry = scale.find(name) if scale else None
        return entry.code if entry else loose_name(key(name)).removesuffix("证")

    holders: dict[str, list[int]] = defaultdict(list)
    spellings: dict[str, set[str]] = defaultdict(set)
    neighbours: set[tuple[str, str]] = set()
    for place in np.flatnonzero(~unknown).tolist():
        names = _names(answers.title(answers.keys[place]) if answers.labelled else column.texts[place], scale)
        neighbours.update(pairwise(dict.fromkeys(map(identity, names))))
        for name in names:
            holders[identity(name)].append(place)
            spellings[identity(name)].add(name)
    check_size(len(column.codes), len(holders), source)
    columns = []
    for same in _in_order(holders, neighbours):
        listed = np.where(unknown, np.nan, 0.0)
        listed[holders[same]] = 1
        name = min(spellings[same])
        header = f"{column.name}={key(name)}" if is_number(key(name)) else name
        columns.append(Column.of(header, listed[column.codes]))
    return columns


def _in_order(names: Collection[str], neighbours: set[tuple[str, str]]) -> list[str]:
    """The order that the cells keep, if they keep one; else sorted. The order of rows plays no part."""
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(sorted(names), ()))
    for earlier, later in sorted(neighbours):
        sorter.add(later, earlier)
    try:
        return list(sorter.static_order())
    except CycleError:
        return sorted(names)


def _names(cell: str, scale: Scale | None) -> list[str]:
    parts = [cell] if scale and scale.find(cell) else _SEPARATOR.split(cell)
    return [name for part in parts if key(name := " ".join(part.split())) not in _NOTHING]


def is_list(answers: Answers, says_syndromes: bool) -> bool:
    """Whether one column of labels names syndromes, and is not itself a yes/no label."""
    words = [word for word in answers.given if not is_number(word) and word not in KNOWN]
    if not words:
        return says_syndromes and len(answers.given) > 2
    plain = {word for word in answers.given & KNOWN - NO if not (says_syndromes and is_number(word))}
    return answers.share(plain) < 0.05

"""Finding the table in a sheet: its header below any title, and its patients above any totals."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, takewhile

import numpy as np

from tcm_diag.arrays import Bools, Ints
from tcm_diag.data.table import Column, Table, few
from tcm_diag.data.words import INAPPLICABLE, KNOWN, MISSING, is_number, normal
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

HEAD = 60  # the header is among this many first rows that hold anything

_ANSWERS = KNOWN | MISSING | INAPPLICABLE
_SUBTOTAL = re.compile(r"[合总總小共] ?[计計]")
_TOTAL = re.compile(
    r"(总和|总数|平均[值数]?|均[值数]|标准差|频[数次率]|[例人]数|百分[比率]|构成比|阳性[数率]"
    r"|(grand )?totals?|sum|mean|average|count|frequency|percent(age)?) ?([:(].*)?$"
)
_LAST = 5  # totals stand among this many last rows
_FOOTNOTE = re.compile(r"(?i)[*#※]|备?[注註]|说明|notes?\b|source\b|.*[:：。=]|(\S+\s+){2}\S|[一-鿿]{6}")
_LIST_MARK = re.compile(r"[,，、;；|┋$+\s]+")
_DIGITS = re.compile(r"\d+")
_COMPARED = 500  # rows

Rows = Sequence[Sequence[str]]


def find_header(head: Rows, source: str) -> tuple[int, list[str]]:
    """The header's place among a sheet's first rows, which are all of one width, and its names."""
    filled = [sum(map(bool, row)) for row in head]
    if not any(filled):
        return 0, []
    wide = max(filled) / 2
    first = next(
        (i for i, row in enumerate(head) if filled[i] > wide and _answers(row) * 2 >= filled[i]), None
    )
    names = [len(set(row) - {""}) for row in head[:first]]
    if first is None or max(names, default=0) * 2 > filled[first]:
        place = next(i for i, count in enumerate(names) if count >= 0.6 * max(names) and count > wide / 2)
        start = place
        while place + 1 < len(head) and _completes(head[place + 1], _names(head[start : place + 1])):
            place += 1
    else:  # items that are called by their numbers
        place = first
        if len(set(head[place]) - {""}) < filled[place]:
            raise InputError("{file} has no header. Add a first row that names each column.", file=source)
    top = place
    while top and filled[top - 1] > 1:
        top -= 1
    return place, _names(head[top : place + 1])


def _completes(lower: Sequence[str], upper: Sequence[str]) -> bool:
    """Whether `upper` only names groups of the columns in `lower`, once or above each of them."""
    gaps = sum(bool(below) and not above for above, below in zip(upper[1:], lower[1:], strict=True))
    if gaps and not lower[0] and not any(map(is_number, lower)):
        is_group = [not name or not following for name, following in pairwise([*upper, "end"])]
        return not _answers([cell for cell, group in zip(lower, is_group, strict=True) if not group])
    is_shorter = len(set(upper)) < len(set(lower)) - 1
    return not _answers(lower) and (gaps > 1 or is_shorter)


def _names(header: Rows) -> list[str]:
    """Each column's lowest name, as a merged cell holds its text at the top.

    One that says too little alone, such as 轻 or a second 白, follows the name of its group.
    """
    names = [next(filter(None, reversed(cells)), "") for cells in zip(*header, strict=True)]
    if len(header) < 2:
        return names
    repeats = Counter(names)
    groups: Iterable[str] = accumulate(header[-2], lambda left, own: own or left)
    return [
        f"{group} {name}".strip() if own and (repeats[name] > 1 or normal(name) in KNOWN) else name
        for group, own, name in zip(groups, header[-1], names, strict=True)
    ]


def _answers(cells: Sequence[str]) -> int:
    return sum(is_number(word := normal(cell)) or word in _ANSWERS for cell in cells if cell)


def tidy(table: Table) -> Table:
    """Without the columns and rows that hold no answers: empty ones, units, totals and footnotes."""
    table = replace(
        table, columns=[column for column in table.columns if column.name or not column.blank.all()]
    )
    named = [column for column in table.columns if column.name]
    if not named or not len(table):
        return replace(table, columns=[])
    filled = np.zeros(len(table), np.int16)
    for column in named:
        filled += ~column.blank[column.codes] if column.blank.any() else 1
    other = _totals(named, filled) | _repeated_headers(named, filled) | _footnotes(named, filled)
    while _is_second_header(named, body := np.flatnonzero((filled > 0) & ~other)[:HEAD]):
        other[body[0]] = True
        titled = [replace(c, title=c.title or c.text(c.codes[body[0]])) for c in table.columns]
        table = replace(table, columns=titled)
    keep = (filled > 0) & ~other
    other |= ~keep & np.logical_or.accumulate(keep[::-1])[::-1]  # empty rows, unless they end the file
    if other.any():
        note = Message(
            "Rows skipped because they are empty or hold units, totals or remarks: {rows}.",
            rows=few(table.rows[other].tolist()),
        )
        table = replace(table, notes=(*table.notes, note))
    return table if keep.all() else table.take(keep)


def _totals(columns: Sequence[Column], filled: Ints) -> Bools:
    """Total and Average can be answers too, so they count only once and at the end."""
    found = np.zeros(len(filled), bool)
    for column in (column for column in columns[:2] if column.distinct.dtype == object):
        if _SUBTOTAL.search("".join(column.texts)):
            found |= np.array([bool(_SUBTOTAL.match(text)) for text in column.texts])[column.codes]
        for row in np.flatnonzero(filled)[-_LAST:]:
            place = column.codes[row]
            found[row] |= column.counts[place] == 1 and bool(_TOTAL.match(normal(column.text(place))))
    return found


def _repeated_headers(columns: Sequence[Column], filled: Ints) -> Bools:
    found = filled > 1
    for column in columns[:3]:
        found &= (column.distinct == column.name)[column.codes] if column.distinct.dtype == object else False
    return found


def _footnotes(columns: Sequence[Column], filled: Ints) -> Bools:
    """The last rows, while they hold a sentence, no answer and next to nothing else."""

    def cells(row: int) -> list[str]:
        return [text for column in columns if (text := column.text(column.codes[row]))]

    def is_footnote(row: int) -> bool:
        first, *others = cells(row)
        return (
            len(others) < min(4, len(columns) // 2) and bool(_FOOTNOTE.match(first)) and not _answers(others)
        )

    found, rows = np.zeros(len(filled), bool), np.flatnonzero(filled)
    if len(rows) and not _FOOTNOTE.match(cells(rows[0])[0]):  # else the first column is of that kind
        found[list(takewhile(is_footnote, rows[::-1]))] = True
    return found


def _is_second_header(columns: Sequence[Column], rows: Ints) -> bool:
    """Whether the first of these rows holds no answer, but units or titles above columns of answers."""
    if len(rows) < 2:
        return False
    first = [column.text(column.codes[rows[0]]) for column in columns]
    if set(first) <= {"", "-", "/"} and not first[0]:
        return True
    if _answers([cell for cell in first if cell.isalnum() or is_number(cell)]):
        return False
    if any(_is_like_the_rest(column, rows[0]) for column in columns):
        return False
    for column, cell in zip(columns[1:], first[1:], strict=True):
        below = [text for place in column.codes[rows[1:]] if (text := column.text(place))]
        if cell and not _answers([cell]) and _answers(below) * 2 > len(below):
            return True
    return False


def _is_like_the_rest(column: Column, row: int) -> bool:
    """Whether a cell is a list of numbers, or holds only what other cells hold, their digits aside."""
    place = column.codes[row]
    cell = column.text(place)
    if not any(letter.isalnum() for letter in cell):
        return False
    others = [column.text(other) for other in column.codes[row + 1 : row + 1 + _COMPARED]]
    seen = set(_LIST_MARK.split(_DIGITS.sub("0", ",".join(others))))
    return set(_LIST_MARK.split(_DIGITS.sub("0", cell))) <= seen | {"0", ""}

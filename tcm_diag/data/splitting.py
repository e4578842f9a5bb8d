"""One column as several, by its `ColumnSplit`: a list such as 苔黄、乏力, or a pair such as 120/80."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from tcm_diag.arrays import Ints
from tcm_diag.data.codebook import ColumnSplit
from tcm_diag.data.table import Column, check_size
from tcm_diag.data.words import key, loose_name

PAIR = re.compile(r"(\d{2,3}) ?[/\\] ?(\d{2,3}) ?(mmhg)?")

LETTERS = ""  # the separator of ABD, which stands for the options A, B and D
ANY_SPACE = "  "  # a single space separates only Chinese words and numbers

_DOSE = re.compile(r"(?<=[一-鿿)）]) ?\d+(\.\d+)? ?(g|G|克)(?![a-zA-Z/])")
_FILLED_IN = re.compile(r"〖[^〗]*〗?")  # what a respondent typed after an option
_PYTHON_LIST = re.compile(r"^\[|\]$|(?<![a-zA-Z])['\"]|['\"](?![a-zA-Z])")
_NUMBERING = re.compile(r"^(\d\d?[.)）]|[①-⑳]) ?(?=\D)")
_OUTSIDE_BRACKETS = r"(?![^(（]{0,40}[)）])"


def split_columns(split: ColumnSplit, columns: Sequence[Column], source: str) -> list[Column]:
    """A column for each of the split's parts."""
    if split.pair:
        return [_side(columns[0], name, side) for side, name in enumerate(split.parts, 1)]
    codes, cells = joined_cells(split, columns)
    check_size(len(codes), len(split.parts), source)
    terms, holders = dict(split.terms), defaultdict(list)
    for place, cell in enumerate(cells):
        for name in names_in(cell or "", split.separators):
            holders[terms.get(term(name))].append(place)
    unknown = [cell is None or (not cell and split.blank != "no") for cell in cells]
    nobody, parts = np.where(unknown, 2, 0).astype(np.uint8), []
    for name in split.parts:
        listed = nobody.copy()
        listed[holders[name]] = 1
        used = np.bincount(listed, minlength=3) > 0
        places = (np.cumsum(used) - 1).astype(np.uint8)[listed]
        parts.append(Column(name, np.array([0, 1, np.nan])[used], places[codes]))
    return parts


def joined_cells(split: ColumnSplit, columns: Sequence[Column]) -> tuple[Ints, list[str | None]]:
    """Each row's place among the distinct lists, and their text. A list that is missing is None."""
    labels, missing = dict(split.codes), set(split.missing) - {""}
    codes, cells = np.zeros(len(columns[0].codes), np.int64), list[str | None]([""])
    for column in columns:
        own = [
            None if word in missing else labels.get(word) or _spelt_out(text, split)
            for word, text in zip(column.keys, column.texts, strict=True)
        ]
        codes, pairs = pd.factorize(codes * len(own) + column.codes)
        joined = [(cells[pair // len(own)], own[pair % len(own)]) for pair in pairs.tolist()]
        between = split.separators[0] if split.separators else "、"
        cells = [between.join(filter(None, both)) or (None if None in both else "") for both in joined]
    return codes, cells


def _spelt_out(cell: str, split: ColumnSplit) -> str:
    """With its labels in place of the codes in a cell such as 1,3."""
    if not (split.codes and split.separators):
        return cell
    labels = dict(split.codes)
    return split.separators[0].join(labels.get(key(name), name) for name in names_in(cell, split.separators))


def names_in(cell: str, separators: tuple[str, ...]) -> list[str]:
    if "〖" in cell:
        cell = _FILLED_IN.sub("", cell)
    if cell.startswith("[") and cell.endswith("]"):
        cell = _PYTHON_LIST.sub("", cell)
    cell = _DOSE.sub(" ", cell)
    parts = _between(separators).split(cell) if separators else [cell]
    return [name for part in parts if (name := _tidied(part))]


@lru_cache(maxsize=65_536)
def _tidied(part: str) -> str:
    return _NUMBERING.sub("", " ".join(part.split()))


@lru_cache(maxsize=65_536)
def term(name: str) -> str:
    """One spelling for a listed name: 脾胃湿热证 is 脾胃湿热."""
    return loose_name(key(name)).removesuffix("证")


@cache
def _between(separators: tuple[str, ...]) -> re.Pattern[str]:
    def form(separator: str) -> str:
        if separator == LETTERS:
            return r"\B(?=[A-La-l]+\b)"
        if separator == ANY_SPACE:
            return r"\s+"
        if separator == " ":
            return r"(?<=[一-鿿)）])\s+(?=[一-鿿\d])|(?<=\d)\s+(?=\d)"
        return (
            f"(?<=[一-鿿]{{2}}){separator}(?=[一-鿿]{{2}})" if separator.isalpha() else re.escape(separator)
        )

    return re.compile(f"(?:{'|'.join(map(form, separators))}){_OUTSIDE_BRACKETS}")


def _side(column: Column, name: str, side: int) -> Column:
    """A cell that is no pair stays as it is, and so is missing or unreadable."""
    matches = map(PAIR.fullmatch, column.keys)
    cells = [match[side] if match else text for match, text in zip(matches, column.texts, strict=True)]
    places, distinct = pd.factorize(np.array(cells, object))
    return Column(name, distinct, places[column.codes], missing=column.missing)

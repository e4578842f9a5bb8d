"""A file's cells before they mean anything. A column keeps each distinct cell once."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from tcm_diag.arrays import Array, Bools, Floats, Ints
from tcm_diag.data.words import all_normal, is_number, number_text
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

MAX_ROWS = 1_048_576  # those of an Excel sheet
MAX_COLUMNS = 16_384
MAX_CELLS = 250_000_000


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # the header; empty if it has none
    distinct: Array  # numbers with NaN for a blank, or text with "" for a blank
    codes: Ints  # each row's place in `distinct`
    title: str = ""  # a variable label, or a second header
    value_labels: dict[str, str] = field(default_factory=dict)  # code: what it is called, in order
    ordered: bool = False  # the value labels are grades
    missing: tuple[str, ...] = ()  # codes that the file declares missing

    @classmethod
    def of(cls, name: str, cells: Any, **declared: Any) -> Self:
        """From an array, a list or a Series of any kind of cell."""
        cells = np.array(cells, object) if isinstance(cells, list) else np.asarray(cells)
        if cells.dtype.kind == "M":
            cells = cells.astype("datetime64[s]").astype(object)
        elif cells.dtype.kind == "m":
            cells = cells / np.timedelta64(1, "D")
        codes, distinct = _factorize(cells)
        largest = np.inf if cells.dtype.kind == "f" else 1e15  # a longer whole number is an identifier
        if cells.dtype.kind in "biuf" and (np.abs(distinct.astype(float)) < largest).all():
            distinct, blank = distinct.astype(float), np.array([np.nan])
        else:
            distinct, blank = _texts(distinct), np.array([""], object)
        if len(codes) and codes.min() < 0:
            codes[codes < 0] = len(distinct)
            distinct = np.concatenate([distinct, blank])
        return cls(name, distinct, codes.astype(np.min_scalar_type(len(distinct)), copy=False), **declared)

    def text(self, place: int) -> str:
        """One distinct cell as the user sees it."""
        return cell_text(self.distinct[place])

    @cached_property
    def texts(self) -> list[str]:
        """Every distinct cell as the user sees it."""
        cells = self.distinct.tolist()
        return cells if self.distinct.dtype == object else [cell_text(cell) for cell in cells]

    @property
    def cells(self) -> Array:
        """Every row's cell as text."""
        return np.array(self.texts, object)[self.codes]

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each distinct cell."""
        return np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def blank(self) -> Bools:
        """Which distinct cells are empty."""
        return self.distinct == "" if self.distinct.dtype == object else np.isnan(self.distinct)

    def parsed(self) -> tuple[Floats, dict[int, str]]:
        """Each distinct cell's number or NaN, and by place the normal spelling of those that have none."""
        numbers, words = self._parsed
        return numbers.copy(), dict(words)

    @cached_property
    def _parsed(self) -> tuple[Floats, dict[int, str]]:
        if self.distinct.dtype != object:
            return self.distinct, dict.fromkeys(np.flatnonzero(self.blank).tolist(), "")
        words = all_normal(self.texts)
        numbers = np.array([float(word) if is_number(word) else np.nan for word in words], float)
        return numbers, {place: words[place] for place in np.flatnonzero(np.isnan(numbers)).tolist()}

    def key(self, place: int) -> str:
        """One distinct cell in the spelling under which a codebook lists it."""
        numbers, words = self._parsed
        return words[place] if place in words else number_text(numbers[place])

    @cached_property
    def keys(self) -> list[str]:
        return [self.key(place) for place in range(len(self.distinct))]

    def take(self, rows: Array) -> Self:
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.distinct)) > 0
        if not used.all():
            codes = (np.cumsum(used) - 1).astype(codes.dtype)[codes]
        return replace(self, distinct=self.distinct[used], codes=codes)


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    rows: Ints  # where each patient stands in the file, as a spreadsheet numbers its rows
    source: str  # the file's name, without its folder
    labels: tuple[str, ...] = ()  # the columns that the file itself calls labels
    as_is: bool = False  # prepared for machines: numbers stay as they are, and headers mean nothing
    notes: tuple[Message, ...] = ()
    left_out: dict[Message, int] = field(default_factory=dict)
    files: tuple[Path, ...] = ()  # every file that was read for it, the data file first
    weight: str = ""  # the column by which the file itself weights its rows, as SPSS's WEIGHT BY does
    simulated: bool = False

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Array) -> Self:
        return replace(self, columns=[column.take(rows) for column in self.columns], rows=self.rows[rows])


def _factorize(cells: Array) -> tuple[Ints, Array]:
    """0 and 1, the usual answers, need no hashing."""
    if cells.dtype.kind in "iu" and len(cells) and np.bitwise_or.reduce(cells) in (0, 1):
        codes = cells.astype(np.uint8)
        lowest, highest = int(codes.min()), int(codes.max())
        return codes - np.uint8(lowest) if lowest else codes, np.arange(lowest, highest + 1)
    return pd.factorize(cells)


def _texts(cells: Array) -> Array:
    as_text = str.strip if pd.api.types.infer_dtype(cells, skipna=False) == "string" else cell_text
    return np.array(list(map(as_text, cells)), object)


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float | np.floating):
        return (
            "" if cell != cell else str(int(cell)) if float(cell).is_integer() else number_text(float(cell))
        )
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(cell, list | tuple):
        return ",".join(map(cell_text, cell))
    return str(cell)


def check_size(rows: int, columns: int, source: str) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            "{file} is too large. The limits are {rows:,} rows, {columns:,} columns and {cells:,} cells. "
            "Keep fewer, or delete stray cells far from the table.",
            file=source,
            rows=MAX_ROWS,
            columns=MAX_COLUMNS,
            cells=MAX_CELLS,
        )


def damaged(source: str, reason: object) -> InputError:
    return InputError(
        "Cannot read {file} ({reason}). It may be damaged or of another kind. Save it again as CSV or xlsx.",
        file=source,
        reason=reason if isinstance(reason, Message) else " ".join(str(reason).split())[:200],
    )


def few(names: Sequence[object], most: int = 12) -> list[object]:
    """A list short enough for a sentence."""
    return [*names[:most], "…"] if len(names) > most else list(names)

"""Any file, or a DataFrame, as a `Table`. Each format's library is imported only when it is needed."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from tcm_diag.data.table import Column, Table, cell_text, check_size
from tcm_diag.data.words import key
from tcm_diag.problems import InputError

Source: TypeAlias = pd.DataFrame | str | os.PathLike[str]

# Exports often bear the wrong suffix, so a file's first bytes count before it.
_BY_START = {
    "workbook": re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    "labelled": re.compile(rb"\$FL[23]|<stata_dta>"),
    "web_page": re.compile(rb"(?i)[\0\s\xbb\xbf\xef\xfe\xff]*(<(\0?[!?]|(\0?[a-z])+\0?[\s>])|mime-version:)"),
}
_BY_SUFFIX = {
    ".arff": "weka",
    ".mat": "matlab",
    ".rec": "epidata",
    ".sav": "labelled",
    ".zsav": "labelled",
    ".dta": "labelled",
}


def read_table(source: Source, sheet: str | int | None = None, encoding: str | None = None) -> Table:
    """The headers, cells and row numbers of the patients, without titles, totals and empty rows."""
    if isinstance(source, pd.DataFrame):
        table = _from_frame(source)
    elif isinstance(source, str | os.PathLike):
        table = _from_file(Path(source).expanduser(), sheet, encoding)
    else:
        raise InputError("The data must be a file's name or a DataFrame.")
    if not len(table) or not table.columns:
        raise InputError("{file} holds no patients. It needs a header, then a row each.", file=table.source)
    return replace(
        table,
        columns=[replace(column, name=_one_line(column.name)) for column in table.columns],
        labels=tuple(map(_one_line, table.labels)),
    )


def list_sheets(source: str | os.PathLike[str]) -> list[str]:
    """A workbook's visible sheets that hold anything, in order. Any other file has none."""
    path = Path(source).expanduser()
    with _opening(path):
        if _format_of(path) != "workbook":
            return []
        from tcm_diag.data.formats.workbook import filled_sheets

        return filled_sheets(path)


def _one_line(name: str) -> str:
    return " ".join(name.split())


def _format_of(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(1024)
    by_suffix = _BY_SUFFIX.get(path.suffix.lower(), "delimited")
    return next((name for name, sign in _BY_START.items() if sign.match(start)), by_suffix)


def _from_file(path: Path, sheet: str | int | None, encoding: str | None) -> Table:
    with _opening(path):
        name = _format_of(path)
        if sheet is not None and name != "workbook":
            raise InputError("{file} is not a workbook, so it has no sheets. Drop --sheet.", file=path.name)
        table = import_module(f"{__name__}.{name}").read(path, sheet if name == "workbook" else encoding)
    return replace(table, files=(path, *table.files))


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    """Says why a file cannot be opened."""
    try:
        if path.is_dir():
            raise InputError("{file} is a folder. Give the data file in it.", file=str(path))
        yield
    except FileNotFoundError:
        raise InputError(
            "The file {file} does not exist. Check its name and folder.", file=str(path)
        ) from None
    except OSError as error:
        raise InputError(
            "Cannot open {file} ({reason}). Close it if another program has it open.",
            file=str(error.filename or path),
            reason=error.strerror,
        ) from None


def _from_frame(frame: pd.DataFrame) -> Table:
    source = str(frame.attrs.get("source", "DataFrame"))
    check_size(len(frame), len(frame.columns), source)
    frame = pd.DataFrame(frame)  # without attrs, which pandas would copy for every column
    frame.attrs = {}
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)  # a named index is usually the identifier
    columns = [_from_series(cell_text(name), cells) for name, cells in frame.items()]
    return Table(columns, np.arange(2, len(frame) + 2), source)


def _from_series(name: str, cells: pd.Series) -> Column:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        order = {key(cell_text(level)): cell_text(level) for level in cells.cat.categories}
        return Column.of(name, cells.astype(object), value_labels=order, ordered=bool(cells.cat.ordered))
    if not isinstance(cells.dtype, np.dtype):
        cells = cells.astype(object)  # a nullable integer must not pass through floats
    try:
        return Column.of(name, cells.to_numpy())
    except TypeError:  # cells that are lists
        return Column.of(name, cells.map(cell_text, na_action="ignore"))

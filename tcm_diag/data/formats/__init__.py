"""Any file, or a DataFrame, as a `Table`. Each format's library is imported only when it is needed."""

import os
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

_BY_SUFFIX = {
    ".arff": "weka",
    ".mat": "matlab",
    ".rec": "epidata",
    ".sav": "labelled",
    ".zsav": "labelled",
    ".dta": "labelled",
}
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # exports often bear the wrong suffix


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
    named = [
        replace(column, name=" ".join(column.name.split())) if column.name else column
        for column in table.columns
    ]
    return replace(table, columns=named)


def _from_file(path: Path, sheet: str | int | None, encoding: str | None) -> Table:
    if path.is_dir():
        raise InputError("{file} is a folder. Give the data file in it.", file=str(path))
    try:
        with path.open("rb") as file:
            is_workbook = file.read(4) in _WORKBOOK_STARTS
        if is_workbook:
            from tcm_diag.data.formats.workbook import read_workbook

            return read_workbook(path, sheet)
        if sheet is not None:
            raise InputError("{file} is not a workbook, so it has no sheets. Drop --sheet.", file=path.name)
        name = _BY_SUFFIX.get(path.suffix.lower(), "delimited")
        return import_module(f"{__name__}.{name}").read(path, encoding)
    except FileNotFoundError:
        raise InputError(
            "The file {file} does not exist. Check its name and folder.", file=str(path)
        ) from None
    except OSError as error:
        raise InputError(
            "Cannot open {file} ({reason}). Close it if another program has it open.",
            file=str(path),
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

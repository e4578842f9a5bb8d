"""SPSS and Stata, with their variable labels, value labels, declared missing codes and SPSS's weight."""

import re
import struct
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from tcm_diag.data.formats.fields import field_reader
from tcm_diag.data.table import MAX_ROWS, Column, Table, cell_text, check_size, damaged
from tcm_diag.data.words import key
from tcm_diag.messages import Message
from tcm_diag.problems import InputError

_FAULTS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError, struct.error)
_BYTE_FOR_BYTE = "ISO-8859-1"
# What SPSS and its imitators write when they do not know the encoding.
_UNTOLD = (None, "WINDOWS-1252", "US-ASCII", "ISO-8859-1")
_UNICODE_STATA = re.compile(rb"<stata_dta><header><release>1(1[89]|2\d)")
# The bytes that a label has room for: a variable's, and a value's.
_SPSS_ROOM, _STATA_ROOM = (255, 120), (80, 32_000)


def read(path: Path, encoding: str | None) -> Table:
    with path.open("rb") as file:
        start = file.read(44)
    if start[8:17] == b"ENCRYPTED":
        raise InputError("{file} has a password. Save a copy without one.", file=path.name)
    is_spss = start.startswith(b"$FL")
    load = partial(pyreadstat.read_sav if is_spss else pyreadstat.read_dta, str(path))
    try:
        _, meta = load(metadataonly=True, encoding=_BYTE_FOR_BYTE)
        names, rows = meta.column_names, meta.number_rows
        if rows is None:  # SPSS files need not state it
            rows = len(load(usecols=names[:1], row_limit=MAX_ROWS + 1, encoding=_BYTE_FOR_BYTE)[0])
        check_size(rows, len(names), path.name)
        may_declare = encoding is None and (is_spss or _UNICODE_STATA.match(start))
        declared = _as_declared(load, is_spss) if may_declare else None
        frame, meta = declared or load(user_missing=True, encoding=_BYTE_FOR_BYTE)
        weight = _weight(path, meta) if is_spss else ""
    except _FAULTS as error:
        raise damaged(path.name, error) from None
    if not all(isinstance(name, str) for name in frame):
        raise damaged(path.name, Message("a variable has no name"))
    mend = _unchanged if declared else _mender(frame, meta, is_spss, encoding, path.name)
    columns = [_column(name, frame[name], meta, mend) for name in frame]
    return Table(columns, np.arange(1, len(frame) + 1), path.name, weight=mend(weight))


def _as_declared(load: Callable[..., Any], is_spss: bool) -> tuple[pd.DataFrame, Any] | None:
    """The file in the encoding that it declares, unless it declares none or its text belies it."""
    try:
        if is_spss and load(metadataonly=True)[1].file_encoding in _UNTOLD:
            return None
        return load(user_missing=True)
    except (pyreadstat.ReadstatError, UnicodeError):
        return None


def _unchanged(value: Any) -> Any:
    return value


def _mender(
    frame: pd.DataFrame, meta: Any, is_spss: bool, encoding: str | None, source: str
) -> Callable[[Any], Any]:
    """What gives the true text of a name, a label or a cell that was read byte for byte."""
    title_room, label_room = _SPSS_ROOM if is_spss else _STATA_ROOM

    def texts() -> Iterator[tuple[Any, int]]:
        for name in frame:
            yield name, 64
            yield meta.column_names_to_labels.get(name), title_room
            yield from ((label, label_room) for label in meta.variable_value_labels.get(name, {}).values())
            if meta.readstat_variable_types[name] == "string":
                cells = frame[name].dropna().unique()
                width = max(map(len, cells), default=0)
                yield from ((cell, width) for cell in cells)

    fields = ((text.encode("latin-1"), room) for text, room in texts() if text)
    as_text = field_reader(fields, encoding, source)
    return lambda value: as_text(value.encode("latin-1")) if isinstance(value, str) else value


def _column(name: str, cells: pd.Series, meta: Any, mend: Callable[[Any], Any]) -> Column:
    missing = list(meta.missing_user_values.get(name, ()))  # Stata's .a to .z
    for span in meta.missing_ranges.get(name, ()):
        single = [span["lo"]] if span["lo"] == span["hi"] else []
        missing += single or [code for code in cells.dropna().unique() if span["lo"] <= code <= span["hi"]]
    if mend is not _unchanged and meta.readstat_variable_types[name] == "string":
        cells = cells.map({cell: mend(cell) for cell in cells.unique()})
    labels = meta.variable_value_labels.get(name, {})
    return Column.of(
        mend(name),
        cells,
        title=mend(meta.column_names_to_labels.get(name) or ""),
        value_labels={key(cell_text(mend(code))): mend(label) for code, label in labels.items()},
        ordered=meta.variable_measure.get(name) == "ordinal",
        missing=tuple(key(mend(code)) for code in missing),
    )


def _weight(path: Path, meta: Any) -> str:
    """The variable of WEIGHT BY, which pyreadstat does not report.

    The header gives its place among the variable records, of which a long text has several.
    """
    with path.open("rb") as file:
        header = file.read(176)
        order = "<" if header[64] else ">"
        (place,) = struct.unpack_from(f"{order}i", header, 76)
        numbers_before, width = 0, -1
        for _ in range(place):
            numbers_before += width == 0
            record, width, has_label, n_missing = struct.unpack(f"{order}4i16x", file.read(32))
            if record != 2:
                return ""
            (label_size,) = struct.unpack(f"{order}I", file.read(4)) if has_label else (0,)
            file.seek(-(-label_size // 4) * 4 + 8 * abs(n_missing), 1)
    numeric = [name for name, kind in meta.readstat_variable_types.items() if kind != "string"]
    return numeric[numbers_before] if width == 0 and numbers_before < len(numeric) else ""

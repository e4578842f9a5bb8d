"""SPSS and Stata, with their variable labels, value labels and declared missing codes."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from tcm_diag.data.table import MAX_ROWS, Column, Table, cell_text, check_size, damaged
from tcm_diag.data.words import key


def read(path: Path, encoding: str | None) -> Table:
    is_stata = path.suffix.lower() == ".dta"
    load = partial(pyreadstat.read_dta if is_stata else pyreadstat.read_sav, str(path), encoding=encoding)
    try:
        _, meta = load(metadataonly=True)
        names, rows = meta.column_names, meta.number_rows
        if rows is None:  # SPSS files need not state it
            rows = len(load(usecols=names[:1], row_limit=MAX_ROWS + 1)[0])
        check_size(rows, len(names), path.name)
        frame, meta = load(user_missing=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise damaged(path.name, error) from None

    return Table(
        [_column(name, frame[name], meta) for name in frame], np.arange(1, len(frame) + 1), path.name
    )


def _column(name: str, cells: Any, meta: Any) -> Column:
    missing = [key(code) for code in meta.missing_user_values.get(name, ())]  # Stata's .a to .z
    for span in meta.missing_ranges.get(name, ()):
        missing += [key(code) for code in cells.dropna().unique() if span["lo"] <= code <= span["hi"]]
    labels = meta.variable_value_labels.get(name, {})
    return Column.of(
        name,
        cells,
        title=meta.column_names_to_labels.get(name) or "",
        value_labels={key(cell_text(code)): label for code, label in labels.items()},
        ordered=meta.variable_measure.get(name) == "ordinal",
        missing=tuple(missing),
    )

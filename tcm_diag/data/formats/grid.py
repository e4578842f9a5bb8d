"""The table in a rectangle of cells, such as a sheet."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from tcm_diag.arrays import Array
from tcm_diag.data.formats.layout import HEAD, find_header
from tcm_diag.data.table import Column, Table, cell_text

Corner: TypeAlias = tuple[int, int]  # a row and a column, counted from 0


def below_header(
    rows: Sequence[Sequence[Any]], start: Corner, merged: Iterable[tuple[Corner, Corner]], source: str
) -> Table:
    """Every column and every row below the header, not yet tidied. `start` is where the first cell stands."""
    place, names = find_header([[cell_text(cell) for cell in row] for row in rows[:HEAD]], source)
    body = np.array(rows[place + 1 :], object).reshape(-1, len(rows[0]))
    _fill_merged(body, merged, start[0] + place + 1, start[1])
    columns = [Column.of(name, body[:, number]) for number, name in enumerate(names)]
    return Table(columns, np.arange(len(body)) + start[0] + place + 2, source)


def _fill_merged(
    body: Array, merged: Iterable[tuple[Corner, Corner]], first_row: int, first_column: int
) -> None:
    """A cell merged over several visits or patients, such as an identifier, holds for each of them."""
    spans = [
        (top - first_row, bottom - first_row + 1, left - first_column)
        for (top, left), (bottom, _) in merged
        if first_row <= top < min(bottom, first_row + len(body)) and 0 <= left - first_column < body.shape[1]
    ]
    if spans:
        has_cells = (body != "").any(axis=1)  # one patient spread over two rows stays one
        for top, end, column in spans:
            body[top:end, column][has_cells[top:end]] = body[top, column]

"""What a look at a workbook's own records shows, and calamine does not report."""

from dataclasses import dataclass, field

from tcm_diag.problems import InputError

MAX_EMPTY_CELLS = 10_000_000  # calamine holds the whole rectangle around a sheet's cells


@dataclass
class Survey:
    """Of one sheet. Rows and columns are counted from 1."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated: set[tuple[int, int]] = field(default_factory=set)  # formulas without a value


def stray_cells(source: str, height: int, width: int) -> InputError:
    return InputError(
        "{file} has stray cells as far as row {row} and column {column}. Delete them.",
        file=source,
        row=height,
        column=width,
    )

"""A simulated cohort as a file."""

from pathlib import Path

import pandas as pd

from tcm_diag.data.simulate import simulate, simulate_outcome
from tcm_diag.data.table import MAX_CELLS, MAX_ROWS
from tcm_diag.problems import InputError
from tcm_diag.report.files import Place, check_replaceable, replacing, write_csv, write_xlsx

_COHORTS = {"syndromes": simulate, "outcome": simulate_outcome}
_WRITERS = {".csv": write_csv, ".xlsx": write_xlsx}
_WORKBOOK_CELLS = 6_000_000  # a workbook is built in memory, cell by cell


def write_cohort(
    out: Place | None, cohort: str = "syndromes", force: bool = False, **size: int
) -> pd.DataFrame:
    """Draw a cohort, and save it if `out` is given. `size` holds `patients` and `seed`."""
    draw, suffix = _COHORTS[cohort], ".csv" if out is None else Path(out).suffix.lower()
    if suffix not in _WRITERS:
        raise InputError(
            "{path} has the wrong ending. Give --out one of: {suffixes}",
            suffixes=list(_WRITERS),
            path=str(out),
        )
    if out is not None:
        check_replaceable(out, force)
    most = min(MAX_ROWS, (MAX_CELLS if suffix == ".csv" else _WORKBOOK_CELLS) // draw(1).shape[1])
    if size.get("patients", 0) > most:
        raise InputError(
            "A {suffix} file takes at most {most:,} patients. Ask for fewer.", suffix=suffix, most=most
        )
    patients = draw(**size)
    if out is not None:
        with replacing(out, force) as scratch:
            _WRITERS[suffix](patients, scratch)
    return patients

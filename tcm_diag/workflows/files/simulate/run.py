"""A simulated cohort as a file."""

from pathlib import Path

from tcm_diag.data.simulate import simulate, simulate_outcome
from tcm_diag.data.table import MAX_CELLS, MAX_ROWS
from tcm_diag.messages import Message
from tcm_diag.problems import InputError
from tcm_diag.report.files import csv_text, replacing, require_suffix, write_csv, write_xlsx
from tcm_diag.workflows.command import Call, Written

_COHORTS = {"syndromes": simulate, "outcome": simulate_outcome}
_WRITERS = {".csv": write_csv, ".xlsx": write_xlsx}
_WORKBOOK_CELLS = 6_000_000  # a workbook is built in memory, cell by cell


def run(call: Call) -> Written:
    cohort, out = call["cohort"], call["out"]
    size = {name: call[name] for name in ("patients", "seed") if call[name] is not None}
    draw, suffix = _COHORTS[cohort], ".csv" if out is None else Path(out).suffix.lower()
    if out is not None:
        require_suffix(out, *_WRITERS)
    most = min(MAX_ROWS, (MAX_CELLS if suffix == ".csv" else _WORKBOOK_CELLS) // draw(1).shape[1])
    if size.get("patients", 0) > most:
        raise InputError(
            "A {suffix} file takes at most {most:,} patients. Ask for fewer.", suffix=suffix, most=most
        )
    patients = draw(**size)
    if out is not None:
        with replacing(out, call["force"]) as scratch:
            _WRITERS[suffix](patients, scratch)
    note = Message("Wrote {count} simulated patients. They are not real.", count=len(patients))
    return Written(note, csv_text(patients) if out is None else None)

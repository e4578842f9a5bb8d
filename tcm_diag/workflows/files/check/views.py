"""Tables of how a file was read."""

from collections.abc import Iterator

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.codes import KINDS
from tcm_diag.report.table import View, defined, filled, first_only
from tcm_diag.report.wording import Wording

_MOST_DIFFERENCES = 1000

HEADINGS = {
    "left_out": Message("Left out"),
    "no_label": Message("No syndrome"),
    "several_labels": Message("Several syndromes"),
    "same_answers": Message("Same answers"),
    "inapplicable": Message("Does not apply"),
    "outside": Message("Not allowed"),
    "in_scale": Message("In scale"),
    "coding": Message("Answers (count)"),
    "column": Message("Column"),
    "reason": Message("Reason"),
    "problems": Message("Problems"),
    "problem": Message("Problem"),
    "rows": Message("Rows"),
    "stops": Message("Stops analysis"),
    "first": Message("First entry"),
    "second": Message("Second entry"),
    "first_row": Message("Row in the first"),
    "second_row": Message("Row in the second"),
}
CODES = {
    "kind": {
        **KINDS,
        "answer": Message("Answers differ"),
        "only_in_first": Message("Only in the first entry"),
        "only_in_second": Message("Only in the second entry"),
    },
    "reason": {
        "identifier": Message("Identifier"),
        "name": Message("Name or address"),
        "date": Message("Date"),
        "text": Message("Free text"),
        "empty": Message("No answers"),
        "unnamed": Message("No header"),
        "syndrome": Message("Another syndrome"),
        "follow_up": Message("Follow-up time"),
        "time": Message("Follow-up time"),
        "group": Message("Groups for the folds"),
        "excluded": Message("Not asked for"),
    },
    "problem": {
        "undeclared_code": Message("Likely missing code"),
        "unclear_coding": Message("Unclear coding"),
        "outside_scale": Message("Answer not allowed"),
        "exclusive_answers": Message("Conflicting answers"),
        "does_not_apply": Message("Does not apply"),
        "repeated_identifier": Message("Repeated identifier"),
        "missing_identifier": Message("Missing identifier"),
        "duplicate_patient": Message("Duplicate patient"),
        "gives_label_away": Message("Gives a label away"),
        "rare_label": Message("Rare label"),
        "universal_label": Message("Nearly universal label"),
        "constant_item": Message("Constant item"),
        "missing_label": Message("Missing label"),
        "missing_answer": Message("Missing answer"),
        "no_answers": Message("No answers"),
        "only_in_first": Message("Only in the first entry"),
        "only_in_second": Message("Only in the second entry"),
    },
}


def views(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    twice = "differences" in tables  # then the screen is for the differences
    if twice:
        yield _differences(tables["differences"])
    where = Message("The differences name patients, so they are in differences.csv and not on this page.")
    notes = [where] if len(tables.get("differences", ())) else []
    yield View(
        Message("Overview"),
        filled(tables["overview"], always=("patients", "items", "problems")),
        keys=0,
        notes=notes,
        detail=twice,
    )
    columns = ["item", "kind", "missing", "inapplicable", "outside", "in_scale", "coding"]
    items = filled(tables["items"][columns], always=("missing",))
    yield View(Message("How each item was read"), items, detail=twice, optional=("in_scale",))
    yield View(Message("Cases of each syndrome"), tables["labels"], detail=twice)
    yield View(Message("Columns set aside"), tables["set_aside"], detail=twice)
    # Without `other`, which may quote any cell of the file. The notes spell each problem out.
    problems = defined(tables["problems"], ["problem", "column", "patients", "rows", "stops"])
    yield View(Message("Problems found"), problems, keys=2, detail=True)


def _differences(table: pd.DataFrame) -> View:
    frame = table[["id", "column", "first", "second", "first_row", "second_row", "kind"]].head(
        _MOST_DIFFERENCES
    )
    return View(
        Message("Differences between the two entries"),
        frame.drop(columns="kind") if (frame["kind"] == "answer").all() else frame,
        keys=2,
        notes=first_only(len(frame), len(table)),
        per_patient=True,
    )

"""Tables of how a file was read."""

from collections.abc import Iterator

import pandas as pd

from tcm_diag.data.decisions import ROLES, STATUSES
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
    "role": Message("Role"),
    "status": Message("Certainty"),
    "reason": Message("Reason"),
    "remedy": Message("To read it otherwise"),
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
        "list": Message("List of names"),
        "pair": Message("Two measurements"),
        "answer": Message("Answers differ"),
        "only_in_first": Message("Only in the first entry"),
        "only_in_second": Message("Only in the second entry"),
    },
    "role": ROLES,
    "reason": ROLES,
    "status": STATUSES,
    "problem": {
        "undeclared_code": Message("Likely missing code"),
        "unclear_coding": Message("Unclear coding"),
        "unclear_blank": Message("Unclear blank"),
        "unknown_mark": Message("Unknown mark"),
        "unknown_order": Message("Unknown order"),
        "limit": Message("Unclear limit"),
        "may_identify": Message("May identify patients"),
        "may_count": Message("May count patients"),
        "may_list": Message("May list symptoms"),
        "unclear_point": Message("Unclear decimal mark"),
        "shared_names": Message("Shared names"),
        "repeated": Message("Repeated header"),
        "near_twins": Message("Nearly the same name"),
        "nothing_left": Message("Nothing left"),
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
    overview = tables["overview"]
    if words.is_of_one_outcome:
        overview = overview.drop(columns=["labels", "no_label", "several_labels"])
    one_each = bool(overview["rows"][0] == overview["patients"][0])
    yield View(
        Message("Overview"),
        filled(overview.drop(columns=["rows"] * one_each), always=("patients", "items", "problems")),
        keys=0,
        notes=notes,
        detail=twice,
    )
    columns = ["item", "kind", "missing", "inapplicable", "outside", "in_scale", "coding"]
    items = filled(tables["items"][columns], always=("missing",))
    yield View(Message("How each item was read"), items, detail=twice, optional=("in_scale",))
    title = Message("Outcome") if words.is_of_one_outcome else Message("Cases of each syndrome")
    yield View(title, tables["labels"], detail=twice)
    decisions = tables["decisions"]
    plain = decisions["role"].isin(["item", "label"]) & decisions["status"].isin(["declared", "clear"])
    title = Message("Columns that are set aside, or whose reading is not certain")
    yield View(title, filled(decisions[~plain], always=("reason",)), detail=twice, optional=("kind",))
    yield View(Message("Why each other column was read so"), filled(decisions[plain]), detail=True)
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

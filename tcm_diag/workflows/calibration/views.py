"""Tables of calibrated risks."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.table import View
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.calibration import verdict
from tcm_diag.workflows.calibration.text import row_name
from tcm_diag.workflows.performance.commonest import Commonest, commonest, with_cases

HEADINGS = {"verdict": Message("Calibration")}
CODES = {
    "verdict": {
        verdict.GOOD: Message("No fault"),
        verdict.UNSURE: Message("Doubtful"),
        verdict.POOR: Message("Poor"),
    }
}

_LEAST_SHARE = 0.05
_MOST_LABELS = 12


def views(words: Wording) -> Iterator[View]:
    """The report gives every figure's quartiles; a screen has room for those of ECE and MCE."""
    shown = commonest(words.result["summary"], _MOST_LABELS)
    summary = _headed(words, words.result["summary"], shown)
    summary["model"] = [words.say(row_name(*key)) for key in summary[["model", "calibrator"]].to_numpy()]
    errors = [
        Message("H-L: Hosmer-Lemeshow test; ECE, MCE: expected and maximum calibration error."),
        Message("ECE floor: the ECE that perfect probabilities would show on so few patients."),
    ]
    ideals = [Message("The ideal slope is 1, and the ideal intercept 0."), *shown.notes]
    view = partial(View, group="heading")

    def columns(*figures: str, medians: tuple[str, ...] = ()) -> pd.DataFrame:
        spread = [name + end for name in figures for end in ("", "_q1", "_q3")]
        return summary[["heading", "model", *spread, *medians]]

    yield view(
        Message("Discrimination and calibration: medians over splits"),
        columns(medians=("auc", "brier", "slope", "intercept", "hl_p", "verdict")),
        notes=ideals,
        headings={"slope": Message("Slope"), "intercept": Message("Intercept")},
        optional=("hl_p", "brier"),
        screen_only=True,
    )
    title = Message("Discrimination and calibration: median (quartiles) over splits")
    figures = columns("auc", "brier", "slope", "intercept", medians=("verdict",))
    yield view(title, figures, notes=ideals, detail=True, name="summary")
    title = Message("Calibration error: median (quartiles) over splits")
    figures = columns("ece", "mce", medians=("ece_floor", "hl_p"))
    yield view(title, figures, notes=errors, optional=("hl_p",), detail=len(shown.cases) > 1, name="errors")
    if "selection" in words.result.tables:
        table = _headed(words, words.result["selection"], shown)
        frame = table.loc[table["share"] >= _LEAST_SHARE, ["heading", "item", "splits", "share"]]
        yield view(Message("How often the fits use each item (5% or more)"), frame, detail=True)


def _headed(words: Wording, table: pd.DataFrame, shown: Commonest) -> pd.DataFrame:
    """The rows of the labels that are shown, each with its `heading`. A lone label needs none."""
    headings = {label: with_cases(words, words.both(label), cases) for label, cases in shown.cases.items()}
    rows = shown.rows_of(table)
    return rows.assign(heading=rows["label"].map(headings) if len(headings) > 1 else "")

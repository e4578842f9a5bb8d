"""The tables of predictions, and of their validation."""

from collections.abc import Iterator

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.analysis import Analysis
from tcm_diag.report.table import View, defined, first_only
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.syndromes.views import METRICS

RATES = ["cases", "auc", "auc_low", "auc_high", "sensitivity", "specificity", "ppv", "npv"]

IF_SEEN = Message("Optimistic if any of these patients were used to fit the model.")
_NO_DIAGNOSIS, _NO_ANSWERS = Message("None reached the threshold"), Message("Not predicted")
_MOST_PATIENTS = 500
_MOST_EXPLANATIONS = 1000
_MOST_LABELS_ACROSS = 8


def diagnosis_counts(result: Analysis) -> pd.DataFrame:
    by_label = result["predictions"].dropna(subset="probability").groupby("label", sort=False)["diagnosed"]
    return pd.DataFrame({"patients": by_label.sum(), "share": by_label.mean()}).reset_index()


def views(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    yield _predictions(words)
    if "explanations" in tables:
        yield _explanations(tables["explanations"])
    yield View(Message("Patients given each diagnosis"), diagnosis_counts(words.result))
    if "summary" in tables:
        frame = defined(tables["summary"], ["patients", *METRICS, "coverage_normalized"])
        yield View(Message("External validation"), frame, keys=0, notes=[IF_SEEN])
        labels = defined(tables["labels"], ["label", *RATES, "brier", "ece"])
        title = Message("External validation of each diagnosis")
        yield View(title, labels, notes=[IF_SEEN], optional=("ece", "brier"))


def _predictions(words: Wording) -> View:
    """A row a patient: the probabilities where they fit, then the diagnoses."""
    table = words.result["predictions"]
    labels = table["label"].unique().tolist()
    patients = len(table) // max(len(labels), 1)
    notes = first_only(_MOST_PATIENTS, patients)
    across = len(labels) <= _MOST_LABELS_ACROSS
    rows = []
    for start in range(0, min(patients, _MOST_PATIENTS) * len(labels), len(labels)):
        part = table.iloc[start : start + len(labels)]
        found = [
            label if across else f"{label} {probability:.3f}"
            for label, probability, diagnosed in zip(
                labels, part["probability"], part["diagnosed"], strict=True
            )
            if diagnosed
        ]
        verdict = words.joined(found) or words.say(
            _NO_DIAGNOSIS if part["probability"].notna().any() else _NO_ANSWERS
        )
        rows.append([str(part["id"].iloc[0]), *(part["probability"] if across else []), verdict])
    headings = {f"label {number}": label for number, label in enumerate(labels) if across}
    frame = pd.DataFrame(rows, columns=["id", *headings, "diagnosis"])
    return View(
        Message("Probabilities and diagnoses"), frame, notes=notes, headings=headings, per_patient=True
    )


def _explanations(table: pd.DataFrame) -> View:
    frame = table[["id", "label", "item", "answer", "effect"]].head(_MOST_EXPLANATIONS)
    title = Message("Answers that raised or lowered each probability")
    notes = first_only(len(frame), len(table))
    return View(title, frame, keys=2, group="id", notes=notes, once=("label",), per_patient=True)

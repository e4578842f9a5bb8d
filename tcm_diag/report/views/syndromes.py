"""Tables of how well syndromes are diagnosed."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.headings import COLUMNS
from tcm_diag.report.result import Result
from tcm_diag.report.table import View, defined, first_only
from tcm_diag.report.wording import Wording

METRICS = ("average_precision", "hamming_loss", "one_error", "coverage", "ranking_loss")
IF_SEEN = Message("Optimistic if any of these patients were used to fit the model.")
_ENTRY = ["model", "method", "k", "protocol"]
_RATES = ["cases", "auc", "auc_low", "auc_high", "sensitivity", "specificity", "ppv", "npv"]
_NO_DIAGNOSIS, _NO_ANSWERS = Message("None reached the threshold"), Message("Not predicted")
_MOST_PATIENTS = 500
_MOST_EXPLANATIONS = 1000
_MOST_LABELS_ACROSS = 8
_MOST_ROWS_ON_SCREEN = 60


def is_swept(summary: pd.DataFrame) -> pd.Series:
    return summary["model"] == "real"


def contenders(result: Result) -> pd.DataFrame:
    """The summary, with each sweep over sizes cut to its best row."""
    summary = result.both_protocols("summary")
    return summary[summary["best"] | ~is_swept(summary)] if result.run["command"] == "evaluate" else summary


def of_comparison(words: Wording) -> Iterator[View]:
    result = words.result
    yield _summary(words)
    if "differences" in result.tables:
        yield from _differences(words)
    shown = contenders(result)
    shown = shown[shown["model"] != "prevalence"] if len(shown) > 1 else shown
    if len(shown) * result.run["labels"] <= _MOST_ROWS_ON_SCREEN:
        yield _by_label(words, shown)
    else:
        yield replace(_by_label(words, shown), detail=True)
        yield replace(_by_label(words, shown[shown["best"]].head(1)), screen_only=True)


def _summary(words: Wording) -> View:
    summary = words.result.both_protocols("summary")
    swept = words.result.run["command"] == "evaluate" and summary["k"][is_swept(summary)].nunique() > 1
    names = [words.model(row, marked=False) + "*" * (swept and row["best"]) for _, row in summary.iterrows()]
    figures = [f"{metric}{end}" for metric in (*METRICS, "coverage_normalized") for end in ("", "_sd")]
    frame = defined(summary.assign(model=names), ["protocol", "model", "k", *figures])
    notes = [Message("Higher average precision is better; for the other metrics, lower is better.")]
    if "k" in frame:
        notes.append(Message("k: items kept for each syndrome; RF: random forest; IG: information gain."))
    if swept:
        notes.append(Message("* The best of several sizes, and so optimistic."))
    return View(
        Message("Cross-validated performance (mean ± SD over folds)"),
        frame,
        keys=1 + ("k" in frame),
        group="protocol",
        notes=notes,
        optional=("coverage_normalized",),
    )


def _differences(words: Wording) -> Iterator[View]:
    table = words.result["differences"].dropna(subset="difference")
    if table.empty:
        return
    frame = table.assign(pair=[words.pair(row) for _, row in table.iterrows()])
    frame = frame.rename(columns={"low": "difference_low", "high": "difference_high"})
    main = next(metric for metric in METRICS if (frame["metric"] == metric).any())
    frame = frame[["metric", "pair", "difference", "difference_low", "difference_high", "p", "within_noise"]]
    is_main = frame["metric"] == main
    title = Message("Paired differences: {metric}", metric=COLUMNS[main])
    yield View(title, frame[is_main].drop(columns="metric"))
    yield View(
        Message("Paired differences in the other metrics"), frame[~is_main], group="metric", detail=True
    )


def _by_label(words: Wording, entries: pd.DataFrame) -> View:
    table = entries[_ENTRY].merge(words.result.both_protocols("labels"), on=_ENTRY)
    names = [words.model(row, sized=True) for _, row in table.iterrows()]
    notes = [Message("AUC is the mean over folds. The rates are pooled, at a probability of 0.5.")]
    if len(contenders(words.result)) < len(words.result.both_protocols("summary")):
        notes.append(Message("Each method is shown at its best size, which is optimistic."))
    frame = defined(table.assign(entry=names), ["entry", "label", *_RATES])
    return View(Message("Performance for each syndrome"), frame, group="entry", notes=notes)


def diagnosis_counts(result: Result) -> pd.DataFrame:
    by_label = result["predictions"].dropna(subset="probability").groupby("label", sort=False)["diagnosed"]
    return pd.DataFrame({"patients": by_label.sum(), "share": by_label.mean()}).reset_index()


def of_predict(words: Wording) -> Iterator[View]:
    tables = words.result.tables
    yield _predictions(words)
    if "explanations" in tables:
        yield _explanations(tables["explanations"])
    yield View(Message("Patients given each diagnosis"), diagnosis_counts(words.result))
    if "summary" in tables:
        frame = defined(tables["summary"], ["patients", *METRICS, "coverage_normalized"])
        yield View(Message("External validation"), frame, keys=0, notes=[IF_SEEN])
        labels = defined(tables["labels"], ["label", *_RATES, "brier", "ece"])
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

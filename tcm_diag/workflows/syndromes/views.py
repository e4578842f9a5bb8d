"""Tables of how well syndromes are diagnosed."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.analysis import Analysis
from tcm_diag.report.headings import COLUMNS
from tcm_diag.report.table import View, defined
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.protocols import both_protocols

METRICS = ("average_precision", "hamming_loss", "one_error", "coverage", "ranking_loss")
_ENTRY = ["model", "method", "k", "protocol"]
RATES = ["cases", "auc", "auc_low", "auc_high", "sensitivity", "specificity", "ppv", "npv"]
_MOST_ROWS_ON_SCREEN = 60


def is_swept(summary: pd.DataFrame) -> pd.Series:
    return summary["model"] == "real"


def has_sweep(summary: pd.DataFrame) -> bool:
    """Whether REAL was tried at more than one size."""
    return summary["k"][is_swept(summary)].nunique() > 1


def contenders(result: Analysis) -> pd.DataFrame:
    """The summary, with each sweep over sizes cut to its best row."""
    summary = both_protocols(result, "summary")
    return summary[summary["best"] | ~is_swept(summary)] if has_sweep(summary) else summary


def comparison(words: Wording) -> Iterator[View]:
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
    summary = both_protocols(words.result, "summary")
    swept = has_sweep(summary)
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
    table = entries[_ENTRY].merge(both_protocols(words.result, "labels"), on=_ENTRY)
    names = [words.model(row, sized=True) for _, row in table.iterrows()]
    notes = [Message("AUC is the mean over folds. The rates are pooled, at a probability of 0.5.")]
    if len(contenders(words.result)) < len(both_protocols(words.result, "summary")):
        notes.append(Message("Each method is shown at its best size, which is optimistic."))
    frame = defined(table.assign(entry=names), ["entry", "label", *RATES])
    return View(Message("Performance for each syndrome"), frame, group="entry", notes=notes)

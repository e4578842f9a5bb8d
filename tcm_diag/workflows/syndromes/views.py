"""Tables of how well syndromes are diagnosed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from tcm_diag.messages import Message
from tcm_diag.report.analysis import Analysis
from tcm_diag.report.headings import COLUMNS
from tcm_diag.report.table import View, defined
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.performance.views import performance_views
from tcm_diag.workflows.protocols import both_protocols

# The first that a summary has is the one by which its models are judged.
METRICS = ("average_precision", "auc", "brier", "hamming_loss", "one_error", "coverage", "ranking_loss")
HIGHER_IS_BETTER = ("average_precision", "auc")
ENTRY = ["model", "method", "k", "protocol"]
_DIFFERENCE = ["difference", "difference_low", "difference_high", "p", "within_noise"]
_MOST_FOLDS = 20


def is_swept(summary: pd.DataFrame) -> pd.Series:
    return summary["model"] == "real"


def has_sweep(summary: pd.DataFrame) -> bool:
    """Whether REAL was tried at more than one size."""
    return summary["k"][is_swept(summary)].nunique() > 1


def criterion_of(summary: pd.DataFrame) -> str:
    return next(iter(defined(summary, list(METRICS))), "hamming_loss")


def contenders(result: Analysis) -> pd.DataFrame:
    """The summary, with each sweep over sizes cut to its best row."""
    summary = both_protocols(result, "summary")
    return summary[summary["best"] | ~is_swept(summary)] if has_sweep(summary) else summary


def headline(result: Analysis) -> pd.DataFrame:
    """The one best row of the summary."""
    rows = result["summary"][result["summary"]["best"]]
    criterion = criterion_of(rows)
    return rows.sort_values([criterion, "k"], ascending=[criterion not in HIGHER_IS_BETTER, True]).head(1)


def model_name(words: Wording, row: pd.Series, sized: bool = False, marked: bool = True) -> str:
    """The name of a summary's row, such as "REAL-RF, 15 items"."""
    name = words.cell("model", row["model"])
    if row["model"] == "real":
        name += f"-{row['method'].upper()}"
        if sized:
            name = words.say(Message("{model}, {k} items", model=name, k=row["k"]))
    if marked and row["protocol"] == "paper":
        return words.say(Message("{model}, chosen first (optimistic)", model=name))
    return name


def pair_name(words: Wording, row: pd.Series) -> str:
    return f"{words.cell('model', row['model'])} − {words.cell('model', row['against'])}"


def rows_of(words: Wording, entries: pd.DataFrame, table: str) -> pd.DataFrame:
    """A table's rows for some rows of the summary, in their order and named in `entry`."""
    names = [model_name(words, row, sized=True) for _, row in entries.iterrows()]
    whole = both_protocols(words.result, table) if table == "labels" else words.result[table]
    kinds = {"method": object}
    return entries[ENTRY].astype(kinds).assign(entry=names).merge(whole.astype(kinds), on=ENTRY)


def comparison(words: Wording) -> Iterator[View]:
    yield _summary(words)
    if "differences" in words.result.tables:
        table = words.result["differences"].dropna(subset="difference")
        table = table.rename(columns={"low": "difference_low", "high": "difference_high"})
        if len(table):
            yield from (
                _rankings_compared(words, table) if "against_k" in table else _models_compared(words, table)
            )
    yield from _by_label(words)
    yield _folds(words)


def _summary(words: Wording) -> View:
    summary = both_protocols(words.result, "summary")
    swept = has_sweep(summary)
    names = [
        model_name(words, row, marked=False) + "*" * (swept and row["best"]) for _, row in summary.iterrows()
    ]
    figures = [f"{metric}{end}" for metric in (*METRICS, "coverage_normalized") for end in ("", "_sd")]
    frame = defined(summary.assign(model=names), ["protocol", "model", "k", *figures])
    notes = []
    if "average_precision" in frame:
        notes.append(Message("Higher average precision is better; for the other metrics, lower is better."))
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
        name="summary",
    )


def _models_compared(words: Wording, table: pd.DataFrame) -> Iterator[View]:
    """In the report, every pair on the main metric; on a screen, the best model against each other."""
    frame = table.assign(pair=[pair_name(words, row) for _, row in table.iterrows()])
    main, of_the_best = frame["metric"].iloc[0], frame["model"] == frame["model"].iloc[0]
    is_main, columns = frame["metric"] == main, ["pair", *_DIFFERENCE]
    view = View(Message("Paired differences: {metric}", metric=COLUMNS[main]), frame[is_main][columns])
    yield replace(view, detail=True, name="differences")
    yield replace(view, frame=frame[is_main & of_the_best][columns], screen_only=True)
    yield View(
        Message("Paired differences in the other metrics"),
        frame[~is_main & of_the_best][["metric", *columns]],
        group="metric",
        detail=True,
    )


def _rankings_compared(words: Wording, table: pd.DataFrame) -> Iterator[View]:
    best = table[table["best"]]
    asked = best[best["protocol"] == best["protocol"].iloc[0]]
    title = Message(
        "The forest ({forest} items) less information gain ({gain} items)",
        forest=int(asked["k"].iloc[0]),
        gain=int(asked["against_k"].iloc[0]),
    )
    yield View(title, asked[["protocol", "metric", *_DIFFERENCE]], group="protocol", name="differences")
    main = table["metric"].iloc[0]
    alike = table[(table["metric"] == main) & (table["k"] == table["against_k"])]
    if alike["k"].nunique() > 1:
        yield View(
            Message("The forest less information gain at each size: {metric}", metric=COLUMNS[main]),
            alike.sort_values("k", ascending=False, kind="stable")[["protocol", "k", *_DIFFERENCE]],
            group="protocol",
            detail=True,
        )


def _by_label(words: Wording) -> Iterator[View]:
    """The best model's tables and, for a report, the first of them for the other contenders."""
    result = words.result
    notes = [Message("AUC is the mean over folds; the other figures are pooled, at each fold's own cut-off.")]
    if has_sweep(both_protocols(result, "summary")):
        notes.append(Message("Each method is shown at its best size, which is optimistic."))
    best, *others = performance_views(words, partial(rows_of, words, headline(result)), notes)
    yield best
    yield from (replace(view, detail=view.name == "calibration") for view in others)
    rest = (
        contenders(result)
        .query("model != 'prevalence'")
        .merge(headline(result)[ENTRY], "left", indicator=True)
    )
    if len(rest := rest[rest["_merge"] == "left_only"]):
        view = next(performance_views(words, partial(rows_of, words, rest), notes))
        yield replace(view, title=Message("The other models in detail"), detail=True, name="other_labels")


def _folds(words: Wording) -> View:
    table = rows_of(words, headline(words.result), "folds")
    repeated = table["repeat"].max() > 1
    first = table[table["repeat"] == 1]
    return View(
        Message("Performance in each fold: {entry}", entry=table["entry"].iloc[0]),
        defined(first if len(first) <= _MOST_FOLDS else first[:0], ["fold", "patients", *METRICS]),
        notes=[Message("These are the folds of the first repeat.")] if repeated else [],
        detail=True,
        name="folds",
    )

"""The results on how the model did with patients whom it had not seen."""

import numpy as np
import pandas as pd

from tcm_diag.data.table import few
from tcm_diag.messages import Message
from tcm_diag.report.table import number
from tcm_diag.report.wording import Wording
from tcm_diag.workflows.manuscript.paper import Paper, Part, estimate
from tcm_diag.workflows.performance.commonest import commonest

_WHERE = {"training": Message("In cross-validation"), "test": Message("In the validation set")}


def write_validation(paper: Paper, own: Part) -> None:
    words = paper.words
    paper.section("validation")
    paper.report(discrimination(words), paper.table(own, "labels"), *paper.figures(own, "roc"))
    if "predict" in paper.parts:
        _all_syndromes(paper, paper.parts["predict"])
    if not len(paper.parts["fit"].result["items"]):  # it has no cut-off or calibration to speak of
        return
    paper.report(_counts(words), paper.table(own, "counts", appendix=not words.is_of_one_outcome))
    if "crossval" in paper.parts:
        _each_fold(paper, paper.parts["crossval"])
    paper.report(_calibration(words), paper.table(own, "calibration"), *paper.figures(own, "calibration"))
    if "decision" in own.plans:
        paper.report(_decision(words), *paper.figures(own, "decision"))
    if "subgroups" in own.views:
        paper.section("subgroups")
        paper.report(_subgroups(own), paper.table(own, "subgroups"), *paper.figures(own, "subgroups", True))


def _sets(words: Wording) -> list[tuple[Message, pd.DataFrame]]:
    """Each set's rows for the labels that the tables show."""
    labels = words.result["labels"]
    return [
        (_WHERE[name], rows) for name, rows in commonest(labels).rows_of(labels).groupby("set", sort=False)
    ]


def _extremes(words: Wording, rows: pd.DataFrame, column: str) -> Message:
    """The lowest and highest of the labels' figures, and for the main ones whose they are."""
    if rows[column].isna().all():
        return Message("not estimable")
    low, high = (rows.loc[place] for place in (rows[column].idxmin(), rows[column].idxmax()))
    ends = {"low": number(column, float(low[column])), "high": number(column, float(high[column]))}
    if column not in ("auc", "slope"):
        return Message("from {low} to {high}", **ends)
    return Message(
        "from {low} ({first}) to {high} ({last})",
        first=words.title(low["label"]),
        last=words.title(high["label"]),
        **ends,
    )


def discrimination(words: Wording) -> list[Message]:
    sentences = []
    for where, rows in _sets(words):
        row = rows.iloc[0]
        if len(rows) > 1:
            figures = {name: _extremes(words, rows, name) for name in ("auc", "sensitivity", "specificity")}
            sentences.append(
                Message(
                    "{where}, the syndromes' AUCs ran {auc}, sensitivity {sensitivity}, and specificity "
                    "{specificity}.",
                    where=where,
                    **figures,
                )
            )
        else:
            figures = {name: estimate(row, name) for name in ("auc", "sensitivity", "specificity")}
            sentences.append(
                Message(
                    "{where}, the AUC was {auc}, sensitivity {sensitivity}, and specificity {specificity}.",
                    where=where,
                    **figures,
                )
            )
        if pd.notna(row.get("c_index")):
            sentences.append(Message("Harrell's C was {c}.", c=estimate(row, "c_index")))
        if len(weak := rows[rows["auc_low"] <= 0.5]):
            names = list(map(words.title, weak["label"]))
            sentences.append(
                Message("For {labels}, the AUC was not shown to be better than chance.", labels=few(names, 8))
            )
    if commonest(words.result["labels"]).notes:
        sentences.append(Message("These ranges leave out the rarer syndromes."))
    return sentences


def _counts(words: Wording) -> list[Message]:
    sentences = []
    for where, rows in _sets(words):
        if len(rows) > 1:
            ppv, npv = (_extremes(words, rows, name) for name in ("ppv", "npv"))
            sentences.append(
                Message(
                    "{where}, positive predictive values ran {ppv}, and negative ones {npv}.",
                    where=where,
                    ppv=ppv,
                    npv=npv,
                )
            )
        else:
            ppv, npv = (estimate(rows.iloc[0], name) for name in ("ppv", "npv"))
            sentences.append(
                Message(
                    "{where}, the positive predictive value was {ppv}, and the negative one {npv}.",
                    where=where,
                    ppv=ppv,
                    npv=npv,
                )
            )
    return sentences


def _all_syndromes(paper: Paper, part: Part) -> None:
    """The multi-label metrics of the validation set."""
    if (view := part.views.get("summary")) is not None:
        figures = {name: estimate(view.frame.iloc[0], name) for name in ("average_precision", "hamming_loss")}
        sentence = Message(
            "Over all the syndromes together, the validation set's average precision was "
            "{average_precision}, and its Hamming loss {hamming_loss}.",
            **figures,
        )
        paper.report(
            [sentence],
            paper.table(part, "summary", title=Message("All the syndromes together in the validation set")),
        )


def _each_fold(paper: Paper, part: Part) -> None:
    if (view := part.views.get("folds")) is not None and view.frame["auc"].notna().any():
        low, high = (number("auc", float(end)) for end in view.frame["auc"].agg(["min", "max"]))
        sentence = Message("The AUC of single folds ran from {low} to {high}.", low=low, high=high)
        paper.report(
            [sentence], paper.table(part, "folds", appendix=True), *paper.figures(part, "roc-folds", True)
        )


def _calibration(words: Wording) -> list[Message]:
    sentences = []
    for where, rows in _sets(words):
        if "slope" not in rows:
            continue
        if len(rows) > 1:
            slope, brier = (_extremes(words, rows, name) for name in ("slope", "brier"))
            sentences.append(
                Message(
                    "{where}, calibration slopes ran {slope}, and Brier scores {brier}.",
                    where=where,
                    slope=slope,
                    brier=brier,
                )
            )
        else:
            figures = {name: estimate(rows.iloc[0], name) for name in ("slope", "intercept", "brier")}
            sentences.append(
                Message(
                    "{where}, the calibration slope was {slope}, its intercept {intercept}, and the Brier "
                    "score {brier}.",
                    where=where,
                    **figures,
                )
            )
        faults = {
            Message("too extreme"): rows["slope_high"] < 1,
            Message("too close to the average"): rows["slope_low"] > 1,
            Message("too low on the whole"): rows["intercept_low"] > 0,
            Message("too high on the whole"): rows["intercept_high"] < 0,
        }
        for fault, found in faults.items():
            if (found := found & (rows["auc_low"] > 0.5)).any():
                names = list(map(words.title, rows["label"][found]))
                sentences.append(
                    Message("The probabilities of {labels} were {fault}.", labels=names, fault=fault)
                )
    return sentences


def _decision(words: Wording) -> list[Message]:
    """Where each curve is above both of the simple policies, without a break."""
    sentences = []
    for name, curve in words.result["decision"].groupby("set", sort=False):
        better = (curve["net_benefit"] > np.maximum(curve["treat_all"], 0) + 1e-3).to_numpy()
        edges = np.flatnonzero(np.diff(better, prepend=False, append=False)).reshape(-1, 2)
        if not len(edges) or np.ptp(longest := edges[np.diff(edges).argmax()]) < 3:
            sentences.append(
                Message(
                    "{where}, the model's net benefit was not steadily above treating all or none.",
                    where=_WHERE[name],
                )
            )
            continue
        low, high = curve["threshold"].iloc[[longest[0], longest[1] - 1]]
        sentences.append(
            Message(
                "{where}, the model's estimated net benefit was above treating all or none at thresholds "
                "from {low:.2f} to {high:.2f}.",
                where=_WHERE[name],
                low=low,
                high=high,
            )
        )
    return sentences


def _subgroups(own: Part) -> list[Message]:
    aucs = own.views["subgroups"].frame.get("auc", pd.Series(dtype=float)).dropna()
    if aucs.empty:
        return [Message("The subgroups were too small for their AUCs to be estimated.")]
    return [
        Message(
            "Across the subgroups, the AUC ran from {low:.3f} to {high:.3f}.", low=aucs.min(), high=aucs.max()
        ),
        Message("Differences between subgroups were not tested."),
    ]

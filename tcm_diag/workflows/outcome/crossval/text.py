"""What `crossval` says: its findings, methods and notes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.durations import duration
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.workflows.outcome.crossval.schemes import BOOTSTRAP, LOO, leading, scheme_title
from tcm_diag.workflows.outcome.methods import describe_grouping, describe_outcome_model, describe_risk_cutoff
from tcm_diag.workflows.performance.refitting import WIDENED
from tcm_diag.workflows.performance.text import describe_performance

_MOST_ITEMS_NAMED = 15


def findings(study: Study, tables: dict[str, pd.DataFrame], arguments: dict[str, Any]) -> list[Message]:
    scheme = leading(arguments["folds"])
    rows = {row["protocol"]: row for row in tables["summary"].to_dict("records") if row["folds"] == scheme}
    nested, rule = rows["nested"], arguments["cutoff"]
    found = [
        Message(
            "By {scheme}, the {model} model has an AUC of {auc}.",
            scheme=scheme_title(scheme),
            model=arguments["model"],
            auc=_estimate(nested, "auc"),
        )
    ]
    if "c_index" in nested:
        found.append(Message("Harrell's C is {c}.", c=_estimate(nested, "c_index")))
    found.append(
        Message(
            "At {cutoff}, sensitivity is {sensitivity}, specificity {specificity} and accuracy {accuracy}.",
            cutoff=Message("cut-offs chosen on the training patients")
            if isinstance(rule, str)
            else Message("a cut-off of {cutoff:g}", cutoff=rule),
            **{name: _estimate(nested, name) for name in ("sensitivity", "specificity", "accuracy")},
        )
    )
    found += _mean_risk(study, tables["out_of_fold"], scheme)
    if "paper" in rows:
        found.append(
            Message(
                "The paper's order of steps is optimistic: it gives an AUC of {auc:.3f} and a Youden's J of "
                "{youden:.3f}, against {nested_auc:.3f} and {nested_youden:.3f} when nested.",
                auc=rows["paper"]["auc"],
                youden=rows["paper"]["youden"],
                nested_auc=nested["auc"],
                nested_youden=nested["youden"],
            )
        )
    uses = tables["selection"]
    steady = uses["item"][(uses["folds"] == scheme) & (uses["protocol"] == "nested") & (uses["share"] >= 0.9)]
    if 0 < len(steady) <= _MOST_ITEMS_NAMED:
        found.append(Message("At least 90% of the fits use {items}.", items=steady.tolist()))
    return found


def _estimate(row: dict[Any, Any], name: str) -> str:
    value, low, high = (row[name + end] for end in ("", "_low", "_high"))
    if not low < high:
        return "–" if np.isnan(value) else f"{value:.3f}"
    return Message("{value:.3f} (95% CI {low:.3f} to {high:.3f})", value=value, low=low, high=high)


def _mean_risk(study: Study, tested: pd.DataFrame, scheme: str) -> list[Message]:
    """With follow-up, the event rate cannot be had by counting, so it is given beside the predictions."""
    if study.horizon is None or scheme == BOOTSTRAP:
        return []
    risks = tested["probability"][(tested["folds"] == scheme) & (tested["protocol"] == "nested")]
    return [
        Message(
            "By the horizon ({horizon}), the mean predicted risk is {predicted:.3f} and the observed risk "
            "{observed:.3f}.",
            horizon=duration(study.horizon, study.time_column),
            predicted=risks.mean(),
            observed=np.average(study.Y[:, 0], weights=study.weights),
        )
    ]


def methods(
    study: Study, arguments: dict[str, Any], settings: Settings, notes: Sequence[Message]
) -> list[Message]:
    """`notes` are those that the fits left."""
    model, names = arguments["model"], arguments["folds"]
    sentences = [
        *describe_outcome_model(model, study, settings, notes),
        describe_risk_cutoff(arguments["cutoff"]),
        Message(
            "The {model} model was assessed by {schemes}, with all of these steps redone on each training "
            "part.",
            model=model,
            schemes=list(map(scheme_title, names)),
        ),
        *describe_grouping(study),
    ]
    if set(names) - {LOO, BOOTSTRAP}:
        sentences.append(
            Message(
                "Splits were stratified by outcome (repeats: {repeats}), and figures are means over the test "
                "parts.",
                repeats=arguments["repeats"],
            )
        )
    if BOOTSTRAP in names:
        sentences.append(
            Message(
                "Optimism was estimated from {count} bootstrap resamples.",
                count=arguments["bootstraps"],
                cites=["Harrell 1996"],
            )
        )
    if names != [BOOTSTRAP]:
        sentences += describe_performance(study, cross_validated=True)
    sentences.append(WIDENED)
    if biased := [scheme_title(name) for name in names if name in (LOO, BOOTSTRAP)]:
        sentences.append(
            Message(
                "Since {schemes} can be biased, those intervals were extended to take in the ones from "
                "k-fold or hold-out validation.",
                schemes=biased,
            )
        )
    if arguments["protocol"] == "paper":
        sentences.append(
            Message(
                "For comparison only, the paper's protocol chose items on all patients and, except in the "
                "bootstrap, cut-offs on the test patients."
            )
            if isinstance(arguments["cutoff"], str)
            else Message("For comparison only, the paper's protocol chose items on all patients.")
        )
    return sentences


def notes(names: Sequence[str], tables: dict[str, pd.DataFrame]) -> list[Message]:
    found = []
    if LOO in names:
        found.append(
            Message(
                "Leave-one-out has pooled figures only, and a pooled AUC is biased low: it is 0 for a model "
                "with no items. Report the mean over folds."
            )
        )
    if BOOTSTRAP in names:
        found.append(
            Message(
                "The bootstrap removes only part of the optimism of a flexible model, or of a choice among "
                "many items. Where it is above cross-validation, trust cross-validation."
            )
        )
    if undefined := int(tables["folds"]["auc"].isna().sum()):
        found.append(
            Message(
                "Test folds with one outcome only: {count}. The figures that they cannot give are missing, "
                "and the means leave them out.",
                count=undefined,
            )
        )
    return found

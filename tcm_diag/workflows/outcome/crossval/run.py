"""`crossval`: how a model of one outcome does on patients that it has not seen (Liang et al.)."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.base import Learner
from tcm_diag.models.catalogue import learner
from tcm_diag.models.outcome import outcome_learner
from tcm_diag.models.regression.plain_logistic import fit_plain_logistic
from tcm_diag.models.screened import fit_on_items
from tcm_diag.options import FOLDS, Settings
from tcm_diag.result import Result
from tcm_diag.selection.univariate import screen_items
from tcm_diag.validation.loop import tally
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result, without_censored
from tcm_diag.workflows.outcome.crossval.schemes import BOOTSTRAP, HOLDOUT, LOO, Run, make_scheme, run_schemes
from tcm_diag.workflows.outcome.crossval.tables import METRICS, crossval_tables
from tcm_diag.workflows.outcome.shared import (
    giveaway_notes,
    horizon_methods,
    open_outcome,
    require_both_outcomes,
    selection_methods,
    unused_time_notes,
)
from tcm_diag.workflows.protocols import protocols_apart


def run(call: Call) -> Result:
    model, names, reading = call["model"], list(map(str, call["folds"])), call.reading
    learners, settings = {"nested": outcome_learner(model)}, replace(call.settings, jobs=call["jobs"])
    study = without_censored(open_outcome(call["data"], reading, settings))
    require_both_outcomes(study)

    schemes = [make_scheme(name, study, settings.seed, call["repeats"], call["bootstraps"]) for name in names]
    if call["protocol"] == "paper":
        learners["paper"] = _with_items_from_everyone(model, study.imputed(), settings)
    runs = run_schemes(study, schemes, learners, settings, call.progress)
    tables = crossval_tables(study, runs)

    arguments = call.recorded([model], folds=names)
    findings, methods = _findings(tables, names), horizon_methods(study) + _methods(arguments, settings)
    notes = giveaway_notes(tables["summary"]) + unused_time_notes(study, reading) + _notes(runs, tables)
    return make_result(call, study, arguments, protocols_apart(tables, "folds"), findings, methods, notes)


def _with_items_from_everyone(model: str, study: Study, settings: Settings) -> Learner:
    """The paper's order of steps: items are chosen once, and only the rest is refitted in each fold."""
    if model == "stepwise":
        return partial(fit_on_items, fit_plain_logistic, columns=learner(model)(study, settings).used)
    return partial(fit_on_items, learner(model), columns=screen_items(study, settings))


def _findings(tables: dict[str, pd.DataFrame], names: list[str]) -> list[Message]:
    # The usual ten folds lead if they ran, and leave-one-out only if nothing else did.
    leading = min(names, key=lambda name: (name != str(FOLDS.default), not name.isdecimal(), name == LOO))
    rows = tables["summary"].query("folds == @leading").set_index("protocol")
    nested = rows.loc["nested"]
    findings = [
        Message(
            "By {scheme}, the AUC is {auc:.3f}; at cut-offs chosen on the training patients, sensitivity is "
            "{sensitivity:.3f}, specificity {specificity:.3f} and accuracy {accuracy:.3f}.",
            scheme=_scheme_title(leading),
            **nested[METRICS],
        )
    ]
    if "paper" in rows.index:
        findings.append(
            Message(
                "The paper's order of steps is optimistic: it gives an AUC of {auc:.3f} and a Youden's J of "
                "{youden:.3f}, against {nested_auc:.3f} and {nested_youden:.3f} when nested.",
                **rows.loc["paper", ["auc", "youden"]],
                **nested[["auc", "youden"]].add_prefix("nested_"),
            )
        )
    steady = tables["selection"].query("folds == @leading and protocol == 'nested' and share >= 0.9")
    if 0 < len(steady) <= 15:
        findings.append(Message("At least 90% of the fits use {items}.", items=steady["item"].tolist()))
    return findings


def _scheme_title(name: str) -> Message:
    if name.isdecimal():
        return Message("{folds}-fold cross-validation", folds=name)
    return {
        LOO: Message("leave-one-out cross-validation"),
        HOLDOUT: Message("80/20 hold-out validation"),
        BOOTSTRAP: Message("bootstrap correction for optimism"),
    }[name]


def _methods(arguments: dict[str, Any], settings: Settings) -> list[Message]:
    model, names = arguments["model"], arguments["folds"]
    methods = [] if model == "prevalence" else selection_methods(settings, stepwise=model == "stepwise")
    methods.append(
        Message(
            "The {model} model was assessed by {schemes}. Imputation, the choice of items, the fit and the "
            "cut-off that maximises Youden's J were all redone on each training part.",
            model=model,
            schemes=[_scheme_title(name) for name in names],
        )
    )
    if set(names) - {LOO, BOOTSTRAP}:
        methods.append(
            Message(
                "Stratified splits were drawn with {repeats} seeds, and figures are means over folds with "
                "the standard error over seeds.",
                repeats=arguments["repeats"],
            )
        )
    if set(names) - {BOOTSTRAP}:
        methods.append(
            Message(
                "Pooled AUCs have 95% intervals by the method of DeLong et al. (1988).", cites=["DeLong 1988"]
            )
        )
    if BOOTSTRAP in names:
        methods.append(
            Message(
                "Optimism was estimated from {count} bootstrap resamples (Harrell et al. 1996).",
                count=arguments["bootstraps"],
                cites=["Harrell 1996"],
            )
        )
    if arguments["protocol"] == "paper":
        methods.append(
            Message(
                "For comparison only, the paper's protocol chose items on all patients and, except in the "
                "bootstrap, cut-offs on the test patients."
            )
        )
    return methods


def _notes(runs: list[Run], tables: dict[str, pd.DataFrame]) -> list[Message]:
    names, notes = {run.folds for run in runs}, []
    if LOO in names:
        notes.append(
            Message(
                "Leave-one-out has pooled figures only, and a pooled AUC is biased low: it is 0 for a model "
                "with no items. Report the mean over folds."
            )
        )
    if BOOTSTRAP in names:
        notes.append(
            Message(
                "The bootstrap removes only part of the optimism of a flexible model, or of a choice among "
                "many items. Where it is above cross-validation, trust cross-validation."
            )
        )
    if undefined := int(tables["folds"]["auc"].isna().sum()):
        notes.append(
            Message(
                "Test folds with one outcome only: {count}. The figures that they cannot give are missing, "
                "and the means leave them out.",
                count=undefined,
            )
        )
    return notes + tally([fit.notes for run in runs if run.protocol == "nested" for fit in run.tested])

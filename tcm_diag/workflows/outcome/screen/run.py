"""`screen`: the baseline table, the univariate screen and a stepwise logistic model of one outcome."""

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.roc import auc, delong_interval, diagnostic_rates, youden_cutoff
from tcm_diag.models.regression.stepwise import as_predictor, screen_and_search
from tcm_diag.options import Settings
from tcm_diag.result import Result
from tcm_diag.selection.design import Design
from tcm_diag.selection.stepwise import Stepwise, removal_tests
from tcm_diag.selection.univariate import named, screen_items, univariate_tests
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result
from tcm_diag.workflows.outcome.screen.baseline import baseline_table
from tcm_diag.workflows.outcome.screen.cox import cox_result
from tcm_diag.workflows.outcome.shared import (
    ENOUGH_EVENTS_PER_VARIABLE,
    giveaway_notes,
    open_outcome,
    rarer_count,
    ratio_columns,
    screen_cautions,
    selection_methods,
    unused_time_notes,
)

INTERCEPT = "(Intercept)"


def run(call: Call) -> Result:
    settings = call.settings
    study = open_outcome(call["data"], call.reading, settings)
    if study.horizon is not None:
        return cox_result(call, study)

    complete = study.imputed()
    found = screen_and_search(complete, settings)
    tables = {
        "univariate": _univariate_table(complete, settings),
        "model": _model_table(complete, found),
        "baseline": baseline_table(study, settings.seed),
        "steps": _steps_table(complete, found),
        "summary": _summary_table(complete, settings, found),
    }
    methods = selection_methods(settings, stepwise=True)
    if found.estimates.separated.any():
        methods.append(
            Message("Because of separation, the estimates are Firth's (1993).", cites=["Firth 1993"])
        )
    methods.append(Message("Odds ratios have 95% Wald intervals."))
    notes = [*found.notes, *_cautions(found, tables["summary"].iloc[0])]
    notes += (
        giveaway_notes(tables["summary"]) + screen_cautions(study) + unused_time_notes(study, call.reading)
    )
    return make_result(call, study, call.recorded(), tables, _findings(study, found, tables), methods, notes)


def _univariate_table(study: Study, settings: Settings) -> pd.DataFrame:
    tests = univariate_tests(study, settings.seed)
    return pd.DataFrame(
        {
            "item": study.item_names,
            "test": tests.test.tolist(),
            "statistic": tests.statistic,
            "p": tests.p,
            "df": tests.df,
            "passed": np.isin(np.arange(len(study.items)), screen_items(study, settings)),
            "skips_screen": named(study, settings.candidates + settings.keep),
        }
    )


def _model_table(study: Study, found: Stepwise) -> pd.DataFrame:
    items, levels, references = zip((INTERCEPT, None, None), *found.design.terms(study), strict=True)
    ratios = ratio_columns(found.estimates.coefficients, found.estimates.standard_errors)
    item_p = removal_tests(study, found.design)
    table = pd.DataFrame({"item": items, "level": levels, **ratios, "reference": references})
    table.loc[0, ["ratio", "low", "high"]] = np.nan  # the intercept is no ratio
    return table.assign(
        item_p=[np.nan, *(item_p[item] for item in found.design.items)], separated=found.estimates.separated
    )


def _steps_table(study: Study, found: Stepwise) -> pd.DataFrame:
    rows = [
        (number, "enter" if step.entered else "remove", study.items[step.item].name, *step[2:], step.p)
        for number, step in enumerate(found.steps, 1)
    ]
    return pd.DataFrame(rows, columns=["step", "action", "item", "statistic", "df", "p"])


def _summary_table(study: Study, settings: Settings, found: Stepwise) -> pd.DataFrame:
    """Events per variable, and how the model does on the patients that it was built on."""
    y, scores = study.Y[:, 0], as_predictor(found, study).predict(study.X)[:, 0]
    offered = len(Design.of(study).with_items(screen_items(study, settings)))
    cutoff, (low, high) = youden_cutoff(y, scores), delong_interval(y, scores)
    summary = {
        "patients": len(study),
        "events": int(y.sum()),
        "variables": len(found.design),
        "events_per_variable": rarer_count(study) / (len(found.design) or np.nan),
        "events_per_candidate": rarer_count(study) / (offered or np.nan),
        "auc": auc(y, scores),
        "auc_low": low,
        "auc_high": high,
        "cutoff": cutoff,
    }
    return pd.DataFrame([summary | diagnostic_rates(y, scores >= cutoff)])


def _findings(study: Study, found: Stepwise, tables: dict[str, pd.DataFrame]) -> list[Message]:
    summary = tables["summary"].iloc[0]
    findings = [
        Message(
            "{events} of {patients} patients have {outcome}; {passed} of {items} items are candidates.",
            events=int(study.Y.sum()),
            patients=len(study),
            outcome=study.labels[0],
            passed=int(tables["univariate"]["passed"].sum()),
            items=len(study.items),
        )
    ]
    if not len(found.design):
        return [*findings, Message("The model holds no item.")]
    return [
        *findings,
        Message(
            "The model holds {items}, with {events:.1f} events per variable.",
            items=list(dict.fromkeys(tables["model"]["item"][1:])),
            events=summary["events_per_variable"],
        ),
        Message(
            "Its AUC on these same patients is {auc:.3f}, which is optimistic, as are p values after "
            "selection; crossval gives the figure for new patients.",
            auc=summary["auc"],
        ),
    ]


def _cautions(found: Stepwise, summary: pd.Series) -> list[Message]:
    cautions = []
    if summary["events_per_candidate"] < ENOUGH_EVENTS_PER_VARIABLE:
        cautions.append(
            Message(
                "There are {events:.1f} events for each variable offered to the stepwise search. Below "
                "{enough}, the choice of items is unstable and odds ratios are exaggerated.",
                events=summary["events_per_candidate"],
                enough=ENOUGH_EVENTS_PER_VARIABLE,
            )
        )
    if found.estimates.separated.any():
        cautions.append(
            Message("Wald intervals are unreliable for a separated item. Judge it by its likelihood-ratio p.")
        )
    return cautions

"""`screen` with a follow-up time: Cox tables and a check of proportional hazards."""

import numpy as np
import pandas as pd

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.result import Result
from tcm_diag.selection.cox import STAY_LEVEL, CoxFit, CoxScreen, RatioTest, cox_screen
from tcm_diag.selection.hazards import proportional_hazards
from tcm_diag.selection.univariate import SCREEN_LEVEL
from tcm_diag.workflows.command import Call
from tcm_diag.workflows.common import make_result
from tcm_diag.workflows.outcome.screen.baseline import baseline_table
from tcm_diag.workflows.outcome.shared import (
    ENOUGH_EVENTS_PER_VARIABLE,
    exemption_methods,
    ratio_columns,
    screen_cautions,
)

_UNTESTED = RatioTest(np.nan, 0)


def cox_result(call: Call, study: Study) -> Result:
    """The study has one outcome and its follow-up, and keeps its censored patients."""
    if not study.Y.any():
        raise InputError("A Cox model needs events, and there are none. Give a later --horizon.")
    complete, settings = study.imputed(), call.settings
    found = cox_screen(complete, settings)
    hazards = _hazards(complete, found)
    tables = {
        "univariate": _univariate(complete, found),
        "model": _model(complete, found),
        "unadjusted": _terms(complete, found, list(found.alone.values())),
        "hazards": hazards,
        "baseline": baseline_table(study.take(~study.censored), settings.seed),
    }
    methods = [
        *describe_cox_screen(study, settings),
        Message(
            "Proportional hazards were checked by score tests on Kaplan-Meier time (Grambsch and Therneau "
            "1994).",
            cites=["Grambsch 1994"],
        ),
    ]
    notes = found.notes + screen_cautions(study)
    return make_result(call, study, call.recorded(), tables, _findings(study, found, hazards), methods, notes)


def describe_cox_screen(study: Study, settings: Settings) -> list[Message]:
    sentence = Message(
        "Items were screened by Cox regression, censored patients included, with follow-up cut at "
        "{horizon:g} and {ties} ties: those with a likelihood-ratio p below {enter:g} alone entered one "
        "multivariable model, and those with p below {stay:g} there were kept.",
        horizon=study.horizon,
        ties=settings.ties.title(),
        enter=SCREEN_LEVEL,
        stay=STAY_LEVEL,
    )
    return [sentence, *exemption_methods(settings)]


def _univariate(study: Study, found: CoxScreen) -> pd.DataFrame:
    rows = []
    for place, item in enumerate(study.items):
        test = found.univariate.get(place, _UNTESTED)
        name = "likelihood-ratio" if test.df else "none"
        rows.append((item.name, name, test.statistic, test.p, test.df or np.nan, place in found.entered))
    return pd.DataFrame(rows, columns=["item", "test", "statistic", "p", "df", "passed"])


def _model(study: Study, found: CoxScreen) -> pd.DataFrame:
    """Every item that entered. `p` is the term's Wald test; the likelihood ratio `item_p` decides."""
    owners = found.data.design.items[found.model.columns]
    item_p = np.array([found.removal.get(item, _UNTESTED).p for item in owners.tolist()])
    return _terms(study, found, [found.model]).assign(item_p=item_p, kept=np.isin(owners, found.kept))


def _terms(study: Study, found: CoxScreen, fits: list[CoxFit]) -> pd.DataFrame:
    design = found.data.design.take(np.array([column for fit in fits for column in fit.columns], int))
    coef, se = np.hstack([np.empty((2, 0)), *(np.array(found.data.estimates(fit)) for fit in fits)])
    table = pd.DataFrame(design.terms(study), columns=["item", "level", "reference"])
    return table[["item", "level"]].assign(**ratio_columns(coef, se), reference=table["reference"])


def _hazards(study: Study, found: CoxScreen) -> pd.DataFrame:
    """The row of the whole model has no item."""
    tests = proportional_hazards(found.data, found.model) if found.removal else {}
    rows = [
        (None if item is None else study.items[item].name, test.statistic, test.df, test.p, item is None)
        for item, test in tests.items()
    ]
    return pd.DataFrame(rows, columns=["item", "statistic", "df", "p", "overall"])


def _findings(study: Study, found: CoxScreen, hazards: pd.DataFrame) -> list[Message]:
    events, terms = int(study.Y.sum()), len(found.model.columns)
    if not terms:
        return [Message("With {events} events, no item passed the univariate Cox screen.", events=events)]
    kept = [study.items[item].name for item in found.kept]
    findings = [
        Message("The multivariable Cox model kept {items}.", items=kept)
        if kept
        else Message("The multivariable Cox model kept no item."),
        Message(
            "It has {events} events for {terms} terms ({each:.1f} each; {wanted} or more is usual). Its "
            "ratios and p values are optimistic, because the same patients chose the items.",
            events=events,
            terms=terms,
            each=events / terms,
            wanted=ENOUGH_EVENTS_PER_VARIABLE,
        ),
    ]
    if drifting := hazards["item"][hazards["p"] < 0.05].dropna().tolist():
        findings.append(
            Message(
                "Hazards may not be proportional for {items} (p < 0.05): read their ratios as averages over "
                "time.",
                items=drifting,
            )
        )
    return findings

"""The tables of `screen`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tcm_diag.arrays import Bools, Ints
from tcm_diag.data.item import Item
from tcm_diag.data.study import Study
from tcm_diag.metrics.concordance import harrell_c
from tcm_diag.metrics.cutoffs import youden_cutoff
from tcm_diag.metrics.diagnosis import diagnostic_rates
from tcm_diag.metrics.roc import auc_interval
from tcm_diag.models.regression.linear import CoxRisk, Linear
from tcm_diag.options import Settings
from tcm_diag.report.codes import INTERCEPT
from tcm_diag.selection.choice import Selection
from tcm_diag.selection.cox import CoxScreen
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.likelihoods import Likelihood
from tcm_diag.selection.fitting.ratios import Ratios, each_alone, ratios
from tcm_diag.selection.fitting.regression import Fits, Regression
from tcm_diag.selection.hazards import proportional_hazards
from tcm_diag.selection.stepwise import Stepwise
from tcm_diag.selection.univariate import named, univariate_tests


def univariate_table(study: Study, found: Selection, settings: Settings) -> pd.DataFrame:
    tests = found.tests
    return pd.DataFrame(
        {
            "item": study.item_names,
            "test": tests.test.tolist(),
            "statistic": tests.statistic,
            "p": tests.p,
            "df": tests.df,
            "passed": np.isin(np.arange(len(study.items)), found.offered),
            "skips_screen": named(study, settings.candidates + settings.keep),
            "patients": _patients_among(study, ~np.isnan(study.X)),
        }
    )


def unadjusted_table(study: Study, outcome: Likelihood, design: Design) -> pd.DataFrame:
    """Each item as the only one in a model, among the patients who answered it."""
    first, parts, terms = int(outcome.has_intercept), [np.empty((len(Ratios._fields), 0))], []
    for regression in each_alone(study, outcome, design):
        columns = regression.independent(np.arange(len(regression.owners)))
        if len(columns) > first:
            model = regression.finite(regression.fit(columns))
            parts.append(np.array(ratios(regression, model, first)))
            terms += regression.design_of(columns).terms(study)
    return _terms_table(terms, Ratios(*np.hstack(parts)))


def model_table(study: Study, regression: Regression, model: Fits) -> pd.DataFrame:
    """A term's `p` is its own; `item_p` is the likelihood ratio of its whole item, which decides."""
    has_intercept, terms = (
        regression.likelihood.has_intercept,
        regression.design_of(model.columns).terms(study),
    )
    figures = ratios(regression, regression.finite(model))
    table = _terms_table([(INTERCEPT, None, None)] * has_intercept + terms, figures)
    if has_intercept:
        table.loc[0, ["ratio", "low", "high"]] = np.nan  # the intercept is no ratio
    item_p = {item: test.p for item, test in regression.removal_tests(model).items()}
    return table.assign(item_p=[item_p.get(item, np.nan) for item in regression.owners[model.columns]])


def steps_table(study: Study, found: Stepwise) -> pd.DataFrame:
    rows = [
        (number, "enter" if entered else "remove", study.items[item].name, test.statistic, test.df, test.p)
        for number, (item, entered, test) in enumerate(found.steps, 1)
    ]
    return pd.DataFrame(rows, columns=["step", "action", "item", "statistic", "df", "p"])


def hazards_table(study: Study, found: CoxScreen) -> pd.DataFrame:
    """The row of the whole model has no item."""
    model = found.near
    tests = proportional_hazards(found.regression, model) if len(model.columns) and model.converged else {}
    rows = [
        (None if item is None else study.items[item].name, test.statistic, test.df, test.p, item is None)
        for item, test in tests.items()
    ]
    return pd.DataFrame(rows, columns=["item", "statistic", "df", "p", "overall"])


def missing_table(study: Study, seed: int) -> pd.DataFrame:
    """For each item with gaps: their number and share by outcome, and whether the shares differ."""
    gappy = np.flatnonzero(np.isnan(study.X).any(axis=0))
    gaps, names = np.isnan(study.X[:, gappy]), [study.items[item].name for item in gappy]
    marks = tuple(Item(name, "binary", (0.0, 1.0)) for name in names)
    tests = univariate_tests(replace(study, X=gaps.astype(float), items=marks, weights=None), seed)
    table = pd.DataFrame({"item": names, "missing": gaps.sum(axis=0), "share": gaps.mean(axis=0)})
    for side, rows in {
        "with_label": study.Y[:, 0],
        "without_label": ~study.Y[:, 0] & ~study.censored,
    }.items():
        table[f"{side}_count"] = gaps[rows].sum(axis=0)
        table[side] = table[f"{side}_count"] / (rows.sum() or np.nan)
    return table.assign(test=tests.test.tolist(), statistic=tests.statistic, p=tests.p)


def summary_table(study: Study, found: Selection, outcome: Likelihood, model: Linear) -> pd.DataFrame:
    """Events per variable, and how the shrunk model does on the patients that it was built on."""
    y, scores = study.Y[:, 0], model.predict(study.X)[:, 0]
    summary = {
        "patients": study.n_patients,
        "records": len(study),
        "events": int(_patients_among(study, study.Y)[0]),
        "variables": len(found.design),
        "events_per_variable": outcome.rarer_count / (len(found.design) or np.nan),
        "events_per_candidate": outcome.rarer_count / (len(found.regression.design) or np.nan),
        "shrinkage": model.shrinkage,
    }
    if isinstance(model, CoxRisk):
        assert study.time is not None
        summary["c_index"] = harrell_c(study.time, y, scores).value
    summary |= zip(
        ("auc", "auc_low", "auc_high"), auc_interval(y, scores, study.weights, study.patients), strict=True
    )
    cutoff = youden_cutoff(y, scores, study.weights)
    return pd.DataFrame([summary | {"cutoff": cutoff} | diagnostic_rates(y, scores >= cutoff, study.weights)])


def _terms_table(terms: list[tuple[str, str | None, str | None]], figures: Ratios) -> pd.DataFrame:
    names = pd.DataFrame(terms, columns=["item", "level", "reference"])
    table = names[["item", "level"]].assign(**figures._asdict(), reference=names["reference"])
    return table.astype({"separated": bool})


def _patients_among(study: Study, marked: Bools) -> Ints:
    """For each column, the patients who have a marked row."""
    if study.patients is None:
        return marked.sum(axis=0)
    order = np.argsort(study.patients, kind="stable")
    firsts = np.flatnonzero(np.diff(study.patients[order], prepend=-1))
    return np.logical_or.reduceat(marked[order], firsts).sum(axis=0)

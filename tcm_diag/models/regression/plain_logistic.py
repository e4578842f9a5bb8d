"""Logistic regression with no penalty, as the lymphoma study used it; Firth's if there is separation."""

import numpy as np

from tcm_diag.data.study import Study
from tcm_diag.models.base import Predictor, fit_each_label
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.models.regression.linear import Linear
from tcm_diag.models.scaling import Scaling, nothing_to_learn
from tcm_diag.selection.firth import estimate_notes, finite_estimates, independent_columns
from tcm_diag.settings import Settings


def fit_plain_logistic(study: Study, settings: Settings) -> Predictor:
    return fit_each_label(_fit_one_label, study, settings)


def _fit_one_label(study: Study, settings: Settings) -> Predictor:
    if nothing_to_learn(study):
        return fit_prevalence(study, settings)
    scaling, ones = Scaling.standard(study), np.ones(len(study))
    columns = np.vstack([ones, scaling.columns(study.X)])
    independent = independent_columns(columns)
    fit = finite_estimates(
        columns[independent], study.Y[:, 0].astype(float), ones, np.zeros(independent.sum())
    )
    kept = independent[1:]
    coefficients = fit.coefficients[1:] / scaling.units[kept]
    intercept = float(fit.coefficients[0] - coefficients @ scaling.origins[kept])
    design = scaling.design.take(kept)
    return Linear(design, intercept, coefficients, notes=tuple(estimate_notes(study, design, fit)))

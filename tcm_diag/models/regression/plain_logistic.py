"""Logistic regression with no penalty, as the lymphoma study used it; Firth's if there is separation."""

import numpy as np

from tcm_diag.data.study import Study
from tcm_diag.models.base import Predictor, fit_each_label
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.models.regression.linear import Linear
from tcm_diag.options import Settings
from tcm_diag.selection.choice import estimate_notes
from tcm_diag.selection.design import Design
from tcm_diag.selection.fitting.likelihoods import Logistic
from tcm_diag.selection.fitting.regression import Regression


def fit_plain_logistic(study: Study, settings: Settings) -> Predictor:
    """It reports no tests, so a missing answer counts as the mean in training, as it does in prediction."""
    return fit_each_label(_fit_one_label, study, settings)


def _fit_one_label(study: Study, settings: Settings) -> Predictor:
    whole, outcome = Design.of(study), Logistic.of(study)
    if not outcome.rarer_count or not len(whole):
        return fit_prevalence(study, settings)
    means = whole.means(study)
    centred = (whole.filled(study.X, means) - means).T.take(outcome.rows, axis=1)
    regression = Regression.of_sets(outcome, whole, centred[None])
    fit = regression.finite(regression.fit(regression.independent(np.arange(len(whole) + 1))))
    coefficients, means = regression.coefficients(fit), means[fit.columns[1:] - 1]
    intercept, notes = coefficients[0] - coefficients[1:] @ means, estimate_notes(study, regression, fit)
    return Linear(
        regression.design_of(fit.columns), float(intercept), coefficients[1:], means, notes=tuple(notes)
    )

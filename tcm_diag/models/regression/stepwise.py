"""The tuberculosis study's model (Liang et al.): a univariate screen, then stepwise logistic regression."""

from dataclasses import replace

from tcm_diag.data.study import Study
from tcm_diag.models.base import Predictor, fit_each_label
from tcm_diag.models.regression.linear import Linear
from tcm_diag.selection.stepwise import Stepwise, stepwise
from tcm_diag.selection.univariate import named, screen_items
from tcm_diag.settings import Settings


def fit_stepwise(study: Study, settings: Settings) -> Predictor:
    if len(study.labels) > 1:
        return fit_each_label(fit_stepwise, study, settings)
    return as_predictor(screen_and_search(study, settings), study)


def screen_and_search(study: Study, settings: Settings) -> Stepwise:
    return stepwise(study, screen_items(study, settings), named(study, settings.keep))


def as_predictor(found: Stepwise, study: Study) -> Linear:
    """The model that the search found. A logistic model's fitted scores will do to choose a cut-off."""
    coefficients = found.estimates.coefficients
    means = found.design.means(study)
    model = Linear(found.design, float(coefficients[0]), coefficients[1:], means, notes=tuple(found.notes))
    return replace(model, training_scores=model.predict(study.X))

"""The tuberculosis study's model (Liang et al.): a univariate screen, then stepwise logistic regression."""

from tcm_diag.data.study import Study
from tcm_diag.models.base import Predictor, fit_each_label
from tcm_diag.models.regression.shrinkage import shrunk
from tcm_diag.options import Settings
from tcm_diag.selection.stepwise import stepwise


def fit_stepwise(study: Study, settings: Settings) -> Predictor:
    if len(study.labels) > 1:
        return fit_each_label(fit_stepwise, study, settings)
    return shrunk(study, stepwise(study, settings))

"""How much a model's figures hang on the luck of its own fit, which test patients alone cannot show."""

from collections.abc import Sequence

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.diagnosis import diagnostic_rates
from tcm_diag.metrics.roc import auc
from tcm_diag.models.base import Predictor

WIDENED = Message(
    "To allow for the uncertainty of the model and its cut-off, each interval was widened by the variance of "
    "that figure between the models fitted to different training parts."
)


def in_training(predictor: Predictor, cutoffs: Floats | float, train: Study) -> dict[str, Floats]:
    """Each label's figures on the scores that chose its cut-off."""
    free = predictor.training_scores
    scores = predictor.predict(train.X) if free is None else free
    areas = np.array([auc(y, p, train.weights) for y, p in zip(train.Y.T, scores.T, strict=True)])
    return diagnostic_rates(train.Y, scores >= cutoffs, train.weights) | {"auc": areas}


def fitting_variance(parts: Sequence[dict[str, Floats]], whole: dict[str, Floats]) -> dict[str, Floats]:
    """How each figure of `in_training` varies between the fits, whose training patients are mostly shared.

    The model of all patients is the one that will be used, so it counts in full if it is further out.
    """
    figures = np.ma.masked_invalid([list(fit.values()) for fit in [*parts, whole]])
    variances = np.ma.maximum(figures.var(axis=0, ddof=1), (figures[-1] - figures.mean(axis=0)) ** 2)
    found = dict(zip(whole, variances.filled(0), strict=True))
    return found | {"c_index": found["auc"]}

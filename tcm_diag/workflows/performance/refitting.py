"""How much a model's figures hang on the luck of its own fit, which test patients alone cannot show."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.metrics.diagnosis import diagnostic_rates, kappa
from tcm_diag.metrics.roc import auc
from tcm_diag.models.base import Learner, Predictor
from tcm_diag.models.cutoffs import fit_with_cutoffs
from tcm_diag.options import Settings

WIDENED = Message(
    "To allow for the uncertainty of the model and its cut-off, each interval was widened by the variance of "
    "that figure between the models fitted to different training parts."
)


class FoldFit(NamedTuple):
    scores: Floats  # (test patients, labels)
    cutoffs: Floats
    in_training: dict[str, Floats]
    notes: tuple[Message, ...] = ()


def fit_fold(learner: Learner, settings: Settings, rule: str | float, train: Study, test: Floats) -> FoldFit:
    fitted, cutoffs = fit_with_cutoffs(learner, train, settings, rule)
    return FoldFit(fitted.predict(test), cutoffs, in_training(fitted, cutoffs, train), fitted.notes)


def in_training(predictor: Predictor, cutoffs: Floats | float, train: Study) -> dict[str, Floats]:
    """Each label's figures on the scores that chose its cut-off."""
    free = predictor.training_scores
    return training_figures(train, predictor.predict(train.X) if free is None else free, cutoffs)


def training_figures(train: Study, scores: Floats, cutoffs: Floats | float) -> dict[str, Floats]:
    diagnoses = train.Y, scores >= cutoffs, train.weights
    return diagnostic_rates(*diagnoses) | {
        "kappa": kappa(*diagnoses),
        "auc": auc(train.Y, scores, train.weights),
    }


def fitting_variance(
    parts: Sequence[dict[str, Floats]], whole: dict[str, Floats] | None = None
) -> dict[str, Floats]:
    """How each figure of `in_training` varies between the fits, whose training patients are mostly shared.

    The model of all patients is the one that will be used, so it counts in full if it is further out.
    """
    figures = np.ma.masked_invalid([list(fit.values()) for fit in [*parts, whole] if fit])
    variances = figures.var(axis=0, ddof=1)
    if whole:
        variances = np.ma.maximum(variances, (figures[-1] - figures.mean(axis=0)) ** 2)
    found = dict(zip(parts[0], variances.filled(0), strict=True))
    return found | {"c_index": found["auc"]}

"""Ridge logistic regression, with each label's penalty chosen by cross-validation on the training rows."""

import numpy as np
from scipy.special import expit

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.base import EachLabel, Predictor, side_by_side
from tcm_diag.models.regression.linear import Linear
from tcm_diag.models.regression.ridge import RidgePath
from tcm_diag.models.scaling import Scaling
from tcm_diag.options import Settings
from tcm_diag.validation.splits import inner_folds

_PENALTIES = 10 ** np.arange(3, -2.1, -0.5)  # on items scaled to [0, 1]
_TOLERANCE = 1e-3


def fit_logistic(study: Study, settings: Settings) -> EachLabel:
    scaling = Scaling.unit_range(study)
    means = scaling.design.means(study)
    table = (scaling.design.filled(study.X, means) - scaling.origins) / scaling.units
    weights = np.ones((len(study), 1)) if study.weights is None else study.weights[:, None]
    # Each label is fitted without each inner fold in turn, and last on everyone.
    splits = inner_folds(study, settings.seed)
    fold = np.empty(len(study), int)
    for split in splits:
        fold[split.test] = split.fold - 1
    n_fits, n_labels = len(splits) + 1, len(study.labels)
    included = weights * (fold[:, None] != np.arange(n_fits))
    path = RidgePath(table, np.tile(study.Y, n_fits), included.repeat(n_labels, axis=1))

    least_loss, stale = np.full(n_labels, np.inf), np.zeros(n_labels, int)
    parts: dict[int, Predictor] = {}
    for penalty in _PENALTIES:
        converged = path.solve(penalty, _TOLERANCE)
        held_out = path.logits.reshape(len(study), n_fits, n_labels)[np.arange(len(study)), fold]
        loss = (weights * np.logaddexp(0, np.where(study.Y, -held_out, held_out))).sum(axis=0)
        coefficients, intercepts = (
            path.coefficients[:, -n_labels:].T / scaling.units,
            path.intercepts[-n_labels:],
        )
        for label in np.flatnonzero(loss < least_loss).tolist():
            parts[label] = Linear(
                scaling.design,
                float(intercepts[label] - coefficients[label] @ scaling.origins),
                coefficients[label],
                means,
                training_scores=expit(held_out[:, [label]]),
                notes=() if converged else (Message("The penalised logistic model did not converge."),),
            )
        least_loss, stale = np.minimum(loss, least_loss), np.where(loss < least_loss, 0, stale + 1)
        if stale.all():
            break
    return side_by_side(study, [parts[label] for label in range(n_labels)])

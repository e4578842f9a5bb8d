"""Which answers raised a patient's probabilities, and which lowered them."""

from functools import partial

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.models.base import EachLabel
from tcm_diag.models.model import Model
from tcm_diag.parallel import Progress, run_all


def answer_effects(model: Model, answers: Floats, jobs: int | None, progress: Progress | None) -> Floats:
    """(patient, label, item): the probability, less its mean over the training answers to that item.

    An answer that was not given has no effect.
    """
    X = model.widened(answers)
    work = partial(_item_effects, model, X, model.predictor.predict(X))
    effects = np.zeros((len(X), len(model.labels), len(model.items)))
    for item, own in enumerate(run_all(work, range(len(model.items)), jobs, progress)):
        effects[:, :, item] = np.where(np.isnan(answers[:, [item]]), 0, own)
    return effects


def _item_effects(model: Model, X: Floats, actual: Floats, item: int) -> Floats:
    whole, (values, shares) = model.predictor, model.usual[item]
    column = whole.used[item]
    patients, other = np.nonzero(X[:, [column]] != values)
    changed, scores = X[patients], actual[patients]
    changed[:, column] = values[other]
    if len(changed) and isinstance(whole, EachLabel):  # most labels do not read the item
        for label in (label for label, part in enumerate(whole.parts) if column in part.used):
            scores[:, [label]] = whole.parts[label].predict(changed)
    elif len(changed):
        scores = whole.predict(changed)
    effects = np.zeros(actual.shape)
    np.add.at(effects, patients, shares[other, None] * (actual[patients] - scores))
    return effects

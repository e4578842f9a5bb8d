"""Which answers raised a patient's probabilities, and which lowered them."""

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.models.base import EachLabel, Predictor
from tcm_diag.models.model import Model


def answer_effects(model: Model, answers: Floats) -> Floats:
    """(patient, label, item): the probability, less its mean over the training answers to that item.

    An answer that was not given has no effect.
    """
    X, whole = model.widened(answers), model.predictor
    usual = dict(zip(whole.used.tolist(), model.usual, strict=True))
    parts = whole.parts if isinstance(whole, EachLabel) else [whole]
    effects = np.concatenate([_effects(part, X, usual) for part in parts], axis=1)
    return np.where(np.isnan(answers)[:, None], 0, effects)


def _effects(predictor: Predictor, X: Floats, usual: dict[int, Floats]) -> Floats:
    actual, used = predictor.predict(X), set(predictor.used.tolist())
    effects = np.zeros((*actual.shape, len(usual)))
    for place, (column, (values, shares)) in enumerate(usual.items()):
        if column in used:
            patients, other = np.nonzero(X[:, [column]] != values)
            changed = X[patients]
            changed[:, column] = values[other]
            if len(changed):
                gaps = shares[other, None] * (actual[patients] - predictor.predict(changed))
                np.add.at(effects[:, :, place], patients, gaps)
    return effects

"""Which answers raised a patient's probabilities, and which lowered them."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.models.base import EachLabel, Filled, Predictor
from tcm_diag.models.model import Model
from tcm_diag.models.neighbours.real_tuned import TunedNeighbours
from tcm_diag.parallel import Progress, run_all

_PATIENTS_AT_ONCE = 5000

# (patients, their rows with one column changed, that column) -> their new scores
Rescore: TypeAlias = Callable[[Ints, Floats, int], Floats]


def answer_effects(model: Model, answers: Floats, jobs: int | None, progress: Progress | None) -> Floats:
    """(patient, label, item): the probability, less its mean over the training answers to that item.

    An answer that was not given has no effect.
    """
    X = model.widened(answers)
    work = partial(_item_effects, model, X, *_scored(model.predictor, X))
    effects = np.zeros((len(X), len(model.labels), len(model.items)))
    for item, own in enumerate(run_all(work, range(len(model.items)), jobs, progress)):
        effects[:, :, item] = np.where(np.isnan(answers[:, [item]]), 0, own)
    return effects


def _item_effects(model: Model, X: Floats, actual: Floats, rescore: Rescore, item: int) -> Floats:
    column, (values, shares) = model.predictor.used[item], model.usual[item]
    effects = np.zeros(actual.shape)
    for start in range(0, len(X), _PATIENTS_AT_ONCE):
        patients, other = np.nonzero(X[start : start + _PATIENTS_AT_ONCE, [column]] != values)
        patients += start
        changed = X[patients]
        changed[:, column] = values[other]
        if len(patients):
            np.add.at(
                effects,
                patients,
                shares[other, None] * (actual[patients] - rescore(patients, changed, column)),
            )
    return effects


def _scored(predictor: Predictor, X: Floats) -> tuple[Floats, Rescore]:
    """The scores, and a way to get them anew that repeats only the work that reads the changed column."""
    if isinstance(predictor, Filled):
        scores, rescore = _scored(predictor.model, predictor.filled(X))
        return scores, partial(_filled_anew, predictor, rescore)
    if isinstance(predictor, EachLabel):
        parts = [_scored(part, X) for part in predictor.parts]
        return np.hstack([scores for scores, _ in parts]), partial(_labels_anew, predictor, parts)
    if isinstance(predictor, TunedNeighbours):
        logits = predictor.logits_by_size(X)
        return predictor.risk(logits), partial(_larger_sizes_anew, predictor, logits)
    return predictor.predict(X), partial(_all_anew, predictor)


def _all_anew(predictor: Predictor, patients: Ints, changed: Floats, column: int) -> Floats:
    return predictor.predict(changed)


def _filled_anew(predictor: Filled, rescore: Rescore, patients: Ints, changed: Floats, column: int) -> Floats:
    return rescore(patients, predictor.filled(changed), column)


def _labels_anew(
    predictor: EachLabel, parts: list[tuple[Floats, Rescore]], patients: Ints, changed: Floats, column: int
) -> Floats:
    return np.hstack(
        [
            rescore(patients, changed, column) if column in part.used else scores[patients]
            for part, (scores, rescore) in zip(predictor.parts, parts, strict=True)
        ]
    )


def _larger_sizes_anew(
    predictor: TunedNeighbours, logits: Floats, patients: Ints, changed: Floats, column: int
) -> Floats:
    smallest = int(predictor.sizes.searchsorted(predictor.patterns.columns.tolist().index(column), "right"))
    return predictor.risk(
        np.hstack([logits[patients, :smallest], predictor.logits_by_size(changed, smallest)])
    )

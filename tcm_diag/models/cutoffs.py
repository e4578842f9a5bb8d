"""A fitted model's cut-offs, learned from training scores that overfitting cannot flatter."""

from dataclasses import replace

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.metrics.cutoffs import EVEN_ODDS, choose_cutoff, fixed_cutoff
from tcm_diag.models.base import Learner, Predictor, held_out_scores
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import weighted

# Holding a patient out moves their score by about 1 / patients. If the scores vary little more than that, a
# cut-off on the held-out ones can lie above all that the model itself gives, and its own scores are used.
_FLAT = 10


def fit_with_cutoffs(
    learner: Learner, study: Study, settings: Settings, rule: str | float
) -> tuple[Predictor, Floats]:
    """The fitted model, and a cut-off for each label by `rule`: `prevalence`, `youden` or a probability.

    The model is refitted in inner folds only if it left no training scores, and then it keeps those.
    """
    study = weighted(study)
    fitted = learner(study, settings)
    labels = range(len(study.labels))
    is_learned = isinstance(rule, str)
    fixed = EVEN_ODDS if isinstance(rule, str) else rule
    cutoffs = np.array([fixed_cutoff(fixed, fitted.cutoff_choices(label)) for label in labels], float)
    # A model that reads no item has nothing to rank, though its held-out scores may vary.
    if varying := [label for label in labels if is_learned and len(fitted.used_for(label))]:
        scores = held_out_scores(learner, fitted, study, settings)
        fitted = replace(fitted, training_scores=scores)
        cutoffs[varying] = [_chosen(rule, fitted, study, scores, label) for label in varying]
        flat = [label for label in varying if scores[:, label].std() < _FLAT / len(study)]
        if flat and rule == "prevalence":
            own = fitted.predict(study.X)
            for label in flat:
                if _is_one_sided(own[:, label] >= cutoffs[label], study, label):
                    cutoffs[label] = _chosen(rule, fitted, study, own, label)
    return fitted, cutoffs


def _chosen(rule: str | float, fitted: Predictor, study: Study, scores: Floats, label: int) -> float:
    return choose_cutoff(
        rule, study.Y[:, label], scores[:, label], study.weights, fitted.cutoff_choices(label)
    )


def _is_one_sided(diagnosed: Bools, study: Study, label: int) -> bool:
    """Whether under half as many are diagnosed as are cases, or under half as many spared as are not."""
    share, prevalence = np.average([diagnosed, study.Y[:, label]], axis=1, weights=study.weights)
    return bool(share < prevalence / 2 or 1 - share < (1 - prevalence) / 2)

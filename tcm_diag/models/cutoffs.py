"""A fitted model's cut-offs, learned from training scores that overfitting cannot flatter."""

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.metrics.cutoffs import EVEN_ODDS, choose_cutoff, fixed_cutoff
from tcm_diag.models.base import Learner, Predictor, held_out_scores
from tcm_diag.options import Settings


def learn_cutoffs(
    learner: Learner, fitted: Predictor, study: Study, settings: Settings, rule: str | float
) -> Floats:
    """A cut-off for each label by `rule`: `prevalence`, `youden` or a probability.

    `fitted` is what `learner` made of `study`. It is refitted in inner folds only if it left no scores.
    """
    labels = range(len(study.labels))
    is_learned = isinstance(rule, str)
    fixed = EVEN_ODDS if isinstance(rule, str) else rule
    cutoffs = np.array([fixed_cutoff(fixed, fitted.cutoff_choices(label)) for label in labels], float)
    # A model that reads no item has nothing to rank, though its held-out scores may vary.
    if varying := [label for label in labels if is_learned and len(fitted.used_for(label))]:
        scores = held_out_scores(learner, fitted, study, settings)
        cutoffs[varying] = [
            choose_cutoff(rule, study.Y[:, at], scores[:, at], study.weights, fitted.cutoff_choices(at))
            for at in varying
        ]
    return cutoffs

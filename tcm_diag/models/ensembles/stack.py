"""Tuned REAL, a random forest and logistic regression, joined on their held-out predictions."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.models.base import Learner, Predictor, held_out_scores
from tcm_diag.models.ensembles.blend import Blend, fit_blend
from tcm_diag.models.neighbours.real_tuned import fit_real_tuned
from tcm_diag.models.nonlinear.forest import fit_forest
from tcm_diag.models.regression.logistic import fit_logistic
from tcm_diag.options import Settings

_MEMBERS: tuple[Learner, ...] = (fit_real_tuned, fit_forest, fit_logistic)
_PENALTY = 10.0
_DOUBT = 0.02  # this much prevalence is mixed into a score, since a forest's 0 or 1 has no log odds


@dataclass(frozen=True, eq=False)
class Stack(Predictor):
    members: tuple[Predictor, ...]
    prevalence: Floats
    blend: Blend  # one for all labels, so that rare ones borrow from the rest

    @property
    def used(self) -> Ints:
        return np.unique(np.concatenate([member.used for member in self.members]))

    def predict(self, X: Floats) -> Floats:
        opinions = _opinions([member.predict(X) for member in self.members], self.prevalence)
        return expit(self.blend.logits(opinions)).reshape(len(X), -1)


def fit_stack(study: Study, settings: Settings) -> Stack:
    members = tuple(learn(study, settings) for learn in _MEMBERS)
    held_out = [held_out_scores(*pair, study, settings) for pair in zip(_MEMBERS, members, strict=True)]
    prevalence = (study.Y.sum(axis=0) + 0.5) / (len(study) + 1)
    opinions = _opinions(held_out, prevalence)
    blend, _ = fit_blend(opinions, study.Y.ravel(), _PENALTY)
    return Stack(
        members,
        prevalence,
        blend,
        notes=tuple(note for member in members for note in member.notes),
        training_scores=expit(blend.logits(opinions)).reshape(len(study), -1),
    )


def _opinions(scores: list[Floats], prevalence: Floats) -> Floats:
    """(patient and label, opinion): the log odds of prevalence, then each member's departure from them."""
    prior = np.broadcast_to(logit(prevalence), scores[0].shape)
    departures = [logit((own + _DOUBT * prevalence) / (1 + _DOUBT)) - prior for own in scores]
    return np.stack([prior, *departures], axis=-1).reshape(prior.size, -1)

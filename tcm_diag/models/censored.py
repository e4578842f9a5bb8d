"""Any learner, made to allow for patients whose follow-up ended before the horizon."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.models.base import Learner, Predictor, held_out_scores
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import unweighted_sample, weighted

_WIDEST_SHIFT = 10.0  # in log odds


@dataclass(frozen=True, eq=False)
class ScaledOdds(Predictor):
    """A model of one outcome whose odds are multiplied by a constant."""

    model: Predictor
    factor: float

    @property
    def used(self) -> Ints:
        return self.model.used

    def predict(self, X: Floats) -> Floats:
        return _scaled(self.model.predict(X), self.factor)


def weighting(learner: Learner) -> Learner:
    """A learner that uses a study's weights, as one that also works them out where they are needed."""
    return partial(_fit_weighted, learner)


def scaling_odds(learner: Learner) -> Learner:
    """A learner that knows nothing of weights, as one that allows for censoring.

    An event is seen sooner than its absence, so cases are over-represented among the patients of known
    outcome. As in a case-control study, that multiplies everyone's odds by about the same factor.
    """
    return partial(_fit_scaled, learner)


def _fit_weighted(learner: Learner, study: Study, settings: Settings) -> Predictor:
    return learner(weighted(study), settings)


def _fit_scaled(learner: Learner, study: Study, settings: Settings) -> Predictor:
    if not (censored := study.censored).any():
        return learner(study, settings)
    known, rows = unweighted_sample(study)
    model, scores = learner(known, settings), np.empty((len(study), 1))
    scores[rows] = held_out_scores(learner, model, known, settings)
    scores[censored] = model.predict(study.X[censored])
    rate = np.average(study.Y[:, 0], weights=weighted(study).weights)
    factor = _matching_factor(scores, rate)
    return ScaledOdds(model, factor, notes=model.notes, training_scores=_scaled(scores, factor))


def _matching_factor(scores: Floats, rate: float) -> float:
    """The factor that brings the mean score to the event rate; 1 if none does."""
    from scipy.optimize import brentq  # slow to import, and only censored studies need it

    def excess(shift: float) -> float:
        return float(_scaled(scores, np.exp(shift)).mean() - rate)

    if not excess(-_WIDEST_SHIFT) < 0 < excess(_WIDEST_SHIFT):
        return 1.0
    return float(np.exp(brentq(excess, -_WIDEST_SHIFT, _WIDEST_SHIFT)))


def _scaled(scores: Floats, factor: float) -> Floats:
    return factor * scores / (factor * scores + (1 - scores))

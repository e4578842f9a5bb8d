"""Any model of the catalogue as a diagnosis of one outcome: screen, fit, and choose the cut-off."""

from functools import partial
from typing import NamedTuple

from tcm_diag.data.study import Study
from tcm_diag.metrics.roc import youden_cutoff
from tcm_diag.models.base import Learner, Predictor, held_out_scores
from tcm_diag.models.catalogue import learner
from tcm_diag.models.screened import fit_on_items
from tcm_diag.selection.univariate import screen_items
from tcm_diag.settings import Settings

_NOT_SCREENED = ("stepwise", "prevalence")  # the first screens by itself, and the second reads no item


class Diagnosis(NamedTuple):
    predictor: Predictor
    cutoff: float  # a score of this or more is positive


def fit_outcome(model: str, study: Study, settings: Settings) -> Diagnosis:
    """Fit a model to a study of one label, in canonical order and with no missing answers."""
    return with_cutoff(outcome_learner(model), study, settings)


def outcome_learner(model: str) -> Learner:
    """The model behind the univariate screen, so that refitting it screens afresh."""
    return learner(model) if model in _NOT_SCREENED else partial(_screen_then, learner(model))


def with_cutoff(fit: Learner, study: Study, settings: Settings) -> Diagnosis:
    """The fitted model with Youden's cut-off, chosen on training scores that overfitting cannot flatter."""
    predictor = fit(study, settings)
    is_constant = predictor.training_scores is None and not len(predictor.used)
    scores = predictor.predict(study.X) if is_constant else held_out_scores(fit, predictor, study, settings)
    return Diagnosis(predictor, youden_cutoff(study.Y[:, 0], scores[:, 0]))


def _screen_then(fit: Learner, study: Study, settings: Settings) -> Predictor:
    return fit_on_items(fit, study, settings, screen_items(study, settings))

"""The one way in which a model of one outcome is fitted: screen, fit, and choose the cut-off."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tcm_diag.data.study import Study
from tcm_diag.models.base import Learner, Predictor, held_out_scores
from tcm_diag.models.catalogue import CATALOGUE, learner
from tcm_diag.models.cutoffs import learn_cutoffs
from tcm_diag.models.screened import fit_on_items
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import weighted
from tcm_diag.selection.univariate import screen_items

DEFAULT_CUTOFF = "youden"


class Diagnosis(NamedTuple):
    predictor: Predictor
    cutoff: float  # a score of this or more is positive


def default_model(study: Study) -> str:
    """The model that `screen` describes."""
    return "stepwise" if study.time is None else "cox"


def is_screened(model: str) -> bool:
    """Whether the model sees only the items that pass the univariate screen."""
    return CATALOGUE[model].needs_screen


def outcome_learner(model: str) -> Learner:
    """The model behind its screen, so that refitting it screens afresh."""
    return partial(_screen_then, learner(model)) if is_screened(model) else learner(model)


def with_cutoff(fit: Learner, study: Study, settings: Settings, rule: str | float | None = None) -> Diagnosis:
    """The fitted model with its cut-off. `rule` is `youden`, the default, `prevalence` or a probability."""
    study, rule = weighted(study), DEFAULT_CUTOFF if rule is None else rule
    predictor = fit(study, settings)
    if isinstance(rule, str) and len(
        predictor.used
    ):  # kept, since they are dear and the caller may want them
        predictor = replace(predictor, training_scores=held_out_scores(fit, predictor, study, settings))
    return Diagnosis(predictor, float(learn_cutoffs(fit, predictor, study, settings, rule)[0]))


def _screen_then(fit: Learner, study: Study, settings: Settings) -> Predictor:
    study = weighted(study)
    return fit_on_items(fit, study, settings, screen_items(study, settings))

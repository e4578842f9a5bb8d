"""The one way in which a model of one outcome is fitted: behind its screen, if it needs one."""

from functools import partial

from tcm_diag.data.study import Study
from tcm_diag.models.base import Learner, Predictor
from tcm_diag.models.catalogue import CATALOGUE, learner
from tcm_diag.models.screened import fit_on_items
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import weighted
from tcm_diag.selection.univariate import screen_items

DEFAULT_CUTOFF = "youden"


def default_model(study: Study, questions: int | None = None) -> str:
    """The model that `screen` describes, unless the questions are limited."""
    if questions is not None:
        return "points"
    return "stepwise" if study.time is None else "cox"


def is_screened(model: str) -> bool:
    """Whether the model sees only the items that pass the univariate screen."""
    return CATALOGUE[model].needs_screen


def outcome_learner(model: str) -> Learner:
    """The model behind its screen, so that refitting it screens afresh."""
    return partial(_screen_then, learner(model)) if is_screened(model) else learner(model)


def _screen_then(fit: Learner, study: Study, settings: Settings) -> Predictor:
    study = weighted(study)
    return fit_on_items(fit, study, settings, screen_items(study, settings))

"""The items that the Cox screen keeps, as a model of the risk at the horizon."""

from dataclasses import replace

from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.base import Predictor
from tcm_diag.models.prevalence import fit_prevalence
from tcm_diag.models.regression.linear import Linear
from tcm_diag.models.regression.shrinkage import shrunk
from tcm_diag.options import Settings
from tcm_diag.problems import InputError
from tcm_diag.selection.choice import estimate_notes
from tcm_diag.selection.cox import CoxScreen, cox_screen


def fit_cox(study: Study, settings: Settings) -> Predictor:
    """Censored patients count for as long as they were followed, so censoring weights are not used."""
    require_follow_up(study)
    if not study.Y.any():
        return fit_prevalence(study, settings)
    return cox_predictor(study, cox_screen(study, settings))


def cox_predictor(study: Study, found: CoxScreen) -> Linear:
    model = shrunk(study, found)
    notes = estimate_notes(study, found.regression, found.final)
    if not len(found.design):
        notes.append(Message("No item stayed in the Cox model, so every patient gets the same risk."))
    return replace(model, notes=(*model.notes, *notes))


def require_follow_up(study: Study) -> None:
    if study.time is None:
        raise InputError(
            "A Cox model needs each patient's follow-up. Give --outcome, --time and --horizon, or choose "
            "another model."
        )

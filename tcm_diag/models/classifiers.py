"""The lymphoma study's four classifiers, behind the screen that they share."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from tcm_diag.arrays import Bools, Ints
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.base import EachLabel, Predictor, side_by_side
from tcm_diag.models.catalogue import CLASSIFIERS, learner
from tcm_diag.models.regression.plain_logistic import fit_plain_logistic
from tcm_diag.models.screened import Screened, fit_on_items
from tcm_diag.options import Settings
from tcm_diag.selection.censoring import weighted
from tcm_diag.selection.cox import cox_screen
from tcm_diag.selection.design import design_notes
from tcm_diag.selection.stepwise import stepwise


def fit_models(models: Sequence[str], screen: bool, study: Study, settings: Settings) -> dict[str, Predictor]:
    """Each model by name. Those other than the four classifiers are not screened, but fitted as always."""
    study = weighted(study)
    labels = range(len(study.labels)) if set(models) & set(CLASSIFIERS) else range(0)
    everything: tuple[Ints, list[Message]] = np.arange(len(study.items)), []
    screens = [_screen(study.with_label(label), settings) if screen else everything for label in labels]

    def fit(model: str) -> Predictor:
        if model not in CLASSIFIERS:
            return learner(model)(study, settings)
        classifier = fit_plain_logistic if model == "logistic" else learner(model)
        parts = [fit_on_items(classifier, study.with_label(at), settings, *screens[at]) for at in labels]
        return side_by_side(study, list(parts))

    return {model: fit(model) for model in models}


def screened_items(classifier: Predictor, items: int) -> Bools:
    """(labels, items): what the screen let through to one of `fit_models`' classifiers."""
    parts = cast(tuple[Screened, ...], cast(EachLabel, classifier).parts)
    return np.array([np.isin(np.arange(items), part.columns) for part in parts])


def _screen(study: Study, settings: Settings) -> tuple[Ints, list[Message]]:
    """The items that `screen` would keep: by Cox models with follow-up, else by stepwise logistic ones."""
    if study.time is None:
        chosen = stepwise(study, settings)
        return chosen.design.used, design_notes(study, chosen.whole, used=())
    if not study.Y.any():
        return np.arange(0), []
    found = cox_screen(study, settings)
    return found.kept, found.notes

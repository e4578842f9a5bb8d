"""Any model, fitted on the items that a screen let through."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.messages import Message
from tcm_diag.models.base import Learner, Predictor
from tcm_diag.models.catalogue import learner as learner_of
from tcm_diag.options import Settings


@dataclass(frozen=True, eq=False)
class Screened(Predictor):
    """A model that sees some of the study's columns only."""

    columns: Ints  # rising
    model: Predictor

    @property
    def used(self) -> Ints:
        return self.columns[self.model.used]

    def used_for(self, label: int) -> Ints:
        return self.columns[self.model.used_for(label)]

    def cutoff_choices(self, label: int) -> Floats | None:
        return self.model.cutoff_choices(label)

    @property
    def takes_gaps(self) -> bool:
        return self.model.takes_gaps

    def predict(self, X: Floats) -> Floats:
        return self.model.predict(X[:, self.columns])


def fit_on_items(
    learner: Learner, study: Study, settings: Settings, columns: Ints, notes: Iterable[Message] = ()
) -> Screened:
    """Fit on these items alone; with none, everyone gets the prevalence. `notes` are the screen's."""
    columns = np.unique(columns).astype(np.int64)
    if not len(columns):
        learner = learner_of("prevalence")
        notes = (*notes, Message("No item passed the screen, so every patient gets the same risk."))
    model = learner(study.with_items(columns), settings)
    return Screened(columns, model, notes=(*notes, *model.notes), training_scores=model.training_scores)

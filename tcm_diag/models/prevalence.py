"""The model to beat: every patient gets each label's share of the training patients."""

from dataclasses import dataclass

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.data.study import Study
from tcm_diag.models.base import Predictor
from tcm_diag.options import Settings


@dataclass(frozen=True, eq=False)
class Prevalence(Predictor):
    shares: Floats

    @property
    def used(self) -> Ints:
        return np.arange(0)

    @property
    def takes_gaps(self) -> bool:
        return True

    def predict(self, X: Floats) -> Floats:
        return np.tile(self.shares, (len(X), 1))


def fit_prevalence(study: Study, settings: Settings) -> Prevalence:
    shares = np.average(study.Y, axis=0, weights=study.weights)
    return Prevalence(shares, training_scores=np.tile(shares, (len(study), 1)))

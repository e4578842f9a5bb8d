"""A fitted logistic model of one label, however its coefficients were found."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tcm_diag.arrays import Floats, Ints
from tcm_diag.models.base import Predictor
from tcm_diag.selection.design import Design


@dataclass(frozen=True, eq=False)
class Linear(Predictor):
    """The logit is the intercept plus the design's columns, in the items' own units, times coefficients."""

    design: Design
    intercept: float
    coefficients: Floats

    @property
    def used(self) -> Ints:
        return self.design.used

    def predict(self, X: Floats) -> Floats:
        # Column by column: BLAS rounds a row by its position, which would part patients with equal answers.
        logits = np.full(len(X), self.intercept, float)
        for column, coefficient in zip(self.design.matrix(X).T, self.coefficients, strict=True):
            logits += coefficient * column
        return expit(logits)[:, None]

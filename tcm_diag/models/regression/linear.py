"""A fitted regression of one label, however its coefficients were found."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from tcm_diag.arrays import Floats, Ints
from tcm_diag.models.base import Predictor
from tcm_diag.selection.design import Design


@dataclass(frozen=True, eq=False)
class Linear(Predictor):
    """A logistic model. A patient's total is the intercept plus the design's columns times coefficients.

    The columns are in the items' own units. A missing answer counts as its columns' training means.
    """

    design: Design
    intercept: float
    coefficients: Floats
    means: Floats | None = None  # of the columns; None in files of format 1, whose gaps are filled in
    shrinkage: float = 1.0  # what the estimates were multiplied by to give these coefficients

    @property
    def used(self) -> Ints:
        return self.design.used

    @property
    def takes_gaps(self) -> bool:
        return self.means is not None

    @property
    def mean_contributions(self) -> Floats:
        """What a missing answer adds to the total, for each item of `used`."""
        assert self.means is not None
        places = self.used.searchsorted(self.design.items)
        return np.bincount(places, self.coefficients * self.means).astype(float)

    def totals(self, X: Floats) -> Floats:
        """Each patient's linear predictor, with the intercept."""
        matrix = self.design.matrix(X) if self.means is None else self.design.filled(X, self.means)
        # Column by column: BLAS rounds a row by its position, which would part patients with equal answers.
        totals = np.full(len(X), self.intercept, float)
        with np.errstate(over="ignore"):  # an infinite total is a risk of 0 or 1
            for column, coefficient in zip(matrix.T, self.coefficients, strict=True):
                totals += coefficient * column
        return totals

    def risk(self, totals: Floats) -> Floats:
        return expit(totals)

    def total_at(self, risks: Floats) -> Floats:
        """The inverse of `risk`."""
        return logit(risks)

    def predict(self, X: Floats) -> Floats:
        return self.risk(self.totals(X))[:, None]


@dataclass(frozen=True, eq=False)
class CoxRisk(Linear):
    """A Cox model's risk at the horizon.

    The intercept is the logarithm of the cumulative hazard there, for a patient whose columns are all 0.
    """

    @property
    def baseline_survival(self) -> float:
        """S0 in the usual form of the equation: risk = 1 - S0 ** exp(columns times coefficients)."""
        return float(1 - self.risk(np.array(self.intercept)))

    def risk(self, totals: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return -np.expm1(-np.exp(totals))

    def total_at(self, risks: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(-np.log1p(-risks))

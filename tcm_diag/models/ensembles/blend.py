"""Joining several opinions of one patient into one probability."""

from dataclasses import dataclass

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.kernels.regression.logistic import solve_logistic


@dataclass(frozen=True, eq=False)
class Blend:
    intercept: float
    coefficients: Floats

    def logits(self, opinions: Floats) -> Floats:
        """From (patient, opinion) log odds."""
        return self.intercept + (np.ascontiguousarray(opinions) * self.coefficients).sum(axis=1)


def fit_blend(opinions: Floats, y: Bools, penalty: float) -> tuple[Blend, float]:
    """A ridge logistic model, and its penalised log-likelihood.

    No opinion may count against itself: those with negative coefficients are dropped and the rest refitted.
    """
    # One more patient, half a case and with no opinion either way, keeps the intercept finite.
    design = np.ones((len(y) + 1, 1 + opinions.shape[1]), order="F")
    design[:-1, 1:], design[-1, 1:] = opinions, 0
    targets, ridge = np.append(y, 0.5), np.append(0, np.full(opinions.shape[1], penalty))
    coefficients, kept = np.zeros(len(ridge)), np.ones(len(ridge), bool)
    while True:
        fit = solve_logistic(design[:, kept], targets, ridge=ridge[kept], start=coefficients[kept])
        coefficients[kept] = fit.coefficients
        negative = (coefficients < 0) & (ridge > 0)
        if not negative.any():
            return Blend(
                float(coefficients[0]), coefficients[1:]
            ), fit.log_likelihood - ridge @ coefficients**2 / 2
        kept[negative], coefficients[negative] = False, 0

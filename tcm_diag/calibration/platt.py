"""Platt scaling (Platt 1999): a sigmoid fitted to slightly softened outcomes."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from tcm_diag.arrays import Bools, Floats
from tcm_diag.calibration.curve import Curve, counted
from tcm_diag.kernels.regression.logistic import solve_logistic

_SUREST = 1e-15  # keeps the log-odds of 0 and 1 finite
_LARGEST = np.finfo(float).max


@dataclass(frozen=True, eq=False)
class Sigmoid(Curve):
    """The logit of the risk is `intercept + slope * (score - centre) / spread`."""

    centre: float
    spread: float
    intercept: float
    slope: float
    on_log_odds: bool  # scores are probabilities, and enter as their log-odds

    def risk(self, scores: Floats) -> Floats:
        margins = _log_odds(scores) if self.on_log_odds else scores
        with np.errstate(over="ignore"):
            distance = np.clip((margins - self.centre) / self.spread, -_LARGEST, _LARGEST)
            return expit(self.intercept + self.slope * distance)


def fit_platt(scores: Floats, y: Bools, on_log_odds: bool = False, weights: Floats | None = None) -> Sigmoid:
    """Scores that already came through a sigmoid need `on_log_odds`: two sigmoids cannot be the identity."""
    scores, y, weights = counted(scores, y, weights)
    margins = _log_odds(scores) if on_log_odds else scores
    centre = float(np.partition(margins, len(y) // 2)[len(y) // 2])
    spread = float(np.abs(margins - centre).max()) or 1.0
    events = weights[y].sum()
    targets = np.where(y, (events + 1) / (events + 2), 1 / (len(y) - events + 2))
    fit = solve_logistic(np.array([np.ones(len(y)), (margins - centre) / spread]).T, targets, weights)
    intercept, slope = fit.coefficients.tolist()
    return Sigmoid(centre, spread, intercept, slope, on_log_odds, converged=fit.converged)


def _log_odds(probabilities: Floats) -> Floats:
    return logit(np.clip(probabilities, _SUREST, 1 - _SUREST))

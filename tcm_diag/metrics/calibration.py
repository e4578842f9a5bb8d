"""Whether predicted probabilities can be taken at face value. Every function takes `(y, p)`."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from tcm_diag.arrays import Floats
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.metrics.bins import by_risk
from tcm_diag.metrics.sample import Estimate, Sample, normal_interval, sandwich_variance

_SUREST = 1e-4  # for log-odds: isotonic and RPR curves reach 0 and 1
_LEAST_SPREAD = 0.01  # log-odds that differ less are as good as equal
_MOST_STEPS, _SETTLED = 100, 1e-7


def brier(y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The Brier score: the mean squared error of the probabilities.

    Parameters
    ----------
    y : array-like of shape (patients,)
        The truth, coded 0/1, -1/+1 or as booleans.
    p : array-like of shape (patients,)
        Probabilities.
    weights : array-like of shape (patients,), optional
        How much each patient counts, such as censoring weights.

    Returns
    -------
    float
        From 0, the best, to 1.

    Examples
    --------
    >>> from tcm_diag.metrics import brier
    >>> brier([0, 1], [0.25, 0.75])
    0.0625
    """
    sample = by_risk(y, p, weights)
    return float(sample.weights @ (sample.scores - sample.y) ** 2 / sample.weights.sum())


def calibration_slope(y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The outcome's logistic slope on the log-odds of `p`: ideally 1, and below 1 when `p` is too extreme.

    It is NaN unless the probabilities vary, and those of cases and non-cases overlap.
    """
    return float(_line(_log_odds(y, p, weights))[1])


def calibration_intercept(y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The shift in log-odds that matches expected to observed events: ideally 0, above 0 if `p` is low."""
    return _shift(_log_odds(y, p, weights))


def slope_interval(
    y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None, patients: ArrayLike | None = None
) -> Estimate:
    """The calibration slope with Wald's interval, from the sandwich variance given weights or visits."""
    sample = _log_odds(y, p, weights, patients)
    constant, slope = _line(sample)
    if np.isnan(slope):
        return Estimate(np.nan)
    risks = expit(constant + slope * sample.scores)
    centred = sample.scores - np.average(sample.scores, weights=sample.weights * risks * (1 - risks))
    return _wald(slope, sample, risks, centred)


def intercept_interval(
    y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None, patients: ArrayLike | None = None
) -> Estimate:
    """The calibration intercept, with an interval like the slope's."""
    sample = _log_odds(y, p, weights, patients)
    if np.isnan(shift := _shift(sample)):
        return Estimate(np.nan)
    return _wald(shift, sample, expit(sample.scores + shift), np.ones(len(sample.y)))


def net_benefit(y: ArrayLike, p: ArrayLike, thresholds: Floats, weights: ArrayLike | None = None) -> Floats:
    """A decision curve (Vickers and Elkin 2006): the gain a patient from acting at each risk or above."""
    outcomes, risks, shares, *_ = by_risk(y, p, weights)
    treated = len(risks) - risks.searchsorted(thresholds)
    true, false = (np.append(0, (shares * kind)[::-1].cumsum())[treated] for kind in (outcomes, ~outcomes))
    return (true - false * thresholds / (1 - thresholds)) / shares.sum()


def _log_odds(
    y: ArrayLike, p: ArrayLike, weights: ArrayLike | None, patients: ArrayLike | None = None
) -> Sample:
    sample = by_risk(y, p, weights, patients)
    return sample._replace(scores=logit(np.clip(sample.scores, _SUREST, 1 - _SUREST)))


def _line(sample: Sample) -> tuple[float, float]:
    """The constant and the slope of the outcome's logistic regression on the rising log-odds."""
    log_odds, cases, others = sample.scores, sample.scores[sample.y], sample.scores[~sample.y]
    overlap = len(cases) and len(others) and cases[0] < others[-1] and others[0] < cases[-1]
    if not overlap or log_odds[-1] - log_odds[0] < _LEAST_SPREAD:
        return np.nan, np.nan
    centre = log_odds.mean()
    fit = solve_logistic(np.array([np.ones(len(log_odds)), log_odds - centre]).T, sample.y, sample.weights)
    constant, slope = fit.coefficients
    return (constant - slope * centre, slope) if fit.converged else (np.nan, np.nan)


def _shift(sample: Sample) -> float:
    """By Newton's method, halving the bracket wherever a step would leave it."""
    if sample.y.all() or not sample.y.any():
        return np.nan
    events = sample.weights @ sample.y
    centre = logit(events / sample.weights.sum())
    low, high = centre - sample.scores[-1] - 1, centre - sample.scores[0] + 1
    shift = min(max(0.0, low), high)
    for _ in range(_MOST_STEPS):
        risks = expit(sample.scores + shift)
        expected = sample.weights * risks
        step = (events - expected.sum()) / (expected @ (1 - risks))
        if abs(step) < _SETTLED:
            break
        low, high = (shift, high) if step > 0 else (low, shift)
        shift = shift + step if low < shift + step < high else (low + high) / 2
    return float(shift + step)


def _wald(value: float, sample: Sample, risks: Floats, column: Floats) -> Estimate:
    information = sample.weights * risks * (1 - risks) @ column**2
    if sample.patients is None and (sample.weights == 1).all():
        return normal_interval(value, 1 / float(information))
    influence = sample.weights * (sample.y - risks) * column / information
    return normal_interval(value, sandwich_variance(influence, sample.patients))

"""The difference between two models that were tested on the same folds."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from tcm_diag.arrays import Floats


class Difference(NamedTuple):
    difference: float
    low: float
    high: float
    p: float

    @property
    def within_noise(self) -> bool:
        return not (self.low > 0 or self.high < 0)


def paired_difference(first: Floats, second: Floats, folds: int, tried: int = 1) -> Difference:
    """The mean of first - second over the folds of every repeat, with its 95% interval.

    Training sets overlap, so the folds' differences are not independent. Nadeau and Bengio (2003) allow for
    that by adding the ratio of test to training rows to the 1/n in the variance of their mean. Where `first`
    is the best of several that were `tried`, Bonferroni's rule widens the interval.
    """
    differences = (first - second)[~np.isnan(first - second)]
    n = len(differences)
    if n < 2:
        return Difference(float(differences[0]) if n else np.nan, np.nan, np.nan, np.nan)
    mean = float(differences.mean())
    error = float(np.sqrt(differences.var(ddof=1) * (1 / n + 1 / (folds - 1))))
    reach = float(stdtrit(n - 1, 1 - 0.025 / tried)) * error
    p = float(2 * stdtr(n - 1, -abs(mean) / error)) if error else float(mean == 0)
    return Difference(mean, mean - reach, mean + reach, min(p * tried, 1))


def lead_over_chance(auc: float, variance: float, tried: int = 1) -> Difference:
    """A cross-validated AUC less 0.5, from its own variance, which is steadier than that of a few folds."""
    lead, error = auc - 0.5, variance**0.5
    if np.isnan(error):
        return Difference(lead, np.nan, np.nan, np.nan)
    reach = float(ndtri(1 - 0.025 / tried)) * error
    p = float(2 * ndtr(-abs(lead) / error)) if error else float(lead == 0)
    return Difference(lead, max(lead - reach, -0.5), min(lead + reach, 0.5), min(p * tried, 1))

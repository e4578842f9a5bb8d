"""Kaplan-Meier curves, of the event and of censoring, and the log-rank test."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.metrics.sample import Z_95

_ROUNDING = 1e-12


class Survival(NamedTuple):
    """A falling step function, with an entry for each distinct follow-up time."""

    times: Floats  # rising
    at_risk: Ints
    events: Ints
    survival: Floats  # just after each time

    def at(self, times: Any) -> Any:
        """The chance of no event up to and including these times."""
        return np.append(1, self.survival)[self.times.searchsorted(times, "right")]

    def before(self, times: Any) -> Any:
        """The chance of no event until just before these times."""
        return np.append(1, self.survival)[self.times.searchsorted(times, "left")]

    def interval(self, times: Any) -> tuple[Any, Any]:
        """The 95% interval of `at`, from Greenwood's variance of its logarithm, as in R's `survfit`.

        It is NaN once the curve has reached 0.
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            terms = self.events / (self.at_risk * (self.at_risk - self.events))
            variance = np.append(0, terms.cumsum())[self.times.searchsorted(times, "right")]
            factor = np.exp(Z_95 * np.sqrt(np.where(np.isinf(variance), np.nan, variance)))
        return self.at(times) / factor, np.minimum(self.at(times) * factor, 1)

    def quantile(self, share: float) -> float:
        """The time by which this share has had the event; NaN if the curve never gets there.

        Where the curve is level at exactly that share, it is the middle of the level part.
        """
        reached = self.times[self.survival <= 1 - share + _ROUNDING]
        passed = self.times[self.survival < 1 - share - _ROUNDING]
        if not len(reached):
            return np.nan
        return float(reached[0] + (passed[0] if len(passed) else self.times[-1])) / 2


def kaplan_meier(time: Floats, event: Bools) -> Survival:
    """The chance of staying free of the event. Those censored at an event's time are at risk of it."""
    return _product_limit(time, event, np.zeros(len(time), bool))


def reverse_kaplan_meier(time: Floats, event: Bools) -> Survival:
    """The chance of staying under observation. Its `quantile(0.5)` is the median follow-up.

    Events come first among equal times, so those who have one are not at risk of being censored then.
    """
    return _product_limit(time, ~event, event)


def _product_limit(time: Floats, counted: Bools, leaves_first: Bools) -> Survival:
    times, place, sizes = np.unique(time, return_inverse=True, return_counts=True)
    events, gone = (np.bincount(place[rows], minlength=len(times)) for rows in (counted, leaves_first))
    at_risk = sizes[::-1].cumsum()[::-1] - gone
    return Survival(times, at_risk, events, np.cumprod(1 - events / np.maximum(at_risk, 1)))


def log_rank(time: Floats, event: Bools, members: Bools) -> tuple[float, float, float]:
    """The chi-square, its degrees of freedom and p, as in R's `survdiff`. `members` is (rows, groups)."""
    moments = np.unique(time[event & members.any(axis=1)])
    at_risk = np.array(
        [group.sum() - np.sort(time[group]).searchsorted(moments) for group in members.T], float
    )
    events = np.array(
        [
            np.bincount(moments.searchsorted(time[group & event]), minlength=len(moments))
            for group in members.T
        ]
    )
    everyone, deaths = at_risk.sum(axis=0), events.sum(axis=0)
    shares, weights = at_risk / everyone, deaths * (everyone - deaths) / np.maximum(everyone - 1, 1)
    excess = (events - shares * deaths).sum(axis=1)
    covariance = np.diag(shares @ weights) - (shares * weights) @ shares.T
    if not (df := np.linalg.matrix_rank(covariance, tol=1e-9)):
        return np.nan, np.nan, np.nan
    statistic = excess @ np.linalg.pinv(covariance, 1e-10) @ excess
    return float(statistic), float(df), float(chdtrc(df, statistic))

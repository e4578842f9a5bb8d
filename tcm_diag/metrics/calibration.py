"""Whether predicted probabilities can be taken at face value. Every function takes `(y, p)`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import chdtrc, expit, logit

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.kernels.regression.logistic import solve_logistic
from tcm_diag.metrics.labels import as_labels
from tcm_diag.problems import InputError
from tcm_diag.settings import require_count

BINS = 10
_FLOOR_DRAWS = 201
_SUREST = 1e-4  # for log-odds: isotonic and RPR curves reach 0 and 1
_LEAST_SPREAD = 0.01  # log-odds that differ less are as good as equal


class HosmerLemeshow(NamedTuple):
    statistic: float
    df: int
    pvalue: float


class Bins(NamedTuple):
    """Patients in groups of about equal size, by rising probability. Equal probabilities share a bin."""

    patients: Ints
    expected: Floats  # the sum of their probabilities
    events: Ints

    @property
    def ece(self) -> float:
        return float(np.abs(self.events - self.expected).sum() / self.patients.sum())

    @property
    def mce(self) -> float:
        return float((np.abs(self.events - self.expected) / self.patients).max())

    def hosmer_lemeshow(self, held_out: bool = True) -> HosmerLemeshow:
        # Only the first bin can be all 0 and only the last all 1; each then joins its neighbour.
        starts = np.arange(len(self.patients))
        if self.expected[0] <= 0:
            starts = starts[starts != 1]
        if self.expected[-1] >= self.patients[-1] and len(starts) > 1:
            starts = starts[:-1]
        patients, expected, events = (np.add.reduceat(part, starts) for part in self)
        variance, df = expected * (1 - expected / patients), len(starts) - (0 if held_out else 2)
        if df < 1 or not (variance > 0).all():
            return HosmerLemeshow(np.nan, max(df, 0), np.nan)
        with np.errstate(over="ignore"):
            statistic = float(((events - expected) ** 2 / variance).sum())
        return HosmerLemeshow(statistic, df, float(chdtrc(df, statistic)))


def reliability_bins(y: ArrayLike, p: ArrayLike, bins: int = BINS) -> Bins:
    """The points of a reliability diagram. Ties can leave fewer bins than were asked for."""
    outcomes, risks = _by_risk(y, p)
    starts = _bin_starts(risks, bins)
    sums = (np.add.reduceat(part, starts) for part in (np.ones(len(risks), int), risks, outcomes.astype(int)))
    return Bins(*sums)


def ece(y: ArrayLike, p: ArrayLike, bins: int = BINS) -> float:
    """Expected calibration error: the size-weighted mean over bins of |mean probability - event rate|."""
    return reliability_bins(y, p, bins).ece


def mce(y: ArrayLike, p: ArrayLike, bins: int = BINS) -> float:
    """Maximum calibration error: the largest |mean probability - event rate| of any bin."""
    return reliability_bins(y, p, bins).mce


def hosmer_lemeshow(y: ArrayLike, p: ArrayLike, bins: int = BINS, held_out: bool = True) -> HosmerLemeshow:
    """The Hosmer-Lemeshow test, with a degree of freedom a bin; two fewer on a model's own training rows."""
    return reliability_bins(y, p, bins).hosmer_lemeshow(held_out)


def ece_floor(y: ArrayLike, p: ArrayLike, bins: int = BINS, seed: int = 0) -> float:
    """The median ECE of outcomes drawn from `p` itself: what perfect probabilities would score by chance."""
    _, risks = _by_risk(y, p)
    starts, random = _bin_starts(risks, bins), np.random.default_rng(seed)
    expected = np.add.reduceat(risks, starts)
    batches = np.array_split(np.arange(_FLOOR_DRAWS), min(1 + len(risks) // 10_000, _FLOOR_DRAWS))
    draws = (random.random((len(batch), len(risks))) < risks for batch in batches)
    events = np.vstack([np.add.reduceat(drawn, starts, axis=1, dtype=np.int32) for drawn in draws])
    return float(np.sort(np.abs(events - expected).sum(axis=1))[_FLOOR_DRAWS // 2] / len(risks))


def brier(y: ArrayLike, p: ArrayLike) -> float:
    """The mean squared error of the probabilities."""
    outcomes, risks = _by_risk(y, p)
    return float(((risks - outcomes) ** 2).mean())


def calibration_slope(y: ArrayLike, p: ArrayLike) -> float:
    """The outcome's logistic slope on the log-odds of `p`: ideally 1, and below 1 when `p` is too extreme.

    It is NaN unless the probabilities vary, and those of cases and non-cases overlap.
    """
    outcomes, log_odds = _log_odds(y, p)
    cases, others = log_odds[outcomes], log_odds[~outcomes]
    if not (len(cases) and len(others) and cases[0] < others[-1] and others[0] < cases[-1]):
        return np.nan
    if log_odds[-1] - log_odds[0] < _LEAST_SPREAD:
        return np.nan
    fit = solve_logistic(np.array([np.ones(len(log_odds)), log_odds - log_odds.mean()]).T, outcomes)
    return float(fit.coefficients[1]) if fit.converged else np.nan


def calibration_intercept(y: ArrayLike, p: ArrayLike) -> float:
    """The shift in log-odds that matches expected to observed events: ideally 0, above 0 if `p` is low."""
    outcomes, log_odds = _log_odds(y, p)
    events = int(outcomes.sum())
    if not 0 < events < len(outcomes):
        return np.nan
    centre = logit(events / len(outcomes))
    bracket = centre - log_odds[-1] - 1, centre - log_odds[0] + 1
    return brentq(lambda shift: expit(log_odds + shift).sum() - events, *bracket)


def net_benefit(y: ArrayLike, p: ArrayLike, thresholds: Floats) -> Floats:
    """A decision curve (Vickers and Elkin 2006): the gain a patient from acting at each risk or above."""
    outcomes, risks = _by_risk(y, p)
    true, false = (len(part) - part.searchsorted(thresholds) for part in (risks[outcomes], risks[~outcomes]))
    return (true - false * thresholds / (1 - thresholds)) / len(risks)


def _by_risk(y: ArrayLike, p: ArrayLike) -> tuple[Bools, Floats]:
    outcomes, risks = as_labels(y).ravel(), np.asarray(p, float).ravel()
    order = np.argsort(risks)
    if not 0 < len(risks) == len(outcomes) or not 0 <= risks[order[0]] <= risks[order[-1]] <= 1:
        raise InputError("Calibration figures need one probability from 0 to 1 for each outcome.")
    return outcomes[order], risks[order]


def _bin_starts(ordered: Floats, bins: int) -> Ints:
    """A score of mid-rank R among n goes to bin floor(bins (R - 0.5) / n)."""
    require_count("bins", bins)
    twice_rank_less_one = ordered.searchsorted(ordered, "left") + ordered.searchsorted(ordered, "right")
    number = bins * twice_rank_less_one // (2 * len(ordered))
    return np.flatnonzero(np.concatenate([[True], number[1:] != number[:-1]]))


def _log_odds(y: ArrayLike, p: ArrayLike) -> tuple[Bools, Floats]:
    outcomes, risks = _by_risk(y, p)
    return outcomes, logit(np.clip(risks, _SUREST, 1 - _SUREST))

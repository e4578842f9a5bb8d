"""Calibration judged in bins of rising risk: its errors, and the tests of Hosmer and Lemeshow's kind."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.metrics.sample import Sample, as_sample, sandwich_variance
from tcm_diag.problems import InputError, require_count

BINS = 10
_FLOOR_DRAWS = 201
_LEAST_EVENTS = 5  # a bin needs for Greenwood's variance, and as many patients without the event


class HosmerLemeshow(NamedTuple):
    statistic: float
    df: int
    pvalue: float


class Bins(NamedTuple):
    """Patients in groups of about equal size, by rising probability. Equal probabilities share a bin."""

    patients: Floats  # this and the events are sums of weights
    expected: Floats  # the sum of their probabilities
    events: Floats

    @property
    def ece(self) -> float:
        return float(np.abs(self.events - self.expected).sum() / self.patients.sum())

    @property
    def mce(self) -> float:
        return float((np.abs(self.events - self.expected) / self.patients).max())

    def hosmer_lemeshow(self, held_out: bool = True, design_effect: float = 1.0) -> HosmerLemeshow:
        # Only the first bin can be all 0 and only the last all 1; each then joins its neighbour.
        starts = np.arange(len(self.patients))
        if self.expected[0] <= 0:
            starts = starts[starts != 1]
        if self.expected[-1] >= self.patients[-1] and len(starts) > 1:
            starts = starts[:-1]
        patients, expected, events = (np.add.reduceat(part, starts) for part in self)
        return _test(events - expected, design_effect * expected * (1 - expected / patients), held_out)


def reliability_bins(y: ArrayLike, p: ArrayLike, bins: int = BINS, weights: ArrayLike | None = None) -> Bins:
    """The points of a reliability diagram. Ties can leave fewer bins than were asked for."""
    sample = by_risk(y, p, weights)
    return _sums(sample, bin_starts(sample, bins))


def ece(y: ArrayLike, p: ArrayLike, bins: int = BINS, weights: ArrayLike | None = None) -> float:
    """Expected calibration error: the size-weighted mean over bins of |mean probability - event rate|.

    Parameters
    ----------
    y : array-like of shape (patients,)
        The truth, coded 0/1, -1/+1 or as booleans.
    p : array-like of shape (patients,)
        Probabilities.
    bins : int, default 10
        Groups of about equal size. Equal probabilities share one.
    weights : array-like of shape (patients,), optional
        How much each patient counts, such as censoring weights.

    Returns
    -------
    float
        From 0, the best, to 1.

    Examples
    --------
    >>> from tcm_diag.metrics import ece
    >>> ece([0, 0, 0, 1, 1, 1, 0, 0], [0.25] * 4 + [0.75] * 4)
    0.125
    """
    return reliability_bins(y, p, bins, weights).ece


def mce(y: ArrayLike, p: ArrayLike, bins: int = BINS, weights: ArrayLike | None = None) -> float:
    """Maximum calibration error: the largest |mean probability - event rate| of any bin.

    Parameters
    ----------
    y, p, bins, weights
        As for `ece`.

    Returns
    -------
    float
        From 0, the best, to 1.

    Examples
    --------
    >>> from tcm_diag.metrics import mce
    >>> mce([0, 0, 0, 1, 1, 1, 0, 0], [0.25] * 4 + [0.75] * 4)
    0.25
    """
    return reliability_bins(y, p, bins, weights).mce


def hosmer_lemeshow(
    y: ArrayLike, p: ArrayLike, bins: int = BINS, held_out: bool = True, patients: ArrayLike | None = None
) -> HosmerLemeshow:
    """The Hosmer-Lemeshow test of whether the events in each bin are as many as predicted.

    Parameters
    ----------
    y, p, bins
        As for `ece`.
    held_out : bool, default True
        Whether the model was fitted on other patients. There is then a degree of freedom for each bin, and
        otherwise two fewer.
    patients : array-like of shape (rows,), optional
        Rows with one value are one patient's visits. The statistic is divided by their design effect.

    Returns
    -------
    HosmerLemeshow
        `statistic`, `df` and `pvalue`.

    Examples
    --------
    >>> from tcm_diag.metrics import hosmer_lemeshow
    >>> hosmer_lemeshow([0, 0, 0, 1, 1, 1, 1, 0], [0.25] * 4 + [0.75] * 4)
    HosmerLemeshow(statistic=0.0, df=2, pvalue=1.0)
    """
    sample = by_risk(y, p, None, patients)
    starts = bin_starts(sample, bins)
    return _sums(sample, starts).hosmer_lemeshow(held_out, _design_effect(sample, starts))


def greenwood_nam_dagostino(
    y: ArrayLike,
    p: ArrayLike,
    time: ArrayLike,
    horizon: float,
    bins: int = BINS,
    held_out: bool = True,
    patients: ArrayLike | None = None,
) -> HosmerLemeshow:
    """Hosmer and Lemeshow's test for censored follow-up (Demler, Paynter and Cook 2015).

    It takes every patient, with `y` the event by the horizon. A bin's observed risk is Kaplan-Meier's. Bins
    are joined until each has five events, and five patients known to have none. Greenwood's variance is moved
    from the observed risk to the predicted one: left where it is, it rejects true risks 7 to 8% of the time.
    """
    sample = by_risk(y, p, None, patients)
    followed = np.minimum(as_sample(y, time).scores[sample.rows], horizon)
    starts = _well_filled(bin_starts(sample, bins), sample.y, ~sample.y & (followed >= horizon))
    if not len(starts):
        return HosmerLemeshow(np.nan, 0, np.nan)
    parts = zip(np.split(sample.y, starts[1:]), np.split(followed, starts[1:]), strict=True)
    observed, greenwood = np.transpose([_kaplan_meier(*part) for part in parts])
    sums = _sums(sample, starts)
    expected = sums.expected / sums.patients
    variance = greenwood * expected * (1 - expected) / (observed * (1 - observed))
    return _test(observed - expected, _design_effect(sample, starts) * variance, held_out)


def ece_floor(
    y: ArrayLike, p: ArrayLike, bins: int = BINS, seed: int = 0, weights: ArrayLike | None = None
) -> float:
    """The median ECE of outcomes drawn from `p` itself: what perfect probabilities would score by chance."""
    sample, random = by_risk(y, p, weights), np.random.default_rng(seed)
    risks, starts = sample.scores, bin_starts(sample, bins)
    in_bin = np.zeros((len(risks), len(starts)))
    in_bin[np.arange(len(risks)), _bin_numbers(starts, len(risks))] = sample.weights
    batches = np.array_split(np.arange(_FLOOR_DRAWS), min(1 + len(risks) // 10_000, _FLOOR_DRAWS))
    events = np.vstack([(random.random((len(batch), len(risks))) < risks) @ in_bin for batch in batches])
    errors = np.abs(events - risks @ in_bin).sum(axis=1)
    return float(np.sort(errors)[_FLOOR_DRAWS // 2] / sample.weights.sum())


def by_risk(
    y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None, patients: ArrayLike | None = None
) -> Sample:
    """The rows in order of rising probability."""
    sample = as_sample(y, p, weights, patients).sorted() if np.size(y) == np.size(p) else None
    if sample is None or not len(sample.y) or not 0 <= sample.scores[0] <= sample.scores[-1] <= 1:
        raise InputError("Calibration figures need one probability from 0 to 1 for each outcome.")
    return sample


def bin_starts(ordered: Sample, bins: int) -> Ints:
    """A score of mid-rank R among n goes to bin floor(bins (R - 0.5) / n)."""
    require_count("bins", bins)
    scores, below = ordered.scores, np.append(0, ordered.weights.cumsum())
    twice_rank_less_one = (
        below[scores.searchsorted(scores, "left")] + below[scores.searchsorted(scores, "right")]
    )
    number = np.floor(bins * twice_rank_less_one / (2 * below[-1]) + 1e-9)
    return np.flatnonzero(np.append(True, number[1:] != number[:-1]))


def _sums(sample: Sample, starts: Ints) -> Bins:
    return Bins(*(np.add.reduceat(sample.weights * part, starts) for part in (1, sample.scores, sample.y)))


def _bin_numbers(starts: Ints, rows: int) -> Ints:
    return starts.searchsorted(np.arange(rows), "right") - 1


def _test(excess: Floats, variance: Floats, held_out: bool) -> HosmerLemeshow:
    df = len(excess) - (0 if held_out else 2)
    if df < 1 or not (variance > 0).all():
        return HosmerLemeshow(np.nan, max(df, 0), np.nan)
    with np.errstate(over="ignore"):
        statistic = float((excess**2 / variance).sum())
    return HosmerLemeshow(statistic, df, float(chdtrc(df, statistic)))


def _design_effect(sample: Sample, starts: Ints) -> float:
    """How many times repeat visits multiply the variance of a bin's events, on average (Rao and Scott)."""
    if sample.patients is None:
        return 1.0
    number, sums = _bin_numbers(starts, len(sample.y)), _sums(sample, starts)
    residuals = sample.y - (sums.events / sums.patients)[number]
    together = sandwich_variance(residuals, sample.patients * len(starts) + number)
    return max(together / float(residuals @ residuals), 1.0) if residuals.any() else 1.0


def _well_filled(starts: Ints, events: Bools, spared: Bools) -> Ints:
    """The starts that are left once thin bins have joined the next, and a thin last bin the one before."""
    kept, start, held = [], 0, np.zeros(2)
    counts = np.add.reduceat(np.column_stack([events, spared]).astype(int), starts)
    for count, end in zip(counts, [*starts[1:], len(events)], strict=True):
        held += count
        if held.min() >= _LEAST_EVENTS:
            kept.append(start)
            start, held = end, np.zeros(2)
    return np.array(kept, np.int64)


def _kaplan_meier(events: Bools, time: Floats) -> tuple[float, float]:
    """The risk by the end of follow-up, and Greenwood's variance."""
    days, deaths = np.unique(time[events], return_counts=True)
    at_risk = len(time) - np.sort(time).searchsorted(days)
    survival = np.prod(1 - deaths / at_risk)
    return float(1 - survival), float(survival**2 * (deaths / (at_risk * (at_risk - deaths))).sum())

"""The ROC curve and the area under it. A higher score always means the event."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.metrics.cutoffs import positives_by_cutoff
from tcm_diag.metrics.labels import as_labels
from tcm_diag.metrics.sample import Estimate, Sample, as_sample, normal_interval, sandwich_variance


class Roc(NamedTuple):
    """The curve from (0, 0) to (1, 1), with a point for each distinct score."""

    fpr: Floats
    tpr: Floats
    cutoffs: Floats  # falling, from infinity


def auc(y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None) -> Any:
    """The area under the ROC curve: the chance that a case scores above a non-case, a tie counting half.

    Parameters
    ----------
    y : array-like of shape (patients,) or (patients, labels)
        The truth, coded 0/1, -1/+1 or as booleans.
    p : array-like of shape (patients,) or (patients, columns)
        Scores. A higher score always means the event.
    weights : array-like of shape (patients,), optional
        How much each patient counts, such as censoring weights.

    Returns
    -------
    float or ndarray
        One AUC, or one for each column of `p`. NaN without both cases and non-cases.

    Examples
    --------
    >>> from tcm_diag.metrics import auc
    >>> auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    labels, scores = as_labels(y), np.asarray(p, float)
    if scores.ndim == 1:
        return _auc(as_sample(labels, scores, weights))
    columns = [labels] * scores.shape[1] if labels.size == len(labels) else labels.T
    return np.array([_auc(as_sample(*pair, weights)) for pair in zip(columns, scores.T, strict=True)])


def auc_interval(
    y: ArrayLike,
    p: ArrayLike,
    weights: ArrayLike | None = None,
    patients: ArrayLike | None = None,
    folds: Ints | None = None,
    inflation: float = 1.0,
) -> Estimate:
    """The AUC with DeLong's 95% interval, in Obuchowski's form for repeat visits.

    Parameters
    ----------
    y, p, weights : array-like of shape (rows,)
        As for `auc`.
    patients : array-like of shape (rows,), optional
        Rows with one value are one patient's visits.
    folds : ndarray of shape (rows,), optional
        Each row's fold. The AUC is then the mean over the folds that hold both cases and non-cases.
    inflation : float, default 1
        A factor on the variance.

    Returns
    -------
    Estimate
        `value`, `low` and `high`. The ends are NaN without two patients of each kind.

    Examples
    --------
    >>> from tcm_diag.metrics import auc_interval
    >>> [round(x, 3) for x in auc_interval([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.5, 0.6])]
    [0.889, 0.581, 1.0]
    """
    sample = as_sample(y, p, weights, patients)
    value, influence = _auc_and_influence(sample, folds)
    return normal_interval(value, inflation * sandwich_variance(influence, sample.patients), 0, 1)


def auc_influence(
    y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None, folds: Ints | None = None
) -> tuple[float, Floats]:
    """The AUC, and how far each row moves it. The sum of their squares is DeLong's variance."""
    sample, influence = as_sample(y, p, weights), np.zeros(np.size(y))
    value, influence[sample.rows] = _auc_and_influence(sample, folds)
    return value, influence


def roc_curve(y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None) -> Roc:
    """A rate is NaN throughout when there is no patient of its kind."""
    cutoffs, true, false = positives_by_cutoff(as_sample(y, p, weights))
    false, true = np.append(0, false), np.append(0, true)
    with np.errstate(invalid="ignore"):
        return Roc(false / false[-1], true / true[-1], np.append(np.inf, cutoffs))


def _auc(sample: Sample) -> float:
    y, scores, weights, *_ = sample
    cases, others = scores[y], scores[~y]
    if not len(cases) or not len(others) or np.isnan(scores).any():
        return np.nan
    if (weights == 1).all():  # much quicker, and asked for thousands of times
        cases.sort()
        others.sort()
        twice = others.searchsorted(cases, "left") + others.searchsorted(cases, "right")
        return float(twice.sum() / (2 * len(cases) * len(others)))
    return _auc_and_influence(sample, None)[0]


def _auc_and_influence(sample: Sample, folds: Ints | None) -> tuple[float, Floats]:
    undefined = np.full(len(sample.y), np.nan)
    if not len(sample.y) or np.isnan(sample.scores).any():
        return np.nan, undefined
    fold = np.zeros(len(sample.y), np.int64) if folds is None else np.asarray(folds)[sample.rows]
    right, pairs = _pairs(sample, fold)
    by_fold = np.bincount(fold, pairs)
    if not (usable := by_fold > 0).any():
        return np.nan, undefined
    value = float((np.bincount(fold, right)[usable] / by_fold[usable]).mean())
    cases, others = sample.count(sample.y), sample.count(~sample.y)
    if min(cases, others) < 2:
        return value, undefined
    scale = np.divide(2 / usable.sum(), by_fold, out=np.zeros(len(by_fold)), where=usable)[fold]
    unbiased = np.where(sample.y, (cases / (cases - 1)) ** 0.5, (others / (others - 1)) ** 0.5)
    # About the mean of all folds, since a fold's only case would never differ from its own fold.
    return value, unbiased * scale * (right - value * pairs)


def _pairs(sample: Sample, fold: Ints) -> tuple[Floats, Floats]:
    """For each row, the weight of its pairs within its fold that are in the right order, and of them all."""
    order = np.lexsort([sample.scores, fold])
    y, scores, weights, fold = sample.y[order], sample.scores[order], sample.weights[order], fold[order]
    new_fold = np.append(True, fold[1:] != fold[:-1])
    new_score = new_fold | np.append(True, scores[1:] != scores[:-1])
    before, other = np.zeros((2, len(y) + 1)), (~y).astype(np.int64)
    before[:, 1:] = (weights * [~y, y]).cumsum(axis=1)

    def bounds(starts: Bools) -> tuple[Floats, Floats]:
        """The weight of the other kind before each row's run, and up to its end."""
        edges, run = np.append(np.flatnonzero(starts), len(y)), starts.cumsum()
        return before[other, edges[run - 1]], before[other, edges[run]]

    (first, last), middle = bounds(new_fold), np.add(*bounds(new_score)) / 2
    right, pairs = np.empty((2, len(y)))
    right[order], pairs[order] = (
        weights * np.where(y, middle - first, last - middle),
        weights * (last - first),
    )
    return right, pairs

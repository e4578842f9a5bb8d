"""Discrimination of one outcome. A higher score always means the event, and a cut-off itself is positive."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.metrics.labels import as_labels
from tcm_diag.problems import InputError

Z_95 = 1.959963984540054


class Roc(NamedTuple):
    """The curve from (0, 0) to (1, 1), with a point for each distinct score."""

    fpr: Floats
    tpr: Floats
    cutoffs: Floats  # falling, from infinity


def auc(y: ArrayLike, p: ArrayLike) -> Any:
    """The chance that a case scores above a non-case, a tie counting half; NaN without both kinds.

    2-D scores give an AUC a column, against one label vector or a matrix of the same shape.
    """
    labels, scores = as_labels(y), np.asarray(p, float)
    if scores.ndim == 1:
        return _auc(*_paired(labels, scores))
    columns = [labels] * scores.shape[1] if labels.size == len(labels) else labels.T
    return np.array([_auc(*_paired(*pair)) for pair in zip(columns, scores.T, strict=True)])


def delong_interval(y: ArrayLike, p: ArrayLike) -> tuple[float, float]:
    """The AUC's 95% interval (DeLong et al. 1988), within [0, 1]; NaN without two patients of each kind."""
    labels, scores = _paired(y, p)
    cases, others = np.sort(scores[labels]), np.sort(scores[~labels])
    if min(len(cases), len(others)) < 2 or np.isnan(scores).any():
        return np.nan, np.nan
    of_cases, of_others = _placements(cases, others), _placements(others, cases)
    margin = Z_95 * np.sqrt(of_cases.var(ddof=1) / len(cases) + of_others.var(ddof=1) / len(others))
    return float(max(of_cases.mean() - margin, 0)), float(min(of_cases.mean() + margin, 1))


def roc_curve(y: ArrayLike, p: ArrayLike) -> Roc:
    """A rate is NaN throughout when there is no patient of its kind."""
    cutoffs, true, false = _positives_by_cutoff(*_paired(y, p))
    false, true = np.append(0, false), np.append(0, true)
    return Roc(_share(false, false[-1]), _share(true, true[-1]), np.append(np.inf, cutoffs))


def youden_cutoff(y: ArrayLike, p: ArrayLike) -> float:
    """The cut-off that maximises sensitivity + specificity - 1; among equals, the most sensitive.

    It lies midway to the next lower score, so that rounding cannot move a patient across it. It is 0 (or
    the least score, if lower) when no cut-off beats calling everyone positive, and 0.5 without both kinds.
    """
    labels, scores = _paired(y, p)
    if labels.all() or not labels.any():
        return 0.5
    cutoffs, true, false = _positives_by_cutoff(labels, scores)
    youden = true * false[-1] - false * true[-1]  # in whole numbers, so equals are equal
    best = len(youden) - 1 - int(youden[::-1].argmax())
    if best == len(cutoffs) - 1:
        return float(min(cutoffs[best], 0))
    midway = (cutoffs[best] + cutoffs[best + 1]) / 2
    return float(midway if midway > cutoffs[best + 1] else cutoffs[best])


def diagnostic_rates(y: ArrayLike, diagnosed: ArrayLike) -> dict[str, Any]:
    """Accuracy, sensitivity, specificity, ppv and npv: numbers, or for matrices one a column."""
    labels, called = as_labels(y), as_labels(diagnosed)
    patients, cases, positives = len(labels), labels.sum(axis=0), called.sum(axis=0)
    true_positives = (labels & called).sum(axis=0)
    true_negatives = patients - cases - positives + true_positives
    return {
        "accuracy": _share(true_positives + true_negatives, patients),
        "sensitivity": _share(true_positives, cases),
        "specificity": _share(true_negatives, patients - cases),
        "ppv": _share(true_positives, positives),
        "npv": _share(true_negatives, patients - positives),
    }


def _paired(y: ArrayLike, p: ArrayLike) -> tuple[Bools, Floats]:
    labels, scores = as_labels(y).ravel(), np.asarray(p, float).ravel()
    if len(labels) != len(scores):
        raise InputError(
            "There are {labels} outcomes and {scores} scores. Give one score for each patient.",
            labels=len(labels),
            scores=len(scores),
        )
    return labels, scores


def _auc(labels: Bools, scores: Floats) -> float:
    cases, others = np.sort(scores[labels]), np.sort(scores[~labels])
    if not len(cases) or not len(others) or np.isnan(cases[-1]) or np.isnan(others[-1]):
        return np.nan
    return float(_twice_below(cases, others).sum() / (2 * len(cases) * len(others)))


def _twice_below(scores: Floats, ordered: Floats) -> Ints:
    """For each score, two for every ordered score below it and one for every tie."""
    return ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")


def _placements(scores: Floats, ordered: Floats) -> Floats:
    return _twice_below(scores, ordered) / (2 * len(ordered))


def _positives_by_cutoff(labels: Bools, scores: Floats) -> tuple[Floats, Ints, Ints]:
    """The distinct scores, falling, with the cases and the non-cases that score as much or more."""
    ordered, cases = np.sort(scores), np.sort(scores[labels])
    first = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)])[::-1]
    true = len(cases) - cases.searchsorted(ordered[first])
    return ordered[first], true, len(ordered) - first - true


def _share(part: Any, whole: Any) -> Any:
    with np.errstate(invalid="ignore"):
        return np.divide(part, whole)

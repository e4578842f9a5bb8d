"""The five multi-label metrics. Each takes (patients, labels) truth and scores.

The four ranking metrics use the patients who have some labels but not all, and are NaN when there are none.
Tied scores take the worst rank. Scores may have further axes in front, which gives one figure for each.
"""

from functools import cached_property
from typing import Any

import numpy as np

from tcm_diag.arrays import Array, Bools, Floats, Ints
from tcm_diag.metrics.labels import as_labels
from tcm_diag.problems import InputError

METRICS = (
    "hamming_loss",
    "one_error",
    "coverage",
    "coverage_normalized",
    "ranking_loss",
    "average_precision",
)


def hamming_loss(Y: Any, scores: Any) -> Any:
    """The share of wrong diagnoses, where a score of 0.5 or more diagnoses.

    Parameters
    ----------
    Y : array-like of shape (patients, labels)
        The truth, coded 0/1, -1/+1 or as booleans.
    scores : array-like of shape (patients, labels)
        A higher score means that the label is likelier.

    Returns
    -------
    float
        From 0, the best, to 1.

    Examples
    --------
    >>> from tcm_diag.metrics import hamming_loss
    >>> float(hamming_loss([[1, 0, 0, 0], [0, 1, 0, 0]], [[0.9, 0.2, 0.1, 0.1], [0.8, 0.6, 0.1, 0.1]]))
    0.125
    """
    return Scored(Y, scores).hamming_loss


def one_error(Y: Any, scores: Any) -> Any:
    """How often the top label is not a true one; of tied top labels, the wrong share.

    Parameters
    ----------
    Y : array-like of shape (patients, labels)
        The truth, coded 0/1, -1/+1 or as booleans.
    scores : array-like of shape (patients, labels)
        A higher score means that the label is likelier.

    Returns
    -------
    float
        From 0, the best, to 1. Patients with no label, or with all of them, are left out.

    Examples
    --------
    >>> from tcm_diag.metrics import one_error
    >>> float(one_error([[1, 0, 0, 0], [0, 1, 0, 0]], [[0.9, 0.2, 0.1, 0.1], [0.8, 0.6, 0.1, 0.1]]))
    0.5
    """
    return Scored(Y, scores).one_error


def coverage(Y: Any, scores: Any) -> Any:
    """How many steps down the ranking it takes to cover every true label.

    Parameters
    ----------
    Y : array-like of shape (patients, labels)
        The truth, coded 0/1, -1/+1 or as booleans.
    scores : array-like of shape (patients, labels)
        A higher score means that the label is likelier.

    Returns
    -------
    float
        Lower is better. Patients with no label, or with all of them, are left out.

    Examples
    --------
    >>> from tcm_diag.metrics import coverage
    >>> float(coverage([[1, 0, 0, 0], [0, 1, 0, 0]], [[0.9, 0.2, 0.1, 0.1], [0.8, 0.6, 0.1, 0.1]]))
    0.5
    """
    return Scored(Y, scores).coverage


def ranking_loss(Y: Any, scores: Any) -> Any:
    """The share of pairs of a true and a false label in which the true one is not ahead.

    Parameters
    ----------
    Y : array-like of shape (patients, labels)
        The truth, coded 0/1, -1/+1 or as booleans.
    scores : array-like of shape (patients, labels)
        A higher score means that the label is likelier.

    Returns
    -------
    float
        From 0, the best, to 1. Patients with no label, or with all of them, are left out.

    Examples
    --------
    >>> from tcm_diag.metrics import ranking_loss
    >>> float(ranking_loss([[1, 0, 0], [0, 1, 0]], [[0.9, 0.2, 0.1], [0.8, 0.6, 0.1]]))
    0.25
    """
    return Scored(Y, scores).ranking_loss


def average_precision(Y: Any, scores: Any) -> Any:
    """The share of true labels among those ranked as high as a true label, averaged.

    Parameters
    ----------
    Y : array-like of shape (patients, labels)
        The truth, coded 0/1, -1/+1 or as booleans.
    scores : array-like of shape (patients, labels)
        A higher score means that the label is likelier.

    Returns
    -------
    float
        From 0 to 1, the best. Patients with no label, or with all of them, are left out.

    Examples
    --------
    >>> from tcm_diag.metrics import average_precision
    >>> float(average_precision([[1, 0, 0, 0], [0, 1, 0, 0]], [[0.9, 0.2, 0.1, 0.1], [0.8, 0.6, 0.1, 0.1]]))
    0.75
    """
    return Scored(Y, scores).average_precision


def rankable(Y: Bools) -> Bools:
    return np.asarray(Y.any(axis=1) & ~Y.all(axis=1))


class Scored:
    """Truth and scores, ranked once for all the metrics.

    Censoring `weights` come only with one label, so they concern only the figures that rank nothing.
    """

    def __init__(self, Y: Any, scores: Any, weights: Floats | None = None) -> None:
        Y, scores = (
            as_labels(Y),
            np.asarray(scores.toarray() if hasattr(scores, "toarray") else scores, float),
        )
        if Y.ndim == 1:
            Y, scores = Y[:, None], scores[..., None]
        if scores.shape[-2:] != Y.shape or np.isnan(scores).any():
            raise InputError(
                "Scores must be numbers in the shape of the labels, {shape}.", shape=str(Y.shape)
            )
        self._all_labels, self._all_scores, self._weights = Y, scores, weights
        self._labels, self._scores = Y[rankable(Y)], scores[..., rankable(Y), :]
        self._n_true = self._labels.sum(axis=1)

    @cached_property
    def _ranks(self) -> tuple[Bools, Ints, Ints]:
        """From the top down: whether a label is true, and how many labels, and true ones, score as high."""
        order = np.argsort(-self._scores, axis=-1)
        scores = np.take_along_axis(self._scores, order, -1)
        true = np.take_along_axis(np.broadcast_to(self._labels, order.shape), order, -1)
        n_labels = order.shape[-1]
        ends_tie = np.ones(order.shape, bool)
        ends_tie[..., :-1] = scores[..., 1:] != scores[..., :-1]
        ends = np.where(ends_tie, np.arange(n_labels), n_labels)
        worst = np.minimum.accumulate(ends[..., ::-1], axis=-1)[..., ::-1]
        return true, worst + 1, np.take_along_axis(true.cumsum(axis=-1), worst, -1)

    @property
    def hamming_loss(self) -> Any:
        return self._over_everyone((self._all_scores >= 0.5) != self._all_labels)

    @property
    def brier(self) -> Any:
        return self._over_everyone((self._all_scores - self._all_labels) ** 2)

    def _over_everyone(self, losses: Array) -> Any:
        if self._weights is None:
            return losses.mean(axis=(-2, -1))
        return losses.mean(axis=-1) @ self._weights / (self._weights.sum() or np.nan)

    @property
    def one_error(self) -> Any:
        _, rank, true_rank = self._ranks
        return _mean(1 - true_rank[..., 0] / rank[..., 0])

    @property
    def coverage(self) -> Any:
        worst_true = np.where(self._labels, self._scores, np.inf).min(axis=-1, keepdims=True)
        return _mean((self._scores >= worst_true).sum(axis=-1) - 1)

    @property
    def coverage_normalized(self) -> Any:
        return self.coverage / self._labels.shape[1]

    @property
    def ranking_loss(self) -> Any:
        true, rank, true_rank = self._ranks
        pairs = self._n_true * (self._labels.shape[1] - self._n_true)
        return _mean(((rank - true_rank) * true).sum(axis=-1) / pairs)

    @property
    def average_precision(self) -> Any:
        true, rank, true_rank = self._ranks
        return _mean((true * true_rank / rank).sum(axis=-1) / self._n_true)


def _mean(by_patient: Floats) -> Any:
    return by_patient.mean(axis=-1) if by_patient.shape[-1] else by_patient.sum(axis=-1) * np.nan

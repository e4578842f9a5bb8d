"""Outcomes with their scores, weights and patients, and the 95% intervals that allow for those.

`weights` say how much each row counts, as censoring weights do; a row of weight 0 is ignored. Rows with one
number in `patients` are one patient's visits, which are not independent. Either may be None.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tcm_diag.arrays import Array, Bools, Floats, Ints
from tcm_diag.metrics.labels import as_labels
from tcm_diag.problems import InputError

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float = np.nan
    high: float = np.nan

    def named(self, name: str) -> dict[str, float]:
        """As the columns of a result table."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def widened(self, variance: float, least: float, most: float) -> "Estimate":
        """With the variance of an independent source of error added on each side."""
        added = Z_95**2 * variance if variance > 0 else 0
        below, above = (((end - self.value) ** 2 + added) ** 0.5 for end in (self.low, self.high))
        return Estimate(
            self.value, float(max(self.value - below, least)), float(min(self.value + above, most))
        )


class Sample(NamedTuple):
    y: Bools
    scores: Floats
    weights: Floats
    patients: Ints | None
    rows: Ints  # where each stood among those that were given

    def take(self, rows: Array) -> "Sample":
        patients = None if self.patients is None else self.patients[rows]
        return Sample(self.y[rows], self.scores[rows], self.weights[rows], patients, self.rows[rows])

    def sorted(self) -> "Sample":
        return self.take(np.argsort(self.scores))

    def count(self, chosen: Bools) -> int:
        """How many patients the chosen rows belong to."""
        return count_patients(chosen, self.patients)


def as_sample(
    y: ArrayLike, p: ArrayLike, weights: ArrayLike | None = None, patients: ArrayLike | None = None
) -> Sample:
    """The rows that have any weight, as flat arrays of one length."""
    labels, scores = as_labels(y).ravel(), np.asarray(p, float).ravel()
    if len(labels) != len(scores):
        raise InputError(
            "There are {labels} outcomes and {scores} scores. Give one score for each patient.",
            labels=len(labels),
            scores=len(scores),
        )
    numbers = None if patients is None else np.unique(np.ravel(patients), return_inverse=True)[1]
    shares = np.ones(len(labels)) if weights is None else np.asarray(weights, float).ravel()
    if len(shares) != len(labels) or (
        weights is not None and not (np.isfinite(shares) & (shares >= 0)).all()
    ):
        raise InputError("Give one weight of 0 or more for each outcome.")
    if numbers is not None and len(numbers) != len(labels):
        raise InputError("Give one patient for each outcome.")
    sample = Sample(labels, scores, shares, numbers, np.arange(len(labels)))
    return sample if weights is None else sample.take(shares > 0)


def count_patients(chosen: Bools, patients: Ints | None) -> int:
    """How many patients the chosen rows belong to."""
    return int(np.count_nonzero(chosen)) if patients is None else len(np.unique(patients[chosen]))


def sandwich_variance(influence: Floats, patients: Ints | None) -> float:
    """A figure's variance, from how far each row moves it. A patient's visits move it together."""
    totals = influence if patients is None else np.bincount(patients, influence)
    return float(totals @ totals)


def normal_interval(value: float, variance: float, least: float = -np.inf, most: float = np.inf) -> Estimate:
    if not variance >= 0:
        return Estimate(float(value))
    reach = Z_95 * variance**0.5
    return Estimate(float(value), float(max(value - reach, least)), float(min(value + reach, most)))

"""Sandwich variances, for rows that are weighted or that are visits of the same patients."""

import numpy as np

from tcm_diag.arrays import Array, Floats, Ints

_PRIOR_EVENTS = 10  # with this many events behind a column, its own residuals count for half
_LEAST_EFFECT = 0.1
_TINY = 1e-300


def design_effects(columns: Floats, residuals: Floats, variances: Floats, patients: Ints | None) -> Floats:
    """For each column, the sandwich variance of its score over the variance that independent rows would give.

    Rows are the last axis of all three arrays, which broadcast. Each column has been cleared of the model's
    other columns. The plain sandwich collapses for a rare answer: ten patients without an event have equal
    residuals, and look like a certainty. So it is blended with one that pools the residuals' size and their
    correlation within patients (after Pan 2001), which prevails only while few events bear on the column.
    """
    order = None if patients is None else np.argsort(patients, kind="stable")
    firsts = None if patients is None else np.flatnonzero(np.diff(patients[order], prepend=-1))

    def by_patient(values: Floats) -> Floats:
        return values if firsts is None else np.add.reduceat(values[..., order], firsts, axis=-1)

    def total(values: Array) -> Floats:
        return values.sum(axis=-1, keepdims=True)

    independent, squares, variance = variances * columns**2, total(residuals**2), total(variances)
    alone = squares / (variance + _TINY)
    shares = alone * by_patient(independent)
    if patients is not None:
        deviations = np.sqrt(variances)
        pairs = np.maximum(total(by_patient(deviations) ** 2) - variance, 1e-9 * variance + _TINY)
        together = np.maximum(total(by_patient(residuals) ** 2) - squares, 0) / pairs
        shares += together * (by_patient(deviations * columns) ** 2 - by_patient(independent))
        shares = np.maximum(shares, 0)
    pooled, own = total(shares), total(by_patient(residuals * columns) ** 2)

    event_rate = np.minimum(variance / np.maximum(total(variances > 0), 1), 0.25)
    events = event_rate * pooled**2 / (total(shares**2) + _TINY)
    blended = (events * own + _PRIOR_EVENTS * pooled) / (events + _PRIOR_EVENTS)
    return np.maximum(blended / (total(independent) + _TINY), _LEAST_EFFECT * alone + _TINY)[..., 0]

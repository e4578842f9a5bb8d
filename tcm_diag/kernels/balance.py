"""Sharing patients among folds so that every fold gets its part of every label."""

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import kernel


@kernel
def balanced_folds(counts: Ints, weights: Floats, n_folds: int, swaps: Ints) -> Ints:
    """A fold for each unit (a patient, or a group of them). `counts[unit]` is its size, then its cases.

    Units go in turn to the smallest fold. Then each pair in `swaps` changes places if that lowers the
    weighted sum of the folds' squared counts, which is least when the folds are alike.
    """
    n_units, n_columns = counts.shape
    fold = np.zeros(n_units, np.int64)
    totals = np.zeros((n_folds, n_columns), np.int64)
    for unit in range(n_units):
        for other in range(n_folds):
            if totals[other, 0] < totals[fold[unit], 0]:
                fold[unit] = other
        for column in range(n_columns):
            totals[fold[unit], column] += counts[unit, column]

    for swap in range(len(swaps)):
        a, b = swaps[swap, 0], swaps[swap, 1]
        change = 0.0
        for column in range(n_columns):
            moved = counts[b, column] - counts[a, column]
            change += weights[column] * moved * (moved + totals[fold[a], column] - totals[fold[b], column])
        if change <= 0:  # level swaps too: they mix the folds, and lead out of dead ends
            for column in range(n_columns):
                moved = counts[b, column] - counts[a, column]
                totals[fold[a], column] += moved
                totals[fold[b], column] -= moved
            fold[a], fold[b] = fold[b], fold[a]
    return fold

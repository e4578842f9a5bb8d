"""Sums of Gaussian kernels. Unlike BLAS, it rounds every patient alike, so equal answers get equal scores."""

import math

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.kernels.jit import summing_kernel


@summing_kernel
def radial_sums(rows: Floats, centres: Floats, weights: Floats, gamma: float) -> Floats:
    """For each row, the weighted sum over centres of exp(-gamma * squared distance)."""
    sums = np.zeros(len(rows))
    for i in range(len(rows)):
        for centre in range(len(centres)):
            distance = 0.0
            for j in range(rows.shape[1]):
                distance += (rows[i, j] - centres[centre, j]) ** 2
            sums[i] += weights[centre] * math.exp(-gamma * distance)
    return sums

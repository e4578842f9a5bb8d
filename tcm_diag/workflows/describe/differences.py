"""Tests of whether groups differ in a measurement or a grade. Each gives what R gives by default.

They take `counts`: how many patients of each group (across) gave each of the rising `values` (down).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr, stdtr

from tcm_diag.arrays import Floats, Ints

_EXACT_BELOW = 50  # patients in each group


class Test(NamedTuple):
    test: str = "none"
    statistic: float = np.nan
    df: float = np.nan
    p: float = np.nan


def rank_test(counts: Ints) -> Test:
    """Mann-Whitney's for two groups, with Z above 0 if the first ranks higher; else Kruskal-Wallis's."""
    counts = counts[:, counts.any(axis=0)]
    ties, sizes = counts.sum(axis=1).astype(float), counts.sum(axis=0).astype(float)
    if len(sizes) < 2 or np.count_nonzero(ties) < 2:
        return Test()
    patients = ties.sum()
    ranks = ties.cumsum() - ties / 2 - patients / 2  # mid-ranks, less their mean
    sums, variance = ranks @ counts, ties @ ranks**2 / (patients - 1)
    if len(sizes) > 2:
        h = (sums**2 / sizes).sum() / variance
        return Test("kruskal-wallis", h, len(sizes) - 1, chdtrc(len(sizes) - 1, h))
    z = (sums[0] - np.sign(sums[0]) / 2) / np.sqrt(variance * sizes.prod() / patients)
    if sizes.max() < _EXACT_BELOW and ties.max() == 1:
        from scipy.stats import mannwhitneyu

        exact = mannwhitneyu(*(np.flatnonzero(group) for group in counts.T), method="exact")
        return Test("mann-whitney", z, np.nan, exact.pvalue)
    return Test("mann-whitney", z, np.nan, 2 * ndtr(-abs(z)))


def mean_test(values: Floats, counts: Ints) -> Test:
    """Welch's t for two groups, else his analysis of variance. Ranks serve where a group does not vary."""
    counts = counts[:, counts.any(axis=0)]
    if counts.shape[1] < 2 or (np.count_nonzero(counts, axis=0) < 2).any():
        return rank_test(counts)
    sizes, values = counts.sum(axis=0), values / np.abs(values).max()
    means = values @ counts / sizes
    errors = ((values[:, None] - means) ** 2 * counts).sum(axis=0) / (sizes - 1) / sizes  # squared
    if len(sizes) == 2:
        t, df = (
            (means[0] - means[1]) / np.sqrt(errors.sum()),
            errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum(),
        )
        return Test("t", t, df, 2 * stdtr(df, -abs(t)))
    shares, groups = 1 / errors / (1 / errors).sum(), len(sizes)
    slack = ((1 - shares) ** 2 / (sizes - 1)).sum() / (groups**2 - 1)
    f = ((means - shares @ means) ** 2 / errors).sum() / (groups - 1) / (1 + 2 * (groups - 2) * slack)
    return Test("anova", f, groups - 1, fdtrc(groups - 1, 1 / (3 * slack), f))


def is_skewed(values: Floats, counts: Ints) -> bool:
    """Whether the skewness of the answers about their groups' means is beyond -1 to 1."""
    counts = counts[:, counts.any(axis=0)]
    if np.count_nonzero(counts, axis=0).max(initial=0) < 2:
        return False
    values = values / np.abs(values).max()
    deviations = values[:, None] - values @ counts / counts.sum(axis=0)
    second, third = ((deviations**power * counts).sum() / counts.sum() for power in (2, 3))
    return bool(abs(third) > second**1.5)

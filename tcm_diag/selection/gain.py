"""Information gain, from counts."""

import numpy as np

from tcm_diag.arrays import Floats
from tcm_diag.data.study import Study
from tcm_diag.kernels.trees.binning import bin_items, count_levels

_MOST_DISTINCT, _BINS = 10, 5


def gain_in_bits(study: Study) -> Floats:
    """(labels, items): H(label) - H(label | item)."""
    codes, levels, _ = bin_items(study.X, study.nominal, _MOST_DISTINCT, _BINS)
    by_row, everyone = np.ascontiguousarray(codes.T), np.ones(len(study), bool)
    totals, *cases = (count_levels(by_row, levels.max(), np.flatnonzero(y)) for y in (everyone, *study.Y.T))
    counts = np.stack([totals - np.array(cases), cases], axis=1)
    independent = counts.sum(axis=1, keepdims=True) * counts.sum(axis=3, keepdims=True)
    # A ratio of whole numbers is exactly 1, and its logarithm exactly 0, for an independent item.
    ratio = np.divide(counts * len(study), independent, out=np.ones(counts.shape), where=counts > 0)
    return np.maximum((counts * np.log2(ratio)).sum(axis=(1, 3)) / len(study), 0)

"""Information gain, from counts."""

import numpy as np

from tcm_diag.arrays import Bools, Floats
from tcm_diag.data.study import Study
from tcm_diag.kernels.trees.binning import bin_items, count_levels

_MOST_DISTINCT, _BINS = 10, 5


def gain_in_bits(study: Study) -> Floats:
    """(labels, items): H(label) - H(label | item).

    An item with gaps has its gain among those who answered, times their share of the patients (as in C4.5).
    """
    gains = _gains(study.X, study.nominal, study.Y)
    if study.filled is not None:
        for item in np.flatnonzero(study.filled.any(axis=0)):
            given = ~study.filled[:, item]
            if given.any():
                own = _gains(study.X[given, item, None], study.nominal[[item]], study.Y[given])
                gains[:, item] = given.mean() * own[:, 0]
    return gains


def _gains(X: Floats, nominal: Bools, Y: Bools) -> Floats:
    codes, levels, _ = bin_items(X, nominal, _MOST_DISTINCT, _BINS)
    by_row, everyone = np.ascontiguousarray(codes.T), np.ones(len(X), bool)
    totals, *cases = (count_levels(by_row, levels.max(), np.flatnonzero(y)) for y in (everyone, *Y.T))
    counts = np.stack([totals - np.array(cases), cases], axis=1)
    independent = counts.sum(axis=1, keepdims=True) * counts.sum(axis=3, keepdims=True)
    # A ratio of whole numbers is exactly 1, and its logarithm exactly 0, for an independent item.
    ratio = np.divide(counts * len(X), independent, out=np.ones(counts.shape), where=counts > 0)
    return np.maximum((counts * np.log2(ratio)).sum(axis=(1, 3)) / len(X), 0)

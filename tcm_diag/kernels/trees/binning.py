"""Answers as small whole numbers, which is all that trees and contingency tables need."""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.kernels.jit import kernel

MOST_LEVELS = 255


class Binned(NamedTuple):
    codes: Ints  # (items, patients), one byte each
    levels: Ints  # how many codes each item has
    cuts: Floats  # (items, most levels - 1): an answer's code is the number of cuts below it


def bin_items(X: Floats, nominal: Bools, most_distinct: int = MOST_LEVELS, bins: int = MOST_LEVELS) -> Binned:
    """One code a value, or `bins` equal-count bins for an ordered item with over `most_distinct` values."""
    limits = np.where(nominal[:, None], MOST_LEVELS, [most_distinct, bins])
    cuts, levels = _find_cuts(np.sort(np.ascontiguousarray(X.T), axis=1), limits)
    cuts = np.ascontiguousarray(cuts[:, : levels.max() - 1])
    return Binned(apply_cuts(np.ascontiguousarray(X), cuts, levels), levels, cuts)


@kernel
def _find_cuts(ordered: Floats, limits: Ints) -> tuple[Floats, Ints]:
    n_items, n = ordered.shape
    cuts = np.zeros((n_items, MOST_LEVELS))
    levels = np.zeros(n_items, np.int64)
    starts = np.zeros(n + 1, np.int64)
    for item in range(n_items):
        distinct = 1
        for row in range(1, n):
            if ordered[item, row] != ordered[item, row - 1]:
                starts[distinct] = row
                distinct += 1
        starts[distinct] = n
        last_bin = -1
        for value in range(distinct):
            first = starts[value]
            # Equal answers share the bin of their mid-rank, so they are never parted.
            by_rank = limits[item, 1] * (first + starts[value + 1]) // (2 * n)
            this_bin = value if distinct <= limits[item, 0] else by_rank
            if this_bin != last_bin:
                if value:
                    below, above = ordered[item, first - 1], ordered[item, first]
                    middle = below / 2 + above / 2
                    cuts[item, levels[item] - 1] = middle if middle < above else below
                levels[item] += 1
                last_bin = this_bin
    return cuts, levels


@kernel
def apply_cuts(X: Floats, cuts: Floats, levels: Ints) -> Ints:
    n, n_items = X.shape
    codes = np.empty((n_items, n), np.uint8)
    for row in range(n):
        for item in range(n_items):
            code, left = 0, levels[item]
            while left > 1:
                half = left >> 1
                code += half * (X[row, item] > cuts[item, code + half - 1])
                left -= half
            codes[item, row] = code
    return codes


@kernel
def count_levels(codes: Ints, n_levels: int, rows: Ints) -> Ints:
    """(item, level) counts among these rows. `codes` is (patients, items)."""
    counts = np.zeros((codes.shape[1], n_levels), np.int64)
    for row in rows:
        for item in range(codes.shape[1]):
            counts[item, codes[row, item]] += 1
    return counts

"""Binned answers laid out for growing trees, and the room that a tree is grown in."""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Bools, Ints
from tcm_diag.kernels.trees.binning import Binned
from tcm_diag.kernels.trees.row_sums import LANES
from tcm_diag.kernels.trees.sparse import NO_LISTS, RUN, SPARE_COLUMNS, Lists, is_sparse, lists_of

_FEW_LEVELS = 8
_MOST_CATEGORIES = 63  # a set of categories is one word; an item with more is split as if ordered
_DEEPEST_STACK = 34  # the smaller child is grown first, so the stack is logarithmic


class TreeData(NamedTuple):
    """Binned answers, laid out for growing trees."""

    codes: Ints  # (items, patients)
    levels: Ints
    nominal: Bools
    exceeds: Ints  # (patients, thresholds): 1 where the code is above the threshold
    first_threshold: Ints  # an item's columns there run from its entry to the next item's
    units: Ints  # rows with one number, from 0, enter a bootstrap sample together
    exceeded: Lists  # for each patient, the thresholds; only if answers above the lowest are rare
    holders: Lists  # and then for each item, the patients whose code is not 0


class Workspace(NamedTuple):
    nodes: Ints
    unit_draws: Ints  # how often each unit is in the bootstrap sample
    draws: Ints  # and each row
    rows: Ints  # the rows in the sample, each node's between its START and STOP
    spare_rows: Ints
    positions: Ints  # where each row stands in `rows`; kept only for a table with `holders`
    items: Ints
    stack: Ints
    sums: Ints  # (place on the stack and class, threshold)
    totals: Ints  # the sample's sums, over both classes
    histogram: Ints  # (level, class); all zero between uses
    present: Ints  # the levels that a node has
    seen: Ints  # the same, as bits


def lay_out(binned: Binned, nominal: Bools, units: Ints | None = None) -> TreeData:
    codes, levels, _ = binned
    nominal = nominal & (levels > 2) & (levels <= _MOST_CATEGORIES)
    widths = np.where(nominal | (levels > _FEW_LEVELS), 0, levels - 1)
    first = np.concatenate([[0], np.cumsum(widths)])
    item = np.repeat(np.arange(len(levels)), widths)
    threshold = (np.arange(len(item)) - first[item]).astype(np.uint8)
    exceeds = np.zeros((codes.shape[1], -(-len(item) // LANES) * LANES), np.uint8)
    exceeds[:, : len(item)] = (codes[item] > threshold[:, None]).T
    units = np.arange(codes.shape[1]) if units is None else units
    lists = NO_LISTS, NO_LISTS
    if is_sparse(exceeds):
        exceeds = np.pad(exceeds, ((0, 0), (0, SPARE_COLUMNS)))
        lists = lists_of(exceeds, RUN), lists_of(codes)
    return TreeData(codes, levels, nominal, exceeds, first.astype(np.uint64), units.astype(np.uint32), *lists)


def workspace(table: TreeData) -> Workspace:
    (n_items, n), sizes = table.codes.shape, np.bincount(table.units)
    counter = np.int16 if len(sizes) * sizes.max() < 2**15 else np.int32
    return Workspace(
        np.zeros((2 * n, 8), np.int64),
        np.zeros(len(sizes), np.int32),
        np.zeros(n, np.int32),
        np.zeros(n + 1, np.uint32),
        np.zeros(n + 1, np.uint32),
        np.zeros(n, np.uint32),
        np.zeros(n_items, np.uint32),
        np.zeros(_DEEPEST_STACK, np.int64),
        np.zeros((2 * _DEEPEST_STACK, table.exceeds.shape[1]), counter),
        np.zeros(table.exceeds.shape[1], counter),
        np.zeros((256, 2), np.int64),
        np.zeros(256, np.uint8),
        np.zeros(4, np.int64),
    )

"""Growing trees that are kept, and sending patients down them."""

import numpy as np

from tcm_diag.arrays import Bools, Floats, Ints
from tcm_diag.kernels.jit import inlined, kernel
from tcm_diag.kernels.trees.layout import TreeData, Workspace
from tcm_diag.kernels.trees.tree import CASES, CHILD, ITEM, PATIENTS, RULE, goes_right, grow


@kernel
def grow_trees(
    table: TreeData, y: Ints, tries: int, seeds: Ints, work: Workspace
) -> tuple[Ints, Floats, Ints, Floats]:
    """One tree a seed: (splits, case rates, the trees' sizes, out-of-bag sums).

    A node's split is (item, rule, left child counted from its tree's root). The out-of-bag sums are each
    row's total of case rates, and its number of trees.
    """
    n = len(y)
    splits, rates = np.empty((2 * n * len(seeds), 3), np.int64), np.empty(2 * n * len(seeds), np.float32)
    sizes, out_of_bag = np.empty(len(seeds), np.int64), np.zeros((2, n))
    rows, leaves = work.spare_rows, np.empty(n, np.uint32)
    root = 0
    for tree in range(len(seeds)):
        sizes[tree] = grow(table, y, tries, True, seeds[tree], work, False)
        for node in range(sizes[tree]):
            child = splits[root + node, CHILD] = work.nodes[node, CHILD]
            splits[root + node, ITEM] = work.nodes[node, ITEM] if child else 0
            splits[root + node, RULE] = work.nodes[node, RULE] if child else 0
            rates[root + node] = work.nodes[node, CASES] / work.nodes[node, PATIENTS]
        n_out = 0
        for row in range(n):
            rows[n_out] = row
            n_out += work.draws[row] == 0
        _find_leaves(splits, root, table.codes, table.nominal, rows, n_out, leaves, work.rows)
        for place in range(n_out):
            out_of_bag[0, rows[place]] += rates[root + leaves[place]]
            out_of_bag[1, rows[place]] += 1
        root += sizes[tree]
    return splits[:root].copy(), rates[:root].copy(), sizes, out_of_bag


@kernel
def mean_rates(splits: Ints, rates: Floats, sizes: Ints, codes: Ints, nominal: Bools) -> Floats:
    """For each patient, the mean over trees of the case rate in the leaf that they reach."""
    n = codes.shape[1]
    rows, leaves, moving = np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n, np.uint32)
    totals = np.zeros(n)
    for row in range(n):
        rows[row] = row
    root = 0
    for size in sizes:
        _find_leaves(splits, root, codes, nominal, rows, n, leaves, moving)
        for row in range(n):
            totals[row] += rates[root + leaves[row]]
        root += size
    for row in range(n):
        totals[row] /= len(sizes)
    return totals


@inlined
def _find_leaves(
    splits: Ints, root: int, codes: Ints, nominal: Bools, rows: Ints, count: int, at: Ints, moving: Ints
) -> None:
    """All rows step down together, so that no row waits for another's memory or mispredicted branch."""
    for place in range(count):
        at[place], moving[place] = 0, place
    n_moving = np.uint64(count if splits[root, CHILD] else 0)
    while n_moving:
        still_moving = np.uint64(0)
        for turn in range(n_moving):
            place = moving[turn]
            node = np.uint64(root) + at[place]
            item = np.uint64(splits[node, ITEM])
            child = splits[node, CHILD] + goes_right(
                codes[item, rows[place]], splits[node, RULE], nominal[item]
            )
            at[place], moving[still_moving] = child, place
            still_moving += np.uint64(splits[np.uint64(root + child), CHILD] != 0)
        n_moving = still_moving

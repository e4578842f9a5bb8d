"""Out-of-bag permutation importance, as the exact mean over all permutations.

Out-of-bag rows travel as bit masks, a block at a time so that memory grows linearly.
Going up the tree gives, for every node, the rows that its subtree would get right.
Permuting an item then changes accuracy by a telescoping sum over the nodes that split on
it: the rows that reach a node, ignoring that item, are sent to each child in proportion to the rows whose
value of the item leads there.
"""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.bits import random_below, transpose
from tcm_diag.kernels.blocks import WORDS, count, load, spread, store
from tcm_diag.kernels.jit import inlined, kernel
from tcm_diag.kernels.tree import CASES, CHILD, ITEM, PARENT, PATIENTS, RULE, Table, Workspace, grow


class Planes(NamedTuple):
    """Each patient's codes as bits: in binary for an ordered item, and one bit a category otherwise."""

    bits: Ints  # (patients, words)
    first: Ints  # an item's bits run from its entry to the next item's


class _Masks(NamedTuple):
    """Sets of rows within one block of out-of-bag rows."""

    planes: Ints  # who has each bit set
    cases: Ints
    turning: Ints  # for each node, who would go right there
    correct: Ints  # whom its subtree would get right
    reaching: Ints  # who gets there


def bit_planes(table: Table) -> Planes:
    widths = np.where(table.nominal, table.levels, np.ceil(np.log2(table.levels)).astype(np.int64))
    first = np.concatenate([[0], np.cumsum(widths)])
    item = np.repeat(np.arange(len(widths)), widths)
    place = (np.arange(len(item)) - first[item]).astype(np.uint8)[:, None]
    codes = table.codes[item]
    planes = np.zeros((codes.shape[1], -(-len(item) // 64) * 64), np.uint8)
    planes[:, : len(item)] = np.where(table.nominal[item, None], codes == place, (codes >> place) & 1).T
    return Planes(np.packbits(planes, axis=1, bitorder="little").view(np.int64), first)


@kernel
def summed_importance(
    table: Table, planes: Planes, y: Ints, tries: int, seeds: Ints, work: Workspace
) -> Floats:
    """Each item's drop in out-of-bag accuracy, summed over one tree a seed."""
    drops = np.zeros(len(table.levels))
    masks = _Masks(
        np.empty((64 * planes.bits.shape[1], WORDS), np.int64),
        np.empty((1, WORDS), np.int64),
        np.empty((len(work.nodes), WORDS), np.int64),
        np.empty((len(work.nodes), WORDS), np.int64),
        np.empty((len(work.nodes), WORDS), np.int64),
    )
    square = np.empty(64, np.int64)
    donors, gains = np.zeros(len(work.nodes), np.int64), np.zeros(len(work.nodes), np.int64)
    for seed in seeds:
        n_nodes = grow(table, y, tries, False, seed, work)
        out_of_bag, n_out = work.spare_rows, 0
        for row in range(len(y)):
            out_of_bag[n_out] = row
            n_out += work.draws[row] == 0
        if n_nodes == 1 or n_out == 0:
            continue
        for start in range(0, n_out, 64 * WORDS):
            _gather(planes, y, out_of_bag, start, n_out, square, masks)
            _go_up(table, planes, work.nodes, n_nodes, seed, masks)
            _go_down(table, work.nodes, n_nodes, masks, donors, gains)
        for node in range(1, n_nodes):
            drops[work.nodes[work.nodes[node, PARENT], ITEM]] -= donors[node] * gains[node] / (n_out * n_out)
            donors[node] = gains[node] = 0
    return drops


@inlined
def _gather(planes: Planes, y: Ints, rows: Ints, start: int, stop: int, square: Ints, masks: _Masks) -> None:
    """Turn one block of rows into masks."""
    for word in range(WORDS):
        first = start + 64 * word
        n_rows = max(0, min(64, stop - first))
        everyone = cases = 0
        for bit in range(n_rows):
            everyone |= 1 << bit
            cases |= np.int64(y[rows[first + bit]]) << bit
        masks.reaching[0, word], masks.cases[0, word] = everyone, cases
        for part in range(planes.bits.shape[1] if n_rows else 0):
            for bit in range(n_rows):
                square[bit] = planes.bits[rows[first + bit], part]
            transpose(square)
            for bit in range(64):
                masks.planes[64 * part + bit, word] = square[bit]


@inlined
def _go_up(table: Table, planes: Planes, nodes: Ints, n_nodes: int, seed: int, masks: _Masks) -> None:
    turning, correct = masks.turning, masks.correct
    for node in range(n_nodes - 1, -1, -1):
        left = nodes[node, CHILD]
        if left == 0:
            lead = 2 * nodes[node, CASES] - nodes[node, PATIENTS]
            says_no = random_below(~seed, node, 2) if lead == 0 else lead < 0
            store(correct, node, load(masks.cases, 0) ^ spread(-says_no))
            continue
        item, rule, right = nodes[node, ITEM], nodes[node, RULE], spread(0)
        for bit in range(planes.first[item + 1] - planes.first[item]):
            plane, in_rule = load(masks.planes, planes.first[item] + bit), spread(-((rule >> bit) & 1))
            if table.nominal[item]:
                right = right | (plane & in_rule)
            else:  # `code > rule`, compared from the lowest bit up
                right = (plane & right) | ((plane | right) & ~in_rule)
        store(turning, node, right)
        store(correct, node, (load(correct, left + 1) & right) | (load(correct, left) & ~right))


@inlined
def _go_down(table: Table, nodes: Ints, n_nodes: int, masks: _Masks, donors: Ints, gains: Ints) -> None:
    """Count, for each child, the rows whose value leads there and the hits gained by sending all there."""
    turning, correct, reaching = masks.turning, masks.correct, masks.reaching
    for node in range(n_nodes):
        left, item = nodes[node, CHILD], nodes[node, ITEM]
        if left == 0:
            continue
        right, movable, values = load(turning, node), load(reaching, node), load(reaching, 0)
        store(reaching, left, movable & ~right)
        store(reaching, left + 1, movable & right)
        if table.levels[item] > 2 and _splits_above(nodes, node, item):
            movable, step = values, node
            while step:
                above = nodes[step, PARENT]
                entering = load(turning, above) ^ spread(step - nodes[above, CHILD] - 1)
                if nodes[above, ITEM] == item:
                    values = values & entering
                else:
                    movable = movable & entering
                step = above
        hits = count(movable & load(correct, node))
        donors[left] += count(values & ~right)
        donors[left + 1] += count(values & right)
        gains[left] += count(movable & load(correct, left)) - hits
        gains[left + 1] += count(movable & load(correct, left + 1)) - hits


@inlined
def _splits_above(nodes: Ints, node: int, item: int) -> bool:
    while node:
        node = nodes[node, PARENT]
        if nodes[node, ITEM] == item:
            return True
    return False

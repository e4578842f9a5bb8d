"""Out-of-bag permutation importance, as the exact mean over all permutations.

Out-of-bag rows travel through a tree as bit masks. On the way back up, each node learns which rows its
subtree would get right. Permuting an item then changes accuracy by a telescoping sum over the nodes that
split on it: the rows that reach a node, ignoring that item, are sent to each child in proportion to the
rows whose value of the item leads there.
"""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.bits import random_below, transpose
from tcm_diag.kernels.jit import callee, inlined, kernel
from tcm_diag.kernels.trees.blocks import WORDS, count, load, spread, store, total
from tcm_diag.kernels.trees.layout import TreeData, Workspace
from tcm_diag.kernels.trees.sparse import NO_LISTS, Lists, is_sparse, lists_of
from tcm_diag.kernels.trees.tree import CASES, CHILD, ITEM, PARENT, PATIENTS, RULE, grow

_BLOCKS = 8  # taken at a time, so that the masks along a path stay in the fastest cache
_ROWS = 64 * WORDS * _BLOCKS


class Planes(NamedTuple):
    """Each patient's codes as bits: in binary for an ordered item, and one bit a category otherwise."""

    bits: Ints  # (patients, words)
    first: Ints  # an item's bits run from its entry to the next item's
    listed: Lists  # each patient's bits that are set, if those are few


class _Masks(NamedTuple):
    """Sets of out-of-bag rows. Each is `_BLOCKS` consecutive blocks."""

    planes: Ints  # who has each bit set
    cases: Ints
    reaching: Ints  # for each depth of the current path, who gets there
    turning: Ints  # who would go right there
    correct: Ints  # whom the subtree of the right child, and then of the left, would get right


def bit_planes(table: TreeData) -> Planes:
    widths = np.where(table.nominal, table.levels, np.ceil(np.log2(table.levels)).astype(np.int64))
    first = np.concatenate([[0], np.cumsum(widths)])
    item = np.repeat(np.arange(len(widths)), widths)
    place = (np.arange(len(item)) - first[item]).astype(np.uint8)[:, None]
    codes = table.codes[item]
    planes = np.zeros((codes.shape[1], -(-len(item) // 64) * 64), np.uint8)
    planes[:, : len(item)] = np.where(table.nominal[item, None], codes == place, (codes >> place) & 1).T
    listed = lists_of(planes) if is_sparse(planes) else NO_LISTS
    return Planes(np.packbits(planes, axis=1, bitorder="little").view(np.int64), first, listed)


@kernel
def summed_importance(
    table: TreeData, planes: Planes, Y: Ints, tries: int, seeds: Ints, work: Workspace
) -> Floats:
    """(label, item) drops in out-of-bag accuracy, summed over one tree a seed. `Y` has a row a label.

    The labels share each seed's bootstrap sample, and so the masks of the rows that are out of it.
    """
    n, plane_rows = Y.shape[1], 64 * planes.bits.shape[1] * _BLOCKS
    drops, square = np.zeros((len(Y), len(table.levels))), np.empty(64, np.int64)
    bits, cases = _new_masks(64 * planes.bits.shape[1] * (n // _ROWS + 1)), _new_masks(1)
    donors, gains = np.zeros(len(work.nodes), np.int64), np.zeros(len(work.nodes), np.int64)
    out_of_bag, n_out = np.empty(n + 1, np.uint32), 0
    for seed in seeds:
        for label in range(len(Y)):
            n_nodes = grow(table, Y[label], tries, False, seed, work, label > 0)
            if label == 0:
                n_out = 0
                for row in range(n):
                    out_of_bag[n_out] = row
                    n_out += work.draws[row] == 0
                for start in range(0, n_out, _ROWS):
                    _gather(planes, out_of_bag, start, n_out, square, bits[start // _ROWS * plane_rows :])
            depths = _height(work.nodes, n_nodes, work.spare_rows) + 1
            paths = _new_masks(depths), _new_masks(depths), _new_masks(2 * depths)
            for start in range(0, n_out if n_nodes > 1 else 0, _ROWS):
                masks = _Masks(bits[start // _ROWS * plane_rows :], cases, *paths)
                blocks = _mark_cases(Y[label], out_of_bag, start, n_out, masks)
                _walk(table, planes, work.nodes, seed, blocks, masks, donors, gains)
            for node in range(1, n_nodes if n_out else 0):
                item = work.nodes[work.nodes[node, PARENT], ITEM]
                drops[label, item] -= donors[node] * gains[node] / (n_out * n_out)
                donors[node] = gains[node] = 0
    return drops


@callee
def _new_masks(how_many: int) -> Ints:
    return np.empty((how_many * _BLOCKS, WORDS), np.int64)


@inlined
def _height(nodes: Ints, n_nodes: int, depths: Ints) -> int:
    """`depths` is room for a number for each pair of children."""
    depths[0] = height = 0
    for pair in range(1, (n_nodes + 1) // 2):
        depths[pair] = depth = depths[(nodes[2 * pair, PARENT] + 1) // 2] + 1
        height = max(height, depth)
    return height


@inlined
def _blocks_for(rows: int) -> int:
    return min(-(-rows // (64 * WORDS)), _BLOCKS)


@inlined
def _gather(planes: Planes, rows: Ints, start: int, stop: int, square: Ints, masks: Ints) -> None:
    """Turn the next rows' bits into a mask for each plane."""
    blocks, listed = _blocks_for(stop - start), planes.listed
    for plane in range(planes.first[-1] if len(listed.first) else 0):
        for block in range(blocks):
            store(masks, plane * _BLOCKS + block, spread(0))
    for place in range(blocks * WORDS):
        block, word, first = place // WORDS, place % WORDS, start + 64 * place
        n_rows = max(0, min(64, stop - first))
        for bit in range(n_rows if len(listed.first) else 0):
            row = rows[first + bit]
            for entry in range(listed.first[row], listed.first[row + np.uint64(1)]):
                masks[np.uint64(listed.columns[entry] * _BLOCKS + block), word] |= 1 << bit
        for part in range(planes.bits.shape[1] if n_rows and not len(listed.first) else 0):
            for bit in range(n_rows):
                square[bit] = planes.bits[rows[first + bit], part]
            transpose(square)
            for bit in range(64):
                masks[(64 * part + bit) * _BLOCKS + block, word] = square[bit]


@inlined
def _mark_cases(y: Ints, rows: Ints, start: int, stop: int, masks: _Masks) -> int:
    """Put the next rows at the root, mark the cases among them, and return how many blocks they fill."""
    blocks = _blocks_for(stop - start)
    for place in range(blocks * WORDS):
        first, everyone, cases = start + 64 * place, 0, 0
        for bit in range(max(0, min(64, stop - first))):
            everyone |= 1 << bit
            cases |= np.int64(y[rows[np.uint64(first + bit)]]) << bit
        masks.reaching[place // WORDS, place % WORDS] = everyone
        masks.cases[place // WORDS, place % WORDS] = cases
    return blocks


@inlined
def _walk(
    table: TreeData,
    planes: Planes,
    nodes: Ints,
    seed: int,
    blocks: int,
    masks: _Masks,
    donors: Ints,
    gains: Ints,
) -> None:
    """Depth first. Left children have odd numbers, and `at` is where the current depth's masks start."""
    node = at = 0
    while True:
        while nodes[node, CHILD]:
            _turn(table, planes, nodes, node, at, blocks, masks)
            node, at = nodes[node, CHILD], at + _BLOCKS
        lead = 2 * nodes[node, CASES] - nodes[node, PATIENTS]
        says_no = spread(-(random_below(~seed, node, 2) if lead == 0 else lead < 0))
        for block in range(blocks):
            store(masks.correct, 2 * at + (node & 1) * _BLOCKS + block, load(masks.cases, block) ^ says_no)
        while not node & 1:
            if node == 0:
                return
            node, at = nodes[node, PARENT], at - _BLOCKS
            _join(table, nodes, node, at, blocks, masks, donors, gains)
        node += 1
        for above in range(at - _BLOCKS, at - _BLOCKS + blocks):
            store(masks.reaching, above + _BLOCKS, load(masks.reaching, above) & load(masks.turning, above))


@inlined
def _turn(
    table: TreeData, planes: Planes, nodes: Ints, node: int, at: int, blocks: int, masks: _Masks
) -> None:
    """Who would go right at the node, and so who reaches its left child."""
    item, rule = nodes[node, ITEM], nodes[node, RULE]
    first, last, nominal = planes.first[item], planes.first[item + 1], table.nominal[item]
    for block in range(blocks):
        right = load(masks.planes, first * _BLOCKS + block) & spread(-((rule & 1) == nominal))
        for bit in range(first + 1, last):
            plane, in_rule = load(masks.planes, bit * _BLOCKS + block), spread(-((rule >> (bit - first)) & 1))
            # For an ordered item this is `code > rule`, compared from the lowest bit up.
            right = right | (plane & in_rule) if nominal else (plane & right) | ((plane | right) & ~in_rule)
        store(masks.turning, at + block, right)
        store(masks.reaching, at + _BLOCKS + block, load(masks.reaching, at + block) & ~right)


@inlined
def _join(
    table: TreeData, nodes: Ints, node: int, at: int, blocks: int, masks: _Masks, donors: Ints, gains: Ints
) -> None:
    """Count, for each child, the rows whose value leads there and the hits gained by sending all there."""
    left, item, below = nodes[node, CHILD], nodes[node, ITEM], 2 * (at + _BLOCKS)
    repeated = table.levels[item] > 2 and _splits_above(nodes, node, item)
    to_left = to_right = left_gain = right_gain = spread(0)
    for block in range(blocks):
        right, movable = load(masks.turning, at + block), load(masks.reaching, at + block)
        values = load(masks.reaching, block)
        if repeated:
            movable, step, above = values, node, at + block
            while step:
                above -= _BLOCKS
                entering, step = load(masks.turning, above) ^ spread(-(step & 1)), nodes[step, PARENT]
                if nodes[step, ITEM] == item:
                    values = values & entering
                else:
                    movable = movable & entering
        on_right, on_left = load(masks.correct, below + block), load(masks.correct, below + _BLOCKS + block)
        correct = (on_right & right) | (on_left & ~right)
        store(masks.correct, 2 * at + (node & 1) * _BLOCKS + block, correct)
        to_left, to_right = to_left + count(values & ~right), to_right + count(values & right)
        hits = count(movable & correct)
        left_gain = left_gain + count(movable & on_left) - hits
        right_gain = right_gain + count(movable & on_right) - hits
    donors[left] += total(to_left)
    donors[left + 1] += total(to_right)
    gains[left] += total(left_gain)
    gains[left + 1] += total(right_gain)


@inlined
def _splits_above(nodes: Ints, node: int, item: int) -> bool:
    while node:
        node = nodes[node, PARENT]
        if nodes[node, ITEM] == item:
            return True
    return False

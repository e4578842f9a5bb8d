"""Skipping the blocks of sorted patterns whose bounding boxes lie too far from a query."""

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import inlined
from tcm_diag.kernels.neighbours.kth import LANES
from tcm_diag.kernels.neighbours.space import Space, Subsets


@inlined
def measure_boxes(space: Space, subsets: Subsets, query: int, distances: Floats) -> None:
    """For each block, a squared distance that none of its patterns is within."""
    for block in range(len(distances)):
        distances[block] = 0
    for position in range(len(subsets.axes)):
        value = np.float32(space.points[query, subsets.axes[position]])
        weight, slack = np.float32(0.999 * subsets.weights[position]), np.float32(1e-6) * abs(value)
        for block in range(len(distances)):
            gap = (
                max(subsets.boxes[0, position, block] - value, value - subsets.boxes[1, position, block])
                - slack
            )
            distances[block] += weight * gap * gap if gap > 0 else np.float32(0)


@inlined
def choose_blocks(
    counts: Ints, wanted: int, reach: float, distances: Floats, blocks: Ints, chosen_counts: Ints
) -> tuple[int, float]:
    """The blocks within a reach that holds `wanted` patients, and that reach. Most is as dear as all."""
    while True:
        n_blocks = 0
        for block in range(len(blocks)):
            blocks[np.uint64(n_blocks)] = block
            n_blocks += distances[block] <= reach
        if (n_blocks - 1) * LANES >= wanted or n_blocks == len(blocks):  # the last may be mostly padding
            break
        reach = 2 * reach + 1e-6
    if 2 * n_blocks > len(blocks):
        for block in range(len(blocks)):
            blocks[block] = block
        return len(blocks), reach
    for kind in range(len(counts)):
        for place in range(n_blocks):
            start, source = np.uint64(place * LANES), blocks[place] * np.uint64(LANES)
            for lane in range(np.uint64(LANES)):
                chosen_counts[kind, start + lane] = counts[kind, source + lane]
    return n_blocks, reach

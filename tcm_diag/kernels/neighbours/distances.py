"""Exact squared distances, for the few patterns whose keys are too close to the k-th to tell apart."""

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import inlined
from tcm_diag.kernels.neighbours.coding import tolerance
from tcm_diag.kernels.neighbours.space import Cloud


@inlined
def measure(cloud: Cloud, subset: int, query: int, pattern: int) -> float:
    distance = 0.0
    for axis in range(np.uint64(cloud.stops[subset])):
        difference = cloud.points[np.uint64(pattern), axis] - cloud.points[np.uint64(query), axis]
        distance += cloud.weights[axis] * difference * difference
    return distance


@inlined
def settle(
    sums: Ints, counts: Ints, k: int, close: Ints, n_close: int, distances: Floats, rounding: float
) -> None:
    """Replace the tied sums, which hold every close pattern, by what their exact distances say."""
    wanted, low, high = k - sums[0, 0], 0.0, np.inf
    for place in range(n_close):  # each pass discards one side of a distance that is still in question
        pivot = distances[place]
        if low <= pivot < high:
            reached = 0
            for other in range(n_close):
                reached += counts[0, np.uint64(close[other])] * (distances[other] <= pivot)
            low, high = (low, pivot) if reached >= wanted else (pivot, high)
    low, high = high - tolerance(high, rounding), high + tolerance(high, rounding)
    for kind in range(len(counts)):
        nearer = tied = 0
        for place in range(n_close):
            count = counts[kind, np.uint64(close[place])]
            nearer, tied = (
                nearer + count * (distances[place] < low),
                tied + count * (distances[place] <= high),
            )
        sums[0, kind], sums[1, kind] = sums[0, kind] + nearer, tied - nearer

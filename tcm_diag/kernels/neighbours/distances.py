"""One query's squared distances to the patterns in some `blocks`: quickly with a known error, or exactly."""

import numpy as np

from tcm_diag.arrays import Array, Floats, Ints
from tcm_diag.kernels.jit import inlined
from tcm_diag.kernels.neighbours.kth import LANES, TOP_KEY
from tcm_diag.kernels.neighbours.space import Space, Subsets

_SINGLE_ERROR = 2.0**-23


@inlined
def add_products(
    products: Floats,
    space: Space,
    subsets: Subsets,
    subset: int,
    query: int,
    blocks: Ints,
    axes: Ints,
    factors: Floats,
) -> tuple[float, int]:
    """Add the subset's new axes. Returns the query's squared length along them, and how many are not 0."""
    by_axis = space.by_axis
    n_axes, norm, length = 0, 0.0, _run_length(products, blocks)
    for position in range(
        np.uint64(subsets.stops[subset - 1] if subset else 0), np.uint64(subsets.stops[subset])
    ):
        axis, weight = np.uint64(subsets.axes[position]), subsets.weights[position]
        value = space.points[query, axis]
        axes[np.uint64(n_axes)], factors[np.uint64(n_axes)] = axis, -2 * weight * value
        n_axes += value != 0
        norm += weight * value * value
    for spare in range(n_axes, n_axes + 4):
        axes[spare], factors[spare] = 0, 0
    for first in range(0, n_axes, 4):
        a, b = by_axis[axes[first]], by_axis[axes[first + 1]]
        c, d = by_axis[axes[first + 2]], by_axis[axes[first + 3]]
        fa, fb, fc, fd = factors[first], factors[first + 1], factors[first + 2], factors[first + 3]
        for run in range(len(products) // length):
            start, source = np.uint64(run * length), blocks[run] * np.uint64(LANES)
            for lane in range(np.uint64(length)):
                row = source + lane
                products[start + lane] += fa * a[row] + fb * b[row] + fc * c[row] + fd * d[row]
    return norm, n_axes


@inlined
def to_keys(keys: Ints, products: Floats, norms: Floats, blocks: Ints, norm: float, unit: float) -> None:
    """Squared distances as whole numbers, which vector instructions compare fastest."""
    offset, scale, top, length = (
        np.float32(norm),
        np.float32(unit),
        np.float32(TOP_KEY),
        _run_length(keys, blocks),
    )
    for run in range(len(keys) // length):
        start, source = np.uint64(run * length), blocks[run] * np.uint64(LANES)
        for lane in range(np.uint64(length)):
            key = (products[start + lane] + norms[source + lane] + offset) * scale
            keys[start + lane] = np.int32(key if key < top else top)


@inlined
def _run_length(rows: Array, blocks: Ints) -> int:
    """With no block skipped, all the patterns are one run."""
    return len(rows) if len(rows) == LANES * len(blocks) else LANES


@inlined
def blur_at(subsets: Subsets, subset: int, norm: float, terms: int, radius: float, unit: float) -> int:
    """A bound on how far the keys of two equal distances near `radius` can differ."""
    single = (terms + 8) * _SINGLE_ERROR * (3 * norm + 2 * radius)
    return 2 + int(min((single + _tolerance(radius, subsets.rounding[subset])) * unit, TOP_KEY))


@inlined
def _tolerance(distance: float, rounding: float) -> float:
    """Squared distances that differ by no more than this are equal but for rounding."""
    return 4 * np.sqrt(abs(distance)) * rounding + 1e-14 * distance


@inlined
def measure(
    space: Space, subsets: Subsets, subset: int, query: int, blocks: Ints, rows: Ints, distances: Floats
) -> None:
    for place in range(len(rows)):
        pattern, distance = np.int64(blocks[rows[place] // LANES]) * LANES + rows[place] % LANES, 0.0
        for position in range(subsets.stops[subset]):
            axis = np.uint64(subsets.axes[position])
            difference = space.points[pattern, axis] - space.points[query, axis]
            distance += subsets.weights[position] * difference * difference
        distances[place] = distance


@inlined
def settle(
    sums: Ints, counts: Ints, k: int, rows: Ints, n_rows: int, distances: Floats, rounding: float
) -> None:
    """Replace the tied sums, which hold every close row, by what their exact distances say."""
    reached, low, high = sums[0, 0], -1.0, -1.0
    while reached < k:
        for kind in range(len(counts)):
            sums[0, kind] += sums[1, kind] if low >= 0 else 0
            sums[1, kind] = 0
        low = np.inf
        for place in range(n_rows):
            low = distances[place] if high < distances[place] < low else low
        high = low + _tolerance(low, rounding)
        for place in range(n_rows):
            if low <= distances[place] <= high:
                for kind in range(len(counts)):
                    sums[1, kind] += counts[kind, rows[place]]
        reached += sums[1, 0] if low < np.inf else k

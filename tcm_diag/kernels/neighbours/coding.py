"""A cloud's patterns in 16 bits, with all else that is the same for every query."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from tcm_diag.arrays import Array, Floats, Ints
from tcm_diag.kernels.jit import inlined, summing_kernel
from tcm_diag.kernels.neighbours.lanes import LANES
from tcm_diag.kernels.neighbours.space import Cloud, finer_grid

LARGEST_CODE = 2**15 - 1
MARGIN = 2500  # keys have this much room at each end for their errors
_LARGEST_KEY = 2**16 - 2 * MARGIN - 10
_ROOM = 1.2  # keys still fit for a new patient who lies this much further out than any pattern
_TINY = 1e-280


class Coded(NamedTuple):
    codes: Ints  # (axes, padded patterns)
    farthest: float  # the greatest squared length of a query that can have keys
    unit: float  # the key of a squared distance of 1
    factors: Floats  # turn a query's value on each axis into what multiplies the codes
    lengths: Ints  # (subsets, padded patterns): what each subset adds to a squared length, as a key
    gaps: Floats  # the least by which two unequal distances can differ, as a key; 0 if unknown
    blurs: Ints  # by how much the keys of equal distances can differ, apart from their terms
    rounding: Floats  # how far rounding may have moved a point


def aligned(shape: tuple[int, ...], kind: type) -> Array:
    """Zeros that start on a cache line. A vector that straddles two takes twice as long."""
    size = prod(shape)
    spacious: Array = np.zeros(size + 32, kind)
    start = -spacious.__array_interface__["data"][0] % 64 // spacious.itemsize
    return spacious[start : start + size].reshape(shape)


def code_patterns(cloud: Cloud) -> Coded:
    n_subsets, padded = len(cloud.stops), -(-cloud.patterns // LANES) * LANES
    codes, keys = aligned((len(cloud.weights), padded), np.int16), aligned((n_subsets, padded), np.uint16)
    lengths, (gaps, rounding) = np.empty((n_subsets, cloud.patterns)), np.empty((2, n_subsets))
    _describe(cloud, LARGEST_CODE / np.maximum(cloud.reach, _TINY), codes, lengths, gaps, rounding)
    # A key must fit 16 bits, and so must each axis's factor.
    longest, factors = (
        max(lengths[-1].max(), _TINY),
        -2 * cloud.weights * cloud.reach * (2**16 / LARGEST_CODE),
    )
    largest = max(np.max(-factors * cloud.reach), _TINY)
    unit = min(_LARGEST_KEY / ((1 + _ROOM) ** 2 * longest), LARGEST_CODE / (_ROOM * largest))
    keys[:, : cloud.patterns] = np.rint(lengths * unit)
    keys[1:] -= keys[:-1].copy()
    blurs = 2 + np.minimum(tolerance(2**16 / unit, rounding) * unit, 2**16).astype(np.int64)
    return Coded(
        codes, float(_ROOM**2 * longest), float(unit), factors * unit, keys, gaps * unit, blurs, rounding
    )


@inlined
def tolerance(distance: Any, rounding: Any) -> Any:
    """Squared distances that differ by no more than this are equal but for rounding."""
    return 4 * np.sqrt(distance) * rounding + 1e-14 * distance


@summing_kernel
def _describe(
    cloud: Cloud, per_unit: Floats, codes: Ints, lengths: Floats, gaps: Floats, rounding: Floats
) -> None:
    """Fill in the codes, and each subset's squared lengths, gap and rounding."""
    parts, moved, first = 1, 0.0, 0  # every distance is a multiple of 1 / parts
    for subset in range(len(cloud.stops)):
        for axis in range(first, cloud.stops[subset]):
            own_parts = cloud.steps[axis] ** 2 * finer_grid(1, cloud.weights[axis], 0.0)
            parts = np.lcm(parts, own_parts) if parts < 2**30 else 0
            moved += cloud.weights[axis] * cloud.rounding[axis] ** 2
        gaps[subset], rounding[subset] = 1 / parts if parts else 0.0, np.sqrt(moved)
        first = cloud.stops[subset]
    for row in range(cloud.patterns):
        length, first = 0.0, 0
        for subset in range(len(cloud.stops)):
            for axis in range(np.uint64(first), np.uint64(cloud.stops[subset])):
                value = cloud.points[row, axis]
                length += cloud.weights[axis] * value * value
                codes[axis, row] = np.rint(value * per_unit[axis])
            lengths[subset, row], first = length, cloud.stops[subset]

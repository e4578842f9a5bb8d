"""Counting the patients nearer than the k-th neighbour, and those tied with it.

Nothing is sorted and no table of distances is kept. One query's distances are summed in single precision,
item by item, so that a longer subset continues a shorter one. A few counting passes then close in on the
k-th distance. Rows too close to it for single precision to tell apart are measured again, exactly.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Array, Floats, Ints
from tcm_diag.kernels.jit import tight_kernel

LANES = 64  # reference rows are padded to a multiple of this, so that vector loops have no remainder
_TOP_KEY = 2**30
_SINGLE_ERROR = 2.0**-23


class Space(NamedTuple):
    """Points whose squared distance is the weighted sum of their squared differences."""

    points: Floats  # (patterns and then new patients, axes); mostly zeros, where the answers allow
    by_axis: Floats  # the patterns in single precision, transposed and padded
    patterns: int
    rounding: Floats  # how far rounding may have moved a point along each axis
    steps: Ints  # every point is at a multiple of 1 / steps on the axis; 0 if there is no such grid


class Subsets(NamedTuple):
    """Nested sets of axes, with what is the same for every query."""

    axes: Ints
    weights: Floats
    stops: Ints  # a subset is the axes before its stop
    norms: Floats  # (subsets, padded patterns): squared lengths, and infinity in the padding
    longest: Floats  # the greatest of them
    gaps: Floats  # the least by which two unequal distances can differ; 0 if unknown
    rounding: Floats  # how far rounding may have moved a point


class _Scratch(NamedTuple):
    products: Floats  # for each pattern, -2 times its weighted inner product with the query
    keys: Ints  # its squared distance, as a whole number
    axes: Ints  # those that a subset adds and on which the query is not 0
    factors: Floats
    radii: Floats  # for each k, the k-th distance in the last subset
    growth: Floats  # (subset, k): by how much that usually grows
    spread: Floats  # and by how much a guess from that usually misses
    close_rows: Ints
    close_distances: Floats


def aligned(shape: tuple[int, ...], kind: type) -> Array:
    """Four-byte zeros that start on a cache line. A vector that straddles two takes twice as long."""
    size = prod(shape)
    spacious: Array = np.zeros(size + 16, kind)
    start = -spacious.ctypes.data // 4 % 16
    return spacious[start : start + size].reshape(shape)


def count_neighbours(
    space: Space, subsets: Subsets, counts: Ints, places: Ints, start: int, stop: int
) -> Ints:
    """(nearer or tied, subset, k, kind of count, query) sums of `counts` for the points start to stop.

    `counts[0]` is each pattern's number of patients, and `places` holds the values of k. A pattern is among
    its own neighbours, so it gets one place more.
    """
    searches, padded, n_axes = (len(subsets.stops), len(places)), counts.shape[1], len(subsets.axes) + 4
    found = np.empty((2, *searches, len(counts), stop - start), np.int32)
    scratch = _Scratch(
        aligned((padded,), np.float32),
        aligned((padded,), np.int32),
        np.empty(n_axes, np.uint64),
        np.empty(n_axes, np.float32),
        np.empty(len(places)),
        *np.zeros((2, *searches)),
        np.empty(padded + 1, np.int64),
        np.empty(padded),
    )
    _count_all(space, subsets, counts, places, start, scratch, found)
    return found


@tight_kernel
def _count_all(
    space: Space, subsets: Subsets, counts: Ints, places: Ints, start: int, scratch: _Scratch, found: Ints
) -> None:
    products, keys, axes, factors, radii, growth, spread, close_rows, close_distances = scratch
    for query in range(start, start + found.shape[-1]):
        for row in range(len(products)):
            products[row] = 0
        for place in range(len(radii)):
            radii[place] = 0
        norm, terms, done = 0.0, 0, 0
        for subset in range(len(subsets.stops)):
            n_axes = np.uint64(0)
            for position in range(np.uint64(done), np.uint64(subsets.stops[subset])):
                axis, weight = np.uint64(subsets.axes[position]), subsets.weights[position]
                value = space.points[query, axis]
                axes[n_axes], factors[n_axes] = axis, -2 * weight * value
                n_axes += np.uint64(value != 0)
                norm += weight * value * value
            terms, done = terms + np.int64(n_axes), subsets.stops[subset]
            _add_products(products, space.by_axis, axes, factors, np.int64(n_axes))
            unit = _TOP_KEY / (2.1 * (norm + subsets.longest[subset]) + 1e-20)
            _to_keys(keys, products, subsets.norms, subset, norm, unit)

            for place in range(len(radii)):
                k, guess = (
                    places[place] + (query < space.patterns),
                    max(radii[place] + growth[subset, place], 0.0),
                )
                blur = _blur(subsets, subset, norm, terms, guess, unit)
                low, high = _find_kth(
                    keys, counts, k, int(guess * unit), int(spread[subset, place] * unit), blur
                )
                radius = high / unit
                # Queries are alike, so the last ones say where to look first for the next.
                growth[subset, place] += (radius - radii[place] - growth[subset, place]) / 4
                spread[subset, place] += (abs(radius - guess) - spread[subset, place]) / 4
                radii[place] = radius

                blur = _blur(subsets, subset, norm, terms, radius, unit)
                low, high = low - blur, min(high + blur, _TOP_KEY - 1)
                sums = found[:, subset, place, :, query - start]
                _count_up_to(keys, counts, low, high, sums)
                all_tied = high - low + blur < subsets.gaps[subset] * unit
                if not all_tied and sums[1, 0] > 1:
                    n_close = _list_between(keys, low, high, close_rows)
                    _measure(space, subsets, subset, query, close_rows, n_close, close_distances)
                    _settle(sums, counts, k, close_rows, n_close, close_distances, subsets.rounding[subset])


@tight_kernel
def _add_products(products: Floats, by_axis: Floats, axes: Ints, factors: Floats, n_axes: int) -> None:
    for spare in range(n_axes, n_axes + 4):
        axes[spare], factors[spare] = 0, 0
    for first in range(0, n_axes, 4):
        a, b, c, d = axes[first], axes[first + 1], axes[first + 2], axes[first + 3]
        fa, fb, fc, fd = factors[first], factors[first + 1], factors[first + 2], factors[first + 3]
        for row in range(len(products)):
            products[row] += (
                fa * by_axis[a, row] + fb * by_axis[b, row] + fc * by_axis[c, row] + fd * by_axis[d, row]
            )


@tight_kernel
def _to_keys(keys: Ints, products: Floats, norms: Floats, subset: int, norm: float, unit: float) -> None:
    """Squared distances as whole numbers, which vector instructions compare fastest."""
    offset, scale, top = np.float32(norm), np.float32(unit), np.float32(_TOP_KEY)
    for row in range(len(keys)):
        key = (products[row] + norms[subset, row] + offset) * scale
        keys[row] = np.int32(key if key < top else top)


@tight_kernel
def _blur(subsets: Subsets, subset: int, norm: float, terms: int, radius: float, unit: float) -> int:
    """A bound on how far the keys of two equal distances near `radius` can differ."""
    single = (terms + 8) * _SINGLE_ERROR * (3 * norm + 2 * radius)
    return 2 + int(min((single + _tolerance(radius, subsets.rounding[subset])) * unit, _TOP_KEY))


@tight_kernel
def _tolerance(distance: float, rounding: float) -> float:
    """Squared distances that differ by no more than this are equal but for rounding."""
    return 4 * np.sqrt(abs(distance)) * rounding + 1e-14 * distance


@tight_kernel
def _find_kth(keys: Ints, counts: Ints, k: int, guess: int, stride: int, blur: int) -> tuple[int, int]:
    """Bounds on the k-th patient's key, no more than `blur` apart."""
    low, high, low_count, high_count = -1, _TOP_KEY, 0, 0
    limit, stride = min(guess + blur, _TOP_KEY - 1), stride + blur
    while True:
        count, below, above = _split_at(keys, counts, limit)
        if count == k:
            return below, below
        if count == k - 1:
            return above, above
        if count > k:
            high, high_count = below, count
        else:
            low, low_count = above, count
        if high - low <= blur:
            return min(low, high), high
        if high_count == 0:
            limit += stride
        elif low < 0:
            limit -= stride
        else:  # counts grow about geometrically with distance
            share = np.log(k / (low_count + 0.5)) / np.log((high_count + 0.5) / (low_count + 0.5))
            limit = low + int(min(max(share, 0.1), 0.9) * (high - low))
        limit, stride = max(min(limit, high - blur - 1), min(low + blur, high - 1)), min(2 * stride, _TOP_KEY)


@tight_kernel
def _split_at(keys: Ints, counts: Ints, limit: int) -> tuple[int, int, int]:
    """How many patients have a key up to `limit`, the greatest such key, and the least other."""
    edge, zero, top = np.int32(limit), np.int32(0), np.int32(_TOP_KEY)
    count, below, above = zero, np.int32(-1), top
    for row in range(len(keys)):
        key, patients = keys[row], counts[0, row]
        count = np.int32(count + (patients if key <= edge else zero))
        below = max(below, key if key <= edge else np.int32(-1))
        above = min(above, top if key <= edge else key)
    return count, below, above


@tight_kernel
def _count_up_to(keys: Ints, counts: Ints, low: int, high: int, sums: Ints) -> None:
    """Each kind of count among keys below `low`, and among those from there to `high`. Two kinds a pass."""
    first, last = np.int32(low), np.int32(high)
    for kind in range(0, len(counts), 2):
        other = min(kind + 1, len(counts) - 1)
        zero = below = up_to = others_below = others_up_to = np.int32(0)
        for row in range(len(keys)):
            key, own, others = keys[row], counts[kind, row], counts[other, row]
            below = np.int32(below + (own if key < first else zero))
            up_to = np.int32(up_to + (own if key <= last else zero))
            others_below = np.int32(others_below + (others if key < first else zero))
            others_up_to = np.int32(others_up_to + (others if key <= last else zero))
        sums[0, kind], sums[1, kind] = below, up_to - below
        sums[0, other], sums[1, other] = others_below, others_up_to - others_below


@tight_kernel
def _list_between(keys: Ints, low: int, high: int, rows: Ints) -> int:
    first, last, n_rows = np.int32(low), np.int32(high), 0
    for block in range(len(keys) // LANES):
        hits = np.int32(0)
        for lane in range(LANES):
            key = keys[block * LANES + lane]
            hits = np.int32(hits + ((key >= first) & (key <= last)))
        for lane in range(LANES if hits else 0):
            rows[n_rows] = row = block * LANES + lane
            n_rows += (keys[row] >= first) & (keys[row] <= last)
    return n_rows


@tight_kernel
def _measure(
    space: Space, subsets: Subsets, subset: int, query: int, rows: Ints, n_rows: int, distances: Floats
) -> None:
    for place in range(n_rows):
        distance = 0.0
        for position in range(subsets.stops[subset]):
            axis = np.uint64(subsets.axes[position])
            difference = space.points[rows[place], axis] - space.points[query, axis]
            distance += subsets.weights[position] * difference * difference
        distances[place] = distance


@tight_kernel
def _settle(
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

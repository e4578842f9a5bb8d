"""Counting the patients nearer than the k-th neighbour, and those tied with it.

Nothing is sorted and no table of distances is kept. One query's distances are summed in single precision,
item by item, so that a longer subset continues a shorter one. A few counting passes then close in on the
k-th distance. Rows too close to it for single precision to tell apart are measured again, exactly.
In a large table, blocks of patterns that lie wholly beyond that distance are skipped.
"""

from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Array, Floats, Ints
from tcm_diag.kernels.jit import inlined, kernel
from tcm_diag.kernels.kth import LANES, TOP_KEY, count_up_to, find_kth, list_between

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
    boxes: Floats  # (lowest or highest, axis, block), where blocks are to be skipped; else empty


class _Scratch(NamedTuple):
    products: Floats  # for each pattern, -2 times its weighted inner product with the query
    keys: Ints  # its squared distance, as a whole number
    axes: Ints  # those that a subset adds and on which the query is not 0
    factors: Floats
    radii: Floats  # for each k, the k-th distance in the last subset
    growth: Floats  # (subset, k): by how much that usually grows
    spread: Floats  # and by how much a guess from that usually misses
    box_distances: Floats
    blocks: Ints  # those that are near enough to matter
    block_counts: Ints  # and their counts, end to end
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
        np.empty(padded // LANES, np.float32),
        np.arange(padded // LANES, dtype=np.uint64),
        aligned(counts.shape, np.int32),
        np.empty(padded + 1, np.int64),
        np.empty(padded),
    )
    _count_all(space, subsets, counts, places, start, scratch, found)
    return found


@partial(kernel, _nrt=False)
def _count_all(
    space: Space, subsets: Subsets, counts: Ints, places: Ints, start: int, scratch: _Scratch, found: Ints
) -> None:
    all_blocks, skipping = len(scratch.blocks), subsets.boxes.size > 0
    for query in range(start, start + found.shape[-1]):
        reach, n_blocks = 1.2 * scratch.growth[0, -1], all_blocks
        if skipping:
            _measure_boxes(space, subsets, query, scratch.box_distances)
        while True:
            if skipping:
                n_blocks, reach = _choose_blocks(counts, places[-1] + 1, reach, scratch)
            near = counts if n_blocks == all_blocks else scratch.block_counts
            radius = _count_one(
                space, subsets, near, places, query, n_blocks, scratch, found[..., query - start]
            )
            if n_blocks == all_blocks or radius <= reach:
                break
            reach = radius  # a skipped block may hold someone nearer


@inlined
def _count_one(
    space: Space,
    subsets: Subsets,
    counts: Ints,
    places: Ints,
    query: int,
    n_blocks: int,
    scratch: _Scratch,
    found: Ints,
) -> float:
    """Fill `found` from the first `n_blocks` chosen blocks. Returns a bound on the last k-th distance."""
    products, keys = scratch.products[: n_blocks * LANES], scratch.keys[: n_blocks * LANES]
    radii, growth, spread, blocks = scratch.radii, scratch.growth, scratch.spread, scratch.blocks
    for row in range(len(products)):
        products[row] = 0
    for place in range(len(radii)):
        radii[place] = 0
    norm, terms, bound = 0.0, 0, 0.0
    for subset in range(len(subsets.stops)):
        added_norm, added_terms = _add_products(products, space, subsets, subset, query, scratch)
        norm, terms = norm + added_norm, terms + added_terms
        unit = TOP_KEY / (2.1 * (norm + subsets.longest[subset]) + 1e-20)
        _to_keys(keys, products, subsets.norms[subset], blocks, norm, unit)

        for place in range(len(radii)):
            k = places[place] + (query < space.patterns)
            guess, stride = max(radii[place] + growth[subset, place], 0.0), spread[subset, place]
            blur = _blur(subsets, subset, norm, terms, guess, unit)
            low, high = find_kth(keys, counts, k, int(guess * unit), int(stride * unit), blur)
            radius = high / unit
            # Queries are alike, so the last ones say where to look first for the next.
            growth[subset, place] += (radius - radii[place] - growth[subset, place]) / 4
            spread[subset, place] += (abs(radius - guess) - stride) / 4
            radii[place] = radius

            blur = _blur(subsets, subset, norm, terms, radius, unit)
            low, high, bound = low - blur, min(high + blur, TOP_KEY - 1), (high + 2 * blur) / unit
            sums, rows, distances = found[:, subset, place], scratch.close_rows, scratch.close_distances
            count_up_to(keys, counts, low, high, sums)
            all_tied = high - low + blur < subsets.gaps[subset] * unit
            if not all_tied and sums[1, 0] > 1:
                n_close = list_between(keys, low, high, rows)
                _measure(space, subsets, subset, query, blocks, rows[:n_close], distances)
                _settle(sums, counts, k, rows, n_close, distances, subsets.rounding[subset])
    return bound


@inlined
def _add_products(
    products: Floats, space: Space, subsets: Subsets, subset: int, query: int, scratch: _Scratch
) -> tuple[float, int]:
    """Add the subset's new axes. Returns the query's squared length along them, and how many are not 0."""
    axes, factors, by_axis = scratch.axes, scratch.factors, space.by_axis
    n_axes, norm, length = 0, 0.0, _run_length(products, scratch.blocks)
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
        a, b, c, d = (
            by_axis[axes[first]],
            by_axis[axes[first + 1]],
            by_axis[axes[first + 2]],
            by_axis[axes[first + 3]],
        )
        fa, fb, fc, fd = factors[first], factors[first + 1], factors[first + 2], factors[first + 3]
        for run in range(len(products) // length):
            start, source = np.uint64(run * length), scratch.blocks[run] * np.uint64(LANES)
            for lane in range(np.uint64(length)):
                row = source + lane
                products[start + lane] += fa * a[row] + fb * b[row] + fc * c[row] + fd * d[row]
    return norm, n_axes


@inlined
def _to_keys(keys: Ints, products: Floats, norms: Floats, blocks: Ints, norm: float, unit: float) -> None:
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
def _measure_boxes(space: Space, subsets: Subsets, query: int, distances: Floats) -> None:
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
def _choose_blocks(counts: Ints, wanted: int, reach: float, scratch: _Scratch) -> tuple[int, float]:
    """The blocks within a reach that holds `wanted` patients, and that reach. Most is as dear as all."""
    blocks, n_blocks = scratch.blocks, 0
    while True:
        n_blocks = 0
        for block in range(len(blocks)):
            blocks[np.uint64(n_blocks)] = block
            n_blocks += scratch.box_distances[block] <= reach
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
                scratch.block_counts[kind, start + lane] = counts[kind, source + lane]
    return n_blocks, reach


@inlined
def _blur(subsets: Subsets, subset: int, norm: float, terms: int, radius: float, unit: float) -> int:
    """A bound on how far the keys of two equal distances near `radius` can differ."""
    single = (terms + 8) * _SINGLE_ERROR * (3 * norm + 2 * radius)
    return 2 + int(min((single + _tolerance(radius, subsets.rounding[subset])) * unit, TOP_KEY))


@inlined
def _tolerance(distance: float, rounding: float) -> float:
    """Squared distances that differ by no more than this are equal but for rounding."""
    return 4 * np.sqrt(abs(distance)) * rounding + 1e-14 * distance


@inlined
def _measure(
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

"""Counting the patients nearer than the k-th neighbour, and those tied with it.

Nothing is sorted and no table of distances is kept. One query's distances are summed in single precision,
item by item, so that a longer subset continues a shorter one. A few counting passes then close in on the
k-th distance. Rows too close to it for single precision to tell apart are measured again, exactly.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import inlined, kernel
from tcm_diag.kernels.neighbours.distances import add_products, blur_at, measure, settle, to_keys
from tcm_diag.kernels.neighbours.kth import LANES, TOP_KEY, count_up_to, find_kth, list_between
from tcm_diag.kernels.neighbours.skipping import choose_blocks, measure_boxes
from tcm_diag.kernels.neighbours.space import Space, Subsets, aligned

_PRODUCTS_AT_ONCE = 250_000
_FEW_TERMS = 12


class _Search(NamedTuple):
    space: Space
    subsets: Subsets
    counts: Ints
    places: Ints
    start: int  # the first query
    products: Floats  # (queries, patterns) where a matrix product gave them; else empty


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


def count_neighbours(
    space: Space, subsets: Subsets, counts: Ints, places: Ints, start: int, stop: int
) -> Ints:
    """(query, nearer or tied, subset, k, kind of count) sums of `counts` for the points start to stop.

    `counts[0]` is each pattern's number of patients, and `places` holds the values of k. A pattern is among
    its own neighbours, so it gets one place more.
    """
    searches, padded, n_axes = (len(subsets.stops), len(places)), counts.shape[1], len(subsets.axes) + 4
    found = np.empty((stop - start, 2, *searches, len(counts)), np.int32)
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
    search = _Search(space, subsets, counts, places, start, np.empty((0, 0), np.float32))
    if len(subsets.stops) > 1 or subsets.boxes.size or not _is_dense(space, subsets):
        _count_all(search, scratch, found)
        return found
    # With few zeros to skip, a matrix product for many queries at once is quicker.
    by_axis, batch = space.by_axis[subsets.axes], max(_PRODUCTS_AT_ONCE // padded, 32)
    for first in range(start, stop, batch):
        factors = -2 * subsets.weights * space.points[first : min(first + batch, stop), subsets.axes]
        search = search._replace(start=first, products=factors.astype(np.float32) @ by_axis)
        _count_all(search, scratch, found[first - start :][:batch])
    return found


def _is_dense(space: Space, subsets: Subsets) -> bool:
    sample = space.points[:: len(space.points) // 8 + 1, subsets.axes]
    return np.count_nonzero(sample) > max(sample.size / 2, _FEW_TERMS * len(sample))


@partial(kernel, _nrt=False)
def _count_all(search: _Search, scratch: _Scratch, found: Ints) -> None:
    blocks, boxes, skipping = scratch.blocks, scratch.box_distances, search.subsets.boxes.size > 0
    for number in range(len(found)):
        query, reach, n_blocks = search.start + number, 1.2 * scratch.growth[0, -1], len(blocks)
        if skipping:
            measure_boxes(search.space, search.subsets, query, boxes)
        while True:
            if skipping:
                wanted = search.places[-1] + 1
                n_blocks, reach = choose_blocks(
                    search.counts, wanted, reach, boxes, blocks, scratch.block_counts
                )
            radius = _count_one(search, query, n_blocks, scratch, found[number])
            if n_blocks == len(blocks) or radius <= reach:
                break
            reach = radius  # a skipped block may hold someone nearer


@inlined
def _count_one(search: _Search, query: int, n_blocks: int, scratch: _Scratch, found: Ints) -> float:
    """Fill `found` from the first `n_blocks` chosen blocks. Returns a bound on the last k-th distance."""
    space, subsets, counts, places, start, given = search
    radii, growth, spread, blocks = scratch.radii, scratch.growth, scratch.spread, scratch.blocks
    counts = counts if n_blocks == len(blocks) else scratch.block_counts
    keys, summed = scratch.keys[: n_blocks * LANES], scratch.products[: 0 if len(given) else n_blocks * LANES]
    products = given[query - start] if len(given) else summed
    for row in range(len(summed)):
        summed[row] = 0
    for place in range(len(radii)):
        radii[place] = 0
    norm, terms, bound = 0.0, 0, 0.0
    for subset in range(len(subsets.stops)):
        added = add_products(summed, space, subsets, subset, query, blocks, scratch.axes, scratch.factors)
        norm, terms, gap = norm + added[0], terms + added[1], subsets.gaps[subset]
        key_size = (2.1 * (norm + subsets.longest[subset]) + 1e-20) / TOP_KEY
        unit = 1 / key_size
        to_keys(keys, products, subsets.norms[subset], blocks, norm, unit)

        for place in range(len(places)):
            k, sums = places[place] + (query < space.patterns), found[:, subset, place]
            guess, stride = max(radii[place] + growth[subset, place], 0.0), spread[subset, place]
            ample = 1.5 * guess + 9 * gap
            blur, radius = blur_at(subsets, subset, norm, terms, ample, unit), -1.0
            if stride < gap and 4 * blur < gap * unit:
                radius = _step_to_kth(keys, counts, k, guess, gap, unit, sums)
                bound = radius + gap / 2
            if radius < 0:
                low, high = find_kth(keys, counts, k, int(guess * unit), int(stride * unit), blur)
                radius = high * key_size
                if radius > ample:
                    blur = blur_at(subsets, subset, norm, terms, radius, unit)
                low, high, bound = low - blur, min(high + blur, TOP_KEY - 1), (high + 2 * blur) * key_size
                count_up_to(keys, counts, low, high, sums)
                if sums[1, 0] > 1 and high - low + blur >= gap * unit:  # they may not all be tied
                    rows, distances = scratch.close_rows, scratch.close_distances
                    n_close = list_between(keys, low, high, rows)
                    measure(space, subsets, subset, query, blocks, rows[:n_close], distances)
                    settle(sums, counts, k, rows, n_close, distances, subsets.rounding[subset])
            # Queries are alike, so the last ones say where to look first for the next.
            growth[subset, place] += (radius - radii[place] - growth[subset, place]) / 4
            spread[subset, place] += (abs(radius - guess) - stride) / 4
            radii[place] = radius
    return bound


@inlined
def _step_to_kth(
    keys: Ints, counts: Ints, k: int, guess: float, gap: float, unit: float, sums: Ints
) -> float:
    """Where distances are far apart, as on yes/no items, try those next to the guess. -1 if that fails."""
    radius = np.rint(guess / gap) * gap
    for _ in range(3):
        low, high = min((radius - gap / 2) * unit, TOP_KEY - 1), min((radius + gap / 2) * unit, TOP_KEY - 1)
        count_up_to(keys, counts, int(max(low, -TOP_KEY)), int(high), sums)
        if sums[0, 0] < k <= sums[0, 0] + sums[1, 0]:
            return radius
        radius += gap if sums[0, 0] < k else -gap
    return -1.0

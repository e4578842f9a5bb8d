"""One query's squared distances to every pattern as 16-bit keys: rough, but within a known blur.

A key is the pattern's squared length, less twice its inner product with the query, plus a constant. So
axes on which the query is 0 cost nothing, and a longer subset continues a shorter one.
"""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.kernels.bits import lowest_bit, popcount
from tcm_diag.kernels.jit import inlined
from tcm_diag.kernels.neighbours.coding import LARGEST_CODE, Coded
from tcm_diag.kernels.neighbours.lanes import LANES, at_most, high_product, least, load, plus, spread, store
from tcm_diag.kernels.neighbours.space import Cloud

PADDING = 2**16 - 1  # the key of a lane that has no pattern
TERM_BLUR = 2  # a term is rounded down, and each of its two factors was rounded


class Terms(NamedTuple):
    """The axes on which the query is not 0."""

    rows: Ints  # where each one's tiles start
    factors: Ints
    stops: Ints  # for each subset, how many of them it has


@inlined
def start_keys(cloud: Cloud, coded: Coded, query: int, terms: Terms, keys: Ints) -> bool:
    """List the query's terms and set the keys to its constant. False if it lies too far out for 16 bits."""
    n_terms, length, largest, subset, tiles = 0, 0.0, 0.0, 0, len(keys) // LANES
    for axis in range(len(cloud.weights)):
        value = cloud.points[query, axis]
        factor = coded.factors[axis] * value
        terms.rows[np.uint64(n_terms)] = axis * tiles
        terms.factors[np.uint64(n_terms)] = np.rint(min(max(factor, -LARGEST_CODE), LARGEST_CODE))
        n_terms += value != 0
        length, largest = length + cloud.weights[axis] * value * value, max(largest, abs(factor))
        while subset < len(cloud.stops) and cloud.stops[subset] == axis + 1:
            terms.stops[subset] = n_terms
            subset += 1
    margin = TERM_BLUR * n_terms + 2
    constant = spread(np.int64(min(length * coded.unit, PADDING)) + margin)
    for tile in range(tiles):
        store(keys, tile, constant)
    for row in range(cloud.patterns, len(keys)):
        keys[row] = PADDING
    farthest = (np.sqrt(length) + np.sqrt(coded.longest)) ** 2 * coded.unit
    return largest <= LARGEST_CODE and farthest + 2 * margin < PADDING


@inlined
def add_subset(coded: Coded, subset: int, terms: Terms, keys: Ints, lowest: Ints) -> None:
    """Add the subset's new axes to the keys, and note each lane's lowest key."""
    first, last = np.uint64(terms.stops[subset - 1] if subset else 0), np.uint64(terms.stops[subset])
    tiles, lows = len(keys) // LANES, spread(PADDING)
    for tile in range(tiles):
        sums = plus(load(keys, tile), load(coded.lengths, subset * tiles + tile))
        for term in range(first, last):
            codes = load(coded.codes, terms.rows[term] + tile)
            sums = plus(sums, high_product(codes, spread(terms.factors[term])))
        store(keys, tile, sums)
        lows = least(lows, sums)
    store(lowest, 0, lows)


@inlined
def key_reached_by(keys: Ints, wanted: int, precision: int) -> int:
    """A key that `wanted` of these are within, and no more than `precision` above the least such."""
    below, step = -1, 2**15
    while step:
        limit, count = spread(below + step), 0
        for tile in range(len(keys) // LANES):
            first, second = at_most(load(keys, tile), limit)
            count += popcount(first) + popcount(second)
        below += step * (count < wanted)
        if step <= precision:
            return below + step
        step >>= 1
    return below + 1


@inlined
def list_within(keys: Ints, limit: int, words: Ints, rows: Ints) -> int:
    """Put the patterns whose keys are within the limit in `rows`, and count them. `words` is scratch."""
    edge, n_words, n_rows = spread(min(limit, PADDING - 1)), np.uint64(0), np.uint64(0)
    for tile in range(len(keys) // LANES):  # without a branch, since hits are rare and cannot be foreseen
        first, second = at_most(load(keys, tile), edge)
        words[0, n_words], words[1, n_words] = first, tile * LANES
        n_words += np.uint64(first != 0)
        words[0, n_words], words[1, n_words] = second, tile * LANES + 64
        n_words += np.uint64(second != 0)
    while n_words:  # a hit from each word in turn, for the same reason
        left = np.uint64(0)
        for place in range(n_words):
            hits, start = words[0, place], words[1, place]
            rows[n_rows + place] = start + lowest_bit(hits)
            hits &= hits - 1
            words[0, left], words[1, left] = hits, start
            left += np.uint64(hits != 0)
        n_rows, n_words = n_rows + n_words, left
    return np.int64(n_rows)

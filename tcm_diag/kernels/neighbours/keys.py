"""One query's squared distances to every pattern as 16-bit keys: rough, but within a known blur.

A key is the pattern's squared length, less twice its inner product with the query, plus a constant. So
axes on which the query is 0 cost nothing, and a longer subset continues a shorter one. With one subset, a
query that is like the last continues its keys too.
"""

from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.kernels.bits import lowest_bit, popcount
from tcm_diag.kernels.jit import inlined
from tcm_diag.kernels.neighbours.coding import LARGEST_CODE, MARGIN, Coded
from tcm_diag.kernels.neighbours.lanes import LANES, at_most, high_product, least, load, plus, spread, store
from tcm_diag.kernels.neighbours.space import Cloud

PADDING = 2**16 - 1  # the key of a lane that has no pattern
TERM_BLUR = 2  # a term is rounded down, and each of its two factors was rounded


_SPARE_TERMS = (
    6  # continuing blurs the keys; they are started afresh after this many terms more than that takes
)


class Terms(NamedTuple):
    """The axes whose products are to be added to the keys."""

    rows: Ints  # where each one's tiles start
    factors: Ints
    stops: Ints  # for each subset, how many of them it has
    held: Ints  # for every axis, the factor that the keys hold, in row 0; row 1 is for the next query's


@inlined
def start_keys(cloud: Cloud, coded: Coded, query: int, terms: Terms, keys: Ints, summed: int) -> int:
    """List the query's terms, and return how many the keys already hold: -1 if it is too far out for keys.

    `summed` terms made the keys of the last query, if this one may continue them; else it is 0.
    """
    length, largest, n_own, n_changed, tiles = 0.0, 0.0, 0, 0, len(keys) // LANES
    for axis in range(len(cloud.weights)):
        value = cloud.points[query, axis]
        factor = np.rint(coded.factors[axis] * value)
        terms.held[1, axis] = factor
        length, largest = length + cloud.weights[axis] * value * value, max(largest, abs(factor))
        n_own += value != 0
    if largest > LARGEST_CODE or length > coded.farthest or TERM_BLUR * (n_own + _SPARE_TERMS) >= MARGIN:
        return -1
    for axis in range(len(cloud.weights) if summed else 0):
        change = abs(terms.held[1, axis] - terms.held[0, axis])
        n_changed += (cloud.points[query, axis] != cloud.points[query - 1, axis]) + MARGIN * (
            change > LARGEST_CODE
        )
    if not (summed and n_changed < n_own and summed + n_changed <= n_own + _SPARE_TERMS):
        summed, constant = 0, spread(np.int64(coded.farthest * coded.unit) + MARGIN)
        for tile in range(tiles):
            store(keys, tile, constant)
        for row in range(cloud.patterns, len(keys)):
            keys[row] = PADDING
    n_terms, first = np.uint64(0), 0
    for subset in range(len(cloud.stops)):
        for axis in range(np.uint64(first), np.uint64(cloud.stops[subset])):
            change = terms.held[1, axis] - terms.held[0, axis] * (summed > 0)
            terms.rows[n_terms], terms.factors[n_terms] = np.int64(axis) * tiles, change
            terms.held[0, axis] = terms.held[1, axis]
            n_terms += np.uint64(
                cloud.points[query, axis] != (cloud.points[query - 1, axis] if summed else 0)
            )
        terms.stops[subset], first = n_terms, cloud.stops[subset]
    return summed


@inlined
def add_subset(coded: Coded, subset: int, is_fresh: bool, terms: Terms, keys: Ints, lowest: Ints) -> None:
    """Add the subset's terms to the keys, and its lengths to fresh ones. Note each lane's lowest key."""
    first, last = np.uint64(terms.stops[subset - 1] if subset else 0), np.uint64(terms.stops[subset])
    tiles, lows = len(keys) // LANES, spread(PADDING)
    for tile in range(tiles):
        sums = load(keys, tile)
        if is_fresh:
            sums = plus(sums, load(coded.lengths, subset * tiles + tile))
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

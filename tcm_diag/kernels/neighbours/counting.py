"""Counting the patients nearer than the k-th neighbour, and those tied with it.

Nothing is sorted and no table of distances is kept. Rough 16-bit keys of one query's distances give a short
list of the patterns that can matter, and counting passes over it find the k-th. Patterns too close to that
for their keys to tell them apart are measured exactly.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import inlined, kernel
from tcm_diag.kernels.neighbours.coding import Coded, aligned
from tcm_diag.kernels.neighbours.distances import measure, settle
from tcm_diag.kernels.neighbours.keys import (
    PADDING,
    TERM_BLUR,
    Terms,
    add_subset,
    key_reached_by,
    list_within,
    start_keys,
)
from tcm_diag.kernels.neighbours.kth import RUN, TOP_KEY, count_up_to, find_kth
from tcm_diag.kernels.neighbours.lanes import LANES
from tcm_diag.kernels.neighbours.space import Cloud


class _Scratch(NamedTuple):
    terms: Terms
    keys: Ints
    lowest: Ints  # each lane's lowest key
    words: Ints
    rows: Ints  # the short list's patterns
    short_keys: Ints
    short_counts: Ints
    close: Ints  # places in the short list
    distances: Floats


def count_neighbours(
    cloud: Cloud, coded: Coded, counts: Ints, places: Ints, owners: Ints, start: int, stop: int
) -> Ints:
    """(query, nearer or tied, subset, k, kind of count) sums of `counts` for the points start to stop.

    `counts[0]` is each pattern's number of patients, and `places` holds the rising values of k. A pattern is
    among its own neighbours, so it gets one place more; unless there are `owners`, a number for each pattern,
    and it is counted among none that have its number.
    """
    padded, n_axes = coded.codes.shape[1], len(cloud.weights) + 1
    found = np.empty((stop - start, 2, len(cloud.stops), len(places), len(counts)), np.int32)
    scratch = _Scratch(
        Terms(
            np.empty(n_axes, np.int64),
            np.empty(n_axes, np.int64),
            np.empty(len(cloud.stops), np.int64),
            np.zeros((2, n_axes), np.int64),
        ),
        aligned((padded,), np.uint16),
        aligned((LANES,), np.uint16),
        np.empty((2, padded // 64 + 1), np.int64),
        np.empty(padded, np.uint32),
        aligned((padded + RUN,), np.int32),
        aligned((len(counts), padded + RUN), np.int32),
        np.empty(padded + 1, np.uint32),
        np.empty(padded),
    )
    barred = np.bincount(owners)[owners] if len(owners) else owners
    _count_all(cloud, coded, counts, places, (owners, barred), start, scratch, found)
    return found


@partial(kernel, _nrt=False)
def _count_all(
    cloud: Cloud,
    coded: Coded,
    counts: Ints,
    places: Ints,
    owning: tuple[Ints, Ints],
    start: int,
    scratch: _Scratch,
    found: Ints,
) -> None:
    (owners, barred), keys, summed = owning, scratch.keys, 0
    for query in range(start, start + len(found)):
        is_owned = query < len(owners)
        itself = query < cloud.patterns and not is_owned
        wanted = places[-1] + (barred[query] if is_owned else itself)
        earlier = start_keys(cloud, coded, query, scratch.terms, keys, summed)
        summed = earlier + scratch.terms.stops[0] if earlier >= 0 and len(cloud.stops) == 1 else 0
        for subset in range(len(cloud.stops)):
            blur, reach = PADDING, 0
            if earlier >= 0:
                add_subset(coded, subset, earlier == 0, scratch.terms, keys, scratch.lowest)
                blur = TERM_BLUR * (earlier + scratch.terms.stops[subset]) + coded.blurs[subset]
                # The lanes' lowest keys belong to as many patterns, and are nearly the lowest of all.
                reach = key_reached_by(scratch.lowest if 4 * wanted < 3 * LANES else keys, wanted, blur // 2)
                n_rows = list_within(keys, reach + blur, scratch.words, scratch.rows)
            else:
                n_rows = cloud.patterns
                for row in range(n_rows):
                    scratch.rows[row] = row
            n_rows = _shortlist(counts, owners, owners[query] if is_owned else -1, n_rows, scratch)
            for place in range(len(places) - 1, -1, -1):
                sums = found[query - start, :, subset, place]
                reach = _count_one(
                    cloud, coded, subset, query, places[place] + itself, reach, blur, n_rows, scratch, sums
                )


@inlined
def _shortlist(counts: Ints, owners: Ints, owner: int, n_rows: int, scratch: _Scratch) -> int:
    """Copy the listed patterns' keys and counts, but for the owner's, and return how many they are."""
    rows = scratch.rows
    if owner >= 0:
        listed, n_rows = n_rows, 0
        for place in range(listed):
            rows[n_rows] = row = rows[place]
            n_rows += owners[row] != owner
    for place in range(n_rows):
        scratch.short_keys[place] = scratch.keys[rows[place]]
    for place in range(np.uint64(RUN)):
        scratch.short_keys[np.uint64(n_rows) + place] = TOP_KEY
    for kind in range(len(counts)):
        for place in range(n_rows):
            scratch.short_counts[kind, place] = counts[kind, rows[place]]
    return n_rows


@inlined
def _count_one(
    cloud: Cloud,
    coded: Coded,
    subset: int,
    query: int,
    k: int,
    guess: int,
    blur: int,
    n_rows: int,
    scratch: _Scratch,
    sums: Ints,
) -> int:
    """Fill `sums` from the short list, and return the k-th key."""
    keys, counts, close = scratch.short_keys[: -(-n_rows // RUN) * RUN], scratch.short_counts, scratch.close
    kth = find_kth(keys, counts, k, guess)
    count_up_to(keys, counts, kth - blur, kth + blur, sums)
    if sums[1, 0] > 1 and 2 * blur >= coded.gaps[subset]:  # they may not all be tied
        n_close = np.uint64(0)
        for place in range(n_rows):
            close[n_close] = place
            n_close += np.uint64(abs(keys[place] - kth) <= blur)
        for place in range(n_close):
            scratch.distances[place] = measure(cloud, subset, query, scratch.rows[close[place]])
        settle(sums, counts, k, close, np.int64(n_close), scratch.distances, coded.rounding[subset])
    return kth

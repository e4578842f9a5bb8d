"""The k-th smallest of a short list of keys, by counting passes instead of sorting.

`counts[0]` says how many patients each key stands for. Every pass is one loop of vector instructions.
"""

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.kernels.jit import inlined

TOP_KEY = 2**30
RUN = 32  # a list is padded with TOP_KEY to a multiple of this, so that vector loops have no remainder


@inlined
def find_kth(keys: Ints, counts: Ints, k: int, guess: int) -> int:
    """The k-th patient's key."""
    low, high, low_count, high_count, limit = -1, TOP_KEY, 0, 0, guess
    while True:
        count, below, above = _split_at(keys, counts, limit)
        if count == k:
            return below
        if count == k - 1:
            return above
        if count > k:
            high, high_count = below, count
        else:
            low, low_count = above, count
        if low >= high:
            return high
        share = (k - 0.5 - low_count) / (high_count - low_count) if low >= 0 and high_count else 0.5
        if high_count == 0:
            limit = 2 * low - guess
        elif low < 0:
            limit = 2 * high - guess - 1
        else:
            limit = low + int(min(max(share, 0.1), 0.9) * (high - low))
        limit = min(max(limit, low), high - 1)


@inlined
def _split_at(keys: Ints, counts: Ints, limit: int) -> tuple[int, int, int]:
    """How many patients have a key up to `limit`, the greatest such key, and the least other."""
    edge, zero, top = np.int32(limit), np.int32(0), np.int32(TOP_KEY)
    count, below, above = zero, np.int32(-1), top
    for row in range(len(keys)):
        key, patients = keys[row], counts[0, row]
        count = np.int32(count + (patients if key <= edge else zero))
        below = max(below, key if key <= edge else np.int32(-1))
        above = min(above, top if key <= edge else key)
    return count, below, above


@inlined
def count_up_to(keys: Ints, counts: Ints, low: int, high: int, sums: Ints) -> None:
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

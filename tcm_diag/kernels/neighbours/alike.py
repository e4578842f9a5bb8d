"""Finding the rows that are alike on the first so many columns, without sorting them."""

import numpy as np

from tcm_diag.arrays import Floats, Ints
from tcm_diag.kernels.jit import kernel


@kernel
def refine(groups: Ints, table: Floats, first: int, last: int, slots: Ints, leaders: Ints) -> int:
    """Divide the groups by the columns `first` to `last`, in place, and return how many there then are.

    Groups are numbered in the order of their first rows, which go to `leaders[0]`. `slots` is room for a hash
    table: a power of two that is well above the number of rows.
    """
    bits, mask, n_groups = table.view(np.uint64), np.uint64(len(slots) - 1), 0
    for slot in range(len(slots)):
        slots[slot] = -1
    for row in range(len(table)):
        mixed = np.uint64(groups[row])
        for column in range(np.uint64(first), np.uint64(last)):
            word = bits[row, column]
            mixed += (word ^ (word >> np.uint64(37))) * (
                column * column * np.uint64(0x9E3779B97F4A7C16) + np.uint64(1)
            )
        slot = ((mixed * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(32)) & mask
        while slots[slot] >= 0:
            leader, differs = leaders[0, slots[slot]], leaders[1, slots[slot]] != groups[row]
            for column in range(np.uint64(first), np.uint64(last)):
                differs |= bits[row, column] != bits[leader, column]
            if not differs:
                break
            slot = (slot + np.uint64(1)) & mask
        if slots[slot] < 0:
            slots[slot], leaders[0, n_groups], leaders[1, n_groups] = n_groups, row, groups[row]
            n_groups += 1
        groups[row] = slots[slot]
    return n_groups

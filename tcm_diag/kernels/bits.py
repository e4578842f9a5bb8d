"""Operations on 64-bit words."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from tcm_diag.arrays import Ints
from tcm_diag.kernels.jit import inlined


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    """How many bits are set."""
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


@inlined
def lowest_bit(word: int) -> int:
    """The position of the lowest set bit."""
    return popcount(~word & (word - 1))


@inlined
def transpose(square: Ints) -> None:
    """Transpose 64 words of 64 bits in place, by swapping ever smaller off-diagonal blocks."""
    width, mask = 32, 0xFFFFFFFF
    while width:
        for pair in range(32):
            upper = np.uint64(pair + (pair & -width))
            lower = upper + np.uint64(width)
            differing = ((square[upper] >> width) ^ square[lower]) & mask
            square[upper] ^= differing << width
            square[lower] ^= differing
        width >>= 1
        mask ^= mask << width


@inlined
def random_below(seed: int, draw: int, bound: int) -> int:
    """Number `draw` of SplitMix64's sequence from `seed`, scaled to 0..bound-1."""
    z = np.uint64(seed) + np.uint64(draw) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((z >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32))

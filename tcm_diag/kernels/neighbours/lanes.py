"""A tile of 128 16-bit whole numbers as one value, which LLVM maps to the processor's widest registers.

numba widens every small number to 64 bits, so its own loops would take a quarter as many at a time.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from tcm_diag.kernels.vectors import vector_type

LANES = 128
_TILE = vector_type("Tile", 16, LANES)
load, store, spread = _TILE.load, _TILE.store, _TILE.spread


def _lane_by_lane(build: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def operation(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda context, builder, signature, tiles: build(builder, *tiles)

    return operation


def _high_product(builder: Any, a: Any, b: Any) -> Any:
    wide = ir.VectorType(ir.IntType(32), LANES)
    product = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
    return builder.trunc(builder.lshr(product, wide([16] * LANES)), a.type)


plus = _lane_by_lane(lambda builder, a, b: builder.add(a, b))  # wraps round
least = _lane_by_lane(lambda builder, a, b: builder.select(builder.icmp_unsigned("<", a, b), a, b))
high_product = _lane_by_lane(_high_product)  # of signed numbers: a * b / 65536, rounded down


@intrinsic
def at_most(_: Any, tile: Any, limit: Any) -> Any:
    """A bit for each lane that is no more than the limit's, as two words."""

    def compare(context: Any, builder: Any, signature: Any, tiles: Any) -> Any:
        words = builder.bitcast(builder.icmp_unsigned("<=", *tiles), ir.VectorType(ir.IntType(64), 2))
        parts = [builder.extract_element(words, ir.IntType(32)(place)) for place in range(2)]
        return context.make_tuple(builder, signature.return_type, parts)

    return types.UniTuple(types.int64, 2)(tile, limit), compare

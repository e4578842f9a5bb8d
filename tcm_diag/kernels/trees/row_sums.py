"""Sums of 0/1 rows in 16 bits, 64 columns at a time, kept in registers until the last row."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from tcm_diag.kernels.vectors import vector_type

LANES = 64
_SUMS = vector_type("RowSums", 16, LANES)
load, store, spread = _SUMS.load, _SUMS.store, _SUMS.spread


@intrinsic
def add_times(_: Any, sums: Any, table: Any, place: Any, times: Any) -> Any:
    """The sums, plus `times` the bytes that stand `place` vectors into a C-ordered table."""

    def add(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = context.make_array(signature.args[1])(context, builder, arguments[1]).data
        vectors = builder.bitcast(start, ir.VectorType(ir.IntType(8), LANES).as_pointer())
        row = builder.zext(builder.load(builder.gep(vectors, [arguments[2]]), align=1), arguments[0].type)
        return builder.add(arguments[0], builder.mul(row, arguments[3]))

    return sums(sums, table, types.intp, times), add

"""A block of eight 64-bit words as one value, with `&`, `|`, `^`, `~`, `+` and `-` word by word."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from tcm_diag.kernels.vectors import vector_type

WORDS = 8
_VECTOR = ir.VectorType(ir.IntType(64), WORDS)
_BLOCK, load, store, spread = vector_type("Block", 64, WORDS)


def _call(builder: Any, name: str, result: Any, block: Any) -> Any:
    function = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(result, [_VECTOR]), f"llvm.{name}.v8i64"
    )
    return builder.call(function, [block])


@intrinsic
def count(_: Any, block: Any) -> Any:
    """How many bits each word has set."""
    return _BLOCK(_BLOCK), lambda context, builder, signature, blocks: _call(
        builder, "ctpop", _VECTOR, *blocks
    )


@intrinsic
def total(_: Any, block: Any) -> Any:
    """The sum of the words."""

    def add_up(context: Any, builder: Any, signature: Any, blocks: Any) -> Any:
        return _call(builder, "vector.reduce.add", _VECTOR.element, *blocks)

    return types.int64(_BLOCK), add_up


def _define(instruction: str) -> None:
    """Python and LLVM have the same names for these operations."""

    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _BLOCK(a, b), lambda context, builder, signature, blocks: getattr(builder, instruction)(
            *blocks
        )

    overload(getattr(operator, instruction))(
        lambda a, b: (lambda a, b: apply(a, b)) if a == b == _BLOCK else None
    )


for _name in ("and_", "or_", "xor", "add", "sub"):
    _define(_name)
overload(operator.invert)(lambda block: (lambda block: block ^ spread(-1)) if block == _BLOCK else None)

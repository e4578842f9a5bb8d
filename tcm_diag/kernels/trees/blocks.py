"""A block of eight 64-bit words as one value, with `&`, `|`, `^`, `~`, `+` and `-` word by word.

numba does not turn short loops over words into vector instructions. A block is a vector to begin with, which
LLVM maps to the widest registers that the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WORDS = 8
_VECTOR = ir.VectorType(ir.IntType(64), WORDS)


class _BlockType(types.Type):
    def __init__(self) -> None:
        super().__init__("Block")


_BLOCK = _BlockType()


@register_model(_BlockType)
class _BlockModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(words, _VECTOR.as_pointer()), [arguments[1]])


@intrinsic
def load(_: Any, table: Any, row: Any) -> Any:
    """A row of a C-ordered (rows, WORDS) table."""
    return _BLOCK(table, types.intp), lambda *call: call[1].load(_row_pointer(*call), align=8)


@intrinsic
def store(_: Any, table: Any, row: Any, block: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_pointer(context, builder, signature, arguments), align=8)

    return types.void(table, types.intp, _BLOCK), write


@intrinsic
def spread(_: Any, word: Any) -> Any:
    """The block in which every word is this one."""

    def repeat(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        block = _VECTOR(None)
        for place in range(WORDS):
            block = builder.insert_element(block, arguments[0], ir.IntType(32)(place))
        return block

    return _BLOCK(types.int64), repeat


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

"""Vectors of whole numbers as single values, since numba makes no vector instructions of short loops."""

from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model


class _VectorType(types.Type):
    def __init__(self, name: str, bits: int, lanes: int) -> None:
        super().__init__(name)
        self.bits, self.lanes = bits, lanes


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.IntType(kind.bits), kind.lanes))


class Vectors(NamedTuple):
    kind: Any  # numba's type
    load: Any  # (table, row): of a C-ordered array, taken as rows of one vector each
    store: Any  # (table, row, vector)
    spread: Any  # (number): the vector that has it in every lane


def vector_type(name: str, bits: int, lanes: int) -> Vectors:
    kind, vector = _VectorType(name, bits, lanes), ir.VectorType(ir.IntType(bits), lanes)

    def row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        numbers = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        return builder.gep(builder.bitcast(numbers, vector.as_pointer()), [arguments[1]])

    @intrinsic
    def load(_: Any, table: Any, row: Any) -> Any:
        return kind(table, types.intp), lambda *call: call[1].load(row_pointer(*call), align=bits // 8)

    @intrinsic
    def store(_: Any, table: Any, row: Any, value: Any) -> Any:
        def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            builder.store(arguments[2], row_pointer(context, builder, signature, arguments), align=bits // 8)

        return types.void(table, types.intp, kind), write

    @intrinsic
    def spread(_: Any, number: Any) -> Any:
        def repeat(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            lane = builder.trunc(arguments[0], vector.element) if bits < 64 else arguments[0]
            first = builder.insert_element(vector(None), lane, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))

        return kind(types.int64), repeat

    return Vectors(kind, load, store, spread)

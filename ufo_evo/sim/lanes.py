"""Lanes: sixteen float32 numbers that a kernel treats as one, in the processor's vector registers.

Kernels use them as NumPy would use short arrays, and with `NUMBA_DISABLE_JIT=1` that is what they are. The
first few functions are all that a reader of kernels needs. The rest teaches Numba the same in LLVM's terms.
"""

import operator
from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from ufo_evo.network import Floats

LANES = 16
Lanes = NDArray[np.floating]


def aligned_zeros(*shape: int) -> Floats:
    """Zeros that begin where a line of the processor's cache does, so that few lanes straddle two."""
    spare = np.zeros(prod(shape) + LANES, np.float32)
    skip = -spare.ctypes.data % (4 * LANES) // 4
    return spare[skip : skip + prod(shape)].reshape(shape)


def load(table: Floats, row: int, column: int) -> Lanes:
    """The numbers from `column` on. Lanes past the end of the row hold 0."""
    part = table[row, column : column + LANES]
    return np.pad(part, (0, LANES - len(part)))


def store(table: Floats, row: int, column: int, values: Lanes) -> None:
    """Lanes past the end of the row are dropped."""
    table[row, column : column + LANES] = values[: table.shape[1] - column]


def bits_below(values: Lanes, limit: np.float32) -> int:
    """A bit for each lane that is below `limit`, the first lane lowest."""
    return sum(1 << lane for lane in np.flatnonzero(values < limit).tolist())


# Beside those, +, -, *, / and np.maximum take lanes or a float32 on either side; abs and np.sqrt take lanes.

_VECTOR, _WORD = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
_TABLE = types.Array(types.float32, 2, "C")


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _spread(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    """Returns `value` copied to every lane, unless it is lanes already."""
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_WORD, LANES)(None))


def _call(builder: ir.IRBuilder, name: str, result: ir.Type, *values: ir.Value) -> ir.Value:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _register(function: object, kinds: Sequence[Any], result: Any, emit: Callable[..., ir.Value]) -> None:
    """Tells Numba that `function` of `kinds` returns `result`, compiled by `emit(builder, *lanes)`."""

    def check(*given: Any) -> Any:
        return result if list(given) == list(kinds) else None

    type_callable(function)(lambda _: (lambda a, b: check(a, b)) if len(kinds) == 2 else lambda a: check(a))
    lower_builtin(function, *kinds)(
        lambda _, builder, __, values: emit(builder, *(_spread(builder, value) for value in values))
    )


for _kinds in [(_LANES, _LANES), (_LANES, types.float32), (types.float32, _LANES)]:
    for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
        for _operator in (_name, f"i{_name}"):
            _register(getattr(operator, _operator), _kinds, _LANES, getattr(ir.IRBuilder, _instruction))
    _register(np.maximum, _kinds, _LANES, lambda b, x, y: b.select(b.fcmp_ordered(">", y, x), y, x))
_register(abs, [_LANES], _LANES, lambda b, x: _call(b, f"fabs.v{LANES}f32", _VECTOR, x))
_register(np.sqrt, [_LANES], _LANES, lambda b, x: _call(b, f"sqrt.v{LANES}f32", _VECTOR, x))
_register(
    bits_below,
    [_LANES, types.float32],
    types.int64,
    lambda b, x, limit: b.zext(b.bitcast(b.fcmp_ordered("<", x, limit), ir.IntType(LANES)), ir.IntType(64)),
)


def _load_or_store(
    context: Any, builder: ir.IRBuilder, signature: Any, values: Sequence[ir.Value]
) -> ir.Value:
    table = context.make_array(_TABLE)(context, builder, values[0])
    row, column = (context.cast(builder, values[at], signature.args[at], types.intp) for at in (1, 2))
    width = builder.extract_value(table.shape, 1)
    first = builder.gep(table.data, [builder.add(builder.mul(row, width), column)])
    address, left = builder.bitcast(first, _VECTOR.as_pointer()), builder.sub(width, column)
    loaded, stored = cgutils.alloca_once(builder, _VECTOR), values[3:]
    with builder.if_else(builder.icmp_signed(">=", left, left.type(LANES)), likely=True) as (whole, part):
        with whole:
            if stored:
                builder.store(*stored, address, align=4)
            else:
                builder.store(builder.load(address, align=4), loaded)
        with part:
            lanes = ir.VectorType(_WORD, LANES)(list(range(LANES)))
            mask = builder.icmp_signed("<", lanes, _spread(builder, builder.trunc(left, _WORD)))
            where = address, _WORD(4), mask
            if stored:
                _call(builder, f"masked.store.v{LANES}f32.p0", ir.VoidType(), *stored, *where)
            else:
                value = _call(builder, f"masked.load.v{LANES}f32.p0", _VECTOR, *where, _VECTOR(None))
                builder.store(value, loaded)
    return context.get_dummy_value() if stored else builder.load(loaded)


type_callable(load)(lambda _: lambda table, row, column: _LANES if table == _TABLE else None)
type_callable(store)(lambda _: lambda table, row, column, values: types.none if table == _TABLE else None)
lower_builtin(load, types.Array, types.Integer, types.Integer)(_load_or_store)
lower_builtin(store, types.Array, types.Integer, types.Integer, _LANES)(_load_or_store)

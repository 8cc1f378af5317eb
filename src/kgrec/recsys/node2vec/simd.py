"""Row operations on whole vectors, which LLVM maps to the processor's widest registers.

A loop over a length known only at run time spends longer on its set-up than on 32 numbers.
`width` is a tuple as long as a row: a tuple's length is part of its type, so numba compiles
and caches one kernel for each length. Arrays are C-ordered, and matrices are float32.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_FLOAT, _INT, _BYTES = ir.FloatType(), ir.IntType(32), ir.IntType(8).as_pointer()
_FAST = ("fast",)
CACHE_LINE = 64
# Callers leave out an intrinsic's first argument, which numba's annotations don't express.
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


class _Call:
    """Emits the instructions that read an intrinsic's arguments, of which `width` is the last."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self._context, self._builder = context, builder
        self._types, self._values = signature.args, arguments
        self.vector = ir.VectorType(_FLOAT, signature.args[-1].count)

    def integer(self, at: int) -> Any:
        return self._context.cast(self._builder, self._values[at], self._types[at], types.intp)

    def element(self, at: int, index: Any) -> Any:
        """A pointer into the array that is argument `at`."""
        make = self._context.make_array(self._types[at])
        return self._builder.gep(make(self._context, self._builder, self._values[at]).data, [index])

    def row(self, at: int, index: Any) -> Any:
        start = self.element(at, self._builder.mul(index, index.type(self.vector.count)))
        return self._builder.bitcast(start, self.vector.as_pointer())


@_intrinsic
def dot(typing: Any, left: Any, i: Any, right: Any, j: Any, width: Any) -> Any:
    """left[i] @ right[j]"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        call = _Call(context, builder, signature, arguments)
        a, b = (builder.load(call.row(at, call.integer(at + 1)), align=4) for at in (0, 2))
        total = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(_FLOAT, [_FLOAT, a.type]),
            f"llvm.vector.reduce.fadd.v{width.count}f32",
        )
        return builder.call(total, [_FLOAT(0), builder.fmul(a, b, flags=_FAST)], fastmath=_FAST)

    return types.float32(left, i, right, j, width), generate


@_intrinsic
def exchange(
    typing: Any, left: Any, i: Any, right: Any, js: Any, factors: Any, count: Any, width: Any
) -> Any:
    """For k below `count`, left[i] and right[js[k]] each gain factors[k] times the other.

    left[i] changes only at the end, so it and its gains stay in registers.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        call = _Call(context, builder, signature, arguments)
        own_row = call.row(0, call.integer(1))
        own = builder.load(own_row, align=4)
        gain = cgutils.alloca_once_value(builder, call.vector(None))
        with cgutils.for_range(builder, call.integer(5)) as loop:
            j, factor = (builder.load(call.element(at, loop.index)) for at in (3, 4))
            other_row = call.row(2, context.cast(builder, j, js.dtype, types.intp))
            other = builder.load(other_row, align=4)
            lane = builder.insert_element(call.vector(None), factor, _INT(0))
            spread = builder.shuffle_vector(lane, lane, ir.VectorType(_INT, width.count)(None))
            for row, old, added in ((gain, builder.load(gain), other), (other_row, other, own)):
                scaled = builder.fmul(added, spread, flags=_FAST)
                builder.store(builder.fadd(old, scaled, flags=_FAST), row, align=4)
        builder.store(builder.fadd(own, builder.load(gain)), own_row, align=4)
        return context.get_dummy_value()

    return types.void(left, i, right, js, factors, count, width), generate


@_intrinsic
def prefetch(typing: Any, matrix: Any, i: Any, width: Any) -> Any:
    """Start to bring matrix[i] into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        call = _Call(context, builder, signature, arguments)
        start = builder.bitcast(call.row(0, call.integer(1)), _BYTES)
        fetch = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(ir.VoidType(), [_BYTES, _INT, _INT, _INT]),
            "llvm.prefetch.p0",
        )
        to_read, keep_near, as_data = _INT(0), _INT(3), _INT(1)
        for offset in range(0, 4 * width.count, CACHE_LINE):
            builder.call(fetch, [builder.gep(start, [_INT(offset)]), to_read, keep_near, as_data])
        return context.get_dummy_value()

    return types.void(matrix, i, width), generate

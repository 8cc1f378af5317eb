"""Row operations on whole vectors, which LLVM maps to the processor's widest registers.

A loop over a length known only at run time spends longer on its set-up than on 32 numbers.
`width` is a tuple as long as a row: a tuple's length is part of its type, so numba compiles
and caches one kernel for each length. Matrices are C-ordered float32.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_FLOAT = ir.FloatType()
_FAST = ("fast",)
# Callers leave out an intrinsic's first argument, which numba's annotations don't express.
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def _rows(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Pointers to the rows named by the arguments (matrix, row, matrix, row, ..., width)."""
    count = signature.args[-1].count
    pointers = []
    for at in (0, 2):
        data = context.make_array(signature.args[at])(context, builder, arguments[at]).data
        row = context.cast(builder, arguments[at + 1], signature.args[at + 1], types.intp)
        start = builder.gep(data, [builder.mul(row, row.type(count))])
        pointers.append(builder.bitcast(start, ir.VectorType(_FLOAT, count).as_pointer()))
    return pointers


@_intrinsic
def dot(typing: Any, left: Any, i: Any, right: Any, j: Any, width: Any) -> Any:
    """left[i] @ right[j]"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        a, b = (builder.load(row, align=4) for row in _rows(context, builder, signature, arguments))
        total = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(_FLOAT, [_FLOAT, a.type]),
            f"llvm.vector.reduce.fadd.v{width.count}f32",
        )
        return builder.call(total, [_FLOAT(0), builder.fmul(a, b, flags=_FAST)], fastmath=_FAST)

    return types.float32(left, i, right, j, width), generate


@_intrinsic
def mix(
    typing: Any, target: Any, i: Any, source: Any, j: Any, keep: Any, add: Any, width: Any
) -> Any:
    """target[i] = keep * target[i] + add * source[j]"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rows = _rows(context, builder, signature, arguments)
        first_lane = ir.VectorType(ir.IntType(32), width.count)(None)
        terms = []
        for row, factor in zip(rows, arguments[4:6], strict=True):
            vector = builder.load(row, align=4)
            lane = builder.insert_element(vector.type(None), factor, ir.IntType(32)(0))
            spread = builder.shuffle_vector(lane, lane, first_lane)
            terms.append(builder.fmul(vector, spread, flags=_FAST))
        builder.store(builder.fadd(*terms, flags=_FAST), rows[0], align=4)
        return context.get_dummy_value()

    return types.void(target, i, source, j, types.float32, types.float32, width), generate

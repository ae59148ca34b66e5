"""Lanes: a few numbers that the processor works on at once (SIMD), for use in compiled code.

Lanes do arithmetic and compare like small arrays, also with a single number on the right, and
floats round exactly as in NumPy. Each operation is written as an LLVM instruction, which LLVM fits
to whatever processor it finds. A place counts from an array's first number, whatever the array's
shape, and nothing checks it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, pack_array
from numba.extending import lower_builtin, models, register_model, type_callable


class Lanes(types.Type):
    """Numba's type for `width` numbers of one kind."""

    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        super().__init__(f"Lanes({dtype}, {width})")


@register_model(Lanes)
class _Layout(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.width))


def instruction(result: Callable[..., Any]) -> Callable[[Any], Any]:
    """Turn a function that writes LLVM into one that compiled code calls.

    `result` gives the type of the result from the types of the arguments. The function gets
    LLVM's builder and then the arguments, with each array as a pointer to its first number.
    """

    def define(write: Any) -> Any:
        type_callable(write)(lambda _: result)

        @lower_builtin(write, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else context.cast(builder, value, kind, types.unliteral(kind))
                for kind, value in zip(signature.args, arguments, strict=True)
            ]
            return write(builder, *values)

        return write

    return define


def shuffle(builder: Any, first: Any, second: Any, picks: Any) -> Any:
    """Write a choice of lanes from `first` and `second` laid end to end."""
    return builder.shuffle_vector(
        first, second, ir.VectorType(ir.IntType(32), len(picks))([*picks])
    )


def _spread(builder: Any, value: Any, width: int) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    one = builder.insert_element(ir.VectorType(value.type, 1)(None), value, ir.IntType(32)(0))
    return shuffle(builder, one, one, [0] * width)


def _read(builder: Any, array: Any, place: Any, width: int) -> Any:
    kind = ir.VectorType(array.type.pointee, width)
    return builder.load(builder.bitcast(builder.gep(array, [place]), kind.as_pointer()), align=1)


def _sized(dtype: Any, width: Any) -> Lanes | None:
    return Lanes(dtype, width.literal_value) if isinstance(width, types.IntegerLiteral) else None


@instruction(lambda value, width: _sized(types.unliteral(value), width))
def repeat(builder: Any, value: Any, width: Any) -> Any:
    """The same value in every lane."""
    return _spread(builder, value, width.constant)


@instruction(lambda width: _sized(types.int64, width))
def counting(builder: Any, width: Any) -> Any:
    """Lanes that hold 0, 1, 2 and so on."""
    return ir.VectorType(width.type, width.constant)([*range(width.constant)])


@instruction(lambda array, place, width: _sized(array.dtype, width))
def load(builder: Any, array: Any, place: Any, width: Any) -> Any:
    """The `width` numbers that start at a place."""
    return _read(builder, array, place, width.constant)


@instruction(lambda array, place: array.dtype)
def get(builder: Any, array: Any, place: Any) -> Any:
    """The one number at a place, without the time that indexing spends on negative places."""
    return builder.load(builder.gep(array, [place]))


@instruction(lambda array, place, value: types.none)
def store(builder: Any, array: Any, place: Any, value: Any) -> None:
    """Put lanes, or one number, at a place."""
    builder.store(value, builder.bitcast(builder.gep(array, [place]), value.type.as_pointer()), 1)


@instruction(lambda array, places: Lanes(array.dtype, places.width))
def gather(builder: Any, array: Any, places: Any) -> Any:
    """The number at each of some places."""
    lanes = ir.VectorType(array.type.pointee, places.type.count)(None)
    for lane in map(ir.IntType(32), range(places.type.count)):
        number = builder.load(builder.gep(array, [builder.extract_element(places, lane)]))
        lanes = builder.insert_element(lanes, number, lane)
    return lanes


@instruction(lambda array, places: types.UniTuple(Lanes(array.dtype, 8), 8))
def gather_eight(builder: Any, array: Any, places: Any) -> Any:
    """`gather` at 8 places, at those plus 1, and so on to plus 7, by transposing 8 runs of 8."""
    starts = [builder.extract_element(places, ir.IntType(32)(lane)) for lane in range(8)]
    runs = [_read(builder, array, start, 8) for start in starts]
    for step in 1, 2, 4:
        picks = [lane + 8 - step if lane & step else lane for lane in range(8)]
        runs = [
            shuffle(builder, runs[i & ~step], runs[i | step], [at + (i & step) for at in picks])
            for i in range(8)
        ]
    return pack_array(builder, runs)


@instruction(lambda flags, chosen, otherwise: otherwise)
def where(builder: Any, flags: Any, chosen: Any, otherwise: Any) -> Any:
    """As `np.where`."""
    return builder.select(flags, _spread(builder, chosen, flags.type.count), otherwise)


@instruction(lambda before, lanes: lanes)
def shift(builder: Any, before: Any, lanes: Any) -> Any:
    """Lanes moved up by one, with the last of `before` entering as the first."""
    width = lanes.type.count
    return shuffle(builder, before, lanes, range(width - 1, 2 * width - 1))


@instruction(lambda flags: types.int64)
def bits(builder: Any, flags: Any) -> Any:
    """A whole number with one bit for each lane's flag."""
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))


@instruction(lambda number: types.int64)
def first_bit(builder: Any, number: Any) -> Any:
    """The position of the lowest bit that is set."""
    return builder.cttz(number, ir.IntType(1)(1))


@instruction(lambda number: types.int64)
def bit_count(builder: Any, number: Any) -> Any:
    """How many bits are set."""
    return builder.ctpop(number)


@instruction(lambda lanes: lanes.dtype)
def lowest(builder: Any, lanes: Any) -> Any:
    """The least number in any lane."""
    while (half := lanes.type.count // 2) > 0:
        left = shuffle(builder, lanes, lanes, range(half))
        right = shuffle(builder, lanes, lanes, range(half, 2 * half))
        lanes = write_least(builder, left, right)
    return builder.extract_element(lanes, ir.IntType(32)(0))


@instruction(lambda lanes: lanes)
def magnitude(builder: Any, lanes: Any) -> Any:
    """The absolute values of float64 lanes."""
    return _call(builder, "fabs", lanes)


@instruction(lambda lanes: lanes)
def floor(builder: Any, lanes: Any) -> Any:
    """Float64 lanes, rounded down."""
    return _call(builder, "floor", lanes)


def _call(builder: Any, name: str, lanes: Any) -> Any:
    kind = ir.FunctionType(lanes.type, [lanes.type])
    function = get_or_insert_function(builder.module, kind, f"llvm.{name}.v{lanes.type.count}f64")
    return builder.call(function, [lanes])


def _are_floats(lanes: Any) -> bool:
    return not isinstance(lanes.type.element, ir.IntType)


def _less(builder: Any, first: Any, second: Any) -> Any:
    compare = builder.fcmp_ordered if _are_floats(first) else builder.icmp_signed
    return compare("<", first, second)


def write_least(builder: Any, first: Any, second: Any) -> Any:
    second = _spread(builder, second, first.type.count)
    return builder.select(_less(builder, first, second), first, second)


def write_greatest(builder: Any, first: Any, second: Any) -> Any:
    second = _spread(builder, second, first.type.count)
    return builder.select(_less(builder, second, first), first, second)


@instruction(lambda first, second: first)
def least(builder: Any, first: Any, second: Any) -> Any:
    """The smaller in each lane, or `second` beside a NaN."""
    return write_least(builder, first, second)


@instruction(lambda first, second: first)
def greatest(builder: Any, first: Any, second: Any) -> Any:
    """The larger in each lane, or `second` beside a NaN."""
    return write_greatest(builder, first, second)


def _define_operator(symbol: Any, for_floats: str, for_integers: str, *comparison: str) -> None:
    def result(first: Any, second: Any) -> Lanes | None:
        if not isinstance(first, Lanes):
            return None
        return Lanes(types.boolean, first.width) if comparison else first

    type_callable(symbol)(lambda _: result)

    @lower_builtin(symbol, Lanes, types.Any)
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, second = arguments
        write = getattr(builder, for_floats if _are_floats(first) else for_integers)
        return write(*comparison, first, _spread(builder, second, first.type.count))


_define_operator(operator.add, "fadd", "add")
_define_operator(operator.sub, "fsub", "sub")
_define_operator(operator.mul, "fmul", "mul")
_define_operator(operator.truediv, "fdiv", "sdiv")
_define_operator(operator.lt, "fcmp_ordered", "icmp_signed", "<")
_define_operator(operator.le, "fcmp_ordered", "icmp_signed", "<=")
_define_operator(operator.eq, "fcmp_ordered", "icmp_signed", "==")

"""Powers of lanes, many times faster than true ones: never too high, and only a little too low.

A float's bits, read as a whole number, are nearly its logarithm. A short polynomial mends the rest.
"""

from typing import Any

from llvmlite import ir

from knnlab.knn.methods.compiling import inlined
from knnlab.knn.methods.lanes import floor, greatest, instruction, least, where

ONE = 1023.0  # what a float's exponent holds for 2 ** 0
FRACTION = 2.0**52  # the bits below the exponent
NORMAL = 2.0**-1022  # smaller floats are laid out differently


@inlined
def power_below(lanes: Any, p: float) -> Any:
    """Just under `lanes ** p`, for lanes that aren't negative."""
    rough = _bits_as_number(lanes) * (1 / FRACTION) - ONE
    f = rough - floor(rough)
    mend = ((f * -0.044005 + 0.146314) * f - 0.26603) * f + 0.44174
    log = (rough + (f - f * f) * mend - 2e-5) * p

    exponent = least(greatest(log, -1000.0), 1000.0)
    f = exponent - floor(exponent)
    rough = exponent + (f - f * f) * ((f * -0.013686 - 0.065439) * f - 0.307004) - 1e-5
    power = _number_as_bits((rough + ONE) * FRACTION)
    return where(lanes < NORMAL, 0.0, where(log < -1000.0, 0.0, power))


@instruction(lambda lanes: lanes)
def _bits_as_number(builder: Any, lanes: Any) -> Any:
    whole = builder.bitcast(lanes, ir.VectorType(ir.IntType(64), lanes.type.count))
    return builder.sitofp(whole, lanes.type)


@instruction(lambda lanes: lanes)
def _number_as_bits(builder: Any, lanes: Any) -> Any:
    whole = builder.fptosi(lanes, ir.VectorType(ir.IntType(64), lanes.type.count))
    return builder.bitcast(whole, lanes.type)

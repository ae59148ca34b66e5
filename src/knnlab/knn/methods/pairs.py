"""Lanes of 32-bit numbers that each hold a pair of 16-bit ones: two columns of one point.

Each function folds two more columns into the lanes of scores. LLVM knows these patterns, and on
most processors makes each one to three instructions.
"""

from typing import Any

from llvmlite import ir

from knnlab.knn.methods.lanes import instruction, shuffle, write_greatest, write_least


@instruction(lambda scores, first, second: scores)
def add_products(builder: Any, scores: Any, first: Any, second: Any) -> Any:
    return _add_products(builder, scores, _split(builder, first), _split(builder, second))


@instruction(lambda scores, first, second: scores)
def subtract_thrice_least(builder: Any, scores: Any, first: Any, second: Any) -> Any:
    """Thrice, because LLVM rewrites a product with 1 or 2 in a way that is four times as slow."""
    least = write_least(builder, _split(builder, first), _split(builder, second))
    return _add_products(builder, scores, least, least.type(-3))


@instruction(lambda scores, first, second: scores)
def keep_largest_gaps(builder: Any, scores: Any, first: Any, second: Any) -> Any:
    """Here each score is a pair too, until `larger_of_pair` makes it one number."""
    gaps = builder.sub(_split(builder, first), _split(builder, second))
    sizes = write_greatest(builder, gaps, builder.neg(gaps))
    return builder.bitcast(write_greatest(builder, _split(builder, scores), sizes), scores.type)


@instruction(lambda scores: scores)
def larger_of_pair(builder: Any, scores: Any) -> Any:
    one, other = builder.and_(scores, scores.type(0xFFFF)), builder.lshr(scores, scores.type(16))
    return write_greatest(builder, one, other)


def _split(builder: Any, pairs: Any) -> Any:
    return builder.bitcast(pairs, ir.VectorType(ir.IntType(16), 2 * pairs.type.count))


def _add_products(builder: Any, scores: Any, first: Any, second: Any) -> Any:
    wide = ir.VectorType(ir.IntType(32), first.type.count)
    products = builder.mul(builder.sext(first, wide), builder.sext(second, wide))
    even, odd = (shuffle(builder, products, products, range(i, wide.count, 2)) for i in (0, 1))
    return builder.add(scores, builder.add(even, odd))

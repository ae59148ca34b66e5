"""NetLogo's reporters on numbers. Those that take a list pass over what isn't a number in it."""

import builtins
import math
import statistics
from functools import reduce
from operator import add

from knnlab.messages import InputError
from knnlab.netlogo.lists import Items
from knnlab.netlogo.values import is_number


def sum(items: Items) -> float:
    """Adds from left to right. From 3.12 on Python's `sum` rounds less, so last digits differ."""
    return reduce(add, _numbers("sum", items, least=0), 0)


def max(items: Items) -> float:
    return builtins.max(_numbers("max", items))


def min(items: Items) -> float:
    return builtins.min(_numbers("min", items))


def mean(items: Items) -> float:
    numbers = _numbers("mean", items)
    return sum(numbers) / len(numbers)


def median(items: Items) -> float:
    return statistics.median(_numbers("median", items))


def variance(items: Items) -> float:
    """Divides by n - 1. NumPy's `var` divides by n."""
    numbers = _numbers("variance", items, least=2)
    centre = mean(numbers)
    return sum([(number - centre) ** 2 for number in numbers]) / (len(numbers) - 1)


def standard_deviation(items: Items) -> float:
    return math.sqrt(variance(_numbers("standard_deviation", items, least=2)))


def mod(number: float, divisor: float) -> float:
    if divisor == 0:
        raise InputError("mod can't divide by zero.")
    return number % divisor


def round(number: float) -> int:
    """Halves go up. Python's `round` sends them to the even neighbour."""
    return math.floor(number) + (number % 1 >= 0.5)


def precision(number: float, places: float) -> float:
    """Round to so many decimal places, which may be negative. Halves go up."""
    unit = 10 ** abs(int(places))
    return round(number * unit) / unit if int(places) > 0 else round(number / unit) * unit


def _numbers(reporter: str, items: Items, least: int = 1) -> list[float]:
    numbers = [one for one in items if is_number(one)]
    if len(numbers) < least:
        raise InputError(f"{reporter} needs {least} or more numbers, but has {len(numbers)}.")
    return numbers

"""NetLogo's reporters that take the place of a loop. A result is a list, never a lazy iterator."""

import builtins
import functools
from collections.abc import Callable, Iterable
from inspect import signature
from itertools import count, takewhile
from typing import Any

from knnlab.messages import InputError
from knnlab.netlogo.lists import Items
from knnlab.netlogo.values import comparable

Reporter = Callable[..., Any]


def map(reporter: Reporter, *lists: Items) -> list[Any]:
    """Python's `map` stops at the end of the shortest list. NetLogo's refuses unequal lists."""
    if not callable(reporter):
        raise InputError(f"map takes a reporter and then the lists, but {reporter!r} came first.")
    lengths = sorted({len(items) for items in lists})
    if len(lengths) > 1:
        raise InputError(f"map needs lists of one length, but was given lengths {lengths}.")
    return [_run(reporter, *values) for values in zip(*lists, strict=True)]


def foreach(items: Items, command: Reporter) -> None:
    map(command, items)


def filter(test: Reporter, items: Items) -> list[Any]:
    return [one for one in items if holds(test, one)]


def reduce(reporter: Reporter, items: Items) -> Any:
    if len(items) == 0:
        raise InputError("reduce needs at least one item, but was given none.")
    return functools.reduce(functools.partial(_run, reporter), items)


def sort_by(comes_before: Reporter, items: Iterable[Any]) -> list[Any]:
    """A stable sort by a test of two items. Python's `sorted` takes a key of one item instead."""
    # `sorted` only ever asks whether one item is less than another.
    key = functools.cmp_to_key(lambda one, other: -holds(comes_before, one, other))
    return sorted(items, key=lambda one: key(comparable(one)))


def n_values(size: float, reporter: Reporter) -> list[Any]:
    if int(size) < 0:
        raise InputError(f"n_values needs a size of 0 or more, not {size}.")
    return map(reporter, builtins.range(int(size)))


def range(start: float, stop: float | None = None, step: float = 1) -> list[Any]:
    """Like Python's, but it takes fractions."""
    first, end = (0, start) if stop is None else (start, stop)
    if step == 0:
        raise InputError("range needs a step other than 0.")
    values = (first + steps * step for steps in count())
    return list(takewhile(lambda value: value < end if step > 0 else value > end, values))


def holds(test: Reporter, *values: Any) -> bool:
    """A test must report true or false. Python would take any value as one or the other."""
    answer = _run(test, *values)
    if type(answer).__name__ != "bool":  # NumPy's has this name too
        raise InputError(f"A test must report True or False, not {answer!r}.")
    return bool(answer)


def _run(reporter: Reporter, *values: Any) -> Any:
    try:
        return reporter(*values)
    except TypeError:
        try:
            signature(reporter).bind(*values)
        except TypeError as error:
            raise InputError(f"That reporter can't take {len(values)} inputs: {error}.") from None
        raise

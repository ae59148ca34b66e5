"""NetLogo's values: how they compare and print, where that differs from Python."""

import math
from collections.abc import Hashable
from numbers import Real
from typing import Any

from knnlab.messages import InputError


class Row(list[Any]):
    """A frame's row: a list whose items can also be reached by their column's name."""

    def __init__(self, values: list[Any], names: list[str]) -> None:
        super().__init__(values)
        self.names = names

    def __getitem__(self, which: Any) -> Any:
        if isinstance(which, str):
            if which not in self.names:
                raise InputError(f"There is no column {which!r}. The columns are {self.names}.")
            which = self.names.index(which)
        return super().__getitem__(which)


def is_number(value: Any) -> bool:
    """In Python True is the number 1. In NetLogo it is no number at all, and nor is a gap."""
    return isinstance(value, Real) and not isinstance(value, bool) and not is_gap(value)


def is_gap(value: Any) -> bool:
    """pandas holds an empty cell as NaN."""
    return isinstance(value, float) and math.isnan(value)


class Gap(float):
    """A NaN that refuses to be compared. A plain one says False both ways, and spoils a sort."""

    def __lt__(self, other: Any) -> bool:
        raise InputError("A gap can't be put in order. Leave those out first, as with .dropna().")

    __le__ = __gt__ = __ge__ = __lt__


def comparable(value: Any) -> Any:
    """A value, or a list or row, with each gap as a `Gap`."""
    if isinstance(value, Row):
        return Row(list(map(comparable, value)), value.names)
    if isinstance(value, list):
        return list(map(comparable, value))
    return Gap("nan") if is_gap(value) else value


def identity(value: Any) -> Hashable:
    """Something that is equal just where NetLogo's `=` holds, and that a dictionary can hold."""
    if isinstance(value, list | tuple):
        return tuple(map(identity, value))
    return "number" if is_number(value) else "other", value


def text(value: Any) -> str:
    """A value as NetLogo prints it.

    >>> text([1.0, 2.5, True, ["a"]])
    '[1 2.5 true [a]]'
    """
    if isinstance(value, list | tuple):
        return f"[{' '.join(map(text, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if is_number(value) else str(value)

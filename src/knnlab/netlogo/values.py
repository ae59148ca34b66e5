"""NetLogo's values: how they compare and print, where that differs from Python."""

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
    """In Python True is the number 1. In NetLogo it is no number at all."""
    return isinstance(value, Real) and not isinstance(value, bool)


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

"""NetLogo's reporters on lists and strings. None of them changes the list that it is given."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, Literal

from knnlab.messages import InputError
from knnlab.netlogo.values import identity, is_number, text

Items = Sequence[Any]


def length(items: Items) -> int:
    return len(items)


def empty(items: Items) -> bool:
    return len(items) == 0


def item(index: float, items: Items) -> Any:
    """Counts from 0. A negative index is an error, where Python would count from the end."""
    if not 0 <= int(index) < len(items):
        raise InputError(f"There is no item {index}: the length is {len(items)}.")
    return items[int(index)]


def first(items: Items) -> Any:
    return _not_empty("first", items)[0]


def last(items: Items) -> Any:
    return _not_empty("last", items)[-1]


def but_first(items: Items) -> Any:
    return _not_empty("but_first", items)[1:]


def but_last(items: Items) -> Any:
    return _not_empty("but_last", items)[:-1]


def sublist(items: Items, start: float, stop: float) -> list[Any]:
    """From `start` up to but not including `stop`. A slice would forgive a `stop` past the end."""
    if not 0 <= int(start) <= int(stop) <= len(items):
        raise InputError(f"There is no sublist {start} {stop}: the length is {len(items)}.")
    return list(items[int(start) : int(stop)])


def fput(value: Any, items: Items) -> list[Any]:
    return [value, *items]


def lput(value: Any, items: Items) -> list[Any]:
    return [*items, value]


def sentence(*values: Any) -> list[Any]:
    """Join values into one list. Lists are spliced in, but not the lists inside them."""
    return [one for value in values for one in (value if isinstance(value, list) else [value])]


def word(*values: Any) -> str:
    return "".join(map(text, values))


def position(value: Any, items: Items) -> int | Literal[False]:
    """Where a value first is, or False. In Python `0 == False`, so test it with `is False`."""
    if isinstance(items, str):
        return items.find(value) if value in items else False
    places = (at for at, one in enumerate(items) if identity(one) == identity(value))
    return next(places, False)


def member(value: Any, items: Items) -> bool:
    return position(value, items) is not False


def reverse(items: Items) -> Any:
    return items[::-1]


def remove(value: Any, items: Items) -> Any:
    """Without every such value. Python's `list.remove` takes out only the first."""
    if isinstance(items, str):
        return items.replace(value, "")
    return [one for one in items if identity(one) != identity(value)]


def remove_item(index: float, items: Any) -> Any:
    item(index, items)  # it must be there
    return items[: int(index)] + items[int(index) + 1 :]


def replace_item(index: float, items: Any, value: Any) -> Any:
    item(index, items)
    new = value if isinstance(items, str) else [value]
    return items[: int(index)] + new + items[int(index) + 1 :]


def remove_duplicates(items: Items) -> list[Any]:
    """The first of each value, in order."""
    firsts: dict[Any, Any] = {}
    for one in items:
        firsts.setdefault(identity(one), one)
    return list(firsts.values())


def modes(items: Items) -> list[Any]:
    """The commonest values, in the order first seen. It is a list, because they may tie."""
    counts = Counter(map(identity, items))
    most = max(counts.values(), default=0)
    return [one for one in remove_duplicates(items) if counts[identity(one)] == most]


def sort(items: Items) -> list[Any]:
    """The numbers, ascending; or, if there are none, the strings; or else the agents, by age."""
    agents = [one for one in items if hasattr(one, "unique_id")]
    numbers = sorted(filter(is_number, items))
    strings = sorted(one for one in items if isinstance(one, str))
    return numbers or strings or sorted(agents, key=attrgetter("unique_id"))


def _not_empty(reporter: str, items: Items) -> Items:
    if empty(items):
        raise InputError(f"{reporter} needs at least one item, but was given none.")
    return items

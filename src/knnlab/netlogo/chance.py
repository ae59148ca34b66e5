"""NetLogo's random reporters. Agents use their model's generator, and lists use `random_seed`'s."""

import math
import threading
from random import Random
from typing import Any

from knnlab.messages import InputError
from knnlab.netlogo.lists import Items


class _Source(threading.local):
    """A generator for each thread, so that one visitor's seed doesn't reach another's lesson."""

    def __init__(self) -> None:
        self.random = Random()


_source = _Source()


def random_seed(seed: int) -> None:
    """Make the random choices from lists and frames repeatable."""
    _source.random.seed(seed)


def random(limit: float) -> int:
    """A whole number from 0 towards `limit`, and never the limit itself."""
    return int(random_float(math.copysign(math.ceil(abs(limit)), limit)))


def random_float(limit: float) -> float:
    return _source.random.random() * limit


def shuffle(items: Items) -> list[Any]:
    """A shuffled copy. Python's `random.shuffle` changes the list and gives None."""
    return _generator(items).sample(list(items), len(items))


def n_of(size: int, items: Any) -> Any:
    """So many at random: of a list, in its order; of an agent set, as an agent set."""
    members = list(items)
    if not 0 <= size <= len(members):
        raise InputError(f"Can't choose {size} out of {len(members)}.")
    chosen = [members[at] for at in sorted(_generator(items).sample(range(len(members)), size))]
    return type(items)(chosen, random=items.random) if _is_agentset(items) else chosen


def one_of(items: Any) -> Any:
    """One at random. An empty agent set gives None, which is NetLogo's `nobody`."""
    if _is_agentset(items) and len(items) == 0:
        return None
    return next(iter(n_of(1, items)))


def _is_agentset(items: Any) -> bool:
    return hasattr(items, "shuffle_do")


def _generator(items: Any) -> Random:
    return items.random if _is_agentset(items) else _source.random

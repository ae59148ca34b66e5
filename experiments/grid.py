"""The settings that a sweep tries: every k, with every kernel, with every distance."""

import math
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

from knnlab.knn.settings import Settings
from knnlab.limits import MAX_SETTINGS
from knnlab.messages import InputError, notify, whole_number
from knnlab.options import Options

DEFAULT_MOST_K = 25


def grid(options: Options, examples: int, default_most_k: int = DEFAULT_MOST_K) -> list[Settings]:
    """Every combination of the options, by distance, then kernel, then k.

    Args:
        options: The fields of `Settings`. `k`, `kernel`, `distance` and `p` may hold several.
        examples: How many there are in the smallest resample.
    """
    rest = dict(options)
    ks = _fitting_ks(rest.pop("k", None), examples, default_most_k)
    kernels = _several("kernel", rest.pop("kernel", "rectangular"))
    distances = _distances(rest.pop("distance", None), rest.pop("p", None))
    if (size := len(ks) * len(kernels) * len(distances)) > MAX_SETTINGS:
        raise InputError(
            f"That is {size:,} settings, and {MAX_SETTINGS:,} are the most. Use fewer."
        )
    return [
        Settings(k=k, kernel=kernel, distance=distance, p=p, **rest)
        for distance, p in distances
        for kernel in kernels
        for k in ks
    ]


def space_filling(whole: list[Settings], size: int) -> list[Settings]:
    """`size` of a grid's settings, with k, the kernels and the distances each covered evenly.

    >>> whole = grid({"k": "1..40", "kernel": "inv,cos"}, examples=100)
    >>> [(settings.k, settings.kernel) for settings in space_filling(whole, 4)]
    [(6, 'inv'), (26, 'inv'), (16, 'cos'), (36, 'cos')]
    """
    if size >= len(whole):
        return whole
    ks, kernels = len({one.k for one in whole}), len({one.kernel for one in whole})
    distances = len(whole) // (ks * kernels)
    places = []
    for turn in range(size):
        # Kernels and distances take turns. The shift makes each kernel meet each distance.
        distance = (turn + turn % (kernels * distances) // math.lcm(kernels, distances)) % distances
        k = (2 * turn + 1) * ks // (2 * size)
        places.append((distance * kernels + turn % kernels) * ks + k)
    return [whole[place] for place in sorted(places)]


def values_of_k(k: int | str | Iterable[int]) -> list[int]:
    """The distinct values, ascending.

    >>> values_of_k("1..3,10")
    [1, 2, 3, 10]
    """
    if isinstance(k, str):
        k = (value for part in k.split(",") for value in _range_of(part))
    values = list(islice(k, MAX_SETTINGS + 1)) if isinstance(k, Iterable) else [k]
    if not 0 < len(values) <= MAX_SETTINGS:
        found = "more" if values else "none"
        raise InputError(f"k takes from 1 to {MAX_SETTINGS:,} values, but was given {found}.")
    return sorted({whole_number("k", value, least=1) for value in values})


def _range_of(text: str) -> range:
    match = re.fullmatch(r"\s*([0-9]{1,15})\s*(?:\.\.\s*([0-9]{1,15})\s*)?", text)
    if not match:
        raise InputError(f"Can't read {text[:40]!r} as k. Write it as 5, 1..25 or 1,3,5.")
    first, last = int(match[1]), int(match[2] or match[1])
    if last < first:
        raise InputError(f"k = {first}..{last} runs backwards. Write {last}..{first}.")
    return range(first, last + 1)


def _fitting_ks(k: Any, examples: int, default_most_k: int) -> list[int]:
    if k is None:
        if examples < default_most_k:
            notify(f"The smallest training set has {examples} rows, so k goes up to {examples}.")
        return list(range(1, min(examples, default_most_k) + 1))
    ks = values_of_k(k)
    if ks[-1] > examples:
        raise InputError(
            f"k = {ks[-1]} needs {ks[-1]} training rows, but the smallest training set has "
            f"{examples}, so {examples} is the most. Use -k 1..{examples}, or hold out fewer rows."
        )
    return ks


def _several(option: str, values: Any) -> list[Any]:
    """One value, a list, or text with commas, as a list with no repeats."""
    if isinstance(values, str):
        values = [value.strip() for value in values.split(",")]
    found = list(dict.fromkeys(values)) if isinstance(values, Iterable) else [values]
    if not found:
        raise InputError(f"{option} needs at least one value.")
    return found


def _distances(distance: Any, p: Any) -> list[tuple[str, float | None]]:
    """Pairs of distance and p. Only minkowski takes the values of p."""
    try:
        powers: list[Any] = [None] if p is None else [float(x) for x in _several("p", p)]
    except (TypeError, ValueError):
        raise InputError(f"p must be a number, or several, not {p!r}.") from None
    names = _several("distance", distance or "")
    takes_p = ["minkowski"] if "minkowski" in names else names
    return [
        (name, power)
        for name in names
        for power in (dict.fromkeys(powers) if name in takes_p else [None])
    ]


def describe(settings: Settings, among: Iterable[Settings], with_k: bool = True) -> str:
    """A setting in words, naming only what varies `among` the settings.

    >>> describe(Settings(k=3, kernel="inv"), [Settings(), Settings(kernel="inv")])
    'k = 3, inv'
    """
    among = list(among)
    words = [f"k = {settings.k}"] if with_k else []
    if len({other.kernel for other in among}) > 1:
        words.append(settings.kernel)
    if len({other.search_key for other in among}) > 1:
        words.append(settings.distance + (f" p = {settings.p:g}" if settings.p else ""))
    return ", ".join(words)

"""How much each neighbour's vote weighs. The first ten kernels are those of R's kknn."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from knnlab.arrays import Floats, Ints

EDGE = 1e-6  # keeps u off 0 and 1, where a weight would be infinite or nothing
FLOOR = 0.001


def _gaussian(u: Floats, k: int) -> Floats:
    quantile = NormalDist().inv_cdf(1 - 1 / (2 * (k + 1)))
    return np.exp(u * u * (-(quantile**2) / 2))


def _optimal(place: Floats, k: int, columns: int) -> Floats:
    power = 1 + 2 / columns
    steps = place**power - (place - 1) ** power
    return 1 + columns / 2 - columns * steps / (2 * k ** (2 / columns))


# u is a neighbour's distance as a share of the distance to neighbour k + 1.
BY_DISTANCE: dict[str, Callable[[Floats, int], Floats]] = {
    "triangular": lambda u, k: 1 - u,
    "epanechnikov": lambda u, k: 1 - u * u,
    "biweight": lambda u, k: (1 - u * u) ** 2,
    "triweight": lambda u, k: (1 - u * u) ** 3,
    "cos": lambda u, k: np.cos(u * (np.pi / 2)),
    "inv": lambda u, k: 1 / u,
    "gaussian": _gaussian,
}
# The nearest neighbour has place 1.
BY_PLACE: dict[str, Callable[[Floats, int, int], Floats]] = {
    "rectangular": lambda place, k, columns: np.ones(k),
    "rank": lambda place, k, columns: k + 1 - place,
    "optimal": _optimal,
}
# With these a neighbour weighs the same at every k, so a sweep can keep a running total.
SAME_AT_EVERY_K = ("rectangular", "inv_floor")


def weights(
    kernel: str, distances: Floats, columns: int, groups: tuple[Ints, Ints] | None = None
) -> Floats:
    """The weight of each of k places: (k, queries).

    Args:
        distances: (k + 1, queries), nearest first.
        columns: How many columns the distances were measured in.
        groups: Where there are ties, the first place and the size of each place's group.
    """
    k = len(distances) - 1
    if kernel == "inv_floor":
        return 1 / np.maximum(distances[:k], FLOOR)
    if kernel in BY_DISTANCE:
        u = distances[:k] / np.where(distances[k] > 0, distances[k], 1)
        return BY_DISTANCE[kernel](u.clip(EDGE, 1 - EDGE, out=u), k)

    by_place = BY_PLACE[kernel](np.arange(1.0, k + 1), k, columns)
    if groups is None or kernel == "rectangular":
        return np.broadcast_to(by_place[:, None], distances[:k].shape)
    # Equally distant neighbours take the mean weight of the places that they hold.
    start, size = groups[0][:k], groups[1][:k]
    end = np.minimum(start + size, k)
    running = np.concatenate([[0], np.cumsum(by_place)])
    return (running[end] - running[start]) / (end - start)

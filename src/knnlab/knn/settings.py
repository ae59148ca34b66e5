"""The settings of one k-NN model, checked once."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from knnlab.messages import InputError, check_choice, notify, whole_number

# Minkowski's p for the distances that are cases of it.
POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": math.inf}
DISTANCES = (*POWERS, "minkowski", "cosine")
KERNELS = (
    "rectangular",
    "triangular",
    "epanechnikov",
    "biweight",
    "triweight",
    "cos",
    "inv",
    "gaussian",
    "rank",
    "optimal",
    "inv_floor",
)
DISTANCE_TIES = ("share", "first")
VOTE_TIES = ("nearest", "label")


@dataclass(frozen=True)
class Settings:
    """How a query finds its neighbours, and how they vote.

    Attributes:
        k: How many neighbours vote.
        distance: One of `DISTANCES`. Left out, it is euclidean, or minkowski if `p` is given.
        p: The power of the minkowski distance. None for the others.
        kernel: How a neighbour's weight falls with its distance.
        distance_ties: Equally distant examples `share` the places left, or the `first` row wins.
        vote_ties: A tied vote goes to the class with the `nearest` voter, or the first `label`.
        threshold: With two classes, predict the positive one from this probability up.
    """

    k: int = 5
    distance: str = ""
    p: float | None = None
    kernel: str = "rectangular"
    distance_ties: str = "share"
    vote_ties: str = "nearest"
    threshold: float | None = None

    def __post_init__(self) -> None:
        distance = self.distance or ("euclidean" if self.p is None else "minkowski")
        check_choice("distance", distance, DISTANCES)
        check_choice("kernel", self.kernel, KERNELS)
        check_choice("distance_ties", self.distance_ties, DISTANCE_TIES)
        check_choice("vote_ties", self.vote_ties, VOTE_TIES)
        if self.threshold is not None and not (
            isinstance(self.threshold, Real) and 0 <= self.threshold <= 1
        ):
            raise InputError(f"threshold must be from 0 to 1, not {self.threshold!r}.")
        # A frozen dataclass can only be tidied this way.
        object.__setattr__(self, "k", whole_number("k", self.k, least=1))
        object.__setattr__(self, "distance", distance)
        object.__setattr__(self, "p", _checked_p(distance, self.p))

    def but(self, **changes: Any) -> "Settings":
        """These settings with some changes. A new distance or p replaces the old pair."""
        if "distance" in changes or "p" in changes:
            changes = {"distance": "", "p": None} | changes
        return replace(self, **changes)

    @property
    def power(self) -> float:
        """Minkowski's p for this distance: 2 for euclidean, and so on. NaN for cosine."""
        return self.p or POWERS.get(self.distance, math.nan)

    @property
    def search_key(self) -> tuple[str, float | None]:
        """Settings that agree in this find the same neighbours, so one search serves them."""
        return self.distance, self.p

    @property
    def all_but_k(self) -> tuple[str, str, float | None]:
        """The settings of a grid that agree in this make one line of a plot against k."""
        return self.kernel, self.distance, self.p

    @property
    def effort(self) -> int:
        """About how many times slower a search is for raising each difference to a power."""
        return 1 if self.p is None or self.p in POWERS.values() else 20


def fitting(options: dict[str, Any], examples: int) -> Settings:
    """The settings that these options give. The default k shrinks to the number of examples."""
    settings = Settings(**options)
    if "k" not in options and 0 < examples < settings.k:
        notify(f"There are only {examples} examples, so k is {examples}.")
        return replace(settings, k=examples)
    if examples:
        check_k(settings.k, examples)
    return settings


def check_k(k: int, examples: int) -> None:
    if k > examples:
        advice = "Use a smaller k." if examples else "Add some."
        raise InputError(f"k = {k} needs {k} examples, but there are {examples}. {advice}")


def _checked_p(distance: str, p: float | None) -> float | None:
    if p is not None and not (isinstance(p, Real) and p > 0):
        raise InputError(f"p must be a number above 0, not {p!r}.")
    if distance == "minkowski":
        return float(p or 2)
    if p is not None and p != POWERS.get(distance):
        raise InputError(f"p = {p} is for the minkowski distance, but the distance is {distance}.")
    return None

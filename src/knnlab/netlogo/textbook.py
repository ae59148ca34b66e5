"""k-NN on plain lists, as a NetLogo course writes it. It is slow, and easy to check by eye.

An example is a pair `[coordinates, class]`. Of equally distant examples the earlier comes first,
and a tied vote goes to the class seen first. In the engine that rule is `distance_ties="first"`.

>>> examples = [[[1, 2], "a"], [[3, 1], "b"], [[4, 1], "b"]]
>>> knn(examples, [1, 1], k=3), weighted_knn(examples, [1, 1], k=3)
('b', 'a')
"""

from collections.abc import Callable
from typing import Any

from knnlab import netlogo as nl

Point = list[float]
Examples = list[Any]
Distance = Callable[[Point, Point], float]


def euclidean(one: Point, other: Point) -> float:
    return nl.sum(nl.map(lambda a, b: (a - b) ** 2, one, other)) ** 0.5


def manhattan(one: Point, other: Point) -> float:
    return nl.sum(nl.map(lambda a, b: abs(a - b), one, other))


def nearest(examples: Examples, query: Point, k: int, distance: Distance) -> Examples:
    """The k nearest, each as `[coordinates, class, distance]`."""
    measured = nl.map(lambda pair: nl.lput(distance(nl.first(pair), query), pair), examples)
    ordered = nl.sort_by(lambda one, other: is_less(nl.last(one), nl.last(other)), measured)
    return nl.sublist(ordered, 0, k)


def knn(examples: Examples, query: Point, k: int, distance: Distance = euclidean) -> Any:
    """The commonest class among the k nearest."""
    classes = nl.map(class_of, nearest(examples, query, k, distance))
    return nl.first(nl.modes(classes))


def weighted_knn(examples: Examples, query: Point, k: int, distance: Distance = euclidean) -> Any:
    """The class with the most weight, where a neighbour weighs 1 over its distance."""
    neighbours = nearest(examples, query, k, distance)

    def weight(label: Any) -> float:
        voters = nl.filter(lambda one: class_of(one) == label, neighbours)
        return nl.sum(nl.map(lambda one: 1 / nl.max([nl.last(one), 0.001]), voters))

    classes = nl.remove_duplicates(nl.map(class_of, neighbours))
    return nl.first(nl.sort_by(lambda one, other: is_less(weight(other), weight(one)), classes))


def class_of(example: list[Any]) -> Any:
    return nl.item(1, example)


def is_less(one: float, other: float) -> bool:
    """Less by more than rounding. With a plain `<`, 0.3 would be nearer to 0.2 than 0.1 is."""
    return one < other * (1 - 1e-9)

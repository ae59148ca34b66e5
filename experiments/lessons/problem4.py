"""Problem 4: condensed and reduced k-NN, on lists and then with the engine."""

from collections.abc import Callable, Iterator
from typing import Any

import knnlab
from knnlab import netlogo as nl
from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import COURSE_RULE, WEIGHTED, world_of
from knnlab.experiments.summary import Figures
from knnlab.model import KNNModel
from knnlab.netlogo import df
from knnlab.netlogo.textbook import Examples, knn

# Two classes on a line, and one b astray among the a's.
LINE: Examples = [[[x], "a" if x < 10 else "b"] for x in (0, 1, 2, 4, 5, 6, 12, 13, 14, 15)]
NOISE = [[2.8], "b"]
SETTINGS: dict[str, Any] = {"k": 1, "distance": "manhattan", "kernel": WEIGHTED}


def condensed(examples: Examples, k: int) -> Examples:
    kept = nl.sublist(examples, 0, k)
    for example in examples[k:]:
        if knn(kept, nl.first(example), k) != nl.last(example):
            kept = nl.lput(example, kept)
    return kept


def reduced(examples: Examples, k: int) -> Examples:
    def is_right(example: Any, kept: Examples) -> bool:
        return knn(without(example, kept), nl.first(example), k) == nl.last(example)

    kept = examples
    for candidate in examples:
        rest = without(candidate, kept)
        if len(rest) > k and all(
            is_right(other, rest) for other in without(candidate, examples) if is_right(other, kept)
        ):
            kept = rest
    return kept


def without(example: Any, examples: Examples) -> Examples:
    return [other for other in examples if other is not example]


def world() -> KNNModel:
    iris = df.load("iris")
    return world_of(iris, iris.iloc[:, :-1], iris.species, **SETTINGS)


def solve() -> Iterator[Part]:
    def kept(method: Callable[[Examples, int], Examples], examples: Examples) -> str:
        return " ".join(f"{x}{label}" for (x,), label in sorted(method(examples, 1)))

    noisy = sorted([*LINE, NOISE])
    orders = {"clean": LINE, "clean, backwards": LINE[::-1], "with 2.8b": noisy}
    rows = [[name, kept(condensed, line), kept(reduced, line)] for name, line in orders.items()]
    yield Figures("What is kept of the line, at k = 1", ["order", "condensed", "reduced"], rows)
    yield "There, 12b is the example at x = 12, whose class is b."

    iris, rows = df.load("iris"), []
    options = {"task": "classification", "scale": "none", "test": iris, **SETTINGS, **COURSE_RULE}
    for method in "condensed", "hart", "reduced", "edited":
        for seed in None, 1, 2:
            found = knnlab.reduce(iris, method=method, shuffle=bool(seed), seed=seed, **options)
            wrong = round((1 - found.held_out.after) * len(iris))
            order = f"shuffle {seed}" if seed else "as in the file"
            rows.append([method, order, str(len(found.table)), str(wrong)])
    yield Figures("Iris", ["method", "order", "rows kept", "flowers misclassified"], rows)


if __name__ == "__main__":
    print(*solve(), sep="\n\n")

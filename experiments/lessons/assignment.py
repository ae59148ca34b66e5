"""The assignment: learning a diamond from 121 points, and testing on 40,401."""

from collections.abc import Iterator

import pandas as pd

from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import scores
from knnlab.model import KNNModel


def class_of(x: float, y: float) -> int:
    # In whole twentieths, so that a point exactly on the edge is never rounded into the diamond.
    return 1 if abs(round(20 * x)) + abs(round(20 * y)) < 40 else 0


def world(distance_ties: str = "first") -> KNNModel:
    examples = [(x, y) for x in range(-5, 6) for y in range(-5, 6)]
    queries = [(a / 20, b / 20) for a in range(-100, 101) for b in range(-100, 101)]
    return KNNModel.from_arrays(
        pd.DataFrame(examples, columns=["x", "y"]),
        pd.Series([class_of(x, y) for x, y in examples], name="class"),
        queries,
        truth=[class_of(x, y) for x, y in queries],
        k=3,
        distance="manhattan",
        kernel="inv_floor",  # a neighbour weighs 1 over its distance
        distance_ties=distance_ties,
        task="classification",
    )


def solve() -> Iterator[Part]:
    # NetLogo's loop over the queries is the model's run. It counts the matrix as it goes.
    model = world()
    model.run_model()
    yield f"[[TN, FP], [FN, TP]] is {model.confusion_matrix.tolist()}."
    yield from scores(world, ks=[3])  # a table of model.accuracy and the other reporters


if __name__ == "__main__":
    print(*solve(), sep="\n\n")

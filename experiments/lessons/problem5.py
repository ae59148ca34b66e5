"""Problem 5: problem 2's models, scored on a small grid."""

from collections.abc import Iterator
from typing import Any

from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import SET_B, mesh, scores, world_of
from knnlab.model import KNNModel
from knnlab.netlogo.textbook import knn


def confusion(k: int) -> list[int]:
    """[TN, FP, FN, TP], with the knn of problem 3."""
    examples = [[[x, y], label] for x, y, label in SET_B.to_numpy().tolist()]
    counts = [0, 0, 0, 0]
    for x in range(6):
        for y in range(6):
            truth = 1 if x < 3 else 0
            counts[2 * truth + knn(examples, [x, y], k)] += 1
    return counts


# The page loads `world`, and shows each thing that `solve` yields.
def world(**rule: Any) -> KNNModel:
    queries = mesh(0, 5, 1, dimensions=2)
    truth = [1 if x < 3 else 0 for x, y in queries]
    return world_of(SET_B, queries, truth, k=1, **rule)


def solve() -> Iterator[Part]:
    # At each k, this reads model.confusion_matrix, model.accuracy and the other reporters.
    yield from scores(world, ks=[1, 3, 5])
    yield f"With a plain loop, confusion(1) gives {confusion(1)}."


if __name__ == "__main__":
    print(*solve(), sep="\n\n")

"""Problem 6: problem 1's models, scored on a mesh in three dimensions."""

from collections.abc import Iterator

from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import SET_A, scores
from knnlab.model import KNNModel


def world(distance_ties: str = "first") -> KNNModel:
    tenths = range(-10, 11)
    wholes = [(a, b, c) for a in tenths for b in tenths for c in tenths]
    return KNNModel.from_arrays(
        SET_A[["x", "y", "z"]],
        SET_A["class"],
        [(a / 10, b / 10, c / 10) for a, b, c in wholes],
        # In whole tenths, so that a point exactly on the sphere is never rounded into it.
        truth=["SI" if a * a + b * b + c * c < 25 else "NO" for a, b, c in wholes],
        k=3,
        distance="manhattan",
        distance_ties=distance_ties,
    )


def solve() -> Iterator[Part]:
    # NetLogo's loops over the queries are the model's run. At each k, this reads
    # model.confusion_matrix, model.accuracy and the other reporters.
    yield from scores(world, ks=[1, 2, 3])


if __name__ == "__main__":
    print(*solve(), sep="\n\n")

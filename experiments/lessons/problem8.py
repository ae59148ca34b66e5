"""Problem 8: choosing k for iris, and asking whether the choice would hold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.figure import Figure

import knnlab
from knnlab.experiments import summary
from knnlab.experiments.lessons import Part
from knnlab.experiments.lessons.course import COURSE_RULE, WEIGHTED
from knnlab.experiments.results import Sweep
from knnlab.model import KNNModel
from knnlab.palette import COLOURS

# Each split learns its normalisation from its own 100 training rows.
OPTIONS: dict[str, Any] = {
    "holdout": 50,
    "distance": "manhattan",
    "kernel": WEIGHTED,
    **COURSE_RULE,
}
SPLITS = 300


def world() -> KNNModel:
    return KNNModel("iris", k=20, **OPTIONS)


def solve() -> Iterator[Part]:
    found = knnlab.sweep("iris", k=range(1, 21), repeats=SPLITS, **OPTIONS)
    accuracy = found.scores_of("accuracy")  # a row for each split, a column for each k
    mean, spread = accuracy.mean(axis=0), accuracy.std(axis=0, ddof=1)
    yield (
        f"Which k is best? Over {SPLITS} splits, k = {found.best.k}, with a mean accuracy of "
        f"{mean.max():.3f}. But k = 3 to 20 all lie from {mean[2:].min():.3f} to "
        f"{mean[2:].max():.3f}, and k = 1 gives {mean[0]:.3f}."
    )

    yield summary.best_matrix(found)
    yield f"Which classes get confused? {summary.remarks(found)[0]}"

    # Fifty queries leave many values of k level, so a split's winner is the first to do best.
    winners = accuracy.argmax(axis=1) + 1
    yield (
        f"Does the best k survive another split? The first five splits choose k = "
        f"{', '.join(map(str, winners[:5]))}, and {len(set(winners))} different values win in all. "
        f"One split's accuracy has a deviation of {spread.mean():.3f}, while the means for k = 3 "
        f"to 20 differ by {np.ptp(mean[2:]):.3f} at most."
    )
    yield plot(found, winners)


def plot(found: Sweep, winners: np.ndarray) -> Figure:
    ks, accuracy = [one.k for one in found.grid], found.scores_of("accuracy")
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot(ks, accuracy[:8].T, color="silver", linewidth=1)
    left.plot(ks, accuracy.mean(axis=0), color=COLOURS[0], linewidth=2.5)
    left.set(title=f"Eight splits, and the mean of {SPLITS}", ylabel="accuracy")
    right.bar(*np.unique(winners, return_counts=True), color=COLOURS[0])
    right.set(title="The smallest k that does best", ylabel="splits")
    for axes in left, right:
        axes.set(xlabel="k", xticks=[1, 5, 10, 15, 20])
    return figure


if __name__ == "__main__":
    print(*solve(), sep="\n\n")

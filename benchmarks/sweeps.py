"""Time `knnlab.sweep`, k = 1..50 on 10 folds, against GridSearchCV and a hand-written script.

All three get the same folds, every core, and unscaled columns. They must find the same accuracy at
each k. knnlab also works out ten more metrics and the confusion matrices.
"""

from functools import partial
from statistics import geometric_mean

import numpy as np
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from timing import best_time

import knnlab
from knnlab.knn.methods import warm_up

KS = np.arange(1, 51)
FOLDS = StratifiedKFold(10, shuffle=True, random_state=0)
# Rows, columns and classes.
SHAPES = [(150, 4, 3), (2_000, 64, 10), (10_000, 8, 2), (10_000, 40, 5), (100_000, 4, 3)]


def ours(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    options = {"task": "classification", "scale": "none", "vote_ties": "label"}
    found = knnlab.sweep(points, labels, k=KS, cv=FOLDS, **options)
    return found.results.query("metric == 'accuracy'")["mean"].to_numpy()


def grid_search(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    grid = {"n_neighbors": KS}
    search = GridSearchCV(KNeighborsClassifier(), grid, cv=FOLDS, refit=False, n_jobs=-1)
    return search.fit(points, labels).cv_results_["mean_test_score"]


def by_hand(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """One search for each fold, then running totals of the votes."""
    accuracy, ballots = [], np.eye(labels.max() + 1, dtype=np.int16)
    for train, test in FOLDS.split(points, labels):
        index = NearestNeighbors(n_neighbors=KS[-1], n_jobs=-1).fit(points[train])
        rows = index.kneighbors(points[test], return_distance=False)
        winners = ballots[labels[train][rows]].cumsum(axis=1, dtype=np.int16).argmax(axis=2)
        accuracy.append((winners == labels[test, None]).mean(axis=0))
    return np.mean(accuracy, axis=0)


def table(rows: int, columns: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    useful = {"n_informative": min(columns, 12), "n_redundant": 0}
    return make_classification(rows, columns, n_classes=classes, random_state=0, **useful)


def main() -> None:
    warm_up()
    grid_search(*table(*SHAPES[0]))  # starts its processes
    print("   rows columns classes  knnlab s   GridSearchCV        by hand")
    ratios = []
    for shape in SHAPES:
        data = table(*shape)
        seconds, accuracy = best_time(partial(ours, *data), patience=1.5)
        line = f"{shape[0]:7} {shape[1]:7} {shape[2]:7} {seconds:9.3f}"
        for peer in grid_search, by_hand:
            theirs, expected = best_time(partial(peer, *data), patience=1.5)
            np.testing.assert_allclose(accuracy, expected, atol=1e-12)
            line += f" {theirs:7.2f} {theirs / seconds:5.1f}x"
            ratios.append(theirs / seconds)
        print(line, flush=True)
    print(f"Geometric mean against GridSearchCV: {geometric_mean(ratios[::2]):.0f}x")


if __name__ == "__main__":
    main()

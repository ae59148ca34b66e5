"""Time `fit` and `predict` against scikit-learn's estimators, both with every core."""

from functools import partial
from itertools import product
from statistics import geometric_mean

import numpy as np
from cases import Case
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from timing import best_time

import knnlab
from knnlab.knn.methods import warm_up

# Columns, examples and queries.
SHAPES = [
    (2, 1_000, 1_000),
    (3, 200_000, 50_000),
    (8, 50_000, 5_000),
    (16, 10_000, 3_000),
    (64, 20_000, 2_000),
    (784, 5_000, 1_000),
]
PAIRS = {
    "classes": (knnlab.KNNClassifier, KNeighborsClassifier),
    "numbers": (knnlab.KNNRegressor, KNeighborsRegressor),
}


def fit_and_predict(estimator, examples, labels, queries) -> np.ndarray:
    return estimator.fit(examples, labels).predict(queries)


def main() -> None:
    warm_up()
    ratios = []
    for shape, kind, task, k in product(SHAPES, ("uniform", "clustered"), PAIRS, (5, 30)):
        case = Case("euclidean", kind, *shape, (k,))
        examples, queries = case.data()
        data = examples, np.random.default_rng(0).integers(3, size=len(examples)), queries
        mine, peer = PAIRS[task]
        ours, predicted = best_time(partial(fit_and_predict, mine(k), *data))
        runs = [best_time(partial(fit_and_predict, peer(k, n_jobs=n), *data)) for n in (None, -1)]
        theirs = min(seconds for seconds, _ in runs)
        np.testing.assert_allclose(predicted, runs[0][1])
        ratios.append(theirs / ours)
        print(
            f"{case.name(k):<52}{task} {1e3 * ours:8.1f} {1e3 * theirs:8.1f} ms {ratios[-1]:5.1f}x"
        )
    mean, lowest = geometric_mean(ratios), min(ratios)
    print(f"{len(ratios)} cases: geometric mean {mean:.1f}x, lowest {lowest:.1f}x")


if __name__ == "__main__":
    main()

"""Time whole jobs: commands, reading, the assignment, the Ames grid, and prototypes."""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from operator import itemgetter
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.under_sampling import CondensedNearestNeighbour
from sklearn.datasets import make_classification
from sklearn.inspection import permutation_importance
from sklearn.neighbors import KNeighborsRegressor
from timing import best_time

import knnlab
from knnlab.data.loading import load_dataset
from knnlab.experiments.lessons import LESSONS
from knnlab.experiments.sweep import run
from knnlab.experiments.tuning.importance import Shuffling, importance
from knnlab.experiments.tuning.plan import Plan
from knnlab.knn import prototypes
from knnlab.knn.methods import warm_up
from knnlab.knn.settings import Settings

IRIS_SCRIPT = """
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier())
grid = {"kneighborsclassifier__n_neighbors": range(1, 26)}
print(GridSearchCV(pipeline, grid, cv=10).fit(*load_iris(return_X_y=True)).best_params_)
"""
AMES = {"recipe": "ames", "split_column": "split", "fold_column": "fold"}


def report(title: str, ours: float, peer: str = "", theirs: float = 0) -> None:
    beside = f"{theirs:8.2f} s {theirs / ours:7.2f}x  {peer}" if peer else ""
    print(f"{title:<48}{ours:7.2f} s {beside}", flush=True)


def commands() -> None:
    def seconds(*words: str) -> float:
        def process() -> None:
            with tempfile.TemporaryDirectory() as empty:  # so that every run is a first run
                options = {"env": os.environ | {"NUMBA_CACHE_DIR": empty}, "capture_output": True}
                subprocess.run([sys.executable, *words], check=True, **options)

        return best_time(process, patience=4)[0]

    report("knnlab --help", seconds("-m", "knnlab", "--help"))
    ours, theirs = seconds("-m", "knnlab", "sweep", "iris"), seconds("-c", IRIS_SCRIPT)
    report("knnlab sweep iris", ours, "a scikit-learn script", theirs)


def assignment() -> None:
    def agents() -> knnlab.KNNModel:
        model = LESSONS["assignment"].world()
        model.run_model()
        return model

    ours, model = best_time(agents, patience=3)
    examples = [(example.position.tolist(), example.label) for example in model.examples]
    points = [query.position.tolist() for query in model.queries]

    def label(point: list[float]) -> str:
        x, y = point
        gaps = [(round(abs(x - a) + abs(y - b), 9), label) for (a, b), label in examples]
        votes = Counter()
        for gap, label in sorted(gaps, key=itemgetter(0))[: model.k]:
            votes[label] += 1 / max(gap, 0.001)
        return max(votes, key=lambda label: round(votes[label], 9))

    theirs, labels = best_time(lambda: list(map(label, points)))
    assert labels == [query.label for query in model.queries]
    report(f"The assignment: {len(points):,} agents, k = {model.k}", ours, "a plain loop", theirs)


def ames() -> None:
    def grid() -> None:
        kernels = "rectangular,triangular,inv,gaussian,cos"
        assert len(run(Plan.of("ames", k="10..80", kernel=kernels, **AMES).study).grid) == 355

    report("The Ames grid: 355 settings, 10 folds", best_time(grid, patience=3)[0])
    model = knnlab.tune("ames", k=13, kernel="inv", shuffles=0, **AMES).model
    ours, _ = best_time(partial(importance, model, "rmse", Shuffling(30)), patience=3)

    prepared = model.prepared
    dataset, split = prepared.dataset, prepared.split

    class Peer(KNeighborsRegressor):
        def predict(self, features):
            return super().predict(prepared.preparation.transform(features))

    peer = Peer(13, weights="distance").fit(prepared.examples, dataset.labels[split.train])
    test = dataset.features.take(split.test), dataset.labels[split.test]
    theirs, _ = best_time(partial(permutation_importance, peer, *test, n_repeats=30))
    report("Ames importance: 30 shuffles of 6 columns", ours, "permutation_importance", theirs)


def prototype_selection() -> None:
    points, labels = make_classification(20_000, 8, n_informative=6, random_state=0)
    for method in prototypes.METHODS:
        settings = Settings(k=3 if method == "edited" else 1)
        ours, found = best_time(partial(prototypes.select, method, points, labels, settings))
        report(f"{method}, 20,000 x 8: keeps {found.kept.sum():,}", ours)

    # imbalanced-learn condenses only the larger class, so it gets one to condense, and few rows.
    points, labels = make_classification(3_000, 8, n_informative=6, weights=[0.9], random_state=0)
    ours, _ = best_time(partial(prototypes.select, "hart", points, labels, Settings(k=1)))
    peer = CondensedNearestNeighbour(random_state=0)
    theirs, _ = best_time(partial(peer.fit_resample, points, labels))
    report("hart, 3,000 x 8", ours, "imbalanced-learn", theirs)


def reading() -> None:
    """knnlab also works out what each column means, which pandas leaves to you."""
    rng = np.random.default_rng(0)
    for rows, columns, suffix in (50_000, 12, "csv"), (1_000, 784, "csv"), (50_000, 12, "xlsx"):
        table = pd.DataFrame(rng.normal(size=(rows, columns)).round(2)).add_prefix("m")
        table["label"] = rng.choice(["yes", "no"], rows)
        is_csv = suffix == "csv"
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"table.{suffix}")
            (table.to_csv if is_csv else table.to_excel)(path, index=False)
            ours, _ = best_time(partial(load_dataset, path))
            theirs, _ = best_time(partial(pd.read_csv if is_csv else pd.read_excel, path))
        report(f"Reading {rows:,} x {columns} as {suffix}", ours, "pandas", theirs)


if __name__ == "__main__":
    commands()
    assignment()
    reading()
    warm_up()
    ames()
    prototype_selection()

"""What a sweep or a batch found, as tidy frames."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from knnlab.arrays import Floats, Ints
from knnlab.data.writing import Place, check_folder, csv_text, write_folder
from knnlab.experiments.scoring import Scored, metric_names
from knnlab.experiments.selection import selected, summarised
from knnlab.experiments.study import Study
from knnlab.knn.settings import Settings
from knnlab.messages import InputError, check_choice

FILES = ("results.csv", "confusion.csv", "report.html")
MOST_CLASSES_IN_FULL = 50  # beyond this, `confusion` leaves out the cells that are 0


class Sweep:
    """Every setting's scores on every resample.

    Attributes:
        scores: (resamples, settings, metrics).
        matrices: (settings, classes, classes), summed over the resamples. Rows are observed.
        ambiguous: (settings,) how many of `study.predictions` were ambiguous.
    """

    def __init__(self, study: Study, resamples: Iterable[Scored]) -> None:
        self.study, self.grid, self.dataset = study, study.grid, study.problem.dataset
        self.metrics = list(metric_names(self.dataset))
        self.classes = [] if self.dataset.classes is None else self.dataset.classes.tolist()
        self.matrices = np.zeros((len(self.grid), len(self.classes), len(self.classes)), np.intp)
        self.ambiguous = np.zeros(len(self.grid), dtype=np.intp)
        scores = []
        for scored in resamples:
            scores.append(scored.scores)
            self.matrices += scored.matrices
            self.ambiguous += scored.ambiguous
        self.scores = np.stack(scores)

    def __repr__(self) -> str:
        return f"<Sweep of {self.dataset.name}: {len(self.grid)} settings. See .results and .best>"

    @cached_property
    def results(self) -> pd.DataFrame:
        """A row for each setting and metric: its mean, standard error and count of resamples."""
        mean, std_err, count = (values.ravel() for values in summarised(self.scores))
        places, metrics = np.indices(self.scores.shape[1:]).reshape(2, -1)
        names = np.array(self.metrics, dtype=object)[metrics]
        return self._frame(places, metric=names, mean=mean, std_err=std_err, n=count)

    @cached_property
    def by_resample(self) -> pd.DataFrame:
        """A row for each resample, counted from 1, each setting and each metric."""
        resample, places, metrics = np.indices(self.scores.shape).reshape(3, -1)
        names = np.array(self.metrics, dtype=object)[metrics]
        return self._frame(places, resample=resample + 1, metric=names, value=self.scores.ravel())

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """A row for each cell of each setting's confusion matrix."""
        cells = np.nonzero(self.matrices >= (len(self.classes) > MOST_CLASSES_IN_FULL))
        classes = pd.Index(self.classes)
        observed, predicted = classes[cells[1]], classes[cells[2]]
        return self._frame(
            cells[0], observed=observed, predicted=predicted, count=self.matrices[cells]
        )

    @cached_property
    def best_place(self) -> int:
        """Where the chosen setting is in `grid`."""
        return self._choose(slice(None))

    @property
    def best(self) -> Settings:
        return self.grid[self.best_place]

    @cached_property
    def wins(self) -> dict[Settings, int]:
        """How many repeats would have chosen each setting, most first."""
        repeat_of = np.array([split.repeat for split in self.study.problem.splits])
        defined = ~np.isnan(self.scores_of(self.study.metric)).all(axis=1)
        repeats = np.unique(repeat_of[defined])
        counts = Counter(self._choose(repeat_of == repeat) for repeat in repeats)
        return {
            self.grid[at]: counts[at] for at in sorted(counts, key=lambda at: (-counts[at], at))
        }

    def scores_of(self, metric: str) -> Floats:
        """One metric's scores: (resamples, settings)."""
        return self.scores[:, :, self.metrics.index(metric)]

    def confusion_matrix(self, **settings: Any) -> Ints:
        """The matrix of the best setting, or of the one named, as in `confusion_matrix(k=3)`."""
        places = [
            at
            for at, tried in enumerate(self.grid)
            if all(getattr(tried, name, None) == value for name, value in settings.items())
        ]
        if settings and len(places) != 1:
            raise InputError(f"{len(places)} of the sweep's settings have {settings}. Name one.")
        return self.matrices[places[0] if settings else self.best_place]

    def file(self, name: str) -> str:
        """The content of one of `FILES`. A regression's `confusion.csv` has only its header."""
        check_choice("The file", name, FILES)
        if name == "report.html":
            from knnlab.experiments.report import sweep_report  # Matplotlib is slow to import

            return sweep_report(self)
        return csv_text(self.results if name == "results.csv" else self.confusion)

    def save(self, folder: Place, force: bool = False) -> None:
        """Write all of `FILES`, as `--out` does, or none."""
        check_folder(folder, FILES, force=force)
        write_folder(folder, {name: self.file(name) for name in FILES})

    def most_confused(self) -> tuple[Any, Any, int] | None:
        """The two classes that the best setting takes for each other most, and how often."""
        matrix = self.confusion_matrix()
        both_ways = np.triu(matrix + matrix.T, k=1)
        if not both_ways.any():
            return None
        first, second = np.unravel_index(both_ways.argmax(), both_ways.shape)
        return self.classes[first], self.classes[second], int(both_ways.max())

    def _choose(self, resamples: Any) -> int:
        metric, ks = self.study.metric, self._columns["k"]
        return selected(ks, self.scores_of(metric)[resamples], metric, self.study.select)

    @cached_property
    def _columns(self) -> dict[str, np.ndarray]:
        return {
            "k": np.array([settings.k for settings in self.grid]),
            "kernel": np.array([settings.kernel for settings in self.grid], dtype=object),
            "distance": np.array([settings.distance for settings in self.grid], dtype=object),
            "p": np.array([settings.power for settings in self.grid]),
        }

    def _frame(self, places: Ints, **columns: Any) -> pd.DataFrame:
        return pd.DataFrame({name: of[places] for name, of in self._columns.items()} | columns)

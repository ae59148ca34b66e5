"""k-NN as scikit-learn estimators. They don't scale the columns: put a scaler before them."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from knnlab.arrays import Floats, Ints, Labels
from knnlab.knn.search import Index
from knnlab.knn.settings import Settings
from knnlab.knn.votes import Voters, Votes, check_threshold
from knnlab.messages import InputError, whole_number


class KNNEstimator(BaseEstimator):
    """What the classifier and the regressor share. The parameters are the fields of `Settings`."""

    def kneighbors(
        self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[Floats, Ints] | Ints:
        """The distances to each query's nearest examples, and their rows: (queries, k) each.

        With no `X`, the queries are the examples, and none is its own neighbour.
        Equally distant examples come in row order.
        """
        check_is_fitted(self)
        k = self.settings_.k if n_neighbors is None else whole_number("n_neighbors", n_neighbors, 1)
        queries = self.examples_ if X is None else self._queries(X)
        leave_out = np.arange(len(queries)) if X is None else None
        distances, rows = self.voters_.index.nearest(queries, k, leave_out)
        return (distances, rows) if return_distance else rows

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "voters_")

    def _examples(self, X: Any, y: Any) -> tuple[Floats, Labels]:
        # scikit-learn's checks take longer than a small search, and plain arrays need few of them.
        if _is_plain(X, 2) and _is_plain(y, 1) and len(X) == len(y):
            self.n_features_in_ = X.shape[1]
            if hasattr(self, "feature_names_in_"):
                delattr(self, "feature_names_in_")
            return X, y
        return validate_data(self, X, y, dtype=np.float64)

    def _queries(self, X: Any) -> Floats:
        named = hasattr(self, "feature_names_in_")
        if not named and _is_plain(X, 2) and X.shape[1] == self.n_features_in_:
            return X
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _fit(self, examples: Floats, labels: Labels, classes: int) -> Self:
        given = vars(self)
        settings = Settings(
            **{name: given[name] for name in Settings.__match_args__ if name in given}
        )
        if settings.k > len(examples):
            raise InputError(
                f"k = {settings.k} needs {settings.k} examples, but n_samples={len(examples)}. "
                "Use a smaller k."
            )
        check_threshold(settings, classes)
        self.settings_, self.examples_ = settings, examples
        self.voters_ = Voters(Index(examples, settings), labels, classes)
        return self

    def _votes(self, X: Any) -> Votes:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self.voters_.predict(self._queries(X), self.settings_)


def _is_plain(values: Any, dimensions: int) -> bool:
    """Whether this is an array of finite numbers already."""
    return (
        type(values) is np.ndarray
        and values.ndim == dimensions
        and values.size > 0
        and values.dtype.kind in "fiub"
        and bool(np.isfinite(values).all())
    )


class KNNClassifier(ClassifierMixin, KNNEstimator):
    """Predicts the class with the largest share of the neighbours' votes.

    A tied vote goes to the first label, because scikit-learn wants `predict` to agree with the
    largest of `predict_proba`. A `threshold` is for the second of two classes.

    >>> model = KNNClassifier(k=1).fit([[-1], [1], [1]], ["a", "b", "b"])
    >>> model.predict([[0]]).tolist(), model.predict_proba([[0]]).round(2).tolist()
    (['b'], [[0.33, 0.67]])
    """

    def __init__(
        self,
        k: int = 5,
        *,
        distance: str = "",
        p: float | None = None,
        kernel: str = "rectangular",
        distance_ties: str = "share",
        vote_ties: str = "label",
        threshold: float | None = None,
    ) -> None:
        self.k, self.distance, self.p, self.kernel = k, distance, p, kernel
        self.distance_ties, self.vote_ties, self.threshold = distance_ties, vote_ties, threshold

    def fit(self, X: Any, y: Any) -> Self:
        examples, labels = self._examples(X, y)
        if labels.dtype.kind not in "iubU":
            check_classification_targets(labels)
        codes, classes = pd.factorize(labels, sort=True)
        self.classes_ = classes.astype(labels.dtype)
        return self._fit(examples, codes, len(classes))

    def predict(self, X: Any) -> Labels:
        codes = self._votes(X).predicted
        return self.classes_[codes]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the vote: (queries, classes), in the order of `classes_`."""
        return np.ascontiguousarray(self._votes(X).probabilities)


class KNNRegressor(RegressorMixin, KNNEstimator):
    """Predicts the weighted mean of the neighbours' labels.

    >>> KNNRegressor(k=2).fit([[0], [1], [9]], [10, 20, 90]).predict([[0.2]]).tolist()
    [15.0]
    """

    def __init__(
        self,
        k: int = 5,
        *,
        distance: str = "",
        p: float | None = None,
        kernel: str = "rectangular",
        distance_ties: str = "share",
    ) -> None:
        self.k, self.distance, self.p, self.kernel = k, distance, p, kernel
        self.distance_ties = distance_ties

    def fit(self, X: Any, y: Any) -> Self:
        examples, labels = self._examples(X, y)
        return self._fit(examples, np.asarray(labels, dtype=np.float64), classes=0)

    def predict(self, X: Any) -> Floats:
        return self._votes(X).predicted

"""Any scikit-learn transformer as a recipe. A fresh copy is fitted for each resample."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knnlab.arrays import Floats, Labels
from knnlab.data.cells import quote
from knnlab.messages import InputError


@dataclass(frozen=True, eq=False)
class TransformerRecipe:
    """It gets the features as a DataFrame, with text as pandas categories, and the labels."""

    transformer: Any
    columns = None

    @property
    def name(self) -> str:
        return type(self.transformer).__name__

    def check(self, features: pd.DataFrame) -> None:
        """A transformer shows its faults only as it is fitted."""

    def fit(self, features: pd.DataFrame, labels: Labels | None = None) -> "FittedTransformer":
        from sklearn.base import clone

        fitted = clone(self.transformer, safe=False)
        with _explaining(self.name):
            fitted.fit(features, labels)
            first = fitted.transform(features.head(2))
        return FittedTransformer(fitted, _names(fitted, first))


@dataclass(frozen=True, eq=False)
class FittedTransformer:
    """A `Preparation`. Nothing says what a column was made from, so each is its own source."""

    transformer: Any
    names: list[str]

    @property
    def sources(self) -> list[tuple[str, ...]]:
        return [(name,) for name in self.names]

    @property
    def origin(self) -> Floats:
        return np.zeros(len(self.names))

    def transform(self, features: pd.DataFrame) -> Floats:
        with _explaining(type(self.transformer).__name__):
            result = self.transformer.transform(features)
        cells = np.asarray(result.toarray() if hasattr(result, "toarray") else result)
        points = np.empty((len(features), len(self.names)))
        for at, name in enumerate(self.names):
            try:
                points[:, at] = cells[:, at]
            except (TypeError, ValueError):
                raise InputError(f"The recipe leaves text in {quote(name)}. Encode it.") from None
            if not np.isfinite(points[:, at]).all():
                raise InputError(f"The recipe leaves a gap in {quote(name)}. Add an imputer.")
        return points

    def notify_unseen(self, features: pd.DataFrame) -> None:
        """The transformer has its own rule for values that are new to it."""


def _names(fitted: Any, result: Any) -> list[str]:
    if len(np.shape(result)) != 2 or not np.shape(result)[1]:
        raise InputError(f"A recipe must give rows and columns, not the shape {np.shape(result)}.")
    if isinstance(result, pd.DataFrame):
        return list(map(str, result.columns))
    try:
        return list(map(str, fitted.get_feature_names_out()))
    except AttributeError:  # naming its columns is optional for a transformer
        return [f"x{at + 1}" for at in range(np.shape(result)[1])]


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise InputError(f"The recipe {name} can't take these columns: {error}") from error

"""Turning a table's columns into coordinates. All of it is learned from training rows alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Protocol

import numpy as np
import pandas as pd

from knnlab.arrays import Floats, Ints, Labels
from knnlab.data.levels import levels_of, notify_of_unseen, places_among
from knnlab.data.recipes import as_recipe
from knnlab.messages import InputError, check_choice

SCALES = ("standard", "minmax", "none")


class Preparation(Protocol):
    """A fitted way to place rows in the space where distances are measured."""

    @property
    def names(self) -> list[str]:
        """The name of each prepared column."""

    @property
    def sources(self) -> list[tuple[str, ...]]:
        """The table's columns that each prepared column was made from."""

    @property
    def origin(self) -> Floats:
        """For each prepared column, where the data's own zero lands."""

    def transform(self, features: pd.DataFrame) -> Floats:
        """The position of each row: (rows, prepared columns)."""

    def notify_unseen(self, features: pd.DataFrame) -> None:
        """Tell the user of values that the training rows didn't have."""


@dataclass(frozen=True)
class Preparer:
    """The options that say how a table is prepared.

    Attributes:
        recipe: Replaces the default preparation: a bundled name, a file, a dict or a transformer.
        weights: A factor for some of the table's columns, applied last. The others have 1.
    """

    scale: str = "standard"
    recipe: Any = None
    weights: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        check_choice("scale", self.scale, SCALES)
        if self.recipe is not None:
            object.__setattr__(self, "recipe", as_recipe(self.recipe))
        if self.weights is not None and not (
            isinstance(self.weights, Mapping) and all(map(_is_weight, self.weights.values()))
        ):
            raise InputError(
                "weights must be a dict from column names to numbers, 0 or more. "
                'To weigh neighbours by distance, use kernel="inv".'
            )

    def fit(self, features: pd.DataFrame, labels: Labels | None = None) -> Preparation:
        if self.recipe is None:
            plain: Preparation = DefaultPreparation.fit(features, self.scale)
        else:
            plain = self.recipe.fit(features, labels)
        return WeightedPreparation.of(plain, self.weights) if self.weights else plain


def _is_weight(value: Any) -> bool:
    return isinstance(value, Real) and not value < 0 and value < 1e100


@dataclass(frozen=True, eq=False)
class DefaultPreparation:
    """Numbers are filled and scaled. After them comes a 0/1 column for each level of a category.

    Attributes:
        numbers: The number columns. `median`, `centre` and `spread` have an entry for each.
        spread: Infinite for a constant column, which then adds nothing to any distance.
        levels: The levels of each category column. None stands for a gap.
    """

    numbers: list[str]
    median: Floats
    centre: Floats
    spread: Floats
    levels: dict[str, list[str | None]]

    @classmethod
    def fit(cls, features: pd.DataFrame, scale: str) -> "DefaultPreparation":
        kinds = dict(zip(features.columns.tolist(), features.dtypes, strict=True))
        categories = {name for name in kinds if isinstance(kinds[name], pd.CategoricalDtype)}
        numbers = [name for name in kinds if name not in categories]
        levels = {name: levels_of(features[name].array) for name in kinds if name in categories}
        return cls(numbers, *_statistics(_numbers(features, numbers), scale), levels)

    @property
    def names(self) -> list[str]:
        return self.numbers + [
            f"{name}_{'(gap)' if level is None else level}"
            for name, levels in self.levels.items()
            for level in levels
        ]

    @property
    def sources(self) -> list[tuple[str, ...]]:
        dummies = [name for name, levels in self.levels.items() for _ in levels]
        return [(name,) for name in self.numbers + dummies]

    @property
    def origin(self) -> Floats:
        dummies = sum(map(len, self.levels.values()))
        return np.concatenate([-self.centre / self.spread, np.zeros(dummies)])

    def transform(self, features: pd.DataFrame) -> Floats:
        start = len(self.numbers)
        points = np.zeros((len(features), start + sum(map(len, self.levels.values()))))
        numbers = points[:, :start]
        numbers[:] = _numbers(features, self.numbers)
        np.copyto(numbers, self.median, where=np.isnan(numbers))
        numbers -= self.centre
        numbers /= self.spread
        for name, levels in self.levels.items():
            place = places_among(features[name].array, levels)
            seen = np.flatnonzero(place >= 0)
            points[seen, start + place[seen]] = 1
            start += len(levels)
        return points

    def notify_unseen(self, features: pd.DataFrame) -> None:
        unseen = [
            (name, level)
            for name, levels in self.levels.items()
            for level in levels_of(features[name].array)
            if level not in levels
        ]
        notify_of_unseen(unseen, "Such a value is equally far from every known one.")


@dataclass(frozen=True, eq=False)
class WeightedPreparation:
    """Another preparation, with each column multiplied by a factor. At 0 a column is left out."""

    plain: Preparation
    kept: Ints
    factors: Floats

    @classmethod
    def of(cls, plain: Preparation, weights: Mapping[str, float]) -> "WeightedPreparation":
        """A column that was made from several takes the geometric mean of their weights."""
        each = [[weights.get(name, 1.0) for name in sources] or [1.0] for sources in plain.sources]
        factors = np.array([math.prod(some) ** (1 / len(some)) for some in each])
        kept = np.flatnonzero(factors)
        if not len(kept):
            raise InputError("The weights leave no column to measure distances in. Raise one.")
        return cls(plain, kept, factors[kept])

    @property
    def names(self) -> list[str]:
        names = self.plain.names
        return [names[at] for at in self.kept]

    @property
    def sources(self) -> list[tuple[str, ...]]:
        sources = self.plain.sources
        return [sources[at] for at in self.kept]

    @property
    def origin(self) -> Floats:
        return self.plain.origin[self.kept] * self.factors

    def transform(self, features: pd.DataFrame) -> Floats:
        return self.plain.transform(features).take(self.kept, axis=1) * self.factors

    def notify_unseen(self, features: pd.DataFrame) -> None:
        self.plain.notify_unseen(features)


def _numbers(features: pd.DataFrame, names: list[str]) -> Floats:
    chosen = features if features.columns.tolist() == names else features[names]
    return chosen.to_numpy(dtype=np.float64)


def _statistics(values: Floats, scale: str) -> tuple[Floats, Floats, Floats]:
    """The median, centre and spread of each column."""
    # Sorted, so that row order can't change even the last digit of a sum. Gaps sort last.
    columns = values.T.copy()
    columns.sort(axis=1)
    each = np.arange(len(columns))
    gaps = np.isnan(columns)
    known = len(values) - gaps.sum(axis=1)
    least, most = columns[:, 0].copy(), columns[each, known - 1]
    median = columns[each, (known - 1) // 2] / 2 + columns[each, known // 2] / 2
    median[known == 0] = 0
    if scale == "none":
        return median, np.zeros(len(each)), np.where(known > 0, 1.0, np.inf)

    varies = most - least > 1e-14 * np.abs(median)  # by more than rounding
    span = np.where(varies, most - least, np.inf)
    if scale == "minmax":
        return median, np.where(varies, least, median), span
    np.copyto(columns, median[:, None], where=gaps)
    mean = columns.mean(axis=1)
    columns -= mean[:, None]
    columns /= span[:, None]  # so that squares can't overflow
    squares = np.square(columns, out=columns).sum(axis=1)
    return median, mean, span * np.sqrt(np.where(varies, squares / max(len(values) - 1, 1), 1))

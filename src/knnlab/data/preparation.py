"""Turning a table's columns into coordinates. All of it is learned from training rows alone."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from knnlab.arrays import Floats
from knnlab.data.cells import quote
from knnlab.messages import check_choice, notify

SCALES = ("standard", "minmax", "none")


class Preparation(Protocol):
    """A fitted way to place rows in the space where distances are measured."""

    @property
    def names(self) -> list[str]:
        """The name of each prepared column."""

    @property
    def origin(self) -> Floats:
        """For each prepared column, where the data's own zero lands."""

    def transform(self, features: pd.DataFrame) -> Floats:
        """The position of each row: (rows, prepared columns)."""

    def notify_unseen(self, features: pd.DataFrame) -> None:
        """Tell the user of values that the training rows didn't have."""


@dataclass(frozen=True)
class Preparer:
    """The options that say how a table is prepared."""

    scale: str = "standard"

    def __post_init__(self) -> None:
        check_choice("scale", self.scale, SCALES)

    def fit(self, features: pd.DataFrame) -> Preparation:
        return DefaultPreparation.fit(features, self.scale)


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
        levels = {name: _levels(features[name]) for name in kinds if name in categories}
        return cls(numbers, *_statistics(_numbers(features, numbers), scale), levels)

    @property
    def names(self) -> list[str]:
        return self.numbers + [
            f"{name}_{'(gap)' if level is None else level}"
            for name, levels in self.levels.items()
            for level in levels
        ]

    @property
    def sources(self) -> list[str]:
        """The table's column that each prepared column comes from."""
        return self.numbers + [name for name, levels in self.levels.items() for _ in levels]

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
            place = _places(features[name], levels)
            seen = np.flatnonzero(place >= 0)
            points[seen, start + place[seen]] = 1
            start += len(levels)
        return points

    def notify_unseen(self, features: pd.DataFrame) -> None:
        unseen = [
            f"{name} = {'a gap' if level is None else quote(level)}"
            for name, levels in self.levels.items()
            for level in _levels(features[name])
            if level not in levels
        ]
        if unseen:
            more = f" and {len(unseen) - 5} more" if len(unseen) > 5 else ""
            notify(
                f"No example has {', '.join(unseen[:5])}{more}. "
                "Such a value is equally far from every known one."
            )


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


def _levels(column: pd.Series) -> list[str | None]:
    """The levels that occur, in sorted order, then None if there is a gap."""
    names = column.array.categories.tolist()
    counts = np.bincount(column.array.codes.astype(np.intp) + 1, minlength=len(names) + 1)
    levels = sorted(name for name, count in zip(names, counts[1:], strict=True) if count)
    return [*levels, None] if counts[0] else levels


def _places(column: pd.Series, levels: list[str | None]) -> np.ndarray:
    """Each row's place among the levels, or -1."""
    place = {level: at for at, level in enumerate(levels)}
    of_code = [place.get(name, -1) for name in [*column.array.categories.tolist(), None]]
    return np.array(of_code)[column.array.codes]

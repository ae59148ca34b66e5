"""Between positions in the model's space and values in the data's own units."""

import math

import numpy as np
import pandas as pd

from knnlab.arrays import Flags, Floats
from knnlab.data.preparation import DefaultPreparation, Preparation

DIGITS = 14  # that survive scaling and unscaling


class Units:
    """Undoes the default preparation. The columns of any other are shown as they were prepared.

    Attributes:
        numbers: How many columns are numbers. They come first.
        categories: For each category column, its levels and their prepared columns.
        medians: What fills a gap in each number column.
    """

    def __init__(self, preparation: Preparation) -> None:
        self.names = preparation.names
        self.numbers = len(self.names)
        self.centre, self.spread = np.zeros(self.numbers), np.ones(self.numbers)
        self.constant = np.zeros(self.numbers, dtype=bool)
        self.categories: dict[str, tuple[list[str | None], slice]] = {}
        self.medians: dict[str, float] = {}
        if isinstance(preparation, DefaultPreparation):
            self.medians = dict(zip(preparation.numbers, preparation.median, strict=True))
            self.numbers = start = len(preparation.numbers)
            self.constant[:start] = np.isinf(preparation.spread)
            self.centre[:start] = preparation.centre
            self.spread[:start] = np.where(self.constant[:start], 1, preparation.spread)
            for name, levels in preparation.levels.items():
                self.categories[name] = levels, slice(start, start + len(levels))
                start += len(levels)

    def values(self, points: Floats) -> Floats:
        """Points in the data's units, without the stray last digits that scaling leaves."""
        values = points * self.spread + self.centre
        size = np.maximum(np.abs(values), np.abs(self.centre)).clip(1e-200)
        shift = 10.0 ** (DIGITS - np.ceil(np.log10(size)))
        return np.round(values * shift) / shift + 0.0  # adding zero turns -0 into 0

    def is_filler(self, name: str, value: float) -> bool:
        return name in self.medians and math.isclose(value, self.medians[name])

    def as_row(self, point: Floats) -> list[float] | None:
        """A point as a row of the table, if its columns are all numbers."""
        return self.values(point).tolist() if len(self.medians) == len(self.names) else None

    def named(self, point: Floats, which: Flags) -> dict[str, float]:
        """Some of a point's values, which mean the same under any scale or split."""
        values = self.values(point)
        return {self.names[at]: float(values[at]) for at in np.flatnonzero(which)}

    def placed(self, values: dict[str, float], start: Floats) -> Floats:
        """The point `start`, with these values put in."""
        point = start.copy()
        for at, name in enumerate(self.names):
            if name in values and not self.constant[at]:
                point[at] = (values[name] - self.centre[at]) / self.spread[at]
        return point

    def snapped(self, point: Floats, aimed: Flags, start: Floats | None) -> Floats:
        """The nearest point that could be a row of the table, with one level of each category.

        Args:
            aimed: The columns that the user set.
            start: Where the agent stood, if it isn't new. Its other categories stay as they are.
        """
        point = point.copy()
        for _, columns in self.categories.values():
            if start is None or aimed[columns].any():
                # A level that was aimed at wins if it is nearer 1 than 0. Else the likeliest does.
                claim = np.where(aimed[columns], point[columns] - 0.5, point[columns] / 1000)
                point[columns] = np.arange(len(claim)) == claim.argmax()
        return point

    def frame(self, points: Floats) -> pd.DataFrame:
        """Points as rows of a table."""
        numbers = self.values(points)[:, : self.numbers]
        columns = dict(zip(self.names, numbers.T, strict=False))
        for name, (levels, block) in self.categories.items():
            ones = points[:, block]
            place = np.where(ones.any(axis=1), ones.argmax(axis=1), len(levels))
            columns[name] = np.array([*levels, None], dtype=object)[place]
        return pd.DataFrame(columns)

"""A table that is ready to learn from: features, a label for each row, and the task."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from knnlab.arrays import Ints, Labels
from knnlab.data.kinds import Reading

Task = Literal["classification", "regression"]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows with labels. Every frame and array has one entry for each row, in the table's order.

    Attributes:
        features: Each column is float64, with NaN for a gap, or a pandas category of text.
        labels: Classes as they were given, or float64 numbers for a regression. No gaps.
        classes: The distinct labels in sorted order, or None for a regression.
        positive: With two classes, the positive one's place in `classes`. Otherwise None.
        rows: Each row's number in its table, counting data rows from 1.
        others: The table's columns that are neither feature nor target, such as `fold`.
        identifiers: The columns of `others` that name a row.
        readings: How each feature and the target were read. A column of plain numbers needs none.
        by_position: For a table with no header, all of its columns' names, in order.
    """

    name: str
    features: pd.DataFrame
    target: str
    labels: Labels
    classes: Labels | None
    positive: int | None
    rows: Ints
    others: pd.DataFrame = field(default_factory=pd.DataFrame)
    identifiers: tuple[str, ...] = ()
    readings: Mapping[str, Reading] = field(default_factory=dict)
    by_position: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self)} rows, {self.task} of {self.target}>"

    @property
    def task(self) -> Task:
        return "regression" if self.classes is None else "classification"

    @property
    def class_count(self) -> int:
        """0 for a regression."""
        return 0 if self.classes is None else len(self.classes)

    @property
    def positive_class(self) -> Any:
        """The label at the place `positive`, or None."""
        if self.classes is None or self.positive is None:
            return None
        return self.classes.tolist()[self.positive]

    @cached_property
    def codes(self) -> Labels:
        """The labels as the arithmetic takes them: places in `classes`, or the numbers."""
        if self.classes is None:
            return self.labels
        return pd.Index(self.classes).get_indexer(self.labels).astype(np.intp)

    @cached_property
    def name_column(self) -> str | None:
        """A column of text that names the rows. A number beside an agent would pass for a label."""
        texts = [name for name in self.others if self.others[name].dtype == "str"]
        distinct = (name for name in texts if self.others[name].nunique() == len(self))
        return next((name for name in self.identifiers if name in texts), None) or next(
            distinct, None
        )

    @property
    def prepared_columns(self) -> int:
        """How many there are once each level of a category has a column."""
        kinds = self.features.dtypes
        return sum(len(at.categories) if isinstance(at, pd.CategoricalDtype) else 1 for at in kinds)

    def take(self, positions: Ints) -> Self:
        """Some of the rows. Every class stays in `classes`, even with no row left."""
        return replace(
            self,
            features=self.features.iloc[positions].reset_index(drop=True),
            labels=self.labels[positions],
            rows=self.rows[positions],
            others=self.others.reindex(positions).reset_index(drop=True),
        )

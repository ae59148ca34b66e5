"""The columns as they pass from one step of a recipe to the next, and how a step names them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any, Self

import numpy as np
import pandas as pd

from knnlab import limits
from knnlab.data.cells import cell_text, listing, quote
from knnlab.data.columns import find_column, matching
from knnlab.messages import InputError


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers with NaN for a gap, or a pandas Categorical of text.

    Attributes:
        sources: The table's columns that it was made from.
        origin: Where the data's own zero has landed after scaling.
        reference: The level that gets no dummy, if the recipe names one.
    """

    values: Any
    sources: tuple[str, ...]
    origin: float = 0.0
    reference: str | None = None

    @property
    def is_text(self) -> bool:
        return isinstance(self.values, pd.Categorical)

    def categories(self) -> pd.Categorical:
        """The values as levels. Numbers such as a ticket's class become "1", "2" and "3"."""
        if self.is_text:
            return self.values
        codes, numbers = pd.factorize(self.values + 0.0)  # adding 0 turns -0 into 0
        return pd.Categorical.from_codes(codes, [cell_text(number) for number in numbers])


@dataclass(eq=False)
class Sheet:
    """Named columns, for some rows.

    Attributes:
        whole: Whether these are all of the table's rows. Then a level that no row has is a slip.
            In a fold it is only a rare level, and its dummy would be all zeros.
        dummied: The columns that have been replaced by dummies.
    """

    rows: int
    columns: dict[str, Column]
    whole: bool = False
    dummied: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, features: pd.DataFrame, whole: bool = False) -> Self:
        columns = {
            name: Column(values.array if values.dtype == "category" else values.to_numpy(), (name,))
            for name, values in features.items()
        }
        return cls(len(features), columns, whole)

    def find(self, wanted: str) -> str | None:
        """The column that a name means. None for the dummy of a level that a fold lacks."""
        names = list(self.columns)
        if not self.whole and any(wanted.startswith(f"{name}_") for name in self.dummied):
            return matching(wanted, names)
        return find_column(wanted, names, "By this step, the table without its target")

    def select(self, wanted: str | list[str], text: bool | None = None) -> list[str]:
        """The columns that names and patterns mean. A pattern takes only those of the right kind.

        `text` is False for a step that needs numbers, and True for one that is meant for text.
        """
        found = []
        for one in [wanted] if isinstance(wanted, str) else wanted:
            if "*" not in one or one in self.columns:
                found.append(self.find(one))
                continue
            pattern = one.casefold().replace("[", "[[]").replace("?", "[?]")
            alike = [name for name in self.columns if fnmatchcase(name.casefold(), pattern)]
            if self.whole and not alike:
                raise InputError(f"{quote(one)} matches none of {listing(self.columns, 30)}.")
            found += [name for name in alike if text in (None, self.columns[name].is_text)]
        names = [name for name in dict.fromkeys(found) if name is not None]
        if text is False and (texts := [name for name in names if self.columns[name].is_text]):
            raise InputError(f"{listing(texts)} holds text, not numbers. Make dummies first.")
        return names

    def level(self, name: str, wanted: object) -> str:
        """The level that the recipe means. The reader lowers the case of TRUE, for one."""
        text = cell_text(wanted)
        levels = self.columns[name].categories().categories.tolist()
        if text not in levels and text.lower() in levels:
            return text.lower()
        if self.whole and text not in levels:
            raise InputError(
                f"Column {quote(name)} has no level {quote(text)}. It has {listing(levels, 30)}."
            )
        return text

    def numbers(self, names: list[str]) -> np.ndarray:
        """Some number columns side by side: (rows, columns)."""
        return np.array([self.columns[name].values for name in names]).T

    def make_room(self, more: int) -> None:
        """Refuse, before they are made, more columns than a table may have."""
        count = len(self.columns) + more
        if count > limits.MAX_COLUMNS or count * self.rows > limits.MAX_CELLS:
            raise InputError(
                f"That makes {count:,} columns, and the limits are {limits.MAX_COLUMNS:,} columns "
                f"and {limits.MAX_CELLS:,} cells. Choose fewer."
            )

    def add(self, name: str, column: Column) -> None:
        if name in self.columns:
            raise InputError(
                f"That makes a second column called {quote(name)}. Drop or rename one."
            )
        self.columns[name] = column


# What a step learned from the training rows, ready to apply to any rows. It changes the sheet.
Action = Callable[[Sheet], None]

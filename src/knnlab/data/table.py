"""A table as its user gave it: named columns of cells."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knnlab.arrays import Ints
from knnlab.data.cells import CellError, cell_text, counted, quote
from knnlab.data.header import default_names
from knnlab.data.kinds import Habits, plain_column
from knnlab.messages import InputError, notify

UNNAMED = "unnamed"


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Named columns of cells, before anything is decided about what they mean.

    Attributes:
        cells: Text, with NaN for an empty cell. Parquet files and DataFrames keep their types.
        headerless: Whether the columns had no names, and so are x1, x2 and so on.
        separator: What parted the cells of a text file. Otherwise empty.
        empty_rows: How many empty rows between the others were left out.
        file_rows: Each row's number in its sheet or text file, where the first line is 1.
        sheets: A workbook's sheets. The one that was read comes first.
    """

    name: str
    cells: pd.DataFrame
    headerless: bool = False
    separator: str = ""
    empty_rows: int = 0
    file_rows: Ints | None = None
    sheets: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {len(self)} rows, {len(self.columns)} columns>"

    @property
    def columns(self) -> list[str]:
        return self.cells.columns.tolist()

    def habits(self) -> Habits:
        return Habits(self.cells, self.separator)

    def frame(self, strict: bool = True) -> pd.DataFrame:
        """The table with plain types: each column is ints, floats, booleans or text.

        Numbers whose marks are in doubt are an error if `strict`, and otherwise stay text.
        """
        habits = self.habits()
        with self.locating():
            return pd.DataFrame(
                {name: plain_column(cells, habits, strict) for name, cells in self.cells.items()}
            )

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Have an error about a cell also say where a spreadsheet or an editor shows its row."""
        try:
            yield
        except CellError as error:
            if self.file_rows is None or self.file_rows[error.row] == error.row + 1:
                raise
            row = self.file_rows[error.row]
            raise InputError(
                f"{error} Counting from the top of the file, it is row {row}."
            ) from None


def table_of(data: Any, name: str = "data") -> Table:
    """A DataFrame, or rows of values, as a table. A flat list is one column."""
    if isinstance(data, pd.Series | dict):
        data = pd.DataFrame(data)
    if not isinstance(data, pd.DataFrame):
        data = _frame_of_rows(data)
        if all(dtype.kind == "b" for dtype in data.dtypes):
            data = data.astype(np.uint8)
    headerless = data.columns.equals(pd.RangeIndex(data.shape[1]))
    names = default_names(data.shape[1]) if headerless else distinct_names(data.columns)
    cells = data.copy(deep=False)
    cells.index, cells.columns = pd.RangeIndex(len(data)), pd.Index(names)
    return Table(name, cells, headerless)


def label_column(labels: Any, table: Table) -> pd.Series:
    """Labels that were given apart from their table, under a name that the table doesn't use."""
    if isinstance(labels, str):
        raise InputError(f"The labels are one text. To name a column, use target={quote(labels)}.")
    if not isinstance(labels, pd.Series):
        is_named = isinstance(labels, pd.DataFrame | pd.Categorical)
        frame = pd.DataFrame(labels) if is_named else _frame_of_rows(labels)
        if frame.shape[1] != 1:
            raise InputError(f"The labels have {frame.shape[1]} columns. Give one label a row.")
        labels = frame.iloc[:, 0]
    if len(labels) != len(table):
        raise InputError(
            f"There are {counted(len(table), 'row')} but {counted(len(labels), 'label')}. "
            "Give one label for each row."
        )
    name = labels.name if isinstance(labels.name, str) else "label"
    while name in table.cells:
        name += "_"
    return pd.Series(labels.array, name=name, copy=False)


def _frame_of_rows(data: object) -> pd.DataFrame:
    if hasattr(data, "toarray"):  # one of SciPy's sparse matrices
        data = data.toarray()
    try:
        rows = np.asarray(data)
    except ValueError as error:
        raise InputError(
            "The rows differ in length. Give each a value for every column."
        ) from error
    if rows.ndim not in (1, 2):
        found = f"an array of shape {rows.shape}" if rows.ndim else f"a {type(data).__name__}"
        raise InputError(f"The data is {found}. Give a file, a DataFrame or rows of values.")
    if rows.dtype.kind in "US":  # NumPy made text of any numbers among the words
        rows = np.asarray(data, dtype=object)
    if rows.dtype.kind in "iufb":
        return pd.DataFrame(rows, copy=False)
    return pd.DataFrame(rows).infer_objects()


def distinct_names(headings: Iterable[object]) -> list[str]:
    """A name for every column, and no name twice."""
    names = [" ".join(cell_text(heading).split()) or UNNAMED for heading in headings]
    taken, seen = set(names), Counter[str]()
    for place, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name}_{seen[name]}" in taken:
                seen[name] += 1
            names[place] = f"{name}_{seen[name]}"
            if name != UNNAMED:
                notify(f"Two columns are named {quote(name)}. The later is {quote(names[place])}.")
    return names

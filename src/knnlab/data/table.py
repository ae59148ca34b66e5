"""A table as its user saved it. Commands, the page's upload and `df.load` all read through here."""

import os
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from knnlab import limits
from knnlab.data import packed, sizes
from knnlab.data.cells import cell_text, counted, listing, quote
from knnlab.data.delimited import read_delimited
from knnlab.data.header import HEAD_ROWS, default_names, is_header
from knnlab.data.kinds import Habits, plain_column
from knnlab.messages import InputError, notify, reading

UNNAMED = "unnamed"


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Named columns of cells, before anything is decided about what they mean.

    Attributes:
        cells: Text, with NaN for an empty cell. Parquet files and DataFrames keep their types.
        headerless: Whether the columns had no names, and so are x1, x2 and so on.
        separator: What parted the cells of a text file. Otherwise empty.
        empty_rows: How many empty rows between the others were left out.
    """

    name: str
    cells: pd.DataFrame
    headerless: bool = False
    separator: str = ""
    empty_rows: int = 0

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {len(self)} rows, {len(self.columns)} columns>"

    @property
    def columns(self) -> list[str]:
        return self.cells.columns.tolist()

    def habits(self) -> Habits:
        return Habits(self.cells, self.separator)

    def frame(self) -> pd.DataFrame:
        """The table with plain types: each column is ints, floats, booleans or text."""
        habits = self.habits()
        return pd.DataFrame({name: plain_column(self.cells[name], habits) for name in self.columns})


def read_table(
    path: str | os.PathLike[str], *, no_header: bool = False, expected: Collection[str] = ()
) -> Table:
    """Read a CSV, TSV, text, xlsx or Parquet file. Its content tells which, not its name.

    Args:
        no_header: The first row is data, whatever it looks like.
        expected: Names that the header is likely to hold, which help to find it.
    """
    with reading(path):
        content = Path(path).expanduser().read_bytes()
    return _read(Path(path).name, content, sizes.for_file(), no_header, expected)


def read_upload(name: str, content: bytes, *, no_header: bool = False) -> Table:
    """Read a file that a visitor sent. `name` is only shown, never opened."""
    check_upload_size(name, len(content))
    return _read(name, content, sizes.for_upload(), no_header, ())


def check_upload_size(name: str, size: int) -> None:
    if size > limits.MAX_UPLOAD_BYTES:
        raise InputError(
            f"{name} is over the limit of {limits.MAX_UPLOAD_BYTES / 1e6:,.0f} MB for an upload. "
            "Use fewer rows, or give the file to the command line."
        )


def table_of(data: Any, name: str = "data") -> Table:
    """A DataFrame, or rows of values, as a table. A flat list is one column."""
    if isinstance(data, pd.Series | dict):
        data = pd.DataFrame(data)
    if not isinstance(data, pd.DataFrame):
        data = _frame_of_rows(data)
        if all(dtype.kind == "b" for dtype in data.dtypes):
            data = data.astype(np.uint8)
    headerless = data.columns.equals(pd.RangeIndex(data.shape[1]))
    names = default_names(data.shape[1]) if headerless else _distinct(data.columns)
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


def _read(
    name: str,
    content: bytes,
    allowance: sizes.Allowance,
    no_header: bool,
    expected: Collection[str],
) -> Table:
    try:
        content = packed.unpack(content, allowance)
        if content.startswith(packed.OLD_EXCEL):
            raise InputError("it is an old .xls workbook, or has a password. Save it as xlsx.")
        if content.startswith(packed.PARQUET) and b"\0" in content:
            return table_of(packed.read_parquet(content, allowance), name)
        if packed.is_workbook(content):
            grid, separator = packed.read_workbook(content, allowance, expected), ""
        else:
            grid, separator = read_delimited(content, allowance, expected)
    except InputError as error:
        raise InputError(f"Can't read {name}: {error}") from error
    del content  # a large file needn't be held beside its cells
    if grid.empty:
        raise InputError(f"{name} is empty: it has no rows. Give a table with a row for each case.")
    return _with_header(name, grid, separator, no_header, expected)


def _with_header(
    name: str, grid: pd.DataFrame, separator: str, no_header: bool, expected: Collection[str]
) -> Table:
    """Name the columns, and drop padding, empty rows and empty columns."""
    filled = np.empty(grid.shape, dtype=bool)
    columns = []
    for place, key in enumerate(list(grid.columns)):
        column = grid.pop(key).str.strip()
        filled[:, place] = column != ""
        if filled[:, place].any():
            columns.append(column if filled[:, place].all() else column.replace("", None))
    grid = pd.concat(columns, axis=1, ignore_index=True)
    kept = np.asarray(filled.any(axis=1))
    last = np.flatnonzero(kept)[-1]
    if len(columns) == 1 and kept[1:last:2].any():
        kept[:last] = True  # in a single column, an empty line is an empty cell
    first, *below = grid.iloc[np.flatnonzero(kept)[:HEAD_ROWS]].to_numpy(na_value="").tolist()
    headerless = no_header or not is_header(first, below, expected)
    if expected and set(first) <= set(default_names(len(first) + 1)):
        headerless = False  # the names that a table with no header was given
    empty_rows = int((~kept[:last]).sum())
    if headerless:
        names = default_names(len(first))
        if not no_header:
            notify(
                f"The first row of {name} looks like data ({listing(first, 3)}), so it was read as "
                f"with --no-header, and the columns are x1 to {names[-1]}."
            )
    else:
        names = _distinct(first)
        repeats = _rows_equal_to(first, grid)
        kept &= ~repeats
        if repeats.sum() > 1:
            notify(f"Left out {counted(repeats.sum() - 1, 'row')} of {name} repeating the header.")
    rows = np.flatnonzero(kept)
    in_one_run = len(rows) and rows[-1] - rows[0] + 1 == len(rows)  # a slice copies nothing
    cells = grid.iloc[rows[0] : rows[-1] + 1] if in_one_run else grid.iloc[rows]
    cells = cells.set_axis(names, axis=1).reset_index(drop=True)
    return Table(name, cells, headerless, separator, empty_rows)


def _rows_equal_to(row: list[str], grid: pd.DataFrame) -> np.ndarray:
    equal = np.ones(len(grid), dtype=bool)
    for place, cell in enumerate(row):
        equal &= (grid[place] == cell if cell else grid[place].isna()).to_numpy()
        if equal.sum() == 1:
            break
    return equal


def _distinct(headings: Iterable[object]) -> list[str]:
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

"""From a file to a table. Commands, the page's upload and `df.load` all read through here."""

import os
from collections import deque
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from knnlab import limits
from knnlab.data import packed, sizes
from knnlab.data.cells import counted, listing
from knnlab.data.delimited import read_delimited
from knnlab.data.header import HEAD_ROWS, default_names, is_header
from knnlab.data.table import Table, distinct_names, table_of
from knnlab.data.workbook import file_and_sheet, read_workbook
from knnlab.messages import InputError, notify, reading


def read_table(
    path: str | os.PathLike[str], *, no_header: bool = False, expected: Collection[str] = ()
) -> Table:
    """Read a CSV, TSV, text, xlsx or Parquet file. Its content tells which, not its name.

    Args:
        path: For a workbook, it may name the sheet too: `sales.xlsx#March`.
        no_header: The first row is data, whatever it looks like.
        expected: Names that the header is likely to hold, which help to find it.
    """
    file, sheet = file_and_sheet(path)
    with reading(file):
        content = Path(file).expanduser().read_bytes()
    return _read(Path(file).name, content, sizes.for_file(), no_header, expected, sheet)


def read_upload(
    name: str, content: bytes, *, no_header: bool = False, sheet: str | None = None
) -> Table:
    """Read a file that a visitor sent. `name` is only shown, never opened."""
    check_upload_size(name, len(content))
    return _read(name, content, sizes.for_upload(), no_header, (), sheet)


def check_upload_size(name: str, size: int) -> None:
    if size > limits.MAX_UPLOAD_BYTES:
        raise InputError(
            f"{name} is over the limit of {limits.MAX_UPLOAD_BYTES / 1e6:,.0f} MB for an upload. "
            "Use fewer rows, or give the file to the command line."
        )


def _read(
    name: str,
    content: bytes,
    allowance: sizes.Allowance,
    no_header: bool,
    expected: Collection[str],
    sheet: str | None,
) -> Table:
    separator, sheets = "", tuple[str, ...]()
    try:
        content = packed.unpack(content, allowance)
        if content.startswith(packed.OLD_EXCEL):
            raise InputError("it is an old .xls workbook, or has a password. Save it as xlsx.")
        if content.startswith(packed.PARQUET) and b"\0" in content:
            return table_of(packed.read_parquet(content, allowance), name)
        if packed.is_workbook(content):
            grid, sheets = read_workbook(name, content, allowance, expected, sheet)
        else:
            grid, separator = read_delimited(content, allowance, expected)
    except InputError as error:
        raise InputError(f"Can't read {name}: {error}") from error
    del content  # a large file needn't be held beside its cells
    name = name if sheet is None else f"{name}#{sheet}"
    if grid.empty:
        raise InputError(f"{name} is empty: it has no rows. Give a table with a row for each case.")
    padded = deque(column for _, column in grid.items())
    del grid  # so that each column is freed once it has been trimmed
    return replace(_with_header(name, padded, separator, no_header, expected), sheets=sheets)


def _with_header(
    name: str, padded: deque[pd.Series], separator: str, no_header: bool, expected: Collection[str]
) -> Table:
    """Name the columns, and drop padding, empty rows and empty columns."""
    filled = np.empty((len(padded[0]), len(padded)), dtype=bool)
    columns = []
    for place in range(len(padded)):
        column = padded.popleft().str.strip()
        filled[:, place] = column.array != ""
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
        names = distinct_names(first)
        repeats = _rows_equal_to(first, grid)
        kept &= ~repeats
        if repeats.sum() > 1:
            notify(f"Left out {counted(repeats.sum() - 1, 'row')} of {name} repeating the header.")
    rows = np.flatnonzero(kept)
    in_one_run = len(rows) and rows[-1] - rows[0] + 1 == len(rows)  # a slice copies nothing
    cells = grid.iloc[rows[0] : rows[-1] + 1] if in_one_run else grid.iloc[rows]
    file_rows = cells.index.to_numpy(np.intp)
    cells = cells.set_axis(names, axis=1).reset_index(drop=True)
    return Table(name, cells, headerless, separator, empty_rows, file_rows)


def _rows_equal_to(row: list[str], grid: pd.DataFrame) -> np.ndarray:
    equal = np.ones(len(grid), dtype=bool)
    for place, cell in enumerate(row):
        equal &= (grid[place] == cell if cell else grid[place].isna()).to_numpy()
        if equal.sum() == 1:
            break
    return equal
